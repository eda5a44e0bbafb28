//! Cutting a sentence into numbers, names, signs and words of prose.

use std::collections::BTreeSet;
use std::ops::Range;

use super::language::Language;
use crate::layout::scaled;

/// The exponents that a flattened `2…` is taken to have. 200, 250 and 256 are just those numbers.
const POWERS_OF_TWO: [u32; 8] = [28, 29, 30, 31, 32, 60, 62, 63];
/// 220 is a likely bound too, so these count only where the paste is known to flatten.
const SMALL_POWERS_OF_TWO: Range<u32> = 15..21;
const MOST_QUOTED_BYTES: usize = 16;

/// How sure it is that exponents and indices have come down to the line, so that 10⁵ reads `105`.
#[derive(Clone, Copy, PartialEq)]
pub enum Flattening {
    Likely,
    Certain,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(i128),
    /// Without its point, and the number of digits after that.
    Decimal(i128, u32),
    Name {
        base: String,
        index: String,
    },
    Sign(char),
    /// A word in Latin letters, or one character of another script.
    Word,
    /// One word or sign between quotes.
    Quoted,
}

#[derive(Clone, Debug)]
pub struct Lexeme<'a> {
    pub token: Token,
    /// As it is written, without any quotes.
    pub text: &'a str,
    /// Its bytes in the sentence.
    pub span: Range<usize>,
    /// Whether it follows the one before with no space.
    pub is_glued: bool,
}

impl Lexeme<'_> {
    pub fn is(&self, literal: &str) -> bool {
        match self.token {
            Token::Word => self.text.eq_ignore_ascii_case(literal),
            Token::Quoted => false,
            // The article is a word, so this is the name.
            Token::Name { .. } if literal == "a" => false,
            _ => self.text == literal,
        }
    }
}

#[derive(Clone, Default)]
pub struct Lexer {
    flattening: Option<Flattening>,
    /// The names of several letters, which only their place in a formula tells from prose.
    long_names: BTreeSet<String>,
    /// The flattened numbers, each with how it was read.
    pub powers: BTreeSet<String>,
}

impl Lexer {
    /// It looks through the `sentences` first, since a name of several letters may stand in prose
    /// before a formula shows what it is.
    pub fn new(flattening: Option<Flattening>, sentences: &[&String]) -> Lexer {
        let mut lexer = Lexer { flattening, ..Lexer::default() };
        sentences.iter().for_each(|sentence| drop(lexer.lexemes(sentence)));
        lexer
    }

    pub fn lexemes<'a>(&mut self, sentence: &'a str) -> Vec<Lexeme<'a>> {
        let (mut lexemes, mut at) = (Vec::new(), 0);
        while let Some(first) = sentence[at..].chars().next() {
            let (before, rest) = sentence.split_at(at);
            let (token, length) = match first {
                _ if first.is_whitespace() => {
                    at += first.len_utf8();
                    continue;
                }
                '0'..='9' => self.number(rest),
                _ if first.is_ascii_alphabetic() => self.name_or_word(before, rest),
                _ if first.is_alphabetic() => (Token::Word, first.len_utf8()),
                _ => match quoted_length(before, rest) {
                    Some(length) => (Token::Quoted, length),
                    None => (Token::Sign(first), first.len_utf8()),
                },
            };
            let text = if token == Token::Quoted { &rest[1..length - 1] } else { &rest[..length] };
            let is_glued = !before.ends_with(char::is_whitespace);
            lexemes.push(Lexeme { token, text, span: at..at + length, is_glued });
            at += length;
        }
        lexemes
    }

    fn number(&mut self, text: &str) -> (Token, usize) {
        let digits_after = |at: usize, sign| {
            text[at..].strip_prefix(sign).map_or("", |it| run(it, char::is_ascii_digit))
        };
        let mut length = run(text, char::is_ascii_digit).len();
        let may_have_groups = length <= 3;
        // In `n≤100,100≤m`, the comma is no part of a number.
        while may_have_groups
            && let group = digits_after(length, ',')
            && group.len() == 3
            && (group.starts_with('0')
                || !text[length + 4..].trim_start().starts_with(['≤', '<'])
                || text[length + 4..].starts_with(' '))
        {
            length += 4;
        }
        let fraction = digits_after(length, '.').len();
        length += fraction + usize::from(fraction > 0);
        let (written, exponent) = (text[..length].replace(',', ""), digits_after(length, 'e'));
        let token = if !exponent.is_empty() {
            let exponent = exponent.parse().ok().filter(|&it| it <= 38);
            exponent.and_then(|exponent| scaled(&written, exponent)).map(Token::Number)
        } else if fraction > 0 {
            scaled(&written, fraction as u32)
                .filter(|_| fraction <= 18)
                .map(|it| Token::Decimal(it, fraction as u32))
        } else if self.flattening.is_some() && written.len() == length {
            self.flattened(&written).map(Token::Number)
        } else {
            written.parse().ok().map(Token::Number)
        };
        (
            token.unwrap_or(Token::Sign('?')),
            length + exponent.len() + usize::from(!exponent.is_empty()),
        )
    }

    /// Nothing for the likes of 10¹⁰⁰, and of 10 to the power 10⁵.
    fn flattened(&mut self, digits: &str) -> Option<i128> {
        let exponent = |base| {
            digits.strip_prefix(base).filter(|it: &&str| !it.starts_with('0'))?.parse::<u32>().ok()
        };
        let is_a_power_of_two = |exponent: &u32| {
            POWERS_OF_TWO.contains(exponent)
                || SMALL_POWERS_OF_TWO.contains(exponent)
                    && self.flattening == Some(Flattening::Certain)
        };
        let (base, exponent) = match (exponent("10"), exponent("2")) {
            (Some(exponent @ 2..=18), _) => (10_i128, exponent),
            (Some(100..), _) if digits.ends_with("00") => return None,
            (Some(103..=109), _) => return None,
            (_, Some(exponent)) if is_a_power_of_two(&exponent) => (2, exponent),
            // The area of a grid, as in 500².
            _ if digits.ends_with("002") && digits.len() <= 6 => {
                (digits.parse::<i128>().ok()? / 10, 2)
            }
            _ => return digits.parse().ok(),
        };
        self.powers.insert(format!("{digits} as {base}^{exponent}"));
        Some(base.pow(exponent))
    }

    fn name_or_word(&mut self, before: &str, text: &str) -> (Token, usize) {
        let letters = run(text, char::is_ascii_alphabetic);
        let (whole, after) = text.split_at(run(text, char::is_ascii_alphanumeric).len());
        let name = |base: &str, index: &str| Token::Name {
            base: base.to_owned(),
            index: index.to_owned(),
        };
        if let Some((index, length)) = after.strip_prefix('_').and_then(braced) {
            return (name(whole, &index.replace(' ', "")), whole.len() + 1 + length);
        }
        if whole.len() > letters.len() && letters.len() <= 2 {
            return (name(letters, &whole[letters.len()..]), whole.len());
        }
        let (previous, next) = (before.trim_end(), after.trim_start());
        let is_in_a_formula = previous.ends_with(['≤', '<', '≥', '≠', '|', '*'])
            || next.starts_with(['≤', '<', '≥', '≠', '*'])
            || (before.ends_with(',') && before.contains('≤'))
            || (previous.ends_with(['+', '/']) && whole.len() <= 2)
            || (after.starts_with(',') && !after.starts_with(", ") && whole.len() <= 3);
        let base = ["ij", "i", "j"]
            .iter()
            .find_map(|index| whole.strip_suffix(index))
            .filter(|base| !base.is_empty());
        let is_an_article = matches!(whole, "a" | "A" | "I")
            && !is_in_a_formula
            && after.starts_with(' ')
            && next.starts_with(|it: char| it.is_ascii_lowercase() || it.is_ascii_digit())
            && !Language::list("after a name").any(|it| it == run(next, char::is_ascii_lowercase));
        // `Ar,c`
        if let ([b'A'..=b'Z', b'a'..=b'z'], Some(second)) =
            (whole.as_bytes(), after.strip_prefix(','))
            && let [b'a'..=b'z'] = run(second, char::is_ascii_alphanumeric).as_bytes()
        {
            return (name(&whole[..1], &text[1..4]), 4);
        }
        let token = match base {
            _ if is_an_article || matches!(whole, "min" | "max") => Token::Word,
            _ if whole.len() == 1 && !before.ends_with('\'') => name(whole, ""),
            Some(base) if base.len() <= 2 || is_in_a_formula => {
                // The rest of `ai,j` and of `ai,1,ai,2`.
                let second =
                    after.strip_prefix(',').map_or("", |it| run(it, char::is_ascii_alphanumeric));
                let is_an_index = second == "j"
                    || (second.parse::<u8>().is_ok()
                        && (after[1 + second.len()..].starts_with([',', ' '])
                            || after[1 + second.len()..].starts_with("≤…")));
                let length = whole.len() + if is_an_index { 1 + second.len() } else { 0 };
                return (name(base, &text[base.len()..length]), length);
            }
            // The last of `a1,a2,…,an`.
            _ if previous.trim_end_matches([',', '≤', '<', ' ']).ends_with('…')
                && whole.len() <= 3 =>
            {
                name(&whole[..whole.len() - 1], &whole[whole.len() - 1..])
            }
            _ if self.long_names.contains(whole)
                || (whole.len() == 2
                    && before.contains('≤')
                    && after.starts_with(['-', '+', ')'])) =>
            {
                name(whole, "")
            }
            _ if is_in_a_formula && !Language::list("never names").any(|it| it == whole) => {
                self.long_names.insert(whole.to_owned());
                name(whole, "")
            }
            _ => Token::Word,
        };
        (token, whole.len())
    }
}

/// The length of `'#'` or `"Yes"` at the start of `text`. An apostrophe quotes nothing.
fn quoted_length(before: &str, text: &str) -> Option<usize> {
    let is_in_a_word = |it: char| it.is_ascii_alphanumeric();
    let quote =
        text.chars().next().filter(|it| "'\"`".contains(*it) && !before.ends_with(is_in_a_word))?;
    let (inside, after) = text[1..].split_once(quote)?;
    let is_one_token = inside.bytes().all(|it| it.is_ascii_graphic());
    let is_short = (1..=MOST_QUOTED_BYTES).contains(&inside.len());
    (is_one_token && is_short && !after.starts_with(is_in_a_word)).then_some(inside.len() + 2)
}

/// The start of `text` for which `holds`.
fn run(text: &str, holds: impl Fn(&char) -> bool) -> &str {
    &text[..text.find(|it| !holds(&it)).unwrap_or(text.len())]
}

/// One character, or what stands in braces, and the length that it takes up.
fn braced(text: &str) -> Option<(&str, usize)> {
    if !text.starts_with('{') {
        return text.starts_with(|it: char| it.is_ascii_alphanumeric()).then(|| (&text[..1], 1));
    }
    let mut depth = 0;
    let end = text.find(|symbol| {
        depth += i32::from(symbol == '{') - i32::from(symbol == '}');
        depth == 0
    })?;
    Some((&text[1..end], end + 1))
}
