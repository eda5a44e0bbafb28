//! The example `sliding`, without cp-grid.

use proconio::{input, marker::Chars};

fn main() {
    input! { height: usize, width: usize, mut board: [Chars; height], tilts: Chars }

    for side in tilts.into_iter().filter_map(|tilt| "URDL".find(tilt)) {
        for _ in 0..height + width {
            for row in 0..height {
                for col in 0..width {
                    let r = row.wrapping_add_signed([-1, 0, 1, 0][side]);
                    let c = col.wrapping_add_signed([0, 1, 0, -1][side]);
                    if r < height && c < width && (board[row][col], board[r][c]) == ('o', '.') {
                        (board[row][col], board[r][c]) = ('.', 'o');
                    }
                }
            }
        }
    }
    for row in board {
        println!("{}", String::from_iter(row));
    }
}
