//! Shapes: a small language for the legal inputs of a problem. `docs/shapes.md` describes it.
//!
//! Nothing in here touches a file or runs a program. A shape reads an input (`read`), draws new
//! ones (`draw`), varies a legal one (`vary`) and shrinks one that fails (`shrink`).
//! [`guess`] writes the text of a shape.

mod assume;
mod draw;
mod edit;
mod expr;
mod extent;
mod graphs;
pub mod guess;
mod hints;
mod layout;
mod parse;
mod read;
mod rules;
mod several;
mod shrink;
mod state;
mod syntax;
#[cfg(test)]
mod tests;
mod vary;

use std::fmt;

pub use draw::{Extreme, Reach};
pub use extent::{Open, Size};
pub use hints::Hints;
use syntax::{Kind, Name, Part, Sum};

/// The legal inputs of one problem.
#[derive(Clone, Debug)]
pub struct Shape {
    text: String,
    whole: Part,
    names: Vec<Name>,
    sums: Vec<Sum>,
    /// The arrays that its `where` lines ask about.
    tables: Vec<rules::Table>,
}

/// A place in the text of a shape, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The line.
    pub line: usize,
    /// The character in that line.
    pub column: usize,
}

/// What is wrong with a shape, or with an input as that place in the shape sees it.
#[derive(Clone, Debug)]
pub struct Error {
    /// Where in the shape.
    pub place: Place,
    /// What was expected there.
    pub message: String,
}

impl Shape {
    /// Reads the text of a `.shape` file.
    pub fn parse(text: &str) -> Result<Self, Error> {
        parse::shape(text)
    }

    /// What it was parsed from.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it holds only comments, as one that is still to be filled in does.
    pub fn is_empty(&self) -> bool {
        matches!(&self.whole.kind, Kind::Block(lines) if lines.is_empty())
    }

    /// Where a bound is not known yet. Without such a place, the largest inputs can be drawn.
    pub fn first_open_bound(&self) -> Option<Place> {
        let is_open = |part: &&Part| part.range().is_some_and(|range| range.is_open());
        self.whole.all().into_iter().find(is_open).map(|part| part.place)
    }

    /// Whether `input` is legal.
    pub fn check(&self, input: &str) -> Result<(), Error> {
        read::check(self, input)
    }
}

impl Place {
    fn error(self, message: impl Into<String>) -> Error {
        Error { place: self, message: message.into() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}

/// `text` with everything that a terminal would hide or obey written as an escape.
pub fn visible(text: &str) -> String {
    let show = |symbol: char| match symbol {
        '\\' | '\'' | '"' => symbol.to_string(),
        _ => symbol.escape_debug().to_string(),
    };
    text.chars().map(show).collect()
}
