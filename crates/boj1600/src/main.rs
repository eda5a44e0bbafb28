//! Baekjoon 1600, 말이 되고픈 원숭이 (the monkey who would be a horse).
//!
//! A monkey crosses a field with obstacles from the top-left cell to the bottom-right one. It steps
//! to a side neighbour or, at most K times, jumps like a chess knight. What are the fewest moves?
//!
//! Read the plain method first, in `examples/boj1600-kit/textbook.rs`. This one is tuned for speed.
//!
//! One distance per cell is not enough, since arriving later with a jump to spare can be better.
//! But one table per number of jumps is, and each follows from the one before: a route with k jumps
//! is a route with k − 1, then a jump, then a walk. The jump is a minimum over eight shifted copies
//! of the table, which vectorises, and the walk visits only the cells that get closer.
//!
//! Its code is in `crates/cp-grid/src/search`: `rationed.rs` jumps, and `wave.rs` walks.
//!
//! O(K·W·H) time and O(W·H) memory.

use cp_grid::{Grid, KNIGHT, Pos, RationedMoves, SIDES, Scanner, Shape, int, refuse};
use proconio::input;

fn main() {
    let mut scanner = Scanner::stdin();
    input! {
        from &mut scanner,
        jumps: with int("the number of jumps K", 0..=u32::MAX),
        width: with int("the width W", 1..=2000),
        height: with int("the height H", 1..=2000),
    }
    let field = scanner.grid(Shape { height, width }, int("a cell", 0..=1u8));
    let open = field.map(|&cell| cell == 0);

    let (start, goal) = (Pos::ORIGIN, open.shape().bottom_right());
    if let Some(end) = [start, goal].into_iter().find(|&end| !open[end]) {
        let (row, col) = (end.row + 1, end.col + 1);
        refuse(&format!("row {row}, column {col}: expected an open start and goal (0), found 1"));
    }

    match fewest_moves(&open, start, goal, jumps) {
        Some(moves) => println!("{moves}"),
        None => println!("-1"),
    }
    scanner.finish();
}

fn fewest_moves(open: &Grid<bool>, start: Pos, goal: Pos, jumps: u32) -> Option<u32> {
    let mut monkey = RationedMoves::new(open, start, SIDES, KNIGHT);
    for _ in 0..jumps {
        if !monkey.allow_one_more() {
            break;
        }
    }
    monkey.distance(goal)
}
