//! The plain method: a depth-first search that remembers its answers.
//!
//! The longest path from a cell is that cell, and then the longest path from one of its richer
//! neighbours. Each cell is worked out once, so it takes O(n²) time.

use cp_grid::{Grid, Pos, SIDES};

pub fn longest_path(forest: &Grid<usize>) -> u32 {
    let mut known = Grid::filled(forest.shape(), None);
    forest.positions().map(|start| longest_from(start, forest, &mut known)).max().unwrap_or(0)
}

fn longest_from(pos: Pos, forest: &Grid<usize>, known: &mut Grid<Option<u32>>) -> u32 {
    if let Some(length) = known[pos] {
        return length;
    }
    let mut length = 1;
    for next in forest.neighbors(pos, SIDES) {
        // Bamboo only grows along a path, so the search never comes back to `pos`.
        if forest[next] > forest[pos] {
            length = length.max(1 + longest_from(next, forest, known));
        }
    }
    known[pos] = Some(length);
    length
}
