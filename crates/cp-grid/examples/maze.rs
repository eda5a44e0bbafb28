//! A maze: draws a shortest way from `S` to `G`.
//!
//! Input:
//! ```text
//! 3 5
//! S#..G
//! .#.#.
//! ...#.
//! ```
//! Output:
//! ```text
//! 8
//! S#**G
//! *#*#.
//! ***#.
//! ```

use cp_grid::{SIDES, Scanner, Shape, bfs, int};

fn main() {
    let mut scanner = Scanner::stdin();
    let [height, width] = ["the height", "the width"].map(|name| scanner.read(int(name, 1..=1000)));
    let mut maze = scanner.char_grid(Shape { height, width }, ".#SG");

    let paths = bfs(maze.shape(), maze.find_all('S'), SIDES, |pos, step| {
        maze.step(pos, step).filter(|&next| maze[next] != '#')
    });
    let Some(route) = maze.find_all('G').find_map(|goal| paths.route(goal)) else {
        return println!("-1");
    };
    for &pos in &route[1..route.len() - 1] {
        maze[pos] = '*';
    }
    println!("{}\n{}", route.len() - 1, maze.display(""));
}
