//! The numbers and texts in a program's source, around which its behaviour is likely to change.

use regex_lite::Regex;

/// As Rust, C++ and Python write them: `998_244_353`, `1u64 << 20`, `10**9 + 7` or `2e5`.
const NUMBER: &str = r"\b(\d[\d_]*)(?:[iu]\w+|[Ll]+)?(?: *(\*\*|<<|e) *(\d+)(?: *\+ *(\d+))?)?";
/// One with a space or a brace is a message, and no part of an input.
const TEXT: &str = r#""([^"\s{}\\]{1,40})"|'([^'\s{}\\]{1,40})'"#;
/// Up to this, every number is tried anyway.
const TRIVIAL: i128 = 2;

/// What to try in an input, for [`Shape::vary`](crate::Shape::vary).
#[derive(Default, Debug, PartialEq)]
pub struct Hints {
    pub(crate) numbers: Vec<i128>,
    pub(crate) words: Vec<String>,
}

impl Hints {
    /// From source code in any language. A text that stands in the `answers`, such as `Yes`, is left out.
    pub fn of(source: &str, answers: &str) -> Hints {
        let [number, text] = [NUMBER, TEXT].map(|it| Regex::new(it).expect("it is our own"));
        let value = |found: regex_lite::Captures| {
            let part = |index| found.get(index)?.as_str().replace('_', "").parse::<i64>().ok();
            let (first, exponent) = (part(1)?, part(3).and_then(|it| u32::try_from(it).ok()));
            let value = match found.get(2).map(|sign| sign.as_str()) {
                None => first,
                Some("**") => first.checked_pow(exponent?)?,
                Some("<<") => first.checked_mul(2_i64.checked_pow(exponent?)?)?,
                Some(_) => first.checked_mul(10_i64.checked_pow(exponent?)?)?,
            };
            Some(i128::from(value) + i128::from(part(4).unwrap_or(0)))
        };
        let numbers = number.captures_iter(source).filter_map(value).filter(|&it| it > TRIVIAL);
        let is_of_an_input = |word: &&str| {
            let is_printed = word.len() > 1 && answers.split_whitespace().any(|it| it == *word);
            word.is_ascii() && !is_printed
        };
        let words = text.find_iter(source).map(|it| &source[it.start() + 1..it.end() - 1]);
        Hints {
            numbers: each_once(numbers),
            words: each_once(words.filter(is_of_an_input).map(str::to_owned)),
        }
    }

    /// The letters that a guessed `alphabet` may lack: the single ones, and those of a text that
    /// has some of its letters, as `"HQ9"` has.
    pub(crate) fn letters_beyond(&self, alphabet: &[u8]) -> String {
        let is_related = |word: &&String| {
            word.len() == 1 || word.len() <= 10 && word.bytes().any(|it| alphabet.contains(&it))
        };
        let letters = self.words.iter().filter(is_related).flat_map(|word| word.bytes());
        // A shape would take these two for its own signs.
        let is_new = |letter: &u8| !alphabet.contains(letter) && !b"-\"".contains(letter);
        each_once(letters.filter(is_new)).into_iter().map(char::from).collect()
    }
}

fn each_once<T: Ord>(all: impl Iterator<Item = T>) -> Vec<T> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(all))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_are_worked_out_and_answers_are_left_out() {
        let source = r#"P = 10**9 + 7; a1[1u64 << 10]; 2e5; 998_244_353; 2 ** 999
            if c in "HQ9" or c == '+': print("YES", "{}", "a message")"#;
        let hints = Hints::of(source, "NO\nYES\n");
        assert_eq!(hints.numbers, [1024, 200_000, 998_244_353, 1_000_000_007]);
        assert_eq!(hints.words, ["+", "HQ9"]);
        assert_eq!(hints.letters_beyond(b"Hi"), "+9Q");
    }
}
