//! Which name of the statement is which field of a draft.
//!
//! Both come in the order of the input, so this is the usual alignment of two sequences. A name may
//! be left out, as the `k` of "the k-th line" must be, and a field may go without one. What the
//! alignment costs also ranks the drafts: the right one has a place for every name with a bound.

use super::costs::*;
use super::draft::{Draft, Field, FieldKind, Position, Repeat, Seen};
use super::relations::{Relation, Sign};
use super::statement::{Measure, NameId, Statement};
use crate::expr::{Expr, Slot};

#[derive(Clone, Default)]
pub struct Alignment {
    pub cost: Cost,
    /// For each field.
    pub names: Vec<Option<NameId>>,
}

pub struct Aligner<'a> {
    pub statement: &'a Statement,
    pub relations: &'a [Relation],
}

impl Aligner<'_> {
    pub fn align(&self, draft: &Draft) -> Alignment {
        let (positions, statement) = (draft.positions(), self.statement);
        let in_queries =
            Vec::from_iter(positions.iter().map(|position| self.name_in_a_query(position)));
        let free = Vec::from_iter(
            (0..positions.len())
                .filter(|&slot| in_queries[slot].is_none() && !positions[slot].is_tag),
        );
        // Prose may bring a name up before its line comes, so the order of the bounds is tried too.
        let mut by_bounds = statement.order.clone();
        by_bounds.sort_by_key(|&name| {
            statement.sentences.iter().position(|it| {
                it.names.contains(&name) && (it.chains().next().is_some() || it.is_about_words())
            })
        });
        let aligned =
            [(0, &statement.order), (ORDER_OF_BOUNDS, &by_bounds)].map(|(extra, order)| {
                let mut best = self.in_order(draft, &positions, &free, order, &in_queries);
                best.cost += extra + self.doubts(draft, &positions, &best.names);
                best
            });
        aligned.into_iter().min_by_key(|it| it.cost).unwrap_or_default()
    }

    fn name_in_a_query(&self, position: &Position) -> Option<NameId> {
        let (tag, index, count) = position.arm?;
        let query = self
            .statement
            .queries
            .iter()
            .find(|(known, names)| known == tag && names.len() == count)?;
        query.1.get(index).copied()
    }

    /// `best[j]` is the cheapest way to give the fields so far names from the first `j`.
    fn in_order(
        &self,
        draft: &Draft,
        positions: &[Position],
        free: &[Slot],
        order: &[NameId],
        given: &[Option<NameId>],
    ) -> Alignment {
        let skip = |at: usize, name: NameId| match self.statement.names[name].is_an_index()
            || given.contains(&Some(name))
        {
            true => 0,
            false if order[..at].contains(&name) => LOST_NAME,
            false if self.is_bounded(name) && self.counts_tests(name) => LOST_COUNT_OF_TESTS,
            false
                if self.counts_tests(name)
                    && self.statement.names[name].text.eq_ignore_ascii_case("t") =>
            {
                LOST_BOUND
            }
            // The `S` of "K ≤ S, where S is …" is the first to go.
            false if self.is_bounded(name) => {
                LOST_BOUND - usize::from(!self.statement.names[name].is_in_the_input)
            }
            false => LOST_NAME,
        };
        let with = |old: &Alignment, cost, named: Option<(Slot, NameId)>| {
            let mut new = Alignment { cost: old.cost + cost, names: old.names.clone() };
            named.into_iter().for_each(|(slot, name)| new.names[slot] = Some(name));
            new
        };
        let mut best = vec![Alignment { cost: 0, names: given.to_vec() }];
        for (at, &name) in order.iter().enumerate() {
            best.push(with(&best[at], skip(at, name), None));
        }
        for &slot in free {
            let mut next = vec![with(&best[0], NAMELESS_FIELD, None)];
            for (before, &name) in order.iter().enumerate() {
                let fit = self.cost(&draft.fields[slot], &positions[slot], name)
                    + self.cost_as_a_count(draft, positions, slot, name);
                let mut ways = vec![
                    // Of equal ways the first wins, which gives a name to the earliest field that it fits.
                    with(&best[before + 1], NAMELESS_FIELD, None),
                    with(&best[before], fit, Some((slot, name))),
                    with(&next[before], skip(before, name), None),
                ];
                // `A_{i,1} A_{i,2}` are two fields with one name.
                let known = &self.statement.names[name];
                if (known.is_indexed || known.is_nameless())
                    && slot > 0
                    && best[before + 1].names[slot - 1] == Some(name)
                    && positions[slot].visible.contains(&(slot - 1))
                    && positions[slot].around.len() == positions[slot - 1].around.len()
                {
                    ways.push(with(&best[before + 1], fit + SHARED_NAME, Some((slot, name))));
                }
                next.extend(ways.into_iter().min_by_key(|way| way.cost));
            }
            best = next;
        }
        best.pop().unwrap_or_default()
    }

    fn cost_as_a_count(
        &self,
        draft: &Draft,
        positions: &[Position],
        slot: Slot,
        name: NameId,
    ) -> Cost {
        let repeats = positions.iter().flat_map(|it| &it.around);
        let mut counted = repeats.filter(|it| it.count.names().contains(&slot)).peekable();
        let known = &self.statement.names[name];
        let is_one_line = |repeat: &&Repeat| match repeat.columns().as_deref() {
            Some(&[only]) => {
                draft.fields[only].seen.iter().any(|it| it.round > 1 && !it.starts_line)
            }
            _ => false,
        };
        let is_a_table = |repeat: &&Repeat| repeat.columns().is_some_and(|it| it.len() > 1);
        let is_a_formula_of_it =
            |repeat: &&Repeat| repeat.count != Expr::Name(slot) && repeat.count.names() == [slot];
        // It may count the letters of a word, which is no repeat.
        let has_words = draft.fields.iter().any(|it| it.kind == FieldKind::Word);
        match counted.peek().is_some() {
            false if known.counts_lines || known.is_a_count && !has_words => IDLE_COUNT,
            true if known.counts_lines && counted.clone().all(is_one_line) => COUNT_OF_COLUMNS,
            true if known.counts_lines && counted.clone().all(is_a_formula_of_it) => IDLE_COUNT,
            true if known.is_a_count && !known.counts_lines && counted.all(is_a_table) => {
                COUNT_OF_ROWS
            }
            _ => 0,
        }
    }

    fn cost(&self, field: &Field, position: &Position, name: NameId) -> Cost {
        let known = &self.statement.names[name];
        let is_one_of_a_line = field.seen.iter().any(|it| it.round > 1 && !it.starts_line)
            && position.around.last().is_some_and(|repeat| repeat.body.len() == 1);
        let is_numeric = field.seen.iter().all(|it| it.token.parse::<f64>().is_ok());
        let (is_a_word, is_bounded) = (self.is_a_word(name), self.is_bounded(name));
        if self.names_digits_of(field, name) {
            return 0;
        }
        let place = match (known.is_indexed, position.around.is_empty()) {
            _ if known.is_an_index() => INDEX_AS_A_NAME,
            (_, true) if known.is_nameless() => DESCRIBED_SINGLE_VALUE,
            _ if known.is_nameless() => DESCRIBED_VALUE,
            (true, true) if is_numeric && !is_a_word => ONE_FOR_MANY,
            (false, false) if is_one_of_a_line => ONE_FOR_MANY,
            (true, _)
                if !is_one_of_a_line
                    && field.seen.iter().all(|it| it.starts_line)
                    && position.around.last().is_some_and(|it| it.columns().is_none()) =>
            {
                ITEM_THAT_STARTS_A_BLOCK
            }
            _ => 0,
        };
        let kind = match (is_a_word, is_numeric) {
            (true, _)
                if field
                    .seen
                    .iter()
                    .any(|it| it.token.len() > 1 && it.token.starts_with('-') && is_numeric) =>
            {
                NEGATIVE_WORD
            }
            (true, true) => WORD_OF_DIGITS,
            (false, false) if is_bounded && !self.has_bars(name) => BOUND_ON_LETTERS,
            (false, true) if !is_bounded => NUMBER_WITH_NO_BOUND,
            (false, false) => WORD_THAT_IS_NOT_CALLED_ONE,
            _ => 0,
        };
        let length_or_value = |seen: &Seen| {
            if is_a_word || !is_numeric {
                Some(seen.token.len() as i128)
            } else {
                seen.token.parse().ok()
            }
        };
        let breaks = |relation: &Relation| {
            field.seen.iter().filter_map(length_or_value).any(|value| relation.forbids(name, value))
        };
        place + kind + CONTRADICTION * usize::from(self.relations.iter().any(breaks))
    }

    /// What speaks against the draft, now that its fields have names.
    fn doubts(&self, draft: &Draft, positions: &[Position], names: &[Option<NameId>]) -> Cost {
        let known = |slot: Slot| Some(&self.statement.names[(*names.get(slot)?)?]);
        let mut cost = 0;
        for (slot, position) in positions.iter().enumerate() {
            let Some(name) = known(slot) else { continue };
            // `A_1 … A_M` is counted by `M`, even if the samples all have `N = M`.
            let is_an_index = |&other: &Slot| {
                known(other).is_some_and(|it| {
                    it.text.len() == 1 && !it.is_an_index() && name.index_letters.contains(&it.text)
                })
            };
            let is_a_count =
                |other: &Slot| position.around.iter().any(|it| it.count.names().contains(other));
            let is_text = !draft.fields[slot].is_integer();
            cost += OTHER_COUNT
                * position
                    .visible
                    .iter()
                    .filter(|it| is_an_index(it) && !is_a_count(it) && !is_text)
                    .count();
            cost += BROKEN_RELATION
                * self
                    .relations
                    .iter()
                    .filter(|it| is_broken(it, slot, position, draft, names))
                    .count()
                    .min(2);
        }
        let lists_queries =
            self.statement.queries.iter().filter(|(_, names)| !names.is_empty()).count() > 0
                && self.statement.queries.len() > 1;
        let has_queries = positions.iter().any(|position| self.name_in_a_query(position).is_some());
        let has_tests = self.statement.sentences.iter().any(|sentence| sentence.is_about_tests());
        let is_open_ended = self.statement.sentences.iter().any(|it| it.is_open_ended());
        let reads_tests = draft.ending.is_some()
            || draft.has_the_form_of_tests() && !draft.reuses_its_first_count();
        cost + NO_QUERIES * usize::from(lists_queries && !has_queries)
            + NO_TESTS * usize::from(has_tests && !reads_tests)
            + NO_OPEN_END * usize::from(is_open_ended && draft.ending.is_none())
    }

    fn own_terms(&self, name: NameId) -> impl Iterator<Item = (&Relation, bool)> {
        let sides = self.relations.iter().flat_map(|it| [(it, &it.low), (it, &it.high)]);
        sides
            .filter(move |(_, term)| term.name() == Some(name))
            .map(|(relation, term)| (relation, term.has_bars))
    }

    fn counts_tests(&self, name: NameId) -> bool {
        let mut about_tests = self.statement.sentences.iter().filter(|it| it.is_about_tests());
        about_tests.any(|it| it.names.first() == Some(&name))
    }

    pub fn is_bounded(&self, name: NameId) -> bool {
        self.own_terms(name).any(|(it, has_bars)| match it.sign {
            Sign::AtMost => it.low.expr.names().is_empty() || it.high.expr.names().is_empty(),
            Sign::Equal => has_bars,
            Sign::Differs => false,
        })
    }

    /// Whether `name` stands for the single digits of a word, as the cells of a map do.
    pub fn names_digits_of(&self, field: &Field, name: NameId) -> bool {
        let is_a_digit = self
            .relations
            .iter()
            .any(|it| it.low.name() == Some(name) && !it.low.has_bars && it.forbids(name, 10));
        let known = &self.statement.names[name];
        let has_digits = field.seen.iter().all(|it| it.token.bytes().all(|it| it.is_ascii_digit()));
        is_a_digit
            && has_digits
            && field.kind == FieldKind::Word
            && (known.is_indexed || known.is_nameless())
    }

    pub fn has_a_value(&self, name: NameId) -> bool {
        self.own_terms(name).any(|(it, has_bars)| !has_bars && it.sign == Sign::AtMost)
    }

    fn has_bars(&self, name: NameId) -> bool {
        self.own_terms(name).any(|(_, has_bars)| has_bars)
    }

    /// Bars are a length if it is at least 1 or equal to something, and else an absolute value.
    pub fn is_a_word(&self, name: NameId) -> bool {
        let is_a_length = |(it, has_bars): (&Relation, bool)| {
            has_bars
                && (it.sign == Sign::Equal
                    || (it.high.name() == Some(name)
                        && it.low.expr.value(&[]) > Some(0)
                        && !self.statement.names[name].is_indexed))
        };
        let mut sentences = self.statement.sentences.iter();
        let known = &self.statement.names[name];
        let is_called_one = match known.is_nameless() {
            true => known.measure == Measure::Length,
            false => {
                !known.is_a_count
                    && sentences.any(|it| it.names.contains(&name) && it.is_about_words())
            }
        };
        !self.has_a_value(name) && (is_called_one || self.own_terms(name).any(is_a_length))
    }
}

/// Whether a sample breaks a relation between the field in `slot` and an earlier one.
fn is_broken(
    relation: &Relation,
    slot: Slot,
    position: &Position,
    draft: &Draft,
    names: &[Option<NameId>],
) -> bool {
    let field =
        |name| position.visible.iter().chain([&slot]).copied().find(|&it| names[it] == Some(name));
    let sides = [&relation.low, &relation.high];
    if relation.sign != Sign::AtMost
        || !sides.iter().any(|it| it.name().is_some() && it.name() == names[slot])
    {
        return false;
    }
    let [low, high] = sides.map(|it| {
        it.expr.substituted(&|name| field(name).map(Expr::Name)).filter(|it| !it.names().is_empty())
    });
    let (Some(low), Some(high)) = (low, high) else { return false };
    low != high
        && draft.fields[slot].seen.iter().any(|it| {
            low.value(&it.values).map(|it| it.saturating_add(relation.gap)) > high.value(&it.values)
        })
}
