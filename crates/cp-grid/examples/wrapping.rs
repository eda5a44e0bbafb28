//! A board that wraps around: clouds, given by row and column from 1, drift together by each wind
//! (a letter and a distance), and rain where they stop. Prints the rain on every cell.
//!
//! Input:
//! ```text
//! 2 3 2 2
//! 1 1
//! 2 3
//! L 4
//! U 1
//! ```
//! Output:
//! ```text
//! 0 1 1
//! 0 1 1
//! ```

use cp_grid::{Grid, Pos1, Shape, Step};
use proconio::input;

fn main() {
    input! { height: usize, width: usize, n: usize, k: usize }
    input! { mut clouds: [Pos1; n], winds: [(char, isize); k] }

    let mut rain = Grid::filled(Shape { height, width }, 0);
    for (letter, distance) in winds {
        let wind = Step::from_letter(letter).unwrap() * distance;
        for cloud in &mut clouds {
            *cloud = rain.wrapping_step(*cloud, wind);
            rain[*cloud] += 1;
        }
    }
    println!("{}", rain.display(" "));
}
