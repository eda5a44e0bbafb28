//! The names of a statement: which there are, and which of them a mention means.

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};

use super::language::Measure;
use super::lex::{Lexeme, Token};
use crate::expr::{Expr, Operator};

const MOST_NAMES: usize = 200;
/// As indices, these mostly stand for a start, a target or a goal.
const END_LETTERS: [&str; 3] = ["s", "t", "g"];

/// An index into [`Names`].
pub type NameId = usize;

#[derive(Clone, Debug, Default)]
pub struct Names(Vec<Name>);

#[derive(Clone, Debug, Default)]
pub struct Name {
    /// Empty if the statement only describes the value.
    pub text: String,
    /// Whether it is that of many values, as `a_i` is.
    pub is_indexed: bool,
    /// The letters in its indices, such as the `N` of `A_N`.
    pub index_letters: String,
    /// Whether it is said to count lines or values.
    pub is_a_count: bool,
    pub counts_lines: bool,
    /// Whether the input section brings it up.
    pub is_in_the_input: bool,
    /// The first index that is a number.
    pub first_index: Option<i128>,
    /// What the statement calls it, as "height" in "the height H".
    pub nouns: Vec<String>,
    /// For one with no text: what its bounds are about, and whether they are for several values.
    pub measure: Measure,
    pub is_for_all: bool,
}

impl Name {
    pub fn is_nameless(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is_an_index(&self) -> bool {
        !self.is_indexed && matches!(&*self.text, "i" | "j")
    }
}

impl Deref for Names {
    type Target = [Name];

    fn deref(&self) -> &[Name] {
        &self.0
    }
}

impl DerefMut for Names {
    fn deref_mut(&mut self) -> &mut [Name] {
        &mut self.0
    }
}

impl Names {
    /// `x_1` is one of the values `x_i` if there are such, and else a name of its own.
    pub fn in_sentences(sentences: &[Vec<Lexeme>]) -> Result<Names, String> {
        let mentions =
            Vec::from_iter(sentences.iter().flatten().filter_map(|it| match &it.token {
                Token::Name { base, index } => Some((base, index)),
                _ => None,
            }));
        // `s_N` is the last of many, if there is an `N`. But `S_x` and `S_y` are two names.
        let plain = mentions.iter().filter(|(_, index)| index.is_empty());
        let plain = BTreeSet::from_iter(plain.map(|(base, _)| base.as_str()));
        let is_general = |index: &str| {
            index.len() > 1
                || matches!(index, "i" | "j" | "k")
                || (plain.contains(index) && !matches!(index, "x" | "y"))
        };
        let arrays = BTreeSet::from_iter(
            mentions.iter().filter(|(_, index)| is_general(index)).map(|(base, _)| *base),
        );
        let mut names = Names::default();
        for &(base, index) in &mentions {
            // The start `r_s` is none of the walls `r_i`.
            let is_an_end = END_LETTERS.contains(&&**index) && !plain.contains(&**index);
            let is_indexed = !index.is_empty() && arrays.contains(base) && !is_an_end;
            let text = if is_indexed { base.clone() } else { format!("{base}{index}") };
            let known = names.id(&text, is_indexed);
            let id =
                known.unwrap_or_else(|| names.add(Name { text, is_indexed, ..Name::default() }));
            let name = &mut names[id];
            name.index_letters
                .extend(index.chars().filter(|it| is_indexed && it.is_ascii_alphabetic()));
            name.first_index = name.first_index.or(index.parse().ok());
            names.ensure_few()?;
        }
        Ok(names)
    }

    pub fn ensure_few(&self) -> Result<(), String> {
        let advice = "paste only the input and the constraints";
        (self.len() <= MOST_NAMES)
            .then_some(())
            .ok_or(format!("it has over {MOST_NAMES} names; {advice}"))
    }

    fn add(&mut self, name: Name) -> NameId {
        self.0.push(name);
        self.len() - 1
    }

    /// A new name for a value that is only described.
    pub fn nameless(&mut self, measure: Measure, noun: &str, is_for_all: bool) -> NameId {
        let nouns = Vec::from_iter((!noun.is_empty()).then(|| noun.to_owned()));
        self.add(Name { nouns, measure, is_for_all, ..Name::default() })
    }

    fn id(&self, text: &str, is_indexed: bool) -> Option<NameId> {
        self.iter().position(|name| name.text == text && name.is_indexed == is_indexed)
    }

    /// What a mention stands for. That is a product where `HW` is `H` times `W`.
    pub fn meaning(&self, base: &str, index: &str) -> Option<Expr> {
        let letter = |at: usize| self.id(base.get(at..=at)?, false).map(Expr::Name);
        if let (2, "", Some(left), Some(right)) = (base.len(), index, letter(0), letter(1)) {
            return Some(Expr::binary(Operator::Multiply, left, right));
        }
        // Flattened, `n2` may be a square or a half, and `nm2` half a product.
        let is_plain = |letter: char| self.id(letter.encode_utf8(&mut [0; 4]), false).is_some();
        let is_of_a_series =
            self.id(base, true).is_some() || self.id(&format!("{base}1"), false).is_some();
        if index.parse::<u8>().is_ok() && !is_of_a_series && base.chars().all(is_plain) {
            return None;
        }
        let array = self.id(base, true).filter(|_| !index.is_empty());
        let single = self.id(&format!("{base}{index}"), false);
        if END_LETTERS.contains(&index) { single.or(array) } else { array.or(single) }
            .map(Expr::Name)
    }
}
