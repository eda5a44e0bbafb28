//! The longest strictly increasing path, by peeling the grid from the bottom up.

use crate::{Grid, Shape, Step};

/// Once this many queue entries are spent, their memory is used again.
const QUEUE_REUSE: usize = 2048;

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
/// O(cells · moves) time, and at most 5 bytes a cell.
#[derive(Clone, Debug)]
pub struct Slopes<const N: usize> {
    /// Bit `i` says that move `i` leads here from a lower cell. The cells are in reading order,
    /// between two runs of `margin` zeros, so that no move needs a test for the edge.
    from_below: Vec<u8>,
    margin: usize,
    offsets: [isize; N],
}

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
        let mut from_below = vec![0; shape.area() + 2 * margin];
        for row in 0..shape.height {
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
        Slopes { from_below, margin, offsets }
    }

    /// The most cells on a path that rises with every move.
    ///
    /// Each round removes the cells that cannot be reached from a lower one. Round k removes
    /// exactly those whose longest climb has k cells, so the answer is the number of rounds.
    pub fn longest_climb(self) -> usize {
        let Slopes { mut from_below, margin, offsets } = self;
        let cells = &from_below[margin..from_below.len() - margin];
        // A cell is always written and only sometimes counted: branches here cannot be predicted.
        let mut queue = vec![0u32; cells.len() + N + 1];
        let (mut head, mut tail) = (0, 0);
        for (cell, &waiting_for) in cells.iter().enumerate() {
            queue[tail] = cell as u32;
            tail += usize::from(waiting_for == 0);
        }
        let mut rounds = 0;
        while head < tail {
            rounds += 1;
            if head >= QUEUE_REUSE {
                queue.copy_within(head..tail, 0);
                (head, tail) = (0, tail - head);
            }
            let round = head..tail;
            head = tail;
            for index in round {
                let cell = queue[index] as usize;
                // Cutting these out first leaves one bounds check for each, not one for each move.
                let (around, free) =
                    (&mut from_below[cell..][..=2 * margin], &mut queue[tail..][..N]);
                let mut is_free = [false; N];
                for (bit, &offset) in offsets.iter().enumerate() {
                    let waiting_for = &mut around[margin.wrapping_add_signed(offset)];
                    is_free[bit] = *waiting_for == 1 << bit;
                    *waiting_for &= !(1 << bit);
                }
                // Apart from the loop above, whose loads would wait for these stores' addresses.
                let mut freed = 0;
                for (&offset, is_free) in offsets.iter().zip(is_free) {
                    free[freed] = cell.wrapping_add_signed(offset) as u32;
                    freed += usize::from(is_free);
                }
                tail += freed;
            }
        }
        rounds
    }
}

/// Sets `flag` in each mask where `from` is below `to`.
#[inline(never)] // Inlined, it would lose the promise that the slices do not overlap.
fn mark_rises<T: PartialOrd>(from: &[T], to: &[T], masks: &mut [u8], flag: u8) {
    let mark = |masks: &mut [u8], from: &[T], to: &[T]| {
        for ((mask, from), to) in masks.iter_mut().zip(from).zip(to) {
            *mask |= flag & u8::from(from < to).wrapping_neg();
        }
    };
    // Runs of sixteen fill a whole vector of masks.
    let whole = from.len().min(to.len()) / 16 * 16;
    for ((masks, from), to) in
        masks.chunks_exact_mut(16).zip(from.chunks_exact(16)).zip(to.chunks_exact(16))
    {
        mark(masks, from, to);
    }
    mark(&mut masks[whole..], &from[whole..], &to[whole..]);
}
