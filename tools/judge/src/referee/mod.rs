//! Giving the verdict on one case.

mod checker;
mod compare;
mod interactor;

use anyhow::Result;
pub use checker::{Convention, Opponent};
pub use compare::Comparison;

use crate::arena::Arena;
use crate::cases::Case;
use crate::program::Program;
use crate::run::{End, Limits, Run};
use crate::verdict::{Outcome, Verdict};

/// Beyond twice the answer. Where many outputs are right, one may be much longer than ours.
const SPARE_OUTPUT: usize = 1 << 20;
const ANY_OUTPUT: usize = 64 << 20;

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
        let (run, output) = arena.run(program, &case.input, limits, max_output)?;
        let (verdict, details) = if run.end == End::OutOfOutput {
            (Verdict::OutputLimit, vec![format!("it printed more than {max_output} bytes")])
        } else if fills_any_stack(arena, program, case, limits, &run)? {
            stack_overflow(&run, limits)
        } else if let Some(failure) = failure_of(&run, limits) {
            failure
        } else if let Some(expected) = &case.expected {
            let mistake = match &self.checker {
                Some(checker) => checker.check(arena, case, &output)?,
                None => self.comparison.mistake(expected, &output),
            };
            mistake
                .map_or((Verdict::Accepted, Vec::new()), |details| (Verdict::WrongAnswer, details))
        } else {
            (Verdict::Ran, Vec::new())
        };
        Ok(Outcome { output, ..outcome(verdict, details, run) })
    }

    pub fn programs(&mut self) -> impl Iterator<Item = &mut Program> {
        [&mut self.checker, &mut self.interactor]
            .into_iter()
            .flatten()
            .map(|opponent| &mut opponent.program)
    }
}

fn outcome(verdict: Verdict, details: Vec<String>, run: Run) -> Outcome {
    let was_waiting = verdict == Verdict::TimeLimit && run.cpu < run.time / 10;
    let Run { time, peak_kib, stderr, .. } = run;
    Outcome { time, peak_kib, stderr, was_waiting, ..Outcome::without_a_run(verdict, details) }
}

/// The verdict on a run that did not end well, whatever it printed.
fn failure_of(run: &Run, limits: Limits) -> Option<(Verdict, Vec<String>)> {
    let has_said = |words: &[&str]| {
        run.end != End::Exited(0) && words.iter().any(|words| run.stderr.contains(words))
    };
    // The system refuses a request that is large enough outright.
    let was_refused = has_said(&["memory allocation of", "std::bad_alloc", "\nMemoryError"]);
    Some(if run.end.is_stack_overflow() || has_said(&["has overflowed its stack"]) {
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
    let cause = format!("stack overflow: the stack is limited to {} MiB", limits.stack_kib >> 10);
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
