//! Fields with a single route. Among random obstacles a best route hardly ever turns back, so a
//! solution that lacks an upward or leftward move would pass.

use cp_grid::{Grid, KNIGHT, Pos, SIDES, Shape, Step};
use cp_kit::Rng;

use super::{Field, JUMPS};

/// Any move can be forced in one of these shapes, or in it turned on its side.
const SHAPES: [(usize, usize); 3] = [(3, 4), (4, 5), (3, 8)];

/// Only one winding route is open, and none of its moves can be skipped. One of them is `needed`.
pub fn field(needed: Step, seed: u64) -> Field {
    let shapes = SHAPES.into_iter().flat_map(|(short, long)| [(short, long), (long, short)]);
    let mut fields = shapes.filter_map(|(height, width)| {
        let (shape, moves) = (Shape { height, width }, [&SIDES[..], &KNIGHT].concat());
        let mut search = Search { shape, needed, moves, rng: Rng::with_seed(seed) };
        let route = search.finish(vec![Pos::ORIGIN])?;
        Some(Field::new(*JUMPS.end(), Grid::from_fn(shape, |pos| !route.contains(&pos))))
    });
    fields.next().expect("some shape has room")
}

struct Search {
    shape: Shape,
    needed: Step,
    moves: Vec<Step>,
    rng: Rng,
}

impl Search {
    fn finish(&mut self, route: Vec<Pos>) -> Option<Vec<Pos>> {
        let (shape, (&last, earlier)) = (self.shape, route.split_last()?);
        if last == shape.bottom_right() {
            let is_needed = |pair: &[Pos]| shape.step(pair[0], self.needed) == Some(pair[1]);
            return route.windows(2).any(is_needed).then_some(route);
        }
        let around = |pos| self.moves.iter().filter_map(move |&step| shape.step(pos, step));
        let has_no_short_cut =
            |&next: &Pos| !around(next).chain([next]).any(|pos| earlier.contains(&pos));
        let mut choices: Vec<Pos> = around(last).filter(has_no_short_cut).collect();
        self.rng.shuffle(&mut choices);
        choices.into_iter().find_map(|next| self.finish([&route[..], &[next]].concat()))
    }
}
