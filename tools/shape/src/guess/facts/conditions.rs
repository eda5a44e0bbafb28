//! The claims that become `where` lines: cells, counts, remainders and relations that are no bounds.

use std::collections::BTreeSet;

use super::Finder;
use crate::expr::Expr;
use crate::guess::conditions::{Array, Condition, Demand, Subject};
use crate::guess::relations::{Relation, Sign};
use crate::guess::statement::{Claim, Limit, Place, Sentence, Term};

/// Four names are as likely to be two points, which may well have one coordinate in common.
const MOST_DIFFERENT: usize = 3;

impl Finder<'_> {
    pub(super) fn find_conditions(&mut self) {
        let mut arrays = self.draft.arrays();
        arrays.sort_by_key(|array| !array.is_a_grid());
        for (index, claim) in self.claims() {
            let candidates: Vec<(Subject, Demand)> = match claim {
                Claim::Count { value, limits } => {
                    arrays.iter().filter_map(|it| self.count(it, value, limits)).collect()
                }
                Claim::Cells { place, at, value } => {
                    arrays.iter().filter_map(|it| self.cells(it, *place, at, value)).collect()
                }
                &Claim::Remainder { name, is_of_the_total, divisor, rest } => {
                    let subject = |slot| {
                        if is_of_the_total {
                            Subject::Total(slot)
                        } else {
                            Subject::Value(Expr::Name(slot))
                        }
                    };
                    self.slots_of(name)
                        .map(|slot| (subject(slot), Demand::Remainder { divisor, rest }))
                        .collect()
                }
                _ => continue,
            };
            if !candidates.into_iter().any(|(subject, demand)| self.note_condition(subject, demand))
            {
                self.unused.insert(index);
            }
        }
    }

    /// `a + b > 0`, which bounds neither of the two. Returns whether it has become a rule.
    pub(super) fn note_relation(&mut self, relation: &Relation) -> bool {
        let sentence = &self.aligner.statement.sentences[relation.sentence];
        let sides = self.in_fields(&relation.low).zip(self.in_fields(&relation.high));
        let Some((low, high)) = sides.filter(|_| !sentence.is_conditional) else { return false };
        let (subject, demand) = match relation.sign {
            Sign::AtMost if low.names().is_empty() => {
                (high, Demand::Within(Some(low.plus(relation.gap)), None))
            }
            Sign::AtMost => (low, Demand::Within(None, Some(high.plus(-relation.gap)))),
            Sign::Equal => (low, Demand::Within(Some(high.clone()), Some(high))),
            Sign::Differs => (low, Demand::Differs(high)),
        };
        self.note_condition(Subject::Value(subject), demand)
    }

    /// "Three distinct integers a, b and c". Returns whether the sentence is like that, and noted.
    pub(super) fn note_different_numbers(&mut self, sentence: &Sentence) -> bool {
        let slots = Vec::from_iter(BTreeSet::from_iter(
            sentence.names.iter().flat_map(|&it| self.slots_of(it)),
        ));
        let singles = self.draft.singles();
        let pairs = slots.iter().flat_map(|&one| slots.iter().map(move |&other| (one, other)));
        (2..=MOST_DIFFERENT).contains(&slots.len())
            && !(sentence.is_a_rule && sentence.has_other_words)
            && slots.iter().all(|slot| singles.contains(slot) && !self.is_a_count(*slot))
            && pairs.filter(|(one, other)| one < other).all(|(one, other)| {
                self.note_condition(
                    Subject::Value(Expr::Name(one)),
                    Demand::Differs(Expr::Name(other)),
                )
            })
    }

    fn note_condition(&mut self, subject: Subject, demand: Demand) -> bool {
        let condition = Condition { subject, demand, is_a_fact: true };
        let is_kept = self.draft.keeps(&condition);
        if is_kept && !self.facts.conditions.contains(&condition) {
            self.facts.conditions.push(condition);
        }
        is_kept
    }

    fn in_fields(&self, term: &Term) -> Option<Expr> {
        let expr = term.expr.substituted(&|name| self.slots_of(name).next().map(Expr::Name));
        expr.filter(|_| !term.has_bars)
    }

    /// The value as the array has it, if some sample does. That tells the array that is meant.
    fn cell_value(&self, array: &Array, text: &str) -> Option<i128> {
        let value = match text.as_bytes() {
            _ if self.draft.fields[array.slot].is_integer() => text.parse().ok()?,
            &[letter] => letter.into(),
            _ => return None,
        };
        let grids = self.draft.grids(Some(array.slot));
        grids.iter().flat_map(|grid| &grid.rows).any(|row| row.contains(&value)).then_some(value)
    }

    fn count(
        &self,
        array: &Array,
        value: &str,
        limits: &[(Limit, Term)],
    ) -> Option<(Subject, Demand)> {
        let (mut low, mut high) = (None, None);
        for (limit, bound) in limits {
            let bound = self.in_fields(bound)?;
            match limit {
                Limit::Exactly => (low, high) = (Some(bound.clone()), Some(bound)),
                Limit::AtMost => high = Some(bound),
                Limit::Below => high = Some(bound.plus(-1)),
                Limit::Above => low = Some(bound.plus(1)),
                Limit::Kind => low = low.or(Some(bound)),
                _ => low = Some(bound),
            }
        }
        Some((
            Subject::Count(array.slot, self.cell_value(array, value)?),
            Demand::Within(low, high),
        ))
    }

    fn cells(
        &self,
        array: &Array,
        place: Place,
        at: &[Term],
        value: &str,
    ) -> Option<(Subject, Demand)> {
        let subject = match place {
            _ if !array.is_a_grid() => return None,
            Place::Border => Subject::Border(array.slot),
            Place::Diagonal => Subject::Diagonal(array.slot),
            Place::FirstCell => array.first_cell(),
            Place::LastCell => array.last_cell(),
            Place::Cell => {
                let indices =
                    at.iter().map(|index| self.in_fields(index)).collect::<Option<Vec<_>>>()?;
                // A position that may be 0 counts from there.
                let is_from_0 = |it: &Expr| {
                    it.names()
                        .iter()
                        .any(|&slot| self.facts.fields[slot].low == Some(Expr::Constant(0)))
                };
                let shift = i128::from(indices.iter().all(is_from_0));
                Subject::Cell(array.slot, indices.into_iter().map(|it| it.plus(shift)).collect())
            }
        };
        Some((subject, Demand::equal_to(self.cell_value(array, value)?)))
    }
}
