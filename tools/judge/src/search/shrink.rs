//! Shrinking a failure by the problem's shape, wherever its input came from.

use std::time::Duration;

use anyhow::Result;
use cp_shape::Shape;

use super::{Failure, SHRINKING_TIME, SIMPLEST, Search};
use crate::run::Limits;
use crate::run::arena::Arena;
use crate::subject::cases::{Case, ShapeFile};
use crate::support::bundler::spinner;
use crate::verdict::brute::Reply;

impl Search<'_> {
    /// For an input that is known to be legal, and so refutes any assumption against it. It comes
    /// back as it is if it breaks a fact.
    pub(super) fn shrink_legal(&self, file: &ShapeFile, first: Failure) -> Result<Failure> {
        let cases = self.brief.problem.cases.small_inputs();
        let cases = Vec::from_iter(cases.iter().chain([&first.case.input]).map(String::as_str));
        self.shrink_by_shape(&file.shape.given(&cases), first, SHRINKING_TIME)
    }

    pub(super) fn shrink_by_shape(
        &self,
        shape: &Shape,
        first: Failure,
        time: Duration,
    ) -> Result<Failure> {
        let (_progress, arena) = (spinner("shrinking"), &mut Arena::new()?);
        let (limits, mut best) = (self.limits_for_shrinking(&first), first.case.clone());
        shape.shrink(&first.case.input, &self.brief.budget.for_shrinking(time), &mut |input| {
            // A helper that fails now does not undo the failure that we have. And shrinking must not
            // slide from one mistake to another, which might be about an illegal input.
            match self.try_input(arena, input, limits) {
                Ok(Some(found))
                    if found.outcome.way_of_failing() == first.outcome.way_of_failing() =>
                {
                    best = found.case;
                    true
                }
                _ => false,
            }
        });
        best.name = SIMPLEST.to_owned();
        Ok(self.try_case(arena, best, self.brief.problem.limits)?.unwrap_or(first))
    }

    /// Nothing if the input passes, or if the brute force has no answer to it.
    pub(super) fn try_input(
        &self,
        arena: &mut Arena,
        input: &str,
        limits: Limits,
    ) -> Result<Option<Failure>> {
        let reply = self.brief.brute.map(|brute| brute.answer(arena, input, self.short_patience()));
        let expected = match reply.transpose()? {
            None => None,
            Some(Reply::Printed { text, .. }) => Some(text),
            Some(_) => return Ok(None),
        };
        self.try_case(
            arena,
            Case { name: SIMPLEST.to_owned(), input: input.to_owned(), expected },
            limits,
        )
    }
}
