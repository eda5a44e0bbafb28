//! The plain method: a breadth-first search in which a state is a cell and the jumps used so far.
//!
//! Reaching a cell with a jump to spare is not the same as reaching it with none. So each cell is
//! visited once for each number of jumps, which takes O(K·W·H) time.

use std::collections::VecDeque;

use cp_grid::{Grid, KNIGHT, Pos, SIDES};

pub fn fewest_moves(blocked: &Grid<bool>, most_jumps: usize) -> Option<usize> {
    let goal = blocked.shape().bottom_right();
    // A best route visits no cell twice, so it cannot use more jumps than there are cells.
    let most_jumps = most_jumps.min(blocked.shape().area());
    let mut seen = vec![Grid::filled(blocked.shape(), false); most_jumps + 1];
    let mut queue = VecDeque::from([(Pos::ORIGIN, 0, 0)]);
    seen[0][Pos::ORIGIN] = true;

    while let Some((pos, jumps, moves)) = queue.pop_front() {
        if pos == goal {
            return Some(moves);
        }
        let by_a_step = blocked.neighbors(pos, SIDES).map(|next| (next, jumps));
        let by_a_jump = blocked.neighbors(pos, KNIGHT).map(|next| (next, jumps + 1));
        for (next, jumps) in by_a_step.chain(by_a_jump) {
            if jumps <= most_jumps && !blocked[next] && !seen[jumps][next] {
                seen[jumps][next] = true;
                queue.push_back((next, jumps, moves + 1));
            }
        }
    }
    None
}
