//! The files that a verdict depends on, and how they looked when it was given.
//!
//! We look at them again and again, where others would have the system report changes. That also
//! sees a link that is pointed elsewhere, a folder that is not there yet, and a network drive.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use cp_bundle::internal::{atomic, canonical, digest, files_under};
use serde::{Deserialize, Serialize};

/// One that has nowhere to report to does nothing.
#[derive(Default, Serialize, Deserialize)]
pub struct Watchlist {
    /// Each file or folder, with its [`look`].
    certain: BTreeMap<PathBuf, u64>,
    /// The sources that a build under way, or one that failed, might read.
    suspected: BTreeMap<PathBuf, u64>,
    /// The packages of that build, in which a missing file may yet appear, with their [`listing`].
    packages: BTreeMap<PathBuf, u64>,
    #[serde(skip)]
    report: Option<PathBuf>,
}

impl Watchlist {
    /// One that keeps the file `report` up to date, for another process to read.
    pub fn reporting_to(report: PathBuf) -> Watchlist {
        Watchlist { report: Some(report), ..Watchlist::default() }
    }

    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Watchlist {
        Watchlist { certain: paths.into_iter().map(with_look).collect(), ..Watchlist::default() }
    }

    pub fn read(report: &Path) -> Option<Watchlist> {
        serde_json::from_slice(&fs::read(report).ok()?).ok()
    }

    /// Call it before they are read.
    pub fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        if self.report.is_some() {
            for path in paths {
                let earlier = self.suspected.get(&path).copied();
                self.certain
                    .entry(path)
                    .or_insert_with_key(|path| earlier.unwrap_or_else(|| look(path)));
            }
            self.publish();
        }
    }

    /// Before a build: it may read any file of `packages`, apart from `others`.
    pub fn suspect(&mut self, packages: &[PathBuf], others: Vec<PathBuf>) {
        if self.report.is_some() {
            let files = packages.iter().flat_map(|folder| files_under(folder));
            self.suspected.extend(
                files.filter(|file| !others.contains(file) && !is_an_editors(file)).map(with_look),
            );
            self.packages.extend(packages.iter().map(|folder| (folder.clone(), listing(folder))));
            self.publish();
        }
    }

    /// After a build: it read these, of which some have `changed` since.
    pub fn settle<'a>(
        &mut self,
        read: impl IntoIterator<Item = PathBuf>,
        changed: impl IntoIterator<Item = &'a PathBuf>,
    ) {
        if self.report.is_some() {
            self.add(read);
            self.certain.extend(changed.into_iter().map(|path| (path.clone(), 0)));
            (self.suspected, self.packages) = Default::default();
            self.publish();
        }
    }

    pub fn has_changed(&self) -> bool {
        self.certain.iter().chain(&self.suspected).any(|(path, &was)| look(path) != was)
            || self.packages.iter().any(|(folder, &was)| listing(folder) != was)
    }

    fn publish(&self) {
        // If the disk is full, the build is about to say so.
        if let (Some(report), Ok(json)) = (&self.report, serde_json::to_string(self)) {
            let _ = atomic::replace(report, json);
        }
    }
}

fn with_look(path: PathBuf) -> (PathBuf, u64) {
    let look = look(&path);
    (path, look)
}

/// A number that changes with the file, or with any file in the folder.
fn look(path: &Path) -> u64 {
    let of_file = |path: &Path| {
        fs::metadata(path)
            .ok()
            .map(|found| (found.len(), found.modified().ok(), found.created().ok()))
    };
    if path.is_dir() {
        digest(Vec::from_iter(
            crate::cases::files_in(path)
                .unwrap_or_default()
                .iter()
                .filter(|file| !is_an_editors(file))
                .map(|file| (file, of_file(file))),
        ))
    } else {
        digest(of_file(path).map(|state| (state, canonical(path))))
    }
}

/// A number that changes when a module's file comes or goes. Other binaries do not count.
fn listing(package: &Path) -> u64 {
    let is_module = |file: &PathBuf| {
        let is_binary = file
            .parent()
            .is_some_and(|folder| folder.ends_with("bin") || folder.ends_with("examples"));
        !is_binary && !is_an_editors(file)
    };
    digest(std::collections::BTreeSet::from_iter(files_under(package).filter(is_module)))
}

/// What editors write beside the file that is being edited.
fn is_an_editors(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('#') || name.ends_with('~')
}
