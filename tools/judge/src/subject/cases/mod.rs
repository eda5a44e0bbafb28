//! Test cases on disk.

mod author;
mod layouts;
mod pattern;
mod shape_file;
mod store;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::support::bundler::atomic;
use anyhow::{Context, Result, ensure};
pub use author::Author;
pub use layouts::{Found, natural_order};
pub use pattern::Pattern;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
pub use shape_file::{COUNTER_EXAMPLE, ShapeFile, is_counter_example};
pub use store::{Folder, Store};

use crate::support::{text, watchlist};

pub const MAX_FILE_BYTES: u64 = 256 << 20;
const SMALL_BYTES: u64 = 1 << 20;
/// The line between the input and the answer of a case that is typed.
pub const ANSWER_MARK: &str = "---";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    pub name: String,
    pub input: String,
    pub expected: Option<String>,
}

/// A case that is not read yet, so that only one need be in memory at a time.
#[derive(Debug)]
pub enum Stored {
    Files(CaseFiles),
    /// One that stands in a suite, and so is read already.
    Inline(Case),
}

#[derive(Debug)]
pub struct CaseFiles {
    pub name: String,
    pub input: PathBuf,
    /// There may be two, as with `1.out` and `1.ans`.
    pub answers: Vec<PathBuf>,
}

impl Stored {
    pub fn name(&self) -> &str {
        match self {
            Stored::Files(CaseFiles { name, .. }) | Stored::Inline(Case { name, .. }) => name,
        }
    }

    /// Whether it is small enough to learn from, and to give to a brute force.
    pub fn is_small(&self) -> bool {
        match self {
            Stored::Files(files) => files.input.metadata().is_ok_and(|it| it.len() <= SMALL_BYTES),
            Stored::Inline(_) => true,
        }
    }

    /// Also returns a note for the user, if there is one.
    pub fn load(&self) -> Result<(Case, Option<String>)> {
        match self {
            Stored::Files(files) => files.load(),
            Stored::Inline(case) => Ok((case.clone(), None)),
        }
    }
}

impl CaseFiles {
    fn load(&self) -> Result<(Case, Option<String>)> {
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

impl Case {
    /// An input and, after the last line `---`, its answer. An input may well have such a line too.
    pub fn from_typed(text: &str) -> Case {
        let text = clean(text.to_owned());
        let lines = Vec::from_iter(text.lines());
        let mark = lines.iter().rposition(|line| line.trim() == ANSWER_MARK);
        let join = |lines: &[&str]| match lines.join("\n").trim_end_matches('\n') {
            "" => String::new(),
            text => format!("{text}\n"),
        };
        let expected = mark.map(|at| join(&lines[at + 1..])).filter(|answer| !answer.is_empty());
        Case { name: String::new(), input: join(&lines[..mark.unwrap_or(lines.len())]), expected }
    }
}

pub fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    read.map_err(Into::into)
        .and_then(|_| decode(&bytes))
        .with_context(|| format!("cannot read {}", text::path(path)))
}

/// The text as a judge would store it. A byte order mark may say that it is UTF-16.
pub fn decode(bytes: &[u8]) -> Result<String> {
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "it is over {} MiB", MAX_FILE_BYTES >> 20);
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!is_malformed, "it is not valid {}; save it as UTF-8", encoding.name());
    Ok(clean(text.into_owned()))
}

/// With no byte order mark, and with LF at every line's end.
pub fn clean(text: String) -> String {
    if !text.starts_with('\u{feff}') && !text.contains('\r') {
        return text;
    }
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// A hash that is the same in every release, and so may be stored.
pub fn fingerprint(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().take(16).map(|byte| format!("{byte:02x}")).collect()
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
    watchlist::accept(&path);
    Ok(path)
}
