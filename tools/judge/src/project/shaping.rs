//! Working out a problem's shape, and writing it without losing one of the user's.

use std::fs;
use std::path::PathBuf;
use std::thread;

use anyhow::{Result, anyhow, ensure};
use cp_shape::Shape;
use cp_shape::guess::{self, Code, Evidence, Reader};

use super::Member;
use super::import::start;
use crate::subject::cases::{self, ShapeFile};
use crate::support::bundler::atomic;
use crate::support::{text, watchlist};
use crate::verdict::problem::Problem;

/// Following deeply nested code takes more than the 1 MiB that Windows gives the main thread.
const STACK_BYTES: usize = 32 << 20;

/// What a shape is guessed from, apart from a statement.
pub struct Clues {
    pub samples: Vec<String>,
    source: Option<String>,
}

impl Clues {
    pub fn of(member: Option<&Member>, problem: &Problem) -> Result<Clues> {
        // With an interactor, the solution reads something other than the cases.
        let talks = problem.referee.interactor.is_some() || problem.is_interactive;
        // The code that it starts with only repeats an earlier guess.
        let reader = member.filter(|member| !talks && !start::is_untouched(member));
        let source = reader.map(|member| cases::read(member.source())).transpose()?;
        Ok(Clues { samples: problem.cases.sample_inputs(), source })
    }

    pub fn of_samples(samples: Vec<String>) -> Clues {
        Clues { samples, source: None }
    }

    fn with_evidence<T: Send>(
        &self,
        statement: Option<&str>,
        work: impl FnOnce(Evidence) -> T + Send,
    ) -> T {
        let samples = &Vec::from_iter(self.samples.iter().map(String::as_str));
        let evidence = Evidence { samples, source: self.source.as_deref(), statement };
        thread::scope(|scope| {
            let worker = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, || work(evidence));
            worker.expect("a thread starts").join().expect("a guess does not panic")
        })
    }

    /// A guess from them alone, if there is one.
    pub fn shape(&self) -> Option<Shape> {
        Shape::parse(&self.guess(None).ok()?).ok()
    }

    /// The text of a shape.
    pub fn guess(&self, statement: Option<&str>) -> Result<String> {
        self.with_evidence(statement, guess::guess).map_err(|why| anyhow!(why))
    }

    pub fn code(&self, shape: &Shape, reader: Reader) -> Code {
        self.with_evidence(None, |evidence| Code::reading(shape, reader, evidence))
    }
}

impl Member<'_> {
    /// Its own shape, or else a guess. Nothing is written.
    pub fn best_shape(&self, clues: &Clues) -> Option<Shape> {
        let own = ShapeFile::read(&self.shape_path())
            .ok()
            .map(|file| file.shape)
            .filter(|it| !it.is_empty());
        own.or_else(|| clues.shape())
    }

    pub fn reader(&self) -> Reader {
        let is_proconio = |it: &cargo_metadata::Dependency| {
            it.name == "proconio" && it.rename.is_none() && !it.optional
        };
        if self.binary.package.dependencies.iter().any(is_proconio) {
            Reader::Proconio
        } else {
            Reader::Closure
        }
    }

    /// Returns where the old shape is kept, if it was not as we had last written it.
    pub fn write_shape(&self, new: &str) -> Result<Option<PathBuf>> {
        let (path, copy) = (self.shape_path(), self.cache().join("written.shape"));
        ensure!(!path.is_dir(), "{} is a folder", text::path(&path));
        let old = path.exists().then(|| fs::read(&path)).transpose()?;
        let is_the_users =
            |old: &Vec<u8>| old != new.as_bytes() && fs::read(&copy).ok().as_ref() != Some(old);
        let mut kept = None;
        if let Some(old) = old.filter(is_the_users) {
            let mut names = (1..).map(|number| path.with_extension(format!("shape.old{number}")));
            atomic::create(
                kept.insert(names.find(|name| !name.exists()).expect("the numbers never end")),
                old,
            )?;
        }
        atomic::replace(&path, new)?;
        watchlist::accept(&path);
        fs::create_dir_all(self.cache())?;
        atomic::replace(&copy, new).map(|()| kept)
    }
}
