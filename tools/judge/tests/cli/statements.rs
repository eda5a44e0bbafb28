//! A shape for any way of reading, its bounds from a pasted statement, and helpers that start from it.

use std::process::Command;

use crate::running::Running;
use crate::workspace::{Workspace, reading};

/// As a browser copies it from Codeforces.
pub const STATEMENT: &str = "B. Tall Poppies\nInput\nThe first line has an integer t\n (1≤t≤104\n), \
the number of test cases.\n\nEach test case starts with two integers n\n and k\n (1≤n≤2⋅105\n, 0≤k≤109\n).\n\n\
The next line has n\n integers h1,h2,…,hn\n (1≤hi≤109\n).\n\n\
The sum of n\n over all test cases does not exceed 2⋅105\n.\n\nOutput\nPrint how many are above k\n.\n";

/// It counts the numbers `x` of the array `a` for which `condition` holds.
pub fn counting(condition: &str) -> String {
    reading(&format!(
        "for _ in 0..next() {{
        let (n, k) = (next(), next());
        let a = Vec::from_iter((0..n).map(|_| next()));
        println!(\"{{}}\", a.iter().filter(|&&x| {condition}).count());
    }}"
    ))
}

pub fn poppies(name: &str, settings: &str, condition: &str) -> Workspace {
    let workspace = Workspace::empty(name);
    workspace.add_problem("p", settings, &counting(condition));
    workspace.add_sample("p/1", "3\n4 5\n9 1 7 2\n2 3\n8 8\n5 6\n1 9 4 4 7\n", "2\n2\n2\n");
    workspace
}

#[test]
fn one_sample_gives_a_counter_example_and_the_statement_makes_an_edge_a_failure() {
    let workspace = poppies("scanner", "", "x >= k");
    workspace.write("crates/p/examples/brute.rs", &counting("x > k"));
    let stress =
        || workspace.run(&["stress", "p", "--seed", "1", "--trials", "20000", "--save", "scratch"]);
    assert_eq!(stress().status, 1);
    assert!(workspace.read("scratch/stress1.in").split_whitespace().count() <= 5);

    workspace.write("crates/p/src/main.rs", &counting("x > k && n > 1"));
    workspace
        .run_on(STATEMENT, &["shape", "p", "--statement", "-"])
        .assert_says(0, &["sum n <= 2e5"]);
    assert_eq!(stress().status, 1);
    assert_eq!(workspace.read("scratch/stress2.in"), "1\n1 0\n1\n");
}

#[test]
fn the_users_own_shape_survives_a_paste_and_the_statement_of_another_problem() {
    let workspace = poppies("pasted", "", "x > k");
    let paste = |text: &str| workspace.run_on(text, &["shape", "p", "--statement", "-"]);
    workspace.write("crates/p/p.shape", "// mine\nt: 1..\n");
    paste(&STATEMENT.replace("1≤n≤2⋅105", "1≤n≤3")).assert_fails_with("sample");
    assert!(workspace.read("crates/p/p.shape").starts_with("// mine"));
    assert_eq!(paste(STATEMENT).status, 0);
    assert!(workspace.read("crates/p/p.shape.old1").starts_with("// mine"));
}

#[test]
fn the_four_problems_get_a_shape_from_their_samples_alone() {
    for name in ["boj1937", "boj1600", "swea2105", "hiking"] {
        Workspace::ours()
            .run(&["shape", "--cases", &format!("samples/{name}")])
            .assert_says(0, &["[["]);
    }
}

#[test]
fn a_started_helper_compiles_and_a_brute_force_reads_a_whole_test() {
    let workspace = poppies("helpers", "", "x > k");
    workspace.add_problem("talk", "", "fn main() {}");
    for (problem, helper) in [("p", "brute"), ("p", "checker"), ("talk", "interactor")] {
        assert_eq!(workspace.run(&["new", problem, &format!("--{helper}")]).status, 0);
    }
    assert!(workspace.read("crates/p/Cargo.toml").contains("p-checker.rs"));
    assert!(workspace.read("crates/talk/Cargo.toml").contains("talk-interactor.rs"));
    let cargo = |arguments: &[&str], input: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments).current_dir(&workspace.root).env_remove("CARGO_TARGET_DIR");
        let mut running = Running::start(cargo);
        running.type_in(input);
        running.finish()
    };
    cargo(&["check", "--examples"], "").assert_says(0, &[]);
    let reaches_the_todo = |input| {
        cargo(&["run", "-q", "--example", "p-brute"], input).stderr.contains("not yet implemented")
    };
    assert!(reaches_the_todo("1\n2 5\n9 1\n") && !reaches_the_todo("1\n2 5\n9\n"));
}
