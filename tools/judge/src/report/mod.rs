//! Printing verdicts: a line a case, more for a failure, and a total.

mod evidence;

use anstream::println;
pub use evidence::Evidence;

use crate::text;
use crate::verdict::{Outcome, Verdict};

/// So many failures are named in the total.
const NAMED_FAILURES: usize = 8;

#[derive(Default)]
pub struct Report {
    pub json: bool,
    /// Whether a case's name alone would not say which problem it is of.
    pub has_several_problems: bool,
    /// Those of the longest names.
    pub widths: (usize, usize),
    pub passed: usize,
    ran: usize,
    failed: Vec<String>,
}

impl Report {
    pub fn new(json: bool) -> Report {
        Report { json, ..Report::default() }
    }

    /// Counts the case, and prints its verdict and the reason.
    pub fn row(&mut self, problem: &str, case: &str, outcome: &Outcome) {
        let Outcome { verdict, time, peak_kib, details, .. } = outcome;
        match verdict {
            Verdict::Accepted => self.passed += 1,
            Verdict::Ran => self.ran += 1,
            _ => self.failure(problem, Some(case)),
        }
        if self.json {
            let row = serde_json::json!({
                "problem": problem,
                "case": case,
                "verdict": verdict.code(),
                "time_ms": time.as_millis() as u64,
                "memory_kib": peak_kib,
                "details": details.join("\n"),
            });
            return println!("{row}");
        }
        let ((wide, wider), mib) = (self.widths, *peak_kib as f64 / 1024.0);
        let start = format!("{problem:wide$}  {:wider$}", text::visible(case));
        match verdict {
            Verdict::CompileError => println!("{start}  {verdict}"),
            _ => println!("{start}  {verdict:3} {:5} ms {mib:6.1} MiB", time.as_millis()),
        }
        print_details(details);
    }

    /// Counts a case, or a whole problem, that failed.
    pub fn failure(&mut self, problem: &str, case: Option<&str>) {
        self.failed.push(match case.map(text::visible) {
            Some(case) if self.has_several_problems => format!("{problem} {case}"),
            Some(case) => case,
            None => problem.to_owned(),
        });
    }

    pub fn failures(&self) -> usize {
        self.failed.len()
    }

    pub fn total(&self) {
        let mut total = format!("{} passed, {} failed", self.passed, self.failed.len());
        if !self.failed.is_empty() {
            let more = if self.failed.len() > NAMED_FAILURES { ", …" } else { "" };
            total += &format!(
                " ({}{more})",
                self.failed[..self.failed.len().min(NAMED_FAILURES)].join(", ")
            );
        }
        if self.ran > 0 {
            total += &format!(", {} ran with no answer", self.ran);
        }
        if !self.json {
            println!("{total}");
        }
    }
}

pub fn print_details(details: &[String]) {
    details.iter().for_each(|line| println!("    {line}"));
}

/// What running the case again has shown. It has a heading, so as not to pass for more output.
pub fn print_second_run(details: &[String]) {
    if !details.is_empty() {
        println!("  run again:");
        print_details(details);
    }
}
