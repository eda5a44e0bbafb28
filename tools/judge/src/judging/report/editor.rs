//! Failures as Cargo's compiler messages, which rust-analyzer shows on their lines.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::{Event, Reporter, print_message};
use crate::project::{self, Member};
use crate::support::bundler::{Place, canonical};
use crate::support::text;
use crate::verdict::Verdict;

/// So many failures are run again to find their line, since the editor is waiting.
const EXPLAINED_FAILURES: usize = 2;

pub struct Editor<'a> {
    member: Member<'a>,
    failures: usize,
    /// The lines that have a message. A second one there would only hide the first.
    marked: HashSet<(PathBuf, usize)>,
}

impl<'a> Editor<'a> {
    pub fn new(member: Member<'a>) -> Editor<'a> {
        Editor { member, failures: 0, marked: HashSet::new() }
    }

    pub fn print_error(&mut self, error: &anyhow::Error) {
        self.print("not judged", &[format!("{error:#}")], None);
    }

    /// An error at `place`, or else at `fn main`.
    fn print(&mut self, title: &str, details: &[String], place: Option<&Place>) {
        let file = place.map_or(self.member.source(), |place| &place.file);
        let source = fs::read_to_string(file).unwrap_or_default();
        let main =
            || source.lines().position(|line| line.contains("fn main(")).map_or(1, |at| at + 1);
        let line = place.map_or_else(main, |place| place.line);
        if !self.marked.insert((canonical(file), line)) {
            return;
        }
        // Cargo names a file from the root of the workspace.
        let root = project::root(self.member.workspace);
        let file = file.strip_prefix(root).or(file.strip_prefix(canonical(root))).unwrap_or(file);
        let words = format!("{title}: {}", details.join("\n"));
        let binary = self.member.binary;
        // A message with no package would take the place of Cargo's own warnings.
        let message = json!({
            "reason": "compiler-message",
            "package_id": binary.package.id,
            "manifest_path": binary.package.manifest_path,
            "target": binary.target,
            "message": {
                "$message_type": "diagnostic",
                "level": "error",
                "message": words,
                "code": null,
                "spans": [span(file, &source, line)],
                "children": [],
                "rendered": format!("error: {words}\n --> {}:{line}:1\n", file.display()),
            },
        });
        println!("{message}");
    }
}

impl Reporter for Editor<'_> {
    fn report(&mut self, event: Event) -> Result<()> {
        match event {
            Event::NotCompiled { outcome, .. } => self.print(
                &format!("{} of the bundle", Verdict::CompileError.code()),
                &outcome.details,
                None,
            ),
            Event::Judged { case, outcome, run_again, .. } if outcome.verdict.is_failure() => {
                self.failures += 1;
                let findings = if self.failures <= EXPLAINED_FAILURES {
                    run_again()
                } else {
                    Default::default()
                };
                let place = findings.place.as_ref().or(outcome.place.as_ref());
                // Without its line it would stand at `fn main`, though it may well have an earlier one's cause.
                if place.is_some() || self.failures <= EXPLAINED_FAILURES {
                    let title =
                        format!("{} on case {}", outcome.verdict.code(), text::visible(&case.name));
                    self.print(&title, &[&outcome.details[..], &findings.details].concat(), place);
                }
            }
            // An editor drops standard error, and a solution that was not judged would look right.
            Event::Error { error, .. } => self.print_error(error),
            other => print_message(&other, false),
        }
        Ok(())
    }
}

/// The code on that line, without its indentation. Columns count characters from 1.
fn span(file: &Path, source: &str, line: usize) -> Value {
    let before: usize = source.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let code = source.lines().nth(line - 1).unwrap_or_default().trim_end();
    let indentation = &code[..code.len() - code.trim_start().len()];
    let (start, end) = (indentation.chars().count() + 1, code.chars().count() + 1);
    json!({
        "file_name": file,
        "byte_start": before + indentation.len(),
        "byte_end": before + code.len(),
        "line_start": line,
        "line_end": line,
        "column_start": start,
        "column_end": end,
        "is_primary": true,
        "text": [{ "text": code, "highlight_start": start, "highlight_end": end }],
        "label": null,
        "suggested_replacement": null,
        "suggestion_applicability": null,
        "expansion": null,
    })
}
