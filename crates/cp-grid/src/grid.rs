//! The grid itself.

use std::fmt::{self, Display};
use std::ops::{Index, IndexMut};

use crate::{Pos, Shape, Step};

/// A rectangle of cells in one flat allocation, indexed by [`Pos`].
///
/// ```
/// use cp_grid::{Grid, Pos, Shape};
///
/// let mut grid = Grid::filled(Shape { height: 2, width: 3 }, 0);
/// grid[Pos::new(1, 2)] = 7;
/// assert_eq!(grid.get(Pos::new(0, 3)), None);
/// assert_eq!(grid.find_all(7).next(), Some(Pos::new(1, 2)));
/// assert_eq!(grid.display(" ").to_string(), "0 0 0\n0 0 7");
/// ```
///
/// # Panics
/// Indexing panics if either the row or the column is outside.
///
/// # Complexity
/// Access to a cell or a row is O(1). Whatever builds or prints a grid is O(cells).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    shape: Shape,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// Wraps `cells`, given in reading order.
    ///
    /// # Panics
    /// If their number is not the area of `shape`.
    pub fn from_vec(shape: Shape, cells: Vec<T>) -> Self {
        assert_eq!(cells.len(), shape.area(), "the cells do not fill the grid");
        Grid { shape, cells }
    }

    /// Calls `cell` for every position, in reading order.
    pub fn from_fn(shape: Shape, cell: impl FnMut(Pos) -> T) -> Self {
        Grid { shape, cells: shape.positions().map(cell).collect() }
    }

    /// A grid with `value` in every cell.
    pub fn filled(shape: Shape, value: T) -> Self
    where
        T: Clone,
    {
        Grid { shape, cells: vec![value; shape.area()] }
    }

    /// The height and width.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The number of rows.
    ///
    /// ```
    /// # use cp_grid::{Grid, Shape};
    /// let grid = Grid::filled(Shape { height: 2, width: 3 }, 0);
    /// assert_eq!(grid.height(), 2);
    /// ```
    pub fn height(&self) -> usize {
        self.shape.height
    }

    /// The number of columns.
    ///
    /// ```
    /// # use cp_grid::{Grid, Shape};
    /// let grid = Grid::filled(Shape { height: 2, width: 3 }, 0);
    /// assert_eq!(grid.width(), 3);
    /// ```
    pub fn width(&self) -> usize {
        self.shape.width
    }

    /// The cell at `pos`, if that is inside.
    pub fn get(&self, pos: Pos) -> Option<&T> {
        self.shape.contains(pos).then(|| &self[pos])
    }

    /// All cells, in reading order.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// All cells, in reading order.
    ///
    /// ```
    /// # use cp_grid::{Grid, Shape};
    /// let mut ages = Grid::filled(Shape::square(2), 1);
    /// ages.cells_mut().iter_mut().for_each(|age| *age += 1);
    /// assert_eq!(ages.cells(), [2; 4]);
    /// ```
    pub fn cells_mut(&mut self) -> &mut [T] {
        &mut self.cells
    }

    /// One row.
    ///
    /// ```
    /// # use cp_grid::{Grid, Shape};
    /// assert_eq!(Grid::from_vec(Shape::square(2), vec![1, 2, 3, 4]).row(1), [3, 4]);
    /// ```
    ///
    /// # Panics
    /// If there is no such row.
    #[track_caller]
    pub fn row(&self, row: usize) -> &[T] {
        &self.cells[self.shape.row(row)]
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        let Shape { height, width } = self.shape;
        (0..height).map(move |row| &self.cells[row * width..][..width])
    }

    /// Every position, in reading order.
    pub fn positions(&self) -> impl Iterator<Item = Pos> + Clone {
        self.shape.positions()
    }

    /// The positions that hold `value`, in reading order.
    pub fn find_all(&self, value: T) -> impl Iterator<Item = Pos> + '_
    where
        T: PartialEq,
    {
        self.positions().filter(move |&pos| self[pos] == value)
    }

    /// Where `step` leads from `pos`, if that is inside.
    #[inline]
    pub fn step(&self, pos: Pos, step: Step) -> Option<Pos> {
        self.shape.step(pos, step)
    }

    /// Where `step` leads from `pos` if each edge is joined to the opposite one.
    ///
    /// ```
    /// # use cp_grid::{Grid, Pos, Shape, Step};
    /// let grid = Grid::filled(Shape::square(4), 0);
    /// assert_eq!(grid.wrapping_step(Pos::ORIGIN, Step::LEFT), Pos::new(0, 3));
    /// ```
    ///
    /// # Panics
    /// If `pos` is outside.
    #[inline]
    #[track_caller]
    pub fn wrapping_step(&self, pos: Pos, step: Step) -> Pos {
        self.shape.wrapping_step(pos, step)
    }

    /// The cells inside that `moves` lead to from `pos`, in the order of `moves`.
    #[inline]
    pub fn neighbors<const N: usize>(
        &self,
        pos: Pos,
        moves: [Step; N],
    ) -> impl Iterator<Item = Pos> + Clone {
        self.shape.neighbors(pos, moves)
    }

    /// A grid of the same shape, with `change` applied to every cell.
    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { shape: self.shape, cells: self.cells.iter().map(change).collect() }
    }

    /// Prints a row to a line, with `separator` between cells and no final newline.
    /// A width or precision in the format applies to each cell.
    pub fn display<'a>(&'a self, separator: &'a str) -> impl Display + Copy + 'a
    where
        T: Display,
    {
        Separated { grid: self, separator }
    }
}

/// From the rows that proconio reads.
///
/// ```
/// # use cp_grid::Grid;
/// assert_eq!(Grid::try_from(vec![vec![1, 2], vec![3, 4]]).unwrap().cells(), [1, 2, 3, 4]);
/// let error = Grid::try_from(vec![vec![1, 2], vec![3]]).unwrap_err();
/// assert_eq!(error.to_string(), "row 1 has 1 cells, but row 0 has 2");
/// ```
impl<T> TryFrom<Vec<Vec<T>>> for Grid<T> {
    type Error = RaggedRows;

    fn try_from(rows: Vec<Vec<T>>) -> Result<Self, RaggedRows> {
        let shape = Shape { height: rows.len(), width: rows.first().map_or(0, Vec::len) };
        match rows.iter().position(|row| row.len() != shape.width) {
            Some(row) => Err(RaggedRows { row, length: rows[row].len(), width: shape.width }),
            None => Ok(Grid { shape, cells: rows.into_iter().flatten().collect() }),
        }
    }
}

/// Rows of different lengths, which make no grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RaggedRows {
    row: usize,
    length: usize,
    width: usize,
}

impl Display for RaggedRows {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "row {} has {} cells, but row 0 has {}", self.row, self.length, self.width)
    }
}

impl std::error::Error for RaggedRows {}

impl<T> Index<Pos> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, pos: Pos) -> &T {
        &self.cells[self.shape.offset(pos)]
    }
}

impl<T> IndexMut<Pos> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, pos: Pos) -> &mut T {
        &mut self.cells[self.shape.offset(pos)]
    }
}

#[derive(Clone, Copy)]
struct Separated<'a, G> {
    grid: G,
    separator: &'a str,
}

impl<T: Display> Display for Separated<'_, &Grid<T>> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for pos in self.grid.positions() {
            if pos != Pos::ORIGIN {
                out.write_str(if pos.col == 0 { "\n" } else { self.separator })?;
            }
            self.grid[pos].fmt(out)?;
        }
        Ok(())
    }
}
