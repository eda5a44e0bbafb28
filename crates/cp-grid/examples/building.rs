//! A search in three dimensions: the fewest moves through a building, floor by floor, from `S` to
//! the nearest exit `E`, or -1.
//!
//! Input:
//! ```text
//! 2 2 3
//! S#E
//! .##
//! #..
//! ..#
//! ```
//! Output:
//! ```text
//! 6
//! ```

use cp_grid::{FACES, Scanner, Shape, bfs, int};

fn main() {
    let mut scanner = Scanner::stdin();
    let [floors, height, width] = [(); 3].map(|()| scanner.read(int("a size", 1..=100)));
    let shape = Shape { height, width };
    let map = Vec::from_iter((0..floors).map(|_| scanner.char_grid(shape, ".#SE")));

    let (building, at) = (shape.layers(floors), |(floor, pos): (usize, _)| map[floor][pos]);
    let starts = building.places().filter(|&place| at(place) == 'S');
    let paths = bfs(building, starts, FACES, |place, face| {
        building.step(place, face).filter(|&next| at(next) != '#')
    });
    let exit = paths.nearest(|place| at(place) == 'E');
    println!("{}", exit.map_or(-1, |(_, moves)| i64::from(moves)));
}
