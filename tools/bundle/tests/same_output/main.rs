//! A bundle prints what the Cargo build prints, and holds nothing named `UNUSED_MARKER`.
//!
//! The programs are the workspaces in `corpus/`, the texts in `cases/`, and generated ones. A text
//! may have a line `// judge: NAME`, and a line `// refused: WORDS` if it must be refused.

mod generated;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};
use support::Project;

const MAX_MINIFIED_BYTES: usize = 65_535;

fn main() {
    let trial = |name: String, test: Box<dyn FnOnce() + Send>| {
        Trial::test(name, || {
            test();
            Ok(())
        })
    };
    let name = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let mut trials = Vec::new();
    for folder in listing("corpus").into_iter().filter(|path| path.is_dir()) {
        trials.push(trial(
            format!("corpus::{}", name(&folder)),
            Box::new(move || corpus_case(&folder)),
        ));
    }
    for file in listing("cases") {
        let text = fs::read_to_string(&file).unwrap();
        trials.push(trial(format!("cases::{}", name(&file)), Box::new(move || text_case(&text))));
    }
    // `SEEDS=500 cargo test generated` looks further.
    for seed in 0..std::env::var("SEEDS").map_or(8, |count| count.parse().unwrap()) {
        trials.push(trial(
            format!("generated::{seed}"),
            Box::new(move || text_case(&generated::workspace(seed))),
        ));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn listing(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder));
    let mut paths: Vec<_> = entries.unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// A workspace with a crate of edition 2024 goes to a judge of that edition.
fn corpus_case(folder: &Path) {
    let project = Project::copied_from(folder);
    let is_newest = |entry: walkdir::DirEntry| {
        entry.file_name() == "Cargo.toml"
            && fs::read_to_string(entry.path()).unwrap().contains("\"2024\"")
    };
    let has_newest = walkdir::WalkDir::new(folder).into_iter().flatten().any(is_newest);
    assert_prints(
        &project,
        if has_newest { "library-checker" } else { "generic" },
        &project.read("expected.txt"),
    );
}

fn text_case(text: &str) {
    let setting = |key: &str| text.lines().find_map(|line| line.strip_prefix(key));
    let (project, judge) = (Project::from_text(text), setting("// judge: ").unwrap_or("generic"));
    let expected = project.cargo_output();
    match setting("// refused: ") {
        Some(words) => project.bundle(&["app", "--judge", judge]).assert_refused_with(&[words]),
        None => assert_prints(&project, judge, &expected),
    }
}

fn assert_prints(project: &Project, judge: &str, expected: &str) {
    let edition = if judge == "library-checker" { "2024" } else { "2021" };
    for flags in [&[][..], &["--minify"]] {
        let bundle = project.bundle(&[&["app", "--judge", judge], flags].concat()).succeeded();
        for doubt in ["nothing is pruned", "cannot confirm"] {
            assert!(!bundle.stderr.contains(doubt), "{}", bundle.stderr);
        }
        assert_eq!(project.output_of(&bundle.stdout, edition), expected, "{flags:?}");
        assert!(!bundle.stdout.contains(project.path("").to_str().unwrap().trim_end_matches('/')));
        if !flags.is_empty() {
            assert_eq!(
                bundle.stdout.find("UNUSED_MARKER").map(|at| &bundle.stdout[at..at + 20]),
                None
            );
            assert!(bundle.stdout.len() <= MAX_MINIFIED_BYTES);
        }
    }
}
