//! What the statement says about each field of a draft.
//!
//! Nothing becomes a fact unless every sample keeps it. A sentence of which some part is left
//! unused is reported as not understood.

mod bounds;
mod conditions;
mod rules;
mod values;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::align::Aligner;
use super::conditions::Condition;
use super::draft::{Draft, Position};
pub use super::statement::Rule;
use super::statement::{Claim, NameId};
use crate::expr::{Expr, Slot};

#[derive(Clone, Default)]
pub struct FieldFacts {
    /// Whether the statement speaks of it at all.
    pub is_named: bool,
    /// Of its value, or of a word's length.
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    /// Whether its bounds are to be written as assumptions, like that of "if `t = 1`, then `x ≤ n`".
    pub is_unsure: bool,
    pub differs_from: Option<Expr>,
    /// As they stand between the quotes of a shape.
    pub letters: Option<String>,
    /// The numbers or the words that it may be, in order, if they are listed.
    pub numbers: Vec<i128>,
    pub words: Vec<String>,
    /// The few values that the samples keep to, where nothing else is known.
    pub kinds: Option<RangeInclusive<i128>>,
}

#[derive(Default)]
pub struct Facts {
    pub fields: Vec<FieldFacts>,
    /// Each with the columns that it is about.
    pub rules: Vec<(Rule, Vec<Slot>)>,
    pub sums: Vec<(Expr, i128)>,
    pub conditions: Vec<Condition>,
    pub unread: Vec<String>,
    /// Whether they are all that is promised, so that nothing need be assumed.
    pub are_complete: bool,
}

struct Finder<'a> {
    aligner: &'a Aligner<'a>,
    draft: &'a Draft,
    positions: Vec<Position<'a>>,
    /// For each field.
    names: &'a [Option<NameId>],
    facts: Facts,
    /// The sentences of which something is left unused.
    unused: BTreeSet<usize>,
}

impl Facts {
    /// With no statement.
    pub fn none(draft: &Draft) -> Facts {
        Facts { fields: vec![FieldFacts::default(); draft.fields.len()], ..Facts::default() }
    }

    /// It is an error if a sample contradicts the statement.
    pub fn find(
        aligner: &Aligner,
        draft: &Draft,
        names: &[Option<NameId>],
    ) -> Result<Facts, String> {
        let mut finder = Finder {
            aligner,
            draft,
            positions: draft.positions(),
            names,
            facts: Facts::none(draft),
            unused: BTreeSet::new(),
        };
        finder.ensure_it_is_the_same_problem()?;
        finder.find_bounds()?;
        finder.find_values();
        finder.find_rules();
        finder.find_conditions();
        let (mut facts, statement) = (finder.facts, aligner.statement);
        for (index, sentence) in statement.sentences.iter().enumerate() {
            if sentence.is_unread || finder.unused.contains(&index) {
                facts.unread.push(sentence.text.clone());
            }
        }
        facts
            .fields
            .iter_mut()
            .zip(names)
            .for_each(|(field, name)| field.is_named = name.is_some());
        // Which value a bound with no name belongs to is only a guess, unless every field has its own.
        let is_clear = |name: &Option<NameId>| {
            name.is_some() && names.iter().filter(|other| *other == name).count() == 1
        };
        if !names.iter().all(is_clear) {
            for (field, name) in facts.fields.iter_mut().zip(names) {
                field.is_unsure |= name.is_some_and(|it| statement.names[it].is_nameless());
            }
        }
        facts.are_complete = statement.lists_constraints && facts.unread.is_empty();
        Ok(facts)
    }

    /// The columns that `rule` is about, if it holds for any of these.
    pub fn rule(&self, rule: Rule, columns: &[Slot]) -> Option<&[Slot]> {
        let is_it = |(known, slots): &&(Rule, Vec<Slot>)| {
            *known == rule && slots.iter().all(|it| columns.contains(it))
        };
        self.rules.iter().find(is_it).map(|(_, slots)| &slots[..])
    }
}

impl<'a> Finder<'a> {
    /// Each with the index of its sentence.
    fn claims(&self) -> impl Iterator<Item = (usize, &'a Claim)> + use<'a> {
        let sentences = self.aligner.statement.sentences.iter().enumerate();
        sentences.flat_map(|(index, sentence)| sentence.claims.iter().map(move |it| (index, it)))
    }

    fn words(&self) -> impl Iterator<Item = Slot> + use<'a> {
        let fields = &self.draft.fields;
        (0..fields.len()).filter(|&slot| !fields[slot].is_integer())
    }

    fn is_a_count(&self, slot: Slot) -> bool {
        self.positions.iter().flat_map(|it| &it.around).any(|it| it.count.names().contains(&slot))
    }

    fn slots_of(&self, name: NameId) -> impl Iterator<Item = Slot> {
        (0..self.names.len()).filter(move |&slot| self.names[slot] == Some(name))
    }

    /// Like `slots_of`, but a `P` that is no field of its own stands for the array of all `P_i`.
    fn slots_meant_by(&self, name: NameId) -> Vec<Slot> {
        let known = &self.aligner.statement.names;
        let is_its_array =
            |other: &NameId| known[*other].is_indexed && known[*other].text == known[name].text;
        let array = (0..known.len()).find(is_its_array);
        let is_a_field = self.names.contains(&Some(name));
        self.slots_of(array.filter(|_| !is_a_field).unwrap_or(name)).collect()
    }

    fn ensure_it_is_the_same_problem(&self) -> Result<(), String> {
        let statement = self.aligner.statement;
        let is_input =
            |&name: &NameId| self.aligner.is_bounded(name) && !statement.names[name].is_an_index();
        let bounded = BTreeSet::from_iter(statement.order.iter().copied().filter(is_input));
        let lost =
            Vec::from_iter(bounded.iter().filter(|&&name| !self.names.contains(&Some(name))));
        if bounded.is_empty() && !statement.has_headings {
            return Err(
                "no bound was found in the statement; paste it with its input and its constraints"
                    .to_owned(),
            );
        }
        let has_a_name = |name: &&NameId| !statement.names[**name].is_nameless();
        if lost.iter().any(has_a_name)
            && 2 * lost.len() >= bounded.len()
            && (lost.len() > 1 || bounded.len() == 1)
        {
            let named = lost
                .iter()
                .map(|&&name| &statement.names[name])
                .map(|it| if it.is_nameless() { "a value" } else { &it.text });
            return Err(format!(
                "the statement does not fit the samples, which have no place for {}. Is it another problem's?",
                Vec::from_iter(named).join(", ")
            ));
        }
        Ok(())
    }
}
