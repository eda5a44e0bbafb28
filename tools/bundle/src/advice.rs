//! Warnings about what holds on this machine, and not on the judge.

use std::process::Command;

use crate::assemble::Assembler;
use crate::cargo::Workspace;
use crate::graph::{Edition, Graph};
use crate::ids::CrateId;
use crate::judge::Judge;
use crate::print::Printed;
use crate::rustc::{Report, cfgs_in, lint_name, unoptimised};
use crate::syntax::{Sources, words_in};

/// Crates whose manifests ask for a newer Rust than the judge's.
pub fn newer_crates(printed: &Printed, graph: &Graph, judge: &Judge) -> Vec<String> {
    let warning = |&(id, _): &_| {
        let (package, theirs) = (&graph[id].package, judge.rust_minor()?);
        let needed = package.rust_minor().filter(|&needed| needed > theirs)?;
        Some(format!(
            "{} asks for Rust 1.{needed}, but {} is known to have 1.{theirs}",
            package.name, judge.name
        ))
    };
    printed.shares.iter().filter_map(warning).collect()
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
pub fn newer_functions(assembler: &Assembler, printed: &Printed, judge: &Judge) -> Vec<String> {
    const LINT: &str = "clippy::incompatible_msrv";
    let rustc = assembler.rustc;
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

/// Settings of the user's own that the judge does not have.
pub fn local_settings(
    workspace: &Workspace,
    graph: &Graph,
    judge: &Judge,
    sources: &Sources,
) -> Vec<String> {
    let is_read = |cfg: &&String| {
        let name = words_in(cfg).next();
        sources.code().any(|(krate, text)| {
            !graph[krate].is_third_party() && words_in(text).any(|word| Some(word) == name)
        })
    };
    let (ours, theirs) = (cfgs_in(&workspace.rustflags), cfgs_in(&judge.flags));
    let cfgs = ours.difference(&theirs).filter(is_read).map(|cfg| {
        format!(
            "`--cfg {cfg}` comes from your own Cargo configuration or RUSTFLAGS, and the judge does not set it; \
             the bundle is made as if it were set"
        )
    });
    let is_only_ours = |check: &&str| {
        workspace.release_has(check) && !judge.flags.iter().any(|flag| flag.contains(check))
    };
    let checks = ["overflow-checks", "debug-assertions"].into_iter().filter(is_only_ours);
    cfgs.chain(
        checks.map(|check| {
            format!("your release build has `{check}` on, but the judge's has it off")
        }),
    )
    .collect()
}
