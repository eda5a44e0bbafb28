//! A shape, and the file that it stands in.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use crate::support::{text, watchlist};
use cp_shape::Shape;

/// How the name of a counter-example that `stress` saves begins. A number follows.
pub const COUNTER_EXAMPLE: &str = "stress";
const SHOWN_RULES: usize = 3;

pub struct ShapeFile {
    pub path: PathBuf,
    pub shape: Shape,
    /// The same with no assumption. Only this can rule a case out.
    pub facts: Shape,
}

impl ShapeFile {
    pub fn read(path: &Path) -> Result<ShapeFile> {
        watchlist::add([path.to_owned()]);
        let text = super::read(path)?;
        let shape = Shape::parse(&text).map_err(|error| anyhow!(located(path, &error)))?;
        Ok(ShapeFile { path: path.to_owned(), facts: shape.facts(), shape })
    }

    /// `FILE:LINE:COLUMN: message`
    pub fn locate(&self, error: &cp_shape::Error) -> String {
        located(&self.path, error)
    }

    /// Whether a rule was not understood, so that any input that it draws may be illegal.
    pub fn has_unread_rules(&self) -> bool {
        !self.shape.unread_rules().is_empty()
    }

    /// What to say of a failure on an input that it drew: what may make that input illegal.
    pub fn doubts(&self) -> Vec<String> {
        let (unread, file) = (self.shape.unread_rules(), text::path(&self.path));
        if unread.is_empty() {
            let has_assumptions = self.shape.is_guess() && self.facts.text() != self.shape.text();
            let advice = format!(
                "The shape is a guess. If the statement forbids this input, correct {file}"
            );
            return Vec::from_iter(has_assumptions.then_some(advice));
        }
        let rules =
            unread.iter().take(SHOWN_RULES).map(|rule| format!("  {}", text::both_ends(rule)));
        let more = if unread.len() > SHOWN_RULES { ", among others" } else { "" };
        let heading =
            format!("It may break these rules of {file}, which were not understood{more}:");
        [heading].into_iter().chain(rules).collect()
    }

    /// Its lines apart from comments, each after its place.
    pub fn numbered_lines(&self) -> Vec<String> {
        let is_code = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with("//");
        let lines = (1..).zip(self.shape.text().lines()).filter(|(_, line)| is_code(line));
        let file = text::path(&self.path);
        lines
            .map(|(number, line)| format!("  {file}:{number}  {}", text::both_ends(line)))
            .collect()
    }
}

fn located(path: &Path, error: &cp_shape::Error) -> String {
    format!("{}:{}", text::path(path), text::visible(&error.to_string()))
}

pub fn is_counter_example(case: &str) -> bool {
    case.strip_prefix(COUNTER_EXAMPLE).is_some_and(|number| number.parse::<u32>().is_ok())
}
