//! Turns a Cargo binary and its dependencies into one small file that bare `rustc` compiles, and
//! confirms that it compiles to the same code.
//!
//! ```no_run
//! let workspace = cp_bundle::Workspace::open(None)?;
//! let bundle = cp_bundle::bundle(&workspace, &cp_bundle::Options::default())?;
//! println!("{}", bundle.text);
//! # anyhow::Ok(())
//! ```
//!
//! `ARCHITECTURE.md`, in the repository, describes the stages.

mod assemble;
mod attempt;
mod cargo;
mod clipboard;
mod confirm;
mod disk;
mod edition;
mod files;
mod graph;
mod ids;
mod judge;
mod limits;
mod link;
mod load;
mod machines;
mod macros;
mod maker;
mod names;
mod output;
mod pending;
mod pipeline;
mod print;
mod progress;
mod prune;
mod reference;
mod review;
mod rustc;
mod settle;
mod spinner;
mod strategy;
mod syntax;
mod tighten;
mod tree;
mod warnings;

pub use cargo::Workspace;
pub use judge::Judge;
pub use output::Bundle;
pub use pipeline::{Options, bundle};

/// What `cp-judge` shares with the bundler. Like all that is hidden from the documentation, it is
/// no part of the public interface, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::cargo::{Binary, Freshness};
    pub use crate::confirm::FILE_NAME;
    pub use crate::disk::{
        Inputs, Scratch, atomic, canonical, digest, files_under, modified, read_dependencies,
        read_json,
    };
    pub use crate::output::{Facts, Owner, Place};
    pub use crate::pipeline::Job;
    pub use crate::progress::Progress;
    pub use crate::rustc::BrokenCompiler;
    pub use crate::spinner::spinner;
}

#[cfg(test)]
mod fixture;
