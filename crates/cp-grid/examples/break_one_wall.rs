//! Breaking one wall: the fewest steps between opposite corners, through at most one wall (1).
//!
//! Input:
//! ```text
//! 5 3
//! 000
//! 110
//! 000
//! 111
//! 000
//! ```
//! Output:
//! ```text
//! 6
//! ```

use cp_grid::{Pos, SIDES, Scanner, Shape, bfs, int};

fn main() {
    let mut scanner = Scanner::stdin();
    let [height, width] = ["the height", "the width"].map(|name| scanner.read(int(name, 1..=1000)));
    let walls = scanner.digit_grid(Shape { height, width });

    // The extra state is the number of walls broken so far.
    let paths =
        bfs(walls.shape().with_states(2), [(Pos::ORIGIN, 0)], SIDES, |(pos, broken), step| {
            let next = walls.step(pos, step)?;
            let broken = broken + usize::from(walls[next]);
            (broken <= 1).then_some((next, broken))
        });
    let goal = walls.shape().bottom_right();
    let fewest = (0..2).filter_map(|broken| paths.distance((goal, broken))).min();
    println!("{}", fewest.map_or(-1, i64::from));
}
