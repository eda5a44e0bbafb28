//! Integers with a name and a range.

use std::cell::Cell;
use std::fmt::Display;
use std::io::BufRead;
use std::ops::RangeInclusive;
use std::str::FromStr;

use proconio::source::{RuntimeReadable, Source};

use super::refuse;

/// Any primitive integer type of up to 64 bits.
pub trait Integer: Copy + Default + Display + FromStr + Ord + TryFrom<u32> + TryInto<i128> {}

impl<T: Copy + Default + Display + FromStr + Ord + TryFrom<u32> + TryInto<i128>> Integer for T {}

/// What the next value must be. Made by [`int`].
#[derive(Clone, Copy, Debug)]
pub struct Int<T> {
    name: &'static str,
    min: T,
    max: T,
}

/// An integer in `range`, called `name` in error messages.
///
/// Use it after `with` in `input!`, or for the cells of [`Scanner::grid`](crate::Scanner::grid).
/// Any other token [refuses](refuse) the input, so a size read this way is safe to allocate.
///
/// ```
/// use cp_grid::{Scanner, int};
///
/// let mut scanner = Scanner::new("-40".as_bytes());
/// proconio::input! { from &mut scanner, degrees: with int("the temperature", -273..=100) }
/// assert_eq!(degrees, -40);
/// ```
pub fn int<T: Integer>(name: &'static str, range: RangeInclusive<T>) -> Int<T> {
    Int { name, min: *range.start(), max: *range.end() }
}

impl<T: Integer> Int<T> {
    #[inline]
    pub(super) fn admit(self, value: T) -> Option<T> {
        (self.min <= value && value <= self.max).then_some(value)
    }

    pub(super) fn parse(self, token: &str) -> Option<T> {
        self.admit(token.parse().ok()?)
    }

    pub(super) fn describe(self) -> String {
        format!("{} (an integer from {} to {})", self.name, self.min, self.max)
    }

    fn widened(self) -> Option<Int<i128>> {
        let (min, max) = (self.min.try_into().ok()?, self.max.try_into().ok()?);
        Some(Int { name: self.name, min, max })
    }
}

thread_local! {
    /// proconio lets a reader ask its source only for "the next token". The reader leaves its
    /// bounds here, so that the scanner, which knows the place, can word the error.
    pub(super) static EXPECTED: Cell<Option<Int<i128>>> = const { Cell::new(None) };
}

impl<T: Integer> RuntimeReadable for Int<T> {
    type Output = T;

    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> T {
        EXPECTED.with(|expected| expected.set(self.widened()));
        let token = source.next_token().unwrap_or_default();
        EXPECTED.with(Cell::take);
        self.parse(token)
            .unwrap_or_else(|| refuse(&format!("expected {}, found {token:?}", self.describe())))
    }
}
