//! Positions, steps between them, and the rectangle they live in.

/// A cell's place, counted from 0 at the top left. Positions sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// Cells from the top.
    pub row: usize,
    /// Cells from the left.
    pub col: usize,
}

impl Pos {
    /// The top-left cell.
    pub const ORIGIN: Pos = Pos::new(0, 0);

    /// The cell in `row` and `col`.
    pub const fn new(row: usize, col: usize) -> Pos {
        Pos { row, col }
    }
}

/// ```
/// # use cp_grid::Pos;
/// assert_eq!(Pos::from((2, 5)), Pos { row: 2, col: 5 });
/// ```
impl From<(usize, usize)> for Pos {
    fn from((row, col): (usize, usize)) -> Pos {
        Pos { row, col }
    }
}

/// One move. A move set is an array of steps, such as [`SIDES`] or your own.
///
/// ```
/// use cp_grid::{Pos, Shape, Step};
///
/// let forward = [Step::DOWN, Step::RIGHT];
/// let next: Vec<Pos> = Shape::square(2).neighbors(Pos::new(0, 1), forward).collect();
/// assert_eq!(next, [Pos::new(1, 1)]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// Rows down; negative is up.
    pub down: isize,
    /// Columns to the right; negative is left.
    pub right: isize,
}

impl Step {
    /// One row up.
    pub const UP: Step = Step::new(-1, 0);
    /// One column to the right.
    pub const RIGHT: Step = Step::new(0, 1);
    /// One row down.
    pub const DOWN: Step = Step::new(1, 0);
    /// One column to the left.
    pub const LEFT: Step = Step::new(0, -1);

    /// The move by `down` rows and `right` columns.
    pub const fn new(down: isize, right: isize) -> Step {
        Step { down, right }
    }
}

/// The four cells that share a side, clockwise from up.
pub const SIDES: [Step; 4] = [Step::UP, Step::RIGHT, Step::DOWN, Step::LEFT];

/// The four cells that share only a corner, clockwise from up-right.
pub const DIAGONALS: [Step; 4] =
    [Step::new(-1, 1), Step::new(1, 1), Step::new(1, -1), Step::new(-1, -1)];

/// All eight surrounding cells, clockwise from up.
pub const KING: [Step; 8] = {
    let ([up, right, down, left], [up_right, down_right, down_left, up_left]) = (SIDES, DIAGONALS);
    [up, up_right, right, down_right, down, down_left, left, up_left]
};

/// A chess knight's eight jumps, clockwise.
pub const KNIGHT: [Step; 8] = [
    Step::new(-2, 1),
    Step::new(-1, 2),
    Step::new(1, 2),
    Step::new(2, 1),
    Step::new(2, -1),
    Step::new(1, -2),
    Step::new(-1, -2),
    Step::new(-2, -1),
];

/// A grid's size. Build it by field name, and width and height cannot be swapped by accident.
///
/// ```
/// use cp_grid::{KNIGHT, Pos, Shape, Step};
///
/// let shape = Shape { height: 2, width: 3 };
/// assert_eq!(shape.area(), 6);
/// assert_eq!(shape.step(Pos::ORIGIN, Step::UP), None);
/// assert!(shape.neighbors(Pos::ORIGIN, KNIGHT).eq([shape.bottom_right()]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The number of rows.
    pub height: usize,
    /// The number of columns.
    pub width: usize,
}

impl Shape {
    /// `side` rows of `side` cells.
    pub const fn square(side: usize) -> Shape {
        Shape { height: side, width: side }
    }

    /// The number of cells.
    ///
    /// # Panics
    /// If that number does not fit in `usize`.
    pub fn area(self) -> usize {
        self.height.checked_mul(self.width).expect("the grid is too large")
    }

    /// Whether `pos` is inside.
    #[inline]
    pub fn contains(self, pos: Pos) -> bool {
        pos.row < self.height && pos.col < self.width
    }

    /// The last cell in reading order.
    ///
    /// # Panics
    /// If there are no cells.
    pub fn bottom_right(self) -> Pos {
        assert!(self.area() > 0, "an empty grid has no corner");
        Pos::new(self.height - 1, self.width - 1)
    }

    /// Every position, in reading order.
    pub fn positions(self) -> impl Iterator<Item = Pos> + Clone {
        (0..self.height).flat_map(move |row| (0..self.width).map(move |col| Pos::new(row, col)))
    }

    /// Where `step` leads from `pos`, if that is inside.
    #[inline]
    pub fn step(self, pos: Pos, step: Step) -> Option<Pos> {
        // Going below 0 wraps to a huge value, so one comparison covers both edges.
        let row = pos.row.wrapping_add_signed(step.down);
        let col = pos.col.wrapping_add_signed(step.right);
        Some(Pos { row, col }).filter(|&next| self.contains(next))
    }

    /// The cells inside that `moves` lead to from `pos`, in the order of `moves`.
    #[inline]
    pub fn neighbors<const N: usize>(
        self,
        pos: Pos,
        moves: [Step; N],
    ) -> impl Iterator<Item = Pos> + Clone {
        (0..N).filter_map(move |index| self.step(pos, moves[index]))
    }

    /// The offsets of the cells of one row.
    #[track_caller]
    pub(crate) fn row(self, row: usize) -> std::ops::Range<usize> {
        assert!(row < self.height, "row {row} is outside a grid of {} rows", self.height);
        row * self.width..(row + 1) * self.width
    }

    /// Checks the column too, which would otherwise spill into the next row.
    #[inline]
    #[track_caller]
    pub(crate) fn offset(self, pos: Pos) -> usize {
        if !self.contains(pos) {
            outside(pos.row, pos.col, self.height, self.width);
        }
        pos.row * self.width + pos.col
    }
}

/// Takes plain numbers, so that callers can keep them in registers.
#[cold]
#[track_caller]
fn outside(row: usize, col: usize, height: usize, width: usize) -> ! {
    panic!("row {row}, column {col} is outside a grid of {height} rows and {width} columns")
}
