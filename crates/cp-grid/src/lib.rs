//! Grids, searches and fast checked input for competitive programming.
//!
//! ```
//! use cp_grid::{Pos, SIDES, Scanner, Shape, bfs, int};
//! use proconio::input;
//!
//! let mut scanner = Scanner::new("2 3\n.#.\n...\n".as_bytes()); // or `Scanner::stdin()`
//! input! {
//!     from &mut scanner,
//!     height: with int("the height", 1..=1000),
//!     width: with int("the width", 1..=1000),
//! }
//! let maze = scanner.char_grid(Shape { height, width }, ".#");
//!
//! let paths = bfs(maze.shape(), [Pos::ORIGIN], SIDES, |pos, step| {
//!     maze.step(pos, step).filter(|&next| maze[next] == '.')
//! });
//! assert_eq!(paths.distance(Pos::new(0, 2)), Some(4));
//! ```
//!
//! | To | Use |
//! |---|---|
//! | read numbers, character maps and digit maps | [`Scanner`], [`int`] |
//! | store, print, turn and flip a grid | [`Grid`], [`Shape`], [`Pos`] |
//! | move | [`SIDES`], [`DIAGONALS`], [`KING`], [`KNIGHT`], or any array of [`Step`]s |
//! | find shortest paths | [`bfs`], [`zero_one_bfs`], [`dijkstra`] |
//! | search with a key, fuel or a direction | the same, over [`Shape::with_states`] |
//! | allow some move only k times | [`RationedMoves`] |
//! | find the longest increasing path | [`Slopes`] |
//! | find connected regions | [`Regions`] |
//! | sum rectangles | [`PrefixSums`] |
//!
//! Nothing here recurses, so the size of the stack never matters.

mod geometry;
mod grid;
mod input;
mod prefix_sums;
mod search;
mod transform;
mod vectors;

pub use geometry::{DIAGONALS, KING, KNIGHT, Pos, SIDES, Shape, Step};
pub use grid::Grid;
pub use input::{Int, Integer, Scanner, int, refuse};
pub use prefix_sums::PrefixSums;
pub use search::{
    Paths, RationedMoves, Regions, Slopes, Space, StateSpace, bfs, dijkstra, zero_one_bfs,
};
