//! Sums over rectangles.

use std::ops::{Add, Range, Sub};

use crate::{Grid, Pos, Shape};

/// The sum of any rectangle of a grid, in O(1).
///
/// ```
/// use cp_grid::{Grid, PrefixSums, Shape};
///
/// let grid = Grid::from_vec(Shape::square(2), vec![100u8, 200, 30, 40]);
/// let sums = PrefixSums::<u32>::new(&grid);
/// assert_eq!(sums.sum(0..2, 1..2), 240);
/// assert_eq!(sums.sum(0..1, 0..2), 300);
/// ```
///
/// # Constraints
/// The sum of every rectangle fits in `S`, which may be wider than the cells.
#[derive(Clone, Debug)]
pub struct PrefixSums<S> {
    /// The sum of all that is strictly above and to the left of each position.
    before: Grid<S>,
}

impl<S: Copy + Default + Add<Output = S> + Sub<Output = S>> PrefixSums<S> {
    /// Prepares the sums, in O(cells).
    pub fn new<T: Copy + Into<S>>(grid: &Grid<T>) -> Self {
        let Shape { height, width } = grid.shape();
        let mut before = Grid::filled(Shape { height: height + 1, width: width + 1 }, S::default());
        for (row, cells) in grid.rows().enumerate() {
            let mut in_row = S::default();
            for (col, &cell) in cells.iter().enumerate() {
                in_row = in_row + cell.into();
                before[Pos::new(row + 1, col + 1)] = before[Pos::new(row, col + 1)] + in_row;
            }
        }
        PrefixSums { before }
    }

    /// The sum of the cells in `rows` and `cols`.
    ///
    /// # Panics
    /// If a range runs backwards or past the grid.
    #[track_caller]
    pub fn sum(&self, rows: Range<usize>, cols: Range<usize>) -> S {
        assert!(rows.start <= rows.end && cols.start <= cols.end, "the range runs backwards");
        let (height, width) = (self.before.height() - 1, self.before.width() - 1);
        assert!(
            rows.end <= height && cols.end <= width,
            "rows {rows:?}, columns {cols:?} are outside a grid of {height} rows and {width} columns"
        );
        let left_of =
            |col| self.before[Pos::new(rows.end, col)] - self.before[Pos::new(rows.start, col)];
        left_of(cols.end) - left_of(cols.start)
    }
}
