//! Positions in proconio's `input!`.

use std::io::BufRead;

use proconio::source::{Readable, RuntimeReadable, Source};

use super::int;
use crate::Pos;

/// A row and a column, counted from 0.
///
/// ```
/// use cp_grid::{Pos, Pos1, Scanner};
///
/// let mut scanner = Scanner::new("2 3  2 3".as_bytes());
/// proconio::input! { from &mut scanner, start: Pos, apples: [Pos1; 1] }
/// assert_eq!((start, apples[0]), (Pos::new(2, 3), Pos::new(1, 2)));
/// ```
impl Readable for Pos {
    type Output = Pos;

    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Pos {
        counted_from(0, source)
    }
}

/// In `input!`, a [`Pos`] whose row and column are counted from 1, like proconio's `Usize1`.
#[derive(Clone, Copy, Debug)]
pub enum Pos1 {}

impl Readable for Pos1 {
    type Output = Pos;

    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Pos {
        counted_from(1, source)
    }
}

fn counted_from<R: BufRead>(first: usize, source: &mut impl Source<R>) -> Pos {
    let [row, col] =
        ["a row", "a column"].map(|name| int(name, first..=usize::MAX).read(source) - first);
    Pos { row, col }
}
