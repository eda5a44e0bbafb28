//! The test kit of hiking.

mod solvers;

use std::fmt;
use std::ops::RangeInclusive;

use cp_grid::{Grid, Pos, Shape};
use cp_kit::proptest::prelude::*;
use cp_kit::{Kit, Picture, Reader, Rng, Tile, Wrong, layouts, square_grids};

use self::solvers::{enumerate, routes_from};

const SIDE: RangeInclusive<usize> = 5..=13;

#[derive(Clone, Debug)]
pub(crate) struct Mountain(pub Grid<i64>);

impl Mountain {
    pub fn base(&self) -> Pos {
        self.0.positions().min_by_key(|&pos| self.0[pos]).expect("the map has a cell")
    }

    pub fn summit(&self) -> Pos {
        self.0
            .positions()
            .min_by_key(|&pos| std::cmp::Reverse(self.0[pos]))
            .expect("the map has a cell")
    }

    fn count(&self) -> u128 {
        routes_from(&self.0, self.base())[self.summit()]
    }

    fn from_order(order: Grid<usize>) -> Mountain {
        Mountain(order.map(|&height| height as i64))
    }
}

impl fmt::Display for Mountain {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}\n{}", self.0.shape().height, self.0.display(" "))
    }
}

impl Kit for Mountain {
    const WRONG: &'static [Wrong<Self>] = &[
        Wrong {
            name: "32-bit-count",
            verdict: "WA",
            solve: |mountain| (mountain.count() as u32).to_string(),
        },
        Wrong {
            name: "corner-to-corner",
            verdict: "WA",
            solve: |Mountain(heights)| {
                routes_from(heights, Pos::ORIGIN)[heights.shape().bottom_right()].to_string()
            },
        },
        Wrong { name: "enumerating", verdict: "TLE", solve: Mountain::brute_force },
    ];

    fn read(reader: &mut Reader) -> Result<Self, String> {
        let side = reader.value("N", SIDE)?;
        let mountain =
            Mountain(reader.grid(Shape::square(side), "a height", i64::MIN..=i64::MAX)?);
        let is_unique = |pos| mountain.0.find_all(mountain.0[pos]).count() == 1;
        reader.require(is_unique(mountain.base()), "cells tie for lowest");
        reader.require(is_unique(mountain.summit()), "cells tie for highest");
        Ok(mountain)
    }

    /// Noise alone seldom leaves a route, so it is laid over a slope that rises from the base.
    fn small(size: usize) -> BoxedStrategy<Self> {
        let noise = square_grids(*SIDE.start()..=SIDE.start() + size / 4, 1..=4i64);
        let ends = any::<[prop::sample::Index; 2]>();
        (-20..=0i64, 0..=3i64, noise, ends)
            .prop_map(|(sea_level, slope, noise, [base, summit])| {
                let mut cells: Vec<Pos> = noise.positions().collect();
                let base = cells.remove(base.index(cells.len()));
                let distance =
                    |pos: Pos| (pos.row.abs_diff(base.row) + pos.col.abs_diff(base.col)) as i64;
                let mut heights = Grid::from_fn(noise.shape(), |pos| {
                    sea_level + noise[pos] + slope * distance(pos)
                });
                heights[base] = sea_level;
                heights[*summit.get(&cells)] = heights.cells().iter().max().unwrap_or(&0) + 1;
                Mountain(heights)
            })
            .boxed()
    }

    fn brute_force(&self) -> String {
        enumerate(&self.0, self.base(), self.summit()).to_string()
    }

    fn reference(&self) -> String {
        self.count().to_string()
    }

    fn large(rng: &mut Rng) -> Vec<(&'static str, Self)> {
        let side = *SIDE.end();
        let mut plateau = Grid::filled(Shape::square(side), 0);
        (plateau[Pos::new(6, 6)], plateau[Pos::new(7, 7)]) = (i32::MIN.into(), i32::MAX.into());
        vec![
            ("ramp", ramp(side)),
            ("snake", Mountain::from_order(layouts::snake(side))),
            ("spiral", Mountain::from_order(layouts::spiral(side))),
            ("all-ties", Mountain(plateau)),
            ("most-routes", most_routes(side, rng)),
        ]
    }

    fn tenfold(_: &mut Rng) -> Option<(&'static str, Self)> {
        Some(("ramp", ramp(41)))
    }

    fn pictures(&self) -> Vec<Picture> {
        let up = routes_from(&self.0, self.base());
        let down = routes_from(&self.0.map(|&height| !height), self.summit());
        let tiles = Grid::from_fn(self.0.shape(), |pos| match up[pos].saturating_mul(down[pos]) {
            0 => Tile::Text(self.0[pos].to_string()),
            u128::MAX => Tile::Counted(self.0[pos].to_string(), "many".to_owned()),
            through => Tile::Counted(self.0[pos].to_string(), through.to_string()),
        });
        let Tile::Counted(_, total) = &tiles[self.summit()] else {
            return vec![Picture::new("No route reaches the summit", &tiles, &[])];
        };
        vec![Picture::new(
            format!("Routes: {total} (height × routes through the cell)"),
            &tiles,
            &[],
        )]
    }
}

fn ramp(side: usize) -> Mountain {
    Mountain::from_order(Grid::from_fn(Shape::square(side), |pos| pos.row * side + pos.col + 1))
}

/// Swaps cells of similar height for as long as that loses no routes.
fn most_routes(side: usize, rng: &mut Rng) -> Mountain {
    let mut best = Mountain::from_order(layouts::spiral(side));
    let mut most = best.count();
    for _ in 0..4000 {
        let low = rng.i64(1..(side * side) as i64);
        let high = (low + rng.i64(1..=4)).min((side * side) as i64);
        let swapped = Mountain(best.0.map(|&height| {
            if height == low || height == high { low + high - height } else { height }
        }));
        let count = swapped.count();
        if count >= most {
            (best, most) = (swapped, count);
        }
    }
    best
}

fn main() {
    cp_kit::run::<Mountain>();
}
