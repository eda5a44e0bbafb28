//! A workspace to run the judge in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::running::{DEADLINE, Running};

pub struct Workspace {
    pub root: PathBuf,
    _turn: Option<Turn>,
}

/// The use of a folder in which an earlier test may have built proconio, which takes a while.
struct Turn(usize);

/// The folders that nobody is using.
static FREE: Mutex<Vec<usize>> = Mutex::new(Vec::new());

impl Turn {
    fn take() -> Turn {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        Turn(FREE.lock().unwrap().pop().unwrap_or_else(|| MADE.fetch_add(1, Ordering::Relaxed)))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        FREE.lock().unwrap().push(self.0);
    }
}

/// What one command did.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Workspace {
    /// The one that this test is in.
    pub fn ours() -> Workspace {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().into();
        Workspace { root, _turn: None }
    }

    /// A folder with nothing but what Cargo and the bundler have built in it earlier.
    fn cleared(name: &str) -> Workspace {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("judge").join(name);
        fs::create_dir_all(&root).unwrap();
        let paths = fs::read_dir(&root).unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|it| !it.ends_with("target")).chain([root.join("target/cp-judge")])
        {
            let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
        }
        Workspace { root, _turn: None }
    }

    /// One with no members.
    pub fn empty(name: &str) -> Workspace {
        let workspace = Workspace::cleared(name);
        workspace.write("Cargo.toml", "[workspace]\nmembers = ['crates/*']\nresolver = '2'\n");
        workspace
    }

    fn with_crates_built() -> Workspace {
        let turn = Turn::take();
        Workspace { root: Workspace::cleared(&format!("built-{}", turn.0)).root, _turn: Some(turn) }
    }

    /// One that `cp-judge init` has made.
    pub fn initialised() -> Workspace {
        let workspace = Workspace::with_crates_built();
        assert_eq!(workspace.run(&["init"]).status, 0);
        // Our versions are the ones that are downloaded.
        workspace.write("Cargo.lock", &Workspace::ours().read("Cargo.lock"));
        workspace
    }

    /// One that is laid out like ours, with our library and versions.
    pub fn like_ours() -> Workspace {
        let (workspace, ours) = (Workspace::with_crates_built(), Workspace::ours());
        let manifest = ours.read("Cargo.toml").replace(", \"tools/*\"", "");
        let prefix = format!("path = \"{}/", ours.root.display()).replace('\\', "/");
        workspace.write("Cargo.toml", &manifest.replace("path = \"", &prefix));
        workspace.write("Cargo.lock", &ours.read("Cargo.lock"));
        workspace.add_problem("echo", "", ECHO);
        workspace
    }

    pub fn add_problem(&self, name: &str, settings: &str, source: &str) {
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '2021'\n[package.metadata.judge]\n{settings}"
        );
        self.write(&format!("crates/{name}/Cargo.toml"), &manifest);
        self.write(&format!("crates/{name}/src/main.rs"), source);
    }

    /// One with the problem `p`: its solution and brute force as bodies for [`reading`], its shape
    /// and its samples. An empty brute force or shape is left out.
    pub fn with_a_pair(
        name: &str,
        [solution, brute]: [&str; 2],
        shape: &str,
        samples: &[[&str; 2]],
    ) -> Workspace {
        let workspace = Workspace::empty(name);
        workspace.add_problem("p", "time-limit-ms = 60000", &reading(solution));
        if !brute.is_empty() {
            workspace.write("crates/p/examples/brute.rs", &reading(brute));
        }
        if !shape.is_empty() {
            workspace.write("crates/p/p.shape", shape);
        }
        for (number, [input, answer]) in (1..).zip(samples) {
            workspace.add_sample(&format!("p/{number}"), input, answer);
        }
        workspace
    }

    /// A search of so many `trials` on the problem `p`.
    pub fn stress(&self, trials: u32, flags: &[&str]) -> Ran {
        self.run(
            &[&["stress", "p", "--seed", "1", "--trials", &trials.to_string()], flags].concat(),
        )
    }

    /// The input of the first case that a search has saved for `p`.
    pub fn found(&self) -> Option<String> {
        fs::read_to_string(self.root.join("samples/p/stress1.in")).ok()
    }

    /// `case` is `PROBLEM/NAME`.
    pub fn add_sample(&self, case: &str, input: &str, expected: &str) {
        self.write(&format!("samples/{case}.in"), input);
        self.write(&format!("samples/{case}.out"), expected);
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Writes a shell script in `scratch/bin`. Returns a `PATH` that starts with that folder.
    #[cfg(unix)]
    pub fn add_command(&self, name: &str, script: &str) -> String {
        let (folder, draft) = (self.root.join("scratch/bin"), format!("scratch/bin/{name}.sh"));
        self.write(&draft, &format!("#!/bin/sh\n{script}\n"));
        // If we wrote it ourselves, another test's child might still hold it open when it is run.
        let installed =
            Command::new("install").arg(self.root.join(draft)).arg(folder.join(name)).status();
        assert!(installed.unwrap().success());
        format!("{}:{}", folder.display(), std::env::var("PATH").unwrap())
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cp-judge"));
        command.args(arguments).current_dir(&self.root).env("CARGO_NET_OFFLINE", "true");
        if self.root != Workspace::ours().root {
            command.env("CARGO_TARGET_DIR", self.root.join("target"));
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.run_on("", arguments)
    }

    /// With `input` on its standard input.
    pub fn run_on(&self, input: &str, arguments: &[&str]) -> Ran {
        let mut running = self.start(arguments);
        running.type_in(input);
        running.finish()
    }

    /// Those of `cp-judge test` with these arguments.
    pub fn verdicts(&self, arguments: &[&str]) -> Vec<String> {
        self.run(&[&["test", "--json"], arguments].concat()).verdicts()
    }

    pub fn start(&self, arguments: &[&str]) -> Running {
        Running::start(self.command(arguments))
    }
}

pub const ECHO: &str =
    r#"fn main() { print!("{}", std::io::read_to_string(std::io::stdin()).unwrap()) }"#;

/// A program with no crates, for which `next()` reads a number. Its body starts on line 5.
pub fn reading(body: &str) -> String {
    format!(
        "fn main() {{
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = text.split_whitespace();
    let mut next = || words.next().unwrap().parse::<i64>().unwrap();
    {body}
}}
"
    )
}

/// A program that prints `text`.
pub fn prints(text: impl std::fmt::Display) -> String {
    format!("fn main() {{ println!(\"{text}\"); }}\n")
}

impl Ran {
    /// Of `--json`.
    pub fn rows(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn verdicts(&self) -> Vec<String> {
        self.rows().iter().map(|row| row["verdict"].as_str().unwrap().to_owned()).collect()
    }

    /// Each phrase may be on either stream.
    #[track_caller]
    pub fn assert_says(&self, status: i32, phrases: &[&str]) {
        let says = |phrase: &&str| self.stdout.contains(phrase) || self.stderr.contains(phrase);
        assert!(self.status == status && phrases.iter().all(says), "{self:#?}");
    }

    #[track_caller]
    pub fn assert_fails_with(&self, words: &str) {
        assert!(self.status == 1 && self.stderr.contains(words), "{self:#?}");
    }
}

/// The deadline only keeps a failure from hanging.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < DEADLINE, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}
