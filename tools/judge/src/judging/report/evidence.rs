//! Showing what went in and what came out.

use std::fs;
use std::path::PathBuf;

use crate::support::bundler::{Scratch, atomic};
use anstream::println;
use anstyle::Style;
use anyhow::{Context, Result};

use crate::subject::cases::Case;
use crate::support::text;
use crate::verdict::Outcome;

/// Enough for a few `dbg!`s, each of which spreads its value over many lines.
const STDERR_LINES: usize = 40;

pub struct Evidence {
    input_lines: usize,
    /// Of the answer, and of the output.
    lines: usize,
    /// Where a text goes that is too long to show.
    folder: Option<PathBuf>,
}

impl Evidence {
    /// What an earlier run has kept goes.
    pub fn new(folder: Option<PathBuf>, input_lines: usize, lines: usize) -> Evidence {
        folder.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
        Evidence { input_lines, lines, folder }
    }

    pub fn show(&mut self, case: &Case, outcome: &Outcome) -> Result<()> {
        let stderr = outcome.stderr.trim_start_matches('\n');
        let (title, input, expected, output, first_line) = match &outcome.failing_test {
            Some(test) => (
                &*format!("input of test {}", test.number),
                &test.input,
                &test.expected,
                &test.output,
                test.first_line,
            ),
            None => ("input", &case.input, &case.expected, &outcome.output, 0),
        };
        section(title, text::head(input, self.input_lines));
        match &outcome.dialogue {
            Some(dialogue) => {
                section("dialogue (> is yours)", text::tail(dialogue, 2 * self.input_lines))
            }
            None => {
                let [in_answer, in_output] =
                    outcome.differing_lines.map(|line| line.saturating_sub(first_line));
                if let Some(expected) = expected {
                    section("expected", text::lines_around(expected, in_answer, self.lines));
                }
                section("output", text::lines_around(output, in_output, self.lines));
            }
        }
        if !stderr.is_empty() {
            section("standard error", text::tail(stderr, STDERR_LINES));
        }
        for (what, ending, whole, shown, lines) in [
            ("whole output", "stdout", &*outcome.output, &**output, self.lines),
            ("rest of standard error", "stderr", stderr, stderr, STDERR_LINES),
        ] {
            if text::is_cut(shown, lines) {
                println!(
                    "  the {what} is in {}",
                    text::path(&self.keep(&case.name, ending, whole)?)
                );
            }
        }
        Ok(())
    }

    /// Writes a text that was too long to show, and returns its file.
    pub fn keep(&mut self, case: &str, ending: &str, whole: &str) -> Result<PathBuf> {
        let folder = match self.folder.take() {
            Some(folder) => folder,
            None => Scratch::new()?.leave(),
        };
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", text::path(&folder)))?;
        let name =
            case.replace(|symbol: char| !symbol.is_alphanumeric() && !"-_".contains(symbol), "-");
        let path = self.folder.insert(folder).join(format!("case-{name}.{ending}"));
        atomic::replace(&path, whole)?;
        Ok(path)
    }
}

fn section(title: &str, lines: Vec<String>) {
    let style = Style::new().dimmed();
    println!("  {style}{title}:{}{style:#}", if lines.is_empty() { " nothing" } else { "" });
    print_details(&lines);
}

pub fn print_details(details: &[String]) {
    details.iter().for_each(|line| println!("    {line}"));
}

/// What running the case again has shown. It has a heading, so as not to pass for more output.
pub fn print_second_run(details: &[String]) {
    if !details.is_empty() {
        println!("  run again:");
        print_details(details);
    }
}
