//! Connected regions.

use crate::{Grid, Pos, Shape, Step};

const NO_REGION: u32 = u32::MAX;

/// The connected regions of a grid, numbered from 0 in the reading order of their first cells.
///
/// ```
/// use cp_grid::{Grid, KING, Pos, Regions, SIDES, Shape};
///
/// let map = Grid::from_vec(Shape::square(2), "#..#".chars().collect());
/// let islands = Regions::of_cells(map.shape(), SIDES, |pos| map[pos] == '#');
/// assert_eq!(islands.sizes(), [1, 1]);
/// assert_eq!(islands.label(Pos::new(1, 1)), Some(1));
/// assert_eq!(islands.label(Pos::new(0, 1)), None);
///
/// let colors = Regions::of_links(map.shape(), KING, |from, to| map[from] == map[to]);
/// assert_eq!(colors.count(), 2);
/// ```
///
/// # Constraints
/// Moves and links are symmetric: what leads from one cell to another also leads back.
/// There are fewer than 2³² cells.
///
/// # Complexity
/// O(cells · moves) to build, and O(1) for each question.
#[derive(Clone, Debug)]
pub struct Regions {
    labels: Grid<u32>,
    sizes: Vec<usize>,
}

impl Regions {
    /// Groups the cells for which `belongs` holds. The others are in no region.
    #[inline]
    pub fn of_cells<const N: usize>(
        shape: Shape,
        moves: [Step; N],
        belongs: impl Fn(Pos) -> bool,
    ) -> Self {
        Self::flood(shape, moves, &belongs, |_, to| belongs(to))
    }

    /// Groups all cells. Two that are a move apart are joined if `linked` holds for them.
    #[inline]
    pub fn of_links<const N: usize>(
        shape: Shape,
        moves: [Step; N],
        linked: impl Fn(Pos, Pos) -> bool,
    ) -> Self {
        Self::flood(shape, moves, |_| true, linked)
    }

    /// The number of regions.
    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The number of cells in each region.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The region that `pos` is in, if any.
    ///
    /// # Panics
    /// If `pos` is outside the grid.
    #[track_caller]
    pub fn label(&self, pos: Pos) -> Option<usize> {
        (self.labels[pos] != NO_REGION).then(|| self.labels[pos] as usize)
    }

    #[inline]
    fn flood<const N: usize>(
        shape: Shape,
        moves: [Step; N],
        belongs: impl Fn(Pos) -> bool,
        linked: impl Fn(Pos, Pos) -> bool,
    ) -> Self {
        let mut labels = vec![NO_REGION; shape.area()];
        let (mut sizes, mut pending) = (Vec::new(), Vec::new());
        for row in 0..shape.height {
            for first in (0..shape.width).map(|col| Pos::new(row, col)) {
                if !belongs(first) || labels[shape.offset(first)] != NO_REGION {
                    continue;
                }
                let (label, mut size) = (sizes.len() as u32, 0);
                labels[shape.offset(first)] = label;
                pending.push(first);
                while let Some(pos) = pending.pop() {
                    size += 1;
                    for step in moves {
                        let Some(next) = shape.step(pos, step) else { continue };
                        if linked(pos, next) && labels[shape.offset(next)] == NO_REGION {
                            labels[shape.offset(next)] = label;
                            pending.push(next);
                        }
                    }
                }
                sizes.push(size);
            }
        }
        Regions { labels: Grid::from_vec(shape, labels), sizes }
    }
}
