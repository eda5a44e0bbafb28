//! The test kit of swea2105.

mod solvers;

use std::fmt;
use std::ops::RangeInclusive;

use cp_grid::{Grid, Pos, Shape};
use cp_kit::proptest::prelude::*;
use cp_kit::{Kit, Picture, Reader, Rng, Tile, Wrong, square_grids};
use itertools::Itertools;

use self::solvers::{best_rectangle, depth_first};

const CASES: RangeInclusive<usize> = 1..=50;
const SIDE: RangeInclusive<usize> = 4..=20;
const KIND: RangeInclusive<u8> = 1..=100;

#[derive(Clone, Debug)]
pub(crate) struct Towns(pub Vec<Grid<u8>>);

impl Towns {
    /// `cafes` gives 0 where there is no tour.
    fn answer(&self, cafes: impl Fn(&Grid<u8>) -> usize) -> String {
        let line = |(case, town)| match cafes(town) {
            0 => format!("#{case} -1"),
            cafes => format!("#{case} {cafes}"),
        };
        (1..).zip(&self.0).map(line).join("\n")
    }

    fn generate(side: usize, mut kind: impl FnMut(Pos) -> usize) -> Towns {
        Towns(CASES.map(|_| Grid::from_fn(Shape::square(side), |pos| kind(pos) as u8)).collect())
    }
}

impl fmt::Display for Towns {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.0.len())?;
        self.0
            .iter()
            .try_for_each(|town| writeln!(out, "{}\n{}", town.shape().height, town.display(" ")))
    }
}

impl Kit for Towns {
    const WRONG: &'static [Wrong<Self>] = &[
        Wrong {
            name: "squares-only",
            verdict: "WA",
            solve: |towns| towns.answer(|town| best_rectangle(town, |a, b| a == b).len()),
        },
        Wrong {
            name: "leaning-one-way",
            verdict: "WA",
            solve: |towns| towns.answer(|town| best_rectangle(town, |a, b| a >= b).len()),
        },
        Wrong {
            name: "64-bit-set",
            verdict: "WA",
            solve: |towns| towns.answer(|town| depth_first(&town.map(|kind| kind % 64))),
        },
    ];

    fn read(reader: &mut Reader) -> Result<Self, String> {
        let towns = (0..reader.value("T", CASES)?).map(|_| {
            let side = reader.value("N", SIDE)?;
            reader.grid(Shape::square(side), "a kind of dessert", KIND)
        });
        Ok(Towns(towns.collect::<Result<_, _>>()?))
    }

    fn small(size: usize) -> BoxedStrategy<Self> {
        let towns = |kinds| square_grids(*SIDE.start()..=SIDE.start() + size * 2 / 3, kinds);
        let town = prop_oneof![towns(1..=4), towns(1..=12), towns(KIND)];
        prop::collection::vec(town, 1..=1 + size / 3).prop_map(Towns).boxed()
    }

    fn brute_force(&self) -> String {
        self.answer(|town| best_rectangle(town, |_, _| true).len())
    }

    fn reference(&self) -> String {
        self.answer(depth_first)
    }

    fn large(rng: &mut Rng) -> Vec<(&'static str, Self)> {
        let side = *SIDE.end();
        let annealed: Vec<usize> =
            include_str!("most-tests.txt").split_whitespace().flat_map(str::parse).collect();
        vec![
            ("random", random(side, rng)),
            ("lattice", Towns::generate(side, |pos| pos.row % 10 * 10 + pos.col % 10 + 1)),
            ("all-ties", Towns::generate(side, |_| 1)),
            ("no-tour", Towns::generate(side, |pos| pos.row + 1)),
            // These hurt our method most: no tour is long enough to rule others out. The last town
            // was found by simulated annealing on the number of rectangles that get tested.
            ("repeats-only-below", Towns::generate(side, |pos| pos.col + 1)),
            ("few-kinds", Towns::generate(side, |_| rng.usize(1..=9))),
            ("most-tests", Towns::generate(side, |pos| annealed[pos.row * side + pos.col])),
        ]
    }

    fn tenfold(rng: &mut Rng) -> Option<(&'static str, Self)> {
        Some(("random", random(63, rng)))
    }

    fn pictures(&self) -> Vec<Picture> {
        let picture = |(case, town): (usize, &Grid<u8>)| {
            let mut tour = best_rectangle(town, |_, _| true);
            let caption = match tour.len() {
                0 => format!("#{case}: no tour"),
                cafes => format!("#{case}: the longest tour visits {cafes} cafés"),
            };
            tour.extend(tour.first().copied());
            Picture::new(caption, &town.map(|kind| Tile::Text(kind.to_string())), &tour)
        };
        (1..).zip(&self.0).map(picture).collect()
    }
}

fn random(side: usize, rng: &mut Rng) -> Towns {
    Towns::generate(side, |_| rng.u8(KIND).into())
}

fn main() {
    cp_kit::run::<Towns>();
}
