//! Verdicts as compiler messages, one case by hand or in a debugger, and an editor's settings.

use std::fs::File;
use std::time::SystemTime;

use cargo_metadata::Message;
use serde_json::Value;

use crate::workspace::{Workspace, prints, reading};

/// The level, the line and the words of each message on `a`, as rust-analyzer would read them.
fn diagnostics(workspace: &Workspace) -> Vec<String> {
    let ran = workspace.run(&["check"]);
    assert_eq!(ran.rows().last().unwrap()["reason"], "build-finished");
    let mut found = Vec::new();
    for message in Message::parse_stream(ran.stdout.as_bytes()) {
        if let Message::CompilerMessage(said) = message.unwrap()
            && let Some(span) = said.message.spans.first()
        {
            assert!(
                said.package_id.repr.contains("crates/a")
                    && span.file_name.replace('\\', "/") == "crates/a/src/main.rs"
            );
            let words = said.message.message.split(':').next().unwrap();
            found.push(format!("{:?} {} {words}", said.message.level, span.line_start));
        }
    }
    found.dedup();
    found
}

#[test]
fn the_problem_saved_last_gets_its_verdict_beside_cargos_messages() {
    let workspace = Workspace::empty("check");
    workspace.add_problem("b", "", &prints(0));
    let older = File::options().write(true).open(workspace.root.join("crates/b/src/main.rs"));
    older.unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    ["a/1", "b/1"].iter().for_each(|case| workspace.add_sample(case, "3\n", "1\n"));

    workspace.add_problem(
        "a",
        "",
        &reading("let unused = 1;\nprintln!(\"{}\", [1][next() as usize]);"),
    );
    assert_eq!(diagnostics(&workspace), ["Warning 5 unused variable", "Error 6 RE on case 1"]);
    workspace.add_problem("a", "", &format!("// 한글\n{}", prints(2)));
    assert_eq!(diagnostics(&workspace), ["Error 2 WA on case 1"]);
    workspace.add_problem("a", "", "fn main() { let _: u8 = (); }");
    assert_eq!(diagnostics(&workspace), ["Error 1 mismatched types"]);
    let said = workspace.run(&["test", "a"]).stdout;
    assert!(said.contains("\nerror[E0308]") && said.contains("\n --> "), "{said}");
    workspace.add_problem("a", "", &prints(1));
    assert!(diagnostics(&workspace).is_empty());
}

#[test]
fn a_stored_case_or_a_largest_input_is_run_by_hand_or_got_ready_for_a_debugger() {
    let workspace = Workspace::empty("one-case");
    workspace.add_problem("a", "", &reading("println!(\"{}\", next() + 1);"));
    workspace.add_sample("a/first", "1\r\n", "2\n");
    workspace.write("crates/a/a.shape", "n: 1..=99\n");
    let run = |case| workspace.run(&["run", "a", "--case", case]);
    assert_eq!([run("first").stdout, run("largest/upper").stdout], ["2\n", "100\n"]);
    run("second").assert_fails_with("the cases are first");

    workspace.run(&["debug", "a", "--case", "first", "--into", "scratch"]).assert_says(0, &[]);
    assert_eq!(workspace.read("scratch/cp-input"), "1\n");
    let ran = workspace.run(&["test", "a", "--case", "first", "--run", "scratch/cp-program"]);
    ran.assert_says(0, &["1 passed"]);
}

#[test]
fn setting_up_an_editor_overwrites_nothing() {
    let workspace = Workspace::empty("vscode");
    workspace.write(".vscode/settings.json", "// mine\n{}");
    let manifest = workspace.read("Cargo.toml");
    workspace
        .run(&["init", "--editor", "vscode"])
        .assert_says(0, &["left alone", "check.overrideCommand"]);
    assert_eq!(
        [workspace.read(".vscode/settings.json"), workspace.read("Cargo.toml")],
        ["// mine\n{}", &manifest]
    );
    let [tasks, launch] = ["tasks", "launch"].map(|name| {
        serde_json::from_str::<Value>(&workspace.read(&format!(".vscode/{name}.json"))).unwrap()
    });
    assert_eq!(launch["configurations"][0]["preLaunchTask"], tasks["tasks"][1]["label"]);
}
