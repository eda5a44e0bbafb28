//! Judging one run of one program.

use std::fmt;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::Result;

use crate::cases::Case;
use crate::compare::Comparison;
use crate::problem::Problem;
use crate::program::Program;
use crate::run::{End, Job, Limits, Run, Runner};
use crate::text;

const SHOWN_STDERR_LINES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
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
            Verdict::WrongAnswer => "WA",
            Verdict::TimeLimit => "TLE",
            Verdict::MemoryLimit => "MLE",
            Verdict::RuntimeError => "RE",
            Verdict::OutputLimit => "OLE",
            Verdict::CompileError => "CE",
        }
    }
}

/// In colour, which `anstream` removes where it is not wanted.
impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let color = if *self == Verdict::Accepted { AnsiColor::Green } else { AnsiColor::Red };
        let style = Style::new().bold().fg_color(Some(color.into()));
        write!(out, "{style}")?;
        out.pad(self.code())?;
        write!(out, "{style:#}")
    }
}

pub struct Outcome {
    pub verdict: Verdict,
    pub time: Duration,
    pub peak_kib: u64,
    /// Why, a line at a time, safe to print.
    pub details: Vec<String>,
    pub output: String,
}

pub fn judge(problem: &Problem, program: &Program, case: &Case, limits: Limits) -> Result<Outcome> {
    let max_output = match problem.comparison {
        // A right answer may be much longer than ours.
        Comparison::Checker(_) | Comparison::Float(_) => 64 << 20,
        _ => 1 << 20,
    } + 2 * case.expected.len();
    let (run, stdout) = run_on(program, &case.input, limits, max_output)?;

    let (verdict, details) = if run.end == End::OutOfOutput {
        (Verdict::OutputLimit, vec![format!("it printed more than {max_output} bytes")])
    } else if overflowed_stack(program, case, limits, &run)? {
        let cause =
            format!("stack overflow: the stack is limited to {} MiB", limits.stack_kib >> 10);
        (Verdict::RuntimeError, vec![format!("{cause}; {}", run.end)])
    } else if run.peak_kib > limits.memory_kib || failed_to_allocate(&run) {
        (Verdict::MemoryLimit, vec![format!("the limit is {} MiB", limits.memory_kib >> 10)])
    } else if run.end == End::OutOfTime || run.time > limits.time {
        (Verdict::TimeLimit, vec![format!("the limit is {} ms", limits.time.as_millis())])
    } else if run.end != End::Exited(0) {
        (Verdict::RuntimeError, crash_report(&run))
    } else {
        match problem.comparison.mistake(case, &stdout, &problem.folder)? {
            Some(details) => (Verdict::WrongAnswer, details),
            None => (Verdict::Accepted, Vec::new()),
        }
    };
    Ok(Outcome { verdict, time: run.time, peak_kib: run.peak_kib, details, output: stdout })
}

/// Rust says so itself. For other languages, a larger stack tells: the crash goes, or comes later.
fn overflowed_stack(program: &Program, case: &Case, limits: Limits, run: &Run) -> Result<bool> {
    if !run.end.is_bad_access() {
        return Ok(
            matches!(run.end, End::Crashed(_)) && run.stderr.contains("has overflowed its stack")
        );
    }
    let extra_kib = 32 << 10;
    let roomier = Limits {
        stack_kib: limits.stack_kib + extra_kib,
        memory_kib: limits.memory_kib + extra_kib,
        ..limits
    };
    let (again, _) = run_on(program, &case.input, roomier, 64 << 20)?;
    let could_have_filled_it = run.peak_kib >= limits.stack_kib / 2;
    Ok(could_have_filled_it
        && (!again.end.is_bad_access() || again.peak_kib > run.peak_kib + extra_kib / 2))
}

/// A request so large that the system refused it outright.
fn failed_to_allocate(run: &Run) -> bool {
    let complaints = ["memory allocation of", "std::bad_alloc", "\nMemoryError"];
    run.end != End::Exited(0) && complaints.iter().any(|complaint| run.stderr.contains(complaint))
}

fn crash_report(run: &Run) -> Vec<String> {
    let is_news = |line: &&str| !line.trim().is_empty() && !line.contains("RUST_BACKTRACE");
    let lines: Vec<_> = run.stderr.lines().filter(is_news).collect();
    let last = lines[lines.len().saturating_sub(SHOWN_STDERR_LINES)..]
        .iter()
        .map(|line| text::both_ends(line));
    [run.end.to_string()].into_iter().chain(last).collect()
}

/// Runs `program` on `input`, and returns its output too.
pub fn run_on(
    program: &Program,
    input: &str,
    limits: Limits,
    max_output: usize,
) -> Result<(Run, String)> {
    let files = tempfile::tempdir()?;
    let [given, output] = ["input", "output"].map(|name| files.path().join(name));
    std::fs::write(&given, input)?;
    let job = Job { program: program.clone(), limits };
    let run = Runner::start()?.run(job, Some(&given), &output, max_output as u64)?;
    Ok((run, String::from_utf8_lossy(&std::fs::read(output)?).into_owned()))
}
