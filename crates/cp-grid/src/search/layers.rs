//! Grids stacked on top of each other.

use super::space::{Space, beyond};
use crate::{Pos, Shape, Step};

/// The six cells that share a face: the four of the same layer, then the layers before and after.
/// Each move is a change of layer, and a step.
pub const FACES: [(isize, Step); 6] = [
    (0, Step::UP),
    (0, Step::RIGHT),
    (0, Step::DOWN),
    (0, Step::LEFT),
    (-1, Step::new(0, 0)),
    (1, Step::new(0, 0)),
];

/// The places `(layer, pos)` of a box, for a search in three dimensions. Its cells fit a
/// `Vec<Grid<T>>`. Made by [`Shape::layers`].
#[derive(Clone, Copy, Debug)]
pub struct Layers {
    shape: Shape,
    count: usize,
}

impl Shape {
    /// `count` layers of this shape.
    ///
    /// ```
    /// use cp_grid::{FACES, Pos, Shape, bfs};
    ///
    /// let cube = Shape::square(3).layers(3);
    /// let paths = bfs(cube, [(0, Pos::ORIGIN)], FACES, |place, face| cube.step(place, face));
    /// assert_eq!(paths.distance((2, Pos::new(2, 2))), Some(6));
    /// ```
    pub fn layers(self, count: usize) -> Layers {
        Layers { shape: self, count }
    }
}

impl Layers {
    /// Where a change of layer and a step lead, if that is inside.
    #[inline]
    pub fn step(
        self,
        (layer, pos): (usize, Pos),
        (by, step): (isize, Step),
    ) -> Option<(usize, Pos)> {
        let layer = layer.checked_add_signed(by).filter(|&layer| layer < self.count)?;
        Some((layer, self.shape.step(pos, step)?))
    }

    /// Every place, a layer at a time.
    ///
    /// ```
    /// # use cp_grid::{Pos, Shape};
    /// assert!(Shape::square(1).layers(2).places().eq([(0, Pos::ORIGIN), (1, Pos::ORIGIN)]));
    /// ```
    pub fn places(self) -> impl Iterator<Item = (usize, Pos)> + Clone {
        (0..self.count).flat_map(move |layer| self.shape.positions().map(move |pos| (layer, pos)))
    }
}

impl Space for Layers {
    type State = (usize, Pos);

    fn size(self) -> usize {
        self.shape.area().saturating_mul(self.count)
    }

    #[inline]
    fn index(self, (layer, pos): (usize, Pos)) -> usize {
        if layer >= self.count {
            beyond("layer", layer, self.count);
        }
        layer * self.shape.area() + self.shape.offset(pos)
    }

    #[inline]
    fn state(self, index: usize) -> (usize, Pos) {
        (index / self.shape.area(), self.shape.state(index % self.shape.area()))
    }
}
