//! Finding problems and cases.

use std::fs;

use crate::workspace::{ECHO, Workspace};

#[test]
fn cases_are_read_as_people_save_them() {
    let workspace = Workspace::empty("cases");
    workspace.add_problem("echo", "", ECHO);
    workspace.add_sample("echo/windows", "1\n2\n", "\u{feff}1 \r\n2\r\n\r\n");
    workspace.write("samples/echo/kattis.in", "3");
    workspace.write("samples/echo/kattis.ans", "3\n");
    let ran = workspace.run(&["test"]);
    assert!(ran.status == 0 && ran.stdout.ends_with("2 passed, 0 failed\n"), "{ran:#?}");
    assert!(ran.stderr.is_empty() && !ran.stdout.contains('\x1b'));

    workspace.write("samples/echo/kattis.ans", "4\n");
    let ran = workspace.run(&["test"]);
    assert!(
        ran.status == 1 && ran.stdout.contains("- expected \"4\"\n    + found    \"3\""),
        "{ran:#?}"
    );

    workspace.write("scratch/only.in", "5");
    workspace.run(&["test", "--cases", "scratch"]).assert_fails_with("no case has an answer");
    fs::write(workspace.root.join("scratch/only.out"), b"\xc6\xc7").unwrap();
    workspace.run(&["test", "--cases", "scratch"]).assert_fails_with("UTF-8");
    workspace.write("scratch/only.out", "5");
    assert_eq!(workspace.run(&["test", "--cases", "scratch", "--json"]).verdicts(), ["AC"]);
}

#[test]
fn nothing_passes_for_want_of_a_case_or_by_a_typing_slip() {
    let workspace = Workspace::empty("slips");
    workspace.add_problem("echo", "", ECHO);
    workspace.run(&["test"]).assert_fails_with("there are no samples");
    workspace.add_sample("echo/1", "1", "1");
    workspace.run(&["test", "ecoh"]).assert_fails_with("known problems: echo");
    workspace.run(&["test", "--judge", "swea"]).assert_fails_with("takes no Rust");
    workspace.run(&["stress", "echo", "--trials", "60"]).assert_says(0, &["RAN", "unchecked"]);
    workspace.add_problem("echo", "time-limit = 1", ECHO);
    workspace.run(&["test"]).assert_fails_with("unknown field `time-limit`");
}
