//! Turning and mirroring.

use crate::{Grid, Pos, Shape};

/// Each of these returns a new grid, in O(cells).
///
/// ```
/// use cp_grid::{Grid, Shape};
///
/// let grid = Grid::from_vec(Shape { height: 2, width: 3 }, "abcdef".chars().collect());
/// let text = |grid: Grid<char>| grid.display("").to_string();
/// assert_eq!(text(grid.transposed()), "ad\nbe\ncf");
/// assert_eq!(text(grid.rotated_clockwise()), "da\neb\nfc");
/// assert_eq!(text(grid.rotated_counterclockwise()), "cf\nbe\nad");
/// assert_eq!(text(grid.flipped_left_right()), "cba\nfed");
/// assert_eq!(text(grid.flipped_top_bottom()), "def\nabc");
/// ```
impl<T: Clone> Grid<T> {
    /// Rows become columns.
    #[must_use = "it returns a new grid, and leaves this one as it is"]
    pub fn transposed(&self) -> Self {
        let Shape { height, width } = self.shape();
        let shape = Shape { height: width, width: height };
        Grid::from_fn(shape, |pos| self[Pos::new(pos.col, pos.row)].clone())
    }

    /// Each row is reversed.
    #[must_use = "it returns a new grid, and leaves this one as it is"]
    pub fn flipped_left_right(&self) -> Self {
        let width = self.shape().width;
        Grid::from_fn(self.shape(), |pos| self[Pos::new(pos.row, width - 1 - pos.col)].clone())
    }

    /// Each column is reversed.
    #[must_use = "it returns a new grid, and leaves this one as it is"]
    pub fn flipped_top_bottom(&self) -> Self {
        let height = self.shape().height;
        Grid::from_fn(self.shape(), |pos| self[Pos::new(height - 1 - pos.row, pos.col)].clone())
    }

    /// A quarter turn: the top row becomes the right column.
    #[must_use = "it returns a new grid, and leaves this one as it is"]
    pub fn rotated_clockwise(&self) -> Self {
        self.transposed().flipped_left_right()
    }

    /// A quarter turn: the top row becomes the left column.
    #[must_use = "it returns a new grid, and leaves this one as it is"]
    pub fn rotated_counterclockwise(&self) -> Self {
        self.transposed().flipped_top_bottom()
    }
}
