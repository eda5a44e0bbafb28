//! From one case to its verdict, and the reason for it.

pub mod brute;
pub mod explain;
pub mod problem;
pub mod referee;

use std::fmt;
use std::time::Duration;

use anstyle::{AnsiColor, Style};

use crate::support::bundler::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Accepted,
    /// It ended well, but there is no answer to compare with.
    Ran,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    RuntimeError,
    OutputLimit,
    CompileError,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        match self {
            Verdict::Accepted => "AC",
            Verdict::Ran => "RAN",
            Verdict::WrongAnswer => "WA",
            Verdict::TimeLimit => "TLE",
            Verdict::MemoryLimit => "MLE",
            Verdict::RuntimeError => "RE",
            Verdict::OutputLimit => "OLE",
            Verdict::CompileError => "CE",
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Verdict::Accepted | Verdict::Ran)
    }

    pub fn is_over_a_limit(self) -> bool {
        matches!(self, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit)
    }
}

/// In colour, which `anstream` removes where it is not wanted.
impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let color = match self {
            Verdict::Accepted => AnsiColor::Green,
            Verdict::Ran => AnsiColor::Cyan,
            _ => AnsiColor::Red,
        };
        let style = Style::new().bold().fg_color(Some(color.into()));
        write!(out, "{style}")?;
        out.pad(self.code())?;
        write!(out, "{style:#}")
    }
}

pub struct Outcome {
    pub verdict: Verdict,
    pub time: Duration,
    pub cpu: Duration,
    pub peak_kib: u64,
    /// Why, a line at a time, safe to print.
    pub details: Vec<String>,
    /// The line of the user's at which it has panicked.
    pub place: Option<Place>,
    pub output: String,
    /// The line of the answer and the line of the output where they first differ, from 0.
    pub differing_lines: [usize; 2],
    /// Its last part.
    pub stderr: String,
    pub stderr_bytes: u64,
    /// The end of the dialogue, if the problem is interactive.
    pub dialogue: Option<String>,
    /// Whether it ran out of time without using the processor.
    pub was_waiting: bool,
    /// Whether the checker or the interactor has rejected it by a panic.
    pub was_rejected_by_a_panic: bool,
    pub failing_test: Option<FailingTest>,
}

/// The first of the several tests in one input that fails, with its part of each text.
pub struct FailingTest {
    /// From 1.
    pub number: usize,
    pub count: usize,
    pub input: String,
    pub expected: Option<String>,
    pub output: String,
    /// Where its part of the output starts, from 0.
    pub first_line: usize,
    pub depends_on_earlier_tests: bool,
}

impl Outcome {
    /// The verdict and the place of a panic. Two failures that agree in this are one mistake.
    pub fn way_of_failing(&self) -> (Verdict, Option<String>) {
        let panic = self.stderr.lines().find_map(|line| Some(line.split_once("panicked at ")?.1));
        // Before Rust 1.73, the message stood before the place.
        (self.verdict, panic.and_then(|rest| rest.rsplit("', ").next()).map(str::to_owned))
    }

    /// One of a program that never ran.
    pub fn without_a_run(verdict: Verdict, details: Vec<String>) -> Outcome {
        let (output, stderr) = Default::default();
        Outcome {
            verdict,
            time: Duration::ZERO,
            cpu: Duration::ZERO,
            peak_kib: 0,
            details,
            place: None,
            output,
            stderr,
            differing_lines: [0, 0],
            stderr_bytes: 0,
            dialogue: None,
            was_waiting: false,
            was_rejected_by_a_panic: false,
            failing_test: None,
        }
    }
}
