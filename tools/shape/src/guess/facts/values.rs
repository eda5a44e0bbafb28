//! The letters of words, and the values that are listed one by one.

use std::collections::BTreeSet;

use super::Finder;
use crate::expr::{Expr, Slot};
use crate::guess::statement::{Claim, Class, NameId};
use crate::guess::words::in_order;

/// Values that belong together, and the sentences that list them.
#[derive(Default)]
struct Set {
    values: Vec<String>,
    sentences: Vec<usize>,
}

impl Finder<'_> {
    pub(super) fn find_values(&mut self) {
        let mut codes: Vec<Set> = Vec::new();
        for (index, claim) in self.claims() {
            match claim {
                Claim::OneOf { names, values } => {
                    let set = Set { values: values.clone(), sentences: vec![index] };
                    if !self.note_set(names, &set)
                        && self.aligner.statement.sentences[index].is_a_rule
                    {
                        self.unused.insert(index);
                    }
                }
                Claim::Code(code) => {
                    // A list of codes may have a sentence for each.
                    let goes_on =
                        |set: &Set| set.sentences.last().is_some_and(|last| last + 1 >= index);
                    if !codes.last().is_some_and(goes_on) {
                        codes.push(Set::default());
                    }
                    let set = codes.last_mut().expect("there is one");
                    set.values.push(code.value.clone());
                    set.sentences.push(index);
                }
                _ => {}
            }
        }
        self.doubt_bounds_that_leave_out(&codes);
        for set in codes.iter().filter(|set| set.values.len() > 1) {
            self.note_set(&[], set);
        }
        (0..self.aligner.statement.sentences.len()).for_each(|index| self.note_classes(index));
        self.words().for_each(|slot| self.note_digits(slot));
    }

    /// After "0 is an empty cell", the sentence "a block is from 2 to 1024" is not about every cell.
    fn doubt_bounds_that_leave_out(&mut self, codes: &[Set]) {
        let numbers = Vec::from_iter(
            codes.iter().flat_map(|set| &set.values).filter_map(|it| it.parse::<i128>().ok()),
        );
        for (slot, facts) in self.facts.fields.iter_mut().enumerate() {
            let is_nameless =
                self.names[slot].is_some_and(|it| self.aligner.statement.names[it].is_nameless());
            let low = facts.low.as_ref().and_then(|low| low.value(&[]));
            let leaves_one_out = numbers.iter().any(|&number| Some(number) < low);
            facts.is_unsure |=
                is_nameless && leaves_one_out && !self.positions[slot].around.is_empty();
        }
    }

    /// Returns whether some field has just these values. With no `names`, that is the array with the
    /// most values among those that fit and have no bound. If there is none, it is each such field.
    fn note_set(&mut self, names: &[NameId], set: &Set) -> bool {
        let mut slots = Vec::from_iter(names.iter().flat_map(|&name| self.slots_meant_by(name)));
        let is_named = !slots.is_empty();
        if !is_named {
            let is_free = |&slot: &Slot| {
                let facts = &self.facts.fields[slot];
                let is_known = facts.high.is_some() && self.draft.fields[slot].is_integer();
                !is_known
                    && facts.letters.is_none()
                    && !self.is_a_count(slot)
                    && self.fits(slot, set)
            };
            slots.extend((0..self.names.len()).filter(is_free));
            let arrays = slots.iter().filter(|&&slot| !self.positions[slot].around.is_empty());
            if let Some(&largest) = arrays.max_by_key(|&&slot| self.draft.fields[slot].seen.len()) {
                slots = vec![largest];
            }
        }
        let all_fit = !slots.is_empty() && slots.iter().all(|&slot| self.fits(slot, set));
        let says_more = |&index: &usize| self.aligner.statement.sentences[index].is_unread;
        for slot in slots
            .into_iter()
            .filter(|_| all_fit && (is_named || !set.sentences.iter().any(says_more)))
        {
            self.take_set(slot, &set.values);
        }
        all_fit
    }

    fn fits(&self, slot: Slot, set: &Set) -> bool {
        let field = &self.draft.fields[slot];
        let is_listed = |token: &str| set.values.iter().any(|value| value == token);
        let has_listed_letters = |token: &str| token.split_inclusive(|_| true).all(is_listed);
        let are_all_numbers = set.values.iter().all(|value| value.parse::<i128>().is_ok());
        let mut tokens = field.seen.iter().map(|it| it.token.as_str());
        match field.is_integer() {
            _ if field.seen.is_empty() || set.values.iter().any(|it| it.contains('"')) => false,
            true => are_all_numbers && tokens.all(is_listed),
            false if set.values.iter().all(|value| value.len() == 1) => {
                tokens.all(has_listed_letters)
            }
            false => tokens.all(is_listed),
        }
    }

    fn take_set(&mut self, slot: Slot, values: &[String]) {
        let facts = &mut self.facts.fields[slot];
        if self.draft.fields[slot].is_integer() {
            let mut numbers =
                Vec::from_iter(values.iter().filter_map(|it| it.parse::<i128>().ok()));
            numbers.sort_unstable();
            numbers.dedup();
            let [low, high] =
                [numbers.first(), numbers.last()].map(|it| it.copied().map(Expr::Constant));
            (facts.low, facts.high) = (low, high);
            facts.numbers = numbers;
        } else if values.iter().all(|value| value.len() == 1) {
            facts.letters = Some(in_order(values.concat().bytes().collect(), ""));
        } else {
            facts.words = values.to_vec();
        }
    }

    /// A sentence that names no word speaks of all that have no letters yet.
    fn note_classes(&mut self, index: usize) {
        let sentence = &self.aligner.statement.sentences[index];
        let range = |claim: &Claim| match claim {
            Claim::Word(Some(Class::Lower)) => Some([b'a', b'-', b'z']),
            Claim::Word(Some(Class::Upper)) => Some([b'A', b'-', b'Z']),
            Claim::Word(Some(Class::Digit)) => Some([b'0', b'-', b'9']),
            _ => None,
        };
        let mut ranges = Vec::from_iter(sentence.claims.iter().filter_map(range));
        ranges.sort_unstable_by(|one, other| other.cmp(one));
        ranges.dedup();
        let also = |claim: &Claim| {
            if let Claim::Word(Some(Class::Also(it))) = claim { Some(*it) } else { None }
        };
        let others =
            BTreeSet::from_iter(sentence.claims.iter().filter_map(also).filter(|&it| it != b'"'));
        let is_named =
            |slot: &Slot| self.names[*slot].is_some_and(|it| sentence.names.contains(&it));
        let named = Vec::from_iter(self.words().filter(is_named));
        let is_in_a_class = |letter| ranges.iter().any(|it| (it[0]..=it[2]).contains(&letter));
        // "Capital letters A, B and C" are those three, and not all capitals and those besides.
        let are_listed = others.len() > 1 && others.iter().all(|&it| is_in_a_class(it));
        for slot in if named.is_empty() { self.words().collect() } else { named } {
            let mut letters = self.draft.fields[slot].seen.iter().flat_map(|it| it.token.bytes());
            if are_listed && letters.clone().all(|it| others.contains(&it)) {
                self.facts.fields[slot].letters.get_or_insert(in_order(others.clone(), ""));
            } else if !ranges.is_empty()
                && letters.all(|it| is_in_a_class(it) || others.contains(&it))
            {
                let ranges = String::from_iter(ranges.concat().into_iter().map(char::from));
                self.facts.fields[slot].letters.get_or_insert(in_order(others.clone(), &ranges));
            }
        }
    }

    /// The bounds of the cells of a map whose rows are words of digits.
    fn note_digits(&mut self, slot: Slot) {
        let field = &self.draft.fields[slot];
        let Some(name) = self.names[slot].filter(|&it| self.aligner.names_digits_of(field, it))
        else {
            return;
        };
        let is_allowed =
            |digit: &i128| !self.aligner.relations.iter().any(|it| it.forbids(name, *digit));
        let values = (0..=9).filter(is_allowed).map(|digit| digit.to_string()).collect();
        let set = Set { values, sentences: Vec::new() };
        if self.fits(slot, &set) {
            self.take_set(slot, &set.values);
        }
    }
}
