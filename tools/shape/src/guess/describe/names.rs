//! Naming fields, and writing bounds in terms of those names.

use super::Describer;
use crate::expr::{Expr, Operator, Slot};
use crate::guess::draft::ROUND;
use crate::guess::numbers::Range;

/// Names for fields that have none in the solution, when a bound has to refer to them.
const SPARE_NAMES: [&str; 6] = ["x", "y", "z", "u", "v", "w"];
const ARRAY_NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const SIZE_NAMES: [&str; 6] = ["n", "m", "k", "p", "r", "s"];

impl Describer<'_> {
    pub(super) fn unique(&mut self, wanted: &str) -> String {
        let plain: String =
            wanted.chars().filter(|it| it.is_ascii_alphanumeric() || *it == '_').collect();
        let plain = plain.trim_start_matches(|it: char| !it.is_ascii_alphabetic());
        let plain = if plain.is_empty() { SPARE_NAMES[0] } else { plain };
        let numbered = (2..).map(|number| format!("{plain}{number}"));
        let mut candidates = std::iter::once(plain.to_owned()).chain(numbered);
        candidates.find(|name| self.taken.insert(name.clone())).expect("there is no last number")
    }

    pub(super) fn name(&mut self, slot: Slot) -> String {
        if slot == ROUND {
            return "i".to_owned();
        }
        if self.names[slot].is_none() {
            let spare = match () {
                () if self.is_size[slot] => SIZE_NAMES,
                () if self.is_probed(slot) => ARRAY_NAMES,
                () => SPARE_NAMES,
            };
            let spare = spare.into_iter().find(|name| !self.taken.contains(*name));
            self.names[slot] = Some(self.unique(spare.unwrap_or_default()));
        }
        self.names[slot].clone().unwrap_or_default()
    }

    /// For a field that nothing refers to after all.
    pub(super) fn take_back_spare_name(&mut self, slot: Slot) {
        if let Some(name) = self.names[slot].take_if(|_| self.fields[slot].name.is_none()) {
            self.taken.remove(&name);
        }
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> String {
        let (operator, left, right) = match expr {
            Expr::Constant(value) => return short(*value),
            Expr::Name(slot) => return self.name(*slot),
            Expr::Binary(operator, left, right) => (*operator, left, right),
        };
        let sign = match operator {
            Operator::Min => return format!("min({}, {})", self.expr(left), self.expr(right)),
            Operator::Max => return format!("max({}, {})", self.expr(left), self.expr(right)),
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::Divide => "/",
            Operator::Remainder => "%",
            Operator::Power => "^",
        };
        let needs_brackets = |side: &Expr, is_left: bool| match side {
            Expr::Binary(Operator::Min | Operator::Max, ..) => false,
            Expr::Binary(inner, ..) => {
                rank(*inner) < rank(operator) + u8::from(!is_left || operator == Operator::Power)
            }
            Expr::Constant(value) => *value < 0,
            Expr::Name(_) => false,
        };
        let [left, right] = [(left, true), (right, false)].map(|(side, is_left)| {
            match needs_brackets(side, is_left) {
                true => format!("({})", self.expr(side)),
                false => self.expr(side),
            }
        });
        if left == "0" && operator == Operator::Subtract {
            format!("-{right}")
        } else {
            format!("{left} {sign} {right}")
        }
    }

    /// The range of the field in `slot`: the statement's bounds, and else those of `assumed`.
    pub(super) fn range(&mut self, slot: Slot, assumed: &Range) -> String {
        let facts = &self.facts.fields[slot];
        let [low, high] =
            [(&facts.low, &assumed.low), (&facts.high, &assumed.high)].map(|bounds| match bounds {
                (Some(fact), _) => Some(self.expr(fact) + if facts.is_unsure { "?" } else { "" }),
                (None, assumed) => assumed.as_ref().map(|it| self.expr(it) + "?"),
            });
        match high {
            Some(high) => format!("{}..={high}", low.unwrap_or_default()),
            None => format!("{}..", low.unwrap_or_default()),
        }
    }
}

/// How tightly it binds.
fn rank(operator: Operator) -> u8 {
    match operator {
        Operator::Add | Operator::Subtract => 1,
        Operator::Multiply | Operator::Divide | Operator::Remainder => 2,
        _ => 3,
    }
}

/// 200000 as `2e5`.
fn short(value: i128) -> String {
    let text = value.to_string();
    let digits = text.trim_end_matches('0');
    match text.len() - digits.len() {
        zeros @ 4.. if digits.trim_start_matches('-').len() == 1 => format!("{digits}e{zeros}"),
        _ => text,
    }
}
