//! The program as Cargo builds it: crate by crate, with the same features and variables.
//!
//! This one build finds the user's own errors, has rustc say what would change under the judge's
//! edition, and gives the IR that a bundle is compared with. We run rustc ourselves, since Cargo
//! goes by dates, and would hand an old file's results to a different one. Libraries are cached by
//! their content.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::cargo::{Prebuilt, Workspace};
use crate::disk::{Inputs, Scratch, atomic, canonical, digest, modified, read_dependencies};
use crate::edition::{Lint, Migration, lint_flags, with_old_patterns};
use crate::graph::{Crate, Edition, Graph, Role};
use crate::ids::CrateId;
use crate::rustc::{Compiler, PLAIN_IR, Report};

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

#[derive(Clone, Serialize, Deserialize)]
struct Built {
    folder: PathBuf,
    /// Stands for the compiler, the arguments and the dependencies.
    recipe: u64,
    inputs: Inputs,
    lints: Vec<Lint>,
    /// The folders of all that it depends on.
    search: BTreeSet<PathBuf>,
}

pub struct Builder<'a> {
    pub workspace: &'a Workspace,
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
        let Builder { workspace, graph, prebuilt, compiler, .. } = *self.of;
        let krate = &graph[id];
        let to_move = (variant == Variant::Moved && is_old(krate))
            .then(|| self.get(id, Variant::Written(Edition::E2021)))
            .transpose()?;
        let mut arguments = self.of.flags.clone();
        arguments.extend(krate.cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
        let edition = if to_move.is_some() { Edition::E2021 } else { krate.edition };
        let goal = if let Variant::Written(goal) = variant { goal } else { self.of.edition };
        arguments.push(format!("--edition={edition}"));
        arguments.extend(lint_flags(edition, if to_move.is_some() { edition } else { goal }));

        let (mut search, mut versions) = (BTreeSet::new(), Vec::new());
        for (name, &dependency) in &krate.dependencies {
            let file = match graph[dependency].role {
                Role::Provided | Role::ProcMacro => {
                    prebuilt.library(&graph[dependency]).context("Cargo has built it")?.to_owned()
                }
                Role::Solution | Role::Inlined => {
                    let built = self.get(dependency, variant)?;
                    search.extend(built.search.into_iter().chain([built.folder.clone()]));
                    built.folder.join(format!("lib{}.rmeta", graph[dependency].name))
                }
            };
            versions.push(modified(&file));
            arguments.push(format!("--extern={name}={}", file.display()));
        }
        let slot = digest((&arguments, &krate.root, &krate.name, compiler, to_move.is_some()));
        let folder = match krate.role {
            Role::Solution => self.scratch.join(format!("{slot:x}")),
            _ => workspace.cache().join("crates").join(format!("{}-{slot:x}", krate.name)),
        };
        let original = to_move.as_ref().map(|original| &original.inputs);
        let recipe =
            digest((slot, versions, &krate.env, original, &folder, env!("CARGO_PKG_VERSION")));
        let record = folder.join("built.json");
        let cached =
            fs::read(&record).ok().and_then(|json| serde_json::from_slice::<Built>(&json).ok());
        let is_published = krate.is_third_party() && krate.package.build_script.is_none();
        if let Some(built) = cached.filter(|built| {
            built.recipe == recipe && (is_published || built.inputs.are_unchanged())
        }) {
            return Ok(built);
        }

        let started = SystemTime::now();
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder)?;
        let mut rustc = compiler.command();
        match &to_move {
            Some(original) => {
                let copy_of = |path: &Path| inside(&folder.join("moved"), path);
                copy_moved(original, copy_of)?;
                let package = &krate.package.folder;
                rustc.arg(copy_of(&krate.root));
                rustc.arg(format!(
                    "--remap-path-prefix={}={}",
                    copy_of(package).display(),
                    package.display()
                ))
            }
            None => rustc.arg(krate.root.strip_prefix(workspace.root()).unwrap_or(&krate.root)),
        };
        let kind = if krate.role == Role::Solution { "bin" } else { "lib" };
        rustc.args(["--crate-name", &krate.name, "--crate-type", kind, "--cap-lints=allow"]);
        rustc.arg(if kind == "bin" {
            "--emit=llvm-ir,dep-info"
        } else {
            "--emit=metadata,llvm-ir,dep-info"
        });
        rustc.args(PLAIN_IR).arg(if compiler.minor >= 71 {
            "-Cdebuginfo=line-tables-only"
        } else {
            "-Cdebuginfo=1"
        });
        // Otherwise a function that a macro writes may be put down to the line of the call.
        rustc.args((compiler.minor >= 80).then_some("-Ccollapse-macro-debuginfo=no"));
        rustc.arg(format!("-Cmetadata={slot:x}")).arg("--out-dir").arg(&folder).args(arguments);
        rustc.args(search.iter().map(|folder| format!("-Ldependency={}", folder.display())));
        let configured = workspace
            .variables
            .iter()
            .filter(|(name, entry)| entry.force || std::env::var_os(name).is_none());
        rustc.envs(configured.map(|(name, entry)| (name, &entry.value))).envs(&krate.env);
        let report = Report::of(rustc.args(prebuilt.search_flags()))?;
        if !report.succeeded() {
            return Err(failure(krate, &report, compiler).into());
        }

        let (files, variables) = read_dependencies(&folder.join(format!("{}.d", krate.name)))?;
        let mut inputs = Inputs::of(files.iter().map(|file| workspace.root().join(file)));
        variables
            .iter()
            .filter(|name| !krate.env.contains_key(*name))
            .for_each(|name| inputs.add_variable(name));
        let lints =
            report.diagnostics.iter().filter_map(|said| Lint::of(said, workspace.root())).collect();
        let built = Built { folder, recipe, inputs, lints, search };
        // A file that was saved meanwhile may or may not be in it.
        if to_move.is_some() || built.inputs.paths().all(|path| modified(path) < Some(started)) {
            atomic::replace(&record, serde_json::to_string(&built)?)?;
        }
        Ok(built)
    }
}

/// Where the absolute `path` goes in a copy of the disk under `folder`.
fn inside(folder: &Path, path: &Path) -> PathBuf {
    let is_step = |part: &Component| !matches!(part, Component::Prefix(_) | Component::RootDir);
    folder.join(PathBuf::from_iter(path.components().filter(is_step)))
}

/// Copies the files of a crate, with the fixes for edition 2021. Every line keeps its number.
fn copy_moved(original: &Built, copy_of: impl Fn(&Path) -> PathBuf) -> Result<()> {
    let migration = Migration::from_lints(original.lints.iter().cloned().map(Lint::on_one_line));
    for path in original.inputs.paths() {
        let mut bytes = fs::read(path)?;
        if path.extension().is_some_and(|end| end == "rs")
            && let Ok(text) = str::from_utf8(&bytes)
        {
            let fixed = migration.edits.get(&canonical(path)).and_then(|edits| edits.apply(text));
            bytes = with_old_patterns(fixed.as_ref().map_or(text, |(fixed, _)| fixed)).into_bytes();
        }
        fs::create_dir_all(copy_of(path).with_file_name(""))?;
        fs::write(copy_of(path), bytes)?;
    }
    Ok(())
}

fn failure(krate: &Crate, report: &Report, compiler: &Compiler) -> DoesNotCompile {
    let errors = String::from_iter(report.errors().filter_map(|error| error.rendered.as_deref()));
    let asked = krate.package.rust_minor().filter(|&minor| minor > compiler.minor);
    let cause = match asked {
        Some(minor) => {
            format!(": it asks for Rust 1.{minor}, and the installed one is 1.{}", compiler.minor)
        }
        None if report.wants_newer_rust() => {
            format!(
                ": it is too new for the installed Rust 1.{}, or needs a nightly one",
                compiler.minor
            )
        }
        None => String::new(),
    };
    DoesNotCompile(format!("{} does not compile{cause}\n{}", krate.package.name, errors.trim_end()))
}
