//! Making a failing input as small and as plain as it can be while it still fails.
//!
//! Each step is an [`Edit`] of the input as the shape reads it, so counts, indices and grids stay
//! consistent. The result is read again, and is only tried if it is legal.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow::{self, Break, Continue};

use super::Shape;
use super::read::{self, Reading, Token};
use crate::edit::Edit;

/// The first pass cuts each count into this many pieces at most. That takes a huge input down
/// quickly, before any one count has used up the time.
const COARSE_PIECES: usize = 4;
/// A larger input would take gigabytes to hold as tokens, and is left as it is.
const MOST_BYTES: usize = 16 << 20;

impl Shape {
    /// Offers `still_fails` ever simpler inputs, until none is left or `may_go_on` says no. The
    /// last one that it agreed to is the simplest. An input that does not fit is left alone.
    pub fn shrink(
        &self,
        input: &str,
        may_go_on: &dyn Fn() -> bool,
        still_fails: &mut dyn FnMut(&str) -> bool,
    ) {
        if input.len() > MOST_BYTES {
            return;
        }
        let Ok(best) = read::input(self, input) else { return };
        let tried = HashSet::from([fingerprint(&best)]);
        let mut shrinker = Shrinker { shape: self, best, tried, gains: 0, may_go_on, still_fails };
        let _ = shrinker.run();
    }
}

fn fingerprint(reading: &Reading) -> u64 {
    let mut hasher = DefaultHasher::new();
    reading.tokens.hash(&mut hasher);
    hasher.finish()
}

/// `Break` means that the budget is spent.
type Progress<T = ()> = ControlFlow<(), T>;

struct Shrinker<'a> {
    shape: &'a Shape,
    best: Reading,
    tried: HashSet<u64>,
    gains: usize,
    may_go_on: &'a dyn Fn() -> bool,
    still_fails: &'a mut dyn FnMut(&str) -> bool,
}

impl Shrinker<'_> {
    fn run(&mut self) -> Progress {
        self.each_token(|shrinker, token| shrinker.drop_runs(token, COARSE_PIECES))?;
        loop {
            let gains = self.gains;
            self.each_token(|shrinker, token| shrinker.drop_runs(token, usize::MAX))?;
            self.simplify_runs()?;
            self.each_token(Self::simplify_token)?;
            if self.gains == gains {
                return Continue(());
            }
        }
    }

    /// An edit at one token never moves the tokens before it, so counting up misses none.
    fn each_token(&mut self, mut pass: impl FnMut(&mut Self, usize) -> Progress) -> Progress {
        let mut token = 0;
        while token < self.best.tokens.len() {
            pass(self, token)?;
            token += 1;
        }
        Continue(())
    }

    fn attempt(&mut self, edit: &Edit) -> Progress<bool> {
        if !(self.may_go_on)() {
            return Break(());
        }
        let Some(text) = edit.apply(self.shape, &self.best) else { return Continue(false) };
        let Ok(reading) = read::input(self.shape, &text) else { return Continue(false) };
        let is_gain = self.tried.insert(fingerprint(&reading)) && (self.still_fails)(&text);
        if is_gain {
            self.best = reading;
            self.gains += 1;
        }
        Continue(is_gain)
    }

    /// How many things the token counts: the value of a size, or the letters of a word.
    fn extent(&self, token: usize) -> usize {
        match self.best.tokens.get(token) {
            Some(&Token::Number { value, is_size: true }) => usize::try_from(value).unwrap_or(0),
            Some(Token::Word(word)) => word.len(),
            _ => 0,
        }
    }

    /// Drops all that the token counts, then each half, each quarter, and so on.
    fn drop_runs(&mut self, token: usize, most_pieces: usize) -> Progress {
        let mut amount = self.extent(token);
        while amount > 0 && self.extent(token) / amount <= most_pieces {
            // From the end, since dropping the last items changes the meaning of no other.
            let mut end = self.extent(token);
            while end > 0 {
                let at = end.saturating_sub(amount);
                self.attempt(&Edit::Drop { token, at, amount: end - at })?;
                end = at.min(self.extent(token));
            }
            amount = if amount == 1 { 0 } else { amount.div_ceil(2) };
        }
        Continue(())
    }

    fn simplify_runs(&mut self) -> Progress {
        let mut length = self.best.tokens.len();
        while length > 1 {
            for start in (0..self.best.tokens.len()).step_by(length) {
                self.attempt(&Edit::Simplest { tokens: start..start + length })?;
            }
            length /= 2;
        }
        Continue(())
    }

    fn simplify_token(&mut self, token: usize) -> Progress {
        match self.best.tokens[token] {
            Token::Number { is_size: true, .. } => Continue(()),
            Token::Number { .. } => {
                // A failure often needs two numbers to be equal, so those move together first.
                self.bring_down(token, |from, to| Edit::Replace { from, to })?;
                self.bring_down(token, |_, to| Edit::Set { token, to })
            }
            Token::Word(_) => self.simplify_letters(token),
        }
    }

    /// Looks for the value nearest to 0 that still fails. The edit stops at the number's bounds.
    fn bring_down(&mut self, token: usize, edit: impl Fn(i128, i128) -> Edit) -> Progress {
        let current = |shrinker: &Self| match shrinker.best.tokens.get(token) {
            Some(&Token::Number { value, .. }) => value,
            _ => 0,
        };
        let from = current(self);
        for to in [0, 1, -1, 2, -2, 3, from.saturating_abs()] {
            let is_simpler = (to.unsigned_abs(), to < 0) < (from.unsigned_abs(), from < 0);
            if is_simpler && self.attempt(&edit(from, to))? {
                break;
            }
        }
        let mut passes = 0_i128;
        loop {
            let fails = current(self);
            if fails.unsigned_abs() <= passes.unsigned_abs() + 1 {
                return Continue(());
            }
            let middle = passes.midpoint(fails);
            if !self.attempt(&edit(fails, middle))? || current(self) != middle {
                passes = middle;
            }
        }
    }

    fn simplify_letters(&mut self, token: usize) -> Progress {
        let mut length = self.extent(token);
        while length > 0 {
            for start in (0..self.extent(token)).step_by(length) {
                for rank in 0..3 {
                    self.attempt(&Edit::Letters { token, letters: start..start + length, rank })?;
                }
            }
            length /= 2;
        }
        Continue(())
    }
}
