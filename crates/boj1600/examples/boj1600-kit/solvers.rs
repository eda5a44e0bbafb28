//! Other ways to the answer, which share no search with the solution.

use std::collections::HashMap;

use cp_grid::{Grid, KNIGHT, Pos, SIDES};

use super::Field;

/// The cells one move away, each with the number of jumps used by then.
fn moves(field: &Field, pos: Pos, used: usize) -> impl Iterator<Item = (Pos, usize)> + '_ {
    let steps = field.blocked.neighbors(pos, SIDES).map(move |next| (next, used));
    let jumps = field.blocked.neighbors(pos, KNIGHT).map(move |next| (next, used + 1));
    jumps.chain(steps).filter(|&(next, used)| !field.blocked[next] && used <= field.jumps)
}

/// Tries every route, and gives one up only where it has been before with no more moves or jumps.
pub fn depth_first(field: &Field) -> Option<usize> {
    let mut arrivals: HashMap<Pos, Vec<(usize, usize)>> = HashMap::new();
    let mut pending = vec![(Pos::ORIGIN, 0, 0)];
    while let Some((pos, used, count)) = pending.pop() {
        let earlier = arrivals.entry(pos).or_default();
        if earlier.iter().all(|&(jumps, moves)| jumps > used || moves > count) {
            earlier.push((used, count));
            pending.extend(moves(field, pos, used).map(|(next, used)| (next, used, count + 1)));
        }
    }
    arrivals.get(&field.blocked.shape().bottom_right())?.iter().map(|&(_, count)| count).min()
}

/// The textbook's method with the route itself, for a picture. A cell is visited once for each `key`
/// of the jumps used, which is right only if the key tells all numbers apart.
pub fn breadth_first(field: &Field, key: fn(usize) -> usize) -> Option<Vec<Pos>> {
    let shape = field.blocked.shape();
    let mut seen = vec![Grid::filled(shape, false); field.jumps.min(shape.area()) + 2];
    // Each entry has the index of the one that it came from.
    let mut queue = vec![(Pos::ORIGIN, 0, None)];
    seen[0][Pos::ORIGIN] = true;
    let mut head = 0;
    while let Some(&(pos, used, _)) = queue.get(head) {
        if pos == shape.bottom_right() {
            let backwards = std::iter::successors(Some(head), |&index| queue[index].2);
            let mut route: Vec<Pos> = backwards.map(|index| queue[index].0).collect();
            route.reverse();
            return Some(route);
        }
        moves(field, pos, used).filter(|&(_, used)| used <= shape.area()).for_each(
            |(next, used)| {
                if !std::mem::replace(&mut seen[key(used)][next], true) {
                    queue.push((next, used, Some(head)));
                }
            },
        );
        head += 1;
    }
    None
}
