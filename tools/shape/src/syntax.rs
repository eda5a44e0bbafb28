//! A shape after parsing: what each part of an input may be.

use super::expr::{Expr, Slot};
use super::rules::Rule;
use super::{Error, Place};
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Part {
    pub place: Place,
    pub kind: Kind,
    /// What it says beyond the order of the tokens.
    pub claims: Vec<Claim>,
    /// The `where` lines of a block.
    pub rules: Vec<Rule>,
}

/// Something that a part says, and where the text says it. A claim can be taken back by editing that text.
#[derive(Clone, Debug)]
pub struct Claim {
    pub about: About,
    /// With its `?`, if it has one.
    pub span: Range<usize>,
    pub is_marked: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum About {
    LowerBound,
    /// Its span starts at the `..`.
    UpperBound,
    /// One value, as in `7` or `"ab"{n}`.
    ExactValue,
    Letters,
    /// `sorted`, `distinct`, `connected`, `acyclic` or `ordered`.
    Rule,
    Once,
    /// A whole `where` line.
    Where,
    /// The span is only the `?`, here and below. `count` is the span of the count.
    Permutation {
        start: usize,
        count: Range<usize>,
    },
    Tree {
        start: usize,
        count: Range<usize>,
    },
    /// A graph has no loop and no edge twice.
    SimpleGraph,
    /// An empty span, where an `ordered` could go.
    AnyOrder,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Number(Number),
    /// `"Yes"`
    Token(String),
    Word(Word),
    /// `A | B`
    Choice(Vec<Part>),
    /// `A, B`: one line of the shape. An array of rows in it still gets lines of its own.
    Line(Vec<Part>),
    /// `(A, B)`: everything inside stays on one line.
    Row(Vec<Part>),
    /// `{ ... }`, and the shape as a whole.
    Block(Vec<Part>),
    Array(Box<Array>),
    Permutation(Expr),
    /// A tree too, which is a connected graph with one edge fewer than vertices.
    Graph(Box<Graph>),
}

/// A range with both ends included. A decimal is kept as an integer: `0.25` is 25 with 2 digits.
#[derive(Clone, Debug)]
pub struct Number {
    pub name: Option<Slot>,
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    pub digits: u32,
}

#[derive(Clone, Debug)]
pub struct Word {
    /// In the order written, without those of `rare`.
    pub letters: Vec<u8>,
    pub length: Number,
    /// The letters that a `once` names, be it after this word or after its array.
    pub rare: Vec<u8>,
    /// Whether the `once` is this word's own.
    pub has_each_once: bool,
}

#[derive(Clone, Debug)]
pub struct Array {
    pub item: Part,
    /// With an `ending`, it is a name that the input does not have.
    pub count: Expr,
    /// The tokens after the last item, where `until` stands for a count. `until end` has none.
    pub ending: Option<Vec<String>>,
    /// Where `i` is kept.
    pub index: Slot,
    pub is_sorted: bool,
    pub is_distinct: bool,
    /// The names that each of these rules compares, as in `distinct(x)`. With none it is the whole item.
    pub sorted_by: Vec<Slot>,
    pub distinct_by: Vec<Slot>,
    pub once: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub vertices: Expr,
    pub edges: Expr,
    /// What follows the two ends of each edge.
    pub label: Option<Part>,
    pub rules: GraphRules,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct GraphRules {
    pub is_connected: bool,
    pub is_directed: bool,
    pub is_acyclic: bool,
    pub is_multi: bool,
    /// The lower vertex of each edge comes first.
    pub is_ordered: bool,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    /// Only the name of an integer may be used in a bound.
    pub is_integer: bool,
    /// Whether the length of the input depends on it.
    pub is_size: bool,
    /// Its lower bound when every name before it is at its own.
    pub least: i128,
    /// Its upper bound when every name before it is at its own, if it has one.
    pub most: Option<i128>,
    /// The names that its lower bound uses.
    pub rests_on: Vec<Slot>,
    /// The names in the counts of the arrays around it.
    pub repeated_by: Vec<Slot>,
    /// The name before it that is in scope where it stands.
    pub outer: Option<Slot>,
}

/// `sum h * w <= 1e6`
#[derive(Clone, Debug)]
pub struct Sum {
    pub place: Place,
    pub term: Expr,
    pub bound: i128,
    pub bound_span: Range<usize>,
    /// The last name of the term. Each time it gets a value, the term is added to the total.
    pub last: Slot,
}

/// The two bounds of a [`Number`], worked out.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: Option<i128>,
    pub high: Option<i128>,
}

impl Bounds {
    /// The value inside the bounds that is nearest to `value`.
    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.high.unwrap_or(i128::MAX)).max(self.low.unwrap_or(i128::MIN))
    }

    pub fn contain(self, value: i128) -> bool {
        self.low.is_none_or(|low| low <= value) && self.high.is_none_or(|high| value <= high)
    }
}

impl Array {
    /// The name that stands for the number of items before an `until`.
    pub fn hidden_count(&self) -> Option<Slot> {
        self.count.names().pop().filter(|_| self.ending.is_some())
    }
}

impl Number {
    pub fn bounds(&self, names: &[i128], place: Place) -> Result<Bounds, Error> {
        let work_out =
            |bound: &Option<Expr>| bound.as_ref().map(|it| value(it, names, place)).transpose();
        Ok(Bounds { low: work_out(&self.low)?, high: work_out(&self.high)? })
    }

    /// Whether it is one value, and no range.
    pub fn is_exact(&self) -> bool {
        self.low.is_some() && self.low == self.high
    }

    pub fn is_open(&self) -> bool {
        self.low.is_none() || self.high.is_none()
    }

    /// Whether a bound uses a name for which `is_wanted` holds.
    pub fn uses(&self, is_wanted: &impl Fn(Slot) -> bool) -> bool {
        self.low.iter().chain(&self.high).any(|bound| bound.uses(is_wanted))
    }
}

pub fn value(expr: &Expr, names: &[i128], place: Place) -> Result<i128, Error> {
    expr.value(names).ok_or_else(|| place.error("this divides by zero or does not fit in 128 bits"))
}

pub fn count(expr: &Expr, names: &[i128], place: Place) -> Result<usize, Error> {
    match value(expr, names, place)? {
        count @ ..0 => Err(place.error(format!("a count cannot be {count}"))),
        count => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
    }
}

impl Part {
    pub fn new(place: Place, kind: Kind) -> Part {
        Part { place, kind, claims: Vec::new(), rules: Vec::new() }
    }

    /// Whether several of these in an array share a line.
    pub fn is_number(&self) -> bool {
        match &self.kind {
            Kind::Number(_) => true,
            Kind::Choice(options) => options.iter().all(Self::is_number),
            _ => false,
        }
    }

    pub fn is_one_token(&self) -> bool {
        match &self.kind {
            Kind::Choice(options) => options.iter().all(Self::is_one_token),
            kind => matches!(kind, Kind::Number(_) | Kind::Token(_) | Kind::Word(_)),
        }
    }

    /// The parts directly inside it.
    pub fn inner(&self) -> &[Part] {
        match &self.kind {
            Kind::Choice(parts) | Kind::Line(parts) | Kind::Row(parts) | Kind::Block(parts) => {
                parts
            }
            Kind::Array(array) => std::slice::from_ref(&array.item),
            Kind::Graph(graph) => graph.label.as_slice(),
            Kind::Number(_) | Kind::Token(_) | Kind::Word(_) | Kind::Permutation(_) => &[],
        }
    }

    /// This part and all inside it, in the order of the text.
    pub fn all(&self) -> Vec<&Part> {
        std::iter::once(self).chain(self.inner().iter().flat_map(Part::all)).collect()
    }

    /// The first part, this one or one inside it, for which `is_wanted` holds.
    pub fn find(&self, is_wanted: &impl Fn(&Kind) -> bool) -> Option<&Self> {
        if is_wanted(&self.kind) {
            return Some(self);
        }
        self.inner().iter().find_map(|part| part.find(is_wanted))
    }

    /// The range of a number, or that of a word's length.
    pub fn range(&self) -> Option<&Number> {
        match &self.kind {
            Kind::Number(number) | Kind::Word(Word { length: number, .. }) => Some(number),
            _ => None,
        }
    }

    /// Lets `change` alter every [`Part::range`]. It is also told whether that is a word's length.
    pub fn change_ranges(&mut self, change: &mut impl FnMut(Place, &mut Number, bool)) {
        match &mut self.kind {
            Kind::Number(number) => change(self.place, number, false),
            Kind::Word(word) => change(self.place, &mut word.length, true),
            Kind::Choice(parts) | Kind::Line(parts) | Kind::Row(parts) | Kind::Block(parts) => {
                parts.iter_mut().for_each(|part| part.change_ranges(change));
            }
            Kind::Array(array) => array.item.change_ranges(change),
            Kind::Graph(graph) => graph.label.iter_mut().for_each(|it| it.change_ranges(change)),
            Kind::Token(_) | Kind::Permutation(_) => {}
        }
    }

    /// Whether anything in it depends on the name in `slot`.
    pub fn uses(&self, slot: Slot) -> bool {
        let is_it = |other| other == slot;
        let uses_it = |kind: &Kind| match kind {
            Kind::Number(number) | Kind::Word(Word { length: number, .. }) => number.uses(&is_it),
            Kind::Array(array) => array.count.uses(&is_it),
            Kind::Permutation(count) => count.uses(&is_it),
            Kind::Graph(graph) => graph.vertices.uses(&is_it) || graph.edges.uses(&is_it),
            _ => false,
        };
        self.find(&uses_it).is_some()
    }
}
