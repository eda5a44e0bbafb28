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

/// The numbers from 1 along one path that turns at random: round the walls of a random maze.
///
/// # Panics
/// If `side` is odd.
pub fn winding(side: usize, rng: &mut Rng) -> Grid<usize> {
    assert!(side.is_multiple_of(2), "the side is odd");
    // A room is four cells, and is joined to the neighbour that was entered last before it.
    let rooms = labyrinth(side / 2, rng);
    let parent = |room: Pos| {
        let earlier = rooms.neighbors(room, SIDES).filter(|&other| rooms[other] < rooms[room]);
        earlier.max_by_key(|&other| rooms[other])
    };
    let (mut order, mut pos) = (Grid::filled(Shape::square(side), 0), Pos::ORIGIN);
    for count in 1..=side * side {
        order[pos] = count;
        let (room, corner) =
            (Pos::new(pos.row / 2, pos.col / 2), [[0, 1], [3, 2]][pos.row % 2][pos.col % 2]);
        let has_door = rooms
            .step(room, SIDES[corner])
            .is_some_and(|next| parent(next) == Some(room) || parent(room) == Some(next));
        pos = order
            .step(pos, SIDES[(corner + usize::from(!has_door)) % 4])
            .expect("the path stays inside");
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_winding_path_visits_every_cell() {
        assert_eq!(
            cp_grid::Slopes::new(&winding(12, &mut Rng::with_seed(1)), SIDES).longest_climb(),
            144
        );
    }

    #[test]
    fn snake_and_spiral_number_every_cell_along_one_path() {
        assert_eq!(snake(3).cells(), [1, 2, 3, 6, 5, 4, 7, 8, 9]);
        assert_eq!(spiral(3).cells(), [1, 2, 3, 8, 9, 4, 7, 6, 5]);
        assert_eq!(spiral(4).cells(), [1, 2, 3, 4, 12, 13, 14, 5, 11, 16, 15, 6, 10, 9, 8, 7]);
    }
}
