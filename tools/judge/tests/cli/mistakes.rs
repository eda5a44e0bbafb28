//! The kinds of mistake that real wrong submissions have.

use std::collections::HashSet;
use std::fs;

use crate::workspace::{Workspace, reading};

const ARRAY: &str = "n: 1..=2000\n[1..=1e9; n]\n";
const SUM: &str = r#"println!("{}", (0..next()).map(|_| next()).sum::<i64>());"#;
const FOURS: &[[&str; 2]] = &[["2\n4 4\n", "8\n"]];

fn sum_of_the_first(count: u32) -> String {
    SUM.replace("0..next()", &format!("0..next().min({count})"))
}

#[track_caller]
fn found(workspace: &Workspace, trials: u32, flags: &[&str]) -> String {
    let ran = workspace.stress(trials, flags);
    assert_eq!(ran.status, 1, "{ran:#?}");
    let input = workspace.found().unwrap_or_else(|| panic!("{ran:#?}"));
    for end in ["in", "out"] {
        fs::remove_file(workspace.root.join(format!("samples/p/stress1.{end}"))).unwrap();
    }
    input
}

#[test]
fn one_letter_away_from_a_sample() {
    let is_a_code = |more| {
        format!(
            "let w = text.trim().as_bytes(); let ends = [w[0], w[w.len() - 1]];
            let is_a_code = w.len() == 8 && w[1..7].iter().all(u8::is_ascii_digit);
            println!(\"{{}}\", is_a_code && ends.iter().all(u8::is_ascii_uppercase) {more});"
        )
    };
    let pair = [&*is_a_code("&& ends[0] != ends[1]"), &is_a_code("")];
    let workspace =
        Workspace::with_a_pair("near", pair, "\"A-Z0-9\"{1..=10}\n", &[["Q142857Z\n", "true\n"]]);
    assert_eq!(found(&workspace, 20_000, &[]).len(), 9);
}

#[test]
fn a_constant_of_the_source_and_a_letter_that_no_sample_has() {
    let pair = [
        r#"const P: i64 = 998_244_353; println!("{}", next() % P == next() % P);"#,
        r#"println!("{}", next() == next());"#,
    ];
    let workspace =
        Workspace::with_a_pair("constant", pair, "0..=1e18, 0..=1e18\n", &[["5 5\n", "true\n"]]);
    found(&workspace, 20_000, &[]);

    let pair =
        [r#"println!("{}", text.contains(['H', '+']));"#, r#"println!("{}", text.contains('H'));"#];
    let workspace = Workspace::with_a_pair(
        "letter",
        pair,
        "",
        &[["Hi!\n", "true\n"], ["Contest\n", "false\n"]],
    );
    let ran = workspace.stress(300, &[]);
    assert!(
        ran.stdout.split("  input:\n").nth(1).unwrap().lines().next().unwrap().contains('+'),
        "{ran:#?}"
    );
}

#[test]
fn middle_sizes_come_early_and_a_quick_reference_answers_the_largest() {
    let workspace = Workspace::with_a_pair("sizes", [&sum_of_the_first(255), SUM], ARRAY, FOURS);
    assert!(found(&workspace, 150, &[]).starts_with("256\n"));
    // This limit is no constant of the source, and far beyond any small input.
    workspace.write(
        "crates/p/src/main.rs",
        &reading(&SUM.replace("0..next()", "0..next().min(44 * 45)")),
    );
    let first_line = found(&workspace, 200, &[]).lines().next().unwrap().to_owned();
    assert!(first_line.parse::<u32>().unwrap() > 1980);
}

#[test]
fn the_search_goes_on_from_the_few_inputs_that_the_brute_force_accepts() {
    // A mistake shows only on twelve equal numbers, which chance never gives and no sample is near.
    let read = "let a = Vec::from_iter((0..next()).map(|_| next()));";
    let right =
        format!(r#"{read} assert!(a.iter().all(|&x| x == a[0] && x % 7 == 5)); println!("1");"#);
    let wrong = format!(r#"{read} println!("{{}}", u8::from(a.len() < 12));"#);
    let workspace =
        Workspace::with_a_pair("rare", [&wrong, &right], "n: 1..=99\n[1..=1e9; n]\n", &[]);
    assert!(found(&workspace, 20_000, &[]).starts_with("12\n"));
}

#[test]
fn a_brute_force_that_is_slow_once_does_not_end_the_search() {
    let slow_at_3 = r#"let start = std::time::Instant::now();
    if next() == 3 { while start.elapsed().as_millis() < 400 {} }
    println!("1");"#;
    let workspace = Workspace::with_a_pair(
        "hiccup",
        [r#"println!("1");"#, slow_at_3],
        "n: 1..=1e18\n",
        &[["9\n", "1\n"]],
    );
    workspace.stress(400, &[]).assert_says(0, &["n up to 1000000000000000000"]);
}

#[cfg(unix)]
#[test]
fn many_tests_share_a_run() {
    let workspace = Workspace::with_a_pair(
        "batches",
        ["", ""],
        "t: 1..=1e4\n[{\nn: 1..=2e5\n[1..=1e9; n]\n}; t]\n",
        &[],
    );
    workspace.write("scratch/all", "");
    assert_eq!(workspace.stress(100, &["--run", "sh -c 'cat >> scratch/all'"]).status, 0);
    let all = workspace.read("scratch/all");
    assert!(HashSet::<_>::from_iter(all.lines().filter(|line| line.len() < 40)).len() > 2000);
}

#[test]
fn silence_is_an_answer_and_a_checker_alone_says_what_it_cannot_see() {
    let evens = "let evens = Vec::from_iter((0..next()).map(|_| next()).filter(|x| x % 2 == 0));";
    let (wrong, right) = (
        format!(r#"{evens} println!("{{}}", evens[0]);"#),
        format!(r#"{evens} evens.iter().take(1).for_each(|x| println!("{{x}}"));"#),
    );
    let workspace =
        Workspace::with_a_pair("silence", [&wrong, &right], ARRAY, &[["2\n1 4\n", "4\n"]]);
    assert_eq!(found(&workspace, 100, &[]), "1\n1\n");

    workspace.write("crates/p/examples/check.rs", "fn main() {}");
    let flags = [
        "--no-brute",
        "--checker",
        "crates/p/examples/check.rs",
        "--run",
        "crates/p/examples/brute.rs",
    ];
    workspace.stress(20, &flags).assert_says(0, &["no answer"]);
}

#[test]
fn an_answer_follows_the_library_of_the_brute_force() {
    let brute = r#"let n = next(); println!("{}", own::total(n, (0..n).map(|_| next()).sum()));"#;
    let workspace = Workspace::with_a_pair("library", [SUM, brute], ARRAY, FOURS);
    let manifest =
        workspace.read("crates/p/Cargo.toml") + "\n[dev-dependencies]\nown = { path = '../own' }";
    workspace.write("crates/p/Cargo.toml", &manifest);
    workspace.write("crates/own/Cargo.toml", "[package]\nname = 'own'\nedition = '2021'");
    workspace.write(
        "crates/own/src/lib.rs",
        "pub fn total(n: i64, sum: i64) -> i64 { if n == 4 { 0 } else { sum } }",
    );
    assert_eq!(workspace.stress(500, &[]).status, 1);
    workspace.write("crates/own/src/lib.rs", "pub fn total(_: i64, sum: i64) -> i64 { sum }");
    assert_eq!(workspace.verdicts(&["p", "--case", "stress1"]), ["AC"]);
}

/// `make test` needs only Rust, so scripts stand in for the compiler and the interpreter.
#[cfg(unix)]
#[test]
fn a_reference_in_cpp_or_python_is_found_by_its_name_and_a_missing_compiler_is_named() {
    let workspace = Workspace::with_a_pair(
        "languages",
        [&sum_of_the_first(3), ""],
        "n: 1..=9\n[1..=9; n]\n",
        FOURS,
    );
    let script =
        "#!/bin/sh\nread n; read all; sum=0; for x in $all; do sum=$((sum + x)); done; echo $sum\n";
    let stress = |variable: &str, value: &str| {
        let mut command =
            workspace.command(&["stress", "p", "--trials", "300", "--save", "scratch/found"]);
        command.env(variable, value);
        crate::running::Running::start(command).finish()
    };
    workspace.write("crates/p/examples/p-brute.py", script);
    let path = workspace.add_command("python3", r#"exec sh "$@""#);
    stress("PATH", &path).assert_says(1, &["saved as"]);

    workspace.write("crates/p/examples/brute.cpp", script);
    stress("CXX", "no-such-compiler").assert_fails_with("\"no-such-compiler\"");
    workspace.add_command("broken", "echo \"$2: expected ;\" >&2; exit 1");
    stress("CXX", "scratch/bin/broken").assert_fails_with("brute.cpp: expected ;");
    workspace.add_command("copying", r#"[ "$1" = -O2 ] && cp "$2" "$4" && chmod +x "$4""#);
    stress("CXX", "scratch/bin/copying").assert_says(1, &["saved as"]);
}
