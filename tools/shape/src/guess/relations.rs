//! The chains of a statement, taken apart into relations between two terms.
//!
//! `1 ≤ l < r ≤ n` also says `l + 1 ≤ n`, and that is the bound to write for `l`, since `r` comes later.

use super::statement::{Chain, NameId, Statement, Term};
use crate::expr::{Expr, Operator};

/// Far more than real statements have. Each long chain gives the square of its length.
const MOST_RELATIONS: usize = 3000;
/// With a name that goes no higher, a flattened `2k` may be 2ᵏ as well as 2·k.
const MOST_EXPONENT: i128 = 62;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    AtMost,
    Equal,
    Differs,
}

/// For [`Sign::AtMost`], `low + gap ≤ high`.
#[derive(Clone, Debug)]
pub struct Relation {
    pub low: Term,
    pub sign: Sign,
    pub high: Term,
    pub gap: i128,
    /// How many signs lie between the two. A relation that spans several only follows from others.
    pub distance: usize,
    pub sentence: usize,
    pub chain: usize,
}

impl Relation {
    /// Whether it is a constant bound on `name` that `value` breaks.
    pub fn forbids(&self, name: NameId, value: i128) -> bool {
        let side = |term: &Term| match term.name() {
            Some(own) if own == name => {
                Some(if term.has_bars { value.saturating_abs() } else { value })
            }
            _ => term.expr.value(&[]),
        };
        let is_about_it = (self.low.name() == Some(name)) != (self.high.name() == Some(name));
        let sides = side(&self.low)
            .zip(side(&self.high))
            .filter(|_| is_about_it && self.sign == Sign::AtMost);
        sides.is_some_and(|(low, high)| low.saturating_add(self.gap) > high)
    }
}

pub fn of(statement: &Statement) -> Vec<Relation> {
    let sentences = statement.sentences.iter().enumerate();
    let chains =
        sentences.flat_map(|(index, sentence)| sentence.chains().map(move |chain| (index, chain)));
    let all = chains
        .enumerate()
        .flat_map(|(number, (sentence, chain))| in_chain(chain, sentence, number));
    let mut relations = Vec::from_iter(all.take(MOST_RELATIONS));
    if statement.is_flattened {
        let known = relations.clone();
        let is_small = |name| {
            known
                .iter()
                .any(|it| it.low.name() == Some(name) && it.forbids(name, MOST_EXPONENT + 1))
        };
        relations.retain(|relation| !may_be_a_power(&relation.high.expr, &is_small));
    }
    relations
}

fn may_be_a_power(expr: &Expr, is_small: &impl Fn(NameId) -> bool) -> bool {
    let Expr::Binary(operator, left, right) = expr else { return false };
    match (operator, &**left, &**right) {
        (Operator::Multiply, Expr::Constant(2 | 10), &Expr::Name(name)) => is_small(name),
        _ => may_be_a_power(left, is_small) || may_be_a_power(right, is_small),
    }
}

fn in_chain(chain: &Chain, sentence: usize, number: usize) -> Vec<Relation> {
    let mut relations = Vec::new();
    for (from, lows) in chain.lists.iter().enumerate() {
        let (mut gap, mut distance, mut previous) = (0, 0, lows);
        for (&written, highs) in chain.signs[from..].iter().zip(&chain.lists[from + 1..]) {
            let sign = match written {
                '≤' | '<' => Sign::AtMost,
                _ if distance > 0 => break,
                '≠' => Sign::Differs,
                '=' => Sign::Equal,
                _ => break,
            };
            if highs.is_empty() {
                continue;
            }
            // The steps of `a_1 < a_2 < … < a_n` do not move the bounds of any one value.
            gap +=
                i128::from(written == '<' && (highs != previous || distance == 0 && lows == highs));
            (distance, previous) = (distance + 1, highs);
            for (low, high) in lows
                .iter()
                .flat_map(|low| highs.iter().map(move |high| (low.clone(), high.clone())))
            {
                relations.push(Relation {
                    low,
                    sign,
                    high,
                    gap,
                    distance,
                    sentence,
                    chain: number,
                });
            }
            if sign != Sign::AtMost || relations.len() > MOST_RELATIONS {
                break;
            }
            if lows == highs {
                break;
            }
        }
    }
    relations
}
