//! Everything that is learnt from Cargo: packages, features, build scripts and edition lints.

mod check;
mod describe;
mod graph;
mod workspace;

pub(crate) use check::{check, provided_libraries};
pub(crate) use graph::cfgs_in;
pub use workspace::Workspace;
