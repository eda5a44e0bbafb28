//! Every row of every table is held to its example.

use super::spelling::{SPELLINGS, Spelling, unescaped};
use super::*;

#[test]
fn the_example_of_each_phrase_fires_its_own_row() {
    let mut silent = Vec::new();
    for language in Language::all() {
        for row in &language.rows {
            let lexemes = [Lexer::new(None, &[&row.example.to_owned()]).lexemes(row.example)];
            let names = &Names::in_sentences(&lexemes).unwrap();
            let found = phrases::of(Parser { lexemes: &lexemes[0], names, at: 0 }, language);
            let is_it = |it: &Phrase| matches!(it.kind, phrases::Kind::Row(fired, _) if std::ptr::eq(fired, row));
            silent.extend((!found.iter().any(is_it)).then_some(row.example));
        }
    }
    assert!(silent.is_empty(), "{silent:#?}");
}

#[test]
fn each_spelling_turns_its_example_into_its_result() {
    let result = |row: &Spelling| {
        let (before, wanted) = row.example.split_once(" → ").unwrap();
        let after = row.apply(unescaped(before));
        (after != unescaped(wanted)).then_some((row.example, after))
    };
    assert_eq!(Vec::from_iter(SPELLINGS.iter().filter_map(result)), []);
}
