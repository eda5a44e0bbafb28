//! Other ways to the answer, right and wrong.

use cp_grid::{Grid, Pos, SIDES, Step};

/// Walks every path.
pub fn every_path(forest: &Grid<usize>) -> usize {
    fn from(forest: &Grid<usize>, pos: Pos) -> usize {
        let richer = forest.neighbors(pos, SIDES).filter(|&next| forest[next] > forest[pos]);
        1 + richer.map(|next| from(forest, next)).max().unwrap_or(0)
    }
    forest.positions().map(|pos| from(forest, pos)).max().unwrap_or(0)
}

/// The textbook's method with any `moves`, and with the path itself, for a picture.
pub fn memoised<const N: usize>(forest: &Grid<usize>, moves: [Step; N]) -> Vec<Pos> {
    fn from<const N: usize>(
        forest: &Grid<usize>,
        moves: [Step; N],
        lengths: &mut Grid<u32>,
        pos: Pos,
    ) -> u32 {
        if lengths[pos] == 0 {
            let richer = forest.neighbors(pos, moves).filter(|&next| forest[next] > forest[pos]);
            lengths[pos] =
                1 + richer.map(|next| from(forest, moves, lengths, next)).max().unwrap_or(0);
        }
        lengths[pos]
    }
    let mut lengths = Grid::filled(forest.shape(), 0);
    let start = forest.positions().max_by_key(|&pos| from(forest, moves, &mut lengths, pos));
    let onward = |&pos: &Pos| {
        forest
            .neighbors(pos, moves)
            .find(|&next| forest[next] > forest[pos] && lengths[next] + 1 == lengths[pos])
    };
    std::iter::successors(start, onward).collect()
}

/// Wrong: takes cells in order of bamboo, and extends any neighbour taken before, equal or not.
pub fn with_equal_steps(forest: &Grid<usize>) -> usize {
    let mut order: Vec<Pos> = forest.positions().collect();
    order.sort_by_key(|&pos| forest[pos]);
    let mut lengths = Grid::filled(forest.shape(), 0);
    for pos in order {
        lengths[pos] =
            1 + forest.neighbors(pos, SIDES).map(|next| lengths[next]).max().unwrap_or(0);
    }
    lengths.cells().iter().copied().max().unwrap_or(0)
}
