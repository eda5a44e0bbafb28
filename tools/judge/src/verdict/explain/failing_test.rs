//! Which of the several tests in one input fails.
//!
//! Nothing says how many lines of the answer belong to each test. So we run the solution on the
//! first k tests, for a few k. If it prints 7 lines for six tests and 9 for seven, and the answer
//! first differs in line 8, then the seventh test fails, and lines 8 and 9 are its own.

use cp_shape::Shape;

use super::Trial;
use crate::run::arena::Arena;
use crate::subject::cases::Case;
use crate::verdict::{FailingTest, Outcome, Verdict};

/// A larger input would take too long to run again and again.
const MOST_BYTES: usize = 256 << 10;

impl Trial<'_> {
    /// Whether it is worth working out a shape for [`Trial::failing_test`].
    pub fn may_have_tests(&self) -> bool {
        matches!(self.outcome.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
            && self.outcome.dialogue.is_none()
            && self.case.input.len() <= MOST_BYTES
            && self.count_of_tests().is_some_and(|count| count > 1)
    }

    fn count_of_tests(&self) -> Option<usize> {
        self.case.input.lines().next()?.trim().parse().ok()
    }

    /// Nothing unless the output for the first tests is the start of the whole output.
    pub fn failing_test(&self, arena: &mut Arena, shape: &Shape) -> Option<FailingTest> {
        let (count, whole) = (self.count_of_tests()?, self.outcome);
        let mut run = |tests| {
            let case =
                Case { input: shape.only_tests(&self.case.input, tests)?, ..self.case.clone() };
            self.problem.judge(arena, &self.solution.program, &case).ok()
        };
        let is_compared =
            whole.verdict == Verdict::WrongAnswer && self.problem.referee.checker.is_none();
        let has_the_failure = |part: &Outcome| match whole.verdict {
            _ if is_compared => part.output.lines().count() > whole.differing_lines[1],
            Verdict::WrongAnswer => part.details == whole.details,
            _ => part.way_of_failing() == whole.way_of_failing(),
        };
        // The first `passing` tests print `before`, and the first `failing` ones print `with_it`.
        let (mut passing, mut failing) = (0, count);
        let (mut before, mut with_it) = (String::new(), whole.output.clone());
        while passing + 1 < failing {
            let middle = passing.midpoint(failing);
            let part = run(0..middle)?;
            let is_a_start =
                whole.output.starts_with(&part.output) || whole.verdict == Verdict::RuntimeError;
            match has_the_failure(&part) {
                _ if !is_a_start => return None,
                true => (failing, with_it) = (middle, part.output),
                false => (passing, before) = (middle, part.output),
            }
        }
        let output = with_it.strip_prefix(&before).unwrap_or_default().to_owned();
        if output.is_empty() && whole.verdict == Verdict::WrongAnswer {
            return None;
        }
        let alone = run(passing..failing)?;
        let depends_on_earlier_tests = match whole.verdict {
            Verdict::WrongAnswer => alone.output != output,
            _ => alone.verdict != Verdict::RuntimeError,
        };
        let first_line = before.lines().count();
        let expected = self.case.expected.as_ref().map(|all| {
            let left = all.lines().count().saturating_sub(first_line);
            // The later tests are taken to have as many lines in the answer as in the output.
            let later = whole.output.lines().count().saturating_sub(with_it.lines().count());
            let own = match whole.verdict {
                Verdict::WrongAnswer if later < left => left - later,
                _ => left.div_ceil(count - passing),
            };
            all.lines().skip(first_line).take(own).map(|line| format!("{line}\n")).collect()
        });
        let input =
            shape.only_tests(&self.case.input, passing..failing)?.split_once('\n')?.1.to_owned();
        Some(FailingTest {
            number: failing,
            count,
            input,
            expected,
            output,
            first_line,
            depends_on_earlier_tests,
        })
    }
}

impl FailingTest {
    pub fn told(&self) -> String {
        let hint = ", but alone it goes otherwise: is something left over from an earlier test?";
        format!(
            "test {} of {} fails{}",
            self.number,
            self.count,
            if self.depends_on_earlier_tests { hint } else { "" }
        )
    }
}
