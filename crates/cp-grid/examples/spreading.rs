//! Spreading from many sources: each day, ripe tomatoes (1) ripen the green ones (0) beside
//! them, and -1 is an empty place. Prints the days until all are ripe, or -1.
//!
//! Input:
//! ```text
//! 2 5
//! 1 0 0 0 1
//! 0 -1 0 -1 0
//! ```
//! Output:
//! ```text
//! 3
//! ```

use cp_grid::{SIDES, Scanner, Shape, bfs, int};

fn main() {
    let mut scanner = Scanner::stdin();
    let [height, width] = ["the height", "the width"].map(|name| scanner.read(int(name, 1..=1000)));
    let tomatoes = scanner.grid(Shape { height, width }, int("a tomato", -1..=1));

    let days = bfs(tomatoes.shape(), tomatoes.find_all(1), SIDES, |pos, step| {
        tomatoes.step(pos, step).filter(|&next| tomatoes[next] == 0)
    });
    let last = tomatoes.find_all(0).try_fold(0, |last, pos| Some(days.distance(pos)?.max(last)));
    println!("{}", last.map_or(-1, i64::from));
}
