//! Cutting the text of a shape into tokens, with every bracket matched.

use crate::layout::scaled;
use crate::visible;
use crate::{Error, Place};

const MOST_DEPTH: usize = 32;
const MOST_TOKENS: usize = 10_000;
const MOST_DECIMALS: usize = 18;

/// The longer ones come first, so that `..=` is not taken for `..`.
const SIGNS: [&str; 25] = [
    "..=", "..", "<=", ">=", "==", "!=", "<", ">", "%", ",", ":", ";", "|", "+", "-", "*", "/",
    "^", "(", ")", "[", "]", "{", "}", "?",
];
/// Other ways in which people type a sign, or paste it from a statement.
const SPELLINGS: [(&str, &str); 10] = [
    ("≥", ">="),
    ("≠", "!="),
    ("**", "^"),
    ("×", "*"),
    ("·", "*"),
    ("⋅", "*"),
    ("−", "-"),
    ("–", "-"),
    ("≤", "<="),
    ("≦", "<="),
];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Integer(i128),
    Decimal {
        scaled: i128,
        digits: u32,
    },
    /// The `⁵` of `10⁵`.
    Exponent(i128),
    Name(&'a str),
    Quoted(&'a str),
    Sign(&'static str),
    LineEnd,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'a> {
    pub token: Token<'a>,
    pub text: &'a str,
    pub place: Place,
    /// The offset of its first byte in the shape.
    pub start: usize,
}

/// The tokens of `text`, the last of which is [`Token::End`].
pub fn tokens(text: &str) -> Result<Vec<Lexeme<'_>>, Error> {
    let mut lexemes: Vec<Lexeme> = Vec::new();
    let mut open: Vec<Lexeme> = Vec::new();
    let mut place = Place { line: 1, column: 1 };
    for (index, line) in text.lines().enumerate() {
        place = Place { line: index + 1, column: 1 };
        let mut rest = line;
        loop {
            let trimmed = rest.trim_start();
            place.column += rest[..rest.len() - trimmed.len()].chars().count();
            if trimmed.is_empty() || trimmed.starts_with("//") {
                break;
            }
            let (token, length) = first_token(trimmed).map_err(|message| place.error(message))?;
            let start = trimmed.as_ptr().addr() - text.as_ptr().addr();
            let lexeme = Lexeme { token, text: &trimmed[..length], place, start };
            if lexemes.last().is_some_and(|last| matches!(last.text, "..=" | ".." | "<=")) {
                refuse_unclear_comma(lexeme, &trimmed[length..])?;
            }
            match_bracket(lexeme, &mut open)?;
            if lexemes.len() >= MOST_TOKENS {
                return Err(place.error(format!("a shape may have {MOST_TOKENS} tokens at most")));
            }
            lexemes.push(lexeme);
            place.column += lexeme.text.chars().count();
            rest = &trimmed[length..];
        }
        // A long array or row may go on in the next line.
        let ends_line = open.last().is_none_or(|bracket| bracket.text == "{");
        if ends_line && lexemes.last().is_some_and(|last| last.token != Token::LineEnd) {
            lexemes.push(Lexeme { token: Token::LineEnd, text: "", place, start: text.len() });
        }
    }
    if let Some(bracket) = open.last() {
        return Err(never_closed(bracket));
    }
    lexemes.push(Lexeme { token: Token::End, text: "", place, start: text.len() });
    Ok(lexemes)
}

fn match_bracket<'a>(lexeme: Lexeme<'a>, open: &mut Vec<Lexeme<'a>>) -> Result<(), Error> {
    match lexeme.token {
        Token::Sign("(" | "[" | "{") if open.len() == MOST_DEPTH => {
            Err(lexeme.place.error(format!("brackets may nest {MOST_DEPTH} deep at most")))
        }
        Token::Sign("(" | "[" | "{") => {
            open.push(lexeme);
            Ok(())
        }
        Token::Sign(close @ (")" | "]" | "}")) => match open.pop() {
            Some(bracket) if closer(&bracket) == close => Ok(()),
            Some(bracket) => Err(never_closed(&bracket)),
            None => Err(lexeme.place.error(format!("this `{close}` closes nothing"))),
        },
        _ => Ok(()),
    }
}

fn closer(bracket: &Lexeme) -> &'static str {
    match bracket.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn never_closed(bracket: &Lexeme) -> Error {
    bracket.place.error(format!(
        "expected a `{}` to close this `{}`",
        closer(bracket),
        bracket.text
    ))
}

/// The token that `text` starts with, and its length in bytes.
fn first_token(text: &str) -> Result<(Token<'_>, usize), String> {
    if let Some((typed, sign)) = SPELLINGS.iter().find(|(typed, _)| text.starts_with(typed)) {
        return Ok((Token::Sign(sign), typed.len()));
    }
    let raised = &text[..text.find(|c| !SUPERSCRIPTS.contains(c)).unwrap_or(text.len())];
    if !raised.is_empty() {
        let digits =
            raised.chars().filter_map(|it| SUPERSCRIPTS.chars().position(|known| known == it));
        let value = digits
            .fold(0_i128, |value, digit| value.saturating_mul(10).saturating_add(digit as i128));
        return Ok((Token::Exponent(value), raised.len()));
    }
    if let Some(sign) = SIGNS.iter().find(|sign| text.starts_with(**sign)) {
        return Ok((Token::Sign(sign), sign.len()));
    }
    if let Some(rest) = text.strip_prefix('"') {
        let end = rest.find('"').ok_or("expected a second `\"` on this line")?;
        return Ok((Token::Quoted(&rest[..end]), end + 2));
    }
    let length = word_length(text);
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        let has_fraction = text[length..]
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let length = length + if has_fraction { 1 + word_length(&text[length + 1..]) } else { 0 };
        let groups = if has_fraction { "" } else { thousands(&text[..length], &text[length..]) };
        // No part of a shape starts with a 0 and goes on, so `200,000` can only be one number.
        let length = length + if groups.contains(",0") { groups.len() } else { 0 };
        let token = number(&text[..length].replace(['_', ','], "")).ok_or_else(|| {
            let found: String = text[..length].chars().take(50).collect();
            format!("expected a number of up to 128 bits such as 7, 2e5 or 0.25, found `{found}`")
        })?;
        return Ok((token, length));
    }
    if length > 0 {
        return Ok((Token::Name(&text[..length]), length));
    }
    let found: String = text.chars().take(1).collect();
    let hint = match found.as_str() {
        "=" => ": a range is written `n: 1..=100`, and a rule `where n == 1`",
        "“" | "”" | "'" => ": write `\"`",
        "#" => ": a comment starts with `//`",
        _ => "",
    };
    Err(format!("`{}` has no meaning in a shape{hint}", visible(&found)))
}

/// The `,000,000` that `rest` starts with, if it can go on from the number `first`.
fn thousands<'a>(first: &str, rest: &'a str) -> &'a str {
    let is_group = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let mut end = 0;
    while first.len() <= 3
        && is_group(first)
        && let Some(next) = rest[end..].strip_prefix(',')
        && word_length(next) == 3
        && is_group(&next[..3])
    {
        end += 4;
    }
    &rest[..end]
}

/// `1..=2,500` may be one bound, or a bound and then the number 500.
fn refuse_unclear_comma(bound: Lexeme, rest: &str) -> Result<(), Error> {
    let groups = thousands(bound.text, rest);
    if groups.is_empty() || rest[groups.len()..].starts_with("..") {
        return Ok(());
    }
    Err(bound.place.error(format!(
        "`{}{groups}` may be one number or two: leave out the comma, or put a space after it",
        bound.text
    )))
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())
}

fn number(text: &str) -> Option<Token<'static>> {
    if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        // `2.5e5` is the decimal 2.5 with five digits, read without its point.
        let exponent = exponent.parse().ok().filter(|&exponent| exponent <= 38)?;
        return scaled(mantissa, exponent).map(Token::Integer);
    }
    match text.split_once('.') {
        None => text.parse().ok().map(Token::Integer),
        Some((_, fraction)) if fraction.len() > MOST_DECIMALS => None,
        Some((_, fraction)) => {
            let digits = fraction.len() as u32;
            Some(Token::Decimal { scaled: scaled(text, digits)?, digits })
        }
    }
}
