//! A search that passes has looked where mistakes are, and one that fails has saved a true case.

use std::collections::BTreeSet;

use crate::workspace::{Ran, Workspace, reading};

const SHAPE: &str = "crates/most/most.shape";
const BRUTE: &str = "crates/most/examples/brute.rs";
const MOST: &str = "*a.iter().max().unwrap()";
/// Wrong where all are negative.
const MOST_OR_ZERO: &str = "*a.iter().max().unwrap().max(&0)";
/// Wrong where there is only one.
const MOST_OF_PAIRS: &str = "*a.windows(2).flatten().max().unwrap_or(&0)";

/// It reads the array `a`, and prints `answer`.
fn on_an_array(answer: &str) -> String {
    reading(&format!(
        "let a = Vec::from_iter((0..next()).map(|_| next())); println!(\"{{}}\", {answer});"
    ))
}

/// The problem of the largest number, with a right brute force.
fn most(name: &str, answer: &str) -> Workspace {
    let workspace = Workspace::empty(name);
    workspace.add_problem("most", "", &on_an_array(answer));
    workspace.write(BRUTE, &on_an_array(MOST));
    workspace.add_sample("most/1", "3\n1 5 3\n", "5\n");
    workspace.add_sample("most/2", "4\n7 2 7 1\n", "7\n");
    workspace
}

fn stress(workspace: &Workspace, trials: &str) -> Ran {
    workspace.run(&["stress", "most", "--seed", "1", "--trials", trials])
}

fn has_saved_a_case(workspace: &Workspace) -> bool {
    workspace.root.join("samples/most/stress1.in").exists()
}

#[test]
fn a_failure_beyond_an_assumption_is_a_question_until_a_case_refutes_that() {
    let workspace = most("question", MOST_OF_PAIRS);
    stress(&workspace, "250").assert_says(0, &["if the statement allows", "most.shape:"]);
    assert!(!has_saved_a_case(&workspace));

    // An old guess has no marks, and is all assumptions.
    workspace.write(SHAPE, "// Guessed from the solution and its samples.\nn: 2..\n[1..; n]\n");
    workspace.add_sample("most/stress1", "1\n5\n", "5\n");
    assert_eq!(workspace.verdicts(&["most"]), ["AC", "AC", "WA"]);
    assert_eq!(stress(&workspace, "5000").status, 1);
}

#[test]
fn an_open_size_grows_and_only_the_users_own_shape_makes_that_a_failure() {
    let workspace = most("far", &format!("{MOST} + i64::from(a.len() > 64)"));
    stress(&workspace, "900").assert_says(0, &["if the statement allows", "65"]);
    workspace.write(SHAPE, "n: 1..\n[1..; n]\n");
    assert_eq!(stress(&workspace, "5000").status, 1);
    assert!(workspace.read("samples/most/stress1.in").starts_with("65\n"));
}

#[test]
fn a_pass_says_how_far_it_looked_and_a_shape_that_fits_no_sample_is_an_error() {
    let workspace = most("reach", MOST);
    workspace.write(SHAPE, "size: 1..=7\n[1..=9; size]\n");
    stress(&workspace, "150").assert_says(0, &["size up to 7"]);
    workspace.write(SHAPE, "n: 1..=9, k: 1..=9\n[1..=9; n]\n");
    stress(&workspace, "150").assert_fails_with("most.shape:");
}

#[test]
fn a_saved_answer_is_only_ever_that_of_a_brute_force_that_passes_the_samples() {
    let workspace = most("true-cases", MOST);
    workspace.write(SHAPE, "n: 1..=9\n[-9..=9; n]\n");
    for unfinished in ["fn main() {}", &on_an_array("a[0]")] {
        workspace.write(BRUTE, unfinished);
        stress(&workspace, "5000").assert_fails_with("brute force");
        assert!(!has_saved_a_case(&workspace));
    }

    workspace.write(BRUTE, &on_an_array(MOST_OR_ZERO));
    assert_eq!(stress(&workspace, "5000").status, 1);
    workspace.write(BRUTE, &on_an_array(MOST));
    assert_eq!(workspace.verdicts(&["most", "--case", "stress1"]), ["AC"]);

    // An answer that the user has written stays.
    workspace.write("samples/most/stress1.out", "42\n");
    workspace.write(BRUTE, &(on_an_array(MOST) + "// changed\n"));
    stress(&workspace, "5000").assert_says(1, &["stress1"]);
    assert_eq!(workspace.read("samples/most/stress1.out"), "42\n");
}

#[test]
fn a_checker_that_asserts_rejects_and_the_input_is_kept() {
    let workspace = Workspace::empty("asserts");
    let halves = reading("let n = next(); println!(\"{} {}\", n / 2, n / 2);");
    workspace.add_problem("half", "checker = 'examples/check.rs'", &halves);
    workspace.write(
        "crates/half/examples/check.rs",
        "fn main() {
            let text = |at| std::fs::read_to_string(std::env::args().nth(at).unwrap()).unwrap();
            let sum = |at| text(at).split_whitespace().map(|it| it.parse::<u32>().unwrap()).sum::<u32>();
            assert_eq!(sum(1), sum(2), \"the parts must add up\");
        }",
    );
    workspace.add_sample("half/1", "4\n", "1 3\n");
    workspace.write("crates/half/half.shape", "n: 2..=100\n");
    workspace
        .run(&["stress", "half", "--no-brute", "--trials", "5000"])
        .assert_says(1, &["must add up"]);
    assert_eq!(workspace.read("samples/half/stress1.in"), "3\n");
}

#[test]
fn a_low_bound_beside_a_high_one_shows_an_overflow_which_the_summary_counts() {
    let workspace = Workspace::empty("mixes");
    let body =
        "let (low, high) = (next() as i32, next() as i32);\nprintln!(\"{}\", (high - low) * 3);";
    workspace.add_problem("span", "", &reading(body));
    workspace.add_sample("span/1", "1 2\n", "3\n");
    workspace.write("crates/span/span.shape", "l: 1..=1e9, r: l..=1e9\n");
    let ran = workspace.run(&["test", "span"]);
    ran.assert_says(0, &["src/main.rs:6"]);
    assert!(ran.stdout.trim_end().ends_with("1 overflow"), "{ran:#?}");
}

#[cfg(unix)]
#[test]
fn a_number_of_trials_and_a_seed_always_give_the_same_inputs() {
    let workspace = Workspace::empty("trials");
    workspace.add_problem("p", "", "");
    workspace.write("scratch/in.shape", "n: 1..=2e5\n[1..=1e9; n]\n");
    let [first, second] = ["first", "second"].map(|log| {
        let solution = format!("sh -c 'cksum >> {}/scratch/{log}'", workspace.root.display());
        let search =
            ["--shape", "scratch/in.shape", "--no-brute", "--seed", "7", "--trials", "100"];
        workspace.run(&[&["stress", "--run", &solution], &search[..]].concat()).assert_says(0, &[]);
        BTreeSet::from_iter(workspace.read(&format!("scratch/{log}")).lines().map(str::to_owned))
    });
    assert!(first == second && first.len() > 60, "{first:?}\n{second:?}");
}
