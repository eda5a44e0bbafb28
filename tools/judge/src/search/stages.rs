//! The shapes that one search draws from: the one that keeps every assumption, and wider ones.

use cp_shape::{Hints, Open, Shape};

use super::plan::Aim;

/// More would leave each too few trials.
const MOST_WIDENINGS: usize = 24;

/// Why a failure may not count.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    Assumption,
    /// It needs far more than any case has, and the guess has no upper bound.
    OpenBound,
    /// The statement has a rule that the shape lacks.
    UnreadRule,
}

pub struct Stage {
    pub shape: Shape,
    pub aim: Aim,
    /// The first stage has none.
    pub doubt: Option<Doubt>,
}

/// The likeliest to be legal come first. `cases` are inputs that are known to be legal.
pub fn of(shape: &Shape, cases: &[&str], hints: &Hints) -> Vec<Stage> {
    let assumed = shape.given(cases);
    let is_unsure = shape.is_guess() && assumed.first_open_bound().is_some();
    let near =
        |shape: Shape| if shape.is_guess() { shape.near(cases, Open::Nothing) } else { shape };
    let mut stages = vec![Stage { shape: near(assumed.clone()), aim: Aim::Anything, doubt: None }];
    let widenings = assumed.widenings().into_iter().take(MOST_WIDENINGS);
    for wider in widenings.chain(assumed.with_letters(hints)) {
        stages.push(Stage {
            shape: near(wider),
            aim: Aim::Anything,
            doubt: Some(Doubt::Assumption),
        });
    }
    for (open, aim) in [(Open::Sizes, Aim::LargeSizes), (Open::Values, Aim::LargeValues)] {
        let shape = assumed.near(cases, open);
        if is_unsure && shape.first_open_bound().is_some() {
            stages.push(Stage { shape, aim, doubt: Some(Doubt::OpenBound) });
        }
    }
    stages
}
