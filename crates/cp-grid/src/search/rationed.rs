//! Shortest paths when one kind of move may be made only so many times.

use std::mem::swap;

use super::table::Table;
use super::wave::{Seed, Wave};
use crate::vectors::with_widest;
use crate::{Grid, Pos, Step};

/// The fewest moves from a start to every open cell, with any number of `free` moves and a
/// ration of others. The ration begins at 0 and grows one at a time.
///
/// This answers what a [`bfs`](crate::bfs) over (cell, moves used) would, but faster, and in memory
/// that does not depend on the ration. It gives no routes.
///
/// ```
/// use cp_grid::{Grid, KNIGHT, Pos, RationedMoves, SIDES, Shape};
///
/// let open = Grid::filled(Shape::square(4), true);
/// let mut moves = RationedMoves::new(&open, Pos::ORIGIN, SIDES, KNIGHT);
/// assert_eq!(moves.distance(Pos::new(3, 3)), Some(6));
/// moves.allow_one_more();
/// assert_eq!(moves.distance(Pos::new(3, 3)), Some(4));
/// ```
///
/// # Constraints
/// There are fewer than 2³⁰ cells.
///
/// # Complexity
/// O(cells · moves) time for each size of the ration, and O(cells) memory.
#[derive(Clone, Debug)]
pub struct RationedMoves<const FREE: usize, const RATIONED: usize> {
    free: [isize; FREE],
    rationed: [isize; RATIONED],
    table: Table,
    // Scratch space, kept so that it is paged in only once.
    spare: Table,
    seeds: Vec<Seed>,
    sorted: Vec<Seed>,
    wave: Wave<FREE>,
}

impl<const FREE: usize, const RATIONED: usize> RationedMoves<FREE, RATIONED> {
    /// Finds the distances from `start` by `free` moves alone. A move ends on an `open` cell and
    /// passes over anything.
    ///
    /// # Panics
    /// If `start` is not an open cell.
    #[track_caller]
    pub fn new(
        open: &Grid<bool>,
        start: Pos,
        free: [Step; FREE],
        rationed: [Step; RATIONED],
    ) -> Self {
        assert!(open[start], "the start is not open");
        let table = Table::new(open, &[&free[..], &rationed].concat());
        let free = free.map(|step| table.offset(step));
        let mut moves = RationedMoves {
            free,
            rationed: rationed.map(|step| table.offset(step)),
            seeds: vec![Seed { cell: table.index(start) as u32, distance: 0 }],
            sorted: Vec::new(),
            wave: Wave::new(&table, free),
            spare: table.clone(),
            table,
        };
        moves.wave.spread(&mut moves.table, &moves.seeds);
        moves
    }

    /// Adds one move to the ration. Returns whether that shortened any distance; once it does
    /// not, it never will.
    pub fn allow_one_more(&mut self) -> bool {
        if !with_widest(
            #[inline(always)]
            || self.make_rationed_move(),
        ) {
            return false;
        }
        self.sort_seeds();
        self.wave.spread(&mut self.table, &self.seeds);
        true
    }

    /// Also finds the seeds: the cells that a free move then brings closer still.
    #[inline(always)]
    fn make_rationed_move(&mut self) -> bool {
        let shortened = self.table.after_one_move(self.rationed, &mut self.spare);
        swap(&mut self.table, &mut self.spare);
        self.wave.retrace(&mut self.table);
        self.seeds.clear();
        if self.table.after_one_move(self.free, &mut self.spare) {
            self.table.for_each_change(&self.spare, |cell, distance| {
                self.seeds.push(Seed { cell: cell as u32, distance })
            });
        }
        shortened
    }

    /// The fewest moves to `goal` within the ration, if it can be reached. O(1).
    ///
    /// # Panics
    /// If `goal` is outside the grid.
    #[track_caller]
    pub fn distance(&self, goal: Pos) -> Option<u32> {
        self.table.distance(goal)
    }

    /// A radix sort, a byte at a time, for as many bytes as the distances have.
    fn sort_seeds(&mut self) {
        let bits = self.seeds.iter().fold(0, |bits, seed| bits | seed.distance);
        for shift in (0..32).step_by(8).take_while(|&shift| bits >> shift != 0) {
            let digit = |seed: &Seed| usize::from((seed.distance >> shift) as u8);
            let mut starts = [0; 257];
            self.seeds.iter().for_each(|seed| starts[digit(seed) + 1] += 1);
            (0..256).for_each(|digit| starts[digit + 1] += starts[digit]);
            self.sorted.resize(self.seeds.len(), Seed::default());
            for seed in &self.seeds {
                self.sorted[starts[digit(seed)]] = *seed;
                starts[digit(seed)] += 1;
            }
            swap(&mut self.seeds, &mut self.sorted);
        }
    }
}
