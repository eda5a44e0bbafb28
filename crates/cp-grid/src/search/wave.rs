//! Breadth-first search over a table of distances, which only ever shortens them.

use std::mem::swap;

use super::table::Table;

/// A front of fewer cells than this is in corridors, where branches are well predicted. A wider
/// one is faster with none.
const NARROW: usize = 4;

/// A cell of the table, and the distance at which it can be reached.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Seed {
    pub cell: u32,
    pub distance: i32,
}

/// Scratch space for two fronts, kept so that it is paged in only once.
#[derive(Clone, Debug)]
pub(super) struct Wave<const N: usize> {
    offsets: [isize; N],
    fronts: [Vec<u32>; 2],
}

impl<const N: usize> Wave<N> {
    pub fn new(table: &Table, offsets: [isize; N]) -> Self {
        Wave { offsets, fronts: [(); 2].map(|()| vec![0; table.cells.len() + 1]) }
    }

    /// Each of `seeds`, which are sorted, joins the search when its distance comes up.
    #[inline(never)] // Its loops need every register.
    pub fn spread(&mut self, table: &mut Table, mut seeds: &[Seed]) {
        let [front, next] = &mut self.fronts;
        let (mut front, mut next) = (&mut front[..], &mut next[..]);
        let (cells, offsets) = (&mut table.cells[..], self.offsets);
        let mut count = 0;
        while let [seed, later @ ..] = seeds {
            let known = &mut cells[seed.cell as usize];
            front[count] = seed.cell;
            count += usize::from(seed.distance < *known);
            *known = seed.distance.min(*known);

            seeds = later;
            let (mut distance, until) =
                (seed.distance, later.first().map_or(i32::MAX, |seed| seed.distance));
            while count > 0 && distance < until {
                distance += 1;
                count = if count < NARROW {
                    advance_narrow(cells, &front[..count], next, offsets, distance)
                } else {
                    advance_wide(cells, &front[..count], next, offsets, distance)
                };
                swap(&mut front, &mut next);
            }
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

/// The same with no branches, and one bounds check for a cell in place of two for each move.
/// docs/performance.md says what that saves.
#[inline(never)]
#[allow(unsafe_code)]
fn advance_wide<const N: usize>(
    cells: &mut [i32],
    front: &[u32],
    next: &mut [u32],
    offsets: [isize; N],
    distance: i32,
) -> usize {
    let reach = offsets.iter().fold(0, |reach, offset| offset.unsigned_abs().max(reach));
    let inner = reach..cells.len().saturating_sub(reach);
    assert!(next.len() > cells.len());
    let mut count = 0;
    for &cell in front {
        assert!(inner.contains(&(cell as usize)));
        for offset in offsets {
            let neighbor = (cell as usize).wrapping_add_signed(offset);
            // SAFETY: no offset leads out of `cells` from an inner cell. A cell that is counted is
            // lowered to `distance`, so none counts twice, and `count <= cells.len() < next.len()`.
            let (known, slot) =
                unsafe { (cells.get_unchecked_mut(neighbor), next.get_unchecked_mut(count)) };
            count += usize::from(distance < *known);
            (*known, *slot) = (distance.min(*known), neighbor as u32);
        }
    }
    count
}
