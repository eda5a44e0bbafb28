//! The example `robot`, without cp-grid.

use proconio::{input, marker::Chars};

fn main() {
    input! { height: usize, width: usize, mut room: [Chars; height], orders: Chars }

    let arrow =
        |at: usize| Some((at / width, at % width, "^>v<".find(room[at / width][at % width])?));
    let (mut row, mut col, mut heading) = (0..height * width).find_map(arrow).unwrap();
    for order in orders {
        room[row][col] = '*';
        match order {
            'L' => heading = (heading + 3) % 4,
            'R' => heading = (heading + 1) % 4,
            _ => {
                let r = row.wrapping_add_signed([-1, 0, 1, 0][heading]);
                let c = col.wrapping_add_signed([0, 1, 0, -1][heading]);
                if r < height && c < width && room[r][c] != '#' {
                    (row, col) = (r, c);
                }
            }
        }
    }
    room[row][col] = '*';
    for row in room {
        println!("{}", String::from_iter(row));
    }
}
