//! Test cases on disk: `NAME.in`, with `NAME.out` or `NAME.ans`.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

pub use crate::kit::protocol::Example as Case;

const MAX_FILE_MIB: u64 = 256;
const ANSWER_EXTENSIONS: [&str; 2] = ["out", "ans"];

/// The cases in `folder`, by name. A folder that does not exist has none.
pub fn load(folder: &Path) -> Result<Vec<Case>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| format!("cannot read {}", folder.display()))?,
    };
    let mut inputs = BTreeSet::new();
    for entry in entries {
        let path = entry?.path();
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let extension = path.extension().unwrap_or_default();
        // An answer with no input is reported, since its case would otherwise go unjudged.
        if !is_hidden && ["in", "out", "ans"].iter().any(|known| extension == *known) {
            inputs.insert(path.with_extension("in"));
        }
    }
    let mut inputs = Vec::from_iter(inputs);
    // This puts `9` before `10`.
    inputs.sort_by_cached_key(|path| {
        let name = name_of(path);
        (name.trim_end_matches(|symbol: char| symbol.is_ascii_digit()).to_owned(), name.len(), name)
    });
    inputs.iter().map(|path| load_one(path)).collect()
}

fn name_of(input: &Path) -> String {
    input.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn load_one(input: &Path) -> Result<Case> {
    let paths = ANSWER_EXTENSIONS.map(|extension| input.with_extension(extension));
    let answers: Vec<String> =
        paths.iter().filter(|path| path.exists()).map(|path| read(path)).collect::<Result<_>>()?;
    let expected = match &answers[..] {
        [] => bail!("{} has no .out or .ans file beside it", input.display()),
        [out, ans] if out.trim_end() != ans.trim_end() => {
            bail!("{} and {} disagree; remove one", paths[0].display(), paths[1].display())
        }
        [first, ..] => first.clone(),
    };
    Ok(Case { name: name_of(input), input: read(input)?, expected })
}

/// The text as a judge would store it: with no byte order mark, and no CR at line ends.
pub fn read(path: &Path) -> Result<String> {
    let unreadable = || format!("cannot read {}", path.display());
    let size = fs::metadata(path).with_context(unreadable)?.len();
    ensure!(size <= MAX_FILE_MIB << 20, "{} is over {MAX_FILE_MIB} MiB", path.display());
    Ok(clean(&fs::read_to_string(path).with_context(unreadable)?))
}

pub fn clean(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// Saves `case` as `{stem}1`, `{stem}2` or the first such name that is free. Returns its `.in` file.
pub fn save(folder: &Path, stem: &str, case: &Case) -> Result<PathBuf> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let is_free = |path: &PathBuf| {
        ["in", "out", "ans"]
            .iter()
            .all(|extension| path.with_extension(extension).symlink_metadata().is_err())
    };
    let path = (1..)
        .map(|number| folder.join(format!("{stem}{number}.in")))
        .find(is_free)
        .expect("the numbers never end");
    create(&path.with_extension("out"), &case.expected)?;
    create(&path, &case.input)?;
    Ok(path)
}

/// Writes a new file atomically, and never replaces one.
pub fn create(path: &Path, text: &str) -> Result<()> {
    let written = staged(path, text).and_then(|file| Ok(file.persist_noclobber(path)?));
    written.map(drop).with_context(|| format!("cannot create {}", path.display()))
}

/// Writes a file atomically.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    let written = staged(path, text).and_then(|file| Ok(file.persist(path)?));
    written.map(drop).with_context(|| format!("cannot write {}", path.display()))
}

fn staged(path: &Path, text: &str) -> io::Result<tempfile::NamedTempFile> {
    // Opening it ourselves gives the file the usual permissions, not a temporary file's.
    let folder = std::path::absolute(path)?.with_file_name("");
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    Ok(file)
}
