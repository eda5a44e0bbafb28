//! Inputs from a kit, which knows their format and so can make a failing one ever simpler.

use crate::support::bundler::spinner;
use anyhow::Result;

use super::{Failure, SHRINKING_TIME, SIMPLEST, Search};
use crate::project::kit::Kit;
use crate::run::Limits;
use crate::run::arena::Arena;
use crate::subject::cases::Case;

/// Shrinking can get stuck, so after a failure this many more inputs are drawn, and those smaller
/// than the best so far are tried.
const SECOND_LOOKS: u64 = 1500;

impl Search<'_> {
    /// The simplest failure, if there is one.
    pub(super) fn with_kit(&self, kit: &mut Kit) -> Result<Option<Failure>> {
        let program = kit.program();
        let (count, first) = self.first_failure(|| {
            let (mut kit, mut arena) = (Kit::serving(&program)?, Arena::new()?);
            Ok(move |number| {
                // Only the drawn input is tried here. `shrink` comes back to it.
                let mut is_first = true;
                self.trial(&mut kit, &mut arena, number, self.brief.problem.limits, |_| {
                    std::mem::take(&mut is_first)
                })
            })
        })?;
        first.iter().for_each(|first| self.announce(count, first));
        first.map(|first| self.shrink(kit, first, count)).transpose()
    }

    /// `first` came of the last of `count` trials.
    fn shrink(&self, kit: &mut Kit, first: Failure, count: u64) -> Result<Failure> {
        let (_progress, arena) = (spinner("shrinking"), &mut Arena::new()?);
        let may_go_on = self.brief.budget.for_shrinking(SHRINKING_TIME);
        let tokens = |case: &Case| case.input.split_whitespace().count();
        let (full, limits) = (self.brief.problem.limits, self.limits_for_shrinking(&first));

        let shrunk = self.trial(kit, arena, count - 1, limits, |_| may_go_on())?;
        let mut best = shrunk.map_or(first.case.clone(), |failure| failure.case);
        for number in (count..count + SECOND_LOOKS).take_while(|_| may_go_on()) {
            let smaller = self.trial(kit, arena, number, limits, |case| {
                may_go_on() && tokens(case) < tokens(&best)
            })?;
            best = smaller.map_or(best, |failure| failure.case);
        }
        Ok(self.try_case(arena, best, full)?.unwrap_or(first))
    }

    /// The simplest failure of the trial `number`. Inputs that are not `worth_trying` count as passed.
    fn trial(
        &self,
        kit: &mut Kit,
        arena: &mut Arena,
        number: u64,
        limits: Limits,
        mut worth_trying: impl FnMut(&Case) -> bool,
    ) -> Result<Option<Failure>> {
        let size = 1 + number as usize % cp_kit::MAX_SIZE;
        let mut simplest = None;
        kit.trial(self.brief.seed.rotate_left(32) ^ number, size, |case| {
            let case = Case { name: SIMPLEST.to_owned(), ..case };
            let failure =
                if worth_trying(&case) { self.try_case(arena, case, limits)? } else { None };
            let has_passed = failure.is_none();
            simplest = failure.or(simplest.take());
            Ok(has_passed)
        })?;
        Ok(simplest)
    }
}
