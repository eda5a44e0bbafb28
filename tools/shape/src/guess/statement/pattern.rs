//! Patterns over the tokens of a sentence.
//!
//! | A pattern has | Which matches |
//! |---|---|
//! | `at most`, `이하`, `\(` | Those words and signs, in any case and with any spaces |
//! | `(a b\|c)`, `[a\|b]`, `{a}` | One of them; one of them or nothing; up to 32 of them |
//! | `<name>`, `<x>`, `<term>` | A name; a bound such as `2*10^5`; what a sum adds up |
//! | `<value>`, `<item>`, `<any>` | A number, a sign or a quoted text; that, any word or any operator; any token |
//! | `=1` | Nothing, but it gives that number as a bound |
//! | `^`, `$`, `<gap>` | The start, the end, or a place where no letter follows at once |
//! | `>> a` | Nothing, if `a` comes next |
//!
//! So `between <x> and <x>` matches "between 1 and N", and captures two bounds.

use super::NameId;
use super::formula::{Parser, Term};
use super::lex::Token;
use crate::expr::Expr;

/// The signs that a map is drawn with, when they stand in no quotes.
const MAP_SIGNS: &str = "#.*@";
/// These are letters of a word too, but only in a list of such.
const OTHER_SIGNS: &str = "?<=>/+-^";
/// No real list is longer. With no limit, a line of 900 numbers would take minutes.
const MOST_REPEATS: usize = 32;

#[derive(Clone, Debug)]
pub enum Pattern {
    Literal(String),
    Sequence(Vec<Pattern>),
    Either(Vec<Pattern>),
    Repeated(Box<Pattern>),
    Ahead(Box<Pattern>),
    Slot(Slot),
}

#[derive(Clone, Copy, Debug)]
pub enum Slot {
    Name,
    Bound,
    Term,
    Value,
    Item,
    Any,
    Constant(i128),
    Start,
    End,
    Gap,
}

/// How far a pattern has come, and what its slots have taken on the way.
#[derive(Clone, Debug, Default)]
pub struct Match {
    pub end: usize,
    pub names: Vec<NameId>,
    pub bounds: Vec<Term>,
    pub terms: Vec<Term>,
    pub values: Vec<String>,
}

impl Pattern {
    /// `pieces` are the patterns that have a name, such as `<and>`. It panics on a mistyped one.
    pub fn parse(mut text: &str, pieces: &[(&str, Pattern)]) -> Pattern {
        let pattern = Self::options(&mut text, pieces);
        assert!(text.is_empty(), "a bracket too many before `{text}`");
        pattern
    }

    fn options(text: &mut &str, pieces: &[(&str, Pattern)]) -> Pattern {
        let mut options = vec![Self::sequence(text, pieces)];
        while let Some(rest) = text.strip_prefix('|') {
            *text = rest;
            options.push(Self::sequence(text, pieces));
        }
        if options.len() == 1 { options.remove(0) } else { Pattern::Either(options) }
    }

    fn sequence(text: &mut &str, pieces: &[(&str, Pattern)]) -> Pattern {
        let mut parts = Vec::new();
        loop {
            *text = text.trim_start();
            let is_word = |it: char| it.is_ascii_alphanumeric();
            let length = match text.chars().next() {
                None | Some('|' | ')' | ']' | '}') => return Pattern::Sequence(parts),
                Some('<') => text.find('>').expect("a slot ends") + 1,
                Some('>') => ">>".len(),
                Some('\\' | '=') => 2,
                Some(first) if is_word(first) => text.find(|it| !is_word(it)).unwrap_or(text.len()),
                Some(first) => first.len_utf8(),
            };
            let word;
            (word, *text) = text.split_at(length);
            let mut inside = |close| {
                let inner = Self::options(text, pieces);
                *text = text.strip_prefix(close).expect("a bracket is closed");
                inner
            };
            parts.push(match word {
                "(" => inside(')'),
                "[" => Pattern::Either(vec![inside(']'), Pattern::Sequence(Vec::new())]),
                "{" => Pattern::Repeated(inside('}').into()),
                ">>" => Pattern::Ahead(Self::sequence(text, pieces).into()),
                _ => Self::single(word, pieces),
            });
        }
    }

    fn single(word: &str, pieces: &[(&str, Pattern)]) -> Pattern {
        Pattern::Slot(match word {
            "<name>" => Slot::Name,
            "<x>" => Slot::Bound,
            "<term>" => Slot::Term,
            "<value>" => Slot::Value,
            "<item>" => Slot::Item,
            "<any>" => Slot::Any,
            "<gap>" => Slot::Gap,
            "^" => Slot::Start,
            "$" => Slot::End,
            _ if word.starts_with('=') => Slot::Constant(word[1..].parse().expect("it is a digit")),
            _ if word.starts_with('<') => {
                let piece = pieces.iter().rfind(|(name, _)| *name == word);
                return piece.unwrap_or_else(|| panic!("there is no {word}")).1.clone();
            }
            _ => return Pattern::Literal(word.strip_prefix('\\').unwrap_or(word).to_owned()),
        })
    }

    /// The longest match that starts where `sentence` stands.
    pub fn longest(&self, sentence: &Parser) -> Option<Match> {
        let mut found = Vec::new();
        self.extend(Match { end: sentence.at, ..Match::default() }, sentence, &mut found);
        found.into_iter().rev().max_by_key(|it| it.end).filter(|it| it.end > sentence.at)
    }

    /// Adds to `out` each way in which `from` can go on through this pattern. Of the ways that end
    /// at one token only the first is kept, so the work cannot grow beyond the sentence's length.
    fn extend(&self, from: Match, sentence: &Parser, out: &mut Vec<Match>) {
        let mut keep = |way: Match| {
            if out.iter().all(|known| known.end != way.end) {
                out.push(way);
            }
        };
        let ways_through = |pattern: &Pattern, starts: Vec<Match>| {
            let mut ways = Vec::new();
            starts.into_iter().for_each(|start| pattern.extend(start, sentence, &mut ways));
            ways
        };
        match self {
            Pattern::Literal(text) => {
                if sentence.lexemes.get(from.end).is_some_and(|it| it.is(text)) {
                    keep(Match { end: from.end + 1, ..from });
                }
            }
            Pattern::Slot(slot) => slot.take(from, sentence).into_iter().for_each(keep),
            Pattern::Either(options) => {
                options.iter().for_each(|option| option.extend(from.clone(), sentence, out));
            }
            Pattern::Sequence(parts) => {
                let ways = parts.iter().try_fold(vec![from], |ways, part| {
                    Some(ways_through(part, ways)).filter(|ways| !ways.is_empty())
                });
                ways.into_iter().flatten().for_each(keep);
            }
            Pattern::Repeated(part) => {
                let mut ways = vec![from];
                for _ in 0..=MOST_REPEATS {
                    let Some(nearest) = ways.iter().map(|way| way.end).min() else { break };
                    ways.iter().cloned().for_each(&mut keep);
                    ways = ways_through(part, ways);
                    ways.retain(|way| way.end > nearest);
                }
            }
            Pattern::Ahead(part) => {
                if !ways_through(part, vec![from.clone()]).is_empty() {
                    keep(from);
                }
            }
        }
    }
}

impl Slot {
    fn take(self, mut way: Match, sentence: &Parser) -> Option<Match> {
        let (next, mut parser) =
            (sentence.lexemes.get(way.end), Parser { at: way.end, ..*sentence });
        match self {
            Slot::Start => return (way.end == 0).then_some(way),
            Slot::End => return next.is_none().then_some(way),
            Slot::Gap => {
                let is_a_letter =
                    next.is_some_and(|it| it.is_glued && matches!(it.token, Token::Word));
                return (!is_a_letter).then_some(way);
            }
            Slot::Constant(value) => way.bounds.push(Expr::Constant(value).into()),
            Slot::Bound => way.bounds.push(parser.term()?),
            Slot::Term => way.terms.push(parser.summand()?),
            Slot::Name => way.names.extend(parser.name()?),
            Slot::Any => parser.at += next.map(|_| 1)?,
            Slot::Value | Slot::Item => {
                let after = sentence.lexemes.get(way.end + 1);
                let (text, length) = match (&next?.token, after.map(|it| &it.token)) {
                    (Token::Sign('-'), Some(Token::Number(value))) => (format!("-{value}"), 2),
                    (Token::Number(_) | Token::Quoted, _) => (next?.text.to_owned(), 1),
                    (Token::Sign(sign), _) if MAP_SIGNS.contains(*sign) => (sign.to_string(), 1),
                    (Token::Sign(sign), _)
                        if matches!(self, Slot::Item) && OTHER_SIGNS.contains(*sign) =>
                    {
                        (sign.to_string(), 1)
                    }
                    (Token::Name { .. } | Token::Word, _)
                        if matches!(self, Slot::Item) && next?.text.is_ascii() =>
                    {
                        (next?.text.to_owned(), 1)
                    }
                    _ => return None,
                };
                way.values.push(text);
                parser.at += length;
            }
        }
        Some(Match { end: parser.at, ..way })
    }
}
