//! The user's word on whether an input is legal: the keys `y` and `n`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::Member;
use crate::subject::cases::{Author, Case, ShapeFile, Stored, is_counter_example};
use crate::support::bundler::{atomic, read_json};
use crate::support::text;

const ASKED: &str = "question.json";
const FOUND: &str = "found.json";

/// An input that a search has shown, and who gave its answer.
pub type Shown = (Case, Option<Author>);

impl Member<'_> {
    fn record(&self, name: &str) -> PathBuf {
        self.cache().join(name)
    }

    fn note(&self, name: &str, case: &Case, author: Option<&Author>) -> Result<()> {
        fs::create_dir_all(self.cache())?;
        atomic::replace(&self.record(name), serde_json::to_string(&(case, author))?)
    }

    pub fn note_question(&self, case: &Case, author: Option<&Author>) -> Result<()> {
        self.note(ASKED, case, author)
    }

    /// After a search has saved `case`.
    pub fn note_found(&self, case: &Case) -> Result<()> {
        self.note(FOUND, case, None)
    }

    pub fn forget_question(&self) {
        let _ = fs::remove_file(self.record(ASKED));
    }

    /// Widens the shape for the input of the open question. Returns that, and what was done.
    pub fn take_as_legal(&self) -> Result<(Shown, Option<String>)> {
        let shown: Shown = read_json(&self.record(ASKED)).context("there is no open question")?;
        let file = ShapeFile::read(&self.shape_path())?;
        let (wider, path) = (file.shape.admitting(&shown.0.input), text::path(&file.path));
        let wider = wider.with_context(|| format!("{path} forbids that input by now"))?;
        let has_changed = wider.text() != file.shape.text();
        if has_changed {
            atomic::replace(&file.path, wider.text())?;
        }
        self.forget_question();
        Ok((shown, has_changed.then(|| format!("widened {path}"))))
    }

    /// For the input of the open question, or else the case that was found last. Returns what was done.
    pub fn take_as_illegal(&self) -> Result<Vec<String>> {
        let read = |name| read_json::<Shown>(&self.record(name)).map(|(case, _)| case);
        let (case, mut done) = match (read(ASKED), read(FOUND)) {
            (Some(asked), _) => (asked, Vec::new()),
            (None, Some(found)) => {
                let removed = format!("removed the case {}", self.discard(&found)?);
                (found, vec![removed])
            }
            (None, None) => bail!("there is no open question, and no case that a search has found"),
        };
        self.forget_question();
        if self.shape_path().exists() {
            done.extend(self.rule_out(&case.input)?);
        }
        Ok(done)
    }

    /// Returns its name.
    fn discard(&self, found: &Case) -> Result<String> {
        let is_unedited = |stored: &Stored| {
            let is_it = |(case, _): (Case, _)| {
                case.input == found.input
                    && (case.expected == found.expected || stored.author().is_some())
            };
            is_counter_example(stored.name()) && stored.load().is_ok_and(is_it)
        };
        let stored = self.problem(None)?.cases.find()?.cases.into_iter().find(is_unedited);
        let stored = stored
            .context("the case that was found last is edited or gone, so nothing is removed")?;
        stored.remove()?;
        fs::remove_file(self.record(FOUND))?;
        Ok(stored.name().to_owned())
    }

    fn rule_out(&self, input: &str) -> Result<Vec<String>> {
        let file = ShapeFile::read(&self.shape_path())?;
        let (cases, path) = (self.problem(None)?.cases.small_inputs(), text::path(&file.path));
        let assumed = || file.shape.given(&Vec::from_iter(cases.iter().map(String::as_str)));
        if let Some(narrower) = file.shape.forbidding(input).or_else(|| assumed().forbidding(input))
        {
            atomic::replace(&file.path, narrower.text())?;
            return Ok(vec![format!("the assumption that it breaks is now a fact in {path}")]);
        }
        if !file.has_unread_rules() {
            let shown = text::around(&input.trim().replace('\n', " / "), 0);
            atomic::replace(
                &file.path,
                file.shape.text_with_unread(&format!("whatever forbids {shown}")),
            )?;
        }
        Ok(vec![
            format!("{path} lacks a rule, so failures are questions until its `Not understood` lines go"),
            "write the rule there, as in `where total(a) % 2 == 0`, or as an assert! in the brute force".to_owned(),
        ])
    }
}
