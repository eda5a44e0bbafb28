//! The tables of phrases, which keep the words of each language out of the code.
//!
//! A table has three kinds of line, and a test holds the example of each row to fire that row:
//!
//! ```text
//! <and> = (, [and]|and)                            a piece that later patterns may use
//! input: Input | Input Format                      a list of words, such as the headings
//! at most <x> => at-most :: n is at most 100       a row: a pattern, its cues and an example
//! ```

use std::sync::LazyLock;

use super::formula::Parser;
use super::pattern::{Match, Pattern};

/// The rows that every language has. They come after its own, and use its `<and>`.
const COMMON: &str = include_str!("languages/common.txt");
static ENGLISH: LazyLock<Language> =
    LazyLock::new(|| Language::parse(include_str!("languages/english.txt")));
static KOREAN: LazyLock<Language> =
    LazyLock::new(|| Language::parse(include_str!("languages/korean.txt")));
static JAPANESE: LazyLock<Language> =
    LazyLock::new(|| Language::parse(include_str!("languages/japanese.txt")));
static CHINESE: LazyLock<Language> =
    LazyLock::new(|| Language::parse(include_str!("languages/chinese.txt")));

/// What a phrase does in its sentence. `claims` puts the cues of a sentence together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    /// The names that what follows is about.
    Names,
    /// Some numbers or letters, of which nothing is said yet.
    Values,
    /// What came just before is the subject, as before "is".
    Topic,
    /// The subject is every value, or each of several.
    All,
    Measure(Measure),
    /// The name counts lines or values.
    Counts,
    CountsLines,
    /// The cells that a value after it is said to be in.
    Place(Place),
    Limit(Limit),
    /// The subject is one of the values, or consists of them.
    OneOf,
    /// The words after the values, or those before them, say what they stand for.
    CodeThenLabel,
    LabelThenCode,
    Rule(Rule),
    Word,
    Letters(Class),
    /// The input has several tests.
    Tests,
    /// No count says how many.
    OpenEnded,
    OverAllTests,
    InEachTest,
    /// The sentence is a rule, wherever it stands.
    Promise,
    /// The sentence is a rule unless it yields a claim.
    Hint,
    Negation,
    /// It allows something, and so rules nothing out.
    Permission,
    Condition,
    Alternative,
    /// It holds only for a part of the tests.
    Subtask,
    /// It says what a line holds.
    Layout,
    /// The names that follow are the values of a line.
    Listing,
    /// It says what a value means, or gives advice.
    Explains,
    Filler,
    Leeway(Leeway),
}

/// What an output is allowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leeway {
    Error,
    Absolute,
    Relative,
    AnyCase,
    AnyAnswer,
}

/// What of the subject a limit is about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Measure {
    #[default]
    Value,
    Length,
    Absolute,
    Total,
    TotalLength,
    /// "The number of springs", which counts cells if a spring is a code, and else is a value.
    Count,
    /// How often the subject occurs, as in "exactly one S".
    Occurrences,
    NumberOfTests,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    AtLeast,
    Above,
    AtMost,
    Below,
    Exactly,
    Between,
    /// A lower bound that only a kind of number implies, as "positive integer" does.
    Kind,
    /// It takes back a [`Limit::Kind`], as in "a positive integer or 0".
    OrZero,
    MultipleOf,
    Odd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Border,
    Diagonal,
    FirstCell,
    LastCell,
    /// The bounds are its row and its column.
    Cell,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    Distinct,
    Sorted,
    Permutation,
    Tree,
    Connected,
    Simple,
    Directed,
    /// Pairs are the row and the column of a cell, and so no edges.
    Cells,
    /// No number starts with a 0, which holds unless one is read as a word.
    PlainNumbers,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Lower,
    Upper,
    Digit,
    /// One more beside a class, as in "small letters and `?`".
    Also(u8),
    /// Some letters that we cannot name, such as the first k.
    Unknown,
}

impl Cue {
    fn named(name: &str) -> Cue {
        match name {
            "names" => Cue::Names,
            "values" => Cue::Values,
            "topic" => Cue::Topic,
            "all" => Cue::All,
            "length" => Cue::Measure(Measure::Length),
            "absolute" => Cue::Measure(Measure::Absolute),
            "total" => Cue::Measure(Measure::Total),
            "total-length" => Cue::Measure(Measure::TotalLength),
            "count" => Cue::Measure(Measure::Count),
            "number-of-tests" => Cue::Measure(Measure::NumberOfTests),
            "occurrences" => Cue::Measure(Measure::Occurrences),
            "counts" => Cue::Counts,
            "counts-lines" => Cue::CountsLines,
            "border" => Cue::Place(Place::Border),
            "diagonal" => Cue::Place(Place::Diagonal),
            "first-cell" => Cue::Place(Place::FirstCell),
            "last-cell" => Cue::Place(Place::LastCell),
            "cell" => Cue::Place(Place::Cell),
            "multiple-of" => Cue::Limit(Limit::MultipleOf),
            "odd" => Cue::Limit(Limit::Odd),
            "open-ended" => Cue::OpenEnded,
            "alternative" => Cue::Alternative,
            "at-least" => Cue::Limit(Limit::AtLeast),
            "above" => Cue::Limit(Limit::Above),
            "at-most" => Cue::Limit(Limit::AtMost),
            "below" => Cue::Limit(Limit::Below),
            "exactly" => Cue::Limit(Limit::Exactly),
            "between" => Cue::Limit(Limit::Between),
            "kind" => Cue::Limit(Limit::Kind),
            "or-zero" => Cue::Limit(Limit::OrZero),
            "one-of" => Cue::OneOf,
            "code-label" => Cue::CodeThenLabel,
            "label-code" => Cue::LabelThenCode,
            "distinct" => Cue::Rule(Rule::Distinct),
            "sorted" => Cue::Rule(Rule::Sorted),
            "permutation" => Cue::Rule(Rule::Permutation),
            "tree" => Cue::Rule(Rule::Tree),
            "connected" => Cue::Rule(Rule::Connected),
            "simple" => Cue::Rule(Rule::Simple),
            "directed" => Cue::Rule(Rule::Directed),
            "cells" => Cue::Rule(Rule::Cells),
            "plain-numbers" => Cue::Rule(Rule::PlainNumbers),
            "word" => Cue::Word,
            "lower" => Cue::Letters(Class::Lower),
            "upper" => Cue::Letters(Class::Upper),
            "digit" => Cue::Letters(Class::Digit),
            "letters" => Cue::Letters(Class::Unknown),
            "tests" => Cue::Tests,
            "over-all-tests" => Cue::OverAllTests,
            "in-each-test" => Cue::InEachTest,
            "promise" => Cue::Promise,
            "hint" => Cue::Hint,
            "negation" => Cue::Negation,
            "permission" => Cue::Permission,
            "condition" => Cue::Condition,
            "subtask" => Cue::Subtask,
            "layout" => Cue::Layout,
            "listing" => Cue::Listing,
            "explains" => Cue::Explains,
            "filler" => Cue::Filler,
            "error" => Cue::Leeway(Leeway::Error),
            "absolute-error" => Cue::Leeway(Leeway::Absolute),
            "relative-error" => Cue::Leeway(Leeway::Relative),
            "any-case" => Cue::Leeway(Leeway::AnyCase),
            "any-answer" => Cue::Leeway(Leeway::AnyAnswer),
            _ => panic!("there is no cue `{name}`"),
        }
    }
}

#[derive(Default)]
pub struct Language {
    pub rows: Vec<Row>,
    lists: Vec<(&'static str, &'static str)>,
}

pub struct Row {
    pattern: Pattern,
    pub cues: Vec<Cue>,
    #[cfg(test)]
    pub example: &'static str,
}

impl Language {
    pub fn all() -> [&'static Language; 4] {
        [&ENGLISH, &KOREAN, &JAPANESE, &CHINESE]
    }

    /// The language of a sentence on that page. Han letters alone may be Japanese or Chinese.
    pub fn of(sentence: &str, page_has_kana: bool) -> &'static Language {
        match sentence {
            _ if sentence.contains(|it| ('가'..='힣').contains(&it)) => &KOREAN,
            _ if !sentence.contains(|it| ('ぁ'..='龥').contains(&it)) => &ENGLISH,
            _ if page_has_kana => &JAPANESE,
            _ => &CHINESE,
        }
    }

    pub fn has_kana(page: &str) -> bool {
        page.contains(|it| ('ぁ'..='ヿ').contains(&it))
    }

    /// The words that any language lists under `name`.
    pub fn list(name: &str) -> impl Iterator<Item = &'static str> {
        let lists = Self::all().into_iter().flat_map(|language| &language.lists);
        lists.filter(move |list| list.0 == name).flat_map(|(_, words)| words.split(" | "))
    }

    fn parse(own: &'static str) -> Language {
        let (mut language, mut pieces) = (Language::default(), Vec::new());
        let lines = own.lines().chain(COMMON.lines());
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with("# ")) {
            if let Some((pattern, rest)) = line.split_once(" => ") {
                let (cues, _example) = rest.split_once(" :: ").expect("a row has an example");
                language.rows.push(Row {
                    pattern: Pattern::parse(pattern, &pieces),
                    cues: cues.split(' ').map(Cue::named).collect(),
                    #[cfg(test)]
                    example: _example,
                });
            } else if line.starts_with('<') {
                let (name, pattern) = line.split_once(" = ").expect("a piece has a pattern");
                pieces.push((name, Pattern::parse(pattern, &pieces)));
            } else {
                language.lists.push(line.split_once(": ").expect("a list has a name"));
            }
        }
        language
    }

    /// The row with the longest match where `sentence` stands. Of equal ones, the first.
    pub fn longest_row(&self, sentence: &Parser) -> Option<(&Row, Match)> {
        let matches =
            self.rows.iter().filter_map(|row| Some((row, row.pattern.longest(sentence)?)));
        matches.rev().max_by_key(|(_, found)| found.end)
    }
}
