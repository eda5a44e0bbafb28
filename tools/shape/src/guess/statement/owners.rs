//! Whose bound it is, where a sentence gives a bound and no name.
//!
//! After "the first line has N and K", the sentence "both are at most 100" is about N and K. A bound
//! for which no name is found stays nameless, and `align` places it by its order.

use super::language::Measure;
use super::{Claim, NameId, Statement, Term};
use crate::expr::Expr;

impl Statement {
    pub(super) fn has_upper_bound(&self, name: NameId) -> bool {
        let mut chains = self.sentences.iter().flat_map(|sentence| sentence.chains());
        chains.any(|chain| chain.bounds_from_above(name))
    }

    pub(super) fn find_owners(&mut self) {
        for index in 0..self.sentences.len() {
            let mut nameless = self.sentences[index].names.clone();
            nameless.retain(|&name| self.names[name].is_nameless());
            for name in nameless {
                let owners = self.owners(name, index);
                if !owners.is_empty() {
                    self.hand_over(name, &owners, index);
                }
            }
        }
    }

    fn owners(&self, nameless: NameId, sentence: usize) -> Vec<NameId> {
        let described = &self.names[nameless];
        let is_free = |&name: &NameId| {
            let known = &self.names[name];
            !known.is_nameless() && !known.is_an_index() && !self.has_upper_bound(name)
        };
        let free_in = |index: usize| {
            let mut names = self.sentences[index].names.clone();
            names.retain(is_free);
            names.sort_unstable();
            names.dedup();
            names
        };
        if described.measure == Measure::NumberOfTests {
            let about_tests =
                (0..self.sentences.len()).filter(|&it| self.sentences[it].is_about_tests());
            return Vec::from_iter(about_tests.flat_map(free_in).next());
        }
        // In Korean a noun may have a particle after it.
        let has_the_noun = |name: &NameId| {
            let own = described.nouns.first();
            self.names[*name]
                .nouns
                .iter()
                .any(|noun| own.is_some_and(|own| noun.starts_with(own) && !noun.is_empty()))
        };
        let namesakes = Vec::from_iter((0..self.names.len()).filter(is_free).filter(has_the_noun));
        if !namesakes.is_empty() {
            return namesakes;
        }
        let brings_up_names = |&index: &usize| {
            self.sentences[index].names.iter().any(|&name| !self.names[name].is_nameless())
        };
        let latest = (sentence.saturating_sub(1)..=sentence).rfind(brings_up_names);
        let mut free = latest.map_or(Vec::new(), free_in);
        free.retain(|&name| !self.names[name].is_a_count || described.is_for_all);
        let is_a_word = |name: &NameId| {
            self.sentences.iter().any(|it| it.is_about_words() && it.names.contains(name))
        };
        free.retain(|name| described.measure != Measure::Length || is_a_word(name));
        let is_clear =
            free.len() == 1 || described.is_for_all || described.measure == Measure::Length;
        if is_clear { free } else { Vec::new() }
    }

    fn hand_over(&mut self, nameless: NameId, owners: &[NameId], sentence: usize) {
        let sentence = &mut self.sentences[sentence];
        sentence.names.retain(|&name| name != nameless);
        sentence.names.extend(owners);
        for claim in &mut sentence.claims {
            let Claim::Chain(chain) = claim else { continue };
            for list in &mut chain.lists {
                if let [ref only] = list[..]
                    && only.name() == Some(nameless)
                {
                    let term = |&owner| Term { expr: Expr::Name(owner), ..only.clone() };
                    *list = owners.iter().map(term).collect();
                }
            }
        }
    }
}
