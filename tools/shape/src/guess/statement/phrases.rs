//! Cutting a sentence into formulas, known phrases and other words.
//!
//! At each token the longest formula or row wins, and reading goes on after it. So no row ever sees
//! what another has made.

use std::ops::Range;

use super::formula::{Chain, Parser};
use super::language::{Cue, Language, Row};
use super::lex::Token;
use super::pattern::Match;

pub struct Phrase {
    pub kind: Kind,
    /// Its bytes in the sentence.
    pub span: Range<usize>,
    /// How many clauses have ended before it: at a comma, a semicolon, or an ending of a verb.
    pub clause: usize,
}

pub enum Kind {
    Chains(Vec<Chain>),
    Row(&'static Row, Match),
    /// A word or a number that no row knows.
    OtherWord,
    /// The sign of a formula that could not be read.
    OtherFormula,
    Punctuation,
}

impl Phrase {
    pub fn cues(&self) -> &'static [Cue] {
        if let Kind::Row(row, _) = self.kind { &row.cues } else { &[] }
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.cues().contains(&cue)
    }
}

pub fn of(mut sentence: Parser, language: &'static Language) -> Vec<Phrase> {
    let (lexemes, mut phrases, mut clause) = (sentence.lexemes, Vec::new(), 0);
    while let Some(first) = lexemes.get(sentence.at) {
        let (start, row) = (sentence.at, language.longest_row(&sentence));
        // In `f(x) + n ≤ 9`, a chain that starts at `n` would say something else than the whole.
        let follows_a_sign = start > 0
            && matches!(lexemes[start - 1].token, Token::Sign(sign) if "+*/^\\∑∏⊕-".contains(sign));
        let chains = if follows_a_sign { None } else { sentence.chains() };
        let (kind, end) = match (chains, row) {
            (Some(chains), row) if row.as_ref().is_none_or(|(_, it)| it.end < sentence.at) => {
                (Kind::Chains(chains), sentence.at)
            }
            (_, Some((row, found))) => {
                let end = found.end;
                (Kind::Row(row, found), end)
            }
            _ => match first.token {
                Token::Sign('≤' | '<' | '≥' | '≠' | '∈' | '∑' | '∏') => {
                    (Kind::OtherFormula, start + 1)
                }
                Token::Sign(sign) => {
                    clause += usize::from(matches!(sign, ',' | ';'));
                    (Kind::Punctuation, start + 1)
                }
                _ => (Kind::OtherWord, start + 1),
            },
        };
        phrases.push(Phrase { kind, span: first.span.start..lexemes[end - 1].span.end, clause });
        let is_a_gap = lexemes.get(end).is_some_and(|next| !next.is_glued);
        clause += usize::from(
            is_a_gap && Language::list("clause ends").any(|it| lexemes[end - 1].is(it)),
        );
        sentence.at = end;
    }
    phrases
}
