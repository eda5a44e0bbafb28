//! From a wrong answer to a small counter-example, and the largest inputs.

use crate::import::listen;
use crate::workspace::Workspace;

const SHAPE: &str = "crates/best/best.shape";

/// The best sum of a run of numbers, which may be empty if `floor` is 0.
fn best_sum(kind: &str, floor: &str) -> String {
    format!(
        "use proconio::input;
fn main() {{
    input! {{ n: usize, a: [{kind}; n] }}
    let (mut best, mut here): ({kind}, {kind}) = ({floor}, 0);
    for x in a {{
        here = x.max(here + x);
        best = best.max(here);
    }}
    println!(\"{{best}}\");
}}
"
    )
}

/// A problem whose samples pass, though it is wrong where all numbers are negative.
fn wrong_solution() -> Workspace {
    let workspace = Workspace::initialised();
    assert_eq!(workspace.run(&["new", "best"]).status, 0);
    workspace.write("crates/best/src/main.rs", &best_sum("i64", "0"));
    workspace.add_sample("best/1", "5\n2 -3 4 -1 2\n", "5\n");
    workspace.add_sample("best/2", "3\n1 2 3\n", "6\n");
    workspace
}

fn add_brute(workspace: &Workspace) {
    workspace.write("crates/best/examples/best-brute.rs", &best_sum("i64", "i64::MIN"));
}

#[test]
fn a_brute_force_is_all_that_it_takes() {
    let workspace = wrong_solution();
    assert_eq!(workspace.run(&["new", "best", "--brute"]).status, 0);
    assert!(workspace.read("crates/best/examples/best-brute.rs").contains("a: [i64; n]"));
    let ran = workspace.run(&["stress", "best", "--trials", "60"]);
    ran.assert_says(1, &["best.shape:4  [..; n]", "print the answer"]);
    add_brute(&workspace);
    workspace.run(&["new", "best", "--brute"]).assert_fails_with("left alone");

    let ran = workspace.run(&["stress", "best", "--seed", "1", "--trials", "20000"]);
    ran.assert_says(1, &["The shape is a guess"]);
    assert_eq!(workspace.read("samples/best/stress1.in"), "2\n-1 -1\n");
    assert_eq!(workspace.verdicts(&["best"]), ["AC", "AC", "WA"]);

    // The corrected shape forbids it, and a sample too.
    workspace.write(SHAPE, "n: 1..\n[0..; n]\n");
    let ran = workspace.run(&["test", "best"]);
    ran.assert_says(
        0,
        &["stress1 is skipped", "warning: the case 1 does not fit", "`-3`", "2 passed"],
    );
    let ran = workspace.run(&["stress", "best", "--trials", "60"]);
    ran.assert_says(0, &["agree with the brute force", "the slowest took", "peak memory"]);
    assert_eq!(workspace.read(SHAPE), "n: 1..\n[0..; n]\n");
}

#[test]
fn a_shape_shrinks_a_stored_case_and_a_generators_input() {
    let workspace = wrong_solution();
    add_brute(&workspace);
    workspace.write(SHAPE, "n: 1..=999\n[-9..=9; n]\n");
    let long = format!("500\n{}\n", "-7 ".repeat(500));
    workspace.write("crates/best/examples/gen.rs", &format!("fn main() {{ print!({long:?}) }}"));
    workspace.run(&["stress", "best", "--save", "scratch"]).assert_says(1, &["case 1 fails"]);
    assert_eq!(workspace.read("scratch/stress1.in"), "1\n-1\n");

    workspace.write("crates/best/examples/gen.rs", "fn main() {}");
    workspace.run(&["stress", "best"]).assert_fails_with("the generator printed nothing");
    workspace.add_sample("best/3", &long, "-7\n");
    workspace.run(&["stress", "best", "--save", "scratch"]).assert_says(1, &["its case 3 fails"]);
    assert_eq!(workspace.read("scratch/stress2.in"), "1\n-1\n");
}

#[test]
fn a_started_generator_runs_and_a_slow_brute_force_is_dropped() {
    let workspace = wrong_solution();
    assert_eq!(workspace.run(&["new", "best", "--gen"]).status, 0);
    workspace.write("crates/best/examples/brute.rs", "fn main() { std::thread::park() }");
    let ran = workspace.run(&["stress", "best", "--trials", "60"]);
    ran.assert_says(0, &["goes on without it", "RAN best"]);
    assert!(!workspace.root.join(SHAPE).exists());
}

#[test]
fn the_largest_inputs_show_an_overflow_and_a_crash() {
    let workspace = wrong_solution();
    workspace.write("crates/best/src/main.rs", &best_sum("i32", "0"));
    workspace.write(SHAPE, "n: 1..=1000\n[-1e9..=1e9; n]\n");
    let ran = workspace.run(&["test", "best"]);
    ran.assert_says(0, &["largest/upper", "there is an overflow at", "main.rs:6", "5 ran"]);
    assert!(!ran.stdout.contains("input:"), "{ran:#?}");

    workspace.write(SHAPE, "n: 1..=1000\n[-1e9..=1e10; n]\n");
    assert_eq!(workspace.verdicts(&["best", "--case", "largest/upper"]), ["RE"]);
    workspace.write(SHAPE, "n: 1..=1000\n[1..=9; m]\n");
    workspace.run(&["test", "best"]).assert_says(0, &["warning:", "best.shape:2:9", "2 passed"]);
    workspace.run(&["stress", "best"]).assert_fails_with("best.shape:2:9");
}

#[test]
fn a_contest_writes_submit_rs_first_and_then_looks_further() {
    let workspace = wrong_solution();
    add_brute(&workspace);
    let (mut judge, _) = listen(&workspace, "contest", &[]);
    workspace.write("crates/best/src/main.rs", &(best_sum("i64", "0") + "// saved\n"));
    judge.result_with("best is in submit.rs");
    judge.result_with("the simplest input found");
    judge.result_with("submit.rs holds this very code, which has just failed");
}
