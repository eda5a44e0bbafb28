//! From the import to the judge's form, with nothing typed that the tool knows.

use serde_json::json;

use crate::import::{FROM_EXTENSION, listen, message, post};
use crate::running::Running;
use crate::workspace::{Workspace, prints, reading};

const MAIN: &str = "crates/abc999_c/src/main.rs";
const SAMPLE: &str = "4 2\n5 3 8 1\n1 3\n2 4\n";
const ONE_NUMBER: &str = "Input\nOne integer n (1 ≤ n ≤ 100).\nOutput\n";

fn page(array: &str) -> String {
    format!(
        "C - Sums\nConstraints\n1 ≤ N, Q ≤ 1000\n1 ≤ {array}_i ≤ 10^9\n1 ≤ L_i ≤ R_i ≤ N\nInput\nN Q\n\
         {array}_1 … {array}_N\nL_1 R_1\n⋮\nL_Q R_Q\nOutput\nPrint Q lines.\nSample Input 1\n{SAMPLE}"
    )
}

/// A workspace with a template `mine` that needs no crates, and a `contest` that has imported a problem.
fn round(flags: &[&str]) -> (Workspace, Running) {
    let workspace = Workspace::initialised();
    workspace
        .write("templates/mine/Cargo.toml.in", "[package]\nname = '{{name}}'\nedition = '2021'\n");
    workspace
        .write("templates/mine/src/main.rs.in", "// my start\nfn main() {\n    {{input}}\n}\n");
    let (mut judge, port) = listen(&workspace, "contest", flags);
    let mut problem = message("C - Sums", "https://atcoder.jp/contests/abc999/tasks/abc999_c");
    problem["tests"] = json!([{"input": SAMPLE, "output": "16\n12\n"}, {"input": "3 1\n7 7 2\n2 2\n", "output": "7\n"}]);
    assert_eq!(post(port, FROM_EXTENSION, &problem), "200");
    judge.result_with("created crates");
    (workspace, judge)
}

#[test]
fn an_import_reads_its_samples_and_a_paste_finds_it_and_names_the_values() {
    let (workspace, mut judge) = round(&["--template", "mine"]);
    let reaches_the_todo = |input| {
        workspace.run_on(input, &["run", "abc999_c"]).stderr.contains("not yet implemented")
    };
    assert!(reaches_the_todo(SAMPLE) && !reaches_the_todo(SAMPLE.trim_end_matches("4\n")));

    workspace.add_problem("old", "", &prints(1));
    workspace.add_sample("old/1", "5 1\n1 2 3 4 5\n1 1\n", "1\n");
    workspace.write("crates/old/src/main.rs", &(prints(1) + "// saved\n"));
    judge.type_in(&format!("p\n{}---\n", page("W")));
    judge.result_with("abc999_c is waiting for your code");
    assert!(workspace.read(MAIN).contains("let w: Vec<i64>"), "{}", workspace.read(MAIN));
    assert!(!workspace.root.join("crates/old/old.shape").exists());
}

#[test]
fn a_start_is_written_again_only_while_it_is_untouched() {
    let (workspace, judge) = round(&[]);
    drop(judge);
    let paste = |array| workspace.run_on(&page(array), &["shape", "abc999_c", "--statement", "-"]);
    paste("W").assert_says(0, &[]);
    assert!(
        workspace.read(MAIN).contains("input! { n: usize, q: usize, w: [i64; n]"),
        "{}",
        workspace.read(MAIN)
    );
    workspace.run(&["new", "abc999_c", "--template", "mine"]).assert_says(0, &[]);
    assert!(workspace.read(MAIN).starts_with("// my start"));
    assert!(workspace.read("crates/abc999_c/Cargo.toml").contains("atcoder.jp"));

    let mine = workspace.read(MAIN) + "// mine\n";
    workspace.write(MAIN, &mine);
    paste("V").assert_says(0, &[]);
    workspace.run(&["new", "abc999_c", "--template", "problem"]).assert_fails_with("left alone");
    assert_eq!(workspace.read(MAIN), mine);
}

#[test]
fn the_output_section_sets_the_comparison_unless_the_user_has() {
    let workspace = Workspace::empty("answers");
    for (settings, rule, output, verdict) in [
        ("", "An absolute or relative error of 10^{-6} is accepted.", "1000.0005", "AC"),
        ("", "An absolute error of 10^{-6} is accepted.", "1000.0005", "WA"),
        (
            "compare = 'tokens'",
            "An absolute or relative error of 10^{-6} is accepted.",
            "1000.0005",
            "WA",
        ),
        ("", "If there are several answers, print any of them.", "7", "--checker"),
    ] {
        workspace.add_problem("p", settings, &prints(output));
        workspace.add_sample("p/1", "3\n", "1000.0\n");
        workspace
            .run_on(&format!("{ONE_NUMBER}{rule}"), &["shape", "p", "--statement", "-"])
            .assert_says(0, &[]);
        workspace
            .run(&["test", "p", "--case", "1"])
            .assert_says(i32::from(verdict != "AC"), &[verdict]);
    }
    // With no checker, an output that differs from the brute force's may be right too.
    workspace.write("crates/p/examples/brute.rs", &prints("1000.0"));
    workspace.stress(9, &[]).assert_says(0, &["unless this output is right too"]);
    assert!(workspace.found().is_none());
}

#[test]
fn the_failing_test_is_shown_alone_with_enough_of_standard_error() {
    let body = r#"let mut sum = 0; dbg!((101, 102, 103, 104, 105, 106, 107));
    for _ in 0..next() {
        let a = Vec::from_iter((0..next()).map(|_| next()));
        sum = a.iter().sum::<i64>() + if sum == 321 { 1 } else { 0 };
        println!("{sum}\n{}", a[0]);
    }"#;
    let tests = String::from_iter((1..10).map(|k| format!("3\n{k} {} {}\n", k + 100, k + 200)));
    let answers = String::from_iter((1..10).map(|k| format!("{}\n{k}\n", 3 * k + 300)));
    let workspace =
        Workspace::with_a_pair("alone", [body, ""], "", &[[&format!("9\n{tests}"), &answers]]);
    let ran = workspace.run(&["test", "p"]);
    let alone = "    3\n    8 108 208\n  expected:\n    324\n    8\n  output:\n    325\n    8\n";
    ran.assert_says(1, &["test 8 of 9 fails, but alone", alone, "101,", "107,"]);
    assert!(!ran.stdout.contains("2 102 202") && !workspace.root.join("crates/p/p.shape").exists());
}

#[test]
fn the_brute_force_answers_any_input_and_the_debugger_gets_the_case_that_failed() {
    let deep = r#"fn down(n: i64) -> i64 { if n == 0 { 3 } else { down(std::hint::black_box([n; 99])[0] - 1) } }
    println!("{}", down(next() * 1000));"#;
    let pair = [deep, r#"println!("{}", next() + next());"#];
    let workspace = Workspace::with_a_pair("own-input", pair, "", &[["1 2\n", "3\n"]]);
    assert_eq!(workspace.run_on("20 22\n", &["run", "p", "--brute"]).stdout, "42\n");
    assert_eq!(workspace.run_on("20 22\n", &["add", "p"]).status, 0);
    assert_eq!(workspace.verdicts(&["p"]), ["AC", "WA"]);

    workspace.run(&["debug", "p", "--into", "scratch"]).assert_says(0, &["the case mine1"]);
    let mut program =
        Running::start(std::process::Command::new(workspace.root.join("scratch/cp-program")));
    program.type_in(&workspace.read("scratch/cp-input"));
    assert_eq!(program.finish().stdout, "3\n");
}

#[test]
fn memory_near_the_limit_is_told_and_an_error_reaches_the_editor() {
    let workspace = Workspace::empty("near-the-limit");
    let source =
        reading(r#"println!("{}", std::hint::black_box(vec![1_u8; 92 << 20]).len() >> 20);"#);
    workspace.add_problem("p", "memory-limit-mb = 100\ntime-limit-ms = 60000", &source);
    workspace.add_sample("p/1", "1\n", "92\n");
    workspace.run(&["test", "p"]).assert_says(0, &["close to"]);
    workspace.write("samples/p/2.out", "1\n");
    let is_the_error = |row: &serde_json::Value| {
        row["message"]["message"].as_str().is_some_and(|it| it.contains("2.out"))
    };
    assert!(workspace.run(&["check"]).rows().iter().any(is_the_error));
}

#[cfg(unix)]
#[test]
fn only_what_passes_is_handed_to_the_browser_or_to_the_users_command() {
    use crate::workspace::eventually;

    let workspace = Workspace::empty("submit");
    workspace.add_sample("p/1", "1 2\n", "3\n");
    let note =
        |file| format!("printf '%s\\n' \"$@\" > {}/scratch/{file}", workspace.root.display());
    workspace.add_command("browser", &note("opened"));
    workspace.add_command("sender", &note("sent"));
    let path = workspace.add_command("pbcopy", "cat > scratch/copied");
    let submit = |settings: &str, answer: u8| {
        workspace.add_problem("p", settings, &prints(answer));
        let mut command = workspace.command(&["submit", "p"]);
        command.env("PATH", &path).env("BROWSER", "browser");
        Running::start(command).finish()
    };
    let has = |file: &str| std::fs::read_to_string(workspace.root.join("scratch").join(file)).ok();

    let own = "url = 'https://example.org/?a=$(id) {file}'\nsubmit = 'sender {url} {file}'";
    submit(own, 4).assert_says(1, &["nothing is submitted"]);
    submit(&own.replace("https://", "-x"), 3).assert_fails_with("http");
    submit("url = 'file:///etc/passwd'", 3).assert_says(0, &["open the judge's form yourself"]);
    assert_eq!([has("sent"), has("opened")], [None, None]);
    submit(own, 3).assert_says(0, &[]);
    let file = workspace.root.join("submit.rs");
    assert_eq!(
        has("sent").unwrap(),
        format!("https://example.org/?a=$(id) {{file}}\n{}\n", file.display())
    );

    submit("url = 'https://codeforces.com/contest/17/problem/B'", 3).assert_says(0, &["clipboard"]);
    eventually(|| has("opened").as_deref() == Some("https://codeforces.com/contest/17/submit/B\n"));
    assert_eq!(has("copied"), Some(workspace.read("submit.rs")));
}

#[cfg(unix)]
#[test]
fn run_takes_the_solution_with_it_when_it_is_told_to_end() {
    use rustix::process::{Pid, Signal, kill_process};

    let workspace = Workspace::with_a_pair(
        "ending",
        [r#"eprintln!("begun"); loop { std::thread::park() }"#, ""],
        "",
        &[["", ""]],
    );
    let mut run = workspace.start(&["run", "p", "--case", "1"]);
    run.wait_for("begun");
    kill_process(Pid::from_child(&run.child), Signal::TERM).unwrap();
    // This waits for the end of standard output too, which the solution would hold open.
    assert_eq!(run.finish().status, 130);
}
