//! The right verdict with other people's referees and files. The programs are shell scripts.

use crate::running::Running;
use crate::workspace::{Ran, Workspace};

/// A folder with these files under `scratch/`, where `c/` has the cases.
fn folder(name: &str, files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::empty(&format!("referee-{name}"));
    workspace.add_problem("p", "", "");
    files.iter().for_each(|(path, text)| workspace.write(&format!("scratch/{path}"), text));
    workspace
}

fn judge(workspace: &Workspace, solution: &str, more: &[&str]) -> Ran {
    let mut command =
        workspace.command(&[&["test", "--cases", "c", "--run", solution], more].concat());
    command.current_dir(workspace.root.join("scratch"));
    Running::start(command).finish()
}

fn verdicts(workspace: &Workspace, solution: &str, more: &[&str]) -> String {
    judge(workspace, solution, &[more, &["--json"]].concat()).verdicts().join(" ")
}

#[test]
fn a_kattis_validator_gets_its_flags_and_may_ask_for_more_passes() {
    let validator = r#"read mode x < "$1"; read out
        [ $mode = encode ] && echo "decode $out" > "$3/nextpass.in" && touch "$3/kept" && exit 42
        [ -e "$3/kept" ] && [ "$out" = "$(cat "$2")" ] && exit 42; exit 43"#;
    let solution = "read mode x; [ $mode = encode ] && echo $((x + 1)) || echo $((x - $1))";
    let files =
        [("c/1.in", "encode 5\n"), ("c/1.ans", "5\n"), ("v.sh", validator), ("s.sh", solution)];
    let workspace = folder("passes", &files);
    let kattis = ["--checker", "sh v.sh", "--kattis"];
    assert_eq!(
        ["sh s.sh 1", "sh s.sh 0"].map(|run| verdicts(&workspace, run, &kattis)),
        ["AC", "WA"]
    );
    workspace.write("scratch/v.sh", r#"cp "$1" "$3/nextpass.in"; exit 42"#);
    judge(&workspace, "cat", &kattis).assert_fails_with("more than 64 passes");

    workspace.add_problem("p", "compare = { kattis = 'sh v.sh', flags = 'case_sensitive 1' }", "");
    workspace.write("crates/p/v.sh", r#"[ "$4 $5" = "case_sensitive 1" ] && exit 42"#);
    assert_eq!(verdicts(&workspace, "cat", &["p"]), "AC");
}

#[test]
fn a_checker_judges_a_case_with_no_answer_and_may_give_partial_points() {
    let workspace = folder("checkers", &[("c/1.in", "1\n")]);
    for (script, verdict) in [
        (r#"cmp -s "$2" "$3""#, "RAN"),
        ("exit 1", "WA"),
        ("exit 3", "WA"),
        ("echo 'partially correct (0) half' >&2", "WA"),
        ("echo 'partially correct (25) half' >&2; exit 75", "WA"),
        ("echo 'syntax error in line 1 of the output' >&2; exit 2", "WA"),
        ("this is (not a script", ""),
    ] {
        workspace.write("scratch/check.sh", script);
        assert_eq!(
            verdicts(&workspace, "echo 3", &["--checker", "sh check.sh"]),
            verdict,
            "{script}"
        );
    }
}

#[test]
fn a_dialogue_may_be_flooded_or_closed_early() {
    let workspace = folder("dialogues", &[("c/1.in", "3\n")]);
    for (script, solution, verdict) in [
        ("read x; echo 'syntax error in query' >&2; exit 1", "echo x", "WA"),
        ("while read x; do sleep 0.01; echo 1; done; exit 1", "yes", "TLE"),
        (r#"cat "$1"; exec >&-; read x; [ "$x" = 3 ]"#, "tail -n 1", "AC"),
    ] {
        workspace.write("scratch/i.sh", script);
        assert_eq!(
            verdicts(&workspace, solution, &["--interactor", "sh i.sh"]),
            verdict,
            "{script}"
        );
    }
}

#[test]
fn only_a_first_start_that_is_held_up_is_repeated() {
    let slow = "[ -e seen ] || { touch seen; sleep 60; }; cat";
    let workspace = folder("first-start", &[("c/1.in", "1"), ("c/1.out", "1"), ("s.sh", slow)]);
    assert_eq!(verdicts(&workspace, "sh s.sh", &[]), "AC");
    assert_eq!(verdicts(&workspace, "sleep 60", &["--time-limit-ms", "100"]), "TLE");
}

#[test]
fn cases_are_found_in_more_layouts() {
    let names = "in/point_in_01.txt out/point_in_01.txt in/point_out_01.txt out/point_out_01.txt \
        input/input00.txt output/output00.txt A.in1 A.ans1 sample/1.in sample/1.ans invalid_input/bad.in";
    let workspace =
        folder("layouts", &[("c/sample/1.out", "for the statement"), ("c/cr.in", "1\r2\r")]);
    names.split(' ').for_each(|name| workspace.write(&format!("scratch/c/{name}"), "1\n"));
    std::fs::write(workspace.root.join("scratch/c/cr.out"), b"\xff\xfe1\0\r\0\n\x002\0").unwrap();
    assert_eq!(verdicts(&workspace, "cat", &[]), ["AC"; 6].join(" "));
    assert!(judge(&workspace, "cat", &[]).stderr.contains("the first is taken as the answer"));
}

#[test]
fn an_output_that_is_not_utf8_stays_as_it_is() {
    let checker = r#"printf '\377' | cmp -s - "$2""#;
    let workspace =
        folder("bytes", &[("c/1.in", ""), ("c/1.out", "\u{fffd}"), ("check.sh", checker)]);
    assert_eq!(verdicts(&workspace, r"printf '\377'", &[]), "WA");
    assert_eq!(verdicts(&workspace, r"printf '\377'", &["--checker", "sh check.sh"]), "AC");
}

#[test]
fn a_failure_is_shown_where_it_is_with_the_setting_that_would_accept_it() {
    let lines = String::from_iter((0..10_000).map(|number| format!("n{number}\n")));
    let workspace = folder("excerpts", &[("c/1.in", &lines), ("c/1.out", &lines)]);
    let shown = judge(&workspace, "sed 7343s/n/N/", &["p"]).stdout;
    assert!(shown.contains("n7341\n    N7342\n    n7343\n"), "{shown}");
    assert!(shown.contains("[package.metadata.judge]\n      compare = \"caseless\"\n"), "{shown}");
    assert!(judge(&workspace, "cat", &["--compare", "1e6"]).stderr.contains("did you mean 1e-6"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_stack_is_the_judges_or_else_the_real_figure_is_given() {
    let workspace = folder("stack", &[("c/1.in", ""), ("c/1.out", "262144")]);
    workspace.add_problem("p", "judge = 'codeforces'", "");
    assert_eq!(verdicts(&workspace, "sh -c 'ulimit -s'", &["p", "--memory-limit-mb", "64"]), "AC");
    let mut command = std::process::Command::new("sh");
    let line = r#"ulimit -s 10240; exec "$0" test --cases scratch/c --run true"#;
    command.args(["-c", line, env!("CARGO_BIN_EXE_cp-judge")]).current_dir(&workspace.root);
    let said = Running::start(command).finish().stderr;
    assert!(said.contains("a stack of only 10 MiB, where the judge gives 256 MiB"), "{said}");
}
