//! Writing `where` lines.

use super::{Describer, Piece};
use crate::expr::{Expr, Slot};
use crate::guess::conditions::{Condition, Demand, Subject};

impl Describer<'_> {
    /// Those of a test, after its last line.
    pub(super) fn conditions(&mut self) -> Vec<Piece> {
        let facts = self.facts;
        let line = |condition: &Condition| {
            let text = format!(
                "where{} {}",
                if condition.is_a_fact { "" } else { "?" },
                self.comparison(condition)
            );
            Piece { text, starts_line: true, is_tall: true }
        };
        facts.conditions.iter().map(line).collect()
    }

    /// Whether a `where` line needs a name for the array that this field makes up.
    pub(super) fn is_probed(&self, slot: Slot) -> bool {
        self.facts.conditions.iter().any(|it| it.subject.array() == Some(slot))
    }

    /// The letters of the field that a `where` line counts.
    pub(super) fn is_counted(&self, slot: Slot, letter: char) -> bool {
        self.facts
            .conditions
            .iter()
            .any(|it| it.subject == Subject::Count(slot, u32::from(letter).into()))
    }

    fn comparison(&mut self, Condition { subject, demand, .. }: &Condition) -> String {
        let text = match subject {
            Subject::Value(expr) => self.expr(expr),
            Subject::Cell(slot, indices) => {
                let indices =
                    String::from_iter(indices.iter().map(|it| format!("[{}]", self.expr(it))));
                self.name(*slot) + &indices
            }
            Subject::Count(slot, value) => {
                format!("count({}, {})", self.name(*slot), self.cell(*slot, *value))
            }
            Subject::Total(slot) => format!("total({})", self.name(*slot)),
            Subject::Border(slot) => format!("border({})", self.name(*slot)),
            Subject::Diagonal(slot) => format!("diagonal({})", self.name(*slot)),
        };
        let mut bound = |bound: &Expr| match (subject, bound) {
            (
                Subject::Cell(slot, _) | Subject::Border(slot) | Subject::Diagonal(slot),
                Expr::Constant(value),
            ) => self.cell(*slot, *value),
            _ => self.expr(bound),
        };
        match demand {
            Demand::Within(Some(low), Some(high)) if low == high => {
                format!("{text} == {}", bound(low))
            }
            Demand::Within(Some(low), Some(high)) => {
                format!("{} <= {text} <= {}", bound(low), bound(high))
            }
            Demand::Within(Some(low), None) => format!("{text} >= {}", bound(low)),
            Demand::Within(None, high) => {
                format!("{text} <= {}", high.as_ref().map_or(text.clone(), bound))
            }
            Demand::Differs(other) => format!("{text} != {}", bound(other)),
            Demand::Remainder { divisor, rest } => format!("{text} % {divisor} == {rest}"),
        }
    }

    fn cell(&self, slot: Slot, value: i128) -> String {
        match self.fields[slot].is_integer() {
            true => value.to_string(),
            false => format!("\"{}\"", value as u8 as char),
        }
    }
}
