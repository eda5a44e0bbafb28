//! Other ways to the answer.

use cp_grid::{Grid, Pos, Step};
use itertools::{Itertools, iproduct, repeat_n};

/// Clockwise from the top corner.
const TURNS: [Step; 4] = [Step::new(1, 1), Step::new(1, -1), Step::new(-1, -1), Step::new(-1, 1)];

/// The cafés of a longest tour whose two side lengths are `allowed`, by walking every rectangle.
pub fn best_rectangle(town: &Grid<u8>, allowed: fn(usize, usize) -> bool) -> Vec<Pos> {
    let side = town.shape().height;
    let walk = |(top, a, b): (Pos, usize, usize)| {
        let steps =
            TURNS.into_iter().zip([a, b, a, b]).flat_map(|(step, count)| repeat_n(step, count));
        let mut tour: Vec<Pos> = Vec::new();
        for step in steps {
            let next = town.shape().step(*tour.last().unwrap_or(&top), step)?;
            tour.iter().all(|&earlier| town[earlier] != town[next]).then_some(())?;
            tour.push(next);
        }
        Some(tour)
    };
    let rectangles =
        iproduct!(town.positions(), 1..side, 1..side).filter(|&(_, a, b)| allowed(a, b));
    rectangles.filter_map(walk).max_set_by_key(Vec::len).into_iter().next().unwrap_or_default()
}

/// The most cafés on a tour, or 0, by the textbook's search: from each top corner, go on or turn.
pub fn depth_first(town: &Grid<u8>) -> usize {
    fn from(
        town: &Grid<u8>,
        top: Pos,
        pos: Pos,
        heading: usize,
        eaten: &mut [bool; 256],
        count: usize,
    ) -> usize {
        let last_heading = if count == 1 { 0 } else { (heading + 1).min(3) };
        let onward = (heading..=last_heading).filter_map(|heading| {
            let next = town.shape().step(pos, TURNS[heading])?;
            let kind = usize::from(town[next]);
            if next == top || eaten[kind] {
                return (next == top).then_some(count);
            }
            eaten[kind] = true;
            let best = from(town, top, next, heading, eaten, count + 1);
            eaten[kind] = false;
            Some(best)
        });
        onward.max().unwrap_or(0)
    }
    let from_top = |top: Pos| {
        let mut eaten = [false; 256];
        eaten[usize::from(town[top])] = true;
        from(town, top, top, 0, &mut eaten, 1)
    };
    town.positions().map(from_top).max().unwrap_or(0)
}
