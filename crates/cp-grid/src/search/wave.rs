//! Breadth-first search over a table of distances, which only ever shortens them.

use super::table::Table;

/// A front of fewer cells than this is in corridors, where branches are well predicted. A wider
/// one is faster with none.
const NARROW: usize = 4;

/// A search that reaches one cell in this many is worth retracing.
const LONG: usize = 12;

/// A cell of the table, and the distance at which it can be reached.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Seed {
    pub cell: u32,
    pub distance: i32,
}

#[derive(Clone, Debug)]
pub(super) struct Wave<const N: usize> {
    offsets: [isize; N],
    /// The cells that the last search brought closer, nearest first, and room for the rest.
    queue: Vec<u32>,
    /// The cells of the last long search, in its order. See [`Wave::retrace`].
    trail: Vec<u32>,
}

impl<const N: usize> Wave<N> {
    pub fn new(table: &Table, offsets: [isize; N]) -> Self {
        Wave { offsets, queue: vec![0; 2 * table.cells.len() + 1], trail: Vec::new() }
    }

    /// Each of `seeds`, which are sorted, joins the search when its distance comes up.
    #[inline(never)] // Its loops need every register.
    pub fn spread(&mut self, table: &mut Table, mut seeds: &[Seed]) {
        let (cells, offsets) = (&mut table.cells[..], self.offsets);
        let (mut head, mut tail) = (0, 0);
        while let [seed, later @ ..] = seeds {
            let known = &mut cells[seed.cell as usize];
            self.queue[tail] = seed.cell;
            tail += usize::from(seed.distance < *known);
            *known = seed.distance.min(*known);

            seeds = later;
            let (mut distance, until) =
                (seed.distance, later.first().map_or(i32::MAX, |seed| seed.distance));
            while head < tail && distance < until {
                distance += 1;
                let (done, next) = self.queue.split_at_mut(tail);
                let front = &done[head..];
                head = tail;
                tail += if front.len() < NARROW {
                    advance_narrow(cells, front, next, offsets, distance)
                } else {
                    advance_wide(cells, front, next, offsets, distance)
                };
            }
        }
        if tail > cells.len() / LONG {
            // A trail that left this much to do is stale. The next search will lay a whole new one.
            let length = if self.trail.is_empty() { tail } else { 0 };
            self.trail = self.queue[..length].to_vec();
        }
    }

    /// Lets each cell of the trail in turn take the best of its neighbours' distances, plus one.
    ///
    /// When the way into a plain gets 20 shorter, so does every cell in it, along the same routes as
    /// last time. Following the old order finds all of that with no queue and no branches. Whatever
    /// it misses is still found by the search that comes after.
    #[inline(never)]
    pub fn retrace(&mut self, table: &mut Table) {
        let reach = self.offsets.iter().fold(0, |reach, offset| offset.unsigned_abs().max(reach));
        let sources = self.offsets.map(|offset| reach.wrapping_add_signed(-offset));
        let (cells, mut changes) = (&mut table.cells[..], 0);
        for &cell in &self.trail {
            // With a length that never changes, the bounds checks below move out of the loop.
            let around = &mut cells[cell as usize - reach..][..=2 * reach];
            let known = around[reach] as u32;
            let nearest = sources.iter().fold(known, |least, &at| least.min(around[at] as u32));
            let best = nearest + u32::from(nearest < known);
            changes += usize::from(best < known);
            around[reach] = best as i32;
        }
        if changes < self.trail.len() / 4 {
            self.trail.clear();
        }
    }
}

/// Lowers the neighbours of `front` to `distance`. Lists in `next` those that were further, and
/// returns how many.
#[inline(always)]
fn advance_narrow<const N: usize>(
    cells: &mut [i32],
    front: &[u32],
    next: &mut [u32],
    offsets: [isize; N],
    distance: i32,
) -> usize {
    let mut count = 0;
    for &cell in front {
        for offset in offsets {
            let neighbor = (cell as usize).wrapping_add_signed(offset);
            if distance < cells[neighbor] {
                (cells[neighbor], next[count]) = (distance, neighbor as u32);
                count += 1;
            }
        }
    }
    count
}

/// The same with no branches, which a wide front would make unpredictable. A neighbour is always
/// written to `next`, and only sometimes counted.
#[inline(never)]
fn advance_wide<const N: usize>(
    cells: &mut [i32],
    front: &[u32],
    next: &mut [u32],
    offsets: [isize; N],
    distance: i32,
) -> usize {
    let mut count = 0;
    for &cell in front {
        for offset in offsets {
            let neighbor = (cell as usize).wrapping_add_signed(offset);
            let (known, slot) = (&mut cells[neighbor], &mut next[count]);
            count += usize::from(distance < *known);
            (*known, *slot) = (distance.min(*known), neighbor as u32);
        }
    }
    count
}
