//! Code that may be too new for the judge's compiler, and editions that differ.

use std::process::Command;

use super::Subject;
use crate::graph::{Crate, Edition, Graph};
use crate::ids::CrateId;
use crate::rustc::{Report, lint_name, unoptimised};

/// Crates whose manifests ask for a newer Rust than the judge's.
pub fn newer_crates(subject: &Subject) -> Vec<String> {
    let judge = subject.judge;
    let warning = |krate: &Crate| {
        let (package, theirs) = (&krate.package, judge.rust_minor()?);
        let needed = package.rust_minor().filter(|&needed| needed > theirs)?;
        Some(format!(
            "{} asks for Rust 1.{needed}, but {} is known to have 1.{theirs}",
            package.name, judge.name
        ))
    };
    subject.crates().filter_map(warning).collect()
}

/// The usual reason why a right bundle is not confirmed.
pub fn older_edition(graph: &Graph, edition: Edition) -> Option<String> {
    let solution = &graph[CrateId::SOLUTION];
    (solution.edition < edition && edition == Edition::E2024).then(|| {
        format!(
            "{} is edition {}, and the bundle is 2024, which drops some temporaries earlier; \
             `edition = \"2024\"` in its Cargo.toml makes both alike",
            solution.package.name, solution.edition
        )
    })
}

/// Functions of std that are newer than the judge's Rust. Only Clippy knows when each was added, so
/// without it there are no such warnings.
pub fn newer_functions(subject: &Subject) -> Vec<String> {
    const LINT: &str = "clippy::incompatible_msrv";
    let Subject { assembler, judge, .. } = subject;
    let (rustc, printed) = (assembler.rustc, &subject.draft.printed);
    let Some(theirs) = judge.rust_minor().filter(|&theirs| theirs < rustc.compiler.minor) else {
        return Vec::new();
    };
    let report = rustc.with_text(&printed.text, |plain, folder| {
        std::fs::write(folder.join("clippy.toml"), format!("msrv = '1.{theirs}'"))?;
        let mut clippy = Command::new("clippy-driver");
        clippy.args(plain.get_args()).current_dir(plain.get_current_dir().unwrap_or(folder));
        clippy.args(unoptimised(&rustc.flags)).args(["--cap-lints=allow", "--force-warn", LINT]);
        Report::of(
            clippy
                .env("CLIPPY_CONF_DIR", folder)
                .args(["--emit=metadata", "--out-dir"])
                .arg(folder),
        )
    });
    let lints = report
        .iter()
        .flat_map(|report| &report.diagnostics)
        .filter(|said| lint_name(said) == Some(LINT));
    let mut warnings = Vec::from_iter(lints.filter_map(|lint| {
        let place = assembler.sources.place(assembler.place_of(lint, printed)?);
        let since = lint.message.rsplit('`').nth(1)?;
        Some(format!(
            "{place}: this needs Rust {since}, which is too new: {} is known to have 1.{theirs}",
            judge.name
        ))
    }));
    warnings.dedup();
    warnings
}
