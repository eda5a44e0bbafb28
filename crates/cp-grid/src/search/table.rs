//! A table of distances, laid out so that one move from every cell at once is vector code.

use crate::{Grid, Pos, Shape, Step};

const UNREACHED: i32 = i32::MAX - 1;
/// Signed, it is below every distance, so no move improves it. Unsigned, it is above every one, so
/// no move starts from it. Nothing needs a test for a wall or an edge.
const WALL: i32 = -1;

/// How many cells are checked for shortcuts at once.
const RUN: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Table {
    /// Rows are `stride` apart, with walls between them, and `margin` walls before and after.
    pub cells: Vec<i32>,
    shape: Shape,
    stride: usize,
    margin: usize,
}

impl Table {
    /// With every open cell unreached, and enough walls around them for any of `moves`.
    pub fn new(open: &Grid<bool>, moves: &[Step]) -> Table {
        let shape = open.shape();
        let sideways = moves.iter().map(|step| step.right.unsigned_abs()).max().unwrap_or(0);
        let mut table =
            Table { cells: Vec::new(), shape, stride: shape.width + sideways, margin: 0 };
        table.margin =
            moves.iter().map(|&step| table.offset(step).unsigned_abs()).max().unwrap_or(0);
        table.cells =
            vec![WALL; (shape.height * table.stride + 2 * table.margin + RUN) / RUN * RUN];
        for (row, open) in table.cells[table.margin..].chunks_mut(table.stride).zip(open.rows()) {
            for (cell, &open) in row.iter_mut().zip(open) {
                *cell = if open { UNREACHED } else { WALL };
            }
        }
        table
    }

    pub fn offset(&self, step: Step) -> isize {
        step.down * self.stride as isize + step.right
    }

    #[track_caller]
    pub fn index(&self, pos: Pos) -> usize {
        self.margin + self.shape.offset(pos) + pos.row * (self.stride - self.shape.width)
    }

    #[track_caller]
    pub fn distance(&self, pos: Pos) -> Option<u32> {
        let cell = self.cells[self.index(pos)];
        (0..UNREACHED).contains(&cell).then_some(cell as u32)
    }

    /// Writes to `next` the distances with at most one more move by any of `offsets`. Returns
    /// whether any is shorter.
    #[inline(always)]
    pub fn after_one_move<const N: usize>(&self, offsets: [isize; N], next: &mut Table) -> bool {
        let count = self.cells.len() - 2 * self.margin;
        let shifted =
            |offset: isize| &self.cells[self.margin.wrapping_add_signed(-offset)..][..count];
        let (old, new) = (shifted(0), &mut next.cells[self.margin..][..count]);
        let mut sources = [old; N];
        for (source, offset) in sources.iter_mut().zip(offsets) {
            *source = shifted(offset);
        }
        let mut changes = 0;
        for cell in 0..count {
            let mut nearest = UNREACHED as u32;
            for source in sources {
                nearest = nearest.min(source[cell] as u32);
            }
            new[cell] = old[cell].min(nearest as i32 + 1);
            changes |= old[cell] ^ new[cell];
        }
        changes != 0
    }

    /// Calls `found` with each cell that is closer in `next`, and how close.
    #[inline(always)]
    pub fn for_each_change(&self, next: &Table, mut found: impl FnMut(usize, i32)) {
        let runs = self.cells.chunks_exact(RUN).zip(next.cells.chunks_exact(RUN));
        for (run, (old, new)) in runs.enumerate() {
            let mut lanes = 0u32;
            for lane in 0..RUN {
                lanes |= u32::from(old[lane] != new[lane]) << lane;
            }
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                found(run * RUN + lane, new[lane]);
                lanes &= lanes - 1;
            }
        }
    }
}
