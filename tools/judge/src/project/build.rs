//! Bundling and compiling a solution, unless nothing has changed since the last time.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::program::Program;
use crate::project::{self, Member};
use crate::{cases, progress};

/// What the program on disk was built from.
#[derive(Serialize, Deserialize)]
struct Stamp {
    inputs: Vec<PathBuf>,
    digest: u64,
    warnings: Vec<String>,
}

/// The problem's bundle, compiled as the judge would.
pub fn solution(problem: &Member, judge: Option<&str>) -> Result<Program> {
    let folder = problem.cache_folder()?;
    let (program, stamp_path) = (folder.join("solution"), folder.join("solution.json"));
    let stamp =
        fs::read(&stamp_path).ok().and_then(|json| serde_json::from_slice::<Stamp>(&json).ok());
    let warnings = match stamp
        .filter(|stamp| program.exists() && stamp.digest == digest(&stamp.inputs, judge))
    {
        Some(stamp) => stamp.warnings,
        None => rebuild(problem, judge, &program, &stamp_path)?,
    };
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(Program::at(&program))
}

fn rebuild(
    problem: &Member,
    judge: Option<&str>,
    program: &Path,
    stamp_path: &Path,
) -> Result<Vec<String>> {
    let _progress = progress::spinner(&format!("bundling and compiling {}", problem.name()));
    let started = SystemTime::now();
    let mut options = cp_bundle::Options::default();
    (options.package, options.judge) = (Some(problem.name().to_owned()), judge.map(str::to_owned));
    let bundle = cp_bundle::bundle(problem.workspace, &options)?;

    let staging = tempfile::tempdir_in(problem.cache_folder()?)?;
    let staged = staging.path().join("solution");
    bundle.compile(&staged)?;
    cases::replace(stamp_path, "")?;
    fs::rename(staged, program)?;
    // Panic messages count lines in this file.
    cases::replace(&program.with_file_name("Main.rs"), &bundle.text)?;

    let shared = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"]
        .map(|name| project::root(problem.workspace).join(name));
    let inputs = [bundle.inputs, shared.into()].concat();
    let stamp = Stamp { digest: digest(&inputs, judge), inputs, warnings: bundle.warnings };
    // A file saved during the build may or may not be in it.
    let is_settled =
        stamp.inputs.iter().all(|path| modified(path).is_none_or(|time| time < started));
    if is_settled && !bundle.has_other_inputs {
        cases::replace(stamp_path, &serde_json::to_string(&stamp)?)?;
    }
    Ok(stamp.warnings)
}

fn digest(inputs: &[PathBuf], judge: Option<&str>) -> u64 {
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let compiler = Command::new(rustc).arg("-V").output().ok().map(|output| output.stdout);
    let bundler = std::env::current_exe().ok().and_then(|path| modified(&path));
    let mut hasher = DefaultHasher::new();
    (judge, compiler, bundler, std::env::var_os("RUSTFLAGS")).hash(&mut hasher);
    inputs.iter().for_each(|path| fs::read(path).ok().hash(&mut hasher));
    hasher.finish()
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}
