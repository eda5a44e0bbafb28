//! All the places where one problem's cases are.

use std::path::{Path, PathBuf};

use crate::support::bundler::atomic;
use anyhow::{Context, Result};

use super::{Case, CaseFiles, Found, Pattern, Stored, is_counter_example, layouts};
use crate::support::{text, watchlist};

#[derive(Clone, Default)]
pub struct Store {
    /// A new case goes to the first that can take one.
    pub folders: Vec<Folder>,
    /// The file of a suite, and the cases that stand in it.
    pub suite: Option<(PathBuf, Vec<Case>)>,
}

#[derive(Clone)]
pub enum Folder {
    /// Cases in any layout, here and in subfolders.
    Tree(PathBuf),
    /// Cases in any layout, but only directly in it.
    Flat(PathBuf),
    Patterns {
        input: Box<Pattern>,
        answer: Box<Pattern>,
    },
}

impl Store {
    pub fn in_folder(folder: &Path) -> Store {
        Store { folders: vec![Folder::Tree(folder.to_owned())], suite: None }
    }

    pub fn find(&self) -> Result<Found> {
        watchlist::add(self.places());
        let mut all = Found::default();
        all.cases
            .extend(self.suite.iter().flat_map(|(_, cases)| cases).cloned().map(Stored::Inline));
        for folder in &self.folders {
            let Found { cases, strays } = folder.find()?;
            all.cases.extend(cases);
            all.strays.extend(strays);
        }
        Ok(all)
    }

    /// The inputs that are small enough to learn from.
    pub fn small_inputs(&self) -> Vec<String> {
        self.small_inputs_of(|_| true)
    }

    /// The same without our own counter-examples, which are only as legal as the shape was right.
    pub fn sample_inputs(&self) -> Vec<String> {
        self.small_inputs_of(|name| !is_counter_example(name))
    }

    fn small_inputs_of(&self, is_wanted: fn(&str) -> bool) -> Vec<String> {
        let cases = self.small_cases().into_iter().filter(|case| is_wanted(&case.name));
        cases.map(|case| case.input).collect()
    }

    pub fn small_cases(&self) -> Vec<Case> {
        let stored = self.find().unwrap_or_default().cases;
        let small = stored.iter().filter(|stored| stored.is_small());
        small.filter_map(|stored| Some(stored.load().ok()?.0)).collect()
    }

    /// The files and folders whose change can change the cases.
    fn places(&self) -> Vec<PathBuf> {
        let mut places = Vec::from_iter(self.suite.iter().map(|(file, _)| file.clone()));
        for folder in &self.folders {
            places.push(folder.path().to_owned());
            if let Folder::Patterns { answer, .. } = folder {
                places.push(answer.folder.clone());
            }
        }
        places
    }

    /// How to add a case, for a problem that has none.
    pub fn advice(&self) -> String {
        match self.home() {
            Some(folder @ Folder::Patterns { .. }) => {
                let files = folder.files_for("NAME").unwrap_or_default().map(|it| text::path(&it));
                format!("put one in {}", files.join(" and "))
            }
            Some(folder) => format!("put NAME.in and NAME.out in {}", text::path(folder.path())),
            None => "name a folder with --cases".to_owned(),
        }
    }

    /// The first folder that can take a new case.
    fn home(&self) -> Option<&Folder> {
        self.folders
            .iter()
            .find(|it| !matches!(it, Folder::Patterns { .. }) || it.files_for("a").is_some())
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
        match self.home().context("there is no folder for its cases")? {
            Folder::Tree(folder) | Folder::Flat(folder) => super::save(folder, stem, case),
            patterns @ Folder::Patterns { .. } => {
                let mut all =
                    (1..).filter_map(|number| patterns.files_for(&format!("{stem}{number}")));
                let files = all
                    .find(|files| files.iter().all(|it| it.symlink_metadata().is_err()))
                    .expect("the numbers never end");
                for (file, text) in files.iter().zip([Some(&case.input), case.expected.as_ref()]) {
                    std::fs::create_dir_all(file.with_file_name(""))?;
                    text.map(|text| atomic::create(file, text)).transpose()?;
                    watchlist::accept(file);
                }
                Ok(files[0].clone())
            }
        }
    }
}

impl Folder {
    /// The input and the answer of a new case, where patterns name them.
    fn files_for(&self, name: &str) -> Option<[PathBuf; 2]> {
        let Folder::Patterns { input, answer } = self else { return None };
        Some([input.file(name)?, answer.file(name)?])
    }

    fn path(&self) -> &Path {
        match self {
            Folder::Tree(path) | Folder::Flat(path) => path,
            Folder::Patterns { input, .. } => &input.folder,
        }
    }

    pub fn find(&self) -> Result<Found> {
        match self {
            Folder::Tree(folder) => layouts::find(folder),
            Folder::Flat(folder) => layouts::find_flat(folder),
            Folder::Patterns { input, answer } => {
                let mut answers = answer.files()?;
                let with_answer = |(name, input)| {
                    Stored::Files(CaseFiles {
                        answers: Vec::from_iter(answers.remove(&name)),
                        name,
                        input,
                    })
                };
                let mut cases = Vec::from_iter(input.files()?.into_iter().map(with_answer));
                cases.sort_by_cached_key(|case| layouts::natural_order(case.name()));
                Ok(Found { cases, strays: answers.into_values().collect() })
            }
        }
    }
}
