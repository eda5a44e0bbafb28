//! A cheapest path: the least sum of tolls between opposite corners, both included.
//!
//! Input:
//! ```text
//! 3 3
//! 1 9 1
//! 1 9 1
//! 1 2 1
//! ```
//! Output:
//! ```text
//! 6
//! ```

use cp_grid::{Pos, SIDES, Scanner, Shape, dijkstra, int};

fn main() {
    let mut scanner = Scanner::stdin();
    let [height, width] = ["the height", "the width"].map(|name| scanner.read(int(name, 1..=1000)));
    let tolls = scanner.grid(Shape { height, width }, int("a toll", 0..=1_000_000_000));

    let paths = dijkstra(tolls.shape(), [Pos::ORIGIN], SIDES, |pos, step| {
        tolls.step(pos, step).map(|next| (next, tolls[next]))
    });
    let rest = paths.distance(tolls.shape().bottom_right()).expect("every cell can be reached");
    println!("{}", tolls[Pos::ORIGIN] + rest);
}
