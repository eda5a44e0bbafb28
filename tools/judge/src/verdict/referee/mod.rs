//! Giving the verdict on one case.

mod checker;
mod compare;
mod interactor;

use std::time::Duration;

use anyhow::{Context, Result, bail};
pub use checker::{Convention, Opponent};
use compare::Mistake;
pub use compare::{Comparison, Tolerance};

use crate::run::arena::Arena;
use crate::run::program::Program;
use crate::run::{End, Limits, Run};
use crate::subject::cases::{self, Case};
use crate::support::text;
use crate::verdict::{Outcome, Verdict};

/// Beyond twice the answer. Where many outputs are right, one may be much longer than ours.
const SPARE_OUTPUT: usize = 1 << 20;
const ANY_OUTPUT: usize = 64 << 20;
/// A Kattis validator that leaves this file has the solution run again, on that.
const NEXT_PASS: &str = "feedback/nextpass.in";
const MAX_PASSES: usize = 64;
/// What a Rust program says then.
pub const STACK_OVERFLOW: &str = "has overflowed its stack";

/// How a problem's outputs are judged.
#[derive(Clone, Debug, Default)]
pub struct Referee {
    pub comparison: Comparison,
    /// It takes the place of the comparison.
    pub checker: Option<Opponent>,
    pub interactor: Option<Opponent>,
}

impl Referee {
    /// It is an error, and no verdict, if the checker or the interactor fails.
    pub fn judge(
        &self,
        arena: &mut Arena,
        program: &Program,
        case: &Case,
        limits: Limits,
    ) -> Result<Outcome> {
        let has_passes = self.checker.iter().chain(&self.interactor).any(Opponent::is_kattis);
        if !has_passes {
            return self.judge_pass(arena, program, case, limits);
        }
        // A Kattis validator may keep files from one pass to the next, but not between cases.
        let _ = std::fs::remove_dir_all(arena.place(checker::FEEDBACK));
        let (mut case, mut most) = (case.clone(), (Duration::ZERO, 0));
        for pass in 1..=MAX_PASSES {
            let mut outcome = self.judge_pass(arena, program, &case, limits)?;
            most = (most.0.max(outcome.time), most.1.max(outcome.peak_kib));
            match arena.take(NEXT_PASS).filter(|_| !outcome.verdict.is_failure()) {
                Some(input) => {
                    case.input = cases::decode(&input).context("cannot read nextpass.in")?
                }
                None => {
                    let is_later_failure = pass > 1 && outcome.verdict.is_failure();
                    outcome.details.extend(is_later_failure.then(|| format!("in pass {pass}")));
                    return Ok(Outcome { time: most.0, peak_kib: most.1, ..outcome });
                }
            }
        }
        bail!(
            "the validator asks for more than {MAX_PASSES} passes on {}",
            text::visible(&case.name)
        )
    }

    fn judge_pass(
        &self,
        arena: &mut Arena,
        program: &Program,
        case: &Case,
        limits: Limits,
    ) -> Result<Outcome> {
        if let Some(interactor) = &self.interactor {
            return interactor::judge(
                interactor,
                self.checker.as_ref(),
                arena,
                program,
                case,
                limits,
            );
        }
        let is_exact = self.checker.is_none() && !matches!(self.comparison, Comparison::Float(_));
        let max_output = match &case.expected {
            Some(expected) => 2 * expected.len() + if is_exact { SPARE_OUTPUT } else { ANY_OUTPUT },
            None => ANY_OUTPUT,
        };
        let (run, output) = run_solution(arena, program, case, limits, max_output)?;
        let failure = if run.end == End::OutOfOutput {
            Some((Verdict::OutputLimit, vec![format!("it printed more than {max_output} bytes")]))
        } else if fills_any_stack(arena, program, case, limits, &run)? {
            Some(stack_overflow(&run, limits))
        } else {
            failure_of(&run, limits)
        };
        let outcome = match failure {
            Some((verdict, details)) => outcome(verdict, details, run),
            None => self.judge_output(arena, case, &output, run)?,
        };
        let output = String::from_utf8(output)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        Ok(Outcome { output, ..outcome })
    }

    fn judge_output(
        &self,
        arena: &mut Arena,
        case: &Case,
        output: &[u8],
        run: Run,
    ) -> Result<Outcome> {
        let mistake = match (&self.checker, &case.expected) {
            (Some(checker), _) => checker
                .check(arena, case, output)?
                .map(|details| Mistake { details, lines: [0, 0] }),
            (None, Some(expected)) => self.comparison.mistake_in_bytes(expected, output),
            (None, None) => None,
        };
        Ok(match mistake {
            Some(Mistake { details, lines }) => {
                let was_rejected_by_a_panic = checker::tells_of_a_panic(&details);
                Outcome {
                    was_rejected_by_a_panic,
                    differing_lines: lines,
                    ..outcome(Verdict::WrongAnswer, details, run)
                }
            }
            None if case.expected.is_some() => outcome(Verdict::Accepted, Vec::new(), run),
            None => outcome(Verdict::Ran, Vec::new(), run),
        })
    }

    /// Whether the checker or the interactor gets through `case` with no panic.
    pub fn copes_with(
        &self,
        arena: &mut Arena,
        program: &Program,
        case: &Case,
        limits: Limits,
    ) -> bool {
        match (&self.interactor, &self.checker, &case.expected) {
            (None, Some(checker), Some(answer)) => {
                let checked = checker.check(arena, case, answer.as_bytes());
                checked.is_ok_and(|said| !said.is_some_and(|said| checker::tells_of_a_panic(&said)))
            }
            _ => {
                self.judge(arena, program, case, limits).is_ok_and(|it| !it.was_rejected_by_a_panic)
            }
        }
    }

    pub fn programs(&mut self) -> impl Iterator<Item = &mut Program> {
        [&mut self.checker, &mut self.interactor]
            .into_iter()
            .flatten()
            .map(|opponent| &mut opponent.program)
    }
}

/// A run over the limit is repeated if that may be the machine's fault. macOS and virus scanners hold
/// up a program when it first starts, and other programs may have taken the processor from it.
fn run_solution(
    arena: &mut Arena,
    program: &Program,
    case: &Case,
    limits: Limits,
    max_output: usize,
) -> Result<(Run, Vec<u8>)> {
    let (run, output) = arena.run(program, &case.input, limits, max_output)?;
    let is_first = arena.is_first_start(program);
    let was_held_up = if run.was_idle() { is_first } else { run.cpu < limits.time * 2 / 3 };
    if run.time > limits.time && was_held_up {
        return arena.run(program, &case.input, limits, max_output);
    }
    Ok((run, output))
}

/// The outcome of a run whose output someone else judges: [`Verdict::Ran`] if it ended well.
pub fn unjudged(run: Run, limits: Limits) -> Outcome {
    let (verdict, details) = match run.end {
        End::OutOfOutput => (Verdict::OutputLimit, vec![run.end.to_string()]),
        _ => failure_of(&run, limits).unwrap_or((Verdict::Ran, Vec::new())),
    };
    outcome(verdict, details, run)
}

fn outcome(verdict: Verdict, details: Vec<String>, run: Run) -> Outcome {
    let was_waiting = verdict == Verdict::TimeLimit && run.was_idle();
    let Run { time, cpu, peak_kib, stderr, stderr_bytes, .. } = run;
    Outcome {
        time,
        cpu,
        peak_kib,
        stderr,
        stderr_bytes,
        was_waiting,
        ..Outcome::without_a_run(verdict, details)
    }
}

/// The verdict on a run that did not end well, whatever it printed.
fn failure_of(run: &Run, limits: Limits) -> Option<(Verdict, Vec<String>)> {
    let has_said = |words: &[&str]| {
        run.end != End::Exited(0) && words.iter().any(|words| run.stderr.contains(words))
    };
    // The system refuses a request that is large enough outright.
    let was_refused = has_said(&["memory allocation of", "std::bad_alloc", "\nMemoryError"]);
    Some(if run.end.is_stack_overflow() || has_said(&[STACK_OVERFLOW]) {
        stack_overflow(run, limits)
    } else if run.peak_kib > limits.memory_kib || was_refused {
        (Verdict::MemoryLimit, vec![format!("the limit is {} MiB", limits.memory_kib >> 10)])
    } else if run.end == End::OutOfTime || run.time > limits.time {
        (Verdict::TimeLimit, vec![format!("the limit is {} ms", limits.time.as_millis())])
    } else if run.end != End::Exited(0) {
        (Verdict::RuntimeError, vec![run.end.to_string()])
    } else {
        return None;
    })
}

fn stack_overflow(run: &Run, limits: Limits) -> (Verdict, Vec<String>) {
    let cause =
        format!("stack overflow: the stack is limited to {} MiB", limits.real_stack_kib() >> 10);
    (Verdict::RuntimeError, vec![format!("{cause}; {}", run.end)])
}

/// Only Rust says that its stack has overflowed. For other languages a larger stack tells: the
/// crash goes, or comes later.
fn fills_any_stack(
    arena: &mut Arena,
    program: &Program,
    case: &Case,
    limits: Limits,
    run: &Run,
) -> Result<bool> {
    const EXTRA_KIB: u64 = 32 << 10;
    if !run.end.is_bad_access() || run.peak_kib < limits.stack_kib / 2 {
        return Ok(false);
    }
    let roomier = Limits {
        stack_kib: limits.stack_kib + EXTRA_KIB,
        memory_kib: limits.memory_kib + EXTRA_KIB,
        ..limits
    };
    let (again, _) = arena.run(program, &case.input, roomier, ANY_OUTPUT)?;
    Ok(!again.end.is_bad_access() || again.peak_kib > run.peak_kib + EXTRA_KIB / 2)
}
