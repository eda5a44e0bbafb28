//! The searches as a contestant writes them by hand: loops over flat arrays. Like the library's,
//! they record each cell's parent, for the route. Each returns the distance to the last cell.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::{SIDE, WALL};

const MOVES: [(usize, usize); 4] = [(usize::MAX, 0), (0, 1), (1, 0), (0, usize::MAX)];

/// Binds `$row`, `$col` and `$cell` to each neighbour in turn.
macro_rules! for_neighbors {
    ($side:ident, $from:expr, |$row:ident, $col:ident, $cell:ident| $body:block) => {
        for (down, right) in MOVES {
            let ($row, $col) =
                (usize::wrapping_add($from.0, down), usize::wrapping_add($from.1, right));
            if $row < $side && $col < $side {
                let $cell = $row * $side + $col;
                $body
            }
        }
    };
}

/// Hidden from the optimiser, as a size read from the input is.
fn side() -> usize {
    std::hint::black_box(SIDE)
}

pub fn bfs(cells: &[u8]) -> u64 {
    let side = side();
    let (mut distances, mut parents) = (vec![u32::MAX; side * side], vec![0; side * side]);
    let mut queue = VecDeque::from([(0, 0)]);
    distances[0] = 0;
    while let Some(from) = queue.pop_front() {
        let here = from.0 * side + from.1;
        for_neighbors!(side, from, |row, col, cell| {
            if cells[cell] < WALL && distances[cell] == u32::MAX {
                (distances[cell], parents[cell]) = (distances[here] + 1, here as u32);
                queue.push_back((row, col));
            }
        });
    }
    std::hint::black_box(parents);
    distances[side * side - 1].into()
}

pub fn bfs_breaking_one_wall(cells: &[u8]) -> u64 {
    let side = side();
    let (mut distances, mut parents) = (vec![u32::MAX; side * side * 2], vec![0; side * side * 2]);
    let mut queue = VecDeque::from([((0, 0), 0)]);
    distances[0] = 0;
    while let Some((from, broken)) = queue.pop_front() {
        let here = (from.0 * side + from.1) * 2 + broken;
        for_neighbors!(side, from, |row, col, cell| {
            let broken = broken + usize::from(cells[cell] >= WALL);
            if broken < 2 && distances[cell * 2 + broken] == u32::MAX {
                distances[cell * 2 + broken] = distances[here] + 1;
                parents[cell * 2 + broken] = here as u32;
                queue.push_back(((row, col), broken));
            }
        });
    }
    std::hint::black_box(parents);
    distances[side * side * 2 - 1].into()
}

pub fn zero_one_bfs(cells: &[u8]) -> u64 {
    let side = side();
    let (mut distances, mut parents) = (vec![u32::MAX; side * side], vec![0; side * side]);
    let mut queue = VecDeque::from([(0, 0)]);
    distances[0] = 0;
    while let Some(from) = queue.pop_front() {
        let here = from.0 * side + from.1;
        for_neighbors!(side, from, |row, col, cell| {
            let cost = u32::from(cells[cell] % 2);
            if distances[here] + cost < distances[cell] {
                (distances[cell], parents[cell]) = (distances[here] + cost, here as u32);
                if cost == 0 { queue.push_front((row, col)) } else { queue.push_back((row, col)) }
            }
        });
    }
    std::hint::black_box(parents);
    distances[side * side - 1].into()
}

pub fn dijkstra(cells: &[u8]) -> u64 {
    let side = side();
    let (mut distances, mut parents) = (vec![u64::MAX; side * side], vec![0; side * side]);
    let mut heap = BinaryHeap::from([Reverse((0, 0))]);
    distances[0] = 0;
    while let Some(Reverse((distance, here))) = heap.pop() {
        if distance > distances[here] {
            continue;
        }
        for_neighbors!(side, (here / side, here % side), |row, col, cell| {
            let total = distance + u64::from(cells[cell]);
            if total < distances[cell] {
                (distances[cell], parents[cell]) = (total, here as u32);
                heap.push(Reverse((total, cell)));
            }
        });
    }
    std::hint::black_box(parents);
    distances[side * side - 1]
}

/// Returns the number of regions.
pub fn regions(cells: &[u8]) -> u64 {
    let side = side();
    let (mut labels, mut sizes, mut pending) =
        (vec![u32::MAX; side * side], Vec::new(), Vec::new());
    for first in 0..side * side {
        if cells[first] < WALL && labels[first] == u32::MAX {
            let (label, mut size) = (sizes.len() as u32, 0usize);
            labels[first] = label;
            pending.push((first / side, first % side));
            while let Some(from) = pending.pop() {
                size += 1;
                for_neighbors!(side, from, |row, col, cell| {
                    if cells[cell] < WALL && labels[cell] == u32::MAX {
                        labels[cell] = label;
                        pending.push((row, col));
                    }
                });
            }
            sizes.push(size);
        }
    }
    std::hint::black_box(sizes).len() as u64
}
