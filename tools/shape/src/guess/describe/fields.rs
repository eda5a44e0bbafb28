//! Describing one token: a number or a word.

use super::{Describer, once_rule};
use crate::expr::{Expr, Operator, Slot};
use crate::guess::draft::FieldKind;
use crate::guess::numbers::{self, Range, Setting, plus};
use crate::guess::words;

impl Describer<'_> {
    /// `row` has the fields before it on its line, and `count` is that of the repeat around it.
    pub(super) fn field(&mut self, slot: Slot, row: &[Slot], count: Option<&Expr>) -> String {
        let field = &self.fields[slot];
        let text = match field.kind {
            _ if field.is_integer() => self.integer(slot, row, count),
            _ if field.kind == FieldKind::Float || words::are_decimals(field) => {
                let facts = &self.facts.fields[slot];
                numbers::decimals(
                    field,
                    [&facts.low, &facts.high].map(|it| it.as_ref()?.value(&[])),
                )
            }
            _ => return self.word(slot, count.is_some()),
        };
        self.names[slot].as_ref().map_or_else(|| text.clone(), |name| format!("{name}: {text}"))
    }

    pub(super) fn visible_integers(&self) -> Vec<Slot> {
        self.visible.iter().copied().filter(|&slot| self.fields[slot].is_integer()).collect()
    }

    fn integer(&mut self, slot: Slot, row: &[Slot], count: Option<&Expr>) -> String {
        let (field, visible) = (&self.fields[slot], self.visible_integers());
        let facts = &self.facts.fields[slot];
        let runs =
            Vec::from_iter(facts.numbers.chunk_by(|low, high| low.checked_add(1) == Some(*high)));
        if runs.len() > 1 {
            let written = |run: &&[i128]| match run {
                [first, .., last] => format!("{first}..={last}"),
                _ => run[0].to_string(),
            };
            return Vec::from_iter(runs.iter().map(written)).join(" | ");
        }
        if let (Some(other), Some(low), Some(high)) = (&facts.differs_from, &facts.low, &facts.high)
        {
            self.ranges[slot] = Range { low: Some(low.clone()), high: Some(high.clone()) };
            return self.all_but(other, low, high);
        }
        if self.is_size[slot] {
            return self.range(slot, &self.ranges[slot].clone());
        }
        let at =
            Setting { fields: self.fields, is_size: &self.is_size, visible: &visible, row, count };
        let mut range = match facts.kinds.clone().map(|kinds| kinds.into_inner()) {
            Some((low, high)) => {
                Range { low: Some(Expr::Constant(low)), high: Some(Expr::Constant(high)) }
            }
            None => numbers::integer(field, at),
        };
        if facts.low.is_some() || facts.high.is_some() || facts.kinds.is_some() {
            range = Range {
                low: facts.low.clone().or(range.low),
                high: facts.high.clone().or(range.high),
            };
            self.ranges[slot] = range.clone();
            return self.range(slot, &range);
        }
        self.ranges[slot] = range.clone();
        // `l` and `r` stand side by side, and `x1` and `x2` may have a `y1` between them.
        let near = if count.is_some() { row } else { &visible[visible.len().saturating_sub(1)..] };
        let is_alike = |&&it: &&Slot| {
            !self.is_size[it] && visible.contains(&it) && self.ranges[it].high == range.high
        };
        let partners: Vec<Slot> = near.iter().rev().take(2).filter(is_alike).copied().collect();
        // A partner that may be negative would take away the field's own lower bound.
        let mut floors =
            partners.iter().filter(|&&it| self.ranges[it].low.is_some() || range.low.is_none());
        if let Some(low) = floors.find_map(|&partner| numbers::at_least(field, partner)) {
            range.low = Some(low);
        } else if let Some(high) = partners.iter().find_map(|&it| numbers::at_most(field, it)) {
            range.high = Some(high);
        } else if let Some(&partner) = partners.first()
            && range.high.is_some()
            && numbers::always_differs(field, partner)
        {
            let below = Range { high: Some(plus(partner, -1)), ..range.clone() };
            let above = Range { low: Some(plus(partner, 1)), ..range };
            return format!("{} | {}", self.range(slot, &below), self.range(slot, &above));
        }
        self.range(slot, &range)
    }

    /// The numbers from `low` to `high` without `other`, as a choice of two ranges.
    fn all_but(&mut self, other: &Expr, low: &Expr, high: &Expr) -> String {
        let is_in_range = match other {
            &Expr::Name(slot) => self
                .facts
                .fields
                .get(slot)
                .is_none_or(|it| [low, high].map(Some) == [it.low.as_ref(), it.high.as_ref()]),
            _ => false,
        };
        let [below, above] =
            [(-1, Operator::Min, high), (1, Operator::Max, low)].map(|(step, operator, end)| {
                let (next, kept_inside) = (
                    other.clone().plus(step),
                    Expr::binary(operator, other.clone().plus(step), end.clone()),
                );
                if is_in_range {
                    next
                } else {
                    kept_inside.value(&[]).map_or(kept_inside, Expr::Constant)
                }
            });
        let is_empty = |(low, high): &(&Expr, &Expr)| {
            low.value(&[]).zip(high.value(&[])).is_some_and(|(low, high)| low > high)
        };
        let ranges = [(low, &below), (&above, high)].into_iter().filter(|range| !is_empty(range));
        Vec::from_iter(
            ranges.map(|(low, high)| format!("{}..={}", self.expr(low), self.expr(high))),
        )
        .join(" | ")
    }

    fn word(&mut self, slot: Slot, is_repeated: bool) -> String {
        let field = &self.fields[slot];
        // A word that is referred to has a name for its length, so it must be a plain one.
        let is_plain = |&it: &Slot| !self.fields[it].is_integer() && self.ranges[it].low.is_some();
        let earlier_words: Vec<Slot> = self.visible.iter().copied().filter(is_plain).collect();
        let same_length =
            words::length(field, &earlier_words).filter(|it| matches!(it, Expr::Name(_)));
        let mut counts = self.visible_integers();
        counts.retain(|&it| !self.fields[it].counts_queries());
        let facts = &self.facts.fields[slot];
        let is_stated = facts.high.is_some() && facts.low == facts.high;
        let is_summed = self.facts.sums.iter().any(|(term, _)| term.names().contains(&slot));
        let assumed = words::length(field, &counts).or(same_length).filter(|it| {
            !is_summed
                && (facts.high.is_none() || (!self.facts.are_complete && !it.names().is_empty()))
        });
        let length = if is_stated { facts.high.clone() } else { assumed };
        if !facts.words.is_empty() {
            return Vec::from_iter(facts.words.iter().map(|word| format!("\"{word}\"")))
                .join(" | ");
        }
        if facts.high.is_none() && facts.letters.is_none() {
            if let (None | Some(Expr::Constant(_)), Some(words)) =
                (&length, words::vocabulary(field))
            {
                return Vec::from_iter(words.iter().map(|word| format!("\"{word}\""))).join(" | ");
            }
            if length.is_none() && !facts.is_named && words::are_numerals(field) {
                return "1?..".to_owned();
            }
        }
        let has_one_length = length.is_some();
        let label = (has_one_length && self.is_probed(slot)).then(|| self.name(slot) + ": ");
        let length = match length {
            Some(length) => {
                for size in length.names() {
                    if self.fields.get(size).is_some_and(|it| it.is_integer()) {
                        self.make_size(size);
                    }
                }
                let is_one_letter = field.kind == FieldKind::Char;
                self.expr(&length) + if is_stated || is_one_letter { "" } else { "?" }
            }
            None => {
                let high = earlier_words.last().and_then(|&it| numbers::never_above(field, it));
                self.ranges[slot] = Range { high, ..numbers::size(field) };
                let range = self.range(slot, &self.ranges[slot].clone());
                self.names[slot].as_ref().map_or(range.clone(), |name| format!("{name}: {range}"))
            }
        };
        let once = if is_repeated || self.facts.are_complete || self.is_probed(slot) {
            String::new()
        } else {
            words::once_in_word(field)
        };
        let letters = match &facts.letters {
            Some(letters) => format!("\"{letters}\""),
            None => format!("\"{}\"?", words::alphabet(field)),
        };
        format!("{}{letters}{{{length}}}{}", label.unwrap_or_default(), once_rule(&once))
    }
}
