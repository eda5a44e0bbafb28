//! What a statement says about the input: its names in order, and the claims of each sentence.
//!
//! `page` brings the paste into one notation and cuts it into sentences, and `lex` cuts those into
//! tokens. `phrases` finds the formulas and the rows of a `language` in them, and `claims` puts those
//! together. Nothing here knows the samples.

mod answers;
mod claims;
mod formula;
mod language;
mod lex;
mod names;
mod owners;
mod page;
mod pattern;
mod phrases;
mod spelling;
#[cfg(test)]
mod tests;
mod twins;

use std::collections::BTreeSet;

pub use answers::Answers;
pub use claims::{Claim, Sentence};
use formula::Parser;
pub use formula::{Chain, Term};
pub use language::{Class, Limit, Measure, Place, Rule};
use language::{Cue, Language};
use lex::{Lexeme, Lexer, Token};
pub use names::NameId;
use names::Names;
use page::Page;
use phrases::Phrase;

/// A whole page has a tenth of that.
pub const MOST_BYTES: usize = 1 << 20;

#[derive(Debug, Default)]
pub struct Statement {
    pub names: Names,
    pub sentences: Vec<Sentence>,
    /// The names as the input section brings them up. One may stand twice, as in `x y x y`.
    pub order: Vec<NameId>,
    /// Lines such as `2 l r`, which give one kind of query.
    pub queries: Vec<(String, Vec<NameId>)>,
    /// Whether it has a heading for the input, as every real statement does.
    pub has_headings: bool,
    /// Whether it has a list of constraints, which then holds all of them.
    pub lists_constraints: bool,
    /// The flattened numbers, each with how it was read.
    pub powers: BTreeSet<String>,
    pub is_flattened: bool,
    has_kana: bool,
}

impl Statement {
    pub fn read(text: &str) -> Result<Statement, String> {
        if text.len() > MOST_BYTES {
            return Err(format!("it is over {} MiB", MOST_BYTES >> 20));
        }
        let page = Page::read(text)?;
        let texts = Vec::from_iter(page.input.iter().chain(&page.constraints));
        let mut lexer = Lexer::new(page.flattening, &texts);
        let lexemes = Vec::from_iter(texts.iter().map(|text| lexer.lexemes(text)));
        let mut statement = Statement {
            names: Names::in_sentences(&lexemes)?,
            has_headings: page.has_headings,
            lists_constraints: !page.constraints.is_empty(),
            is_flattened: page.flattening.is_some(),
            has_kana: Language::has_kana(text),
            ..Statement::default()
        };
        for (index, (text, lexemes)) in texts.iter().zip(&lexemes).enumerate() {
            let (phrases, is_a_constraint) =
                (statement.phrases(text, lexemes), index >= page.input.len());
            let codes =
                Vec::from_iter(statement.sentences.iter().flat_map(Sentence::codes).cloned());
            let sentence =
                claims::read(text, &phrases, is_a_constraint, &mut statement.names, &codes);
            statement.names.ensure_few()?;
            statement.sentences.push(sentence);
            if !is_a_constraint {
                statement.note_query(lexemes);
            }
        }
        statement.add_bounds_from(&page.story, &mut lexer);
        statement.add_promises_from(&page.output, &mut lexer);
        statement.find_owners();
        statement.put_in_order(&lexemes[..page.input.len()]);
        statement.powers = lexer.powers;
        Ok(statement)
    }

    fn phrases(&self, text: &str, lexemes: &[Lexeme]) -> Vec<Phrase> {
        let parser = Parser { lexemes, names: &self.names, at: 0 };
        phrases::of(parser, Language::of(text, self.has_kana))
    }

    /// Some sites give a bound where the story brings the name up. Only formulas are taken from
    /// there, and only for names that have no bound yet. SWEA counts the tests in its time limit.
    fn add_bounds_from(&mut self, story: &[String], lexer: &mut Lexer) {
        let open =
            Vec::from_iter((0..self.names.len()).filter(|&name| !self.has_upper_bound(name)));
        for text in story.iter().filter(|_| !open.is_empty()) {
            let mut own_lexer = lexer.clone();
            let mut phrases = self.phrases(text, &own_lexer.lexemes(text));
            phrases.retain_mut(|phrase| match &mut phrase.kind {
                phrases::Kind::Chains(chains) => {
                    chains.retain(|chain| chain.is_a_range_of(|name| open.contains(&name)));
                    !chains.is_empty()
                }
                _ => phrase.cues().starts_with(&[Cue::Measure(Measure::NumberOfTests)]),
            });
            let sentence = claims::read(text, &phrases, false, &mut self.names, &[]);
            if sentence.chains().next().is_some() {
                self.sentences.push(sentence);
                *lexer = own_lexer;
            }
        }
    }

    /// Baekjoon often promises something about the input where it describes the output.
    fn add_promises_from(&mut self, output: &[String], lexer: &mut Lexer) {
        for text in output {
            let phrases = self.phrases(text, &lexer.clone().lexemes(text));
            if phrases.iter().any(|phrase| phrase.has(Cue::Promise)) {
                let text = text.clone();
                self.sentences.push(Sentence { text, is_unread: true, ..Sentence::default() });
            }
        }
    }

    /// `input` has the tokens of the first sentences, which are those of the input section.
    fn put_in_order(&mut self, input: &[Vec<Lexeme>]) {
        for (index, sentence) in self.sentences.iter().enumerate() {
            let mut new = sentence.names.clone();
            // "Each line has two integers a and b" may be said of the edges, and then of the queries.
            let is_said_again = sentence.lists_a_line
                && index < input.len()
                && new.len() > 1
                && new.iter().all(|&name| {
                    self.order.contains(&name)
                        && !self.names[name].is_a_count
                        && !self.names[name].is_indexed
                });
            new.retain(|name| is_said_again || !self.order.contains(name));
            // A line `:` that stands for more such lines may have been joined to this one.
            let is_a_name = |it: &Lexeme| matches!(it.token, Token::Name { .. } | Token::Sign(':'));
            if input.get(index).is_some_and(|line| line.iter().all(is_a_name)) {
                new.dedup();
            } else {
                let mut seen = BTreeSet::new();
                new.retain(|&name| seen.insert(name));
            }
            new.iter().for_each(|&name| self.names[name].is_in_the_input = index < input.len());
            self.order.extend(new);
        }
    }

    fn note_query(&mut self, lexemes: &[Lexeme]) {
        let is_a_quote = |it: &Lexeme| matches!(it.token, Token::Sign('`' | '"' | '\'' | '('));
        let at = lexemes.iter().take_while(|it| is_a_quote(it)).count();
        let tag = match lexemes.get(at).map(|it| &it.token) {
            Some(Token::Number(tag @ 0..=9)) => tag.to_string(),
            Some(Token::Sign(tag @ ('+' | '-' | '?' | '!'))) => tag.to_string(),
            Some(Token::Quoted) => lexemes[at].text.to_owned(),
            _ => return,
        };
        let mut parser = Parser { lexemes, names: &self.names, at: at + 1 };
        let names = std::iter::from_fn(|| parser.name()?.first().copied()).collect();
        self.queries.push((tag, names));
    }
}
