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
    pub fn distance(&self, goal: S::State) -> Option<D> {
        Some(self.distances[self.space.index(goal)]).filter(|&found| found != self.unreached)
    }

    /// A shortest route from a start to `goal`, with both ends, if there is one. O(its length).
    ///
    /// # Panics
    /// If `goal` is outside the space.
    pub fn route(&self, goal: S::State) -> Option<Vec<S::State>> {
        self.distance(goal)?;
        let parent = |&index: &usize| Some(self.parents[index] as usize).filter(|&up| up != index);
        let backwards = successors(Some(self.space.index(goal)), parent);
        let mut route: Vec<_> = backwards.map(|index| self.space.state(index)).collect();
        route.reverse();
        Some(route)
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
