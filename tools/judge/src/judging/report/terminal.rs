//! Verdicts for a person: a line for each case, more for a failure, and a total.

use std::collections::HashSet;

use anstream::println;
use anyhow::Result;

use super::{Event, Evidence, Reporter, print_details, print_message, print_second_run};
use crate::support::text;
use crate::verdict::{Outcome, Verdict};

/// So many failures of a problem are shown in full. More would scroll the first away.
const SHOWN_FAILURES: usize = 2;
/// Of each text, so that a failure fits one screen.
const SHOWN_LINES: usize = 6;
const VERBOSE_LINES: usize = 40;

pub struct Terminal {
    is_verbose: bool,
    shows_notes: bool,
    problem_width: usize,
    case_width: usize,
    evidence: Evidence,
    /// Of the current problem.
    shown_failures: usize,
    shown_notes: HashSet<String>,
}

impl Terminal {
    pub fn new(is_verbose: bool, shows_notes: bool) -> Terminal {
        let evidence = Evidence::new(None, SHOWN_LINES, SHOWN_LINES);
        Terminal {
            is_verbose,
            shows_notes,
            problem_width: 0,
            case_width: 0,
            evidence,
            shown_failures: 0,
            shown_notes: HashSet::new(),
        }
    }

    fn print_row(&self, problem: &str, case: &str, outcome: &Outcome, is_a_question: bool) {
        let Outcome { verdict, time, peak_kib, details, .. } = outcome;
        let Terminal { problem_width, case_width, .. } = self;
        let start = format!("{problem:problem_width$}  {:case_width$}", text::visible(case));
        let mib = *peak_kib as f64 / 1024.0;
        if *verdict == Verdict::CompileError {
            // An editor follows the compiler's places only in the compiler's own layout.
            println!("{start}  {verdict}");
            details.iter().for_each(|line| println!("{line}"));
        } else {
            let verdict = if is_a_question { "?  ".to_owned() } else { format!("{verdict:3}") };
            println!("{start}  {verdict} {:5} ms {mib:6.1} MiB", time.as_millis());
            print_details(details);
        }
    }
}

impl Reporter for Terminal {
    fn report(&mut self, event: Event) -> Result<()> {
        let is_repeat = matches!(event, Event::BundleNote { text, .. } if !self.shown_notes.insert(text.to_owned()));
        print_message(&event, self.shows_notes && !is_repeat);
        let widest =
            |names: &[String]| names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        match event {
            Event::Started { problems } => self.problem_width = widest(problems),
            Event::Cases { names } => self.case_width = self.case_width.max(widest(names)),
            Event::NotCompiled { problem, outcome } => {
                self.print_row(&problem.name, "compile", outcome, false)
            }
            Event::Built { problem } => {
                let lines = if self.is_verbose { VERBOSE_LINES } else { SHOWN_LINES };
                self.evidence = Evidence::new(problem.outputs.clone(), lines, lines);
                self.shown_failures = 0;
            }
            Event::Judged { problem, case, outcome, is_drawn, is_a_question, run_again } => {
                self.print_row(&problem.name, &case.name, outcome, is_a_question);
                let is_shown = outcome.verdict.is_failure() && self.shown_failures < SHOWN_FAILURES;
                self.shown_failures += usize::from(is_shown);
                // Why it is slow belongs with the time. Any other finding follows the evidence.
                let is_about_time =
                    outcome.verdict == Verdict::TimeLimit || !outcome.verdict.is_failure();
                if is_about_time {
                    print_details(&run_again().details);
                }
                if is_shown || self.is_verbose || (outcome.verdict == Verdict::Ran && !is_drawn) {
                    self.evidence.show(case, outcome)?;
                    if !is_about_time {
                        print_second_run(&run_again().details);
                    }
                }
            }
            Event::Finished { tally } => println!("{tally}"),
            Event::Note { .. }
            | Event::BundleNote { .. }
            | Event::Warning { .. }
            | Event::SolutionWarning { .. }
            | Event::Error { .. }
            | Event::Skipped { .. }
            | Event::SkippedCase { .. } => {}
        }
        Ok(())
    }
}
