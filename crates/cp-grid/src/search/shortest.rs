//! Shortest paths from any number of starts.
//!
//! Each search is given a move set and a rule for one move, not an iterator of successors. The loop
//! over the moves is then its own and is unrolled, which takes half the time under `rustc -O`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::swap;

use super::{Paths, Space};

/// Breadth-first search: the fewest moves from any of `starts`. `follow` tells where a move leads
/// from a state, if it can be made there.
///
/// ```
/// use cp_grid::{KNIGHT, Pos, Shape, bfs};
///
/// let board = Shape::square(8);
/// let paths = bfs(board, [Pos::ORIGIN], KNIGHT, |pos, jump| board.step(pos, jump));
/// assert_eq!(paths.distance(board.bottom_right()), Some(6));
/// assert_eq!(paths.route(Pos::new(1, 2)), Some(vec![Pos::ORIGIN, Pos::new(1, 2)]));
/// ```
///
/// A move can be of any type, and lead anywhere:
///
/// ```
/// use cp_grid::{Pos, Shape, Step, bfs};
///
/// #[derive(Clone, Copy)]
/// enum Move { Walk(Step), Mirror }
///
/// let (room, moves) = (Shape::square(9), [Move::Walk(Step::RIGHT), Move::Mirror]);
/// let paths = bfs(room, [Pos::ORIGIN], moves, |pos, choice| match choice {
///     Move::Walk(step) => room.step(pos, step),
///     Move::Mirror => Some(Pos::new(pos.col, pos.row)),
/// });
/// assert_eq!(paths.distance(Pos::new(3, 0)), Some(4));
/// ```
///
/// # Panics
/// If a start or the end of a move is outside `space`, or `space` has 2³² states or more.
///
/// # Complexity
/// O(states · moves) time, and 8 bytes a state besides the frontier.
#[inline]
#[track_caller]
pub fn bfs<S: Space, M: Copy>(
    space: S,
    starts: impl IntoIterator<Item = S::State>,
    moves: impl AsRef<[M]>,
    mut follow: impl FnMut(S::State, M) -> Option<S::State>,
) -> Paths<S> {
    let mut paths = Paths::new(space, u32::MAX);
    let (mut level, mut next_level) = (begin(&mut paths, space, starts), Vec::new());
    let mut distance = 0;
    while !level.is_empty() {
        distance += 1;
        for &state in &level {
            let parent = space.index(state);
            for &choice in moves.as_ref() {
                let Some(next) = follow(state, choice) else { continue };
                if paths.improve(space.index(next), distance, parent) {
                    next_level.push(next);
                }
            }
        }
        level.clear();
        swap(&mut level, &mut next_level);
    }
    paths
}

/// The cheapest routes from any of `starts`, when every move costs 0 or 1. `follow` gives
/// `(state, cost)`.
///
/// ```
/// use cp_grid::{Grid, Pos, SIDES, Shape, zero_one_bfs};
///
/// let walls = Grid::from_vec(Shape::square(2), vec![0, 1, 1, 0]);
/// let paths = zero_one_bfs(walls.shape(), [Pos::ORIGIN], SIDES, |pos, step| {
///     walls.step(pos, step).map(|next| (next, walls[next]))
/// });
/// assert_eq!(paths.distance(Pos::new(1, 1)), Some(1));
/// ```
///
/// # Panics
/// If a cost is above 1, and where [`bfs`] does.
///
/// # Complexity
/// As for [`bfs`].
#[inline]
#[track_caller]
pub fn zero_one_bfs<S: Space, M: Copy>(
    space: S,
    starts: impl IntoIterator<Item = S::State>,
    moves: impl AsRef<[M]>,
    mut follow: impl FnMut(S::State, M) -> Option<(S::State, u32)>,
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
            for &choice in moves.as_ref() {
                let Some((next, cost)) = follow(state, choice) else { continue };
                assert!(cost <= 1, "a move costs more than 1: use `dijkstra`");
                if paths.improve(space.index(next), distance + cost, parent) {
                    if cost == 0 { level.push(next) } else { next_level.push(next) }
                }
            }
        }
        distance += 1;
        swap(&mut level, &mut next_level);
    }
    paths
}

/// The cheapest routes from any of `starts`. `follow` gives `(state, cost)`.
///
/// ```
/// use cp_grid::{Grid, Pos, SIDES, Shape, dijkstra};
///
/// let tolls = Grid::from_vec(Shape::square(2), vec![0, 9, 4, 1]);
/// let paths = dijkstra(tolls.shape(), [Pos::ORIGIN], SIDES, |pos, step| {
///     tolls.step(pos, step).map(|next| (next, tolls[next]))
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
/// O(states · moves · log states) time, and 12 bytes a state besides the heap.
#[inline]
#[track_caller]
pub fn dijkstra<S: Space, M: Copy>(
    space: S,
    starts: impl IntoIterator<Item = S::State>,
    moves: impl AsRef<[M]>,
    mut follow: impl FnMut(S::State, M) -> Option<(S::State, u64)>,
) -> Paths<S, u64> {
    let mut paths = Paths::new(space, u64::MAX);
    let starts = begin(&mut paths, space, starts).into_iter();
    let mut heap: BinaryHeap<_> = starts.map(|start| Reverse((0, space.index(start)))).collect();
    while let Some(Reverse((distance, parent))) = heap.pop() {
        if paths.distance_at(parent) < distance {
            continue;
        }
        let state = space.state(parent);
        for &choice in moves.as_ref() {
            let Some((next, cost)) = follow(state, choice) else { continue };
            let (total, index) = (distance.saturating_add(cost), space.index(next));
            if paths.improve(index, total, parent) {
                heap.push(Reverse((total, index)));
            }
        }
    }
    paths
}

/// Puts `starts` at distance 0, and returns them without repeats.
#[inline]
#[track_caller]
fn begin<S: Space, D: Copy + Ord + Default>(
    paths: &mut Paths<S, D>,
    space: S,
    starts: impl IntoIterator<Item = S::State>,
) -> Vec<S::State> {
    let mut unique = Vec::new();
    // In a closure, a start that is outside would be blamed on this line, and not on the caller's.
    for start in starts {
        let index = space.index(start);
        if paths.improve(index, D::default(), index) {
            unique.push(start);
        }
    }
    unique
}
