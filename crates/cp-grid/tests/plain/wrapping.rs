//! The example `wrapping`, without cp-grid.

use proconio::{input, marker::Isize1};

fn main() {
    input! { height: usize, width: usize, n: usize, k: usize }
    input! { mut clouds: [(Isize1, Isize1); n], winds: [(char, isize); k] }

    let mut rain = vec![vec![0; width]; height];
    for (letter, distance) in winds {
        let side = "URDL".find(letter).unwrap();
        for (row, col) in &mut clouds {
            *row = (*row + [-1, 0, 1, 0][side] * distance).rem_euclid(height as isize);
            *col = (*col + [0, 1, 0, -1][side] * distance).rem_euclid(width as isize);
            rain[*row as usize][*col as usize] += 1;
        }
    }
    for row in rain {
        println!("{}", Vec::from_iter(row.iter().map(i32::to_string)).join(" "));
    }
}
