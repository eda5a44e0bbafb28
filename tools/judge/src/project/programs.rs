//! Making a PROGRAM ready to run: a command, or a file of Rust, C++ or Python.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use cp_bundle::Workspace;

use super::cargo::{self, Built, Profile};
use crate::run::program::Program;
use crate::run::system;
use crate::subject::cases::Author;
use crate::support::bundler::{Binary, Scratch, digest, spinner};
use crate::support::{text, watchlist};
use crate::verdict::brute::Brute;

/// The endings of the source files that can stand for a program.
pub const ENDINGS: [&str; 3] = [".rs", ".cpp", ".py"];
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const SHOWN_ERROR_LINES: usize = 30;

/// Builds `program` if it names a source file. The result must be kept for as long as it is run.
pub fn make_runnable(
    program: &mut Program,
    workspace: Option<&Workspace>,
    profile: &Profile,
) -> Result<Option<Built>> {
    let [rust, cpp, python] = ENDINGS.map(|ending| program.source_file(ending));
    watchlist::add(program.files().chain(rust.iter().chain(&cpp).chain(&python).cloned()));
    if let Some(script) = python.filter(|file| file.is_file()) {
        let runs_itself = system::is_executable(&script) && fs::read(&script)?.starts_with(b"#!");
        *program = match runs_itself {
            true => program.clone().built_as(&std::path::absolute(script)?),
            false => program.clone().run_by(PYTHON),
        };
        return Ok(None);
    }
    let Some(file) = rust.as_ref().or(cpp.as_ref()) else { return Ok(None) };
    ensure!(file.exists(), "there is no file {}", text::path(file));
    let built = if rust.is_some() {
        build_rust(file, workspace, profile)
    } else {
        build_cpp(file, workspace)
    }?;
    *program = program.clone().built_as(&built.program);
    Ok(Some(built))
}

/// `program` as a brute force that is ready to run, with what must be kept while it is.
pub fn runnable_brute(
    named: Program,
    is_implied: bool,
    workspace: Option<&Workspace>,
    profile: &Profile,
) -> Result<(Brute, Option<Built>)> {
    let mut program = named.clone();
    let built = make_runnable(&mut program, workspace, profile)?;
    Ok((Brute::new(program, author(&named, workspace), named.source_text(), is_implied), built))
}

/// The version of a brute force is that of its own files, and of the libraries of its last build.
pub fn author(brute: &Program, workspace: Option<&Workspace>) -> Author {
    let libraries = workspace.zip(brute.source_file(".rs")).and_then(|(workspace, file)| {
        Some(cargo::libraries_of(workspace, Binary::at(workspace, &file)?))
    });
    let libraries = libraries.unwrap_or_default();
    watchlist::add(libraries.iter().cloned());
    Author::of(brute, libraries)
}

fn build_rust(file: &Path, workspace: Option<&Workspace>, profile: &Profile) -> Result<Built> {
    let found = workspace.and_then(|workspace| Some((workspace, Binary::at(workspace, file)?)));
    let (workspace, binary) = found.with_context(|| {
        let file = text::path(file);
        format!(
            "{file} is no binary or example of a workspace here; put it in a package's examples/"
        )
    })?;
    cargo::build(workspace, binary, profile)
}

/// A workspace keeps what was built, unless the file includes others of its own, which may change.
fn build_cpp(file: &Path, workspace: Option<&Workspace>) -> Result<Built> {
    let line = std::env::var("CXX").unwrap_or("g++".to_owned());
    let compiler: Program = line.parse().map_err(|error| anyhow!("CXX: {error}"))?;
    let scratch = workspace.map_or_else(Scratch::new, |it| Scratch::inside(&super::cache(it)))?;
    let (source, program) = (fs::read(file)?, scratch.join(format!("program{EXE_SUFFIX}")));
    let stands_alone = !String::from_utf8_lossy(&source).replace(' ', "").contains("#include\"");
    let name = format!("cpp-{:x}{EXE_SUFFIX}", digest((&line, &source)));
    let kept = workspace.filter(|_| stands_alone).map(|it| super::cache(it).join(name));
    if let Some(kept) = kept.as_ref().filter(|kept| kept.exists()) {
        return Ok(Built { program: kept.clone(), scratch });
    }

    let _progress = spinner(&format!("building {}", text::path(file)));
    // An `-O` that `CXX` has comes later, and so wins.
    let mut command = std::process::Command::new(compiler.name());
    command.arg("-O2").args(compiler.command().get_args());
    let output = command.arg(Path::new(".").join(file)).arg("-o").arg(&program).output();
    let output = output.with_context(|| {
        let (name, file) = (compiler.name(), text::path(file));
        format!("cannot run {name:?} to build {file}; install it, or name a C++ compiler in CXX")
    })?;
    let errors = text::head(&String::from_utf8_lossy(&output.stderr), SHOWN_ERROR_LINES);
    ensure!(
        output.status.success(),
        "{} does not compile\n{}",
        text::path(file),
        errors.join("\n")
    );
    let program = kept.filter(|kept| fs::rename(&program, kept).is_ok()).unwrap_or(program);
    Ok(Built { program, scratch })
}
