//! One `cargo check`, which finds the user's own errors, runs build scripts, and has rustc say
//! what would change under the judge's edition. Cargo caches all three.

use std::collections::HashSet;
use std::process::{Command, Output};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Message;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};

use super::Workspace;
use crate::edition::{self, Migration};
use crate::graph::{Edition, Graph, Role};
use crate::ids::CrateId;

/// Completes `graph` with what build scripts set, and returns the way to `edition`.
///
/// With `lenient`, errors in the solution pass if it needs no migration.
pub fn check(
    workspace: &Workspace,
    graph: &mut Graph,
    edition: Edition,
    lenient: bool,
) -> Result<Migration> {
    let mut flags = workspace.rustflags.clone();
    flags.push("-Awarnings");
    flags.flags.extend(edition::lint_flags(edition));
    let mut cargo = build_command(workspace, graph, "check", &edition.to_string());
    // Without `-vv`, Cargo does not repeat the cached lints of third-party crates.
    let output = cargo.arg("-vv").env("CARGO_ENCODED_RUSTFLAGS", flags.encode()?).output();
    let output = output.context("cannot run cargo")?;

    let mut lints = Vec::new();
    let mut failed = HashSet::new();
    for message in Message::parse_stream(output.stdout.as_slice()) {
        match message? {
            Message::BuildScriptExecuted(script)
                if script.out_dir.iter().any(|part| part == workspace.host) =>
            {
                for krate in graph.crates.iter_mut().filter(|krate| {
                    workspace.metadata[&script.package_id].manifest_path.as_std_path().parent()
                        == Some(&krate.package.folder)
                }) {
                    ensure!(
                        krate.role == Role::Provided || script.linked_libs.is_empty(),
                        "the build script of {} links a native library, which one file cannot hold",
                        krate.package.name
                    );
                    krate.cfgs.extend(script.cfgs.iter().cloned());
                    krate.env.extend(script.env.iter().cloned());
                    krate.env.insert("OUT_DIR".to_owned(), script.out_dir.to_string());
                }
            }
            Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                failed.insert(said.target.src_path);
            }
            Message::CompilerMessage(said)
                if Edition::of_year(said.target.edition.as_str()) < Some(edition) =>
            {
                lints.push(said.message)
            }
            _ => {}
        }
    }
    let solution = &graph[CrateId::SOLUTION];
    let excused = lenient && solution.edition >= edition && failed.iter().eq([&solution.root]);
    if !output.status.success() && !excused {
        bail!("{} does not compile\n{}", solution.package.name, failure(&output));
    }
    Ok(Migration::from_lints(workspace.metadata.workspace_root.as_std_path(), &lints))
}

/// The `rustc` arguments that stand in for the crates which the judge provides.
pub fn provided_libraries(workspace: &Workspace, graph: &Graph) -> Result<Vec<String>> {
    let provided = || graph.crates.iter().filter(|krate| krate.role == Role::Provided);
    if provided().next().is_none() {
        return Ok(Vec::new());
    }
    let mut cargo = build_command(workspace, graph, "build", "provided");
    // Libraries link only with the compiler that built them.
    cargo.envs(std::env::var_os("RUSTC").map(|rustc| ("RUSTC", rustc)));
    let output = cargo.arg("--keep-going").output().context("cannot run cargo")?;

    let mut arguments = Vec::new();
    let mut missing: HashSet<_> = provided().map(|krate| krate.root.as_path()).collect();
    for message in Message::parse_stream(output.stdout.as_slice()) {
        let Message::CompilerArtifact(built) = message? else { continue };
        let Some(file) = built.filenames.first() else { continue };
        if built.target.is_proc_macro() || file.iter().any(|part| part == workspace.host) {
            arguments.extend(file.parent().map(|folder| format!("-Ldependency={folder}")));
            if missing.remove(built.target.src_path.as_std_path()) {
                arguments.push(format!("--extern={}={file}", built.target.name.replace('-', "_")));
            }
        }
    }
    ensure!(missing.is_empty(), "the judge's crates do not build here\n{}", failure(&output));
    arguments.sort();
    arguments.dedup();
    Ok(arguments)
}

/// Builds in a folder of its own, so that the user's builds stay fresh. Naming the target keeps
/// what is built for the program apart from what is built for the compiler.
fn build_command(workspace: &Workspace, graph: &Graph, verb: &str, folder: &str) -> Command {
    let solution = &graph[CrateId::SOLUTION];
    let mut cargo = workspace.cargo();
    cargo.args([verb, "--release", "--message-format=json", "--color=never"]);
    cargo.args(["--package", &solution.package.name, "--bin", &solution.env["CARGO_BIN_NAME"]]);
    cargo.args(["--target", &workspace.host, "--target-dir"]);
    cargo.arg(workspace.metadata.target_directory.join("cp-bundle").join(folder));
    cargo
}

/// The compiler's errors or, if it gave none, Cargo's.
fn failure(output: &Output) -> String {
    let errors: String = Message::parse_stream(output.stdout.as_slice())
        .filter_map(|message| match message {
            Ok(Message::CompilerMessage(said)) => Some(said.message),
            _ => None,
        })
        .filter(|said: &Diagnostic| said.level == DiagnosticLevel::Error)
        .filter_map(|said| said.rendered)
        .collect();
    let stderr = String::from_utf8_lossy(&output.stderr);
    let cargo_error = stderr.find("error: ").map_or(&*stderr, |start| &stderr[start..]);
    if errors.is_empty() { cargo_error } else { &errors }.trim_end().to_owned()
}
