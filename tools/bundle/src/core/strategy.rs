//! Which bundle to try next, and which of the tried ones to hand over.
//!
//! This is a pure function of what has happened so far, so it is tested without a compiler.

use crate::core::graph::Edition;

/// How much of the libraries is left out, from the most to the least. `prune` has the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pruning {
    /// Leaves out what rustc does not need on this machine.
    Tight,
    /// Like `Tight`, but keeps every impl, since one that never runs can still decide a type.
    TightWithImpls,
    /// Leaves out only what no name leads to, and so is right on any machine.
    Portable,
    /// Leaves out nothing, in case our name resolution is at fault.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attempt {
    pub edition: Edition,
    pub pruning: Pruning,
}

/// How an attempt ended, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// No other attempt can do better: it is confirmed, or differs only in the text of a path, or
    /// the user asked for no check.
    Good,
    /// It fits, and differs from the Cargo build only as any single file would.
    Unconfirmed,
    /// It fits, but compiles to other code through a fault of ours.
    Differs,
    TooLarge,
    Failed,
}

/// What the user asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// A portable bundle, or a tight one if nothing else fits the judge.
    Portable,
    /// `--minify`.
    Smallest,
    /// A portable bundle and nothing else: there is no library, or rustc is not to be asked.
    OnlyPortable,
}

pub struct Strategy {
    pub goal: Goal,
    /// Those that the judge takes and that could help, the usual one first.
    pub editions: Vec<Edition>,
}

impl Strategy {
    pub fn next(&self, tried: &[(Attempt, Outcome)]) -> Option<Attempt> {
        let ends_the_search = |&(attempt, outcome): &(Attempt, Outcome)| {
            outcome == Outcome::Good
                || (attempt.pruning, outcome) == (Pruning::Tight, Outcome::TooLarge)
        };
        if tried.iter().any(ends_the_search) {
            return None;
        }
        self.order().into_iter().find(|&attempt| self.is_worth_trying(attempt, tried))
    }

    /// Another edition helps more often than less pruning does, so each edition gets the likely
    /// attempts before any gets the last resorts.
    fn order(&self) -> Vec<Attempt> {
        use Pruning::*;
        let [likely, last_resorts]: [&[Pruning]; 2] = match self.goal {
            Goal::Portable => [&[Portable, Tight], &[TightWithImpls, Nothing]],
            Goal::Smallest => [&[Tight], &[TightWithImpls, Portable, Nothing]],
            Goal::OnlyPortable => [&[Portable], &[]],
        };
        let mut order = Vec::new();
        for prunings in [likely, last_resorts] {
            for &edition in &self.editions {
                order.extend(prunings.iter().map(|&pruning| Attempt { edition, pruning }));
            }
        }
        order
    }

    fn is_worth_trying(&self, attempt: Attempt, tried: &[(Attempt, Outcome)]) -> bool {
        let smallest_too_large = tried
            .iter()
            .filter(|(earlier, _)| earlier.edition == attempt.edition)
            .filter(|(_, outcome)| *outcome == Outcome::TooLarge)
            .map(|(earlier, _)| earlier.pruning)
            .min();
        let is_new = tried.iter().all(|(earlier, _)| *earlier != attempt);
        let could_fit = smallest_too_large.is_none_or(|pruning| attempt.pruning < pruning);
        let is_allowed = attempt.pruning >= Pruning::Portable
            || self.goal == Goal::Smallest
            || smallest_too_large.is_some_and(|pruning| pruning <= Pruning::Portable);
        // Less pruning cannot remove a difference that any single file has.
        let is_settled = tried.iter().any(|&(earlier, outcome)| {
            earlier.edition == attempt.edition && outcome == Outcome::Unconfirmed
        });
        is_new && could_fit && is_allowed && !is_settled
    }
}

/// The index of the attempt whose bundle, or else whose error, the user gets.
pub fn best(tried: &[(Attempt, Outcome)]) -> Option<usize> {
    let rank = |&index: &usize| {
        let (Attempt { pruning, .. }, outcome) = tried[index];
        match (outcome, pruning) {
            // The smallest bundle shows how far it is from fitting.
            (Outcome::TooLarge, Pruning::Nothing) => (Outcome::Failed, u8::MAX),
            (Outcome::TooLarge, _) => (outcome, pruning as u8),
            // A portable bundle holds no guess of ours, so it and its errors deserve most trust.
            (_, Pruning::Portable) => (outcome, 0),
            (_, Pruning::Nothing) => (outcome, 1),
            (_, Pruning::TightWithImpls) => (outcome, 2),
            (_, Pruning::Tight) => (outcome, 3),
        }
    };
    (0..tried.len()).min_by_key(rank)
}

#[cfg(test)]
mod tests {
    use Edition::{E2021, E2024};
    use Outcome::*;

    use super::*;

    /// The attempts that are made if they end in `outcomes`, with a star on the one handed over.
    fn play(goal: Goal, editions: &[Edition], outcomes: &[Outcome]) -> String {
        let strategy = Strategy { goal, editions: editions.to_vec() };
        let mut tried = Vec::new();
        for &outcome in outcomes {
            tried.push((strategy.next(&tried).expect("it gave up early"), outcome));
        }
        assert_eq!(strategy.next(&tried), None, "it goes on after {tried:?}");
        let describe = |(index, (attempt, _)): (usize, &(Attempt, Outcome))| {
            let star = if best(&tried) == Some(index) { "*" } else { "" };
            format!("{star}{:?} {}", attempt.pruning, attempt.edition)
        };
        Vec::from_iter(tried.iter().enumerate().map(describe)).join(", ")
    }

    #[test]
    fn a_portable_bundle_that_fits_is_never_tightened() {
        assert_eq!(play(Goal::Portable, &[E2021, E2024], &[Good]), "*Portable 2021");
        assert_eq!(
            play(Goal::Portable, &[E2021], &[Differs, TooLarge]),
            "*Portable 2021, Nothing 2021"
        );
    }

    #[test]
    fn one_that_does_not_fit_is_tightened_and_then_given_up() {
        assert_eq!(play(Goal::Portable, &[E2021], &[TooLarge, Good]), "Portable 2021, *Tight 2021");
        assert_eq!(
            play(Goal::Portable, &[E2021, E2024], &[TooLarge, TooLarge]),
            "Portable 2021, *Tight 2021"
        );
        assert_eq!(
            play(Goal::Portable, &[E2021], &[TooLarge, Failed, Failed]),
            "*Portable 2021, Tight 2021, TightWithImpls 2021"
        );
    }

    #[test]
    fn the_other_edition_comes_before_the_last_resorts() {
        assert_eq!(
            play(Goal::Portable, &[E2021, E2024], &[Failed, Good]),
            "Portable 2021, *Portable 2024"
        );
    }

    #[test]
    fn minifying_falls_back_on_a_portable_bundle_and_on_its_error() {
        assert_eq!(
            play(Goal::Smallest, &[E2021], &[Differs; 4]),
            "Tight 2021, TightWithImpls 2021, *Portable 2021, Nothing 2021"
        );
        assert_eq!(
            play(Goal::Smallest, &[E2021], &[Failed, Failed, Failed, TooLarge]),
            "Tight 2021, TightWithImpls 2021, *Portable 2021, Nothing 2021"
        );
    }

    #[test]
    fn what_any_file_would_change_is_tried_only_in_the_other_edition() {
        assert_eq!(
            play(Goal::Portable, &[E2021, E2024], &[Unconfirmed, Differs, Differs]),
            "*Portable 2021, Portable 2024, Nothing 2024"
        );
    }

    #[test]
    fn without_a_check_nothing_is_tightened() {
        assert_eq!(play(Goal::OnlyPortable, &[E2021], &[TooLarge]), "*Portable 2021");
    }
}
