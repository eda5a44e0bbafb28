//! A copy of a crate, moved to another edition by rustc's own fixes.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::unit::Built;
use crate::core::confirm::with_quotes_blank;
use crate::core::graph::{Crate, Edition};
use crate::shell::disk::canonical;
use crate::shell::edition::{Lint, Migration, with_old_patterns};

/// Where the absolute `path` goes in a copy of the disk under `folder`.
pub fn inside(folder: &Path, path: &Path) -> PathBuf {
    let is_step = |part: &Component| !matches!(part, Component::Prefix(_) | Component::RootDir);
    folder.join(PathBuf::from_iter(path.components().filter(is_step)))
}

/// A crate as it was written, and compiled with the lints for its move.
pub struct Original<'a> {
    pub built: Built,
    /// The macros of std, such as `line`, whose calls the copy has a constant for.
    pub blanked: &'a [&'a str],
}

impl Original<'_> {
    /// Copies its files into `folder`, with its fixes. Every line keeps its number.
    pub fn copy(&self, krate: &Crate, folder: &Path) -> Result<()> {
        let migration =
            Migration::from_lints(self.built.lints.iter().cloned().map(Lint::on_one_line));
        for path in &self.built.sources {
            let mut bytes = fs::read(path)?;
            if path.extension().is_some_and(|end| end == "rs")
                && let Ok(text) = str::from_utf8(&bytes)
            {
                let fixed =
                    migration.edits.get(&canonical(path)).and_then(|edits| edits.apply(text));
                let mut text = fixed.map_or(text.to_owned(), |(fixed, _)| fixed);
                if krate.edition < Edition::E2021 {
                    text = with_old_patterns(&text);
                }
                bytes = with_quotes_blank(&text, self.blanked).into_bytes();
            }
            let copy = inside(folder, path);
            fs::create_dir_all(copy.with_file_name(""))?;
            fs::write(copy, bytes)?;
        }
        Ok(())
    }
}
