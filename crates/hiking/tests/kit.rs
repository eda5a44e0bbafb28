//! The solution, the kit and its pictures, against the brute force.

#[allow(dead_code)]
#[path = "../examples/hiking-kit/main.rs"]
mod kit;

use cp_grid::{Grid, Pos, SIDES, Shape};
use cp_kit::{Kit, Reply, Tile};
use kit::Mountain;

const SOLUTION: &str = env!("CARGO_BIN_EXE_hiking");

#[test]
fn solution_agrees_with_brute_force() {
    cp_kit::assert_solution_agrees::<Mountain>(SOLUTION);
}

#[test]
fn input_is_checked() {
    cp_kit::assert_input_is_checked::<Mountain>(SOLUTION);
}

#[test]
fn of_cells_that_tie_the_first_is_taken() {
    assert!(Reply::of(SOLUTION, "3  1 2 9  0 0 0  0 0 9").warns("1", "tie"));
}

#[test]
fn only_the_count_at_the_summit_has_to_fit() {
    let mut ramp = Grid::from_fn(Shape::square(80), |pos| (pos.row + pos.col) as i64);
    let reply = |heights: &Grid<i64>| Reply::of(SOLUTION, Mountain(heights.clone()).to_string());
    assert!(reply(&ramp).refuses("row 80, column 80"));
    ramp[Pos::new(1, 1)] = 1000;
    // From the base it is reached by four routes: over each of its neighbours.
    assert!(reply(&ramp).is("4"));
}

#[test]
fn kit_is_sound() {
    cp_kit::assert_kit_is_sound::<Mountain>();
}

#[test]
fn drawn_counts_are_those_of_the_routes_themselves() {
    for mountain in cp_kit::small_inputs::<Mountain>() {
        let (heights, summit) = (&mountain.0, mountain.summit());
        let mut through = Grid::filled(heights.shape(), 0);
        let mut routes: Vec<Vec<Pos>> = vec![vec![mountain.base()]];
        while let Some(route) = routes.pop() {
            let end = route[route.len() - 1];
            route.iter().filter(|_| end == summit).for_each(|&pos| through[pos] += 1);
            let higher = heights.neighbors(end, SIDES).filter(|&next| heights[next] > heights[end]);
            routes.extend(higher.map(|next| [&route[..], &[next]].concat()));
        }
        assert_eq!(through[summit].to_string(), mountain.brute_force());
        let expected = heights.positions().map(|pos| match through[pos] {
            0 => Tile::Text(heights[pos].to_string()),
            count => Tile::Counted(heights[pos].to_string(), count.to_string()),
        });
        assert_eq!(mountain.pictures()[0].rows.concat(), Vec::from_iter(expected), "{mountain}");
    }
}
