//! Parsing `where` lines.

use super::Parser;
use super::lex::Token;
use crate::expr::Expr;
use crate::rules::{Probe, Question, Rule, Sign, Table};
use crate::syntax::{About, Claim, Part};
use crate::{Error, Place};

const SIGNS: [(&str, Sign); 6] = [
    ("==", Sign::Equal),
    ("!=", Sign::Unequal),
    ("<", Sign::Less),
    ("<=", Sign::AtMost),
    (">", Sign::Greater),
    (">=", Sign::AtLeast),
];

/// A name that a rule may mean an array by: that of the array, or that of its items.
pub struct Labelled<'a> {
    pub name: &'a str,
    /// The part that has the name.
    pub place: Place,
    /// That part, or the outermost array around it.
    pub whole: Part,
}

impl Parser<'_> {
    /// An input may have a number called `where`.
    pub(super) fn starts_rules(&self) -> bool {
        let goes_on_as_a_part =
            matches!(self.peek_at(1), Token::Sign(":" | "," | ".." | "..=") | Token::LineEnd);
        self.peek() == Token::Name("where") && !goes_on_as_a_part
    }

    pub(super) fn rules(&mut self) -> Result<Vec<Rule>, Error> {
        let start = self.start();
        self.next += 1;
        let (is_marked, mut rules) = (self.take("?"), self.chain_of_rules()?);
        while self.take(",") {
            rules.extend(self.chain_of_rules()?);
        }
        self.claims.push(Claim { about: About::Where, span: start..self.end(), is_marked });
        Ok(rules)
    }

    fn chain_of_rules(&mut self) -> Result<Vec<Rule>, Error> {
        let (place, start, mut rules) = (self.place(), self.start(), Vec::new());
        let mut left = self.side()?;
        while let Some(&(_, sign)) = SIGNS.iter().find(|(text, _)| self.take(text)) {
            let right = self.side()?;
            let (sides, probes) = ([left.0, right.0.clone()], [left.1, right.1.clone()].concat());
            rules.push(Rule { place, span: start..start, sides, sign, probes });
            left = right;
        }
        if rules.is_empty() {
            return Err(self.expected("`==`, `!=`, `<`, `<=`, `>` or `>=`"));
        }
        rules.iter_mut().for_each(|rule| rule.span.end = self.end());
        Ok(rules)
    }

    fn side(&mut self) -> Result<(Expr, Vec<Probe>), Error> {
        self.probes = Some(Vec::new());
        let expr = self.expr();
        let probes = self.probes.take().unwrap_or_default();
        Ok((expr?, probes))
    }

    /// An operand that only a rule may have, if one comes next.
    pub(super) fn operand_of_a_rule(&mut self) -> Result<Option<Expr>, Error> {
        let place = self.place();
        let (table, question) = match (self.peek(), self.peek_at(1)) {
            _ if self.probes.is_none() => return Ok(None),
            (Token::Quoted(text), _) => {
                self.next += 1;
                let &[letter] = text.as_bytes() else {
                    return Err(place.error("expected one letter in these quotes"));
                };
                return Ok(Some(Expr::Constant(letter.into())));
            }
            (Token::Name(_), Token::Sign("[")) => self.cell()?,
            (Token::Name("min" | "max"), _) => return Ok(None),
            (Token::Name(function), Token::Sign("(")) => self.function(function)?,
            _ => return Ok(None),
        };
        let needs_a_grid = match &question {
            Question::Cell(indices) => indices.len() == 2,
            other => matches!(other, Question::Border | Question::Diagonal),
        };
        if needs_a_grid && !self.tables[table].is_a_grid {
            return Err(place.error("expected a grid here, with rows of one length"));
        }
        let slot = self.names.declare_hidden("");
        self.probes
            .iter_mut()
            .for_each(|it| it.push(Probe { slot, table, question: question.clone() }));
        Ok(Some(Expr::Name(slot)))
    }

    fn cell(&mut self) -> Result<(usize, Question), Error> {
        let (table, mut indices) = (self.table()?, Vec::new());
        while indices.len() < 2 && self.take("[") {
            indices.push(self.terms()?);
            self.expect("]")?;
        }
        Ok((table, Question::Cell(indices)))
    }

    fn function(&mut self, function: &str) -> Result<(usize, Question), Error> {
        if !matches!(function, "count" | "total" | "border" | "diagonal") {
            return Err(self.expected("`count`, `total`, `border`, `diagonal`, `min` or `max`"));
        }
        self.next += 2;
        let table = self.table()?;
        let question = match function {
            "count" => Question::Count(self.expect(",").and_then(|()| self.terms())?),
            "total" => Question::Total,
            "border" => Question::Border,
            _ => Question::Diagonal,
        };
        self.expect(")").map(|()| (table, question))
    }

    /// Takes the name of an array, and returns the index of its table.
    fn table(&mut self) -> Result<usize, Error> {
        let labelled = self.labelled.iter().rfind(|it| self.peek() == Token::Name(it.name));
        let table = labelled.and_then(|it| Table::of(&it.whole, Some(it.place)));
        let table = table.ok_or_else(|| {
            self.expected("the name of a word, or of an array of integers or words")
        })?;
        self.next += 1;
        let is_it =
            |known: &Table| known.place == table.place && known.cell.place == table.cell.place;
        Ok(self.tables.iter().position(is_it).unwrap_or_else(|| {
            self.tables.push(table);
            self.tables.len() - 1
        }))
    }
}
