//! Projects as people have them: cargo-compete's, oj's, and those with a library of their own.

use crate::workspace::{ECHO, Workspace};

const TEXT_FOLDER: &str = "extend:\n  - { type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt }\n  - type: SystemTestCases\n";

/// A package with the problems `a` and `b`, the second in the older way of writing.
fn contest(name: &str) -> Workspace {
    let workspace = Workspace::empty(name);
    workspace.write(
        "compete.toml",
        "test-suite = '{{ manifest_dir }}/testcases/{{ bin_alias | kebabcase }}.yml'",
    );
    let manifest = "[workspace]\n[package]\nname = 'abc999'\nedition = '2024'
        [package.metadata.cargo-compete.bin]
        abc999-a = { alias = 'a', problem = 'https://atcoder.jp/contests/abc999/tasks/abc999_a' }
        b = { name = 'abc999-b', problem = { url = 'https://codeforces.com/contest/9/problem/B' } }";
    workspace.write("Cargo.toml", manifest);
    workspace.write("src/bin/abc999-a.rs", ECHO);
    workspace.write("src/bin/abc999-b.rs", "fn main() { print!(\"{}\", cfg!(ONLINE_JUDGE)) }");
    workspace
}

#[test]
fn suites_give_the_cases_the_rules_and_the_judge() {
    let workspace = contest("compete-suites");
    let suite = "type: Batch\ntimelimit: 20s 500ms\nmatch:\n  Float:\n    relative_error: ~\n    absolute_error: 1e-3\ncases:
  - { name: near, in: 0.5001, out: 0.5 }
  - { name: relative, in: 5001, out: 5000.5 }
  - { in: \"1 \\n\", out: \"1\\n\", match: Exact }
  - { name: open, in: 1 }\n";
    workspace.write("testcases/a.yml", &format!("{suite}{TEXT_FOLDER}"));
    workspace
        .write("testcases/b.yml", "type: Batch\nmatch: Lines\ncases: [{ in: '', out: 'true' }]");
    assert_eq!(workspace.run_on("7\n---\n8\n", &["add", "a"]).status, 0);
    assert_eq!(workspace.read("testcases/a/out/mine1.txt"), "8\n");
    assert_eq!(workspace.verdicts(&["a"]), ["AC", "WA", "WA", "RAN", "WA"]);
    assert_eq!(workspace.verdicts(&["abc999/b"]), ["AC"]);
    assert_eq!(workspace.verdicts(&["a", "--compare", "1e-3"]), ["AC", "AC", "AC", "RAN", "WA"]);
    assert!(!workspace.root.join("samples").exists());
}

#[test]
#[cfg(unix)]
fn a_suite_may_have_a_checker_and_a_broken_one_gets_its_line() {
    let workspace = contest("compete-checker");
    let suite = "type: Batch\nmatch:\n  Checker:\n    cmd: grep -q \"$(cat $EXPECTED_OUTPUT)\" $ACTUAL_OUTPUT\n    shell: Bash
cases:\n  - { in: abc, out: b }\n  - { in: abc, out: d }\n";
    workspace.write("testcases/a.yml", suite);
    assert_eq!(workspace.verdicts(&["a", "--run", "cat"]), ["AC", "WA"]);
    for broken in
        ["type: Batch\ntimelimit: soon", "type: Batch\nmatch: Roughly", "type: Batch\ncases: }"]
    {
        workspace.write("testcases/a.yml", broken);
        workspace.run(&["test", "a"]).assert_fails_with("a.yml:2: ");
    }
}

#[test]
fn cases_beside_a_package_and_features_for_the_judge() {
    let workspace = Workspace::empty("beside");
    let settings = "default-features = false\nfeatures = ['fast']\n[features]\ndefault = ['local']\nlocal = []\nfast = []";
    let source =
        r#"fn main() { print!("{} {}", cfg!(feature = "local"), cfg!(feature = "fast")) }"#;
    workspace.add_problem("p", settings, source);
    for (file, text) in
        [("sample-1.in", ""), ("sample-1.out", "false true"), ("unit.rs", ""), ("deep/2.in", "")]
    {
        workspace.write(&format!("crates/p/tests/{file}"), text);
    }
    assert_eq!(
        (workspace.verdicts(&[]), workspace.verdicts(&["--debug"])),
        (vec!["AC".to_owned()], vec!["WA".to_owned()])
    );
}

#[test]
fn every_new_problem_gets_the_users_own_library() {
    let workspace = Workspace::initialised();
    workspace.write("scratch/mylib/Cargo.toml", "[package]\nname = 'mylib'\nedition = '2021'");
    workspace.write("scratch/mylib/src/lib.rs", "pub const ANSWER: u8 = 3;");
    let manifest = workspace
        .read("Cargo.toml")
        .replace("# mylib = { path = \"../", "mylib = { path = \"scratch/");
    workspace.write("Cargo.toml", &manifest);
    assert_eq!(workspace.run(&["new", "sum"]).status, 0);
    workspace.write("crates/sum/src/main.rs", "fn main() { print!(\"{}\", mylib::ANSWER) }");
    workspace.add_sample("sum/1", "", "3");
    assert_eq!(workspace.verdicts(&[]), ["AC"]);
}
