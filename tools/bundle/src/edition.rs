//! One file has one edition: carrying each crate's meaning over to the judge's.
//!
//! rustc's compatibility lints find what would change, and most come with a fix.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};

use crate::graph::Edition;
use crate::syntax::{Edit, Edits};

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

/// The fix that rustc is certain of, if it is all in the file `name`.
pub fn fix_of(lint: &Diagnostic, name: &str) -> Option<Vec<Edit>> {
    let is_certain = |span: &DiagnosticSpan| {
        span.suggestion_applicability == Some(Applicability::MachineApplicable)
            && span.file_name == name
    };
    let mut helps = lint.children.iter().filter(|help| !help.spans.is_empty());
    let edits =
        helps.find(|help| help.spans.iter().all(is_certain))?.spans.iter().map(|span| Edit {
            bytes: span.byte_start as usize..span.byte_end as usize,
            replacement: span.suggested_replacement.clone().unwrap_or_default(),
        });
    Some(edits.collect())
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
            let edits = migration.edits.entry(file.clone()).or_default();
            let fixed = fix_of(lint, &span.file_name).is_some_and(|fix| edits.adopt(fix));
            if let Some(change) = Change::of(lint).filter(|_| !fixed) {
                let (line, message) = (span.line_start, lint.message.clone());
                migration.unfixed.insert(Unfixed { file, line, change, message });
            }
        }
        migration
    }
}
