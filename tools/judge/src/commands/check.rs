//! `cp-judge check`: what `cargo check` says, and then the verdict, for rust-analyzer to show.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use anyhow::{Context, Result};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{CompilerMessage, Message};
use cp_bundle::Workspace;
use serde_json::json;

use crate::judging::report::{Editor, Tally};
use crate::judging::{Judging, Options, Scope};
use crate::project::{self, Member};
use crate::support::bundler::{files_under, modified};

/// Returns whether everything compiles and the problem that was saved last passes.
pub fn run() -> Result<bool> {
    let workspace = project::open()?;
    let (compiles, errors) = cargo_check(&workspace)?;
    let last_save = |member: &Member| {
        let files = files_under(&member.own_sources()).chain([member.source().to_owned()]);
        files.filter_map(|file| modified(&file)).max()
    };
    // An error in another problem does not keep this one from being judged, but one in a library does.
    let is_unharmed = |member: &Member| {
        errors.iter().all(|error| {
            (error.target.is_bin() || error.target.is_example() || error.target.is_test())
                && error.target.src_path != member.source()
        })
    };
    let has_passed =
        match Member::all(&workspace).into_iter().max_by_key(last_save).filter(is_unharmed) {
            Some(member) => judge(member)?,
            None => true,
        };
    let success = compiles && has_passed;
    println!("{}", json!({ "reason": "build-finished", "success": success }));
    Ok(success)
}

/// Passes on all messages but the last, as they come. Returns whether it compiles, and the errors.
fn cargo_check(workspace: &Workspace) -> Result<(bool, Vec<CompilerMessage>)> {
    let mut cargo = workspace.cargo();
    cargo.args(["check", "--workspace", "--all-targets", "--keep-going", "--message-format=json"]);
    let mut cargo = cargo.stdout(Stdio::piped()).spawn().context("cannot run cargo")?;
    let mut errors = Vec::new();
    for line in BufReader::new(cargo.stdout.take().expect("it is piped")).lines() {
        let line = line?;
        match serde_json::from_str(&line) {
            Ok(Message::BuildFinished(_)) => continue,
            Ok(Message::CompilerMessage(said)) if said.message.level == DiagnosticLevel::Error => {
                errors.push(said)
            }
            _ => {}
        }
        println!("{line}");
    }
    Ok((cargo.wait()?.success(), errors))
}

fn judge(member: Member) -> Result<bool> {
    let mut judging = Judging {
        options: &Options::default().for_problem(Some(&member.name())),
        workspace: Some(member.workspace),
        reporter: &mut Editor::new(member),
        tally: Tally::default(),
        scope: Scope::Stored,
    };
    let judged = judging.judge_all().inspect_err(|error| Editor::new(member).print_error(error));
    Ok(judged.is_ok() && !judging.tally.has_failures())
}
