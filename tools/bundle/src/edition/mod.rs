//! One file has one edition: carrying each crate's meaning over to the judge's.
//!
//! rustc's compatibility lints find what would change, and most come with a fix.

pub mod closures;
mod review;

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use cargo_metadata::Edition;
use cargo_metadata::diagnostic::{Applicability, Diagnostic};

pub use self::review::Review;

/// Lints about code that compiles under both editions, to different effect.
const CHANGES_MEANING: [&str; 9] = [
    "array_into_iter",
    "boxed_slice_into_iter",
    "dependency_on_unit_never_type_fallback",
    "never_type_fallback_flowing_into_unsafe",
    "non_fmt_panics",
    "rust_2021_incompatible_closure_captures",
    "rust_2021_incompatible_or_patterns",
    "rust_2021_prelude_collisions",
    "rust_2024_prelude_collisions",
];
const CHANGES_DROP_ORDER: [&str; 2] = ["if_let_rescope", "tail_expr_drop_order"];

/// Turns on the lints of every edition up to `edition`, whatever the source allows.
pub fn lint_flags(edition: Edition) -> Vec<String> {
    let editions = [Edition::E2018, Edition::E2021, Edition::E2024].into_iter();
    let lints = editions.filter(|&next| next <= edition);
    lints.map(|next| format!("--force-warn=rust-{next}-compatibility")).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Meaning,
    DropOrder,
}

impl Change {
    pub fn of(lint: &Diagnostic) -> Option<Change> {
        let name = lint.code.as_ref()?.code.as_str();
        let meaning = CHANGES_MEANING.contains(&name).then_some(Change::Meaning);
        meaning.or(CHANGES_DROP_ORDER.contains(&name).then_some(Change::DropOrder))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub bytes: Range<usize>,
    pub replacement: String,
}

/// Fixes for one file, in order, none overlapping another.
#[derive(Debug, Default)]
pub struct Edits(Vec<Edit>);

impl Edits {
    /// Takes the whole fix of `lint` for the file `name`, or none of it. Returns which.
    pub fn adopt(&mut self, lint: &Diagnostic, name: &str) -> bool {
        let certain = Some(Applicability::MachineApplicable);
        let Some(help) = lint.children.iter().find(|help| {
            !help.spans.is_empty()
                && help
                    .spans
                    .iter()
                    .all(|span| span.suggestion_applicability == certain && span.file_name == name)
        }) else {
            return false;
        };
        let edits = help.spans.iter().map(|span| Edit {
            bytes: span.byte_start as usize..span.byte_end as usize,
            replacement: span.suggested_replacement.clone().unwrap_or_default(),
        });
        // A macro that is expanded twice gets the same fix twice.
        let new: Vec<Edit> = edits.filter(|edit| !self.0.contains(edit)).collect();
        let overlap =
            |a: &Edit, b: &Edit| a.bytes.start < b.bytes.end && b.bytes.start < a.bytes.end;
        if new.iter().any(|edit| self.0.iter().any(|known| overlap(edit, known))) {
            return false;
        }
        self.0.extend(new);
        self.0.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
        true
    }

    /// The fixed text, and for each of its lines the number of the line that it came from.
    pub fn apply(&self, text: &str) -> Option<(String, Vec<usize>)> {
        let (mut fixed, mut lines) = (String::new(), vec![1]);
        let (mut copied, mut line) = (0, 1);
        let end = Edit { bytes: text.len()..text.len(), replacement: String::new() };
        for edit in self.0.iter().chain([&end]) {
            let kept = text.get(copied..edit.bytes.start)?;
            for _ in kept.matches('\n') {
                line += 1;
                lines.push(line);
            }
            lines.extend(edit.replacement.matches('\n').map(|_| line));
            line += text.get(edit.bytes.clone())?.matches('\n').count();
            fixed.extend([kept, &edit.replacement]);
            copied = edit.bytes.end;
        }
        Some((fixed, lines))
    }
}

/// A change that has no fix. It matters only if its line is still there after pruning.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unfixed {
    pub file: PathBuf,
    pub line: usize,
    pub change: Change,
    pub message: String,
}

#[derive(Debug, Default)]
pub struct Migration {
    pub edits: HashMap<PathBuf, Edits>,
    pub unfixed: BTreeSet<Unfixed>,
}

impl Migration {
    pub fn from_lints(root: &Path, lints: &[Diagnostic]) -> Migration {
        // Other lints get through where the source denies them; their fixes are none of our business.
        let forced: BTreeSet<_> = (lints.iter())
            .filter(|lint| lint.children.iter().any(|note| note.message.contains("--force-warn")))
            .filter_map(|lint| Some(&lint.code.as_ref()?.code))
            .collect();
        let mut migration = Migration::default();
        for lint in lints {
            let wanted = lint.code.as_ref().is_some_and(|code| forced.contains(&code.code));
            let Some(span) = lint.spans.iter().find(|span| wanted && span.is_primary) else {
                continue;
            };
            let Ok(file) = root.join(&span.file_name).canonicalize() else { continue };
            let fixed =
                migration.edits.entry(file.clone()).or_default().adopt(lint, &span.file_name);
            if let Some(change) = Change::of(lint).filter(|_| !fixed) {
                let (line, message) = (span.line_start, lint.message.clone());
                migration.unfixed.insert(Unfixed { file, line, change, message });
            }
        }
        migration
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_keep_their_numbers_through_edits() {
        let edit = |bytes, replacement: &str| Edit { bytes, replacement: replacement.to_owned() };
        let edits = Edits(vec![edit(1..1, "\nx"), edit(3..5, "")]);
        assert_eq!(edits.apply("a\nb\nc\nd"), Some(("a\nx\nb\nd".to_owned(), vec![1, 1, 2, 4])));
    }
}
