//! Turning and flipping: in how many different ways can a tile be laid, face up or down?
//!
//! Input:
//! ```text
//! 2 3
//! ##.
//! .##
//! ```
//! Output:
//! ```text
//! 4
//! ```

use std::collections::HashSet;
use std::iter::successors;

use cp_grid::{Scanner, Shape, int};

fn main() {
    let mut scanner = Scanner::stdin();
    let [height, width] = ["the height", "the width"].map(|name| scanner.read(int(name, 1..=1000)));
    let tile = scanner.char_grid(Shape { height, width }, ".#");

    let turns = successors(Some(tile), |tile| Some(tile.rotated_clockwise())).take(4);
    let ways: HashSet<_> = turns.flat_map(|tile| [tile.flipped_left_right(), tile]).collect();
    println!("{}", ways.len());
}
