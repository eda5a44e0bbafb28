//! The real disk: reading it for the core, and writing to it safely.

pub mod atomic;
mod inputs;
mod scratch;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use cargo_config2::EnvConfigValue;
pub use inputs::{Inputs, digest};
pub use scratch::Scratch;

use crate::files::Files;

/// Notes all that it is asked, so that it is known what a bundle was made from.
pub struct Disk<'a> {
    /// The `[env]` of Cargo's configuration.
    configured: &'a BTreeMap<String, EnvConfigValue>,
    pub seen: RefCell<Inputs>,
}

impl<'a> Disk<'a> {
    pub fn new(configured: &'a BTreeMap<String, EnvConfigValue>) -> Self {
        Disk { configured, seen: RefCell::default() }
    }
}

impl Files for Disk<'_> {
    fn size(&self, path: &Path) -> io::Result<Option<u64>> {
        let found = fs::metadata(path).inspect_err(|_| self.seen.borrow_mut().note(path, None))?;
        Ok(found.is_file().then_some(found.len()))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = fs::read(path);
        self.seen.borrow_mut().note(path, bytes.as_deref().ok());
        bytes
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        canonical(path)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.seen.borrow_mut().add_variable(name);
        let configured = self.configured.get(name);
        let ambient =
            std::env::var(name).ok().filter(|_| !configured.is_some_and(|entry| entry.force));
        ambient.or_else(|| configured?.value.clone().into_string().ok())
    }
}

/// `path` with its links resolved, or as it is if there is no such file.
pub fn canonical(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
