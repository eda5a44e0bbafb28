//! What a sentence claims about the input. This is the same in every language.

mod limits;
mod reader;

pub use reader::read;

use super::formula::{Chain, Term};
use super::language::{Class, Limit, Place, Rule};
use super::names::NameId;
use crate::expr::Expr;

#[derive(Clone, Debug)]
pub enum Claim {
    Chain(Chain),
    /// The total of each term is at most `bound`. With no term, it is that of the words' lengths.
    Sum {
        terms: Vec<Expr>,
        bound: i128,
        is_over_all_tests: bool,
    },
    /// What is left of the value, or of the total of an array, after a division.
    Remainder {
        name: NameId,
        is_of_the_total: bool,
        divisor: i128,
        rest: i128,
    },
    /// Of the arrays that the sentence names.
    Rule(Rule),
    /// The sentence is about words, which may have the letters of that class.
    Word(Option<Class>),
    /// A value, or each letter of a word, is one of these.
    OneOf {
        names: Vec<NameId>,
        values: Vec<String>,
    },
    Code(Code),
    /// How many cells have the value.
    Count {
        value: String,
        limits: Vec<(Limit, Term)>,
    },
    /// Those cells have the value. `at` has the row and the column of a single one.
    Cells {
        place: Place,
        at: Vec<Term>,
        value: String,
    },
    /// The input has several tests.
    Tests,
    /// They go on to a closing line, or to the end of the file.
    OpenEnded,
}

/// What a value of a cell stands for, as in "1 is a wall".
#[derive(Clone, Debug)]
pub struct Code {
    pub value: String,
    label: String,
}

#[derive(Debug, Default)]
pub struct Sentence {
    pub text: String,
    pub claims: Vec<Claim>,
    /// In the order in which it brings them up.
    pub names: Vec<NameId>,
    /// Whether it states a rule, and not just what a line holds.
    pub is_a_rule: bool,
    /// Whether it says which values a line holds.
    pub lists_a_line: bool,
    /// Whether it has an "if" or an "or", so that a formula in it need not always hold.
    pub is_conditional: bool,
    /// Whether it says more than its claims do.
    pub has_other_words: bool,
    /// Whether it holds some rule that is none of its claims.
    pub is_unread: bool,
}

impl Sentence {
    pub fn chains(&self) -> impl Iterator<Item = &Chain> {
        self.claims.iter().filter_map(|it| if let Claim::Chain(it) = it { Some(it) } else { None })
    }

    pub fn codes(&self) -> impl Iterator<Item = &Code> {
        self.claims.iter().filter_map(|it| if let Claim::Code(it) = it { Some(it) } else { None })
    }

    pub fn is_about_words(&self) -> bool {
        self.claims.iter().any(|claim| matches!(claim, Claim::Word(_)))
    }

    pub fn is_about_tests(&self) -> bool {
        self.claims.iter().any(|claim| matches!(claim, Claim::Tests))
    }

    pub fn is_open_ended(&self) -> bool {
        self.claims.iter().any(|claim| matches!(claim, Claim::OpenEnded))
    }
}
