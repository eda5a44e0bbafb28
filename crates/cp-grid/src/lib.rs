//! Grids, searches and fast checked input for competitive programming.
//!
//! ```
//! use cp_grid::{Pos, SIDES, Scanner, Shape, bfs, int};
//!
//! let mut scanner = Scanner::new("2 3\n.#.\n...\n".as_bytes()); // or `Scanner::stdin()`
//! let height = scanner.read(int("the height", 1..=1000));
//! let width = scanner.read(int("the width", 1..=1000));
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
//! | use what `input!` reads | `Grid::try_from(rows)`, [`Pos`], [`Pos1`] |
//! | store, change, print, turn and flip a grid | [`Grid`], [`Shape`], [`Pos`] |
//! | move | [`SIDES`], [`DIAGONALS`], [`KING`], [`KNIGHT`], or any array of [`Step`]s |
//! | turn, scale and wrap a move | [`Step`], [`Grid::wrapping_step`] |
//! | find shortest paths | [`bfs`], [`zero_one_bfs`], [`dijkstra`] |
//! | search with a key, fuel or a direction | the same, over [`Shape::with_states`] |
//! | search in three dimensions | the same, over [`Shape::layers`] with [`FACES`] |
//! | find the nearest of several goals | [`Paths::nearest`], [`Paths::reached`] |
//! | allow some move only k times | [`RationedMoves`] |
//! | find the longest increasing path | [`Slopes`] |
//! | find connected regions | [`Regions`] |
//! | sum rectangles | [`PrefixSums`] |
//!
//! Nothing here recurses, so the size of the stack never matters.

mod edit;
mod geometry;
mod grid;
mod input;
mod prefix_sums;
mod search;
mod step;
mod transform;
mod vectors;

pub use geometry::{DIAGONALS, KING, KNIGHT, Pos, SIDES, Shape, Step};
pub use grid::{Grid, RaggedRows};
pub use input::{Int, Integer, Pos1, Scanner, int, refuse};
pub use prefix_sums::PrefixSums;
pub use search::{
    FACES, Layers, Paths, RationedMoves, Regions, Slopes, Space, StateSpace, bfs, dijkstra,
    zero_one_bfs,
};
