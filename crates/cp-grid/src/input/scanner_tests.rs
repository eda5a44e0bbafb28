use std::io::{BufReader, Read};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::int;

/// Hands over at most `step` bytes a read, which puts chunk boundaries everywhere.
struct Trickle<'a> {
    bytes: &'a [u8],
    step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.step.min(out.len());
        self.bytes.read(&mut out[..count])
    }
}

fn read(bytes: &[u8], step: usize, count: usize) -> Result<Vec<i64>, String> {
    let mut values = vec![0; count];
    let mut scanner = Scanner::new(BufReader::new(Trickle { bytes, step }));
    scanner.try_fill(&mut values, int("a value", -99..=9_999_999_999))?;
    Ok(values)
}

fn spaced_numbers() -> impl Strategy<Value = Vec<(String, &'static str)>> {
    let number = prop_oneof![30 => "[0-9]{1,7}", 1 => "[0-9]{8,10}", 1 => "[-+][0-9]{1,2}"];
    let unusual = ["\r\n", "\t", "  \n\n", "\u{a0}", "\u{feff}", "\u{3000}"];
    let gap = prop_oneof![9 => Just(" "), 1 => prop::sample::select(unusual.to_vec())];
    prop::collection::vec((number, gap), 1..200)
}

fn join(tokens: &[(String, &str)]) -> String {
    tokens.iter().flat_map(|(token, gap)| [gap, token.as_str()]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn reads_what_std_parses_wherever_chunks_end(tokens in spaced_numbers(), step in 1..400usize) {
        let values: Vec<i64> = tokens.iter().map(|(token, _)| token.parse().unwrap()).collect();
        prop_assert_eq!(read(join(&tokens).as_bytes(), step, values.len()), Ok(values));
    }

    #[test]
    fn names_the_place_of_a_bad_token(
        mut tokens in spaced_numbers(),
        place: prop::sample::Index,
        bad in "x|1x|0\\.5|1,2|-|-100|1\0|1:|/1|[1-9][0-9]{10,25}",
        step in 1..400usize,
    ) {
        let place = place.index(tokens.len());
        tokens[place].0 = bad.clone();
        let line = 1 + join(&tokens[..=place]).matches('\n').count();
        let expected = format!(
            "line {line}, token {}: expected a value (an integer from -99 to 9999999999), found {bad:?}",
            1 + tokens[..=place].iter().rev().take_while(|(_, gap)| !gap.contains('\n')).count().min(place),
        );
        prop_assert_eq!(read(join(&tokens).as_bytes(), step, tokens.len()), Err(expected));
    }
}

#[test]
fn says_what_it_found_instead() {
    let error = |bytes: &[u8]| read(bytes, 100, 2).unwrap_err();
    assert!(error(b"1\n").ends_with("found the end of the input"));
    assert!(error(b"\xFF\xFE1\0 \x002\0").ends_with("found text that is not UTF-8"));
    assert!(error(b"\x1b[2J").ends_with(r#"found "\u{1b}[2J""#));
    assert!(error(&[b'7'; 999]).ends_with(&format!("found \"{}\"...", "7".repeat(40))));
}

#[test]
fn a_token_may_be_longer_than_the_buffer() {
    let word = "가".repeat(100_000);
    let text = format!("3 {word} end");
    let mut scanner = Scanner::new(text.as_bytes());
    proconio::input! { from &mut scanner, n: u8, long: String, last: String }
    assert_eq!((n, long, last.as_str()), (3, word, "end"));
    assert!(scanner.is_empty());
}

#[test]
fn does_not_read_past_the_last_value() {
    struct Waits;
    impl Read for Waits {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("this read would wait for the user")
        }
    }
    let mut scanner = Scanner::new(BufReader::new(b"1 2\n3 4\n".chain(Waits)));
    scanner.typed_by_hand = true;
    assert_eq!(scanner.grid(Shape::square(2), int("a cell", 0..=9)).cells(), [1, 2, 3, 4]);
    scanner.finish();
}
