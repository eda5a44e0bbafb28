//! Baekjoon 1937, 욕심쟁이 판다 (greedy panda).
//!
//! A panda starts anywhere in an n × n forest and keeps stepping to a side neighbour with strictly
//! more bamboo. How many cells can it visit?
//!
//! Read the plain method first, in `examples/boj1937-kit/textbook.rs`. This one is tuned for speed.
//!
//! Strictly increasing steps never form a cycle, so the forest can be peeled: remove every cell
//! with no poorer neighbour left, and repeat. A cell goes in round k exactly when the longest path
//! that ends in it has k cells, so the answer is the number of rounds. Peeling needs no recursion,
//! and of the amounts it needs only which neighbour has more, so each row is dropped once compared.
//!
//! Its code is in `crates/cp-grid/src/search`: `slopes.rs` compares the neighbours, and
//! `peeling.rs` runs the rounds.
//!
//! O(n²) time and memory.

use cp_grid::{SIDES, Scanner, Shape, Slopes, int};
use proconio::input;

fn main() {
    let mut scanner = Scanner::stdin();
    input! { from &mut scanner, n: with int("the side n", 1..=5000) }
    let bamboo = int("an amount of bamboo", 0..=i32::MAX);
    let forest = Slopes::from_rows(Shape::square(n), SIDES, |row| scanner.fill(row, bamboo));

    println!("{}", forest.longest_climb());
    scanner.finish();
}
