//! Sliding pieces: the board is tilted up, right, down or left, and each marble (`o`) rolls until
//! it meets the edge, a wall or another marble.
//!
//! Input:
//! ```text
//! 3 4
//! o.#o
//! .o..
//! o..o
//! RD
//! ```
//! Output:
//! ```text
//! ..#o
//! ...o
//! .ooo
//! ```

use cp_grid::{Grid, Step};
use proconio::{input, marker::Chars};

fn main() {
    input! { height: usize, width: usize, rows: [Chars; height], tilts: Chars }
    let mut board = Grid::try_from(rows).unwrap();

    for step in tilts.into_iter().filter_map(Step::from_letter) {
        for _ in 0..height + width {
            for pos in board.shape().positions() {
                match board.step(pos, step) {
                    Some(next) if (board[pos], board[next]) == ('o', '.') => board.swap(pos, next),
                    _ => {}
                }
            }
        }
    }
    println!("{}", board.display(""));
}
