//! What is out of range panics at the caller's line, with the value and the limit.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use cp_grid::*;

static SAID: Mutex<String> = Mutex::new(String::new());

#[test]
fn a_panic_names_this_file_the_value_and_the_limit() {
    let (shape, far) = (Shape::square(2), Pos::new(0, 7));
    let grid = Grid::filled(shape, true);
    let walk = |start, goal| bfs(shape, [start], SIDES, move |_, _| Some(goal));
    let slips: [(&dyn Fn() -> bool, &str); 10] = [
        (&|| grid[far], "column 7 is outside a grid of 2 rows"),
        (&|| grid.row(7)[0], "row 7 is outside a grid of 2 rows"),
        (&|| grid.wrapping_step(far, Step::UP) == far, "column 7"),
        (&|| walk(far, Pos::ORIGIN).route(far).is_some(), "column 7"),
        (&|| walk(Pos::ORIGIN, far).route(far).is_some(), "column 7"),
        (&|| walk(Pos::ORIGIN, Pos::ORIGIN).route(far).is_some(), "column 7"),
        (&|| shape.with_states(3).index((Pos::ORIGIN, 7)) == 0, "extra state 7 is outside 0..3"),
        (&|| shape.layers(3).index((7, Pos::ORIGIN)) == 0, "layer 7 is outside 0..3"),
        (&|| Regions::of_cells(shape, SIDES, |_| true).label(far).is_some(), "column 7"),
        (
            &|| RationedMoves::new(&grid, Pos::ORIGIN, SIDES, KING).distance(far).is_some(),
            "column 7",
        ),
    ];
    for (slip, words) in slips {
        panic::set_hook(Box::new(|panic| *SAID.lock().unwrap() = panic.to_string()));
        assert!(panic::catch_unwind(AssertUnwindSafe(slip)).is_err());
        drop(panic::take_hook());
        let said = SAID.lock().unwrap().clone();
        assert!(said.contains(file!()) && said.contains(words), "{said}");
    }
}
