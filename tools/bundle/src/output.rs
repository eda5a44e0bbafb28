//! A finished bundle, and what can be done with it.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::rustc::Rustc;

/// One source file for a judge.
#[derive(Debug)]
pub struct Bundle {
    /// The file.
    pub text: String,
    /// One line: its size against the judge's limit, and each crate's share.
    pub summary: String,
    /// What the user should know before submitting it.
    pub warnings: Vec<String>,
    /// The sources, included files and manifests that it was made from.
    pub inputs: Vec<PathBuf>,
    /// Whether it may depend on more: on a local build script, or on an environment variable.
    pub has_other_inputs: bool,
    /// The root files of the workspace's other targets.
    pub(crate) protected: Vec<PathBuf>,
    pub(crate) rustc: Rustc,
}

impl Bundle {
    /// Writes it to `path` atomically, unless that would replace one of the user's source files.
    pub fn save(&self, path: &Path) -> Result<()> {
        let failed = || format!("cannot write {}", path.display());
        let target = match path.canonicalize() {
            Ok(existing) => {
                ensure!(
                    !self.is_source(&existing),
                    "{} is a source file of the workspace, so it is left alone",
                    path.display()
                );
                ensure!(existing.is_file(), "{} is not a regular file", path.display());
                existing
            }
            Err(_) => std::path::absolute(path).with_context(failed)?,
        };
        // Opening it ourselves gives the file the usual permissions, not a temporary file's.
        let folder = target.parent().with_context(failed)?;
        let mut file = tempfile::Builder::new()
            .make_in(folder, |path| std::fs::File::create_new(path))
            .with_context(failed)?;
        file.write_all(self.text.as_bytes()).with_context(failed)?;
        file.persist(target).with_context(failed)?;
        Ok(())
    }

    /// Besides what was read, whatever is under `src` and the like counts: a module of tests, say.
    fn is_source(&self, path: &Path) -> bool {
        let is_in_source_folder = |root: &PathBuf| {
            let folder = root.parent().filter(|folder| !folder.join("Cargo.toml").exists());
            folder.is_some_and(|folder| path.starts_with(folder))
        };
        let roots: Vec<_> =
            self.protected.iter().filter_map(|root| root.canonicalize().ok()).collect();
        self.inputs
            .iter()
            .chain(&roots)
            .any(|input| input.canonicalize().is_ok_and(|input| input == path))
            || roots.iter().any(is_in_source_folder)
            || path.ends_with("Cargo.toml")
            || path.ends_with("Cargo.lock")
    }

    /// Compiles it to `program` with the judge's edition and flags.
    pub fn compile(&self, program: &Path) -> Result<()> {
        let report = self.rustc.build(&self.text, &std::path::absolute(program)?)?;
        if let Some(error) = report.errors().next() {
            bail!("{}", error.rendered.as_ref().unwrap_or(&error.message));
        }
        Ok(())
    }
}
