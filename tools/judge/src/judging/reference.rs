//! The problem's brute force, as `test` uses it: for answers that are missing, and to rule inputs out.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::Judging;
use crate::project::cargo::{Built, Profile};
use crate::project::import::helpers::has_written_brute;
use crate::project::{Helper, Member, programs};
use crate::run::arena::Arena;
use crate::run::program::Program;
use crate::subject::cases::Stored;
use crate::verdict::brute::{Brute, Reply};
use crate::verdict::problem::Problem;

/// It is built only when there is something to ask it.
#[derive(Default)]
pub(super) enum Reference {
    #[default]
    None,
    Unbuilt(PathBuf),
    Ready {
        brute: Brute,
        _built: Option<Built>,
    },
}

impl Reference {
    pub fn of(member: &Member, problem: &Problem) -> Reference {
        let is_usable = has_written_brute(member) && problem.referee.interactor.is_none();
        member
            .helper(Helper::Brute)
            .filter(|_| is_usable)
            .map_or(Reference::None, Reference::Unbuilt)
    }
}

impl Judging<'_> {
    /// Nothing if there is no brute force that can be believed.
    pub(super) fn ask_brute(
        &mut self,
        reference: &mut Reference,
        problem: &Problem,
        arena: &mut Arena,
        input: &str,
        patience: Duration,
    ) -> Result<Option<Reply>> {
        self.build_brute(reference, problem)?;
        let Reference::Ready { brute, .. } = reference else { return Ok(None) };
        brute.answer(arena, input, patience).map(Some)
    }

    /// Has the brute force answer its saved cases anew, if it has changed. Returns whether it has.
    pub(super) fn renew_answers(
        &mut self,
        reference: &mut Reference,
        problem: &Problem,
        stored: &[Stored],
    ) -> Result<bool> {
        let authors = Vec::from_iter(stored.iter().filter_map(Stored::author));
        let (Reference::Unbuilt(path), false) = (&*reference, authors.is_empty()) else {
            return Ok(false);
        };
        let now = programs::author(&Program::at(path), self.workspace);
        let has_changed = authors.iter().any(|old| old.name == now.name && *old != now);
        if has_changed {
            self.build_brute(reference, problem)?;
        }
        Ok(has_changed)
    }

    /// One that is broken must not stand between the user and the verdicts, so it only gets a warning.
    fn build_brute(&mut self, reference: &mut Reference, problem: &Problem) -> Result<()> {
        let Reference::Unbuilt(path) = reference else { return Ok(()) };
        let built = programs::runnable_brute(
            Program::at(path),
            true,
            self.workspace,
            &Profile::CheckedRelease,
        );
        let proven = built.and_then(|(mut brute, _built)| {
            Ok((brute.prove_and_renew(problem)?, Reference::Ready { brute, _built }))
        });
        let notes;
        (notes, *reference) = proven.unwrap_or_else(|error| {
            let cause = format!("{error:#}");
            let first_line = cause.lines().next().unwrap_or_default();
            (vec![format!("the brute force is not used: {first_line}")], Reference::None)
        });
        notes.iter().try_for_each(|text| self.warn(text))
    }
}
