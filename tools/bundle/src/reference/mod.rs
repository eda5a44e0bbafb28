//! The program as Cargo builds it: crate by crate, with the same features and variables.
//!
//! This one build finds the user's own errors, has rustc say what would change under the judge's
//! edition, and gives the IR that a bundle is compared with. We run rustc ourselves, since Cargo
//! goes by dates, and would hand an old file's results to a different one. Libraries are cached by
//! their content.

mod moved;
mod unit;

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::fs::{self, File};

use anyhow::{Context, Result};

use self::unit::{Built, Unit};
use crate::cargo::{LocalSettings, Prebuilt, Workspace};
use crate::disk::Scratch;
use crate::edition::{Migration, lint_flags};
use crate::graph::{Crate, Edition, Graph, Role};
use crate::ids::CrateId;
use crate::rustc::{Compiler, Report};

/// The user's code is wrong, whatever the bundler does.
#[derive(Debug)]
pub struct DoesNotCompile(String);

impl fmt::Display for DoesNotCompile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for DoesNotCompile {}

pub struct Reference {
    pub migration: Migration,
    /// The IR of each crate.
    pub modules: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variant {
    /// As written, with the lints for a move to this edition.
    Written(Edition),
    /// With crates older than 2021 moved to it by rustc's own fixes. That changes how closures
    /// capture and how `panic!` expands, in ways that the lints vouch for, and a bundle has those
    /// changes too. The move to 2024 is never made here: its lints miss real changes.
    Moved,
}

pub struct Builder<'a> {
    pub workspace: &'a Workspace,
    pub settings: &'a LocalSettings,
    pub graph: &'a Graph,
    pub prebuilt: &'a Prebuilt,
    pub compiler: &'a Compiler,
    /// The judge's, without optimisation.
    pub flags: Vec<String>,
    pub edition: Edition,
}

struct Build<'a> {
    of: &'a Builder<'a>,
    /// For the solution, which changes too often to be worth keeping.
    scratch: Scratch,
    done: HashMap<(CrateId, Variant), Built>,
}

impl Builder<'_> {
    /// Without `with_solution`, the solution is left out unless its edition has to move.
    pub fn build(&self, with_solution: bool) -> Result<Reference> {
        let cache = self.workspace.cache();
        let lock = fs::create_dir_all(&cache).and_then(|()| File::create(cache.join("lock")));
        let lock = lock.with_context(|| format!("cannot write in {}", cache.display()))?;
        lock.lock()?;

        let graph = self.graph;
        let with_solution = with_solution || graph[CrateId::SOLUTION].edition < self.edition;
        let mut ids = graph.dependencies_first();
        ids.retain(|&id| {
            graph[id].role == Role::Inlined || id == CrateId::SOLUTION && with_solution
        });
        let mut build = Build { of: self, scratch: Scratch::new()?, done: HashMap::new() };
        let written = Variant::Written(self.edition);
        let mut all =
            |variant| ids.iter().map(|&id| build.get(id, variant)).collect::<Result<Vec<_>>>();
        let crates = match all(Variant::Moved) {
            Err(_) if graph.crates.iter().any(is_old) => all(written)?,
            moved => moved?,
        };

        let (mut lints, mut modules) = (Vec::new(), Vec::new());
        for (&id, built) in ids.iter().zip(crates) {
            modules.push(fs::read_to_string(built.folder.join(format!("{}.ll", graph[id].name)))?);
            lints.extend(if is_old(&graph[id]) { build.get(id, written)? } else { built }.lints);
        }
        Ok(Reference { migration: Migration::from_lints(lints), modules })
    }
}

fn is_old(krate: &Crate) -> bool {
    krate.edition < Edition::E2021 && matches!(krate.role, Role::Solution | Role::Inlined)
}

impl Build<'_> {
    fn get(&mut self, id: CrateId, variant: Variant) -> Result<Built> {
        let graph = self.of.graph;
        let is_affected = graph.visible_from(id).into_iter().any(|id| is_old(&graph[id]));
        let variant = if variant == Variant::Moved && !is_affected {
            Variant::Written(self.of.edition)
        } else {
            variant
        };
        if !self.done.contains_key(&(id, variant)) {
            let built = self.build(id, variant)?;
            self.done.insert((id, variant), built);
        }
        Ok(self.done[&(id, variant)].clone())
    }

    fn build(&mut self, id: CrateId, variant: Variant) -> Result<Built> {
        let (builder, krate) = (self.of, &self.of.graph[id]);
        let original = (variant == Variant::Moved && is_old(krate))
            .then(|| self.get(id, Variant::Written(Edition::E2021)))
            .transpose()?;
        let (edition, goal) = match variant {
            Variant::Written(goal) => (krate.edition, goal),
            Variant::Moved if original.is_some() => (Edition::E2021, Edition::E2021),
            Variant::Moved => (krate.edition, builder.edition),
        };
        let mut arguments = builder.flags.clone();
        arguments.extend(krate.cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
        arguments.push(format!("--edition={edition}"));
        arguments.extend(lint_flags(edition, goal));

        let (mut externs, mut search) = (Vec::new(), BTreeSet::new());
        for (name, &id) in &krate.dependencies {
            let dependency = &builder.graph[id];
            let file = match dependency.role {
                Role::Provided | Role::ProcMacro => {
                    builder.prebuilt.library(dependency).context("Cargo has built it")?.to_owned()
                }
                Role::Solution | Role::Inlined => {
                    let built = self.get(id, variant)?;
                    search.extend(built.search.iter().chain([&built.folder]).cloned());
                    built.library(dependency, builder.compiler)
                }
            };
            externs.push((name.as_str(), file));
        }
        let parent = match krate.role {
            Role::Solution => self.scratch.path().to_owned(),
            _ => builder.workspace.cache().join("crates"),
        };
        Unit { builder, krate, arguments, externs, search, original }.build(&parent)
    }
}

impl DoesNotCompile {
    fn new(krate: &Crate, report: &Report, compiler: &Compiler) -> DoesNotCompile {
        let errors =
            String::from_iter(report.errors().filter_map(|error| error.rendered.as_deref()));
        let asked = krate.package.rust_minor().filter(|&minor| minor > compiler.minor);
        let cause = match asked {
            Some(minor) => {
                format!(
                    ": it asks for Rust 1.{minor}, and the installed one is 1.{}",
                    compiler.minor
                )
            }
            None if report.wants_newer_rust() => {
                format!(
                    ": it is too new for the installed Rust 1.{}, or needs a nightly one",
                    compiler.minor
                )
            }
            None => String::new(),
        };
        DoesNotCompile(format!(
            "{} does not compile{cause}\n{}",
            krate.package.name,
            errors.trim_end()
        ))
    }
}
