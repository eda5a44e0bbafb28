//! `cp-judge score` says "better" only when it is so, with the tools that real contests hand out.

use crate::workspace::{Ran, Workspace};

const SCORER: &str = "echo \"Score = $(cat \"$2\")\"\n";
/// It takes one answer, and does not wait for the solution to end.
const TESTER: &str = r#"use std::{io::*, process::*};
fn main() {
    let words = Vec::from_iter(std::env::args().skip(1));
    let mut command = Command::new(&words[0]);
    let mut child = command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    write!(child.stdin.as_ref().unwrap(), "{}", read_to_string(stdin()).unwrap()).unwrap();
    let answer = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    println!("{answer}");
    if answer == "1" { eprintln!("Score = 5") } else { eprintln!("too far: {answer}"); child.kill().unwrap() }
}"#;

/// A problem whose inputs are the numbers up to `count`.
fn contest(name: &str, count: usize, settings: &str) -> Workspace {
    let workspace = Workspace::empty(name);
    workspace.add_problem("h", settings, "fn main() {}");
    (1..=count).for_each(|n| workspace.write(&format!("scratch/{n:04}.txt"), &format!("{n}\n")));
    workspace.write("score.sh", SCORER);
    workspace
}

/// The solution prints `expression`, in the shell's arithmetic.
fn score(workspace: &Workspace, expression: &str, more: &[&str]) -> Ran {
    let run = format!("sh -c 'read n; echo $(({expression}))'");
    workspace.run(
        &[&["score", "h", "--cases", "scratch", "--scorer", "sh score.sh", "--run", &run], more]
            .concat(),
    )
}

fn add_tool(workspace: &Workspace, name: &str, source: &str) {
    workspace.write("crates/h/tools/Cargo.toml", "[package]\nname = 'tools'\nedition = '2021'\n");
    workspace.write(&format!("crates/h/tools/src/bin/{name}.rs"), source);
}

#[track_caller]
fn assert_never_says(ran: &Ran, words: &str) {
    assert!(!ran.stdout.contains(words) && !ran.stderr.contains(words), "{ran:#?}");
}

#[test]
fn the_direction_is_never_assumed_and_once_given_is_remembered() {
    let workspace = contest("direction", 9, "");
    score(&workspace, "100 + n", &[]);
    let ran = score(&workspace, "200 + n", &[]);
    ran.assert_says(0, &["higher than run 1", "best"]);
    assert_never_says(&ran, "better than");
    score(&workspace, "300 + n", &["--best", "min"]).assert_says(0, &["worse than run 2"]);
    score(&workspace, "100 + n", &[]).assert_says(0, &["better than run 3"]);
    workspace
        .run(&["score", "h", "--show", "2", "--against", "1"])
        .assert_says(0, &["worse than run 1"]);
    assert_eq!(score(&workspace, "n", &["--case", "0007", "--json"]).rows()[0]["score"], 7);
    assert_eq!(workspace.run(&["score", "h", "--list", "--against", "1"]).status, 2);
}

#[test]
fn cases_that_the_scorer_refuses_count_and_another_scorer_is_not_compared() {
    let workspace = contest("refused", 20, "[package.metadata.judge.score]\nbest = 'max'");
    workspace.write("score.sh", &format!("[ $(cat \"$2\") -le 1000 ] || exit 1\n{SCORER}"));
    score(&workspace, "100 + n", &[]).assert_says(0, &[]);
    assert_never_says(&score(&workspace, "n % 5 ? 102 + n : 9999", &[]), "better than");

    workspace.write(
        "score.sh",
        "awk '{ printf \"Score = %.17g\\n\", sqrt($1 * 1000 + 7) / 3 }' \"$1\"\n",
    );
    assert_never_says(&score(&workspace, "n", &[]), "worse than");
    score(&workspace, "n", &[]).assert_says(0, &["20 tied"]);
}

#[test]
fn short_trials_push_no_full_run_out() {
    let workspace = contest("trials", 20, "[package.metadata.judge.score]\nbest = 'max'");
    score(&workspace, "100 + n", &[]);
    (0..12).for_each(|trial| drop(score(&workspace, &format!("{trial} + n"), &["--first", "2"])));
    score(&workspace, "110 + n", &[]).assert_says(0, &["better than run 1", "20 won"]);
    assert_eq!(workspace.root.join("scores/h/1/out").read_dir().unwrap().count(), 20);
}

#[test]
fn what_happens_after_the_tester_has_gone_counts_and_its_reason_is_a_wa() {
    let workspace = contest("outlived", 4, "interactive = true\ntime-limit-ms = 1500");
    add_tool(&workspace, "tester", TESTER);
    workspace.write(
        "s.sh",
        "read n; [ $n = 4 ] && echo 9 || echo 1; sleep 0.1; case $n in 1) exit 101;; 2) sleep 30;; esac\n",
    );
    let run = format!("sh '{}'", workspace.root.join("s.sh").display());
    let mut rows =
        workspace.run(&["score", "h", "--cases", "scratch", "--json", "--run", &run]).rows();
    rows.sort_by_key(|row| row["case"].to_string());
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["verdict"])), ["RE", "TLE", "AC", "WA"]);
    assert!(rows[3]["details"].as_str().unwrap().contains("too far: 9"));
}

#[test]
fn a_scorer_may_be_called_score_and_have_other_words() {
    let workspace =
        contest("words", 1, "[package.metadata.judge.score]\npattern = 'Total Cost = (\\d+)'");
    add_tool(&workspace, "score", "fn main() { eprintln!(\"Total Cost = 7\") }");
    let ran = workspace.run(&["score", "h", "--cases", "scratch", "--json", "--run", "cat"]);
    assert_eq!(ran.rows()[0]["score"], 7);
}
