//! Shortest paths from any number of starts.
//!
//! Successors are walked with `for_each`, which lets the compiler unroll a move set.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::swap;

use super::{Paths, Space};

/// Breadth-first search: the fewest moves from any of `starts`. `successors` lists the states
/// one move away.
///
/// ```
/// use cp_grid::{KNIGHT, Pos, Shape, bfs};
///
/// let board = Shape::square(8);
/// let paths = bfs(board, [Pos::ORIGIN], |pos| board.neighbors(pos, KNIGHT));
/// assert_eq!(paths.distance(board.bottom_right()), Some(6));
/// assert_eq!(paths.route(Pos::new(1, 2)), Some(vec![Pos::ORIGIN, Pos::new(1, 2)]));
/// ```
///
/// # Panics
/// If a start or a successor is outside `space`, or `space` has 2³² states or more.
///
/// # Complexity
/// O(states + moves) time, and 8 bytes a state.
pub fn bfs<S: Space, I: IntoIterator<Item = S::State>>(
    space: S,
    starts: impl IntoIterator<Item = S::State>,
    mut successors: impl FnMut(S::State) -> I,
) -> Paths<S> {
    let mut paths = Paths::new(space, u32::MAX);
    let (mut level, mut next_level) = (begin(&mut paths, space, starts), Vec::new());
    let mut distance = 0;
    while !level.is_empty() {
        distance += 1;
        for state in level.drain(..) {
            let parent = space.index(state);
            successors(state).into_iter().for_each(|next| {
                if paths.improve(space.index(next), distance, parent) {
                    next_level.push(next);
                }
            });
        }
        swap(&mut level, &mut next_level);
    }
    paths
}

/// The cheapest routes from any of `starts`, when every move costs 0 or 1. `successors` lists
/// `(state, cost)`.
///
/// ```
/// use cp_grid::{Grid, Pos, SIDES, Shape, zero_one_bfs};
///
/// let walls = Grid::from_vec(Shape::square(2), vec![0, 1, 1, 0]);
/// let paths = zero_one_bfs(walls.shape(), [Pos::ORIGIN], |pos| {
///     walls.neighbors(pos, SIDES).map(|next| (next, walls[next]))
/// });
/// assert_eq!(paths.distance(Pos::new(1, 1)), Some(1));
/// ```
///
/// # Panics
/// If a cost is above 1, and where [`bfs`] does.
///
/// # Complexity
/// O(states + moves) time, and 8 bytes a state.
pub fn zero_one_bfs<S: Space, I: IntoIterator<Item = (S::State, u32)>>(
    space: S,
    starts: impl IntoIterator<Item = S::State>,
    mut successors: impl FnMut(S::State) -> I,
) -> Paths<S> {
    let mut paths = Paths::new(space, u32::MAX);
    let (mut level, mut next_level) = (begin(&mut paths, space, starts), Vec::new());
    let mut distance = 0;
    while !level.is_empty() {
        while let Some(state) = level.pop() {
            let parent = space.index(state);
            if paths.distance_at(parent) < distance {
                continue;
            }
            successors(state).into_iter().for_each(|(next, cost)| {
                assert!(cost <= 1, "a move costs more than 1: use `dijkstra`");
                if paths.improve(space.index(next), distance + cost, parent) {
                    if cost == 0 { &mut level } else { &mut next_level }.push(next);
                }
            });
        }
        distance += 1;
        swap(&mut level, &mut next_level);
    }
    paths
}

/// The cheapest routes from any of `starts`. `successors` lists `(state, cost)`.
///
/// ```
/// use cp_grid::{Grid, Pos, SIDES, Shape, dijkstra};
///
/// let tolls = Grid::from_vec(Shape::square(2), vec![0, 9, 4, 1]);
/// let paths = dijkstra(tolls.shape(), [Pos::ORIGIN], |pos| {
///     tolls.neighbors(pos, SIDES).map(|next| (next, tolls[next]))
/// });
/// assert_eq!(paths.distance(Pos::new(1, 1)), Some(5));
/// ```
///
/// # Constraints
/// A route that costs `u64::MAX` or more counts as none.
///
/// # Panics
/// Where [`bfs`] does.
///
/// # Complexity
/// O(moves · log states) time, and 12 bytes a state besides the heap.
pub fn dijkstra<S: Space, I: IntoIterator<Item = (S::State, u64)>>(
    space: S,
    starts: impl IntoIterator<Item = S::State>,
    mut successors: impl FnMut(S::State) -> I,
) -> Paths<S, u64> {
    let mut paths = Paths::new(space, u64::MAX);
    let starts = begin(&mut paths, space, starts).into_iter();
    let mut heap: BinaryHeap<_> = starts.map(|start| Reverse((0, space.index(start)))).collect();
    while let Some(Reverse((distance, parent))) = heap.pop() {
        if paths.distance_at(parent) < distance {
            continue;
        }
        successors(space.state(parent)).into_iter().for_each(|(next, cost)| {
            let (total, index) = (distance.saturating_add(cost), space.index(next));
            if paths.improve(index, total, parent) {
                heap.push(Reverse((total, index)));
            }
        });
    }
    paths
}

/// Puts `starts` at distance 0, and returns them without repeats.
fn begin<S: Space, D: Copy + Ord + Default>(
    paths: &mut Paths<S, D>,
    space: S,
    starts: impl IntoIterator<Item = S::State>,
) -> Vec<S::State> {
    let is_new = |&start: &S::State| {
        let index = space.index(start);
        paths.improve(index, D::default(), index)
    };
    starts.into_iter().filter(is_new).collect()
}
