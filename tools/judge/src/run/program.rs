//! Something to run: a command line, or a source file that is still to be built.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

const MOST_SOURCE_BYTES: u64 = 256 << 10;

/// A command line, run without a shell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    words: Vec<String>,
    folder: Option<PathBuf>,
    variables: BTreeMap<String, String>,
}

impl FromStr for Program {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        // On Windows a backslash is part of a path, and escapes nothing.
        let line = if cfg!(windows) { &line.replace('\\', r"\\") } else { line };
        let words = shlex::split(line).filter(|words| !words.is_empty());
        let words = words.ok_or("the command is empty, or has an unclosed quote")?;
        Ok(Program { words, folder: None, variables: BTreeMap::new() })
    }
}

impl Program {
    pub fn at(path: &Path) -> Program {
        Program { words: Vec::new(), folder: None, variables: BTreeMap::new() }.with_path(path)
    }

    /// A command line from a manifest, which runs in that package's `folder`.
    pub fn from_setting(line: &str, folder: &Path) -> Result<Program> {
        let program = line.parse::<Program>().map_err(|error| anyhow!("{line:?}: {error}"))?;
        Ok(program.in_folder(folder))
    }

    pub fn with_argument(mut self, word: impl Into<String>) -> Program {
        self.words.push(word.into());
        self
    }

    pub fn with_words(self, change: impl Fn(&str) -> String) -> Program {
        Program { words: self.words.iter().map(|word| change(word)).collect(), ..self }
    }

    pub fn with_path(self, path: &Path) -> Program {
        self.with_argument(path.to_string_lossy())
    }

    pub fn with_variable(mut self, name: &str, value: &str) -> Program {
        self.variables.insert(name.to_owned(), value.to_owned());
        self
    }

    pub fn with_variables(mut self, variables: &BTreeMap<String, String>) -> Program {
        self.variables.extend(variables.clone());
        self
    }

    pub fn variables(&self) -> &BTreeMap<String, String> {
        &self.variables
    }

    pub fn in_folder(self, folder: &Path) -> Program {
        Program { folder: Some(folder.to_owned()), ..self }
    }

    pub fn name(&self) -> &str {
        &self.words[0]
    }

    /// The file with that `ending` that it names in place of a command, if it does.
    pub fn source_file(&self, ending: &str) -> Option<PathBuf> {
        self.name().ends_with(ending).then(|| self.path_of(self.name()))
    }

    /// The same words, given to `interpreter`.
    pub fn run_by(mut self, interpreter: &str) -> Program {
        self.words.insert(0, interpreter.to_owned());
        self
    }

    /// The same arguments and folder, for what was built from its source file.
    pub fn built_as(mut self, binary: &Path) -> Program {
        self.words[0] = binary.to_string_lossy().into_owned();
        self
    }

    /// Those of its words that name a file.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.words.iter().map(|word| self.path_of(word)).filter(|path| path.is_file())
    }

    /// The text of the small text files that it names, such as a script.
    pub fn source_text(&self) -> String {
        let is_small =
            |path: &PathBuf| path.metadata().is_ok_and(|it| it.len() <= MOST_SOURCE_BYTES);
        self.files()
            .filter(is_small)
            .filter_map(|path| std::fs::read_to_string(path).ok())
            .collect()
    }

    /// Each word, with the file that it would name.
    pub fn words_as_paths(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        self.words.iter().map(|word| (word.as_str(), self.path_of(word)))
    }

    /// The last step of each word, by which an interpreter may name itself or its script.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.words.iter().filter_map(|word| Path::new(word).file_name()?.to_str())
    }

    fn path_of(&self, word: &str) -> PathBuf {
        self.folder.as_deref().unwrap_or(Path::new("")).join(word)
    }

    pub fn command(&self) -> Command {
        // Platforms disagree on which folder a relative path starts from.
        // And on Windows, people expect `a.exe` to be found in the folder that they are in.
        let file = self.path_of(self.name());
        let is_path =
            self.name().contains(std::path::is_separator) || cfg!(windows) && file.is_file();
        let mut command =
            Command::new(if is_path { Path::new(".").join(file) } else { self.name().into() });
        command.args(&self.words[1..]).env_remove("RUST_BACKTRACE").envs(&self.variables);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}
