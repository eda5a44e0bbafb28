//! Turns a Cargo binary and its dependencies into one small file that bare `rustc` compiles.
//!
//! The stages, one module each:
//!
//! | Module | Job |
//! |---|---|
//! | `cargo` | asks Cargo for the crates, their features, and what their build scripts make |
//! | `edition` | carries each crate's meaning over to the judge's edition |
//! | `load` | reads the crates into one `tree`, by way of `syntax`, `settle` and `macros` |
//! | `names` | resolves paths |
//! | `prune` | finds what is used |
//! | `link` | makes the crates modules of one crate |
//! | `print` | lays the text out |
//! | `assemble` | lets `rustc` narrow the pruning down, and check the result |
//!
//! The library serves `cp-bundle` and `cp-judge`. Their command lines are the stable interface.

mod assemble;
mod cargo;
mod clipboard;
mod disk;
mod edition;
mod files;
mod graph;
mod ids;
mod judge;
mod limits;
mod link;
mod load;
mod macros;
mod names;
mod output;
mod pipeline;
mod print;
mod prune;
mod review;
mod rustc;
mod settle;
mod syntax;
mod tree;

pub use cargo::Workspace;
pub use judge::Judge;
pub use output::Bundle;
pub use pipeline::{Options, bundle};

#[cfg(test)]
mod fixture;
