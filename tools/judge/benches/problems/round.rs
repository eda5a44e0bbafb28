//! Playing one problem as a contestant would: paste the statement, test, and search.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use cp_shape::Shape;

use crate::folder::Folder;

/// How the heading of a question starts, in a search and in a test.
const QUESTIONS: [&str; 2] = ["? p: ", "if the statement allows"];

/// What came of looking for a failure. An input is known if it was shown or kept whole.
pub enum Search {
    Quiet,
    Question(Option<String>),
    Failure(Option<String>),
    FailsASample,
    Error,
}

/// A package with the problem's samples.
pub struct Round<'a> {
    folder: &'a Folder,
    root: PathBuf,
    said: String,
}

impl<'a> Round<'a> {
    pub fn start(folder: &'a Folder, root: PathBuf) -> Round<'a> {
        let _ = fs::remove_dir_all(&root);
        ["src", "samples/p"].iter().for_each(|it| fs::create_dir_all(root.join(it)).unwrap());
        fs::write(
            root.join("Cargo.toml"),
            "[workspace]\n[package]\nname = 'p'\nedition = '2021'\n",
        )
        .unwrap();
        // It is never built, but a guess reads the solution's `input!`.
        fs::write(root.join("src/main.rs"), folder.text("source.rs").unwrap_or_default()).unwrap();
        for file in folder.sample_files() {
            fs::copy(&file, root.join("samples/p").join(file.file_name().unwrap())).unwrap();
        }
        Round { folder, root, said: String::new() }
    }

    /// Returns whether it succeeded, and all that it said.
    fn judge(&mut self, arguments: &[&str]) -> (bool, String) {
        let judge = std::env::var("CP_JUDGE").unwrap_or(env!("CARGO_BIN_EXE_cp-judge").to_owned());
        let mut command = Command::new(judge);
        let output = command
            .args(arguments)
            .current_dir(&self.root)
            .env_remove("CARGO_TARGET_DIR")
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        self.said += &said;
        fs::write(self.root.join("said.txt"), &self.said).unwrap();
        (output.status.success(), said)
    }

    pub fn guess(&mut self, is_from_the_samples: bool) -> Option<Shape> {
        let statement = self.folder.path.join("statement.txt");
        let pasted = ["shape", "p", "--statement", statement.to_str().unwrap()];
        self.judge(&pasted[..if is_from_the_samples { 2 } else { 4 }]);
        Shape::parse(&fs::read_to_string(self.root.join("p.shape")).ok()?).ok()
    }

    pub fn stress(&mut self, solution: &str, brute: Option<&str>, seconds: &str) -> Search {
        let search = [
            "stress",
            "p",
            "--run",
            solution,
            "--seed",
            "1",
            "--seconds",
            seconds,
            "--save",
            "found",
        ];
        let brute = brute.map_or(vec!["--no-brute"], |brute| vec!["--brute", brute]);
        let (has_passed, said) = self.judge(&[&search[..], &brute].concat());
        match (has_passed, fs::read_to_string(self.root.join("found/stress1.in"))) {
            _ if said.contains(": its case ") => Search::FailsASample,
            (false, Ok(input)) => Search::Failure(Some(input)),
            (false, Err(_)) => Search::Error,
            (true, _) if QUESTIONS.iter().any(|it| said.contains(it)) => {
                Search::Question(self.input_in(&said))
            }
            (true, _) => Search::Quiet,
        }
    }

    /// With no `other` solution to compare with, the largest inputs are run too.
    pub fn test_and_stress(
        &mut self,
        solution: &str,
        other: Option<&str>,
        seconds: &str,
    ) -> Search {
        let search = self.stress(solution, other, seconds);
        if other.is_some() || !matches!(search, Search::Quiet | Search::Question(_)) {
            return search;
        }
        match self.judge(&["test", "p", "--run", solution]) {
            (false, said) if said.contains("(largest/") => Search::Failure(self.input_in(&said)),
            (false, _) => Search::FailsASample,
            (true, said) if QUESTIONS.iter().any(|it| said.contains(it)) => {
                Search::Question(self.input_in(&said))
            }
            (true, _) => search,
        }
    }

    /// The first input that is named by its file, or else the first that is shown.
    fn input_in(&self, said: &str) -> Option<String> {
        let first = said.split("\n? ").find(|part| part.contains("  input:\n"))?;
        if let Some((_, rest)) = first.split_once("input is in ") {
            return fs::read_to_string(self.root.join(rest.lines().next()?)).ok();
        }
        let lines =
            first.split_once("  input:\n")?.1.lines().map_while(|line| line.strip_prefix("    "));
        Some(lines.map(|line| format!("{line}\n")).collect())
    }
}
