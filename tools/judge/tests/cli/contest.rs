//! `contest` tells the truth about `submit.rs`, and never goes deaf.

use std::fs;

use crate::import::{FROM_EXTENSION, listen, message, post};
use crate::running::Running;
use crate::workspace::{Workspace, eventually, prints};

/// Two problems whose answer is 3, of which `a` has just passed.
struct Round {
    workspace: Workspace,
    judge: Running,
}

impl Round {
    fn new(name: &str) -> Round {
        let workspace = Workspace::empty(name);
        for problem in ["a", "b"] {
            workspace.add_problem(problem, "", &prints(0));
            workspace.add_sample(&format!("{problem}/1"), "1 2\n", "3\n");
        }
        let mut round = Round { judge: listen(&workspace, "contest", &[]).0, workspace };
        round.save("a", "first", 3);
        round.judge.result_with("a is in submit.rs");
        round
    }

    fn save(&self, folder: &str, mark: &str, answer: u8) {
        let source = format!("// {mark}\n{}", prints(answer));
        self.workspace.write(&format!("crates/{folder}/src/main.rs"), &source);
    }

    /// Saves as a person would: not in the same instant as the last time.
    fn save_later(&self, folder: &str, mark: &str, answer: u8) {
        std::thread::sleep(std::time::Duration::from_millis(300));
        self.save(folder, mark, answer);
    }

    #[track_caller]
    fn submits(&self, mark: &str) {
        eventually(|| self.workspace.read("submit.rs").starts_with(&format!("// {mark}\n")));
    }
}

#[test]
fn a_contest_submits_only_what_passes_and_keeps_a_file_of_the_users() {
    let workspace = Workspace::initialised();
    workspace.write("submit.rs", "// mine");
    let (mut judge, port) = listen(&workspace, "contest", &[]);
    for letter in ["A", "B"] {
        let problem =
            message(letter, &format!("https://codeforces.com/contest/9/problem/{letter}"));
        assert_eq!(post(port, FROM_EXTENSION, &problem), "200");
    }
    let mut read_until = |words: &str| drop(judge.result_with(words));
    read_until("created crates");
    read_until("created crates");

    workspace.write("crates/cf9b/src/main.rs", &prints(66006));
    read_until("0 passed, 1 failed");
    assert_eq!(workspace.read("submit.rs"), "// mine");
    workspace.write("crates/cf9a/src/main.rs", &prints(4));
    read_until("cf9a is in submit.rs");
    assert_eq!(
        (workspace.read("submit.rs"), workspace.read("submit-1.rs")),
        (prints(4), "// mine".to_owned())
    );
    workspace.write("crates/cf9a/src/main.rs", &prints(5));
    read_until("submit.rs still holds an earlier version of cf9a");
    assert_eq!(workspace.read("submit.rs"), prints(4));
}

#[test]
fn what_is_said_about_the_file_comes_from_its_content() {
    let mut round = Round::new("contest-truth");
    round.judge.type_in("a\n2 2\n---\n4\n\n");
    round.judge.result_with("submit.rs holds this very code, which has just failed");
    assert_eq!(round.workspace.read("samples/a/mine1.out"), "4\n");
    round.save("a", "wrong", 0);
    round.judge.result_with("submit.rs still holds an earlier version of a, which failed here");
    round.workspace.write("submit.rs", &prints(7));
    round.judge.type_in("r\n");
    round.judge.result_with("submit.rs holds something that was not written here");
    round.judge.result_with("press b to write submit.rs anyway");

    round.judge.type_in("b\n");
    round.judge.result_with("a is in submit.rs, though this code failed here");
    round.submits("wrong");
    round.workspace.write("crates/b/src/main.rs", "fn main() {\n    println!(\"{}\", dbg!(3));\n}");
    assert!(round.judge.result_with("warning").contains("main.rs:2: a dbg! is left in"));
    round.judge.type_in("q\n");
    assert_eq!(round.judge.finish().status, 0);
}

#[test]
fn saving_all_stays_with_the_current_problem() {
    let mut round = Round::new("contest-save-all");
    round.save_later("b", "unfinished", 0);
    round.save("a", "second", 3);
    round.submits("second");
    round.judge.result_with("a is in submit.rs");
    round.workspace.write("crates/b/src/main.rs~", "a backup is no save");
    round.judge.type_in("r\n");
    assert!(round.judge.result_with(" ms ").starts_with("a  1  AC"));
}

#[test]
fn problems_that_are_renamed_made_by_hand_or_mended_are_picked_up() {
    let mut round = Round::new("contest-moves");
    let root = round.workspace.root.clone();
    fs::rename(root.join("crates/b"), root.join("crates/b_dp")).unwrap();
    round.save_later("b_dp", "renamed", 3);
    round.submits("renamed");

    fs::create_dir(root.join("crates/c")).unwrap();
    round.judge.wait_for("it has no Cargo.toml");
    round.workspace.add_sample("c/1", "", "3");
    round.workspace.add_problem("c", "", "");
    round.save_later("c", "by hand", 3);
    round.submits("by hand");

    let manifest = round.workspace.read("crates/a/Cargo.toml");
    round.workspace.write("crates/a/Cargo.toml", &format!("{manifest}time-limit-ms ="));
    round.judge.wait_for("time-limit-ms =");
    round.save_later("a", "mended", 3);
    round.judge.wait_for("time-limit-ms =");
    round.workspace.write("crates/a/Cargo.toml", &manifest);
    round.submits("mended");
}

#[test]
fn a_sample_is_respaced_and_an_atcoder_problem_without_any_is_interactive() {
    let workspace = Workspace::initialised();
    let (mut judge, port) = listen(&workspace, "listen", &[]);
    let mut problem = message("Lines", "https://www.acmicpc.net/problem/7");
    for input in ["1\n2\n", "1\n\n2\n"] {
        problem["tests"] = serde_json::json!([{"input": input, "output": "2\n"}]);
        post(port, FROM_EXTENSION, &problem);
    }
    judge.result_with("removed sample1");
    assert_eq!(fs::read_dir(workspace.root.join("samples/boj7")).unwrap().count(), 2);

    let mut problem = message("Ask", "https://atcoder.jp/contests/abc999/tasks/abc999_e");
    problem["tests"] = serde_json::json!([]);
    post(port, FROM_EXTENSION, &problem);
    judge.wait_for("it is taken for interactive");
    assert!(workspace.read("crates/abc999_e/src/main.rs").contains("input_interactive"));
}

#[test]
fn a_brute_force_that_arrives_during_a_judging_is_used() {
    let Round { workspace, judge: _running } = Round::new("round-late-brute");
    let brute = "crates/a/examples/a-brute.rs";
    let (started, awaited) = (workspace.root.join("started"), workspace.root.join(brute));
    // It holds the judging up until the brute force is there.
    let waiting = format!(
        r#"fn main() {{
            std::fs::write({started:?}, "").unwrap();
            while !std::path::Path::new({awaited:?}).exists() {{}}
            println!("3");
        }}"#
    );
    workspace.write("crates/a/a.shape", "x: 1..=5, y: 1..=5\n");
    workspace.write("crates/a/src/main.rs", &waiting);
    eventually(|| started.exists());
    let sum = r#"fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        println!("{}", text.split_whitespace().map(|word| word.parse::<u8>().unwrap()).sum::<u8>());
    }"#;
    workspace.write(brute, sum);
    eventually(|| workspace.root.join("samples/a/stress1.out").exists());
    assert_eq!(workspace.read("samples/a/stress1.out"), "2\n");
}
