//! SW Expert Academy 2105, 디저트 카페 (dessert café).
//!
//! Each café of an N × N town sells one kind of dessert. A tour is a rectangle turned by 45° on
//! which no kind occurs twice. For each town, how many cafés does the longest tour visit?
//!
//! Give kind v the weight 2ᵛ. The kinds on a tour all differ exactly when the sum of their weights
//! equals their XOR, since a repeat makes a carry. Both come from running totals along the two
//! diagonals, so four look-ups test a whole rectangle. Few need testing: only those longer than the
//! best so far, whose two upper sides have no repeat.
//!
//! O(N² · min(N, 100)²) time per town at worst, and O(N²) memory.

use std::ops::{Add, Sub};

use cp_grid::{Grid, Scanner, Shape, int};
use itertools::Itertools;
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

/// Cells are numbered in reading order, so a diagonal step adds a constant.
fn longest_tour(town: &Grid<u8>, totals: &mut Vec<Corner>) -> Option<usize> {
    let (n, kinds) = (town.shape().width, town.cells());
    let (down_left, down_right) = (n - 1, n + 1);
    let weight = |cell: usize| 1u128 << kinds[cell];
    total_diagonals(town, totals);

    // A tour goes `a` steps down-right and `b` down-left from its top, and visits 2(a + b) cafés.
    let mut best = 1;
    for pos in town.positions() {
        let (top, rows_below) = (pos.row * n + pos.col, n - 1 - pos.row);
        if rows_below <= best {
            break;
        }
        // `upper` is the set of kinds on the two sides that meet at the top.
        let (mut upper, mut max_b) = (weight(top), 0);
        while max_b < pos.col.min(rows_below) && upper & weight(top + (max_b + 1) * down_left) == 0
        {
            max_b += 1;
            upper |= weight(top + max_b * down_left);
        }
        for a in 1..(n - pos.col).min(rows_below) {
            let right = top + a * down_right;
            while max_b > 0 && (upper & weight(right) != 0 || a + max_b > rows_below) {
                upper ^= weight(top + max_b * down_left);
                max_b -= 1;
            }
            if max_b == 0 {
                break;
            }
            upper |= weight(right);

            let upper_corners = totals[right].beside - totals[top].upright;
            for b in (best + 1).saturating_sub(a).max(1)..max_b + 1 {
                let (left, bottom) = (top + b * down_left, right + b * down_left);
                if (upper_corners + totals[bottom].upright - totals[left].beside).all_differ() {
                    best = a + b;
                }
            }
        }
    }
    (best > 1).then_some(2 * best)
}

/// What a cell contributes as a corner. With F and G the totals of the diagonals that come down to
/// it from the left and the right, the four sides of a tour add up to
/// `right.beside − left.beside + bottom.upright − top.upright`.
#[derive(Clone, Copy)]
struct Corner {
    /// F − G.
    beside: Desserts,
    /// F + G, with the cell itself counted once.
    upright: Desserts,
}

fn total_diagonals(town: &Grid<u8>, totals: &mut Vec<Corner>) {
    let n = town.shape().width;
    let mut from_left = vec![Desserts::default(); 2 * n];
    let mut from_right = from_left.clone();
    totals.clear();
    for (row, kinds) in town.rows().enumerate() {
        let diagonals = from_left[n - row..].iter_mut().zip(&mut from_right[row..]);
        totals.extend(diagonals.zip(kinds).map(|((f, g), &kind)| {
            let own = Desserts { sum: 1 << kind, xor: 1 << kind };
            (*f, *g) = (*f + own, *g + own);
            Corner { beside: *f - *g, upright: *f + *g - own }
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
    fn all_differ(self) -> bool {
        self.sum == self.xor
    }
}

impl Add for Desserts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Desserts { sum: self.sum.wrapping_add(other.sum), xor: self.xor ^ other.xor }
    }
}

impl Sub for Desserts {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Desserts { sum: self.sum.wrapping_sub(other.sum), xor: self.xor ^ other.xor }
    }
}
