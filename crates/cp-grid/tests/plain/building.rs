//! The example `building`, without cp-grid.

use std::collections::VecDeque;

use proconio::{input, marker::Chars};

fn main() {
    input! { floors: usize, height: usize, width: usize, mut map: [[Chars; height]; floors] }

    let places = (0..floors * height * width)
        .map(|at| [at / width / height, at / width % height, at % width]);
    let starts = places.filter(|&[f, r, c]| map[f][r][c] == 'S');
    let mut queue = VecDeque::from_iter(starts.map(|place| (place, 0)));
    while let Some((place @ [f, r, c], moves)) = queue.pop_front() {
        match std::mem::replace(&mut map[f][r][c], '#') {
            'E' => return println!("{moves}"),
            '#' => continue,
            _ => {}
        }
        for face in 0..6 {
            let mut next = place;
            next[face / 2] = next[face / 2].wrapping_add_signed([-1, 1][face % 2]);
            if next[face / 2] < [floors, height, width][face / 2] {
                queue.push_back((next, moves + 1));
            }
        }
    }
    println!("-1");
}
