//! One problem's folder.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const VALIDATOR: &str = "validator.py";

pub struct Folder {
    pub name: String,
    pub path: PathBuf,
}

/// A version manager's shim would take longer to start than a small input takes to solve.
fn python() -> String {
    std::env::var("PYTHON").unwrap_or("python3".to_owned())
}

fn listing(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.sort();
    paths
}

impl Folder {
    pub fn all_in(parent: &Path) -> Vec<Folder> {
        let folders = listing(parent).into_iter().filter(|path| path.is_dir());
        let named =
            |path: PathBuf| Folder { name: path.file_name().unwrap().display().to_string(), path };
        let all = Vec::from_iter(folders.map(named));
        assert!(!all.is_empty(), "{} has no folder of a problem", parent.display());
        all
    }

    pub fn text(&self, file: &str) -> Option<String> {
        fs::read_to_string(self.path.join(file)).ok()
    }

    pub fn sample_files(&self) -> impl Iterator<Item = PathBuf> {
        listing(&self.path)
            .into_iter()
            .filter(|it| it.extension().is_some_and(|end| end == "in" || end == "out"))
    }

    pub fn samples(&self) -> Vec<String> {
        inputs_in(&self.path)
    }

    pub fn legal_inputs(&self) -> Vec<String> {
        inputs_in(&self.path.join("legal"))
    }

    /// The command for `ROLE.py`, `ROLE.cpp`, or a program called `ROLE`.
    pub fn program(&self, role: &str) -> Option<String> {
        let mut files =
            [".py", ".cpp", ""].into_iter().map(|end| self.path.join(format!("{role}{end}")));
        let file = files.find(|file| file.is_file())?;
        let quoted = shlex::try_quote(file.to_str()?).ok()?;
        Some(if file.extension().is_some_and(|end| end == "py") {
            format!("{} {quoted}", python())
        } else {
            quoted.into()
        })
    }

    pub fn has_a_validator(&self) -> bool {
        self.path.join(VALIDATOR).exists()
    }

    /// Nothing if there is no validator.
    pub fn is_legal(&self, input: &str) -> Option<bool> {
        let mut command = self.has_a_validator().then(|| Command::new(python()))?;
        command.arg(self.path.join(VALIDATOR)).stdin(Stdio::piped()).stderr(Stdio::null());
        let mut validator = command.spawn().expect("Python starts");
        // It may well stop before it has read everything.
        let _ = validator.stdin.take().expect("it is piped").write_all(input.as_bytes());
        Some(validator.wait().ok()?.success())
    }
}

fn inputs_in(folder: &Path) -> Vec<String> {
    let inputs =
        listing(folder).into_iter().filter(|it| it.extension().is_some_and(|end| end == "in"));
    inputs.map(|path| fs::read_to_string(path).unwrap()).collect()
}
