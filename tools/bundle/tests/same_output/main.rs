//! A bundle is confirmed, prints what the Cargo build prints, and holds no `UNUSED_MARKER`.
//!
//! The programs are the workspaces in `corpus/`, the texts in `cases/`, and generated ones. A text
//! may have a line `// judge: NAME`, a line `// refused: WORDS` if it must be refused, and a line
//! `// unconfirmed` if it is right but compiles to other code.

mod generated;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};
use support::{Project, Ran};

const MAX_MINIFIED_BYTES: usize = 65_535;
/// The workspaces with a budget of their own, for the minified bundle.
const BUDGETS: [(&str, usize); 2] = [("size-probe", 19_000), ("rand-thread-rng", 110_000)];
/// One file has one edition, so these differ from their Cargo builds, and must say so.
const DIFFERENT: [&str; 2] =
    ["edition-2024-exported-macro-drop-order", "edition-2024-rc-temporaries"];
/// In one file, std's own methods hide those of a `no_std` crate, so this gets no bundle.
const REFUSED: &str = "no-std-extension-trait";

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

fn corpus_case(folder: &Path) {
    let project = Project::copied_from(folder).with_crates_built();
    let name = folder.file_name().unwrap();
    if name == REFUSED {
        return project.bundle(&["app"]).assert_refused_with(&[".rs:", "--no-check"]);
    }
    if DIFFERENT.iter().any(|known| name == *known) {
        let said = project.bundle(&["app"]).succeeded().stderr;
        return assert!(
            said.starts_with("warning: not confirmed: ")
                && said.contains(".rs:")
                && !said.contains("same code"),
            "{said}"
        );
    }
    let size = assert_prints(&project, &[], &project.read("expected.txt"), true);
    let budget = BUDGETS.iter().find(|(known, _)| name == *known);
    assert!(size <= budget.map_or(MAX_MINIFIED_BYTES, |&(_, bytes)| bytes), "{size} bytes");
}

fn text_case(text: &str) {
    let setting = |key: &str| text.lines().find_map(|line| line.strip_prefix(key));
    let (project, judge) =
        (Project::from_text(text).with_crates_built(), setting("// judge: ").unwrap_or("generic"));
    let expected = project.cargo_output();
    match setting("// refused: ") {
        Some(words) => project.bundle(&["app", "--judge", judge]).assert_refused_with(&[words]),
        None => drop(assert_prints(
            &project,
            &["--judge", judge],
            &expected,
            setting("// unconfirmed").is_none(),
        )),
    }
}

/// Returns the size of the minified bundle.
fn assert_prints(project: &Project, flags: &[&str], expected: &str, is_confirmed: bool) -> usize {
    let [_, minified] = [&[][..], &["--minify"]].map(|layout| {
        let Ran { stdout: text, stderr: said, .. } =
            project.bundle(&[&["app"], flags, layout].concat()).succeeded();
        assert_eq!(said.contains("same code"), is_confirmed, "{said}");
        assert!(!said.contains("nothing is pruned"), "{said}");
        let edition =
            if said.lines().last().unwrap().contains("edition 2024") { "2024" } else { "2021" };
        assert_eq!(project.output_of(&text, edition), expected, "{layout:?}");
        assert!(!text.contains(project.path("").to_str().unwrap().trim_end_matches('/')));
        text
    });
    assert_eq!(minified.find("UNUSED_MARKER").map(|at| &minified[at..at + 20]), None);
    minified.len()
}
