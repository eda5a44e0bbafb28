//! A local judge: verdicts, small counter-examples, new problems, pictures and benchmarks.
//!
//! It runs your own code with your own rights. It is no sandbox.

mod arena;
mod cases;
mod cli;
mod commands;
mod explain;
mod import;
mod interrupt;
mod judging;
mod keyboard;
mod kit;
mod problem;
mod program;
mod project;
mod referee;
mod report;
mod run;
mod score;
mod search;
mod shape;
mod solution;
mod submit;
mod text;
mod verdict;
mod watch;
mod watchlist;
mod wire;

pub use cli::main;

/// For this package's benchmark. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::shape::{Extreme, Shape};
}
