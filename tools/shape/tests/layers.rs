//! What each part of the crate must never know. See ARCHITECTURE.md.

use std::fs;
use std::path::Path;

/// The path and the code, without tests, of each Rust file in `folder` or below.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| match path.to_str().unwrap().replace('\\', "/") {
        name if name.ends_with("/tests") || name.ends_with("/tests.rs") => Vec::new(),
        _ if path.is_dir() => sources(&path),
        name if name.ends_with(".rs") => {
            let code = fs::read_to_string(&path).unwrap();
            let lines = code.lines().take_while(|line| *line != "mod tests {");
            vec![(name, lines.filter(|line| !line.trim_start().starts_with("//")).collect())]
        }
        _ => Vec::new(),
    };
    paths.flat_map(read).collect()
}

/// No file that is meant may have one of these `words` in its code.
#[track_caller]
fn assert_none_has(is_meant: impl Fn(&str) -> bool, words: &[&str]) {
    let mut files = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    files.retain(|(path, _)| is_meant(path.rsplit_once("/src/").unwrap().1));
    assert!(!files.is_empty());
    for (path, code) in files {
        assert_eq!(words.iter().find(|word| code.contains(**word)), None, "in {path}");
    }
}

#[test]
fn nothing_touches_a_file_or_prints_or_has_a_clock() {
    assert_none_has(|_| true, &["std::fs", "std::process", "std::env", "println!(", "Instant"]);
}

#[test]
fn the_language_knows_nothing_of_guessing() {
    assert_none_has(|path| !path.starts_with("guess/"), &["guess::"]);
}

#[test]
fn a_statement_is_read_without_the_samples_and_a_layout_without_the_statement() {
    assert_none_has(|path| path.starts_with("guess/statement/"), &["Draft", "draft::", "facts::"]);
    assert_none_has(|path| path.starts_with("guess/lines/"), &["Statement", "statement::"]);
}

#[test]
fn only_the_spellings_rewrite_text_by_regular_expressions() {
    let rewrites = |path: &str| path.starts_with("guess/") && !path.ends_with("spelling.rs");
    assert_none_has(rewrites, &["replace_all"]);
}
