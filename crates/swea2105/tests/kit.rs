//! The solution, the kit and its pictures, against the brute force.

#[allow(dead_code)]
#[path = "../examples/swea2105-kit/main.rs"]
mod kit;

use cp_grid::Pos;
use cp_kit::{Kit, Reply};
use itertools::Itertools;
use kit::Towns;

const SOLUTION: &str = env!("CARGO_BIN_EXE_swea2105");

#[test]
fn solution_agrees_with_brute_force() {
    cp_kit::assert_solution_agrees::<Towns>(SOLUTION);
}

#[test]
fn input_is_checked() {
    cp_kit::assert_input_is_checked::<Towns>(SOLUTION);
}

#[test]
fn towns_may_be_smaller_larger_and_more_than_the_statement_has() {
    assert!(Reply::of(SOLUTION, "2  1 5  3  9 1 9  2 9 3  9 4 9").is("#1 -1\n#2 4"));
    assert!(Reply::of(SOLUTION, format!("1 200 {}", "100 ".repeat(200 * 200))).is("#1 -1"));
    let answers: Vec<_> = (1..=500).map(|case| format!("#{case} -1")).collect();
    assert!(Reply::of(SOLUTION, format!("500 {}", "1 1 ".repeat(500))).is(&answers.join("\n")));
}

#[test]
fn kit_is_sound() {
    cp_kit::assert_kit_is_sound::<Towns>();
}

#[test]
fn drawn_tour_is_legal_and_longest() {
    for towns in cp_kit::small_inputs::<Towns>() {
        let answers = towns.reference();
        for ((town, picture), answer) in
            towns.0.iter().zip_eq(towns.pictures()).zip_eq(answers.lines())
        {
            let tour = picture.route;
            assert!(answer.ends_with(&format!(" {}", tour.len() as i64 - 1)), "{towns}");
            assert_eq!(tour.first(), tour.last());
            assert!(
                tour.iter().skip(1).map(|&(row, col)| town[Pos::new(row, col)]).all_unique(),
                "{towns}"
            );

            let steps = tour
                .iter()
                .tuple_windows()
                .map(|(a, b)| (b.0 as i64 - a.0 as i64, b.1 as i64 - a.1 as i64))
                .collect_vec();
            assert!(steps.iter().all(|(down, right)| (down * right).abs() == 1), "{towns}");
            let turns = steps.iter().circular_tuple_windows().filter(|(a, b)| a != b).count();
            assert!(tour.is_empty() || turns == 4, "{towns}");
        }
    }
}
