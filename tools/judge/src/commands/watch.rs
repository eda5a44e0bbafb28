//! `cp-judge test --watch`.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;
use cp_bundle::Workspace;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecursiveMode, Watcher};

use super::test::Options;
use crate::project;

/// One save can be several events.
const QUIET: Duration = Duration::from_millis(150);

/// Calls `judge` now, and again after each save.
pub fn forever(
    workspace: &Workspace,
    options: &Options,
    judge: impl Fn() -> Result<bool>,
) -> Result<Infallible> {
    let root = project::root(workspace).canonicalize()?;
    let metadata = workspace.metadata();
    let local = metadata.packages.iter().filter(|package| package.source.is_none());
    let mut folders: Vec<PathBuf> =
        local.map(|package| package.manifest_path.with_file_name("").into()).collect();
    folders.extend(
        [root.join("crates"), root.join("samples")].into_iter().chain(options.cases.clone()),
    );
    let folders: Vec<_> = folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    let programs = options
        .run
        .iter()
        .flat_map(|program| program.files())
        .filter_map(|file| file.canonicalize().ok());
    let files: Vec<_> = programs.chain([root.join("Cargo.toml")]).collect();

    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender)?;
    // Editors save by replacing a file, so it is the folder that must be watched.
    for folder in files
        .iter()
        .filter_map(|file| file.parent())
        .filter(|parent| !folders.iter().any(|folder| parent.starts_with(folder)))
    {
        watcher.watch(folder, RecursiveMode::NonRecursive)?;
    }
    for folder in &folders {
        watcher.watch(folder, RecursiveMode::Recursive)?;
    }
    let is_watched = |path: &PathBuf| {
        let in_folder = folders.iter().any(|folder| path.starts_with(folder));
        files.contains(path)
            || in_folder && !path.starts_with(&metadata.target_directory) && !is_scratch(path)
    };
    let is_save = |event: &Event| {
        !matches!(event.kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)))
            && event.paths.iter().any(is_watched)
    };

    loop {
        if let Err(error) = judge() {
            eprintln!("error: {error:#}");
        }
        eprintln!("watching for changes; Ctrl-C stops");
        while !events.recv()?.is_ok_and(|event| is_save(&event)) {}
        std::thread::sleep(QUIET);
        events.try_iter().for_each(drop);
    }
}

/// What editors and Cargo write on their own.
fn is_scratch(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~') || name == "Cargo.lock"
}
