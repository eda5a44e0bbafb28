//! The solution, the kit and its pictures, against the brute force.

#[allow(dead_code)]
#[path = "../examples/swea2105-kit/main.rs"]
mod kit;

use cp_grid::Pos;
use cp_kit::Kit;
use itertools::Itertools;
use kit::Towns;

#[test]
fn solution_agrees_with_brute_force() {
    cp_kit::assert_solution_agrees::<Towns>(env!("CARGO_BIN_EXE_swea2105"));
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
