//! Random grids that shrink well.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use cp_grid::{Grid, Pos, Shape};
use proptest::prelude::*;
use proptest::sample::subsequence;

/// Grids of `cell`s. One shrinks by losing any row or column, and then by simpler cells.
///
/// Choosing the size first would draw new cells with every smaller size, and lose the failure.
/// So the largest grid is drawn, along with the rows and columns to keep of it.
pub fn grids<T: Clone + Debug>(
    heights: RangeInclusive<usize>,
    widths: RangeInclusive<usize>,
    cell: impl Strategy<Value = T>,
) -> impl Strategy<Value = Grid<T>> {
    let whole = Shape { height: *heights.end(), width: *widths.end() };
    (lines(heights), lines(widths), prop::collection::vec(cell, whole.area()))
        .prop_map(move |(rows, cols, cells)| cut(&Grid::from_vec(whole, cells), &rows, &cols))
}

/// Square grids of `cell`s. One shrinks by losing a row and a column together.
pub fn square_grids<T: Clone + Debug>(
    sides: RangeInclusive<usize>,
    cell: impl Strategy<Value = T>,
) -> impl Strategy<Value = Grid<T>> {
    let whole = Shape::square(*sides.end());
    (lines(sides), prop::collection::vec(cell, whole.area()))
        .prop_map(move |(lines, cells)| cut(&Grid::from_vec(whole, cells), &lines, &lines))
}

fn lines(counts: RangeInclusive<usize>) -> impl Strategy<Value = Vec<usize>> {
    subsequence(Vec::from_iter(0..*counts.end()), counts)
}

fn cut<T: Clone>(grid: &Grid<T>, rows: &[usize], cols: &[usize]) -> Grid<T> {
    let shape = Shape { height: rows.len(), width: cols.len() };
    Grid::from_fn(shape, |pos| grid[Pos::new(rows[pos.row], cols[pos.col])].clone())
}
