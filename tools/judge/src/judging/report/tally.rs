//! The count of verdicts.

use std::fmt;

use crate::support::text;
use crate::verdict::Verdict;

/// So many failures are named in the total.
const NAMED_FAILURES: usize = 8;

#[derive(Default)]
pub struct Tally {
    /// Whether a case's name alone would not say which problem it is of.
    pub has_several_problems: bool,
    /// The places at which a largest input has overflowed.
    pub overflows: usize,
    /// Failures that do not count, since their inputs may be illegal.
    pub questions: usize,
    passed: usize,
    ran: usize,
    wrong: usize,
    /// Failures that are no wrong answers.
    certain: usize,
    failed: Vec<String>,
}

impl Tally {
    pub fn count(&mut self, problem: &str, case: &str, verdict: Verdict) {
        self.wrong += usize::from(verdict == Verdict::WrongAnswer);
        self.certain += usize::from(verdict.is_failure() && verdict != Verdict::WrongAnswer);
        match verdict {
            Verdict::Accepted => self.passed += 1,
            Verdict::Ran => self.ran += 1,
            _ => self.count_failure(problem, Some(case)),
        }
    }

    /// Counts a case, or a whole problem, that failed.
    pub fn count_failure(&mut self, problem: &str, case: Option<&str>) {
        self.failed.push(match case.map(text::visible) {
            Some(case) if self.has_several_problems => format!("{problem} {case}"),
            Some(case) => case,
            None => problem.to_owned(),
        });
    }

    pub fn failures(&self) -> usize {
        self.failed.len()
    }

    pub fn has_failures(&self) -> bool {
        !self.failed.is_empty()
    }

    pub fn has_wrong_answers(&self) -> bool {
        self.wrong > 0
    }

    /// Several answers may be right, or there may be no way to judge the problem here.
    pub fn may_be_right_anyway(&self) -> bool {
        self.has_wrong_answers() || self.certain == 0
    }

    /// The number that passed or failed.
    pub fn decided(&self) -> usize {
        self.passed + self.failed.len()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} passed, {} failed", self.passed, self.failed.len())?;
        if self.has_failures() {
            let (named, more) = self.failed.split_at(self.failed.len().min(NAMED_FAILURES));
            write!(out, " ({}{})", named.join(", "), if more.is_empty() { "" } else { ", …" })?;
        }
        if self.ran > 0 {
            write!(out, ", {} ran with no answer", self.ran)?;
        }
        for (count, what) in [(self.overflows, "overflow"), (self.questions, "question")] {
            match count {
                0 => {}
                1 => write!(out, ", 1 {what}")?,
                _ => write!(out, ", {count} {what}s")?,
            }
        }
        Ok(())
    }
}
