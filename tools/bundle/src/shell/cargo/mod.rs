//! Everything that is learnt from Cargo: problems, packages, features and build scripts.

mod binaries;
mod build;
mod compete;
mod describe;
mod freshness;
mod graph;
mod packages;
mod prebuilt;
mod settings;
mod tree;
mod workspace;

pub use binaries::Binary;
pub(crate) use build::CargoBuild;
pub use freshness::Freshness;
pub(crate) use graph::{Features, Resolved};
pub(crate) use prebuilt::Prebuilt;
pub(crate) use settings::LocalSettings;
pub use workspace::Workspace;
