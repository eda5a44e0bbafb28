//! Comparing an output with the one right answer.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text;

/// testlib adds this, so that an error of exactly the tolerance passes though floats are inexact.
const SLACK: f64 = 1e-15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Comparison {
    /// Line by line, without the whitespace at the ends of lines and of the output.
    #[default]
    Lines,
    Tokens,
    /// Tokens, in any ASCII letter case.
    Caseless,
    /// Tokens, with numbers equal within this absolute or relative error.
    Float(f64),
}

impl FromStr for Comparison {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let tolerance =
            || word.parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0);
        match word {
            "lines" => Ok(Comparison::Lines),
            "tokens" => Ok(Comparison::Tokens),
            "caseless" => Ok(Comparison::Caseless),
            _ => tolerance()
                .map(Comparison::Float)
                .ok_or("expected lines, tokens, caseless or a tolerance such as 1e-6"),
        }
    }
}

/// As the setting is written, and the option.
impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = match self {
            Comparison::Lines => "lines",
            Comparison::Tokens => "tokens",
            Comparison::Caseless => "caseless",
            Comparison::Float(error) => {
                return write!(
                    out,
                    "`compare = {{ float = {error:e} }}` in Cargo.toml or --compare {error:e}"
                );
            }
        };
        write!(out, "`compare = \"{word}\"` in Cargo.toml or --compare {word}")
    }
}

impl Comparison {
    /// What is wrong with `output`, a line at a time, if anything is.
    pub fn mistake(self, expected: &str, output: &str) -> Option<Vec<String>> {
        let mut details = self.difference(expected, output)?;
        // Two large whole numbers are relatively close too, but no judge takes one for the other.
        let has_fractions = expected.contains('.') || output.contains('.');
        let floats =
            [1e-9, 1e-6, 1e-4].map(Comparison::Float).into_iter().filter(|_| has_fractions);
        let mut looser = [Comparison::Tokens, Comparison::Caseless].into_iter().chain(floats);
        let accepting = looser.find(|other| other.difference(expected, output).is_none());
        details.extend(
            accepting.map(|other| format!("if the statement allows it, {other} would accept this")),
        );
        Some(details)
    }

    fn difference(self, expected: &str, output: &str) -> Option<Vec<String>> {
        let [left, right] = [expected, output].map(str::split_ascii_whitespace);
        match self {
            Comparison::Lines => first_difference("line", lines(expected), lines(output), str::eq),
            Comparison::Tokens => first_difference("token", left, right, str::eq),
            Comparison::Caseless => {
                first_difference("token", left, right, str::eq_ignore_ascii_case)
            }
            Comparison::Float(error) => {
                first_difference("token", left, right, |a, b| a == b || is_close(a, b, error))
            }
        }
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_ascii_end().lines().map(str::trim_ascii_end)
}

fn is_close(expected: &str, found: &str, tolerance: f64) -> bool {
    let number = |token: &str| token.parse::<f64>().ok().filter(|value| value.is_finite());
    number(expected).zip(number(found)).is_some_and(|(expected, found)| {
        (expected - found).abs() <= (tolerance + SLACK) * expected.abs().max(1.0)
    })
}

fn first_difference<'a>(
    unit: &str,
    mut expected: impl Iterator<Item = &'a str>,
    mut found: impl Iterator<Item = &'a str>,
    equal: impl Fn(&str, &str) -> bool,
) -> Option<Vec<String>> {
    let pairs = (1..).map(|number| (number, expected.next(), found.next()));
    let (number, expected, found) = pairs
        .take_while(|(_, expected, found)| expected.or(*found).is_some())
        .find(|(_, expected, found)| {
            !expected.zip(*found).is_some_and(|(expected, found)| equal(expected, found))
        })?;

    let [left, right] = [expected, found].map(|part| part.unwrap_or_default().chars());
    let column = left.zip(right).take_while(|(a, b)| a == b).count();
    let show = |part: Option<&str>| {
        part.map_or("the end of the output".to_owned(), |part| {
            format!("\"{}\"", text::around(part, column))
        })
    };
    Some(vec![
        format!("{unit} {number}, column {}", column + 1),
        format!("- expected {}", show(expected)),
        format!("+ found    {}", show(found)),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mistake(comparison: &Comparison, expected: &str, output: &str) -> Option<String> {
        comparison.mistake(expected, output).map(|lines| lines.join("|"))
    }

    #[test]
    fn lines_ignore_only_trailing_whitespace() {
        assert_eq!(mistake(&Comparison::Lines, "1 2\n3\n", "1 2 \r\n3\n\n"), None);
        for wrong in
            ["1  2\n3", " 1 2\n3", "1 2 3", "1 2\n\n3", "1 2", "1 2\n3\n4", "1 2\u{a0}\n3", ""]
        {
            assert!(mistake(&Comparison::Lines, "1 2\n3\n", wrong).is_some(), "{wrong:?}");
        }
    }

    #[test]
    fn the_first_difference_is_shown() {
        let shown = mistake(&Comparison::Lines, "a\nb c\n", "a\nb\tc\nd").unwrap();
        assert_eq!(shown, r#"line 2, column 2|- expected "b c"|+ found    "b\tc""#);
    }

    #[test]
    fn tokens_ignore_layout_but_not_count() {
        assert_eq!(mistake(&Comparison::Tokens, "1 2\n3", " 1\n2   3 "), None);
        assert!(mistake(&Comparison::Tokens, "1 2", "1 2 3").unwrap().contains("expected the end"));
    }

    #[test]
    fn an_error_of_exactly_the_tolerance_passes() {
        assert_eq!(mistake(&Comparison::Float(1e-6), "0.500000", "0.500001"), None);
        assert!(mistake(&Comparison::Float(1e-6), "0.499999", "0.500001").is_some());
    }

    #[test]
    fn a_near_miss_names_the_setting_that_would_accept_it() {
        let hint = |expected, output| {
            mistake(&Comparison::Lines, expected, output)
                .unwrap()
                .split('`')
                .nth(1)
                .map(str::to_owned)
        };
        assert_eq!(hint("1 2", "1\n2").unwrap(), r#"compare = "tokens""#);
        assert_eq!(hint("YES", "Yes").unwrap(), r#"compare = "caseless""#);
        assert_eq!(hint("0.3333333", "0.33333333333").unwrap(), "compare = { float = 1e-6 }");
        assert_eq!(hint("1000000007", "1000000008"), None);
    }

    #[test]
    fn floats_may_be_off_absolutely_or_relatively() {
        let float = Comparison::Float(1e-6);
        assert_eq!(mistake(&float, "yes 0 1000000000", "yes 0.0000009 1000000900"), None);
        for wrong in ["0.000002", "nan", "inf", "zero"] {
            assert!(mistake(&float, "0", wrong).is_some(), "{wrong}");
        }
    }
}
