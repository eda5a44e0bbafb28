//! SW Expert Academy 2105, 디저트 카페 (dessert café).
//!
//! Each café of an N × N town sells one kind of dessert. A tour is a rectangle turned by 45° on
//! which no kind occurs twice. For each town, how many cafés does the longest tour visit?
//!
//! Give kind v the weight 2ᵛ. Some cafés all differ exactly when the sum of their weights equals
//! their XOR, since a repeat makes a carry. Running totals along the diagonals give both for any
//! side at once. Few rectangles need a test: only those longer than the best so far, and none that
//! grows out of sides which already have a repeat.
//!
//! O(N² · min(N, 100)²) time per town at worst, and O(N²) memory.

use std::ops::{Add, Sub};

use cp_grid::{Grid, Pos, Scanner, Shape, int};
use itertools::{Itertools, izip};
use proconio::input;

fn main() {
    let mut scanner = Scanner::stdin();
    input! { from &mut scanner, towns: with int("the number of cases T", 1..=100_000) }
    let mut totals = Vec::new();
    let mut answers = (1..=towns).map(|case| {
        input! { from &mut scanner, n: with int("the side N", 1..=200) }
        let town = scanner.grid(Shape::square(n), int("a kind of dessert", 1..=100));
        match longest_tour(&town, &mut totals) {
            Some(cafes) => format!("#{case} {cafes}"),
            None => format!("#{case} -1"),
        }
    });
    println!("{}", answers.join("\n"));
    scanner.finish();
}

/// A tour leaves its top corner by `a` steps down-right and by `b` steps down-left, and visits
/// 2(a + b) cafés. Cells are numbered in reading order, so a diagonal step adds a constant.
fn longest_tour(town: &Grid<u8>, totals: &mut Vec<Totals>) -> Option<usize> {
    let n = town.shape().width;
    let (down_left, down_right) = (n - 1, n + 1);
    total_diagonals(town, totals);
    // A side has its lower end, but not its upper one.
    let cafe = |cell: usize| Desserts::one(town.cells()[cell]);
    let left_side = |from: usize, to: usize| totals[to].going_left - totals[from].going_left;
    let right_side = |from: usize, to: usize| totals[to].going_right - totals[from].going_right;

    let mut best = 1;
    for Pos { row, col } in town.positions() {
        let (top, rows_below) = (row * n + col, n - 1 - row);
        if rows_below <= best {
            break;
        }
        for a in (best + 1).saturating_sub(col).max(1)..(n - col).min(rows_below) {
            let right = top + a * down_right;
            let roof = cafe(top) + right_side(top, right);
            if !(roof + left_side(top, top + down_left)).all_differ() {
                break;
            }
            for b in (best + 1).saturating_sub(a).max(1)..col.min(rows_below - a) + 1 {
                let (left, bottom) = (top + b * down_left, right + b * down_left);
                let three_sides = roof + left_side(top, left) + left_side(right, bottom);
                if !three_sides.all_differ() {
                    break;
                }
                if (three_sides + right_side(left, bottom - down_right)).all_differ() {
                    best = a + b;
                }
            }
        }
    }
    (best > 1).then_some(2 * best)
}

/// All desserts on the two diagonals that come down to a cell, its own included.
struct Totals {
    going_left: Desserts,
    going_right: Desserts,
}

/// Fills `totals`, whose memory serves town after town.
fn total_diagonals(town: &Grid<u8>, totals: &mut Vec<Totals>) {
    let n = town.shape().width;
    let mut going_left = vec![Desserts::default(); 2 * n];
    let mut going_right = going_left.clone();
    totals.clear();
    for (row, kinds) in town.rows().enumerate() {
        let cells = izip!(kinds, &mut going_left[row..], &mut going_right[n - row..]);
        totals.extend(cells.map(|(&kind, left, right)| {
            (*left, *right) = (*left + Desserts::one(kind), *right + Desserts::one(kind));
            Totals { going_left: *left, going_right: *right }
        }));
    }
}

/// A collection of desserts, as the sum and the XOR of their weights.
#[derive(Clone, Copy, Default)]
struct Desserts {
    sum: u128,
    xor: u128,
}

impl Desserts {
    fn one(kind: u8) -> Self {
        Desserts { sum: 1 << kind, xor: 1 << kind }
    }

    fn all_differ(self) -> bool {
        self.sum == self.xor
    }
}

#[allow(clippy::suspicious_arithmetic_impl)] // XOR is how a set adds, and subtracts too.
impl Add for Desserts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Desserts { sum: self.sum.wrapping_add(other.sum), xor: self.xor ^ other.xor }
    }
}

#[allow(clippy::suspicious_arithmetic_impl)]
impl Sub for Desserts {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Desserts { sum: self.sum.wrapping_sub(other.sum), xor: self.xor ^ other.xor }
    }
}
