//! What the limits on a subject claim: bounds, a sum, a count of cells or a remainder.

use super::Claim;
use super::reader::Reader;
use crate::expr::Expr;
use crate::guess::statement::formula::{Chain, Term};
use crate::guess::statement::language::{Cue, Limit, Measure};
use crate::guess::statement::pattern::Match;
use crate::guess::statement::phrases::Kind;

type Limits = Vec<(Limit, Term)>;

impl Reader<'_> {
    pub(super) fn limit(&mut self, limit: Limit, found: &Match, index: usize) {
        let clause = self.phrases[index].clause;
        // In "at most 10 springs", the 10 counts something that is no value of the input.
        let counts_things = self.subject.measure == Measure::Value
            && !matches!(limit, Limit::Kind | Limit::MultipleOf | Limit::Odd)
            && self.phrases.get(index + 1).is_some_and(|next| {
                matches!(next.kind, Kind::OtherWord)
                    && self.text_of(index + 1..index + 2).is_ascii()
            });
        self.subject.is_complete = true;
        match (limit, &found.bounds[..]) {
            _ if counts_things => drop(self.leftovers.insert(index)),
            // "An edge between u and v" has no bounds in it.
            (Limit::Between, [low, _]) if low.name().is_some() && !self.subject.is_sure => {}
            (Limit::Between, [low, high]) => {
                self.waiting.push((Limit::AtLeast, low.clone(), clause));
                self.waiting.push((Limit::AtMost, high.clone(), clause));
            }
            (Limit::OrZero, _) => {
                self.waiting.retain(|(limit, ..)| *limit != Limit::Kind);
                self.waiting.push((Limit::Kind, Expr::Constant(0).into(), clause));
            }
            (_, bounds) => {
                self.waiting.extend(bounds.first().map(|it| (limit, it.clone(), clause)))
            }
        }
    }

    /// Turns the limits that wait into claims about the subject.
    pub(super) fn settle(&mut self) {
        let (waiting, known) = (std::mem::take(&mut self.waiting), self.sentence.claims.len());
        let all = waiting.iter().map(|(limit, bound, _)| (*limit, bound.clone()));
        let (divisors, mut limits): (Limits, Limits) =
            all.partition(|(limit, _)| matches!(limit, Limit::MultipleOf | Limit::Odd));
        divisors.iter().for_each(|(limit, divisor)| self.remainder(*limit, divisor));

        let is_upper = |limit| matches!(limit, Limit::AtMost | Limit::Below | Limit::Exactly);
        let has_an_upper = limits.iter().any(|&(limit, _)| is_upper(limit));
        let (measure, is_named) = (self.subject.measure, !self.subject.names.is_empty());
        // "A positive integer" alone says nothing unless it is sure which one is meant.
        let is_of_a_value = matches!(measure, Measure::Value | Measure::Count);
        if !is_of_a_value || !(has_an_upper || is_named && self.subject.is_sure) {
            limits.retain(|(limit, _)| *limit != Limit::Kind);
        }
        let cells = self.cell_values();
        match measure {
            _ if limits.is_empty() => {}
            Measure::Total | Measure::TotalLength => self.sum(&limits),
            Measure::Count | Measure::Occurrences if !cells.is_empty() => {
                let is_counted =
                    |it: &usize| waiting.iter().any(|limit| limit.2 == self.phrases[*it].clause);
                self.leftovers.retain(|it| !is_counted(it));
                let count = |value| Claim::Count { value, limits: limits.clone() };
                self.sentence.claims.extend(cells.into_iter().map(count));
            }
            Measure::Occurrences => self.sentence.is_unread |= self.sentence.is_a_rule,
            _ if is_named => self.bounds(limits),
            Measure::Value | Measure::Count
                if !has_an_upper || self.has(Cue::Promise) && !self.has(Cue::All) =>
            {
                self.sentence.is_unread = true;
            }
            _ => self.bounds(limits),
        }
        if self.sentence.claims.len() > known {
            self.claimed.extend(waiting.iter().map(|&(.., clause)| clause));
            self.leftovers.retain(|it| !self.subject.noun.contains(it));
        }
    }

    /// The values of cells that the subject is, or is the label of.
    fn cell_values(&self) -> Vec<String> {
        let names = self.subject.names.iter().map(|&name| &self.names[name].text);
        let letters =
            names.filter(|it| it.len() == 1 && self.subject.measure == Measure::Occurrences);
        let value = |text: &String| {
            let is_a_value = text.len() == 1 || text.parse::<i128>().is_ok();
            if is_a_value { Some(text.clone()) } else { self.code_called(text) }
        };
        match &self.subject.values[..] {
            [] if self.subject.names.is_empty() => {
                Vec::from_iter(self.code_for(self.subject.noun.clone()))
            }
            [] => letters.cloned().collect(),
            values => values.iter().map(value).collect::<Option<_>>().unwrap_or_default(),
        }
    }

    fn remainder(&mut self, limit: Limit, divisor: &Term) {
        let is_of_the_total = self.subject.measure == Measure::Total;
        let names = match self.subject.measure {
            Measure::Value if self.subject.is_sure => self.subject.names.clone(),
            Measure::Total => self.subject.terms.iter().filter_map(Term::name).collect(),
            _ => Vec::new(),
        };
        let divisor = divisor.expr.value(&[]).filter(|&it| it > 0 && !names.is_empty());
        let Some(divisor) = divisor else { return self.sentence.is_unread = true };
        let rest = i128::from(limit == Limit::Odd);
        let claim = |name| Claim::Remainder { name, is_of_the_total, divisor, rest };
        self.sentence.claims.extend(names.into_iter().map(claim));
    }

    fn sum(&mut self, limits: &Limits) {
        let terms = Vec::from_iter(self.subject.terms.drain(..).map(|term| term.expr));
        let is_of_something = !terms.is_empty() || self.subject.measure == Measure::TotalLength;
        let bound = match &limits[..] {
            [(Limit::AtMost, bound)] | [(Limit::AtLeast, _), (Limit::AtMost, bound)] => {
                bound.expr.value(&[])
            }
            _ => None,
        };
        self.sentence.is_a_rule = true;
        let is_over_all_tests = self.has(Cue::OverAllTests);
        match bound.filter(|_| is_of_something && (is_over_all_tests || !self.has(Cue::InEachTest)))
        {
            Some(bound) => {
                self.sentence.claims.push(Claim::Sum { terms, bound, is_over_all_tests })
            }
            None => self.sentence.is_unread = true,
        }
    }

    /// A subject with no name gets one, which `owners` or `align` has to find a place for.
    fn bounds(&mut self, mut limits: Limits) {
        let measure = self.subject.measure;
        if measure == Measure::Length {
            self.sentence.claims.push(Claim::Word(None));
            if limits.iter().all(|(limit, _)| matches!(limit, Limit::AtMost | Limit::Below)) {
                limits.push((Limit::AtLeast, Expr::Constant(1).into()));
            }
        }
        if self.subject.names.is_empty() || measure == Measure::NumberOfTests {
            let noun =
                self.text_of(self.subject.noun.clone()).rsplit(' ').next().unwrap_or("").to_owned();
            let name = self.names.nameless(measure, &noun, self.has(Cue::All));
            self.subject.names = vec![name];
            self.sentence.names.push(name);
        }
        let has_bars = matches!(measure, Measure::Length | Measure::Absolute);
        let term = |&name| Term { expr: Expr::Name(name), has_bars };
        let subject = Vec::from_iter(self.subject.names.iter().map(term));
        for (limit, bound) in limits {
            let (subject, bound) = (subject.clone(), vec![bound]);
            let (lists, sign) = match limit {
                Limit::Above => (vec![bound, subject], '<'),
                Limit::AtMost => (vec![subject, bound], '≤'),
                Limit::Below => (vec![subject, bound], '<'),
                Limit::Exactly => (vec![subject, bound], '='),
                _ => (vec![bound, subject], '≤'),
            };
            self.sentence.claims.push(Claim::Chain(Chain { lists, signs: vec![sign] }));
        }
    }
}
