//! The test kit of boj1600.

mod one_way;
mod solvers;
mod textbook;

use std::fmt;
use std::ops::RangeInclusive;

use cp_grid::{Grid, KNIGHT, Pos, SIDES, Shape};
use cp_kit::proptest::prelude::*;
use cp_kit::{Kit, Picture, Reader, Rng, Tile, Wrong, grids};

const JUMPS: RangeInclusive<usize> = 0..=30;
const SIDE: RangeInclusive<usize> = 1..=200;

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub jumps: usize,
    pub blocked: Grid<bool>,
}

impl Field {
    /// Clears the start and the goal.
    fn new(jumps: usize, mut blocked: Grid<bool>) -> Field {
        for end in [Pos::ORIGIN, blocked.shape().bottom_right()] {
            blocked[end] = false;
        }
        Field { jumps, blocked }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Shape { height, width } = self.blocked.shape();
        let cells = self.blocked.map(|&blocked| u8::from(blocked));
        write!(out, "{}\n{width} {height}\n{}", self.jumps, cells.display(" "))
    }
}

impl Kit for Field {
    const WRONG: &'static [Wrong<Self>] = &[
        Wrong {
            name: "one-visit-per-cell",
            verdict: "WA",
            solve: |field| {
                answer(solvers::breadth_first(field, |_| 0).map(|route| route.len() - 1))
            },
        },
        Wrong {
            name: "height-first",
            verdict: "WA",
            solve: |field| {
                let swapped = Grid::from_vec(
                    field.blocked.transposed().shape(),
                    field.blocked.cells().to_vec(),
                );
                Field { blocked: swapped, ..*field }.reference()
            },
        },
        Wrong {
            name: "one-jump-too-many",
            verdict: "WA",
            solve: |field| Field { jumps: field.jumps + 1, ..field.clone() }.reference(),
        },
    ];

    fn read(reader: &mut Reader) -> Result<Self, String> {
        let jumps = reader.value("K", JUMPS)?;
        let (width, height) = (reader.value("W", SIDE)?, reader.value("H", SIDE)?);
        let blocked = reader.grid(Shape { height, width }, "a cell", 0..=1)?.map(|&cell| cell != 0);
        let ends_are_open = !blocked[Pos::ORIGIN] && !blocked[blocked.shape().bottom_right()];
        reader.require(ends_are_open, "the start or the goal is blocked");
        Ok(Field { jumps, blocked })
    }

    fn small(size: usize) -> BoxedStrategy<Self> {
        let sides = || 1 + size / 3..=size + 1;
        let fields = |density| grids(sides(), sides(), prop::bool::weighted(density));
        let any_field = prop_oneof![
            fields(0.15),
            fields(0.35),
            fields(0.55),
            grids(1..=2, 1..=size + 4, prop::bool::weighted(0.2))
        ];
        // Walling the goal in makes it matter when the jumps are spent.
        let with_walled_goal = (fields(0.1), any::<bool>()).prop_map(|(mut blocked, walled)| {
            for side in blocked.neighbors(blocked.shape().bottom_right(), SIDES) {
                blocked[side] |= walled;
            }
            blocked
        });
        let jumps = prop_oneof![3 => 0..=3usize, 3 => Just(1), 1 => JUMPS];
        let scattered = (jumps, prop_oneof![any_field, with_walled_goal])
            .prop_map(|(jumps, blocked)| Field::new(jumps, blocked));
        let needed = prop::sample::select([&SIDES[..], &KNIGHT].concat());
        let one_way =
            (needed, any::<u64>()).prop_map(|(needed, seed)| one_way::field(needed, seed));
        prop_oneof![3 => scattered, 1 => one_way.no_shrink()].boxed()
    }

    fn brute_force(&self) -> String {
        answer(solvers::depth_first(self))
    }

    fn reference(&self) -> String {
        answer(textbook::fewest_moves(&self.blocked, self.jumps))
    }

    fn large(rng: &mut Rng) -> Vec<(&'static str, Self)> {
        let side = *SIDE.end();
        let last = side - 1;
        let mut field =
            |density, wall: &dyn Fn(usize, usize) -> bool| scattered(side, density, wall, rng);
        let maze = |row: usize, col| {
            row % 2 == 1 && row < last && col != if row % 4 == 1 { last } else { 0 }
        };
        vec![
            ("open", field(0.0, &|_, _| false)),
            ("random", field(0.3, &|_, _| false)),
            ("sealed-goal", field(0.1, &|row, col| row.min(col) > last - 4)),
            ("jump-needed-last", field(0.0, &|row, col| row + col == 2 * last - 1)),
            (
                "detour",
                field(0.1, &|row, col| {
                    (60..63).contains(&row) && col < last - 4
                        || (130..133).contains(&row) && col > 4
                }),
            ),
            ("maze", field(0.0, &maze)),
            // These hurt our method most: each jump is a short cut early on, so the whole plain
            // behind it gets closer. In rubble, jumps also keep changing the best routes through it.
            ("comb-then-plain", comb_then_plain(side, 10, 0.1, rng)),
            ("comb-then-empty", comb_then_plain(side, 2, 0.0, rng)),
            ("comb-then-rubble", comb_then_plain(side, 2, 0.36, rng)),
        ]
    }

    fn tenfold(rng: &mut Rng) -> Option<(&'static str, Self)> {
        Some(("random", scattered(632, 0.3, &|_, _| false, rng)))
    }

    fn pictures(&self) -> Vec<Picture> {
        let route = solvers::breadth_first(self, |used| used).unwrap_or_default();
        let mut tiles = self
            .blocked
            .map(|&blocked| if blocked { Tile::Wall } else { Tile::Text(String::new()) });
        for (moves, &pos) in route.iter().enumerate() {
            tiles[pos] = Tile::Text(moves.to_string());
        }
        let caption = match route.len() {
            0 => format!("No route (K = {})", self.jumps),
            stops => format!("Fewest moves: {} (K = {})", stops - 1, self.jumps),
        };
        vec![Picture::new(caption, &tiles, &route)]
    }
}

/// A square field with `wall`s, and obstacles at random where they cannot shut the start in.
fn scattered(
    side: usize,
    density: f64,
    wall: &dyn Fn(usize, usize) -> bool,
    rng: &mut Rng,
) -> Field {
    let blocked = |Pos { row, col }| wall(row, col) || row + col > 2 && rng.f64() < density;
    Field::new(*JUMPS.end(), Grid::from_fn(Shape::square(side), blocked))
}

/// The comb's teeth are `tooth` long, and the plain has obstacles of this `density`.
fn comb_then_plain(side: usize, tooth: usize, density: f64, rng: &mut Rng) -> Field {
    let blocked = |Pos { row, col }| match row.saturating_sub(tooth) {
        0 => col % 2 == 1 && row != if col % 4 == 1 { tooth } else { 0 },
        1..=3 => col < side - 2,
        below => below > 6 && rng.f64() < density,
    };
    Field::new(*JUMPS.end(), Grid::from_fn(Shape::square(side), blocked))
}

fn answer(moves: Option<usize>) -> String {
    moves.map_or("-1".to_owned(), |moves| moves.to_string())
}

fn main() {
    cp_kit::run::<Field>();
}
