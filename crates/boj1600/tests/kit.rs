//! The solution, the kit and its pictures, against the brute force.

#[allow(dead_code)]
#[path = "../examples/boj1600-kit/main.rs"]
mod kit;

use std::collections::HashSet;

use cp_grid::Pos;
use cp_kit::{Kit, Reply};
use kit::Field;

const SOLUTION: &str = env!("CARGO_BIN_EXE_boj1600");

#[test]
fn solution_agrees_with_brute_force() {
    cp_kit::assert_solution_agrees::<Field>(SOLUTION);
}

#[test]
fn input_is_checked() {
    cp_kit::assert_input_is_checked::<Field>(SOLUTION);
}

#[test]
fn a_blocked_start_or_goal_is_refused() {
    assert!(Reply::of(SOLUTION, "0  2 1  1 0").refuses("row 1, column 1"));
    assert!(Reply::of(SOLUTION, "0  2 1  0 1").refuses("row 1, column 2"));
}

#[test]
fn jumps_and_sides_may_pass_the_statement() {
    // A jump gains two columns at most, and 999 of them end in the other row.
    let strip = format!("4000000000  1999 2 {}", "0 ".repeat(2 * 1999));
    assert!(Reply::of(SOLUTION, strip).is("999"));
}

#[test]
fn kit_is_sound() {
    cp_kit::assert_kit_is_sound::<Field>();
}

#[test]
fn small_inputs_need_every_move() {
    let mut made = HashSet::new();
    for field in cp_kit::small_inputs::<Field>() {
        let route = field.pictures().remove(0).route;
        // With no other cell open, the route is the only one.
        if field.blocked.find_all(false).count() == route.len() {
            let step = |from: usize, to: usize| to as isize - from as isize;
            made.extend(
                route
                    .windows(2)
                    .map(|pair| (step(pair[0].0, pair[1].0), step(pair[0].1, pair[1].1))),
            );
        }
    }
    assert_eq!(made.len(), 12, "{made:?}");
}

#[test]
fn drawn_route_is_legal_and_shortest() {
    for field in cp_kit::small_inputs::<Field>() {
        let route: Vec<_> =
            field.pictures()[0].route.iter().map(|&(row, col)| Pos::new(row, col)).collect();
        assert_eq!((route.len() as i64 - 1).to_string(), field.brute_force(), "{field}");
        let [start, .., goal] = route[..] else { continue };
        assert_eq!((start, goal), (Pos::ORIGIN, field.blocked.shape().bottom_right()), "{field}");
        assert!(route.iter().all(|&pos| !field.blocked[pos]), "{field}");

        let spans = route
            .windows(2)
            .map(|pair| [pair[0].row.abs_diff(pair[1].row), pair[0].col.abs_diff(pair[1].col)]);
        let jumps: Vec<_> = spans.filter(|[rows, cols]| rows + cols != 1).collect();
        assert!(
            jumps.len() <= field.jumps && jumps.iter().all(|[rows, cols]| rows * cols == 2),
            "{field}"
        );
    }
}
