//! All the places where one problem's cases are.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Case, Found, Stored, layouts};

#[derive(Clone, Default)]
pub struct Store {
    /// A new case goes to the first.
    pub folders: Vec<Folder>,
}

#[derive(Clone)]
pub enum Folder {
    /// Cases in any layout, here and in subfolders.
    Tree(PathBuf),
}

impl Store {
    pub fn in_folder(folder: &Path) -> Store {
        Store { folders: vec![Folder::Tree(folder.to_owned())] }
    }

    pub fn find(&self) -> Result<Found> {
        let mut all = Found::default();
        for folder in &self.folders {
            let Found { cases, strays } = folder.find()?;
            all.cases.extend(cases);
            all.strays.extend(strays);
        }
        Ok(all)
    }

    /// The files and folders whose change can change the cases.
    pub fn places(&self) -> Vec<PathBuf> {
        self.folders.iter().map(|folder| folder.path().to_owned()).collect()
    }

    /// Where a new case goes.
    pub fn home(&self) -> Option<&Path> {
        self.folders.first().map(Folder::path)
    }

    /// The case with this very input and answer, if there is one.
    pub fn twin_of(&self, case: &Case) -> Option<Stored> {
        let is_twin = |stored: &Stored| {
            stored.load().is_ok_and(|(known, _)| {
                known.input == case.input && known.expected == case.expected
            })
        };
        self.find().ok()?.cases.into_iter().find(is_twin)
    }

    /// Saves `case` under a new name that begins with `stem`. Returns its input's file.
    pub fn save(&self, stem: &str, case: &Case) -> Result<PathBuf> {
        match self.folders.first().context("there is no folder for its cases")? {
            Folder::Tree(folder) => super::save(folder, stem, case),
        }
    }
}

impl Folder {
    fn path(&self) -> &Path {
        match self {
            Folder::Tree(path) => path,
        }
    }

    fn find(&self) -> Result<Found> {
        match self {
            Folder::Tree(folder) => layouts::find(folder),
        }
    }
}
