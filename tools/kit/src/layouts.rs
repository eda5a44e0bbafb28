//! Orders of a square's cells that make long paths, for large inputs.

use cp_grid::{Grid, Pos, SIDES, Shape};

use crate::Rng;

/// The numbers from 1, left to right on even rows and back on odd ones.
pub fn snake(side: usize) -> Grid<usize> {
    Grid::from_fn(Shape::square(side), |Pos { row, col }| {
        row * side + if row % 2 == 0 { col + 1 } else { side - col }
    })
}

/// The numbers from 1, clockwise from the top-left cell to the middle.
pub fn spiral(side: usize) -> Grid<usize> {
    Grid::from_fn(Shape::square(side), |Pos { row, col }| {
        let ring = row.min(col).min(side - 1 - row.max(col));
        let (length, along) = (side - 2 * ring, row + col - 2 * ring);
        let outside = side * side - length * length;
        outside + 1 + if row <= col { along } else { 4 * (length - 1) - along }
    })
}

/// The numbers from 1, in the order of a random depth-first walk: long paths that turn at random.
pub fn labyrinth(side: usize, rng: &mut Rng) -> Grid<usize> {
    let mut order = Grid::filled(Shape::square(side), 0);
    let (mut pending, mut count) = (vec![Pos::ORIGIN], 0);
    while let Some(pos) = pending.pop() {
        if order[pos] == 0 {
            count += 1;
            order[pos] = count;
            let mut steps = SIDES;
            rng.shuffle(&mut steps);
            pending.extend(order.neighbors(pos, steps));
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snake_and_spiral_number_every_cell_along_one_path() {
        assert_eq!(snake(3).cells(), [1, 2, 3, 6, 5, 4, 7, 8, 9]);
        assert_eq!(spiral(3).cells(), [1, 2, 3, 8, 9, 4, 7, 6, 5]);
        assert_eq!(spiral(4).cells(), [1, 2, 3, 4, 12, 13, 14, 5, 11, 16, 15, 6, 10, 9, 8, 7]);
    }
}
