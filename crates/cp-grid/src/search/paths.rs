//! The result of a shortest-path search.

use std::iter::successors;

use super::Space;

/// Distances and routes from the nearest start, as found by [`bfs`](crate::bfs),
/// [`zero_one_bfs`](crate::zero_one_bfs) or [`dijkstra`](crate::dijkstra).
#[derive(Clone, Debug)]
pub struct Paths<S, D = u32> {
    space: S,
    unreached: D,
    distances: Vec<D>,
    /// A start is its own parent.
    parents: Vec<u32>,
}

impl<S: Space, D: Copy + Ord> Paths<S, D> {
    /// The length of a shortest route to `goal`, if there is one. O(1).
    ///
    /// # Panics
    /// If `goal` is outside the space.
    #[track_caller]
    pub fn distance(&self, goal: S::State) -> Option<D> {
        Some(self.distances[self.space.index(goal)]).filter(|&found| found != self.unreached)
    }

    /// A shortest route from a start to `goal`, with both ends, if there is one. O(its length).
    ///
    /// # Panics
    /// If `goal` is outside the space.
    #[track_caller]
    pub fn route(&self, goal: S::State) -> Option<Vec<S::State>> {
        self.distance(goal)?;
        let parent = |&index: &usize| Some(self.parents[index] as usize).filter(|&up| up != index);
        let backwards = successors(Some(self.space.index(goal)), parent);
        let mut route: Vec<_> = backwards.map(|index| self.space.state(index)).collect();
        route.reverse();
        Some(route)
    }

    /// Every state that can be reached, with its distance, in reading order. O(states).
    ///
    /// ```
    /// use cp_grid::{Pos, Shape, Step, bfs};
    ///
    /// let strip = Shape { height: 1, width: 3 };
    /// let paths = bfs(strip, [Pos::ORIGIN], [Step::RIGHT * 2], |pos, step| strip.step(pos, step));
    /// assert!(paths.reached().eq([(Pos::ORIGIN, 0), (Pos::new(0, 2), 1)]));
    /// ```
    pub fn reached(&self) -> impl Iterator<Item = (S::State, D)> + '_ {
        let found = self.distances.iter().enumerate().filter(|&(_, &far)| far != self.unreached);
        found.map(|(index, &distance)| (self.space.state(index), distance))
    }

    /// The nearest state that passes `test`, with its distance. Of several, it is the first in
    /// reading order. O(states).
    ///
    /// ```
    /// use cp_grid::{Pos, SIDES, Shape, bfs};
    ///
    /// let pond = Shape::square(3);
    /// let paths = bfs(pond, [Pos::new(1, 1)], SIDES, |pos, step| pond.step(pos, step));
    /// assert_eq!(paths.nearest(|pos| pos.row > 0 && pos.col != 1), Some((Pos::new(1, 0), 1)));
    /// ```
    pub fn nearest(&self, mut test: impl FnMut(S::State) -> bool) -> Option<(S::State, D)> {
        self.reached().filter(|&(state, _)| test(state)).min_by_key(|&(_, distance)| distance)
    }

    #[inline]
    pub(super) fn new(space: S, unreached: D) -> Self {
        let size = space.size();
        assert!(u32::try_from(size).is_ok(), "a search takes fewer than 2^32 states");
        Paths { space, unreached, distances: vec![unreached; size], parents: vec![0; size] }
    }

    #[inline]
    pub(super) fn distance_at(&self, index: usize) -> D {
        self.distances[index]
    }

    /// Records a way to `index`, if it is shorter than any known.
    #[inline]
    pub(super) fn improve(&mut self, index: usize, distance: D, parent: usize) -> bool {
        let shorter = distance < self.distances[index];
        if shorter {
            self.distances[index] = distance;
            self.parents[index] = parent as u32;
        }
        shorter
    }
}
