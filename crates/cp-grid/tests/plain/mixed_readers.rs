//! Reads a list with the scanner, one with a plain `input!`, and perhaps more with the scanner.

use cp_grid::{Scanner, int};

fn main() {
    let mut scanner = Scanner::stdin();
    let mut first = vec![0; scanner.read(int("n", 0..=9999))];
    scanner.fill(&mut first, int("a number", 0..=999));
    proconio::input! { second: [u32], goes_on: u8 }
    println!("{} {}", first.iter().sum::<u32>(), second.iter().sum::<u32>());
    if goes_on == 1 {
        scanner.read(int("one more", 0..=9));
    }
    scanner.finish();
}
