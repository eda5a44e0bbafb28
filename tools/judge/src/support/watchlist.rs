//! The files that a verdict depends on, and how they looked when it was given.
//!
//! Under `--watch` and `contest`, each judging is a process of its own that may be stopped at any
//! moment. So no step can wait to return what it has read, and there is one list for the process.
//! In any other process there is nobody to tell, and no list.
//!
//! Only the code that reads or writes a problem's files keeps it, in `subject` and `project`. Whoever
//! asks them for a problem, its cases or a build has thereby recorded all that those came from.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use serde::{Deserialize, Serialize};

use super::bundler::{atomic, files_under};
use super::snapshot::{Scope, Snapshot, is_editor_temp_file};

/// The list of this process, and the file in which the watcher reads it.
static OWN: OnceLock<(Mutex<Watchlist>, PathBuf)> = OnceLock::new();

#[derive(Default, Serialize, Deserialize)]
pub struct Watchlist {
    pub certain: Snapshot,
    /// What a build that is under way, or one that failed, might read.
    pub suspected: Snapshot,
}

impl Watchlist {
    pub fn has_changed(&self) -> bool {
        self.certain.has_changed() || self.suspected.has_changed()
    }
}

/// From now on, the file `report` holds all that this process has read.
pub fn report_to(report: PathBuf) {
    OWN.get_or_init(|| (Mutex::default(), report));
}

fn update(change: impl FnOnce(&mut Watchlist)) {
    let Some((list, report)) = OWN.get() else { return };
    let mut list = list.lock().expect("no holder panics");
    change(&mut list);
    // If the disk is full, the build is about to say so.
    let _ = serde_json::to_string(&*list).map(|json| atomic::replace(report, json));
}

/// Call it before they are read.
pub fn add(paths: impl IntoIterator<Item = PathBuf>) {
    let Some((list, _)) = OWN.get() else { return };
    let mut paths = Vec::from_iter(paths);
    paths.retain(|path| !list.lock().expect("no holder panics").certain.has(path));
    if !paths.is_empty() {
        update(|list| {
            list.certain.adopt(&list.suspected, &paths);
            list.certain.add(Scope::Everything, paths);
        });
    }
}

/// After we have written that file ourselves, which is no reason to judge again.
pub fn accept(file: &Path) {
    update(|list| file.ancestors().for_each(|place| list.certain.look_again_at(place)));
}

/// Before a build: it may read any file of `packages`, apart from `others`.
pub fn suspect(packages: &[PathBuf], others: Vec<PathBuf>) {
    update(|list| {
        let files = packages.iter().flat_map(|folder| files_under(folder));
        let may_be_read = |file: &PathBuf| !others.contains(file) && !is_editor_temp_file(file);
        list.suspected.add(Scope::Everything, files.filter(may_be_read));
        list.suspected.add(Scope::Modules, packages.iter().cloned());
    });
}

/// After a build: it read these, of which some have `changed` since.
pub fn settle<'a>(
    read: impl IntoIterator<Item = PathBuf>,
    changed: impl IntoIterator<Item = &'a PathBuf>,
) {
    add(read);
    update(|list| {
        changed.into_iter().for_each(|path| list.certain.mark_as_changed(path.clone()));
        list.suspected = Snapshot::default();
    });
}
