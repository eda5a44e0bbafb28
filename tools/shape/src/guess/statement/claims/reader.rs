//! From the phrases of a sentence to its claims.
//!
//! A sentence is read from left to right, with a *subject* that limits are about:
//!
//! ```text
//! The length of S   is      at least 1   and      at most 100
//! length            topic   at-least     filler   at-most        1 ≤ |S|, |S| ≤ 100
//! ```
//!
//! The limits wait until the subject changes, since its name may yet follow them, as it does in
//! "positive integers N and M". `limits` then makes claims of them.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Claim, Code, Sentence};
use crate::guess::statement::formula::Term;
use crate::guess::statement::language::{Class, Cue, Language, Limit, Measure, Place};
use crate::guess::statement::names::{NameId, Names};
use crate::guess::statement::pattern::Match;
use crate::guess::statement::phrases::{Kind, Phrase};

#[derive(Clone, Default)]
pub(super) struct Subject {
    pub names: Vec<NameId>,
    /// The numbers or letters that it is, as in "'S' occurs once".
    pub values: Vec<String>,
    /// The phrases that describe it, if it has no name.
    pub noun: Range<usize>,
    pub measure: Measure,
    /// What a total adds up.
    pub terms: Vec<Term>,
    /// Whether "is" or a limit has come, so that the next name starts anew.
    pub is_complete: bool,
    /// Whether "is" or its limits stand right beside it. If not, it is only the last name so far.
    pub is_sure: bool,
}

pub(super) struct Reader<'a> {
    pub names: &'a mut Names,
    pub phrases: &'a [Phrase],
    /// Those of the earlier sentences.
    codes: &'a [Code],
    pub sentence: Sentence,
    pub subject: Subject,
    /// Each limit with its clause.
    pub waiting: Vec<(Limit, Term, usize)>,
    /// The phrases that no claim accounts for.
    pub leftovers: BTreeSet<usize>,
    /// The clauses that a claim has come of.
    pub claimed: BTreeSet<usize>,
}

/// `is_a_constraint` tells whether the sentence stands in a list of constraints.
pub fn read(
    text: &str,
    phrases: &[Phrase],
    is_a_constraint: bool,
    names: &mut Names,
    codes: &[Code],
) -> Sentence {
    let sentence = Sentence { text: text.to_owned(), ..Sentence::default() };
    let (subject, waiting, leftovers, claimed) = Default::default();
    let mut reader =
        Reader { names, phrases, codes, sentence, subject, waiting, leftovers, claimed };
    if reader.has(Cue::Subtask) {
        return reader.sentence;
    }
    reader.sentence.is_a_rule = is_a_constraint || reader.has(Cue::Promise);
    reader.sentence.lists_a_line = reader.has(Cue::Listing);
    reader.sentence.is_conditional = reader.has(Cue::Condition) || reader.has(Cue::Alternative);
    (0..phrases.len()).for_each(|index| reader.phrase(index));
    reader.settle();
    reader.find_places();
    reader.sentence.has_other_words = !reader.leftovers.is_empty();
    reader.sentence.is_unread |= reader.has_an_unknown_rule();
    reader.sentence
}

impl Reader<'_> {
    pub fn has(&self, cue: Cue) -> bool {
        self.phrases.iter().any(|phrase| phrase.has(cue))
    }

    /// Whether the words that are left over may hold a rule. In prose they mostly explain.
    fn has_an_unknown_rule(&self) -> bool {
        let is_denied = self.has(Cue::Negation) && !self.has(Cue::Permission);
        let is_a_lost_hint = |it: &Phrase| it.has(Cue::Hint) && !self.claimed.contains(&it.clause);
        let has_prose =
            self.leftovers.iter().any(|&it| matches!(self.phrases[it].kind, Kind::OtherWord));
        let harmless =
            [Cue::Layout, Cue::Explains, Cue::Condition, Cue::Permission, Cue::OpenEnded];
        match () {
            () if self.sentence.is_a_rule => self.sentence.has_other_words || is_denied,
            () if self.has(Cue::OpenEnded) => false,
            () if self.phrases.iter().any(is_a_lost_hint) => true,
            () if harmless.into_iter().any(|cue| self.has(cue)) => false,
            () if self.sentence.codes().next().is_some() => false,
            () => {
                is_denied || has_prose && self.claimed.is_empty() && !self.sentence.is_about_tests()
            }
        }
    }

    fn phrase(&mut self, index: usize) {
        match &self.phrases[index].kind {
            Kind::Chains(chains) => {
                self.settle();
                let terms = chains.iter().flat_map(|chain| chain.lists.iter().flatten());
                self.sentence.names.extend(terms.flat_map(|term| term.expr.names()));
                chains.iter().for_each(|chain| self.claim(Claim::Chain(chain.clone()), index));
            }
            Kind::Row(row, found) => {
                self.sentence.names.extend(&found.names);
                row.cues.iter().for_each(|&cue| self.cue(cue, found, index));
            }
            Kind::OtherWord => {
                self.leftovers.insert(index);
                // In "n cities with at most 5 roads", the 5 is no bound of `n`.
                if !self.subject.is_sure && self.waiting.is_empty() {
                    self.subject.names.clear();
                }
            }
            Kind::OtherFormula => self.sentence.is_unread = true,
            Kind::Punctuation => {}
        }
    }

    fn claim(&mut self, claim: Claim, index: usize) {
        self.claimed.insert(self.phrases[index].clause);
        self.sentence.claims.push(claim);
    }

    fn cue(&mut self, cue: Cue, found: &Match, index: usize) {
        let is_asserted =
            matches!(cue, Cue::Limit(_) | Cue::Rule(_) | Cue::OneOf | Cue::Letters(_));
        if is_asserted && self.is_taken_back(index) {
            return;
        }
        match cue {
            Cue::Names => self.name_the_subject(&found.names, index),
            Cue::Values => self.values(&found.values, index),
            Cue::Topic => self.topic(index),
            Cue::Measure(measure) => self.measure(measure, found, index),
            Cue::Limit(limit) => self.limit(limit, found, index),
            Cue::Counts | Cue::CountsLines => {
                for &name in &found.names {
                    self.names[name].is_a_count = true;
                    self.names[name].counts_lines |= cue == Cue::CountsLines;
                }
                self.start_anew();
            }
            Cue::Layout | Cue::Explains => self.start_anew(),
            Cue::Listing => {}
            Cue::OneOf => {
                let names = if found.names.is_empty() { &self.subject.names } else { &found.names };
                self.claim(
                    Claim::OneOf { names: names.clone(), values: found.values.clone() },
                    index,
                );
            }
            Cue::CodeThenLabel => self.code(&found.values, self.words_after(index), index),
            Cue::LabelThenCode => self.code(&found.values, self.words_before(index), index),
            Cue::Rule(rule) => self.claim(Claim::Rule(rule), index),
            Cue::Letters(class) => self.claim(Claim::Word(Some(class)), index),
            Cue::Word => self.sentence.claims.push(Claim::Word(None)),
            Cue::Tests => self.sentence.claims.push(Claim::Tests),
            Cue::OpenEnded => self.sentence.claims.push(Claim::OpenEnded),
            // `(x_i, y_i)` is a pair of names, and no cell. So is `(r, c)` in "the next line has".
            Cue::Place(Place::Cell)
                if found.bounds.iter().all(|it| {
                    it.name().is_some_and(|it| self.names[it].is_indexed || self.has(Cue::Layout))
                }) =>
            {
                self.sentence.names.extend(found.bounds.iter().filter_map(Term::name));
            }
            Cue::Hint | Cue::Place(_) | Cue::Leeway(_) => drop(self.leftovers.insert(index)),
            // These are looked up where they matter.
            Cue::All | Cue::OverAllTests | Cue::InEachTest | Cue::Promise | Cue::Negation => {}
            Cue::Permission | Cue::Condition | Cue::Alternative | Cue::Subtask | Cue::Filler => {}
        }
    }

    /// Negation is this one step. Nothing in a clause with "not", "may" or "if" is claimed, and what
    /// is denied is a rule that we do not know.
    fn is_taken_back(&mut self, index: usize) -> bool {
        let clause = self.phrases[index].clause;
        let has = |cue| self.phrases.iter().any(|it| it.clause == clause && it.has(cue));
        let [is_allowed, is_denied, is_supposed] =
            [Cue::Permission, Cue::Negation, Cue::Condition].map(has);
        self.sentence.is_unread |= is_denied && !is_allowed && !is_supposed;
        self.leftovers.extend(is_supposed.then_some(index));
        is_allowed || is_denied || is_supposed
    }

    fn start_anew(&mut self) {
        self.settle();
        self.subject = Subject::default();
    }

    fn name_the_subject(&mut self, names: &[NameId], index: usize) {
        let noun = self.text_of(self.words_before(index)).rsplit(' ').next().map(str::to_owned);
        names.iter().for_each(|&name| self.names[name].nouns.extend(noun.clone()));
        let is_telling = |it: &&Phrase| !it.has(Cue::Filler) && !it.has(Cue::Word);
        let before = self.phrases[..index].iter().rfind(is_telling).map_or(&[][..], Phrase::cues);
        let follows_its_limits =
            self.subject.names.is_empty() && before.iter().any(|it| matches!(it, Cue::Limit(_)));
        let follows_its_measure = self.waiting.is_empty() && !self.subject.is_complete;
        if !follows_its_limits && !follows_its_measure {
            self.start_anew();
        }
        self.subject.names = names.to_vec();
        if follows_its_limits {
            self.subject.is_sure = true;
            self.settle();
        }
    }

    fn values(&mut self, values: &[String], index: usize) {
        let has_a_class = self.sentence.claims.iter().any(|it| matches!(it, Claim::Word(Some(_))));
        let is_a_sign = |it: &String| matches!(it.as_bytes(), [only] if !only.is_ascii_digit());
        if !has_a_class || values.is_empty() || !values.iter().all(is_a_sign) {
            self.leftovers.insert(index);
            return;
        }
        for value in values {
            self.claim(Claim::Word(Some(Class::Also(value.as_bytes()[0]))), index);
        }
    }

    fn code(&mut self, values: &[String], words: Range<usize>, index: usize) {
        self.start_anew();
        self.subject.values = values.to_vec();
        let label = self.text_of(words).to_owned();
        self.leftovers.extend(label.is_empty().then_some(index));
        for value in values.iter().filter(|_| !label.is_empty()) {
            self.sentence
                .claims
                .push(Claim::Code(Code { value: value.clone(), label: label.clone() }));
        }
    }

    fn topic(&mut self, index: usize) {
        let before = self.phrases[..index].iter().rfind(|it| !matches!(it.kind, Kind::Punctuation));
        let goes_on = |cue: &Cue| {
            matches!(cue, Cue::Names | Cue::Measure(_) | Cue::OverAllTests | Cue::InEachTest)
        };
        let has_a_subject = before
            .is_some_and(|it| matches!(it.kind, Kind::Chains(_)) || it.cues().iter().any(goes_on));
        // In "the length of each word is", the measure stands before the noun.
        let has_a_measure = self.subject.measure != Measure::Value && !self.subject.is_complete;
        if !has_a_subject && !has_a_measure {
            self.start_anew();
            self.subject.noun = self.words_before(index);
        }
        (self.subject.is_complete, self.subject.is_sure) = (true, true);
    }

    fn measure(&mut self, measure: Measure, found: &Match, index: usize) {
        // "… in absolute value" comes after its limit.
        if measure != Measure::Absolute {
            self.settle();
        }
        if measure == Measure::Count {
            self.subject = Subject { noun: self.words_before(index), ..Subject::default() };
        }
        if self.subject.measure != measure {
            self.subject.terms.clear();
        }
        self.subject.terms.extend(found.terms.iter().cloned());
        self.sentence.names.extend(found.terms.iter().flat_map(|term| term.expr.names()));
        if !found.names.is_empty() {
            (self.subject.names, self.subject.is_sure) = (found.names.clone(), true);
        }
        if !found.values.is_empty() {
            self.subject.values.clone_from(&found.values);
        }
        (self.subject.measure, self.subject.is_complete) = (measure, false);
    }

    /// "All cells on the border are walls". The value is the one thing that the clause lists after
    /// the places, or else the code that its last words are the label of.
    fn find_places(&mut self) {
        let is_insistent = self.sentence.is_a_rule || self.has(Cue::Hint) || self.has(Cue::All);
        let place_in = |index: usize| match &self.phrases[index].kind {
            Kind::Row(row, found) => match row.cues[..] {
                [Cue::Place(place)] => Some((index, place, found.bounds.clone())),
                _ => None,
            },
            _ => None,
        };
        let places: Vec<(usize, Place, Vec<Term>)> =
            (0..self.phrases.len()).filter_map(place_in).collect();
        let Some(&(last, ..)) = places.last().filter(|_| is_insistent) else { return };
        let clause = self.phrases[last].clause;
        let rest = last + 1..self.phrases.partition_point(|it| it.clause <= clause);
        let listed = self.phrases[rest.clone()].iter().flat_map(|phrase| match &phrase.kind {
            Kind::Row(_, found) => &found.values[..],
            _ => &[],
        });
        let value = match &Vec::from_iter(listed)[..] {
            [] => self.code_for(self.words_before(rest.end)),
            [only] => Some(only.to_string()),
            _ => None,
        };
        if let Some(value) = value.filter(|_| !self.is_taken_back(last)) {
            self.leftovers.retain(|&it| self.phrases[it].clause != clause);
            for (index, place, at) in places {
                self.leftovers.remove(&index);
                self.claim(Claim::Cells { place, at, value: value.clone() }, index);
            }
        }
    }

    /// The one value whose label has these words, or else their last ones.
    pub fn code_for(&self, words: Range<usize>) -> Option<String> {
        let words = Vec::from_iter(self.text_of(words).split(' '));
        (0..words.len()).find_map(|start| self.code_called(&words[start..].join(" ")))
    }

    pub fn code_called(&self, noun: &str) -> Option<String> {
        let ending = Language::list("noun endings").find_map(|it| noun.strip_suffix(it));
        let noun = Some(ending.unwrap_or(noun)).filter(|it| !it.is_empty())?;
        let codes = self.codes.iter().chain(self.sentence.codes());
        let mut values =
            BTreeSet::from_iter(codes.filter(|it| it.label.contains(noun)).map(|it| &it.value));
        values.pop_first().filter(|_| values.is_empty()).cloned()
    }

    fn words_before(&self, index: usize) -> Range<usize> {
        index - self.phrases[..index].iter().rev().take_while(|it| is_plain(it)).count()..index
    }

    /// A label may stand in brackets.
    fn words_after(&self, index: usize) -> Range<usize> {
        let is_a_bracket = self.text_of(index + 1..self.phrases.len().min(index + 2)) == "(";
        let start = index + 1 + usize::from(is_a_bracket);
        start..start + self.phrases[start..].iter().take_while(|it| is_plain(it)).count()
    }

    pub fn text_of(&self, phrases: Range<usize>) -> &str {
        let phrases = &self.phrases[phrases];
        let ends = phrases.first().zip(phrases.last());
        ends.map_or("", |(first, last)| &self.sentence.text[first.span.start..last.span.end])
    }
}

/// Whether it can be part of a noun or a label.
fn is_plain(phrase: &Phrase) -> bool {
    let plain = [Cue::Filler, Cue::Topic, Cue::All, Cue::Negation, Cue::Permission, Cue::Word];
    match phrase.kind {
        Kind::Row(row, _) => row.cues.iter().all(|cue| plain.contains(cue)),
        _ => matches!(phrase.kind, Kind::OtherWord),
    }
}
