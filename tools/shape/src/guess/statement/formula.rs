//! Finding chains of inequalities among the words of a sentence.

use super::lex::{Lexeme, Token};
use super::names::{NameId, Names};
use crate::expr::{Expr, Operator, Slot};

const MOST_DEPTH: usize = 8;
const MOST_OPERANDS: usize = 16;
const COMPARISONS: [char; 6] = ['≤', '<', '≥', '>', '≠', '='];

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// Its names are those of the statement.
    pub expr: Expr,
    /// Whether it stands between bars, as a length or an absolute value does.
    pub has_bars: bool,
}

/// `1 ≤ a, b < n` has three lists of terms, with two signs between them. A `…` is an empty list.
#[derive(Clone, Debug, Default)]
pub struct Chain {
    pub lists: Vec<Vec<Term>>,
    pub signs: Vec<char>,
}

/// A place in a sentence.
pub struct Parser<'a> {
    pub lexemes: &'a [Lexeme<'a>],
    pub names: &'a Names,
    pub at: usize,
}

impl From<Expr> for Term {
    fn from(expr: Expr) -> Term {
        Term { expr, has_bars: false }
    }
}

impl Term {
    /// The name that it is, if it is no more than that.
    pub fn name(&self) -> Option<Slot> {
        if let Expr::Name(name) = self.expr { Some(name) } else { None }
    }
}

impl Parser<'_> {
    fn peek(&self) -> Option<&Token> {
        self.lexemes.get(self.at).map(|lexeme| &lexeme.token)
    }

    fn take(&mut self, signs: &[char]) -> Option<char> {
        let &Token::Sign(sign) = self.peek()? else { return None };
        self.at += usize::from(signs.contains(&sign));
        signs.contains(&sign).then_some(sign)
    }

    /// Goes back to where it was unless `parse` succeeds.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let parsed = parse(self);
        if parsed.is_none() {
            self.at = start;
        }
        parsed
    }

    /// The chains that start here and follow each other with commas between them.
    pub fn chains(&mut self) -> Option<Vec<Chain>> {
        self.attempt(|parser| {
            let mut run = Chain { lists: vec![parser.list()?], signs: Vec::new() };
            while let Some((sign, list)) =
                parser.attempt(|it| Some((it.take(&COMPARISONS)?, it.list()?)))
            {
                run.signs.push(sign);
                run.lists.push(list);
            }
            (!run.signs.is_empty()).then(|| run.split())
        })
    }

    fn list(&mut self) -> Option<Vec<Term>> {
        if self.take(&['…']).is_some() {
            return Some(Vec::new());
        }
        let mut terms = vec![self.term()?];
        while let Some(more) = self.attempt(|parser| {
            parser.take(&[','])?;
            if parser.take(&['…']).is_some() {
                Some(Vec::new())
            } else {
                parser.term().map(|it| vec![it])
            }
        }) {
            terms.extend(more);
        }
        Some(terms)
    }

    pub fn term(&mut self) -> Option<Term> {
        let barred = self.attempt(|parser| {
            parser.take(&['|'])?;
            let expr = parser.sum(MOST_DEPTH - 1)?;
            parser.take(&['|'])?;
            parser.ends_cleanly().then_some(Term { expr, has_bars: true })
        });
        barred.or_else(|| {
            self.attempt(|parser| {
                let expr = parser.sum(MOST_DEPTH)?.substituted(&|name| Some(Expr::Name(name)))?;
                parser.ends_cleanly().then(|| expr.into())
            })
        })
    }

    /// What a sum adds up. Nobody adds up halves, so there a flattened `n2` is a square.
    pub fn summand(&mut self) -> Option<Term> {
        let term = self.term().or_else(|| {
            let Token::Name { base, index } = self.peek()? else { return None };
            let (base, exponent) = (self.names.meaning(base, "")?, index.parse().ok()?);
            self.at += 1;
            Some(Expr::binary(Operator::Power, base, Expr::Constant(exponent)).into())
        });
        term.filter(|term| !term.expr.names().is_empty())
    }

    /// The name that stands here, or both of `HW`.
    pub fn name(&mut self) -> Option<Vec<NameId>> {
        let Token::Name { base, index } = self.peek()? else { return None };
        let names = self.names.meaning(base, index)?.names();
        self.at += 1;
        Some(names)
    }

    /// A term that goes on in a way that we cannot read must not be taken for its first part.
    fn ends_cleanly(&self) -> bool {
        match self.lexemes.get(self.at) {
            Some(Lexeme { token: Token::Sign(sign), is_glued, .. }) => {
                // In "a 6-character word" it is a hyphen, and in "the i-th" no term comes before it.
                let after = self.lexemes.get(self.at + 1);
                let is_a_hyphen =
                    after.is_some_and(|it| it.token == Token::Word && it.text.len() > 2);
                !("+*/^\\!%√⊕".contains(*sign) || (*sign == '-' && *is_glued && !is_a_hyphen))
            }
            Some(Lexeme { token: Token::Word, is_glued: true, text, .. }) => !text.is_ascii(),
            Some(Lexeme {
                token: Token::Number(_) | Token::Name { .. }, is_glued: true, ..
            }) => false,
            _ => true,
        }
    }

    fn sum(&mut self, depth: usize) -> Option<Expr> {
        let mut left = self.product(depth)?;
        for _ in 0..MOST_OPERANDS {
            let Some((sign, right)) =
                self.attempt(|it| Some((it.take(&['+', '-'])?, it.product(depth)?)))
            else {
                return Some(left);
            };
            left = Expr::binary(
                if sign == '+' { Operator::Add } else { Operator::Subtract },
                left,
                right,
            );
        }
        None
    }

    fn product(&mut self, depth: usize) -> Option<Expr> {
        if let Some(&Token::Decimal(scaled, digits)) = self.peek() {
            self.at += 1;
            self.take(&['*'])?;
            let product = self.power(depth)?.value(&[])?.checked_mul(scaled)?;
            return Some(Expr::Constant(product / 10_i128.pow(digits)));
        }
        let mut left = self.power(depth)?;
        for _ in 0..MOST_OPERANDS {
            let next = self.attempt(|parser| {
                let is_implied = |next: &Lexeme| {
                    next.is_glued && matches!(next.token, Token::Name { .. } | Token::Sign('('))
                };
                let sign = parser.take(&['*', '/']).or(parser
                    .lexemes
                    .get(parser.at)
                    .filter(|it| is_implied(it))
                    .map(|_| '*'))?;
                Some((sign, parser.power(depth)?))
            });
            let Some((sign, right)) = next else { return Some(left) };
            left = Expr::binary(
                if sign == '*' { Operator::Multiply } else { Operator::Divide },
                left,
                right,
            );
        }
        None
    }

    fn power(&mut self, depth: usize) -> Option<Expr> {
        let depth = depth.checked_sub(1)?;
        if self.take(&['-']).is_some() {
            return Some(Expr::binary(Operator::Subtract, Expr::Constant(0), self.power(depth)?));
        }
        let base = self.operand(depth)?;
        match self.take(&['^']) {
            Some(_) => Some(Expr::binary(Operator::Power, base, self.operand(depth)?)),
            None => Some(base),
        }
    }

    fn operand(&mut self, depth: usize) -> Option<Expr> {
        let Lexeme { token, text, .. } = self.lexemes.get(self.at)?;
        self.at += 1;
        match token {
            Token::Number(value) => Some(Expr::Constant(*value)),
            Token::Name { base, index } => self.names.meaning(base, index),
            Token::Sign('(' | '{') => self.sum(depth).filter(|_| self.take(&[')', '}']).is_some()),
            Token::Sign('|') => {
                self.operand(depth.checked_sub(1)?).filter(|_| self.take(&['|']).is_some())
            }
            Token::Word if matches!(*text, "min" | "max") => {
                self.take(&['(', '{'])?;
                let operator = if *text == "min" { Operator::Min } else { Operator::Max };
                let mut result = self.sum(depth)?;
                for _ in 0..MOST_OPERANDS {
                    if self.take(&[',', ')', '}'])? != ',' {
                        return Some(result);
                    }
                    result = Expr::binary(operator, result, self.sum(depth)?);
                }
                None
            }
            _ => None,
        }
    }
}

impl Chain {
    pub fn bounds_from_above(&self, name: NameId) -> bool {
        let is_below = |(list, sign): (&Vec<Term>, &char)| {
            list.iter()
                .any(|it| it.name() == Some(name) && (matches!(sign, '≤' | '<') || it.has_bars))
        };
        self.lists.iter().zip(&self.signs).any(is_below)
    }

    /// Whether it is like `1 ≤ n ≤ 100`, about a name for which `is_wanted` holds.
    pub fn is_a_range_of(&self, is_wanted: impl Fn(NameId) -> bool) -> bool {
        let is_a_number =
            |list: &Vec<Term>| matches!(&list[..], [only] if only.expr.names().is_empty());
        let mut names = self.lists.iter().flatten().filter_map(Term::name);
        self.lists.len() > 2
            && is_a_number(&self.lists[0])
            && names.any(|name| is_wanted(name) && self.bounds_from_above(name))
    }

    /// A comma may part two names, as in `1 ≤ n, m ≤ 9`, or two chains, as in `1 ≤ k ≤ n, 1 ≤ m`.
    fn split(self) -> Vec<Chain> {
        let (mut chains, mut chain, last) = (Vec::new(), Chain::default(), self.lists.len() - 1);
        for (position, mut list) in self.lists.into_iter().enumerate() {
            let is_all_names = list.iter().all(|term| term.name().is_some());
            let repeats_a_name =
                list.last().is_some_and(|term| chain.lists.iter().flatten().any(|it| it == term));
            // After one chain, `l1 ≤ r1, l2 ≤ r2` is two more.
            let is_a_pair = !chains.is_empty()
                && matches!(&chain.lists[..], [first] if first.iter().all(|it| it.name().is_some()));
            let follows_no_order = position > 0 && matches!(self.signs[position - 1], '≠' | '=');
            if list.len() > 1 && position == 0 && !is_all_names {
                list.drain(..list.len() - 1);
            } else if list.len() > 1 && position == last && (chain.lists.len() > 1 || !is_all_names)
            {
                list.truncate(1);
            } else if list.len() > 1
                && position < last
                && position > 0
                && (!is_all_names || repeats_a_name || is_a_pair || follows_no_order)
            {
                let rest = list.split_off(list.len() - 1);
                list.truncate(if chain.lists.len() > 1 || is_a_pair { 1 } else { list.len() });
                chain.lists.push(list);
                chains.push(std::mem::take(&mut chain));
                list = rest;
            }
            chain.lists.push(list);
            chain.signs.extend(self.signs.get(position));
        }
        chains.push(chain);
        chains.into_iter().map(Chain::rising).collect()
    }

    /// The same from left to right, with no `≥` or `>`.
    fn rising(mut self) -> Chain {
        if self.signs.iter().all(|sign| matches!(sign, '≥' | '>')) {
            self.lists.reverse();
            self.signs =
                self.signs.iter().rev().map(|&sign| if sign == '>' { '<' } else { '≤' }).collect();
        }
        self
    }
}
