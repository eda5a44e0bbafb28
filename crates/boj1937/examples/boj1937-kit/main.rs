//! The test kit of boj1937.

mod solvers;
mod textbook;

use std::fmt;
use std::ops::RangeInclusive;

use cp_grid::{Grid, Pos, SIDES, Shape, Step};
use cp_kit::proptest::prelude::*;
use cp_kit::{Kit, Picture, Reader, Rng, Tile, Wrong, layouts, square_grids};

const SIDE: RangeInclusive<usize> = 1..=500;
const BAMBOO: RangeInclusive<usize> = 1..=1_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Forest(pub Grid<usize>);

impl fmt::Display for Forest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}\n{}", self.0.shape().height, self.0.display(" "))
    }
}

impl Kit for Forest {
    const WRONG: &'static [Wrong<Self>] = &[
        Wrong {
            name: "equal-steps",
            verdict: "WA",
            solve: |forest| solvers::with_equal_steps(&forest.0).to_string(),
        },
        Wrong {
            name: "no-upward-step",
            verdict: "WA",
            solve: |forest| {
                solvers::memoised(&forest.0, [Step::LEFT, Step::RIGHT, Step::DOWN])
                    .len()
                    .to_string()
            },
        },
        Wrong { name: "no-memo", verdict: "TLE", solve: Forest::brute_force },
    ];

    fn read(reader: &mut Reader) -> Result<Self, String> {
        let side = reader.value("n", SIDE)?;
        Ok(Forest(reader.grid(Shape::square(side), "an amount of bamboo", BAMBOO)?))
    }

    fn small(size: usize) -> BoxedStrategy<Self> {
        let forests = |bamboo| square_grids(1..=size, bamboo);
        prop_oneof![forests(1..=3), forests(1..=20), forests(BAMBOO)].prop_map(Forest).boxed()
    }

    fn brute_force(&self) -> String {
        solvers::every_path(&self.0).to_string()
    }

    fn reference(&self) -> String {
        textbook::longest_path(&self.0).to_string()
    }

    fn large(rng: &mut Rng) -> Vec<(&'static str, Self)> {
        let side = *SIDE.end();
        let shape = Shape::square(side);
        vec![
            ("random", random(side, rng)),
            ("all-ties", Forest(Grid::filled(shape, *BAMBOO.end()))),
            ("many-ties", Forest(Grid::from_fn(shape, |_| rng.usize(1..=3)))),
            (
                "ramp",
                Forest(Grid::from_fn(shape, |pos| 900 * (pos.row + pos.col) + rng.usize(1..=1200))),
            ),
            ("snake", Forest(layouts::snake(side))),
            ("spiral", Forest(layouts::spiral(side).map(|order| order * 4))),
            // These hurt peeling most: rounds too small for a sweep, which turn at random.
            ("labyrinth", Forest(layouts::labyrinth(side, rng).map(|order| order * 4))),
            ("winding", Forest(layouts::winding(side, rng).map(|order| order * 4))),
        ]
    }

    fn tenfold(rng: &mut Rng) -> Option<(&'static str, Self)> {
        Some(("random", random(1581, rng)))
    }

    fn pictures(&self) -> Vec<Picture> {
        let path: Vec<Pos> = solvers::memoised(&self.0, SIDES);
        let tiles = self.0.map(|bamboo| Tile::Text(bamboo.to_string()));
        vec![Picture::new(format!("Cells on the longest path: {}", path.len()), &tiles, &path)]
    }
}

fn random(side: usize, rng: &mut Rng) -> Forest {
    Forest(Grid::from_fn(Shape::square(side), |_| rng.usize(BAMBOO)))
}

fn main() {
    cp_kit::run::<Forest>();
}
