//! A robot that turns: it starts at the arrow, and obeys `L` and `R` (turn) and `F` (forward, unless
//! a wall or the edge is ahead). Prints its tracks.
//!
//! Input:
//! ```text
//! 3 4
//! .#..
//! ....
//! ^..#
//! FRFFLFRFF
//! ```
//! Output:
//! ```text
//! .#**
//! ***.
//! *..#
//! ```

use cp_grid::{Grid, Step};
use proconio::{input, marker::Chars};

fn main() {
    input! { height: usize, _: usize, rows: [Chars; height], orders: Chars }
    let mut room = Grid::try_from(rows).unwrap();

    let arrow = |pos| Some((pos, Step::from_letter(room[pos])?));
    let (mut pos, mut heading) = room.positions().find_map(arrow).unwrap();
    for order in orders {
        room[pos] = '*';
        match order {
            'L' => heading = heading.turned_left(),
            'R' => heading = heading.turned_right(),
            _ => pos = room.step(pos, heading).filter(|&next| room[next] != '#').unwrap_or(pos),
        }
    }
    room[pos] = '*';
    println!("{}", room.display(""));
}
