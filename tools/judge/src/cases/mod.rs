//! Test cases on disk.

mod layouts;
mod store;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cp_bundle::internal::atomic;
pub use layouts::{Found, files_in, find};
pub use store::Store;

use crate::text;

const MAX_FILE_MIB: u64 = 256;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: String,
    pub expected: Option<String>,
}

/// A case that is not read yet, so that only one need be in memory at a time.
#[derive(Debug)]
pub struct Stored {
    pub name: String,
    pub input: PathBuf,
    /// There may be two, as with `1.out` and `1.ans`.
    pub answers: Vec<PathBuf>,
}

impl Stored {
    /// Also returns a note for the user, if there is one.
    pub fn load(&self) -> Result<(Case, Option<String>)> {
        let has_ending = |path: &Path, end: &str| {
            path.extension().is_some_and(|own| own.eq_ignore_ascii_case(end))
        };
        let mut answers = self.answers.clone();
        answers.sort_by_key(|path| !has_ending(path, "ans"));
        let (expected, mut note) = (answers.first().map(|path| read(path)).transpose()?, None);
        for other in answers.iter().skip(1) {
            if Some(read(other)?.trim_end()) != expected.as_deref().map(str::trim_end) {
                let both = format!("{} and {}", text::path(&answers[0]), text::path(other));
                // Kattis's `.out` is for the statement, and some editors keep the last output there.
                ensure!(
                    has_ending(&answers[0], "ans") && has_ending(other, "out"),
                    "{both} disagree; remove one"
                );
                note = Some(format!("{both} differ, and the first is taken as the answer"));
            }
        }
        Ok((Case { name: self.name.clone(), input: read(&self.input)?, expected }, note))
    }
}

/// The text as a judge would store it: with no byte order mark, and no CR at line ends.
pub fn read(path: &Path) -> Result<String> {
    let unreadable = || format!("cannot read {}", text::path(path));
    let size = fs::metadata(path).with_context(unreadable)?.len();
    ensure!(size <= MAX_FILE_MIB << 20, "{} is over {MAX_FILE_MIB} MiB", text::path(path));
    Ok(clean(fs::read_to_string(path).with_context(unreadable)?))
}

pub fn clean(text: String) -> String {
    let is_clean = !text.starts_with('\u{feff}') && !text.contains('\r');
    if is_clean { text } else { text.trim_start_matches('\u{feff}').replace("\r\n", "\n") }
}

/// Saves `case` as `{stem}1`, `{stem}2` or the first such name that is free. Returns its `.in` file.
pub fn save(folder: &Path, stem: &str, case: &Case) -> Result<PathBuf> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", text::path(folder)))?;
    let taken = Vec::from_iter(
        fs::read_dir(folder)?
            .flatten()
            .filter_map(|entry| Some(entry.path().file_stem()?.to_string_lossy().to_lowercase())),
    );
    let name = (1..).map(|number| format!("{stem}{number}")).find(|name| !taken.contains(name));
    let path = folder.join(name.expect("the numbers never end")).with_extension("in");
    // If we are stopped in between, an input with no answer does no harm.
    atomic::create(&path, &case.input)?;
    if let Some(expected) = &case.expected {
        atomic::create(&path.with_extension("out"), expected)?;
    }
    Ok(path)
}
