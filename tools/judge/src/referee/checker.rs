//! Other people's checkers, and what their exit statuses mean.

use std::time::Duration;

use anyhow::{Result, bail};

use crate::arena::Arena;
use crate::cases::Case;
use crate::program::Program;
use crate::run::{End, Limits, Run};
use crate::text;

pub(super) const LIMITS: Limits =
    Limits { time: Duration::from_secs(20), memory_kib: 2 << 20, stack_kib: 256 << 10 };
const SHOWN_LINES: usize = 8;
const KATTIS_MESSAGE: &str = "judgemessage.txt";

/// What interpreters say when a script is broken or missing. Python then exits with 1 or 2, just
/// as a checker that rejects.
const SIGNS_OF_A_CRASH: [&str; 10] = [
    "Traceback (most recent call last)",
    "SyntaxError",
    "IndentationError",
    "Syntax error",
    "syntax error",
    "can't open file",
    "cannot open",
    "Exception in thread",
    "Could not find or load",
    "Cannot find module",
];

/// Whose rules a checker or an interactor follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    Testlib,
    Kattis,
}

/// A checker or an interactor.
#[derive(Clone, Debug)]
pub struct Opponent {
    pub program: Program,
    pub convention: Convention,
}

pub(super) enum Ruling {
    Accepts,
    /// With the words for it, which follow "the checker".
    Rejects(&'static str),
    Failed,
}

impl Opponent {
    /// What is wrong with `output`, a line at a time, if anything is.
    pub(super) fn check(
        &self,
        arena: &mut Arena,
        case: &Case,
        output: &str,
    ) -> Result<Option<Vec<String>>> {
        let (run, said) = self.run_checker(arena, case, output)?;
        // A checker that only chokes on this output has rejected it, if rudely.
        let mut is_broken = || match &case.expected {
            Some(expected) => {
                self.run_checker(arena, case, expected).map(|(run, _)| has_crashed(&run))
            }
            None => Ok(true),
        };
        match self.ruling(run.end) {
            Ruling::Accepts => Ok(None),
            Ruling::Rejects(words) if !(has_crashed(&run) && is_broken()?) => {
                Ok(Some([vec![format!("the checker {words}")], said].concat()))
            }
            _ => bail!(
                "the checker failed on {} ({})\n{}",
                text::visible(&case.name),
                run.end,
                said.join("\n")
            ),
        }
    }

    fn run_checker(
        &self,
        arena: &mut Arena,
        case: &Case,
        output: &str,
    ) -> Result<(Run, Vec<String>)> {
        let (checker, stdin) = match self.convention {
            Convention::Testlib => {
                let files = [
                    ("input", &*case.input),
                    ("output", output),
                    ("answer", case.expected.as_deref().unwrap_or("")),
                ];
                let with_file = |checker: Program, (name, text)| {
                    anyhow::Ok(checker.with_path(&arena.put(name, text)?))
                };
                (files.into_iter().try_fold(self.program.clone(), with_file)?, "")
            }
            Convention::Kattis => (self.as_kattis_calls_it(arena, case)?, output),
        };
        let (run, stdout) = arena
            .run(&checker, stdin, LIMITS, 1 << 20)
            .map_err(|error| error.context("the checker failed"))?;
        let said = message(arena, &(run.stderr.clone() + &stdout));
        Ok((run, said))
    }

    pub(super) fn as_kattis_calls_it(&self, arena: &Arena, case: &Case) -> Result<Program> {
        let input = arena.put("input", &case.input)?;
        let answer = arena.put("answer", case.expected.as_deref().unwrap_or(""))?;
        // Joining an empty name gives the final slash that validators count on.
        Ok(self.program.clone().with_path(&input).with_path(&answer).with_path(&arena.place("")))
    }

    pub(super) fn accepting_status(&self) -> i32 {
        if self.convention == Convention::Kattis { 42 } else { 0 }
    }

    pub(super) fn ruling(&self, end: End) -> Ruling {
        match (self.convention, end) {
            (_, End::Exited(status)) if status == self.accepting_status() => Ruling::Accepts,
            // testlib's 4 and 8 are for an output that goes on too long, or ends too soon.
            (Convention::Testlib, End::Exited(1 | 2 | 4 | 8))
            | (Convention::Kattis, End::Exited(43)) => Ruling::Rejects("rejects it"),
            (Convention::Testlib, End::Exited(7)) => Ruling::Rejects("gives partial points"),
            _ => Ruling::Failed,
        }
    }
}

/// Whether what looks like a rejection by testlib's statuses may be a crash.
pub(super) fn has_crashed(run: &Run) -> bool {
    matches!(run.end, End::Exited(1 | 2))
        && SIGNS_OF_A_CRASH.iter().any(|sign| run.stderr.contains(sign))
}

/// What it printed, and what it left in a file as Kattis's do.
pub(super) fn message(arena: &Arena, printed: &str) -> Vec<String> {
    text::tail(format!("{}\n{}", printed.trim(), arena.take(KATTIS_MESSAGE)).trim(), SHOWN_LINES)
}
