//! Everything that is learnt from Cargo: problems, packages, features and build scripts.

mod binaries;
mod describe;
mod freshness;
mod graph;
mod packages;
mod prebuilt;
mod workspace;

pub use binaries::Binary;
pub use freshness::Freshness;
pub(crate) use graph::{Features, Resolved};
pub(crate) use prebuilt::Prebuilt;
pub use workspace::Workspace;
