//! The rules of arrays and graphs.

use super::Finder;
use crate::expr::{Expr, Slot};
use crate::guess::draft::Repeat;
use crate::guess::relations::{Relation, Sign};
use crate::guess::rules;
use crate::guess::statement::{Claim, Rule, Sentence};

impl Finder<'_> {
    pub(super) fn find_rules(&mut self) {
        for (index, claim) in self.claims() {
            let (&Claim::Rule(rule), sentence) = (claim, &self.aligner.statement.sentences[index])
            else {
                continue;
            };
            // Prose speaks of "the vertices of the tree" without promising anything new.
            let is_a_promise = sentence.is_a_rule
                || matches!(rule, Rule::Distinct | Rule::Sorted | Rule::PlainNumbers);
            let is_noted = match rule {
                Rule::PlainNumbers => self.words().next().is_none(),
                Rule::Distinct if self.note_different_numbers(sentence) => true,
                _ => self.note_marked_rule(rule, sentence),
            };
            if !is_noted && is_a_promise {
                self.unused.insert(index);
            }
        }
    }

    fn note_marked_rule(&mut self, rule: Rule, sentence: &Sentence) -> bool {
        let repeated = (0..self.names.len()).filter(|&slot| {
            self.repeat_of(slot).is_some() && !self.draft.fields[slot].counts_tests
        });
        let repeated = Vec::from_iter(repeated);
        if !matches!(rule, Rule::Distinct | Rule::Sorted | Rule::Permutation) {
            let ends = repeated
                .iter()
                .map(|&from| vec![from, from + 1])
                .find(|ends| self.holds(rule, ends));
            return ends.is_some_and(|ends| self.note_rule(rule, ends));
        }
        // A rule among other words, as in "no two adjacent ones are distinct", may be another rule.
        if sentence.is_a_rule && sentence.has_other_words && rule != Rule::Permutation {
            return false;
        }
        let meant = Vec::from_iter(sentence.names.iter().flat_map(|&it| self.slots_meant_by(it)));
        let mut named = Vec::from_iter(repeated.iter().copied().filter(|it| meant.contains(it)));
        if named.is_empty() && repeated.len() == 1 {
            named = repeated;
        }
        let rows = Vec::from_iter(
            named.chunk_by(|left, right| self.positions[*right].visible.contains(left)),
        );
        // Values may also have to differ from those of another array, which no shape can say.
        let mut are_all_noted = rows.len() == 1 || (rows.len() > 1 && rule != Rule::Distinct);
        for columns in rows {
            are_all_noted &= (sentence.is_a_rule || columns.len() == 1)
                && self.note_rule(rule, columns.to_vec());
        }
        are_all_noted
    }

    /// `a_i < a_{i+1}` and `a_i ≠ a_j`. Returns whether `relation` is such a rule.
    pub(super) fn note_rule_of(&mut self, relation: &Relation) -> bool {
        let (low, high) = (relation.low.expr.names(), relation.high.expr.names());
        // Flattened, the second is `ai+1`.
        let is_next = relation.high.name().is_some()
            || (self.aligner.statement.is_flattened
                && relation.high.expr == relation.low.expr.clone().plus(1));
        let Some(name) = relation.low.name().filter(|_| low == high && is_next) else {
            return false;
        };
        let column = Vec::from_iter(self.slots_of(name));
        match relation.sign {
            _ if column.len() != 1 => false,
            Sign::AtMost => {
                self.note_rule(Rule::Sorted, column.clone())
                    && (relation.gap == 0 || self.note_rule(Rule::Distinct, column))
            }
            // It may be only neighbours that differ, and then the samples mostly show it.
            Sign::Differs => {
                relation.high.name().is_some() && self.note_rule(Rule::Distinct, column)
            }
            Sign::Equal => false,
        }
    }

    fn note_rule(&mut self, rule: Rule, columns: Vec<Slot>) -> bool {
        let holds = self.holds(rule, &columns);
        self.facts.rules.extend(holds.then_some((rule, columns)));
        holds
    }

    /// The repeat of which it is a column, unless that is the repeat of tests or a row of a matrix.
    fn repeat_of(&self, slot: Slot) -> Option<&Repeat> {
        let is_tests =
            |repeat| self.draft.repeat_of_tests().is_some_and(|it| std::ptr::eq(it, repeat));
        let repeat = *self.positions.get(slot)?.around.last()?;
        (repeat.columns().is_some() && !is_tests(repeat)).then_some(repeat)
    }

    fn holds(&self, rule: Rule, columns: &[Slot]) -> bool {
        let (fields, first) = (&self.draft.fields, columns[0]);
        let Some(repeat) = self.repeat_of(first) else { return false };
        let all = repeat.columns().unwrap_or_default();
        let are_integers = columns.iter().all(|it| all.contains(it) && fields[*it].is_integer());
        let graph = || {
            let is_vertex = |&end: &Slot| {
                self.facts.fields[end]
                    .low
                    .as_ref()
                    .is_some_and(|it| it.value(&[]) == Some(1) || it.names() == [first])
            };
            let Some(Expr::Name(vertices)) = self.facts.fields[first + 1].high else { return None };
            let is_edge = columns.iter().all(is_vertex)
                && all[0] == first
                && self.positions[first].visible.contains(&vertices);
            is_edge
                .then(|| rules::graph(&fields[first], &fields[first + 1], vertices, repeat))?
                .map(|it| (it, vertices))
        };
        match rule {
            Rule::Distinct if columns == all => rules::has_no_row_twice(fields, columns, repeat),
            _ if !are_integers => false,
            Rule::Distinct => rules::has_no_row_twice(fields, columns, repeat),
            Rule::Sorted => columns.len() == 1 && rules::never_falls(&fields[first], repeat),
            Rule::Permutation => all.len() == 1 && rules::has_each_number(&fields[first], repeat),
            Rule::Tree => graph().is_some_and(|(it, vertices)| {
                it.is_connected && !it.is_directed && repeat.count == Expr::Name(vertices).plus(-1)
            }),
            Rule::Connected => graph().is_some_and(|(it, _)| it.is_connected),
            Rule::Simple => graph().is_some_and(|(it, _)| !it.is_multi),
            Rule::Directed => graph().is_some(),
            Rule::Cells | Rule::PlainNumbers => true,
        }
    }
}
