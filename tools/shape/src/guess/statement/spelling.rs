//! Bringing the many ways to write a formula into one, by the table in `spellings.txt`.

use std::sync::LazyLock;

use regex_lite::Regex;

/// An index may have an index, and a number several groups of digits. None needs more rounds.
const MOST_ROUNDS: usize = 6;

pub static SPELLINGS: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    let (mut spellings, mut group) = (Vec::new(), "");
    let lines = include_str!("spellings.txt").lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with("# ")) {
        let Some((pattern, rest)) = line.split_once(" =>") else {
            group = line.trim_matches(['[', ']']);
            continue;
        };
        let (replacement, _example) = rest.split_once(" :: ").expect("a row has an example");
        let (repeats, replacement) =
            (replacement.starts_with('>'), replacement.trim_start_matches('>'));
        spellings.push(Spelling {
            group,
            pattern: Regex::new(pattern).expect("the table is our own"),
            replacement: unescaped(replacement.trim_start()),
            rounds: if repeats { MOST_ROUNDS } else { 1 },
            #[cfg(test)]
            example: _example,
        });
    }
    spellings
});

pub struct Spelling {
    group: &'static str,
    pattern: Regex,
    replacement: String,
    rounds: usize,
    #[cfg(test)]
    pub example: &'static str,
}

pub fn unescaped(text: &str) -> String {
    text.replace('⏎', "\n").replace('␣', " ")
}

impl Spelling {
    pub fn apply(&self, mut text: String) -> String {
        for _ in 0..self.rounds {
            match self.pattern.replace_all(&text, &self.replacement) {
                new if new == text => break,
                new => text = new.into_owned(),
            }
        }
        text
    }
}

/// `text` after each row of `group`, in turn.
pub fn apply(group: &str, text: String) -> String {
    let rows = SPELLINGS.iter().filter(|row| row.group == group);
    rows.fold(text, |text, row| row.apply(text))
}
