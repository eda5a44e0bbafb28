//! What the samples say about a word: its letters and its length.

use std::collections::BTreeSet;

use super::costs::{Cost, MIXED_FIELD};
use super::draft::{Draft, Field, FieldKind, Repeat, Seen};
use super::numbers::plus;
use crate::expr::{Expr, Operator, Slot};

/// With more different letters of one kind than this, a word is taken to allow them all.
const FEW_LETTERS: usize = 6;
const FEW_WORDS: usize = 4;

/// As it stands between the quotes of a shape.
pub fn alphabet(field: &Field) -> String {
    let mut letters: BTreeSet<u8> = field.seen.iter().flat_map(|it| it.token.bytes()).collect();
    if letters.is_empty() {
        return "a-z".to_owned();
    }
    let first_digit = if letters.contains(&b'0') { b'0' } else { b'1' };
    let mut ranges = String::new();
    for (first, last) in [(b'a', b'z'), (b'A', b'Z'), (first_digit, b'9')] {
        if letters.range(first..=last).count() > FEW_LETTERS {
            letters.retain(|letter| !(first..=last).contains(letter));
            ranges.extend([first, b'-', last].map(char::from));
        }
    }
    in_order(letters, &ranges)
}

/// Shrinking goes towards the first letter, which in a maze should be the floor. A `-` comes last,
/// where it stands for itself.
pub fn in_order(mut letters: BTreeSet<u8>, ranges: &str) -> String {
    let (floor, dash) = (letters.take(&b'.'), letters.take(&b'-'));
    let others = letters.into_iter().chain(dash).map(char::from);
    floor.map(char::from).into_iter().chain(ranges.chars()).chain(others).collect()
}

/// The length, if it is always the same in terms of an `earlier` field or as a number.
pub fn length(field: &Field, earlier: &[Slot]) -> Option<Expr> {
    if field.kind == FieldKind::Char {
        return Some(Expr::Constant(1));
    }
    let first = field.values().next()?;
    let twice = |slot| Expr::binary(Operator::Multiply, Expr::Constant(2), Expr::Name(slot));
    let power = |base, slot| Expr::binary(Operator::Power, Expr::Constant(base), Expr::Name(slot));
    let forms: [&dyn Fn(Slot) -> Expr; 6] = [
        &|it| plus(it, 0),
        &|it| plus(it, -1),
        &twice,
        &|it| plus(it, 1),
        &|it| power(2, it),
        &|it| power(3, it),
    ];
    // The latest first: in `h w`, a square sample does not make the rows `h` long.
    let candidates =
        forms.into_iter().flat_map(|form| earlier.iter().rev().map(move |&slot| form(slot)));
    let constant = (field.seen.len() >= 3).then_some(Expr::Constant(first));
    let fits =
        |length: &Expr| field.seen.iter().all(|it| length.value(&it.values) == Some(it.value));
    candidates.chain(constant).find(fits)
}

/// Whether a field of digits is a word all the same: one starts with 0, or an earlier field counts
/// the digits of each.
pub fn is_a_word_of_digits(field: &Field, earlier: &[Slot]) -> bool {
    let tokens = || field.seen.iter().map(|it| it.token.as_str());
    let has_leading_zero = tokens().any(|it| it.len() > 1 && it.starts_with('0'));
    let lengths = BTreeSet::from_iter(tokens().map(str::len));
    let is_telling = lengths.last() >= Some(&4) || (lengths.len() > 1 && field.seen.len() > 2);
    let counts_digits = |&slot: &Slot| {
        [1, 2].into_iter().any(|factor| {
            field.seen.iter().all(|it| {
                it.starts_line && it.values[slot].saturating_mul(factor) == it.token.len() as i128
            })
        })
    };
    has_leading_zero || (is_telling && earlier.iter().any(counts_digits))
}

/// Whether the words are numbers that the solution reads digit by digit. Drawn as words, they
/// could start with 0.
pub fn are_numerals(field: &Field) -> bool {
    let is_numeral =
        |token: &str| token.parse::<i128>().is_ok_and(|it| it > 0 && it.to_string() == token);
    let is_binary = field.seen.iter().all(|it| it.token.bytes().all(|digit| digit <= b'1'));
    !is_binary && field.seen.iter().all(|it| is_numeral(&it.token))
}

/// Whether the words are decimals, which a solution may read as text to keep them exact.
pub fn are_decimals(field: &Field) -> bool {
    let is_decimal = |token: &str| token.contains('.') && token.parse::<f64>().is_ok();
    !field.seen.is_empty() && field.seen.iter().all(|it| is_decimal(&it.token))
}

/// The few words that the field repeats, such as `AND` and `OR`.
pub fn vocabulary(field: &Field) -> Option<Vec<&str>> {
    let words: BTreeSet<&str> = field.seen.iter().map(|it| it.token.as_str()).collect();
    let is_worded =
        words.iter().all(|it| it.len() > 1 && it.bytes().all(|it| it.is_ascii_alphabetic()));
    let is_few = (1..=FEW_WORDS).contains(&words.len()) && field.seen.len() >= 2 * words.len();
    (is_worded && is_few).then(|| words.into_iter().collect())
}

/// The letters that stand once in each grid, as a start and a goal do.
pub fn once_in_grid(field: &Field, repeat: &Repeat) -> String {
    let grids = repeat.runs.iter().map(|run| &field.seen[run.rounds.clone()]);
    once(grids.map(|rows| rows.iter().map(|row| row.token.as_str()).collect()).collect())
}

pub fn once_in_word(field: &Field) -> String {
    let words: Vec<String> = field.seen.iter().map(|it| it.token.clone()).collect();
    let marks = if words.len() >= 3 { once(words) } else { String::new() };
    marks.replace(|letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit(), "")
}

pub fn once(texts: Vec<String>) -> String {
    let letters: BTreeSet<char> = texts.iter().flat_map(|text| text.chars()).collect();
    let is_once = |&letter: &char| texts.iter().all(|text| text.matches(letter).count() == 1);
    let is_prose = letters.iter().filter(|it| it.is_ascii_lowercase()).count() > FEW_LETTERS;
    let may_mark =
        |&letter: &char| !(".#-".contains(letter) || is_prose && letter.is_ascii_lowercase());
    let marks: String = letters.iter().copied().filter(may_mark).filter(is_once).collect();
    if marks.len() < letters.len() { marks } else { String::new() }
}

/// What it costs a draft that some of its fields are numbers here and words there.
pub fn mixtures(draft: &Draft) -> Cost {
    let is_number = |seen: &Seen| seen.token.len() < 4 && seen.token.parse::<f64>().is_ok();
    let is_word = |seen: &Seen| seen.token.parse::<f64>().is_err();
    let is_mixed = |field: &&Field| {
        field.declared.is_none()
            && field.seen.iter().any(is_number)
            && field.seen.iter().any(is_word)
    };
    MIXED_FIELD * draft.fields.iter().filter(is_mixed).count()
}
