//! Trying the problem's own cases first.

use anyhow::Result;

use super::{Event, Failure, Search};
use crate::run::arena::Arena;
use crate::subject::cases::{ShapeFile, is_counter_example};
use crate::support::text;

impl Search<'_> {
    /// The first of them that fails and is within the reach of the brute force, shrunk. That is how
    /// one wrong test among 10,000 comes out alone.
    pub(super) fn with_own_cases(&self, file: &ShapeFile) -> Result<Option<Failure>> {
        let mut arena = Arena::new()?;
        let stored = self.brief.problem.cases.find().unwrap_or_default().cases;
        for (case, _) in stored.iter().filter_map(|stored| stored.load().ok()) {
            if is_counter_example(&case.name) && file.facts.check(&case.input).is_err() {
                continue;
            }
            let verdict = self.brief.problem.judge(&mut arena, &self.brief.program, &case)?.verdict;
            if !verdict.is_failure() && case.expected.is_some() {
                continue;
            }
            let which = &format!("its case {} fails", text::visible(&case.name));
            match self.try_input(&mut arena, &case.input, self.brief.problem.limits)? {
                Some(failure) => {
                    (self.brief.listener)(Event::Failed {
                        verdict: failure.outcome.verdict,
                        which,
                    });
                    return self.shrink_legal(file, failure).map(Some);
                }
                // A case of ours that has lost its answer is one that the brute force refuses.
                None if is_counter_example(&case.name) && case.expected.is_none() => {}
                None if verdict.is_failure() => self.warn(&format!(
                    "{which}, but with no answer from a brute force it cannot be shrunk"
                )),
                None => {}
            }
        }
        Ok(None)
    }
}
