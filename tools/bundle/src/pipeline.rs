//! From a name to a bundle: asking Cargo, making attempts until one will do, and summing up.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use crate::attempt::{History, NamedAfterAll};
use crate::cargo::{Binary, CargoBuild, Features, Resolved, Workspace};
use crate::disk::{Disk, atomic, canonical, digest, files_under, modified, read_json};
use crate::graph::{Crate, Edition, Graph, Role};
use crate::judge::Judge;
use crate::limits::{self, Excessive};
use crate::load::{load, unnamed};
use crate::maker::{BundleInputs, Candidate};
use crate::output::{Bundle, Facts, ProgramBuild};
use crate::progress::Progress;
use crate::prune::runaway_macro;
use crate::rustc::{Compiler, cfgs_in};
use crate::settle::Environment;
use crate::strategy::{self, Goal, Strategy};
use crate::syntax::Sources;

/// What to bundle, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The problem: a package, `PACKAGE/BINARY`, a binary alone, a source file or a folder. It may
    /// be left out in a package's folder, or if there is just one.
    pub package: Option<String>,
    /// The binary, if the package has several.
    pub bin: Option<String>,
    /// An example, in place of a binary.
    pub example: Option<String>,
    /// Features to turn on, as Cargo's `--features` takes them.
    pub features: Vec<String>,
    /// Whether to turn the package's default features off.
    pub no_default_features: bool,
    /// The judge, in place of the package's or the workspace's.
    pub judge: Option<String>,
    /// Whether to squeeze the libraries, and prune them to what this machine needs.
    pub minify: bool,
    /// Whether to leave the bundle unchecked and unconfirmed.
    pub no_check: bool,
}

/// Bundles one binary of `workspace`.
pub fn bundle(workspace: &Workspace, options: &Options) -> Result<Bundle> {
    Job::chosen(workspace, options)?.bundle()
}

/// All that a bundle is made from, apart from its sources.
pub struct Job<'a> {
    workspace: &'a Workspace,
    binary: Binary<'a>,
    options: Options,
    judge: Judge,
    resolved: Resolved,
    judges_compiler: Compiler,
    /// Whether to minify a bundle that is otherwise too large.
    pub minifies_to_fit: bool,
    /// Who is told of each step.
    pub progress: Progress,
}

impl<'a> Job<'a> {
    /// The job for the binary that `options` name.
    pub fn chosen(workspace: &'a Workspace, options: &Options) -> Result<Self> {
        let Options { package, bin, example, .. } = options;
        let binary =
            Binary::chosen(workspace, package.as_deref(), bin.as_deref(), example.as_deref())?;
        Job::new(workspace, binary, options)
    }

    /// Asks Cargo what `binary` is built from.
    pub fn new(workspace: &'a Workspace, binary: Binary<'a>, options: &Options) -> Result<Self> {
        let judge = binary.judge(workspace, options.judge.as_deref())?;
        let (mut named, has_default) = binary.features()?;
        named.extend(options.features.iter().cloned());
        let features =
            Features { named: &named, no_default: options.no_default_features || !has_default };
        let resolved = Resolved::of(workspace, binary, &judge, &features)?;
        let (judges_compiler, options) = (workspace.compiler.or_chosen()?, options.clone());
        Ok(Job {
            workspace,
            binary,
            options,
            judge,
            resolved,
            judges_compiler,
            minifies_to_fit: false,
            progress: Progress::default(),
        })
    }

    /// Two jobs with one digest make the same bundle of the same sources. There is none if a local
    /// build script or procedural macro takes part, which may read anything.
    pub fn digest(&self) -> Option<u64> {
        let Job { workspace, resolved, .. } = self;
        let request = format!("{:?}", (&self.judge, &self.options));
        let compilers = (&workspace.compiler, &self.judges_compiler);
        let all = (&resolved.graph, resolved.third_party, &resolved.settings, request, compilers);
        (!self.local_crates().any(runs_while_building)).then(|| digest(all))
    }

    /// The files whose change would make this another job, or that a build script may read.
    pub fn settings_files(&self) -> Vec<PathBuf> {
        let mut files = self.workspace.settings_files();
        for krate in self.local_crates() {
            let folder = &krate.package.folder;
            files.extend(["Cargo.toml", "build.rs", "src/lib.rs"].map(|name| folder.join(name)));
            files.extend(
                runs_while_building(krate).then(|| files_under(folder)).into_iter().flatten(),
            );
        }
        files
    }

    /// The name and the folder of each local package of the build.
    pub fn local_packages(&self) -> impl Iterator<Item = (&str, &PathBuf)> {
        self.local_crates().map(|krate| (&*krate.package.name, &krate.package.folder))
    }

    fn local_crates(&self) -> impl Iterator<Item = &Crate> {
        self.resolved.graph.crates.iter().filter(|krate| !krate.is_third_party())
    }

    /// Makes the bundle, or takes the last one if all that it was made from is the same.
    pub fn bundle(&self) -> Result<Bundle> {
        let tool = std::env::current_exe().ok().and_then(|path| modified(&path));
        let Some(job) = self.digest().map(|job| digest((job, tool, self.minifies_to_fit))) else {
            return self.make(None);
        };
        let slot = digest((self.binary.cargo_arguments(), &self.judge.name, self.options.minify));
        let file = self.workspace.cache().join("bundles").join(format!("{slot:x}.json"));
        let is_current =
            |(known, bundle): &(u64, Bundle)| *known == job && bundle.seen.are_unchanged();
        if let Some((_, bundle)) = read_json(&file).filter(is_current) {
            return Ok(Bundle { protected: self.protected_files(), ..bundle });
        }
        let bundle = self.make(None)?;
        std::fs::create_dir_all(file.with_file_name(""))?;
        atomic::replace(&file, serde_json::to_string(&(job, &bundle))?)?;
        Ok(bundle)
    }

    /// Makes the bundle, and compiles it to `program` with `extra` flags after the judge's.
    pub fn bundle_and_compile(&self, program: &Path, extra: &[String]) -> Result<Bundle> {
        let program = ProgramBuild::new(program, extra)?;
        let bundle = self.make(Some(&program))?;
        program.make(&bundle.rustc, &bundle.text).map(|()| bundle)
    }

    fn make(&self, program: Option<&ProgramBuild>) -> Result<Bundle> {
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
            let outcome = thread.spawn_scoped(scope, || self.run(HashSet::new(), program))?.join();
            outcome.unwrap_or_else(|_| {
                Err(anyhow!("cp-bundle has a bug: it stopped with the panic above"))
            })
        })
    }

    /// `named` has the dependencies that an earlier try found it needs.
    fn run(&self, mut named: HashSet<String>, program: Option<&ProgramBuild>) -> Result<Bundle> {
        let Job { workspace, judge, judges_compiler, .. } = self;
        let disk = Disk::new(&self.resolved.settings.variables);
        let mut graph = self.resolved.graph.clone();
        named.extend(self.read_own_crates(&disk)?);
        let dropped = graph.keep_only_named(&named);
        graph.settle_provided();

        // Older compilers report less, so the usual one does the work, unless it has to link with
        // the judge's crates.
        let has_provided = graph.crates.iter().any(|krate| krate.role == Role::Provided);
        let compiler = if has_provided { judges_compiler } else { &workspace.compiler };
        let Job { binary, ref resolved, ref progress, .. } = *self;
        let prebuilt =
            CargoBuild { workspace, binary, resolved, graph: &graph, compiler, progress }.run()?;
        prebuilt.complete(&mut graph)?;
        let should_minify = |text: &str| {
            self.options.minify || self.minifies_to_fit && judge.measure(text).is_err()
        };
        let inputs = BundleInputs {
            workspace,
            settings: &self.resolved.settings,
            graph: &graph,
            prebuilt: &prebuilt,
            judge,
            disk: &disk,
            compiler,
            judges_compiler,
            dropped: &dropped,
            should_minify: &should_minify,
            checks: !self.options.no_check,
            progress,
            program,
        };
        match self.best(&inputs).map_err(anyhow::Error::downcast) {
            Ok(best) => self.finish(best, &graph, disk),
            Err(Ok(NamedAfterAll(more))) => {
                self.run(named.into_iter().chain(more).collect(), program)
            }
            Err(Err(error)) => Err(error),
        }
    }

    /// Tries the workspace's own crates before rustc sees them, since it may hang or crash on what
    /// is past our limits. Returns the words in them.
    fn read_own_crates(&self, disk: &Disk) -> Result<HashSet<String>> {
        let (graph, root, no_edits) =
            (&self.resolved.graph, canonical(self.workspace.root()), Default::default());
        let mut environment = Environment::new(graph, cfgs_in(&self.judge.flags));
        let mut sources = Sources::new(&root, disk, &no_edits);
        match load(&mut environment, &mut sources, &Default::default(), |id| {
            !graph[id].is_third_party()
        }) {
            Ok(tree) => match runaway_macro(&tree, graph) {
                Some((at, excess)) => bail!("{}: {excess}", sources.place(at)),
                None => Ok(unnamed::words(&tree, graph)),
            },
            Err(error) if error.is::<Excessive>() => Err(error),
            // Any other error is for rustc to word, or goes away once build scripts have run.
            Err(_) => Ok(graph
                .crates
                .iter()
                .flat_map(|krate| krate.dependencies.keys().cloned())
                .collect()),
        }
    }

    /// The first bundle that is confirmed, or else the most trustworthy one.
    fn best(&self, inputs: &BundleInputs) -> Result<Candidate> {
        let (strategy, mut history) = (self.strategy(inputs.graph), History::default());
        while let Some(next) = strategy.next(&history.tried) {
            inputs.attempt_in(next.edition, &strategy, &mut history)?;
        }
        let best = strategy::best(&history.tried).expect("there is always a first attempt");
        history.results.swap_remove(best)
    }

    fn strategy(&self, graph: &Graph) -> Strategy {
        let in_bundle = || graph.crates.iter().filter(|krate| krate.is_in_bundle());
        // The judge's other edition can help only if some crate is nearer to it.
        let could_help = |other: &Edition| {
            *other != self.judge.edition
                && in_bundle().any(|krate| krate.edition.max(Edition::E2021) == *other)
        };
        let other = self.judge.other_edition.filter(could_help);
        let goal = if self.options.no_check || in_bundle().count() == 1 {
            Goal::OnlyPortable
        } else if self.options.minify {
            Goal::Smallest
        } else {
            Goal::Portable
        };
        Strategy { goal, editions: [self.judge.edition].into_iter().chain(other).collect() }
    }

    fn finish(&self, best: Candidate, graph: &Graph, disk: Disk) -> Result<Bundle> {
        let Job { judge, options, .. } = self;
        let (shares, edition) = (shares(&best, graph), best.rustc.edition);
        let notes = other_versions(&best, graph, judge);
        let Candidate { text, mut warnings, is_confirmed, rustc, map, debug_prints, .. } = best;
        let size = judge.measure(&text).map_err(|size| {
            let remedies = match (options.minify || self.minifies_to_fit, options.no_check) {
                (true, _) => "",
                (false, true) => "--minify, leaving out --no-check, or ",
                (false, false) => "--minify, or ",
            };
            anyhow!(
                "the bundle is too large: {size}: {shares}\nTry {remedies}doing without the largest library, or raise the limit in [workspace.metadata.judges.{}].",
                judge.name
            )
        })?;
        if edition != judge.edition {
            warnings.push(format!(
                "choose Rust {edition} in the judge's form: this code does not carry over unchanged to {}",
                judge.edition
            ));
        }
        let facts = Facts { size, edition: edition as u16, is_confirmed, notes, debug_prints };
        let summary = format!("{}: {facts}: {shares}", self.binary.target.name);

        let mut seen = disk.seen.into_inner();
        let manifests = graph.crates.iter().map(|krate| krate.package.folder.join("Cargo.toml"));
        let inputs = seen
            .paths()
            .filter(|path| path.exists())
            .map(|path| canonical(path))
            .chain(manifests)
            .collect();
        let has_other_inputs = self.local_crates().any(runs_while_building) || seen.has_variables();
        let published = Vec::from_iter(graph.crates.iter().filter(|krate| krate.is_third_party()));
        seen.retain(|path| !published.iter().any(|krate| path.starts_with(&krate.package.folder)));
        let protected = self.protected_files();
        Ok(Bundle {
            text,
            summary,
            warnings,
            inputs,
            has_other_inputs,
            seen,
            facts,
            map,
            protected,
            rustc,
        })
    }

    fn protected_files(&self) -> Vec<PathBuf> {
        let targets = self.workspace.members.packages.iter().flat_map(|package| &package.targets);
        targets.map(|target| target.src_path.clone().into()).collect()
    }
}

/// A note for each crate that is inlined only because the judge has another version of it.
fn other_versions(candidate: &Candidate, graph: &Graph, judge: &Judge) -> Vec<String> {
    let own = graph.crates.iter().filter(|krate| !krate.is_third_party());
    let direct = HashSet::<_>::from_iter(own.flat_map(|krate| krate.dependencies.values()));
    let note = |(id, _): &(_, usize)| {
        let package = Some(&graph[*id].package)
            .filter(|package| package.is_third_party && direct.contains(id))?;
        let theirs = judge.crates.get(&package.name)?.0.to_string();
        (theirs != package.version).then(|| {
            format!(
                "{name} {} is inlined, since {} has {theirs}; `{name} = \"={theirs}\"` in Cargo.toml would spare that",
                package.version,
                judge.name,
                name = package.name
            )
        })
    };
    candidate.shares.iter().filter_map(note).collect()
}

fn runs_while_building(krate: &Crate) -> bool {
    krate.package.build_script.is_some() || krate.role == Role::ProcMacro
}

/// Each crate's bytes, largest first.
fn shares(candidate: &Candidate, graph: &Graph) -> String {
    let mut shares = Vec::from_iter(
        candidate.shares.iter().map(|&(id, bytes)| (graph[id].package.name.as_str(), bytes)),
    );
    let notices = candidate.text.len().saturating_sub(shares.iter().map(|(_, bytes)| bytes).sum());
    shares.extend((notices > 0).then_some(("notices", notices)));
    shares.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
    shares.iter().map(|(name, bytes)| format!("{name} {bytes}")).collect::<Vec<_>>().join(", ")
}
