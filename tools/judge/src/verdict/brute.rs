//! Asking a brute force for answers, and making sure first that it can be believed.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::Verdict;
use super::problem::Problem;
use crate::run::arena::Arena;
use crate::run::program::Program;
use crate::run::{End, Limits, Run};
use crate::subject::cases::{self, Author, Case, Stored};
use crate::support::text;

const MOST_OUTPUT: usize = 256 << 20;
const SHOWN_LINES: usize = 12;
/// A stored case is only a check on the brute force, and may be far too large for it.
const PATIENCE_ON_A_CASE: Duration = Duration::from_millis(300);
const PATIENCE_ON_THE_FIRST_CASE: Duration = Duration::from_millis(1500);
const PATIENCE_ON_ITS_OWN_CASE: Duration = Duration::from_secs(10);
const MOST_CASES_TO_CHECK: usize = 30;
const SIGNS_OF_A_BREAKDOWN: [&str; 7] = [
    "overflow",
    "Overflow",
    "out of bounds",
    "out of range",
    "out_of_range",
    "RecursionError",
    "not yet implemented",
];

pub struct Brute {
    pub program: Program,
    pub author: Author,
    /// It was found by the name of its file, and not asked for.
    pub is_implied: bool,
    /// The text of its source, if that is known.
    pub source: String,
    /// Whether it has printed the right answer to a case, and so is not half-written.
    is_proven: bool,
}

/// What came of running a brute force or a generator.
pub enum Reply {
    Printed {
        text: String,
        run: Run,
    },
    /// It ran out of time or of memory.
    Overwhelmed {
        why: String,
        run: Run,
    },
    /// It crashed or exited with an error.
    Failed {
        why: String,
        run: Run,
    },
}

impl Reply {
    pub fn run(&self) -> &Run {
        let (Reply::Printed { run, .. }
        | Reply::Overwhelmed { run, .. }
        | Reply::Failed { run, .. }) = self;
        run
    }

    /// Whether a brute force has called the input illegal, as an `assert!` does. On a large input
    /// it may also just run past its own arrays, integers or stack, which says nothing of the input.
    pub fn is_a_refusal(&self) -> bool {
        let Reply::Failed { run, .. } = self else { return false };
        let has_broken_down = run.end.is_bad_access()
            || run.end.is_stack_overflow()
            || SIGNS_OF_A_BREAKDOWN.iter().any(|sign| run.stderr.contains(sign));
        run.end != End::Exited(0) && !has_broken_down
    }
}

impl Brute {
    pub fn new(program: Program, author: Author, source: String, is_implied: bool) -> Brute {
        Brute { program, author, is_implied, source, is_proven: false }
    }

    /// Until it is proven, silence counts as a refusal: that is what a half-written one prints.
    pub fn answer(&self, arena: &mut Arena, input: &str, patience: Duration) -> Result<Reply> {
        Ok(match ask(arena, &self.program, input, patience).context("the brute force failed")? {
            Reply::Printed { text, run } if text.is_empty() && !self.is_proven => {
                Reply::Failed { why: "(it printed nothing)".to_owned(), run }
            }
            reply => reply,
        })
    }

    /// Fails if it contradicts an answer that is not its own. Then it answers its own cases anew, if
    /// it has changed since. Returns what to say about those.
    pub fn prove_and_renew(&mut self, problem: &Problem) -> Result<Vec<String>> {
        let (mut arena, mut others, mut notes) = (Arena::new()?, Vec::new(), Vec::new());
        let stored = problem.cases.find().unwrap_or_default().cases;
        let mut outdated = Vec::new();
        for stored in stored.iter().filter(|stored| stored.is_small()) {
            let Ok((case, _)) = stored.load() else { continue };
            match stored.author().filter(|author| author.name == self.author.name) {
                Some(author) if author == self.author => {}
                Some(_) => outdated.push((stored, case)),
                None => others.push(case),
            }
        }
        self.prove(&mut arena, problem, others)?;
        for (stored, case) in outdated {
            notes.extend(self.renew(&mut arena, stored, case)?);
        }
        Ok(notes)
    }

    fn prove(&mut self, arena: &mut Arena, problem: &Problem, mut cases: Vec<Case>) -> Result<()> {
        cases.retain(|case| case.expected.is_some() && problem.referee.interactor.is_none());
        cases.sort_by_key(|case| case.input.len());
        let mut time_outs = 0;
        for (index, case) in cases.iter().take(MOST_CASES_TO_CHECK).enumerate() {
            let time = if index == 0 { PATIENCE_ON_THE_FIRST_CASE } else { PATIENCE_ON_A_CASE };
            let limits = Limits { time, ..problem.limits };
            let outcome = problem.judge_within(arena, &self.program, case, limits)?;
            self.is_proven |= outcome.verdict == Verdict::Accepted && !outcome.output.is_empty();
            time_outs += usize::from(outcome.verdict == Verdict::TimeLimit);
            if outcome.verdict == Verdict::WrongAnswer {
                bail!(
                    "the brute force contradicts the answer of the case {}. One of the two is wrong, \
                     or several answers are right and need a checker\n    {}",
                    text::visible(&case.name),
                    outcome.details.join("\n    ")
                );
            } else if time_outs == 2 {
                break;
            }
        }
        Ok(())
    }

    fn renew(&self, arena: &mut Arena, stored: &Stored, old: Case) -> Result<Option<String>> {
        let (expected, change) = match self.answer(arena, &old.input, PATIENCE_ON_ITS_OWN_CASE)? {
            Reply::Printed { text, .. } => (Some(text), "has a new answer"),
            _ => (None, "has lost its answer"),
        };
        let note =
            format!("{} {change}, since the brute force has changed", text::visible(&old.name));
        let has_changed = expected != old.expected;
        stored.answer_anew(&Case { expected, ..old }, &self.author)?;
        Ok(has_changed.then_some(note))
    }
}

/// Runs a helper, which gets far more memory than a solution does.
pub fn ask(arena: &mut Arena, helper: &Program, input: &str, patience: Duration) -> Result<Reply> {
    let limits = Limits { time: patience, memory_kib: 4 << 20, stack_kib: 512 << 10 };
    let (run, output) = arena.run(helper, input, limits, MOST_OUTPUT)?;
    Ok(match run.end {
        End::Exited(0) => Reply::Printed {
            text: cases::decode(&output).context("its output cannot be read")?,
            run,
        },
        End::OutOfTime => Reply::Overwhelmed {
            why: format!("(it ran for over {:.1} s)", patience.as_secs_f64()),
            run,
        },
        _ if run.peak_kib > limits.memory_kib || run.stderr.contains("memory allocation of") => {
            Reply::Overwhelmed { why: "(it ran out of memory)".to_owned(), run }
        }
        end => {
            let mut last_words = text::tail(run.stderr.trim_start_matches('\n'), SHOWN_LINES);
            last_words.retain(|line| !line.contains("RUST_BACKTRACE"));
            Reply::Failed {
                why: format!("({end})\n{}", last_words.join("\n")).trim_end().to_owned(),
                run,
            }
        }
    })
}
