//! Everything that is learnt from Cargo: packages, features, build scripts and edition lints.

mod check;
mod graph;
pub(crate) mod unnamed;
mod workspace;

pub(crate) use check::{check, provided_libraries};
pub(crate) use graph::{Crate, CrateId, Graph, Role, cfgs_in};
pub use workspace::Workspace;
