//! A solution is blamed only on a legal input.

use crate::import::listen;
use crate::workspace::{Workspace, reading};

const QUESTION: &str = "if the statement allows";
const ARRAY: &str = "n: 1..=300\n[1..=1e9 - 1; n]\n";
/// It panics where the total is odd, which the statement forbids.
const HALF: &str = r#"let sum: i64 = (0..next()).map(|_| next()).sum(); assert_eq!(sum % 2, 0); println!("{}", sum / 2);"#;
const LENIENT: &str = r#"println!("{}", (0..next()).map(|_| next()).sum::<i64>() / 2);"#;
const HALVES: &[[&str; 2]] = &[["3\n1 5 4\n", "5\n"], ["4\n7 2 7 2\n", "9\n"]];

#[test]
fn an_unread_rule_makes_a_short_question_and_a_where_line_makes_none() {
    let riddle = "// Not understood: The children can share fairly\n";
    let workspace =
        Workspace::with_a_pair("unread", [HALF, LENIENT], &format!("{riddle}{ARRAY}"), HALVES);
    workspace.run(&["test", "p"]).assert_says(0, &[QUESTION, "share fairly", "1 question"]);
    let asked = workspace.stress(500, &[]);
    asked.assert_says(0, &[&format!("{QUESTION} this input\n  input:\n"), "share fairly"]);
    assert!(workspace.found().is_none() && asked.stdout.lines().count() <= 20, "{asked:#?}");

    workspace
        .write("crates/p/p.shape", "n: 1..=300\na: [1..=1e9 - 1; n]\nwhere total(a) % 2 == 0\n");
    for ran in [workspace.run(&["test", "p"]), workspace.stress(200, &[])] {
        assert!(ran.status == 0 && !ran.stdout.contains(QUESTION), "{ran:#?}");
    }
    workspace.write("crates/p/p.shape", "n: 1..=5\na: [1..=9; n]\nwhere total(a) > 100\n");
    workspace.stress(200, &[]).assert_fails_with("p.shape:3");
}

#[test]
fn one_panic_is_reported_once_and_an_assert_in_the_brute_force_rules_its_inputs_out() {
    let workspace = Workspace::with_a_pair("refusing", [HALF, LENIENT], ARRAY, HALVES);
    let ran = workspace.run(&["test", "p"]);
    assert_eq!((ran.status, ran.stdout.matches("panic at").count()), (1, 1), "{ran:#?}");
    assert!(workspace.stress(500, &[]).status == 1 && workspace.found().is_some());

    workspace.write("crates/p/examples/brute.rs", &reading(HALF));
    workspace.run(&["test", "p"]).assert_says(0, &["stress1 is skipped", "of the largest inputs"]);
}

#[test]
fn a_brute_force_that_runs_past_its_own_array_hides_no_failure() {
    let body = |size| format!(r#"let n = next() as usize; println!("{{}}", vec![0; {size}][n]);"#);
    let workspace =
        Workspace::with_a_pair("breakdown", [&body(250), &body(10)], ARRAY, &[["1\n5\n", "0\n"]]);
    workspace.run(&["test", "p"]).assert_says(1, &["largest/random", "index out of bounds"]);
}

#[test]
fn what_all_samples_share_is_assumed_and_a_statement_makes_it_a_fact() {
    let walk = "let g = Vec::from_iter(text.lines().skip(1).map(str::as_bytes));
    let row = g.iter().find(|row| row.contains(&b'S')).unwrap();
    let start = row.iter().position(|&cell| cell == b'S').unwrap();
    println!(\"{}\", (start + 1..).take_while(|&col| row[col] != b'#').count());";
    let samples = [
        ["4 6\n######\n#S..##\n#.#..#\n######\n", "2\n"],
        ["5 5\n#####\n#..##\n#.S.#\n##..#\n#####\n", "1\n"],
    ];
    let workspace = Workspace::with_a_pair("habits", [walk, ""], "", &samples);
    workspace.stress(400, &[]).assert_says(0, &[QUESTION]);
    let statement = "Input\nThe first line has h and w (3 ≤ h, w ≤ 50). Each of the next h lines has w \
        characters: '.' is floor, '#' is a wall, and 'S' is the start.\nThere is exactly one 'S'. \
        All cells on the border are walls.\nOutput\nPrint the steps.\n";
    workspace
        .run_on(statement, &["shape", "p", "--statement", "-"])
        .assert_says(0, &["where border("]);
    let ran = workspace.run(&["test", "p"]);
    assert!(
        ran.status == 0 && ran.stdout.contains("largest/") && !ran.stdout.contains(QUESTION),
        "{ran:#?}"
    );
}

#[test]
fn the_monkey_gets_no_blocked_corner_from_its_samples_alone() {
    let shape = Workspace::ours().run(&["shape", "--cases", "samples/boj1600"]).stdout;
    assert!(shape.contains("[1][1] == 0") && shape.matches("where? ").count() == 2, "{shape}");
}

#[test]
fn the_key_n_removes_a_found_case_unless_it_is_edited() {
    let workspace =
        Workspace::with_a_pair("discard", [HALF, LENIENT], "n: 1..\n[1..; n]\n", HALVES);
    assert_eq!(workspace.stress(500, &[]).status, 1);
    let (found, mut judge) = (workspace.found().unwrap(), listen(&workspace, "contest", &[]).0);
    workspace.write("samples/p/stress1.in", "1\n77\n");
    judge.type_in("n\n");
    judge.wait_for("nothing is removed");

    workspace.write("samples/p/stress1.in", &found);
    judge.type_in("n\n");
    judge.wait_for("removed the case stress1");
    judge.result_with("p is in submit.rs");
    assert!(workspace.found().is_none() && workspace.read("samples/p/1.out") == "5\n");
    assert!(workspace.read("crates/p/p.shape").starts_with("// Not understood: "));
}
