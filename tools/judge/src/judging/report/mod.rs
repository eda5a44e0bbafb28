//! What judging has to tell, as events, and the reporters that listen.

mod editor;
mod evidence;
mod json;
mod tally;
mod terminal;

use anyhow::Result;
pub use editor::Editor;
pub use evidence::{Evidence, print_details, print_second_run};
pub use json::{Json, row};
pub use tally::Tally;
pub use terminal::Terminal;

use crate::subject::cases::Case;
use crate::support::text;
use crate::verdict::Outcome;
use crate::verdict::explain::Findings;
use crate::verdict::problem::Problem;

pub enum Event<'a> {
    Started {
        problems: &'a [String],
    },
    /// Something about a problem that does not change from one save to the next.
    Note {
        problem: &'a str,
        text: &'a str,
    },
    /// Advice about its crates. The problems of one package all get the same.
    BundleNote {
        problem: &'a str,
        text: &'a str,
    },
    Warning {
        text: &'a str,
    },
    /// Something to know before the solution is submitted.
    SolutionWarning {
        text: &'a str,
    },
    /// A problem or a case could not be judged.
    Error {
        problem: &'a str,
        error: &'a anyhow::Error,
    },
    /// These binaries have no cases.
    Skipped {
        names: &'a str,
    },
    SkippedCase {
        text: &'a str,
    },
    NotCompiled {
        problem: &'a Problem,
        outcome: &'a Outcome,
    },
    Built {
        problem: &'a Problem,
    },
    /// These are about to run.
    Cases {
        names: &'a [String],
    },
    Judged {
        problem: &'a Problem,
        case: &'a Case,
        outcome: &'a Outcome,
        /// A shape drew the input, so nobody wants to read it or its output unless it fails.
        is_drawn: bool,
        /// It has failed on an input that may break a rule which was not understood.
        is_a_question: bool,
        /// Finds out more about a failure or a slow run. That takes seconds, so it is done on request.
        run_again: &'a mut dyn FnMut() -> Findings,
    },
    Finished {
        tally: &'a Tally,
    },
}

pub trait Reporter {
    fn report(&mut self, event: Event) -> Result<()>;
}

/// Prints what is no result on standard error, as every reporter does.
fn print_message(event: &Event, shows_notes: bool) {
    match event {
        Event::Note { problem, text } | Event::BundleNote { problem, text } if shows_notes => {
            eprintln!("note: {problem}: {}", text::visible(text))
        }
        Event::Warning { text } | Event::SolutionWarning { text } => {
            eprintln!("warning: {}", text::visible(text))
        }
        Event::Error { problem, error } => eprintln!("error: {problem}: {error:#}"),
        Event::Skipped { names } => eprintln!("skipped, with no cases: {names}"),
        Event::SkippedCase { text } => eprintln!("note: {}", text::visible(text)),
        _ => {}
    }
}
