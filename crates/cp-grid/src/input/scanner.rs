//! Reading values and whole grids.

use std::cell::Cell;
use std::io::{self, BufRead, IsTerminal, StdinLock};
use std::str::from_utf8;

use proconio::source::Source;

use super::bounds::EXPECTED;
use super::supply::Supply;
use super::tokens::Tokens;
use super::{Int, Integer, refuse};
use crate::{Grid, Shape};

/// A source for proconio's `input!` that also reads whole grids.
///
/// Tokens are separated by any ASCII whitespace, no-break and other pasted spaces, and byte order
/// marks. The scanner never waits for more input than it needs, so typing at a terminal works.
///
/// ```
/// use cp_grid::{Scanner, Shape, int};
/// use proconio::input;
///
/// let mut scanner = Scanner::new("2\n5 6\n7 8\n".as_bytes());
/// input! { from &mut scanner, n: with int("the side", 1..=500) }
/// let grid = scanner.grid(Shape::square(n), int("a height", 0..=9));
/// assert_eq!(grid.cells(), [5, 6, 7, 8]);
/// ```
///
/// # Bad input
/// Every method [refuses](refuse) bad input in one line, and never panics.
/// It counts tokens within the line:
/// `error: line 3, token 5: expected a height (an integer from 0 to 9), found "x"`.
/// proconio's own readers, as in `n: usize`, still panic on a token that they cannot parse.
///
/// # Constraints
/// A token is shorter than 16 MiB. A plain `input!` may read on from where
/// [`Scanner::stdin`] has stopped. But it reads ahead, so use no scanner after it.
///
/// # Complexity
/// O(bytes read), in a buffer of 32 KiB that grows only for a longer token.
pub struct Scanner<R> {
    tokens: Tokens<R>,
    typed_by_hand: bool,
}

impl Scanner<StdinLock<'static>> {
    /// Reads standard input.
    pub fn stdin() -> Self {
        Scanner {
            typed_by_hand: io::stdin().is_terminal(),
            tokens: Tokens::new(Supply::Stdin { held: 0 }),
        }
    }
}

impl<R: BufRead> Scanner<R> {
    /// Reads from `reader`.
    pub fn new(reader: R) -> Self {
        Scanner { tokens: Tokens::new(Supply::Reader(reader)), typed_by_hand: false }
    }

    /// Reads one integer.
    ///
    /// ```
    /// use cp_grid::{Scanner, int};
    ///
    /// assert_eq!(Scanner::new("7".as_bytes()).read(int("n", 1..=9)), 7);
    /// ```
    pub fn read<T: Integer>(&mut self, value: Int<T>) -> T {
        self.parse(|token| value.parse(token), || value.describe())
            .unwrap_or_else(|reason| refuse(&reason))
    }

    /// Reads a grid of integers, in reading order.
    pub fn grid<T: Integer>(&mut self, shape: Shape, cell: Int<T>) -> Grid<T> {
        let mut cells = vec![T::default(); shape.area()];
        self.fill(&mut cells, cell);
        Grid::from_vec(shape, cells)
    }

    /// Reads an integer into every slot of `out`: a row, say, when the grid need not be kept.
    ///
    /// Numbers of up to eight digits and no sign are the fastest.
    pub fn fill<T: Integer>(&mut self, out: &mut [T], cell: Int<T>) {
        self.try_fill(out, cell).unwrap_or_else(|reason| refuse(&reason));
    }

    fn try_fill<T: Integer>(&mut self, mut out: &mut [T], cell: Int<T>) -> Result<(), String> {
        while !out.is_empty() {
            let mut count = self.tokens.take_short_numbers(out, |value| {
                value.try_into().is_ok_and(|value| cell.admit(value).is_some())
            });
            if count == 0 {
                (out[0], count) = (self.parse(|token| cell.parse(token), || cell.describe())?, 1);
            }
            out = &mut out[count..];
        }
        Ok(())
    }

    /// Reads a map of characters from `alphabet`. A row is one token, or a token for each cell.
    ///
    /// ```
    /// use cp_grid::{Scanner, Shape};
    ///
    /// let map = Scanner::new("#.\n. #".as_bytes()).char_grid(Shape::square(2), ".#");
    /// assert_eq!(map.cells(), ['#', '.', '.', '#']);
    /// ```
    pub fn char_grid(&mut self, shape: Shape, alphabet: &str) -> Grid<char> {
        let mut cells = Vec::with_capacity(shape.area());
        while cells.len() < shape.area() {
            let wanted = shape.width - cells.len() % shape.width;
            let append = |token: &str| {
                let length = token.chars().count();
                let fits = length == 1 || (length == wanted && wanted == shape.width);
                let known = token.chars().all(|symbol| alphabet.contains(symbol));
                (fits && known).then(|| cells.extend(token.chars()))
            };
            self.parse(append, || format!("a row of {} characters from {alphabet:?}", shape.width))
                .unwrap_or_else(|reason| refuse(&reason));
        }
        Grid::from_vec(shape, cells)
    }

    /// Reads a map of single digits, with or without spaces between them.
    ///
    /// ```
    /// use cp_grid::{Scanner, Shape};
    ///
    /// let map = Scanner::new("01\n90".as_bytes()).digit_grid(Shape::square(2));
    /// assert_eq!(map.cells(), [0, 1, 9, 0]);
    /// ```
    pub fn digit_grid(&mut self, shape: Shape) -> Grid<u8> {
        self.char_grid(shape, "0123456789").map(|&digit| digit as u8 - b'0')
    }

    /// Warns on standard error if tokens are left over, which often means a misread size.
    ///
    /// Call it after printing the answer: on a pipe, it waits for the end of the input.
    pub fn finish(mut self) {
        let would_wait = self.typed_by_hand && !self.tokens.has_buffered_token();
        if !would_wait && !self.tokens.supply.is_taken_over() && !self.is_empty() {
            eprintln!("warning: {}", self.tokens.complaint("the end of the input"));
        }
    }

    fn parse<T>(
        &mut self,
        parse: impl FnOnce(&str) -> Option<T>,
        expected: impl FnOnce() -> String,
    ) -> Result<T, String> {
        let token = self.tokens.peek();
        let length = token.len();
        let value = from_utf8(token).ok().filter(|token| !token.is_empty()).and_then(parse);
        let value = value.ok_or_else(|| self.tokens.complaint(&expected()))?;
        self.tokens.take(length);
        Ok(value)
    }
}

impl<R: BufRead> Source<R> for Scanner<R> {
    /// Refuses the input at its end, where `None` would make proconio panic.
    fn next_token(&mut self) -> Option<&str> {
        let expected = EXPECTED.with(Cell::take);
        let token = from_utf8(self.tokens.peek()).unwrap_or_default();
        let length = token.len();
        if length == 0 || expected.is_some_and(|bounds| bounds.parse(token).is_none()) {
            let expected = expected.map_or("a token".to_owned(), Int::describe);
            refuse(&self.tokens.complaint(&expected));
        }
        from_utf8(self.tokens.take(length)).ok()
    }

    fn is_empty(&mut self) -> bool {
        self.tokens.peek().is_empty()
    }
}

#[cfg(test)]
#[path = "scanner_tests.rs"]
mod tests;
