//! Sums of rectangles: the largest sum of any k × k square, where k follows the grid.
//!
//! Input:
//! ```text
//! 3 4
//! 1 -2 3 0
//! 4 5 -6 7
//! 0 8 9 -1
//! 2
//! ```
//! Output:
//! ```text
//! 17
//! ```

use cp_grid::{Pos, PrefixSums, Scanner, Shape, int};

fn main() {
    let mut scanner = Scanner::stdin();
    let [height, width] = ["the height", "the width"].map(|name| scanner.read(int(name, 1..=1000)));
    let values = scanner.grid(Shape { height, width }, int("a value", i32::MIN..=i32::MAX));
    let k = scanner.read(int("the side k", 1..=height.min(width)));

    let sums = PrefixSums::<i64>::new(&values);
    let corners = Shape { height: height - k + 1, width: width - k + 1 }.positions();
    let richest = corners.map(|Pos { row, col }| sums.sum(row..row + k, col..col + k)).max();
    println!("{}", richest.expect("the square fits"));
}
