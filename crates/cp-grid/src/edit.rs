//! Changing a grid in place, as simulations do.

use crate::{Grid, Pos};

impl<T> Grid<T> {
    /// The cell at `pos`, if that is inside.
    ///
    /// ```
    /// # use cp_grid::{Grid, Pos, Shape};
    /// let mut grid = Grid::filled(Shape::square(1), 0);
    /// *grid.get_mut(Pos::ORIGIN).unwrap() += 5;
    /// assert_eq!(grid.get_mut(Pos::new(0, 1)), None);
    /// assert_eq!(grid.cells(), [5]);
    /// ```
    pub fn get_mut(&mut self, pos: Pos) -> Option<&mut T> {
        self.shape().contains(pos).then(|| &mut self[pos])
    }

    /// Exchanges two cells.
    ///
    /// ```
    /// # use cp_grid::{Grid, Pos, Shape};
    /// let mut grid = Grid::from_vec(Shape::square(2), vec![1, 2, 3, 4]);
    /// grid.swap(Pos::ORIGIN, Pos::new(1, 0));
    /// assert_eq!(grid.cells(), [3, 2, 1, 4]);
    /// ```
    ///
    /// # Panics
    /// If either is outside.
    #[track_caller]
    pub fn swap(&mut self, one: Pos, other: Pos) {
        let (one, other) = (self.shape().offset(one), self.shape().offset(other));
        self.cells_mut().swap(one, other);
    }

    /// Puts `value` in every cell.
    ///
    /// ```
    /// # use cp_grid::{Grid, Shape};
    /// let mut seen = Grid::filled(Shape::square(2), true);
    /// seen.fill(false);
    /// assert_eq!(seen.cells(), [false; 4]);
    /// ```
    pub fn fill(&mut self, value: T)
    where
        T: Clone,
    {
        self.cells_mut().fill(value);
    }

    /// One row.
    ///
    /// ```
    /// # use cp_grid::{Grid, Shape};
    /// let mut grid = Grid::from_vec(Shape::square(2), vec![1, 2, 3, 4]);
    /// grid.row_mut(1).rotate_left(1);
    /// assert_eq!(grid.cells(), [1, 2, 4, 3]);
    /// ```
    ///
    /// # Panics
    /// If there is no such row.
    #[track_caller]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        let cells = self.shape().row(row);
        &mut self.cells_mut()[cells]
    }

    /// The rows, from the top.
    ///
    /// ```
    /// # use cp_grid::{Grid, Shape};
    /// let mut grid = Grid::from_vec(Shape::square(2), vec![2, 1, 4, 3]);
    /// grid.rows_mut().for_each(<[i32]>::sort);
    /// assert_eq!(grid.cells(), [1, 2, 3, 4]);
    /// ```
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        let (height, width) = (self.height(), self.width());
        let mut rest = self.cells_mut();
        (0..height).map(move |_| {
            let row;
            (row, rest) = std::mem::take(&mut rest).split_at_mut(width);
            row
        })
    }
}
