//! The longest strictly increasing path, by peeling the grid from the bottom up.

use super::peeling::Peeling;
use crate::vectors::with_widest;
use crate::{Grid, Shape, Step};

/// For each cell, the moves by which it can be reached from a strictly lower cell.
///
/// ```
/// use cp_grid::{Grid, KING, SIDES, Shape, Slopes};
///
/// let heights = Grid::from_vec(Shape::square(2), vec![1, 2, 3, 4]);
/// assert_eq!(Slopes::new(&heights, SIDES).longest_climb(), 3);
/// assert_eq!(Slopes::new(&heights, KING).longest_climb(), 4);
/// ```
///
/// # Constraints
/// There are at most eight moves, which is checked when compiling, and fewer than 2³¹ cells.
///
/// # Complexity
/// O(cells · moves) time, and 1 byte a cell besides the cells of two rounds.
#[derive(Clone, Debug)]
pub struct Slopes<const N: usize>(Peeling<N>, Shape);

impl<const N: usize> Slopes<N> {
    const MOVES_FIT_A_BYTE: () = assert!(N <= 8, "`Slopes` takes at most eight moves");

    /// Compares every cell of `heights` with those a move away.
    pub fn new<T: Copy + Default + PartialOrd>(heights: &Grid<T>, moves: [Step; N]) -> Self {
        let mut rows = heights.rows();
        Self::from_rows(heights.shape(), moves, |row| row.copy_from_slice(rows.next().unwrap()))
    }

    /// The same, from rows that `read_row` fills in from the top. Only as many rows as one move
    /// spans are held at a time, so heights can come straight from [`Scanner::fill`].
    ///
    /// [`Scanner::fill`]: crate::Scanner::fill
    pub fn from_rows<T: Copy + Default + PartialOrd>(
        shape: Shape,
        moves: [Step; N],
        mut read_row: impl FnMut(&mut [T]),
    ) -> Self {
        let () = Self::MOVES_FIT_A_BYTE;
        let width = shape.width;
        let offsets = moves.map(|step| step.down * width as isize + step.right);
        let margin = offsets.iter().map(|offset| offset.unsigned_abs()).max().unwrap_or(0);
        let span = 1 + moves.iter().map(|step| step.down.unsigned_abs()).max().unwrap_or(0);
        let mut recent = vec![vec![T::default(); width]; span];
        // It grows by rows: a fresh page that is read before it is written faults twice.
        let mut from_below = Vec::with_capacity(shape.area() + 2 * margin);
        for row in 0..shape.height {
            from_below.resize(margin + (row + 1) * width, 0);
            read_row(&mut recent[row % span]);
            for (bit, step) in moves.iter().enumerate() {
                let Some(earlier) = row.checked_sub(step.down.unsigned_abs()) else { continue };
                let (from, to) = if step.down < 0 { (row, earlier) } else { (earlier, row) };
                let shift = step.right.unsigned_abs().min(width);
                let (from_col, to_col) = if step.right < 0 { (shift, 0) } else { (0, shift) };
                let masks = &mut from_below[margin + to * width + to_col..];
                mark_rises(
                    &recent[from % span][from_col..],
                    &recent[to % span][to_col..],
                    masks,
                    1 << bit,
                );
            }
        }
        from_below.resize(shape.area() + 2 * margin, 0);
        Slopes(Peeling { waiting: from_below, margin, offsets }, shape)
    }

    /// The most cells on a path that rises with every move.
    ///
    /// Each round removes the cells that cannot be reached from a lower one. Round k removes
    /// exactly those whose longest climb has k cells, so the answer is the number of rounds.
    pub fn longest_climb(self) -> usize {
        self.0.rounds()
    }

    /// For each cell, the most cells on a rising path that ends there. It takes 8 bytes a cell.
    ///
    /// ```
    /// use cp_grid::{Grid, SIDES, Shape, Slopes};
    ///
    /// let heights = Grid::from_vec(Shape::square(2), vec![1, 5, 7, 6]);
    /// assert_eq!(Slopes::new(&heights, SIDES).longest_climbs().cells(), [1, 2, 4, 3]);
    /// ```
    pub fn longest_climbs(self) -> Grid<u32> {
        Grid::from_vec(self.1, self.0.round_of_each_cell())
    }
}

/// Sets `flag` in each mask where `from` is below `to`.
fn mark_rises<T: PartialOrd>(from: &[T], to: &[T], masks: &mut [u8], flag: u8) {
    with_widest(
        #[inline(always)]
        || {
            for ((mask, from), to) in masks.iter_mut().zip(from).zip(to) {
                *mask |= flag & u8::from(from < to).wrapping_neg();
            }
        },
    )
}
