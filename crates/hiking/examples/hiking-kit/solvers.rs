//! Other ways to the answer.

use cp_grid::{Grid, Pos, SIDES};

/// Walks every route.
pub fn enumerate(heights: &Grid<i64>, pos: Pos, summit: Pos) -> u64 {
    let higher = heights.neighbors(pos, SIDES).filter(|&next| heights[next] > heights[pos]);
    u64::from(pos == summit) + higher.map(|next| enumerate(heights, next, summit)).sum::<u64>()
}

/// The number of climbs from `base` to each cell, by memoised recursion. Counts saturate.
pub fn routes_from(heights: &Grid<i64>, base: Pos) -> Grid<u128> {
    fn to(heights: &Grid<i64>, known: &mut Grid<Option<u128>>, pos: Pos) -> u128 {
        if known[pos].is_none() {
            let lower = heights.neighbors(pos, SIDES).filter(|&next| heights[next] < heights[pos]);
            known[pos] =
                Some(lower.map(|next| to(heights, known, next)).fold(0, u128::saturating_add));
        }
        known[pos].unwrap_or(0)
    }
    let mut known = Grid::filled(heights.shape(), None);
    known[base] = Some(1);
    Grid::from_fn(heights.shape(), |pos| to(heights, &mut known, pos))
}
