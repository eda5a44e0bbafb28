//! The lower and the upper bound of each field, and the sums.

use std::collections::BTreeMap;

use super::Finder;
use crate::expr::{Expr, Operator, Slot};
use crate::guess::draft::{FieldKind, ROUND, Seen, value_in};
use crate::guess::relations::{Relation, Sign};
use crate::guess::statement::{Claim, NameId, Term};
use crate::layout::scaled;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Low,
    High,
}

impl Finder<'_> {
    pub(super) fn find_bounds(&mut self) -> Result<(), String> {
        let relations = self.aligner.relations;
        let mut is_used = vec![false; relations.len()];
        for slot in 0..self.names.len() {
            let Some(name) = self.names[slot] else { continue };
            // Of each chain, only the nearest terms that can be used here say anything new.
            let mut nearest = BTreeMap::new();
            let mut candidates = Vec::from_iter(relations.iter().enumerate());
            candidates.sort_by_key(|(_, relation)| relation.distance);
            for (index, relation) in candidates {
                for (side, bound) in self.bounds_from(relation, slot, name) {
                    if *nearest.entry((relation.chain, side)).or_insert(relation.distance)
                        < relation.distance
                    {
                        is_used[index] = true;
                    } else if let Some(seen) = self.breach(slot, side, &bound) {
                        self.ensure_it_may_not_apply(relation, name, seen)?;
                        self.unused.insert(relation.sentence);
                    } else {
                        is_used[index] = true;
                        let sentence = &self.aligner.statement.sentences[relation.sentence];
                        let has_a_condition = sentence.is_a_rule
                            && sentence.chains().any(|it| {
                                it.signs == ['='] && !it.lists[0].iter().any(|term| term.has_bars)
                            });
                        self.facts.fields[slot].is_unsure |=
                            has_a_condition && self.positions[slot].arm.is_none();
                        self.tighten(slot, side, bound);
                        if relation.gap > 0 && self.is_decimal(slot) {
                            self.unused.insert(relation.sentence);
                        }
                    }
                }
                is_used[index] |= self.note_difference(relation, slot, name);
                is_used[index] |= self.aligner.names_digits_of(&self.draft.fields[slot], name)
                    && [&relation.low, &relation.high].iter().any(|it| it.name() == Some(name));
            }
        }
        for (relation, is_used) in relations.iter().zip(is_used) {
            if !is_used
                && relation.distance == 1
                && !self.note_rule_of(relation)
                && self.is_about_the_input(relation)
                && !self.note_relation(relation)
            {
                self.unused.insert(relation.sentence);
            }
        }
        self.find_sums();
        Ok(())
    }

    /// Prose has formulas that only explain, such as "the cell is empty if `a_i = 0`".
    fn is_about_the_input(&self, relation: &Relation) -> bool {
        let statement = self.aligner.statement;
        let is_an_index =
            |term: &Term| term.name().is_some_and(|it| statement.names[it].is_an_index());
        let is_a_rule =
            statement.sentences[relation.sentence].is_a_rule || relation.sign != Sign::Equal;
        let is_constant =
            relation.low.expr.names().is_empty() && relation.high.expr.names().is_empty();
        let other_is_input =
            |term: &Term| term.name().is_some_and(|it| statement.names[it].is_indexed);
        let only_bounds_an_index =
            [(&relation.low, &relation.high), (&relation.high, &relation.low)]
                .iter()
                .any(|(one, other)| is_an_index(one) && !other_is_input(other));
        is_a_rule && !is_constant && !only_bounds_an_index
    }

    /// `expr` in terms of the fields that are known at `slot`.
    fn known_at(&self, slot: Slot, expr: &Expr) -> Option<Expr> {
        let (position, names) = (&self.positions[slot], &self.aligner.statement.names);
        expr.substituted(&|name| {
            let field =
                position.visible.iter().rev().find(|&&other| self.names[other] == Some(name));
            match field {
                Some(&other) if self.draft.fields[other].is_integer() => Some(Expr::Name(other)),
                // A word has a name for its length, unless that is given by another field.
                Some(&other) => {
                    let facts = &self.facts.fields[other];
                    facts
                        .high
                        .clone()
                        .map(|high| if facts.low == facts.high { high } else { Expr::Name(other) })
                }
                None if names[name].text == "i" && !position.around.is_empty() => {
                    let own = &names[self.names[slot]?];
                    own.is_indexed.then(|| Expr::Name(ROUND).plus(own.first_index.unwrap_or(1) - 1))
                }
                None => None,
            }
        })
    }

    fn bounds_from(&self, relation: &Relation, slot: Slot, name: NameId) -> Vec<(Side, Expr)> {
        let Relation { low, high, sign, .. } = relation;
        // For a decimal, `0 < r` does not mean `1 ≤ r`.
        let gap = if self.is_decimal(slot) { &0 } else { &relation.gap };
        let is_a_number =
            self.draft.fields[slot].seen.iter().all(|it| it.token.parse::<f64>().is_ok())
                && self.draft.fields[slot].kind != FieldKind::Word;
        // In `1 ≤ S ≤ 10^100` the field is a word, and the bound would be taken for its length.
        let is_it = |term: &Term| term.name() == Some(name) && (is_a_number || term.has_bars);
        let known = |term: &Term| {
            self.known_at(slot, &term.expr).filter(|_| !term.expr.names().contains(&name))
        };
        match sign {
            Sign::Equal if !is_a_number && is_it(low) => {
                known(high).map_or(Vec::new(), |it| vec![(Side::Low, it.clone()), (Side::High, it)])
            }
            Sign::Equal if !is_a_number && is_it(high) => {
                known(low).map_or(Vec::new(), |it| vec![(Side::Low, it.clone()), (Side::High, it)])
            }
            Sign::AtMost if is_it(high) && high.has_bars && is_a_number => Vec::new(),
            Sign::AtMost if is_it(high) => {
                Vec::from_iter(known(low).map(|it| (Side::Low, it.plus(*gap))))
            }
            Sign::AtMost => {
                let Some(most) = known(high).map(|it| it.plus(-gap)) else { return Vec::new() };
                let negated = Expr::binary(Operator::Subtract, Expr::Constant(0), most.clone());
                match is_it(low) {
                    true if low.has_bars && is_a_number => vec![
                        (Side::Low, negated.value(&[]).map_or(negated, Expr::Constant)),
                        (Side::High, most),
                    ],
                    true => vec![(Side::High, most)],
                    false => Vec::from_iter(
                        self.solved(slot, name, &low.expr, most).map(|it| (Side::High, it)),
                    ),
                }
            }
            _ => Vec::new(),
        }
    }

    /// The most that `name` can be if `whole` is at most `most`: `h * w ≤ 1e6` gives `1e6 / h` for `w`.
    fn solved(&self, slot: Slot, name: NameId, whole: &Expr, most: Expr) -> Option<Expr> {
        let Expr::Binary(operator, left, right) = whole else {
            return (*whole == Expr::Name(name))
                .then_some(most)
                .filter(|_| self.draft.fields[slot].is_integer());
        };
        let (own, other) = if left.names().contains(&name) { (left, right) } else { (right, left) };
        let inverse = match operator {
            Operator::Add => Operator::Subtract,
            Operator::Multiply => Operator::Divide,
            Operator::Subtract if own == left => Operator::Add,
            _ => return None,
        };
        // A later term takes at least its lower bound.
        let least = || {
            other.substituted(&|later| self.least(later).filter(|&it| it >= 0).map(Expr::Constant))
        };
        let is_later = other.names().iter().all(|&it| {
            self.slots_of(it).any(|later| self.positions[later].visible.contains(&slot))
        });
        let known = self
            .known_at(slot, other)
            .or_else(|| least().filter(|_| is_later && inverse != Operator::Add));
        let other = known.filter(|_| !other.names().contains(&name))?;
        let rest = Expr::binary(inverse, most, other).substituted(&|it| Some(Expr::Name(it)))?;
        self.solved(slot, name, own, rest)
    }

    fn least(&self, name: NameId) -> Option<i128> {
        let own = self
            .aligner
            .relations
            .iter()
            .filter(|it| it.sign == Sign::AtMost && it.high.name() == Some(name));
        own.filter_map(|it| it.low.expr.value(&[])?.checked_add(it.gap)).max()
    }

    fn is_decimal(&self, slot: Slot) -> bool {
        let mut tokens = self.draft.fields[slot].seen.iter().map(|it| &it.token);
        tokens.clone().any(|it| it.contains('.')) && tokens.all(|it| it.parse::<f64>().is_ok())
    }

    /// A token of the samples that lies beyond `bound`.
    fn breach(&self, slot: Slot, side: Side, bound: &Expr) -> Option<&Seen> {
        let (field, is_decimal) = (&self.draft.fields[slot], self.is_decimal(slot));
        field.seen.iter().find(|seen| {
            let (value, unit) = if is_decimal {
                (scaled(&seen.token, 18).unwrap_or(0), 10_i128.pow(18))
            } else {
                (seen.value, 1)
            };
            let bound = value_in(bound, &seen.values, seen.round).map(|it| it.saturating_mul(unit));
            bound.is_none_or(|bound| if side == Side::Low { value < bound } else { value > bound })
        })
    }

    /// A bound that a sample breaks may hold only for one kind of query, or we may have misread it.
    /// But a plain number that is the name's only bound on that side is a contradiction.
    fn ensure_it_may_not_apply(
        &self,
        relation: &Relation,
        name: NameId,
        seen: &Seen,
    ) -> Result<(), String> {
        let statement = self.aligner.statement;
        let sentence = &statement.sentences[relation.sentence];
        let is_same_side = |other: &&Relation| {
            other.chain != relation.chain
                && ((other.low == relation.low && other.low.name() == Some(name))
                    || (other.high == relation.high && other.high.name() == Some(name)))
        };
        let has_rivals = self.aligner.relations.iter().any(|it| is_same_side(&it))
            || self.slots_of(name).count() > 1;
        let has_alternatives = sentence.chains().any(|chain| chain.signs == ['=']);
        let is_conditional = has_alternatives || (sentence.is_a_rule && sentence.has_other_words);
        if relation.forbids(name, seen.value)
            && !has_rivals
            && !is_conditional
            && !statement.names[name].is_nameless()
        {
            let (name, token) =
                (&statement.names[name].text, String::from_iter(seen.token.chars().take(40)));
            return Err(format!(
                "a sample has `{token}` for {name}, but the statement says: {}",
                sentence.text
            ));
        }
        Ok(())
    }

    fn tighten(&mut self, slot: Slot, side: Side, bound: Expr) {
        let facts = &mut self.facts.fields[slot];
        let (known, operator) = if side == Side::Low {
            (&mut facts.low, Operator::Max)
        } else {
            (&mut facts.high, Operator::Min)
        };
        *known = Some(match known.take() {
            Some(old)
                if old == bound
                    || matches!(&old, Expr::Binary(_, left, right) if **left == bound || **right == bound) =>
            {
                old
            }
            Some(old) => {
                let both = Expr::binary(operator, old, bound);
                both.value(&[]).map_or(both, Expr::Constant)
            }
            None => bound,
        });
    }

    /// `u ≠ v`, or `a ≠ 0`.
    fn note_difference(&mut self, relation: &Relation, slot: Slot, name: NameId) -> bool {
        let sides = [(&relation.low, &relation.high), (&relation.high, &relation.low)];
        let other = sides
            .into_iter()
            .find(|(own, other)| own.name() == Some(name) && !other.expr.names().contains(&name));
        let other = other
            .filter(|_| relation.sign == Sign::Differs)
            .and_then(|(_, other)| self.known_at(slot, &other.expr));
        let field = &self.draft.fields[slot];
        let always_differs = |other: &Expr| {
            field.is_integer()
                && field
                    .seen
                    .iter()
                    .all(|it| Some(it.value) != value_in(other, &it.values, it.round))
        };
        other.filter(always_differs).is_some_and(|other| {
            *self.facts.fields[slot].differs_from.get_or_insert(other.clone()) == other
        })
    }

    fn find_sums(&mut self) {
        let words = Vec::from_iter(self.words());
        for (index, claim) in self.claims() {
            let &Claim::Sum { ref terms, bound, is_over_all_tests } = claim else { continue };
            let in_fields =
                |term: &Expr| term.substituted(&|name| self.slots_of(name).next().map(Expr::Name));
            let terms = match (&terms[..], &words[..]) {
                ([], &[only]) => vec![Some(Expr::Name(only))],
                ([], _) => vec![None],
                _ => terms.iter().map(in_fields).collect(),
            };
            for term in terms {
                if term.and_then(|term| self.note_sum(&term, bound, is_over_all_tests)).is_none() {
                    self.unused.insert(index);
                }
            }
        }
    }

    fn note_sum(&mut self, term: &Expr, bound: i128, is_over_all_tests: bool) -> Option<()> {
        let term = term.substituted(&|slot| {
            let facts = &self.facts.fields[slot];
            let is_exact = facts.high.is_some() && facts.low == facts.high;
            if is_exact { facts.high.clone() } else { Some(Expr::Name(slot)) }
        })?;
        let last = term.names().into_iter().max().filter(|&last| last != ROUND)?;
        let position = &self.positions[last];
        let are_together =
            term.names().iter().all(|it| *it == last || position.visible.contains(it));
        let (outermost, seen) = (position.around.first()?, &self.draft.fields[last].seen);
        let total =
            seen.iter().try_fold(0_i128, |total, it| total.checked_add(term.value(&it.values)?))?;
        let is_kept = total <= bound.saturating_mul(outermost.runs.len() as i128)
            && seen.iter().all(|it| it.value >= 0);
        if !are_together || !is_kept || (position.around.len() > 1 && !is_over_all_tests) {
            return None;
        }
        // "1 ≤ T" may be all that is said of a name that the sum limits.
        let counter = if let Expr::Name(slot) = outermost.count { Some(slot) } else { None };
        for slot in term.names().into_iter().chain(counter) {
            self.facts.fields[slot].high.get_or_insert(Expr::Constant(bound));
        }
        if !self.facts.sums.iter().any(|(known, _)| *known == term) {
            self.facts.sums.push((term, bound));
        }
        Some(())
    }
}
