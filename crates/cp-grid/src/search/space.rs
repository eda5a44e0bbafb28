//! What a search runs over: cells, or cells with extra state.

use crate::{Pos, Shape};

/// A numbering of states, so that a search can keep them in flat arrays.
///
/// [`Shape`] numbers cells, [`StateSpace`] pairs of a cell and an extra state, and
/// [`Layers`](crate::Layers) the cells of a box.
pub trait Space: Copy {
    /// One node of the search.
    type State: Copy;

    /// The number of states.
    fn size(self) -> usize;

    /// The number of `state`, below [`size`](Space::size).
    ///
    /// # Panics
    /// If `state` is outside the space.
    #[track_caller]
    fn index(self, state: Self::State) -> usize;

    /// The state whose number is `index`, which is below [`size`](Space::size).
    fn state(self, index: usize) -> Self::State;
}

impl Space for Shape {
    type State = Pos;

    fn size(self) -> usize {
        self.area()
    }

    #[inline]
    fn index(self, pos: Pos) -> usize {
        self.offset(pos)
    }

    #[inline]
    fn state(self, index: usize) -> Pos {
        // Searches number their states in 32 bits, and the narrow division is quicker.
        let (index, width) = (index as u32, self.width as u32);
        Pos::new((index / width) as usize, (index % width) as usize)
    }
}

/// The states `(pos, extra)`. Made by [`Shape::with_states`].
#[derive(Clone, Copy, Debug)]
pub struct StateSpace {
    shape: Shape,
    states: usize,
}

impl Shape {
    /// Pairs every cell with each extra state in `0..states`: keys held, fuel left, a heading.
    ///
    /// ```
    /// use cp_grid::{Pos, SIDES, Shape, bfs};
    ///
    /// // The extra state counts moves modulo 3.
    /// let shape = Shape::square(2);
    /// let paths = bfs(shape.with_states(3), [(Pos::ORIGIN, 0)], SIDES, |(pos, phase), step| {
    ///     Some((shape.step(pos, step)?, (phase + 1) % 3))
    /// });
    /// assert_eq!(paths.distance((shape.bottom_right(), 0)), Some(6));
    /// ```
    pub fn with_states(self, states: usize) -> StateSpace {
        StateSpace { shape: self, states }
    }
}

impl Space for StateSpace {
    type State = (Pos, usize);

    fn size(self) -> usize {
        self.shape.area().saturating_mul(self.states)
    }

    #[inline]
    fn index(self, (pos, extra): (Pos, usize)) -> usize {
        if extra >= self.states {
            beyond("extra state", extra, self.states);
        }
        self.shape.offset(pos) * self.states + extra
    }

    #[inline]
    fn state(self, index: usize) -> (Pos, usize) {
        (self.shape.state(index / self.states), index % self.states)
    }
}

#[cold]
#[track_caller]
pub(super) fn beyond(what: &str, value: usize, limit: usize) -> ! {
    panic!("the {what} {value} is outside 0..{limit}")
}
