//! Keeping Cargo from reusing what it should not.
//!
//! Cargo rebuilds when a source is newer than its last build. A file that is moved into place, or
//! a link that is pointed elsewhere, can be different and yet older. So we note what each build was
//! made from, and have Cargo forget a package whose files have changed behind its back.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Workspace;
use super::workspace::output_of;
use crate::disk::{Inputs, atomic, modified};

/// What one Cargo command last built from.
#[derive(Default, Serialize, Deserialize)]
pub struct Freshness {
    /// The local sources.
    pub inputs: Inputs,
    /// The names of their packages.
    pub packages: Vec<String>,
    /// What was built. The user's own Cargo may have built it again since.
    pub product: PathBuf,
}

impl Freshness {
    /// Call it before the build. `place` has the arguments that choose its profile and folder.
    pub fn restore(workspace: &Workspace, record: &Path, place: &[String]) -> Result<()> {
        let last = fs::read(record).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let last: Freshness = last.unwrap_or_default();
        let built = modified(record).max(modified(&last.product));
        if last.inputs.changed().any(|path| modified(path) <= built) {
            for package in &last.packages {
                let mut cargo = workspace.cargo();
                // It fails for a package that has left the workspace, which then needs no cleaning.
                let _ = output_of(cargo.args(["clean", "--package", package]).args(place));
            }
        }
        Ok(())
    }

    /// Call it after the build.
    pub fn save(&self, record: &Path) -> Result<()> {
        fs::create_dir_all(record.with_file_name(""))?;
        atomic::replace(record, serde_json::to_string(self)?)
    }
}
