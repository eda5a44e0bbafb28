//! Programs that misbehave in every way.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::workspace::{ECHO, Workspace, eventually};

const MISBEHAVE: &str = include_str!("../fixtures/misbehave.rs");
/// No program that is meant to finish comes near it, even on a busy machine.
const PATIENT: &str = "time-limit-ms = 60000\nstack-limit-mb = 1\n";

#[test]
fn each_misdeed_gets_its_verdict_and_its_reason() {
    let workspace = Workspace::empty("verdicts");
    workspace.add_problem("patient", PATIENT, MISBEHAVE);
    workspace.add_problem("hasty", "time-limit-ms = 300", MISBEHAVE);
    workspace.add_problem("broken", "", "fn main() {\n    let one: u8 = \"1\";\n}");
    let table = [
        ("patient", "behave", "AC", ""),
        ("patient", "chatter", "AC", ""),
        ("patient", "allocate 100", "AC", ""),
        ("patient", "mistake", "WA", r#"found    "\u{a0}ok""#),
        ("patient", "allocate 400", "MLE", "256 MiB"),
        ("patient", "panic", "RE", "the answer got away"),
        ("patient", "recurse", "RE", "stack overflow"),
        ("patient", "flood", "OLE", "more than"),
        ("hasty", "sleep", "TLE", "300 ms"),
        ("hasty", "spin", "TLE", "300 ms"),
        ("broken", "compile", "CE", "crates/broken/src/main.rs:2"),
    ];
    for (problem, deed, ..) in table {
        workspace.add_sample(&format!("{problem}/{deed}"), deed, "ok\n");
    }
    let ran = workspace.run(&["test", "--json"]);
    let rows = ran.rows();
    assert_eq!((ran.status, rows.len()), (1, table.len()), "{ran:#?}");
    let row = |deed: &str| rows.iter().find(|row| row["case"] == deed).unwrap();
    for (problem, deed, verdict, reason) in table {
        let row = row(deed);
        assert!(row["problem"] == problem && row["verdict"] == verdict, "{row}");
        assert!(row["details"].as_str().unwrap().contains(reason), "{row}");
    }
    let mib = |deed| row(deed)["memory_kib"].as_u64().unwrap() >> 10;
    assert!(mib("behave") < 20 && (100..120).contains(&mib("allocate 100")), "{ran:#?}");
    assert!(row("sleep")["time_ms"].as_u64().unwrap() >= 300);
}

fn shell(script: &str) -> bool {
    Command::new("sh").args(["-c", script]).status().unwrap().success()
}

/// The workspace of a program that does `deed`, and a test of whether it and its child have ended.
fn with_a_child(deed: &str) -> (Workspace, impl Fn() -> Option<bool> + use<>) {
    let workspace = Workspace::empty(deed);
    workspace.add_problem("parent", PATIENT, MISBEHAVE);
    workspace.add_sample("parent/1", &format!("{deed} scratch/numbers"), "ok");
    workspace.write("scratch/numbers", "");
    let path = workspace.root.join("scratch/numbers");
    let is_gone = |number: &str| !shell(&format!("kill -0 {number} 2>/dev/null"));
    (workspace, move || {
        Some(fs::read_to_string(&path).ok()?.strip_suffix('\n')?.split(' ').all(is_gone))
    })
}

#[test]
fn a_child_that_is_left_behind_is_stopped() {
    let (workspace, have_ended) = with_a_child("abandon");
    assert_eq!(workspace.run(&["test", "--json"]).verdicts(), ["AC"]);
    eventually(|| have_ended() == Some(true));
}

#[test]
fn ctrl_c_leaves_nothing_running() {
    let (workspace, have_ended) = with_a_child("linger");
    let mut command = workspace.command(&["test"]);
    // A test run that was started in the background ignores Ctrl-C, and would pass that on.
    // SAFETY: between fork and exec, the closure makes one plain system call.
    #[allow(unsafe_code)]
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        })
    };
    let mut judge = command.process_group(0).stderr(Stdio::null()).spawn().unwrap();
    eventually(|| have_ended() == Some(false));
    // A terminal signals the whole foreground group.
    assert!(shell(&format!("kill -s INT -- -{}", judge.id())));
    assert!(!judge.wait().unwrap().success());
    eventually(|| have_ended() == Some(true));
}

#[test]
fn any_command_can_be_judged_and_no_shell_sees_it() {
    let workspace = Workspace::empty("run");
    workspace.add_problem("words", "", "this does not compile");
    workspace.add_sample("words/1", "", "a  b; $HOME");
    let verdicts = |command| workspace.run(&["test", "--json", "--run", command]).verdicts();
    assert_eq!(verdicts("echo 'a  b;' $HOME"), ["AC"]);
    assert_eq!(verdicts("sh -c 'kill -SEGV $$'"), ["RE"]);
    workspace
        .run(&["test", "--run", "./no-such-program"])
        .assert_fails_with("cannot run \"./no-such-program\"");
    assert_eq!(workspace.run(&["test", "--run", "'unclosed"]).status, 2);
}

#[test]
fn a_checker_accepts_rejects_or_fails() {
    let workspace = Workspace::empty("checker");
    workspace.add_problem("echo", "compare = { checker = 'sh check.sh' }", ECHO);
    workspace.write("crates/echo/check.sh", "echo \"told $(cat \"$3\")\" >&2; exit $(cat \"$2\")");
    for status in ["0", "1", "2"] {
        workspace.add_sample(&format!("echo/{status}"), status, "anything");
    }
    let ran = workspace.run(&["test", "--json"]);
    assert_eq!(ran.verdicts(), ["AC", "WA", "WA"]);
    assert!(ran.stdout.contains("told anything"));
    workspace.add_sample("echo/3", "3", "");
    workspace.run(&["test"]).assert_fails_with("the checker failed on 3");
}
