//! Which brute force gave the answer of a saved counter-example.
//!
//! The hidden file `.stress1.json` stands beside `stress1.in`. It holds a hash of the case, so an
//! edit by the user makes the answer theirs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Case, CaseFiles, Stored, fingerprint};
use crate::run::program::Program;
use crate::support::bundler::{atomic, read_json};
use crate::support::watchlist;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Author {
    /// Its command line, without folders.
    pub name: String,
    /// A hash of the files that this names, and of its libraries.
    version: String,
}

#[derive(Serialize, Deserialize)]
struct Signature {
    brute: Author,
    case: String,
}

impl Author {
    pub fn of(program: &Program, libraries: Vec<PathBuf>) -> Author {
        let paths = program.files().chain(libraries);
        let files = Vec::from_iter(paths.filter_map(|path| fs::read(path).ok()));
        Author {
            name: Vec::from_iter(program.file_names()).join(" "),
            version: fingerprint(files.concat()),
        }
    }

    /// Notes that it gave the answer of `case`, whose input is the file `input`.
    pub fn sign(&self, input: &Path, case: &Case) -> Result<()> {
        let signature = Signature { brute: self.clone(), case: hash(case) };
        atomic::replace(&signature_file(input), serde_json::to_string_pretty(&signature)?)
    }
}

impl Stored {
    /// Nothing unless a brute force gave the answer, and the case is as it was then.
    pub fn author(&self) -> Option<Author> {
        let Stored::Files(files) = self else { return None };
        let signature: Signature = read_json(&signature_file(&files.input))?;
        (signature.case == hash(&self.load().ok()?.0)).then_some(signature.brute)
    }

    /// Removes its files. An answer with no input would be an error, so the input goes last.
    pub fn remove(&self) -> Result<()> {
        let Stored::Files(CaseFiles { input, answers, .. }) = self else { return Ok(()) };
        let _ = fs::remove_file(signature_file(input));
        Ok(answers.iter().chain([input]).try_for_each(fs::remove_file)?)
    }

    /// Replaces the answer, or removes it. Call it only on a case that has an [`Stored::author`].
    pub fn answer_anew(&self, case: &Case, author: &Author) -> Result<()> {
        let Stored::Files(CaseFiles { input, answers, .. }) = self else { return Ok(()) };
        let usual =
            input.extension().is_some_and(|end| end == "in").then(|| input.with_extension("out"));
        let Some(file) = answers.first().cloned().or(usual) else { return Ok(()) };
        match &case.expected {
            Some(answer) => atomic::replace(&file, answer)?,
            None => answers.iter().try_for_each(fs::remove_file)?,
        }
        watchlist::accept(&file);
        author.sign(input, case)
    }
}

fn hash(case: &Case) -> String {
    fingerprint(format!("{}\0{}", case.input, case.expected.as_deref().unwrap_or_default()))
}

fn signature_file(input: &Path) -> PathBuf {
    let name = format!(".{}.json", input.file_stem().unwrap_or_default().display());
    // Other tools take every file of a folder `in` for an input.
    let folder_of_inputs = input.parent().filter(|folder| folder.ends_with("in"));
    folder_of_inputs.unwrap_or(input).with_file_name(name)
}
