//! The program as Cargo builds it: crate by crate, with the same features and variables.
//!
//! This one build finds the user's own errors, has rustc say what would change under the judge's
//! edition, records what procedural macros make, and gives the IR that a bundle is compared with.
//! We run rustc ourselves, since Cargo goes by dates, and would hand an old file's results to a
//! different one. Libraries are cached by their content.

mod failure;
mod moved;
mod recorder;
mod unit;

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
pub use failure::DoesNotCompile;

use self::moved::Original;
use self::unit::{Built, Unit};
use crate::core::confirm::{BLANK_CRATE, BLANK_SOURCE};
use crate::core::graph::{Crate, Edition, Graph, Role};
use crate::core::ids::CrateId;
use crate::core::load::{Recordings, is_written_out_by_hand};
use crate::shell::cache::Entry;
use crate::shell::cargo::{LocalSettings, Prebuilt, Workspace};
use crate::shell::disk::Scratch;
use crate::shell::edition::{Migration, lint_flags};
use crate::shell::judge::Judge;
use crate::shell::progress::Progress;
use crate::shell::rustc::{Compiler, unoptimised};

/// What has to be known before the sources are loaded.
#[derive(Default)]
pub struct Findings {
    pub migration: Migration,
    pub recordings: Recordings,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variant {
    /// As written, with the lints for a move to this edition.
    Written(Edition),
    /// With crates older than 2021 moved to it by rustc's own fixes. That changes how closures
    /// capture and how `panic!` expands, in ways that the lints vouch for, and a bundle has those
    /// changes too. The move to 2024 is never made here: its lints miss real changes.
    Moved,
    /// With all that any single file would change: every crate has the bundle's edition, and
    /// the macros that quote the source give a constant.
    Levelled,
}

pub struct Builder<'a> {
    pub workspace: &'a Workspace,
    pub settings: &'a LocalSettings,
    pub graph: &'a Graph,
    pub prebuilt: &'a Prebuilt,
    pub compiler: &'a Compiler,
    pub judge: &'a Judge,
    pub progress: &'a Progress,
    pub edition: Edition,
}

impl Builder<'_> {
    /// The compiled [`BLANK_CRATE`].
    pub fn blank_library(&self) -> Result<PathBuf> {
        self.compiler.small_library(BLANK_SOURCE, &self.workspace.cache())
    }
}

/// A build that is under way. No other run touches the cache meanwhile.
pub struct Reference<'a> {
    of: Builder<'a>,
    /// For the solution, which changes too often to be worth keeping.
    scratch: Scratch,
    done: HashMap<(CrateId, Variant), Built>,
    recorders: HashMap<CrateId, PathBuf>,
    /// Whether a crate failed to compile once it was moved, so that all stay as written.
    is_move_given_up: bool,
    /// For [`Variant::Levelled`].
    blanked: &'a [&'a str],
    _lock: Entry,
}

fn is_old(krate: &Crate) -> bool {
    krate.edition < Edition::E2021 && krate.is_in_bundle()
}

fn is_recorded(krate: &Crate) -> bool {
    krate.role == Role::ProcMacro && !is_written_out_by_hand(krate)
}

impl<'a> Reference<'a> {
    pub fn start(of: Builder<'a>) -> Result<Reference<'a>> {
        let lock = of.workspace.cache().entry("reference", ())?;
        let (done, recorders) = Default::default();
        Ok(Reference {
            of,
            scratch: Scratch::new()?,
            done,
            recorders,
            is_move_given_up: false,
            blanked: &[],
            _lock: lock,
        })
    }

    /// Builds the libraries. The solution is left for later, unless its edition has to move or it
    /// may call a procedural macro.
    pub fn findings(&mut self) -> Result<Findings> {
        let (graph, edition) = (self.of.graph, self.of.edition);
        let needs_solution =
            graph[CrateId::SOLUTION].edition < edition || graph.crates.iter().any(is_recorded);
        let (mut lints, mut recordings) = (Vec::new(), Recordings::default());
        for (id, built) in self.build_all(|id| id != CrateId::SOLUTION || needs_solution)? {
            recorder::read_calls(&built.macro_calls())
                .into_iter()
                .for_each(|call| recordings.add(id, call));
            let written =
                if is_old(&graph[id]) { self.get(id, Variant::Written(edition))? } else { built };
            lints.extend(written.lints);
        }
        Ok(Findings { migration: Migration::from_lints(lints), recordings })
    }

    /// The IR of each crate.
    pub fn into_ir(mut self) -> Result<Vec<String>> {
        let crates = self.build_all(|_| true)?;
        self.ir_of(crates)
    }

    /// The same for the program as any single file would have it, with the `blanked` macros constant.
    pub fn into_levelled_ir(mut self, blanked: &'a [&'a str]) -> Result<Vec<String>> {
        self.blanked = blanked;
        let crates = self.build_as(Variant::Levelled, |_| true)?;
        self.ir_of(crates)
    }

    /// A crate that rustc does not link is left out. Its global allocator, say, does not count.
    fn ir_of(&self, crates: Vec<(CrateId, Built)>) -> Result<Vec<String>> {
        let graph = self.of.graph;
        let (mut linked, mut texts) = (BTreeSet::from([CrateId::SOLUTION]), Vec::new());
        for (id, built) in crates.into_iter().rev() {
            if linked.contains(&id) {
                let used = graph[id]
                    .dependencies
                    .iter()
                    .filter(|(name, _)| !built.unlinked.contains(name));
                linked.extend(used.map(|(_, &dependency)| dependency));
                texts
                    .push(fs::read_to_string(built.folder.join(format!("{}.ll", graph[id].name)))?);
            }
        }
        texts.reverse();
        Ok(texts)
    }

    fn build_all(&mut self, is_wanted: impl Fn(CrateId) -> bool) -> Result<Vec<(CrateId, Built)>> {
        if !self.is_move_given_up {
            let moved = self.build_as(Variant::Moved, &is_wanted);
            if moved.is_ok() || !self.of.graph.crates.iter().any(is_old) {
                return moved;
            }
            self.is_move_given_up = true;
        }
        self.build_as(Variant::Written(self.of.edition), is_wanted)
    }

    /// Every crate comes after its dependencies.
    fn build_as(
        &mut self,
        variant: Variant,
        is_wanted: impl Fn(CrateId) -> bool,
    ) -> Result<Vec<(CrateId, Built)>> {
        let graph = self.of.graph;
        let mut ids = graph.dependencies_first();
        ids.retain(|&id| graph[id].is_in_bundle() && graph[id].is_here() && is_wanted(id));
        ids.into_iter().map(|id| Ok((id, self.get(id, variant)?))).collect()
    }

    fn get(&mut self, id: CrateId, variant: Variant) -> Result<Built> {
        let graph = self.of.graph;
        let is_affected = || graph.visible_from(id).into_iter().any(|id| is_old(&graph[id]));
        let variant = match variant {
            Variant::Moved if !is_affected() => Variant::Written(self.of.edition),
            other => other,
        };
        if !self.done.contains_key(&(id, variant)) {
            let built = self.build(id, variant)?;
            self.done.insert((id, variant), built);
        }
        Ok(self.done[&(id, variant)].clone())
    }

    fn build(&mut self, id: CrateId, variant: Variant) -> Result<Built> {
        let krate = &self.of.graph[id];
        let (edition, goal, is_a_copy) = match variant {
            Variant::Written(goal) => (krate.edition, goal, false),
            Variant::Moved if is_old(krate) => (Edition::E2021, Edition::E2021, true),
            Variant::Moved => (krate.edition, self.of.edition, false),
            Variant::Levelled => (self.of.edition, self.of.edition, true),
        };
        let written = is_a_copy.then(|| self.get(id, Variant::Written(goal))).transpose()?;
        let original = written.map(|built| Original { built, blanked: self.blanked });
        match self.compile(id, variant, [edition, goal], original) {
            // The code that does not survive the move may be such as no bundle has. The crate then
            // stays as written, and the others still move.
            Err(error) if is_a_copy && error.is::<DoesNotCompile>() => {
                self.compile(id, variant, [krate.edition; 2], None)
            }
            built => built,
        }
    }

    /// In `edition`, with the lints for a move to `goal`, and against that `variant` of its dependencies.
    fn compile(
        &mut self,
        id: CrateId,
        variant: Variant,
        [edition, goal]: [Edition; 2],
        original: Option<Original>,
    ) -> Result<Built> {
        let krate = &self.of.graph[id];
        let mut arguments = unoptimised(&self.of.judge.flags);
        arguments.extend(krate.cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
        arguments.push(format!("--edition={edition}"));
        arguments.extend(lint_flags(edition, goal));

        let (mut externs, mut search) = (Vec::new(), BTreeSet::new());
        let graph = self.of.graph;
        for (name, &dependency) in krate.dependencies.iter().filter(|&(_, &id)| graph[id].is_here())
        {
            externs.push((name.as_str(), self.library(dependency, variant, &mut search)?));
        }
        if variant == Variant::Levelled {
            let blank = self.of.blank_library()?;
            search.insert(blank.with_file_name(""));
            externs.push((BLANK_CRATE, blank));
        }
        Unit { builder: &self.of, krate, arguments, externs, search, original }
            .build(self.scratch.path())
    }

    /// The compiled file of a dependency. `search` gains the folders of all that it needs.
    fn library(
        &mut self,
        id: CrateId,
        variant: Variant,
        search: &mut BTreeSet<PathBuf>,
    ) -> Result<PathBuf> {
        let krate = &self.of.graph[id];
        if krate.is_in_bundle() {
            let built = self.get(id, variant)?;
            search.extend(built.search.iter().chain([&built.folder]).cloned());
            return Ok(built.library(krate, self.of.compiler));
        }
        if !is_recorded(krate) {
            return Ok(self.of.prebuilt.library(krate).context("Cargo has built it")?.to_owned());
        }
        if !self.recorders.contains_key(&id) {
            self.of.progress.say(format_args!("preparing the macros of {}", krate.package.name));
            self.recorders.insert(id, recorder::build(&self.of, krate)?);
        }
        search.insert(self.recorders[&id].with_file_name(""));
        Ok(self.recorders[&id].clone())
    }
}
