//! Small Cargo workspaces, written as one text.
//!
//! | Line | Begins |
//! |---|---|
//! | `//- NAME [EDITION] [DEPENDENCY…]` | the root file of a package; `app` is the binary |
//! | `//- NAME/PATH` | another file |
//! | `//+ TEXT` | one more line of the last package's manifest, after its dependencies |

#![allow(dead_code)] // Each test uses its own part.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Project {
    folder: tempfile::TempDir,
    /// Where Cargo and the bundler build, if not in the project.
    target: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn from_text(text: &str) -> Project {
        let workspace = "[workspace]\nmembers = ['app']\nresolver = '2'\n";
        let mut files = BTreeMap::from([("Cargo.toml".to_owned(), workspace.to_owned())]);
        let (mut file, mut manifest) = ("README".to_owned(), "Cargo.toml".to_owned());
        for line in text.lines() {
            if let Some(more) = line.strip_prefix("//+ ") {
                *files.get_mut(&manifest).unwrap() += &format!("{more}\n");
            } else if let Some(header) = line.strip_prefix("//- ") {
                let mut words = header.split_whitespace().peekable();
                let name = words.next().unwrap();
                if name.contains('/') {
                    file = name.to_owned();
                    continue;
                }
                let edition = words.next_if(|word| word.starts_with("20")).unwrap_or("2021");
                let paths: String =
                    words.map(|name| format!("{name} = {{ path = '../{name}' }}\n")).collect();
                file = format!("{name}/src/{}.rs", if name == "app" { "main" } else { "lib" });
                manifest = format!("{name}/Cargo.toml");
                let package =
                    format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '{edition}'");
                files.insert(manifest.clone(), format!("{package}\n[dependencies]\n{paths}"));
            } else {
                *files.entry(file.clone()).or_default() += &format!("{line}\n");
            }
        }
        let project = Project { folder: tempfile::tempdir().unwrap(), target: None };
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn copied_from(source: &Path) -> Project {
        let project = Project { folder: tempfile::tempdir().unwrap(), target: None };
        for path in
            walkdir::WalkDir::new(source).into_iter().map(|entry| entry.unwrap().into_path())
        {
            if path.is_file() {
                project.write(path.strip_prefix(source).unwrap(), fs::read(&path).unwrap());
            }
        }
        project
    }

    /// Makes it build where the earlier tests of this thread have, so that proconio and its like
    /// are built only once.
    pub fn with_crates_built(self) -> Project {
        thread_local!(static TARGET: tempfile::TempDir = tempfile::tempdir().unwrap());
        Project { target: Some(TARGET.with(|folder| folder.path().to_owned())), ..self }
    }

    pub fn path(&self, inside: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(inside)
    }

    pub fn write(&self, inside: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(&inside).parent().unwrap()).unwrap();
        fs::write(self.path(inside), content).unwrap();
    }

    pub fn read(&self, inside: &str) -> String {
        fs::read_to_string(self.path(inside)).unwrap()
    }

    /// Runs it in the project, on `input.txt` if there is one.
    pub fn run(&self, command: &mut Command) -> Ran {
        let input = fs::File::open(self.path("input.txt")).map_or(Stdio::null(), Stdio::from);
        let output = command
            .current_dir(self.folder.path())
            .env_remove("CARGO_TARGET_DIR")
            .envs(self.target.as_ref().map(|folder| ("CARGO_TARGET_DIR", folder)))
            .stdin(input)
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code(), stdout, stderr }
    }

    pub fn bundle(&self, arguments: &[&str]) -> Ran {
        self.run(Command::new(env!("CARGO_BIN_EXE_cp-bundle")).args(arguments))
    }

    pub fn cargo_output(&self) -> String {
        let mut cargo = Command::new(env!("CARGO"));
        // Like a release build in all that a program can see, and quicker.
        cargo.args([
            "run",
            "--quiet",
            "--release",
            "--config=profile.release.opt-level=0",
            "--package=app",
        ]);
        self.run(cargo.env("RUSTFLAGS", "-Awarnings")).succeeded().stdout
    }

    /// Compiles `source` with bare `rustc`, and runs it.
    pub fn output_of(&self, source: &str, edition: &str) -> String {
        self.write("alone/Main.rs", source);
        let mut rustc = Command::new("rustc");
        rustc.args([
            "-Cdebug-assertions=off",
            "--edition",
            edition,
            "--out-dir=alone",
            "alone/Main.rs",
        ]);
        self.run(&mut rustc).succeeded();
        self.run(&mut Command::new(self.path("alone/Main"))).succeeded().stdout
    }
}

impl Ran {
    #[track_caller]
    pub fn succeeded(self) -> Ran {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn assert_refused_with(&self, words: &[&str]) {
        assert!(
            self.status == Some(1) && self.stdout.is_empty(),
            "it was not refused: {}",
            self.stderr
        );
        assert!(
            words.iter().all(|words| self.stderr.contains(words)),
            "{words:?} in {}",
            self.stderr
        );
    }
}
