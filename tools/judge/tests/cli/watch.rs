//! `--watch`.

use serde_json::json;

#[cfg(unix)]
use crate::workspace::prints;
use crate::workspace::{ECHO, Workspace, eventually};

#[test]
fn watching_follows_sources_libraries_settings_and_cases_of_this_problem_only() {
    let (workspace, outside) = (Workspace::empty("watch"), Workspace::empty("watch-outside"));
    outside.write("scratch/Cargo.toml", "[package]\nname = 'far'\nedition = '2021'\n[workspace]");
    outside.write("scratch/src/lib.rs", "pub const WORD: &str = \"no\";");
    let settings =
        "time-limit-ms = 600000\n[dependencies]\nfar = { path = '../../../watch-outside/scratch' }";
    workspace.add_problem(
        "word",
        settings,
        "fn main() { std::fs::write(\"scratch/began\", \"\").unwrap(); loop {} }",
    );
    workspace.add_sample("word/1", "", "yes");
    workspace.write("scratch/keep", "");
    let mut judge = workspace.start(&["test", "--watch", "--json"]);
    let mut expect = |problem: &str, verdict: &str| {
        let row: serde_json::Value = serde_json::from_str(&judge.next_result()).unwrap();
        assert_eq!((&row["problem"], &row["verdict"]), (&json!(problem), &json!(verdict)), "{row}");
        judge.wait_for("watching");
    };
    // The save stops the endless loop.
    eventually(|| workspace.root.join("scratch/began").exists());
    let source = "mod missing;\nfn main() { println!(\"{}\", far::WORD) }";
    workspace.write("crates/word/src/main.rs", source);
    expect("word", "CE");
    workspace.write("crates/word/src/missing.rs", "");
    expect("word", "WA");
    outside.write("scratch/src/lib.rs", "pub const WORD: &str = \"Yes\";");
    expect("word", "WA");
    workspace.write(
        "crates/word/Cargo.toml",
        &workspace.read("crates/word/Cargo.toml").replace("time-", "compare = 'caseless'\ntime-"),
    );
    expect("word", "AC");

    workspace.add_sample("echo/1", "1", "1");
    workspace.write("scratch/echo/Cargo.toml", "[package]\nname = 'echo'\nedition = '2021'");
    workspace.write("scratch/echo/src/main.rs", ECHO);
    std::fs::rename(workspace.root.join("scratch/echo"), workspace.root.join("crates/echo"))
        .unwrap();
    expect("echo", "AC");
    workspace.write("samples/echo/1.out", "2");
    expect("echo", "WA");
}

#[test]
#[cfg(unix)]
fn a_build_that_a_save_stops_gets_to_remove_its_temporary_files() {
    let workspace = Workspace::empty("watch-litter");
    workspace.add_problem("word", "", &prints("yes"));
    workspace.add_sample("word/1", "", "yes");
    workspace.write("scratch/keep", "");
    // It stands in for the linker, which is too quick to catch.
    let slow = r#"fn main() {
        let script = "cd ../../scratch; trap 'rm litter; exit' TERM; sleep 600 & touch litter; wait";
        std::process::Command::new("sh").args(["-c", script]).status().unwrap();
    }"#;
    workspace.write("crates/word/build.rs", slow);
    let mut judge = workspace.start(&["test", "--watch", "--debug"]);
    let litter = workspace.root.join("scratch/litter");
    eventually(|| litter.exists());
    workspace.write("crates/word/build.rs", "fn main() {}");
    assert!(judge.next_result().contains("AC"));
    eventually(|| !litter.exists());
}
