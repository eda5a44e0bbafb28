//! 등산경로 (hiking routes), an Inflearn course exercise.
//!
//! On an N × N map of heights, count the routes from the lowest cell to the highest that always
//! step to a strictly higher side neighbour.
//!
//! There can be more than 10¹⁸ routes, so count them without walking them: the routes to a cell are
//! the sum of those to its lower neighbours, which are all known if cells are taken from low to
//! high. Overflow is tracked per cell, so a dead end cannot spoil the count at the summit.
//!
//! O(N² log N) time and O(N²) memory.

use cp_grid::{Grid, Pos, SIDES, Scanner, Shape, int, refuse};
use itertools::Itertools;
use proconio::input;

fn main() {
    let mut scanner = Scanner::stdin();
    input! { from &mut scanner, n: with int("the side N", 1..=2000) }
    let heights = scanner.grid(Shape::square(n), int("a height", i32::MIN..=i32::MAX));

    let lowest = heights.positions().min_set_by_key(|&pos| heights[pos]);
    let highest = heights.positions().max_set_by_key(|&pos| heights[pos]);
    let (base, summit) = (lowest[0], highest[0]);

    let Some(routes) = count_routes(&heights, base)[summit] else {
        let (row, col) = (summit.row + 1, summit.col + 1);
        refuse(&format!("row {row}, column {col}: expected under 2^128 routes here, found more"));
    };
    if lowest.len() > 1 || highest.len() > 1 {
        eprintln!("warning: cells tie for lowest or highest; taking the first in reading order");
    }
    println!("{routes}");
    scanner.finish();
}

/// The number of climbs from `base` to each cell, or `None` where it passes 128 bits.
fn count_routes(heights: &Grid<i32>, base: Pos) -> Grid<Option<u128>> {
    let mut routes = Grid::filled(heights.shape(), Some(0u128));
    routes[base] = Some(1);
    for pos in heights.positions().sorted_unstable_by_key(|&pos| heights[pos]) {
        for higher in heights.neighbors(pos, SIDES).filter(|&next| heights[next] > heights[pos]) {
            routes[higher] = routes[higher].zip(routes[pos]).and_then(|(a, b)| a.checked_add(b));
        }
    }
    routes
}
