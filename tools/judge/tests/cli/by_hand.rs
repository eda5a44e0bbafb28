//! `run` and `add`.

use crate::workspace::{ECHO, Workspace};

#[test]
fn run_gives_the_judges_stack_and_passes_on_the_status() {
    let workspace = Workspace::empty("run");
    let source = "fn down(n: u32) -> u32 { if n == 0 { 0 } else { std::hint::black_box([down(n - 1); 256])[0] } }
        fn main() {
            let depth = std::io::read_to_string(std::io::stdin()).unwrap().parse().unwrap();
            println!(\"{} {}\", std::env::var(\"ONLINE_JUDGE\").unwrap(), down(depth));
        }";
    workspace.add_problem("deep", "judge = 'luogu'", source);
    for arguments in [&["run"][..], &["run", "deep", "--debug"]] {
        let ran = workspace.run_on("40000", arguments);
        assert_eq!((ran.status, &*ran.stdout), (0, "luogu 0\n"), "{ran:#?}");
    }
    let ran = workspace.run_on("deep", &["run"]);
    assert!(ran.status == 101 && ran.stderr.contains("main.rs:3"), "{ran:#?}");
}

#[test]
fn add_never_replaces_a_case() {
    let workspace = Workspace::empty("add");
    workspace.add_problem("echo", "", ECHO);
    workspace.add_sample("echo/mine1", "1", "1");
    for case in ["---\r\n---\r\n---\r\n---\r\n", "5\n---\n5\n", "7\n", "7"] {
        assert_eq!(workspace.run_on(case, &["add"]).status, 0);
    }
    assert_eq!(workspace.verdicts(&[]), ["AC", "RAN", "AC", "RAN"]);
    workspace.run_on("\n", &["add"]).assert_fails_with("the case is empty");
}

#[test]
#[cfg(unix)]
fn a_broken_compiler_is_no_verdict_on_the_code() {
    let workspace = Workspace::empty("broken-compiler");
    workspace.add_problem("echo", "", ECHO);
    workspace.add_sample("echo/1", "1", "1");
    for compiler in ["true", "false", "no-such-compiler"] {
        let mut command = workspace.command(&["test", "--json"]);
        command.env("RUSTC", compiler);
        let ran = crate::running::Running::start(command).finish();
        assert!(
            ran.status == 1 && ran.stdout.is_empty() && ran.stderr.contains(compiler),
            "{ran:#?}"
        );
    }
}
