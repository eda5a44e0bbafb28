//! Searches, none of which recurses.

mod layers;
mod paths;
mod peeling;
mod rationed;
mod regions;
mod shortest;
mod slopes;
mod space;
mod table;
mod wave;

pub use layers::{FACES, Layers};
pub use paths::Paths;
pub use rationed::RationedMoves;
pub use regions::Regions;
pub use shortest::{bfs, dijkstra, zero_one_bfs};
pub use slopes::Slopes;
pub use space::{Space, StateSpace};
