//! Reading an input by a shape: is it legal, and which token belongs to which part?

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use super::expr::Slot;
use super::layout::{decimal, scaled};
use super::state::State;
use super::syntax::{Array, Bounds, Graph, Kind, Number, Part, Word, count};
use super::{Error, Place, Shape};
use crate::visible;

/// An array may hold items with no token, such as empty arrays. This bounds the time they take.
const MOST_EMPTY_ITEMS: usize = 4_000_000;
const SHOWN_CHARACTERS: usize = 40;

/// An input that fits its shape.
pub struct Reading {
    pub whole: Value,
    pub tokens: Vec<Token>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Token {
    /// `is_size` tells whether the length of the input depends on it.
    Number {
        value: i128,
        is_size: bool,
    },
    Word(String),
}

/// What a [`Part`] stood for. A graph is a list of edges, each a list of its ends and its label.
pub enum Value {
    /// An index into [`Reading::tokens`].
    Token(usize),
    /// Which option of a choice, and its value.
    Chosen(usize, Box<Value>),
    List(Vec<Value>),
}

/// The lowest and the highest value of each number, and length of each word, by its place.
pub type Extents = HashMap<Place, (i128, i128)>;

/// It takes about 40 times the memory of `text`.
pub fn input(shape: &Shape, text: &str) -> Result<Reading, Error> {
    let mut reader = Reader { keeps_all: true, ..Reader::new(shape, text, State::new(shape)) };
    Ok(Reading { whole: reader.whole()?, tokens: reader.tokens })
}

/// It keeps no token longer than a rule needs it.
pub fn check(shape: &Shape, text: &str) -> Result<(), Error> {
    Reader::new(shape, text, State::new(shape)).whole().map(drop)
}

pub fn extents(shape: &Shape, text: &str) -> Result<Extents, Error> {
    let mut reader = Reader::new(shape, text, State::new(shape));
    reader.extents = Some(Extents::new());
    reader.whole()?;
    Ok(reader.extents.unwrap_or_default())
}

/// What `sorted` and `distinct` compare, for the text of one item of an array.
pub fn item(shape: &Shape, item: &Part, text: &str, names: &[i128]) -> Option<Vec<Token>> {
    let state = State { names: names.to_vec(), totals: Vec::new(), ..State::new(shape) };
    let mut reader = Reader { comparing: 1, ..Reader::new(shape, text, state) };
    reader.part(item).ok()?;
    Some(reader.tokens)
}

/// What a rule compares of one `item`: the values of its `columns`, or else all of it.
pub fn key<'a>(columns: &[Slot], item: &'a [Token], names: &[i128]) -> Cow<'a, [Token]> {
    match columns {
        [] => Cow::Borrowed(item),
        _ => columns
            .iter()
            .map(|&slot| Token::Number { value: names[slot], is_size: false })
            .collect(),
    }
}

fn last_place(whole: &Part) -> Place {
    match &whole.kind {
        Kind::Block(lines) => lines.last().unwrap_or(whole).place,
        _ => whole.place,
    }
}

/// An error, and the offset of the token at which it was met.
struct Misfit {
    error: Error,
    at: usize,
}

struct Reader<'a> {
    shape: &'a Shape,
    text: &'a str,
    /// The offset of the next token, and that token. It is empty at the end.
    at: usize,
    word: &'a str,
    /// Whether every token and every list is kept.
    keeps_all: bool,
    /// How many arrays around this point compare their items, and so need the tokens.
    comparing: usize,
    tokens: Vec<Token>,
    extents: Option<Extents>,
    state: State,
    empty_items: usize,
}

impl<'a> Reader<'a> {
    fn new(shape: &'a Shape, text: &'a str, state: State) -> Self {
        let mut reader = Self {
            shape,
            text,
            at: 0,
            word: "",
            keeps_all: false,
            comparing: 0,
            tokens: Vec::new(),
            extents: None,
            state,
            empty_items: 0,
        };
        reader.go_to(0);
        reader
    }

    fn whole(&mut self) -> Result<Value, Error> {
        let whole = &self.shape.whole;
        match self.part(whole) {
            Ok(value) if self.word.is_empty() => Ok(value),
            Ok(_) => Err(self.explain(self.misfit(last_place(whole), "the end of the input"))),
            Err(misfit) => Err(self.explain(misfit)),
        }
    }

    fn go_to(&mut self, offset: usize) {
        let rest = self.text[offset..].trim_ascii_start();
        self.at = self.text.len() - rest.len();
        self.word = rest.split_ascii_whitespace().next().unwrap_or_default();
    }

    fn part(&mut self, part: &Part) -> Result<Value, Misfit> {
        let start = self.at;
        let value = self.tokens_of(part)?;
        self.state.note_part(self.shape, part.place, start..self.at);
        for rule in &part.rules {
            let checked = rule.check(self.shape, &mut self.state, self.text.as_bytes());
            checked.map_err(|error| Misfit { error, at: start })?;
        }
        Ok(value)
    }

    fn tokens_of(&mut self, part: &Part) -> Result<Value, Misfit> {
        let place = part.place;
        match &part.kind {
            Kind::Number(number) => self.number(number, place),
            Kind::Token(token) if self.word == token => {
                Ok(self.take(|| Token::Word(token.clone())))
            }
            Kind::Token(token) => Err(self.misfit(place, &format!("`{token}`"))),
            Kind::Word(word) => self.word(word, place),
            Kind::Choice(options) => self.choice(options, place),
            Kind::Line(parts) | Kind::Row(parts) | Kind::Block(parts) => {
                let mut values = Vec::new();
                for part in parts {
                    let value = self.part(part)?;
                    self.keep(value, &mut values);
                }
                Ok(Value::List(values))
            }
            Kind::Array(array) => {
                let compares = usize::from(array.is_sorted || array.is_distinct);
                self.comparing += compares;
                let items = self.array(array, place);
                self.comparing -= compares;
                items
            }
            Kind::Permutation(length) => {
                let length = self.here(count(length, &self.state.names, place))?;
                self.permutation(length, place)
            }
            Kind::Graph(graph) => self.graph(graph, place),
        }
    }

    fn take(&mut self, token: impl FnOnce() -> Token) -> Value {
        let index = self.tokens.len();
        if self.keeps_all || self.comparing > 0 {
            self.tokens.push(token());
        }
        self.go_to(self.at + self.word.len());
        Value::Token(index)
    }

    fn keep(&self, value: Value, list: &mut Vec<Value>) {
        if self.keeps_all {
            list.push(value);
        }
    }

    fn peek_number(&self, bounds: Bounds, digits: u32, place: Place) -> Result<i128, Misfit> {
        scaled(self.word, digits).filter(|&value| bounds.contain(value)).ok_or_else(|| {
            let kind = if digits == 0 { "an integer" } else { "a decimal" };
            self.misfit(place, &format!("{kind}{}", described(bounds, digits)))
        })
    }

    fn assign(&mut self, range: &Number, value: i128, place: Place) -> Result<(), Misfit> {
        if let Some(extents) = &mut self.extents {
            let (low, high) = extents.entry(place).or_insert((value, value));
            (*low, *high) = (value.min(*low), value.max(*high));
        }
        let assigned = self.state.assign(self.shape, range.name, value);
        self.here(assigned)
    }

    fn number(&mut self, number: &Number, place: Place) -> Result<Value, Misfit> {
        let bounds = self.here(number.bounds(&self.state.names, place))?;
        let value = self.peek_number(bounds, number.digits, place)?;
        self.assign(number, value, place)?;
        let is_size = number.name.is_some_and(|slot| self.shape.names[slot].is_size);
        Ok(self.take(|| Token::Number { value, is_size }))
    }

    /// A number from 1 to `most`.
    fn ordinal(&mut self, most: usize, place: Place) -> Result<(usize, Value), Misfit> {
        let value =
            self.peek_number(Bounds { low: Some(1), high: Some(most as i128) }, 0, place)?;
        Ok((value as usize, self.take(|| Token::Number { value, is_size: false })))
    }

    fn word(&mut self, word: &Word, place: Place) -> Result<Value, Misfit> {
        let bounds = self.here(word.length.bounds(&self.state.names, place))?;
        let (start, found) = (self.at, self.word);
        if found.is_empty() || !bounds.contain(found.len() as i128) {
            return Err(self.misfit(place, &format!("a word of a length{}", described(bounds, 0))));
        }
        let is_allowed = |letter| word.letters.contains(&letter) || word.rare.contains(&letter);
        if !found.bytes().all(is_allowed) {
            let letters = [&word.letters[..], &word.rare].concat();
            return Err(self.misfit(place, &format!("only letters of {}", letters.escape_ascii())));
        }
        self.assign(&word.length, found.len() as i128, place)?;
        let value = self.take(|| Token::Word(found.to_owned()));
        if word.has_each_once {
            self.each_once(&word.rare, start, place)?;
        }
        Ok(value)
    }

    fn each_once(&self, letters: &[u8], start: usize, place: Place) -> Result<(), Misfit> {
        for &letter in letters {
            let times = self.text[start..self.at].bytes().filter(|&other| other == letter).count();
            if times != 1 {
                let message = format!("`{}` stands {times} times, not once", char::from(letter));
                return Err(Misfit { error: place.error(message), at: start });
            }
        }
        Ok(())
    }

    /// The first option that fits. If none does, the one that got furthest says why.
    fn choice(&mut self, options: &[Part], place: Place) -> Result<Value, Misfit> {
        let (start, tokens, totals) = (self.at, self.tokens.len(), self.state.totals.clone());
        let mut furthest = self.misfit(place, "one of these choices");
        for (index, option) in options.iter().enumerate() {
            match self.part(option) {
                Ok(value) => return Ok(Value::Chosen(index, Box::new(value))),
                Err(misfit) if misfit.at > furthest.at => furthest = misfit,
                Err(_) => {}
            }
            self.go_to(start);
            self.tokens.truncate(tokens);
            self.state.totals.clone_from(&totals);
        }
        Err(furthest)
    }

    fn array(&mut self, array: &Array, place: Place) -> Result<Value, Misfit> {
        let length = match array.ending {
            Some(_) => usize::MAX,
            None => self.here(count(&array.count, &self.state.names, place))?,
        };
        let (first, mut items, mut previous) = (self.at, Vec::new(), Vec::new());
        // Shrinking drops items by lowering their count, so where the input has none we add one.
        let counter = (array.ending.is_some() && self.keeps_all).then_some(self.tokens.len());
        self.tokens.extend(counter.map(|_| Token::Number { value: 0, is_size: true }));
        items.extend(counter.map(Value::Token));
        // A hash stands for each item, which takes a tenth of the memory.
        let (hasher, mut seen) = (RandomState::new(), HashSet::new());
        for index in 0..length {
            if array.ending.as_ref().is_some_and(|ending| self.takes_ending(ending)) {
                let count = Token::Number { value: index as i128, is_size: true };
                counter.into_iter().for_each(|counter| self.tokens[counter] = count.clone());
                break;
            }
            let (start, first_token) = (self.at, self.tokens.len());
            self.state.names[array.index] = index as i128 + 1;
            let value = self.part(&array.item)?;
            self.keep(value, &mut items);
            self.empty_items += usize::from(self.at == start);
            let item = &self.tokens[first_token..];
            let [rank, identity] =
                [&array.sorted_by, &array.distinct_by].map(|by| key(by, item, &self.state.names));
            let broken = |rule| Err(Misfit { error: place.error(rule), at: start });
            if self.empty_items > MOST_EMPTY_ITEMS {
                return broken("this array has too many items with no token");
            } else if array.is_sorted && *rank < *previous {
                return broken("this array is not sorted");
            } else if array.is_distinct && !seen.insert(hasher.hash_one(identity)) {
                return broken("this array has an item twice");
            }
            if array.is_sorted {
                previous = rank.into_owned();
            }
            let is_needed_outside =
                self.comparing > usize::from(array.is_sorted || array.is_distinct);
            if !self.keeps_all && !is_needed_outside {
                self.tokens.truncate(first_token);
            }
        }
        self.each_once(&array.once, first, place)?;
        Ok(Value::List(items))
    }

    /// An ending with no token is the end of the input.
    fn takes_ending(&mut self, ending: &[String]) -> bool {
        let start = self.at;
        let is_there = ending.iter().all(|token| {
            let is_it = self.word == token;
            self.go_to(self.at + self.word.len());
            is_it
        });
        if !is_there {
            self.go_to(start);
        }
        is_there && (!ending.is_empty() || self.word.is_empty())
    }

    fn permutation(&mut self, length: usize, place: Place) -> Result<Value, Misfit> {
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        for _ in 0..length {
            let at = self.at;
            let (number, item) = self.ordinal(length, place)?;
            if !seen.insert(number) {
                return Err(Misfit {
                    error: place.error("this permutation has a number twice"),
                    at,
                });
            }
            self.keep(item, &mut items);
        }
        Ok(Value::List(items))
    }

    fn graph(&mut self, graph: &Graph, place: Place) -> Result<Value, Misfit> {
        let vertices = self.here(count(&graph.vertices, &self.state.names, place))?;
        let length = self.here(count(&graph.edges, &self.state.names, place))?;
        let (at, mut edges, mut items) = (self.at, Vec::new(), Vec::new());
        for _ in 0..length {
            let (from, to) = (self.ordinal(vertices, place)?, self.ordinal(vertices, place)?);
            edges.push((from.0, to.0));
            let mut item = vec![from.1, to.1];
            item.extend(graph.label.as_ref().map(|label| self.part(label)).transpose()?);
            self.keep(Value::List(item), &mut items);
        }
        match graph.rules.broken_by(vertices, &edges) {
            Some(broken) => Err(Misfit { error: place.error(format!("this graph {broken}")), at }),
            None => Ok(Value::List(items)),
        }
    }

    fn here<T>(&self, result: Result<T, Error>) -> Result<T, Misfit> {
        result.map_err(|error| Misfit { error, at: self.at })
    }

    fn misfit(&self, place: Place, expected: &str) -> Misfit {
        Misfit { error: place.error(format!("expected {expected}")), at: self.at }
    }

    /// Adds the token and its line, which takes a pass over the input and so is left to the end.
    fn explain(&self, Misfit { error, at }: Misfit) -> Error {
        let Some(word) = self.text[at..].split_ascii_whitespace().next() else {
            return error.place.error(format!("{}, at the end of the input", error.message));
        };
        let line = self.text[..at].matches('\n').count() + 1;
        let shown = visible(&String::from_iter(word.chars().take(SHOWN_CHARACTERS)));
        error.place.error(format!("{}, at `{shown}` on line {line} of the input", error.message))
    }
}

fn described(bounds: Bounds, digits: u32) -> String {
    let shown = |bound: Option<i128>| bound.map(|bound| decimal(bound, digits));
    match (shown(bounds.low), shown(bounds.high)) {
        (Some(low), Some(high)) if low == high => format!(" equal to {low}"),
        (Some(low), Some(high)) => format!(" from {low} to {high}"),
        (Some(low), None) => format!(" of at least {low}"),
        (None, Some(high)) => format!(" of at most {high}"),
        (None, None) => String::new(),
    }
}
