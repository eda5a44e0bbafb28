//! How some files and folders looked at one moment, and whether they still do.
//!
//! We look again and again, where others would have the system report changes. That also sees a
//! link that is pointed elsewhere, a folder that is not there yet, and a network drive.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::bundler::{canonical, digest, files_under};

/// What counts as a change of a folder. For a file, any change does.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Scope {
    /// Any file in it or below changes.
    Everything,
    /// A Rust file in it or below changes.
    Sources,
    /// A subfolder or a Rust file directly in it comes or goes.
    Entries,
    /// The file of a module comes or goes. Other binaries do not count.
    Modules,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Snapshot(BTreeMap<PathBuf, (Scope, Option<u64>)>);

impl Snapshot {
    pub fn of(scope: Scope, paths: impl IntoIterator<Item = PathBuf>) -> Snapshot {
        let mut snapshot = Snapshot::default();
        snapshot.add(scope, paths);
        snapshot
    }

    /// A path that it has already keeps its older look, so that a save in between is not lost.
    pub fn add(&mut self, scope: Scope, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            self.0.entry(path).or_insert_with_key(|path| (scope, Some(fingerprint(path, scope))));
        }
    }

    /// Takes these paths from `older`, as they looked then, if it has them.
    pub fn adopt(&mut self, older: &Snapshot, paths: &[PathBuf]) {
        for (path, look) in paths.iter().filter_map(|path| older.0.get_key_value(path)) {
            self.0.entry(path.clone()).or_insert(*look);
        }
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    pub fn look_again_at(&mut self, path: &Path) {
        if let Some((scope, was)) = self.0.get_mut(path) {
            *was = Some(fingerprint(path, *scope));
        }
    }

    pub fn mark_as_changed(&mut self, path: PathBuf) {
        self.0.insert(path, (Scope::Everything, None));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_changed(&self) -> bool {
        self.0.iter().any(|(path, &(scope, was))| was != Some(fingerprint(path, scope)))
    }

    /// Looks again. Returns the time of the latest change, if there was one to what is still there.
    pub fn renew(&mut self) -> Option<SystemTime> {
        let mut latest = None;
        for (path, (scope, was)) in &mut self.0 {
            let now = Some(fingerprint(path, *scope));
            if *was != now {
                *was = now;
                let times =
                    within(path, *scope).filter_map(|it| it.metadata().ok()?.modified().ok());
                latest = latest.max(times.max());
            }
        }
        latest
    }
}

/// A number that changes when `path` does.
fn fingerprint(path: &Path, scope: Scope) -> u64 {
    let state = |file: &Path| {
        let found = fs::metadata(file).ok().filter(|found| found.is_file())?;
        Some((found.len(), found.modified().ok(), found.created().ok()))
    };
    match (state(path), scope) {
        (Some(state), Scope::Everything) => digest((state, canonical(path))),
        (Some(state), _) => digest(state),
        (None, Scope::Entries) => digest(BTreeSet::from_iter(within(path, scope))),
        (None, Scope::Modules) => {
            digest(BTreeSet::from_iter(files_under(path).filter(|it| is_module(it))))
        }
        (None, _) => {
            digest(BTreeSet::from_iter(within(path, scope).map(|file| (state(&file), file))))
        }
    }
}

/// `path` itself, and the files and folders in it that count.
fn within(path: &Path, scope: Scope) -> impl Iterator<Item = PathBuf> {
    let counts = move |entry: &walkdir::DirEntry| {
        let is_source =
            entry.file_type().is_dir() || entry.path().extension().is_some_and(|end| end == "rs");
        let is_litter = is_editor_temp_file(entry.path()) || entry.file_name() == "target";
        entry.depth() == 0 || (!is_litter && (is_source || matches!(scope, Scope::Everything)))
    };
    let depth = if matches!(scope, Scope::Entries) { 1 } else { usize::MAX };
    let walk = walkdir::WalkDir::new(path).follow_links(true).max_depth(depth);
    walk.into_iter().filter_entry(counts).flatten().map(walkdir::DirEntry::into_path)
}

fn is_module(file: &Path) -> bool {
    let is_binary =
        file.parent().is_some_and(|folder| folder.ends_with("bin") || folder.ends_with("examples"));
    !is_binary && !is_editor_temp_file(file)
}

/// Whether it is a backup, a lock or a half-written file, as editors keep beside the real one.
pub fn is_editor_temp_file(path: &Path) -> bool {
    const ENDINGS: [&str; 9] =
        ["~", ".bak", ".bk", ".orig", ".swp", ".swx", ".tmp", "_tmp___", "_old___"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // Vim makes a file `4913` to see whether it may write in a folder.
    name.starts_with(['#', '.']) || name == "4913" || ENDINGS.iter().any(|end| name.ends_with(end))
}
