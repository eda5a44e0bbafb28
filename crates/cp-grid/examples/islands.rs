//! Counting islands: land (1) joins across corners too. Prints how many, and the largest size.
//!
//! Input:
//! ```text
//! 3 5
//! 11001
//! 00101
//! 10000
//! ```
//! Output:
//! ```text
//! 3 3
//! ```

use cp_grid::{KING, Regions, Scanner, Shape, int};

fn main() {
    let mut scanner = Scanner::stdin();
    let [height, width] = ["the height", "the width"].map(|name| scanner.read(int(name, 1..=1000)));
    let map = scanner.digit_grid(Shape { height, width });

    let islands = Regions::of_cells(map.shape(), KING, |pos| map[pos] == 1);
    println!("{} {}", islands.count(), islands.sizes().iter().max().unwrap_or(&0));
}
