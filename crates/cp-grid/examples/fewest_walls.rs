//! Moves that cost 0 or 1: the fewest walls (`#`) to break between opposite corners.
//!
//! Input:
//! ```text
//! 3 4
//! .#..
//! ###.
//! .##.
//! ```
//! Output:
//! ```text
//! 1
//! ```

use cp_grid::{Pos, SIDES, Scanner, Shape, int, zero_one_bfs};

fn main() {
    let mut scanner = Scanner::stdin();
    let [height, width] = ["the height", "the width"].map(|name| scanner.read(int(name, 1..=1000)));
    let map = scanner.char_grid(Shape { height, width }, ".#");

    let paths = zero_one_bfs(map.shape(), [Pos::ORIGIN], SIDES, |pos, step| {
        map.step(pos, step).map(|next| (next, u32::from(map[next] == '#')))
    });
    println!("{}", paths.distance(map.shape().bottom_right()).expect("every cell can be reached"));
}
