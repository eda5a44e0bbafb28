//! Inputs that are a few edits away from a legal one.
//!
//! Chance seldom gives what a sample has, such as a word that is nearly a valid code, or two numbers
//! that differ by the solution's modulus. One edit of that sample does.

use fastrand::Rng;

use crate::edit::Edit;
use crate::read::{self, Token};
use crate::{Hints, Shape};

/// An edit often breaks a rule or changes nothing, and then another is tried.
const ATTEMPTS: usize = 12;
const MOST_EDITS: usize = 4;
/// The numbers of the first line say the most about an input, so they are edited more often.
const LEADING_TOKENS: usize = 4;
/// Where integers stop fitting a type, or stop being exact in an `f64`.
const LIMITS_OF_TYPES: [i128; 5] = [1 << 15, 1 << 31, 1 << 32, 1 << 53, 1 << 63];
/// Where a bound is open, numbers stop here, as most statements do.
const OPEN_VALUE: i128 = 1_000_000_000;

impl Shape {
    /// Another legal input that is close to `input`, if one is found. It depends on `seed` alone.
    pub fn vary(&self, input: &str, hints: &Hints, seed: u64) -> Option<String> {
        let (mut reading, mut varied) = (read::input(self, input).ok()?, None);
        let most = if self.first_open_bound().is_some() { OPEN_VALUE } else { i128::MAX };
        let mut chooser = Chooser { rng: Rng::with_seed(seed), hints, most };
        let mut edits = if chooser.rng.bool() { 1 } else { 1 + chooser.below(MOST_EDITS) };
        for _ in 0..ATTEMPTS {
            let Some(text) = chooser.edit(&reading.tokens)?.apply(self, &reading) else { continue };
            if let Some(new) =
                read::input(self, &text).ok().filter(|it| it.tokens != reading.tokens)
            {
                (reading, varied, edits) = (new, Some(text), edits - 1);
            }
            if edits == 0 {
                break;
            }
        }
        varied
    }
}

struct Chooser<'a> {
    rng: Rng,
    hints: &'a Hints,
    /// No number gets further from 0.
    most: i128,
}

impl Chooser<'_> {
    /// Nothing if there is no token.
    fn edit(&mut self, tokens: &[Token]) -> Option<Edit> {
        let among = if self.below(3) == 0 { LEADING_TOKENS } else { usize::MAX };
        let token = self.below(tokens.len().min(among));
        Some(match *tokens.get(token)? {
            Token::Number { value, is_size: true } => {
                self.rearrangement(token, usize::try_from(value).unwrap_or(0))
            }
            Token::Number { value, .. } => {
                let to = self.number_for(value, tokens).clamp(-self.most, self.most);
                if self.below(6) == 0 {
                    Edit::Replace { from: value, to }
                } else {
                    Edit::Set { token, to }
                }
            }
            Token::Word(ref word) if self.rng.bool() => self.rearrangement(token, word.len()),
            Token::Word(ref word) => {
                Edit::Write { token, at: self.below(word.len()), letters: self.letters(tokens) }
            }
        })
    }

    /// An edit of the `count` things that the token counts.
    fn rearrangement(&mut self, token: usize, count: usize) -> Edit {
        let at = self.below(count);
        match self.below(7) {
            0 | 1 if count > 0 => {
                let most = if self.rng.bool() { 1 } else { count - at };
                Edit::Drop { token, at, amount: 1 + self.below(most) }
            }
            2 | 3 => Edit::Swap { token, at, with: self.below(count) },
            4 => {
                let wanted = self.hinted_number().unwrap_or(0) + self.nudge();
                let amount = u16::try_from(wanted - count as i128).map_or(count, usize::from);
                Edit::Repeat { token, at, amount }
            }
            _ => Edit::Repeat { token, at, amount: 1 },
        }
    }

    /// The edit stops at the number's bounds, so a value far beyond them gives the bound itself.
    fn number_for(&mut self, old: i128, tokens: &[Token]) -> i128 {
        let other = match tokens[self.below(tokens.len())] {
            Token::Number { value, .. } => value,
            Token::Word(ref word) => word.len() as i128,
        };
        let centre = match (self.below(14), self.hinted_number()) {
            (0 | 1, Some(number)) => number,
            (2, Some(number)) => number.saturating_add(other),
            (3, Some(number)) => number * (2 + self.below(3) as i128),
            (4 | 5, _) => self.round_number(),
            (6, _) => other,
            (8, _) => return other.saturating_pow(self.rng.u32(2..=6)),
            (9, _) => return other.saturating_mul(2 + self.below(127) as i128),
            (7, _) => [0, -old, old / 2, old.saturating_mul(2)][self.below(4)],
            _ => return old.saturating_add([-2, -1, -1, 1, 1, 2][self.below(6)]),
        };
        centre.saturating_add(self.nudge())
    }

    /// One at which arithmetic tends to go wrong.
    fn round_number(&mut self) -> i128 {
        match self.below(4) {
            0 => LIMITS_OF_TYPES[self.below(LIMITS_OF_TYPES.len())],
            1 => 1 << self.below(61),
            2 => 10_i128.pow(self.rng.u32(1..=18)),
            _ => i128::from(self.rng.u32(..1_000_000_000) >> self.below(30)).pow(2),
        }
    }

    /// A text of the source, a letter of the input, or the letter next to that in the alphabet.
    fn letters(&mut self, tokens: &[Token]) -> Vec<u8> {
        if let Some(word) = self.pick(&self.hints.words).filter(|_| self.below(3) == 0) {
            return word.as_bytes().to_vec();
        }
        let word =
            |token: &Token| if let Token::Word(it) = token { it.clone() } else { String::new() };
        let letters = String::from_iter(tokens.iter().map(word));
        let letter = self.pick(letters.as_bytes()).copied().unwrap_or(b'a');
        let next = letter.wrapping_add_signed(self.nudge() as i8);
        vec![if next.is_ascii_graphic() { next } else { b'a' }]
    }

    fn hinted_number(&mut self) -> Option<i128> {
        self.pick(&self.hints.numbers).copied()
    }

    fn nudge(&mut self) -> i128 {
        [0, 0, 1, -1][self.below(4)]
    }

    fn pick<'a, T>(&mut self, all: &'a [T]) -> Option<&'a T> {
        all.get(self.below(all.len()))
    }

    /// A number below `limit`, or else 0. It is the same on a 32-bit machine.
    fn below(&mut self, limit: usize) -> usize {
        self.rng.u64(..limit.max(1) as u64) as usize
    }
}
