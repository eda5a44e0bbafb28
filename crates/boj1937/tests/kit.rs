//! The solution, the kit and its pictures, against the brute force.

#[allow(dead_code)]
#[path = "../examples/boj1937-kit/main.rs"]
mod kit;

use cp_grid::{Pos, SIDES};
use cp_kit::{Kit, Reply};
use kit::Forest;

const SOLUTION: &str = env!("CARGO_BIN_EXE_boj1937");

#[test]
fn solution_agrees_with_brute_force() {
    cp_kit::assert_solution_agrees::<Forest>(SOLUTION);
}

#[test]
fn input_is_checked() {
    cp_kit::assert_input_is_checked::<Forest>(SOLUTION);
}

#[test]
fn amounts_run_from_zero_to_the_largest_i32() {
    assert!(Reply::of(SOLUTION, "2  0 1  2147483647 2").is("4"));
    assert!(Reply::of(SOLUTION, "1  2147483648").refuses("2147483648"));
    assert!(Reply::of(SOLUTION, "4000000000").refuses("the side n"));
}

#[test]
fn a_path_may_fill_a_forest_beyond_the_statement() {
    let snake = Forest(cp_kit::layouts::snake(700));
    assert!(Reply::of(SOLUTION, snake.to_string()).is("490000"));
}

#[test]
fn kit_is_sound() {
    cp_kit::assert_kit_is_sound::<Forest>();
}

#[test]
fn drawn_path_is_legal_and_longest() {
    for forest in cp_kit::small_inputs::<Forest>() {
        let path: Vec<_> =
            forest.pictures()[0].route.iter().map(|&(row, col)| Pos::new(row, col)).collect();
        assert_eq!(path.len().to_string(), forest.brute_force(), "{forest}");
        for step in path.windows(2) {
            assert!(forest.0.neighbors(step[0], SIDES).any(|next| next == step[1]), "{forest}");
            assert!(forest.0[step[0]] < forest.0[step[1]], "{forest}");
        }
    }
}
