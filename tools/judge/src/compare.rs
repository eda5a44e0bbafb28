//! Deciding whether an output is right.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Deserialize;

use crate::cases::Case;
use crate::program::Program;
use crate::run::{End, Limits};
use crate::text;
use crate::verdict::run_on;

const CHECKER_LIMITS: Limits =
    Limits { time: Duration::from_secs(20), memory_kib: 2 << 20, stack_kib: 256 << 10 };

/// `compare` in `[package.metadata.judge]`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Comparison {
    /// Line by line, without the whitespace at the ends of lines and of the output.
    #[default]
    Lines,
    Tokens,
    /// Tokens, with numbers equal within this absolute or relative error.
    Float(f64),
    /// A testlib-style checker, run in the problem's folder.
    Checker(String),
}

impl Comparison {
    /// What is wrong with `output`, a line at a time, if anything is.
    pub fn mistake(&self, case: &Case, output: &str, folder: &Path) -> Result<Option<Vec<String>>> {
        let expected = &case.expected;
        Ok(match self {
            Comparison::Lines => first_difference("line", lines(expected), lines(output), str::eq),
            Comparison::Tokens => first_difference(
                "token",
                expected.split_ascii_whitespace(),
                output.split_ascii_whitespace(),
                str::eq,
            ),
            &Comparison::Float(tolerance) => {
                let equal = |expected: &str, found: &str| {
                    expected == found || is_close(expected, found, tolerance)
                };
                first_difference(
                    "token",
                    expected.split_ascii_whitespace(),
                    output.split_ascii_whitespace(),
                    equal,
                )
            }
            Comparison::Checker(checker) => ask(checker, case, output, folder)?,
        })
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_ascii_end().lines().map(str::trim_ascii_end)
}

fn is_close(expected: &str, found: &str, tolerance: f64) -> bool {
    let number = |token: &str| token.parse::<f64>().ok().filter(|value| value.is_finite());
    number(expected).zip(number(found)).is_some_and(|(expected, found)| {
        (expected - found).abs() <= tolerance * expected.abs().max(1.0)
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

fn ask(checker: &str, case: &Case, output: &str, folder: &Path) -> Result<Option<Vec<String>>> {
    let files = tempfile::tempdir()?;
    let mut checker = checker.parse::<Program>().map_err(anyhow::Error::msg)?.in_folder(folder);
    for (name, text) in [("input", &*case.input), ("output", output), ("answer", &case.expected)] {
        let path = files.path().join(name);
        std::fs::write(&path, text)?;
        checker = checker.with_path(&path);
    }
    let (run, stdout) = run_on(&checker, "", CHECKER_LIMITS, 1 << 20)?;
    let said = text::head(&(run.stderr + &stdout), 5);
    match run.end {
        End::Exited(0) => Ok(None),
        End::Exited(1 | 2) => Ok(Some([vec!["the checker rejects it".to_owned()], said].concat())),
        end => bail!(
            "the checker failed on {} ({end})\n{}",
            text::visible(&case.name),
            said.join("\n")
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mistake(comparison: &Comparison, expected: &str, output: &str) -> Option<String> {
        let case =
            Case { name: String::new(), input: String::new(), expected: expected.to_owned() };
        comparison.mistake(&case, output, Path::new(".")).unwrap().map(|lines| lines.join("|"))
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
    fn floats_may_be_off_absolutely_or_relatively() {
        let float = Comparison::Float(1e-6);
        assert_eq!(mistake(&float, "yes 0 1000000000", "yes 0.0000009 1000000900"), None);
        for wrong in ["0.000002", "nan", "inf", "zero"] {
            assert!(mistake(&float, "0", wrong).is_some(), "{wrong}");
        }
    }
}
