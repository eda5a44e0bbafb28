//! Bundling for one edition: making drafts, and asking rustc whether each is the same program.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::advice;
use crate::assemble::{Assembler, Draft, Way};
use crate::cargo::{Prebuilt, Workspace};
use crate::confirm::{Difference, Program, compare};
use crate::disk::{Disk, canonical};
use crate::graph::{Edition, Graph};
use crate::ids::CrateId;
use crate::judge::Judge;
use crate::link::ModuleNames;
use crate::load::{load, unnamed};
use crate::output::SourceMap;
use crate::prune::{Analysis, Here};
use crate::reference::{Builder, Reference};
use crate::review::Review;
use crate::rustc::{Compiler, Rustc, cfgs_in, unoptimised};
use crate::settle::Environment;
use crate::syntax::Sources;

/// All that is the same for every edition.
pub struct Setting<'a> {
    pub workspace: &'a Workspace,
    pub graph: &'a Graph,
    pub prebuilt: &'a Prebuilt,
    pub judge: &'a Judge,
    pub disk: &'a Disk<'a>,
    /// The one that prunes and confirms.
    pub compiler: &'a Compiler,
    /// The one that stands in for the judge's. It may be older.
    pub judges_compiler: &'a Compiler,
    /// The dependencies that were left out, since nothing seemed to name them.
    pub dropped: &'a BTreeSet<String>,
    pub should_minify: &'a dyn Fn(&str) -> bool,
}

/// A dependency that was left out is named after all, by a macro or by generated code.
#[derive(Debug)]
pub struct NamedAfterAll(pub HashSet<String>);

impl std::fmt::Display for NamedAfterAll {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "the code names {:?}", self.0)
    }
}

impl std::error::Error for NamedAfterAll {}

/// A bundle that compiles, unless the compiler was not to be asked.
pub struct Candidate {
    pub text: String,
    pub way: Way,
    pub rustc: Rustc,
    pub is_confirmed: bool,
    pub warnings: Vec<String>,
    /// The bytes of each crate.
    pub shares: Vec<(CrateId, usize)>,
    pub map: SourceMap,
}

impl Setting<'_> {
    /// Tries each of `ways` until one is confirmed. With none, it makes one bundle unchecked.
    pub fn attempt(&self, edition: Edition, ways: &[Way]) -> Result<Vec<Result<Candidate>>> {
        let Setting { workspace, graph, prebuilt, judge, compiler, .. } = *self;
        let flags = judge.flags.iter().cloned().chain(prebuilt.provided_flags(graph)).collect();
        let rustc = Rustc { compiler: compiler.clone(), edition, flags };
        let builder = Builder {
            workspace,
            graph,
            prebuilt,
            compiler,
            flags: unoptimised(&judge.flags),
            edition,
        };
        let (reference, here) = std::thread::scope(|scope| {
            let here = scope.spawn(|| rustc.cfgs());
            (builder.build(!ways.is_empty()), here.join().expect("it does not panic"))
        });
        let reference = reference.map_err(|error| self.unless_dropped_is_missed(error))?;

        let root = canonical(workspace.root());
        let mut environment = Environment::new(graph, cfgs_in(&judge.flags));
        let mut sources = Sources::new(&root, self.disk, &reference.migration.edits);
        let (tree, (program, instances)) = std::thread::scope(|scope| {
            let reader = scope.spawn(|| {
                let program = Program::parse(reference.modules.iter().map(String::as_str));
                let instances = program.instances();
                (program, instances)
            });
            (
                load(&mut environment, &mut sources, |_| true),
                reader.join().expect("it does not panic"),
            )
        });
        let tree = tree?;
        let mut named = unnamed::words(&tree, graph);
        named.retain(|word| self.dropped.contains(word));
        ensure!(named.is_empty(), NamedAfterAll(named));

        let analysis = Analysis::new(&tree, graph, Here(here?));
        let assembler = Assembler {
            analysis: &analysis,
            environment: &environment,
            sources: &mut sources,
            modules: ModuleNames::new(&analysis),
            should_minify: self.should_minify,
            rustc: &rustc,
            instances: &instances,
        };
        let mut attempt = Attempt { setting: self, reference: &reference, program, assembler };
        if ways.is_empty() {
            return Ok(vec![attempt.unchecked()]);
        }
        let mut results: Vec<Result<Candidate>> = Vec::new();
        for &way in ways {
            // Compiling all of a large library takes long, and is in vain if it cannot be sent.
            let has_another = results.iter().any(Result::is_ok);
            if way == Way::Unpruned
                && has_another
                && !attempt.assembler.unpruned_text().is_ok_and(|text| judge.measure(&text).is_ok())
            {
                continue;
            }
            results.push(attempt.checked(way));
            if results.iter().flatten().any(|candidate| candidate.is_confirmed) {
                break;
            }
        }
        Ok(results)
    }

    fn unless_dropped_is_missed(&self, error: anyhow::Error) -> anyhow::Error {
        let words = error.to_string();
        let missed = HashSet::from_iter(
            self.dropped.iter().filter(|name| words.contains(&format!("`{name}`"))).cloned(),
        );
        if missed.is_empty() { error } else { NamedAfterAll(missed).into() }
    }
}

struct Attempt<'a, 's> {
    setting: &'a Setting<'a>,
    reference: &'a Reference,
    program: Program<'a>,
    assembler: Assembler<'a, 's>,
}

impl Attempt<'_, '_> {
    fn unchecked(&mut self) -> Result<Candidate> {
        let draft = self.assembler.unchecked()?;
        let mut review = self.review(&draft);
        let text = review.repair(&self.reference.migration)?;
        if let Some(change) = review.change_from_newer_crates()? {
            bail!("{change}");
        }
        let warnings = review.into_warnings();
        Ok(self.candidate(&draft, text, Way::Cautious, warnings))
    }

    fn checked(&mut self, way: Way) -> Result<Candidate> {
        let mut draft = self.assembler.checked(way)?;
        let (ir, rustc) = (std::mem::take(&mut draft.ir), self.assembler.rustc);
        let mut review = self.review(&draft);
        let text = review.repair(&self.reference.migration)?;
        let ir = if text == draft.printed.text {
            ir
        } else {
            let (report, ir) = rustc.translate(&text)?;
            ensure!(
                report.succeeded(),
                "a library's macro cannot be carried over to edition {}",
                rustc.edition
            );
            ir
        };
        let difference = review.unvouched.take().or_else(|| self.difference(&ir));

        // What is the same code links as the Cargo build does.
        let theirs = self.judges_rustc();
        if difference.is_some() || theirs.compiler != rustc.compiler {
            let report = theirs.check(&text)?;
            let errors = self.assembler.explain(&report, &draft.printed);
            let (old, new) = (theirs.compiler.minor, rustc.compiler.minor);
            ensure!(
                report.succeeded() || old >= new,
                "the code is too new for Rust 1.{old}, though it compiles with 1.{new}\n{errors}"
            );
            ensure!(
                report.succeeded(),
                "the bundle does not compile as edition {}\n{errors}",
                rustc.edition
            );
        }
        let mut warnings = Vec::new();
        if let Some(difference) = &difference {
            warnings.push(format!("not confirmed: {difference}"));
            warnings.extend(review.change_from_newer_crates()?);
            warnings.extend(advice::older_edition(self.setting.graph, rustc.edition));
            warnings.extend(review.into_warnings());
        }
        Ok(Candidate {
            is_confirmed: difference.is_none(),
            ..self.candidate(&draft, text, way, warnings)
        })
    }

    /// How the bundle's code differs from the Cargo build's, if it does.
    fn difference(&self, ir: &str) -> Option<String> {
        let own = self.setting.graph.crates.iter().filter(|krate| !krate.is_third_party());
        let is_own = |file: &Path| own.clone().any(|krate| file.starts_with(&krate.package.folder));
        Some(match compare(&self.program, &Program::parse([ir]), &is_own).err()? {
            Difference::In { function, own: Some(own) } => {
                let place =
                    format!("{}:{}", self.assembler.sources.show(&canonical(&own.file)), own.line);
                let by_way_of = if own.path == function {
                    String::new()
                } else {
                    format!(", which `{}` leads to,", own.name)
                };
                format!("{place}: `{function}`{by_way_of} compiles to other code than under Cargo")
            }
            Difference::In { function, own: None } => {
                format!("`{function}` compiles to other code than under Cargo")
            }
            Difference::Root(name) => format!("the entry point `{name}` is not as under Cargo"),
            Difference::NotUnderstood => {
                format!(
                    "cp-bundle does not understand the IR of Rust 1.{}",
                    self.setting.compiler.minor
                )
            }
        })
    }

    fn review<'r>(&'r self, draft: &'r Draft) -> Review<'r> {
        Review::new(self.assembler.analysis, self.assembler.sources, draft, self.assembler.rustc)
    }

    fn judges_rustc(&self) -> Rustc {
        Rustc { compiler: self.setting.judges_compiler.clone(), ..self.assembler.rustc.clone() }
    }

    fn candidate(
        &self,
        draft: &Draft,
        text: String,
        way: Way,
        mut warnings: Vec<String>,
    ) -> Candidate {
        let (Setting { workspace, graph, judge, .. }, sources) =
            (self.setting, &*self.assembler.sources);
        warnings.extend(
            (way == Way::Unpruned)
                .then(|| "no pruned bundle would do, so nothing is pruned".to_owned()),
        );
        warnings.extend(advice::newer_crates(&draft.printed, graph, judge));
        warnings.extend(advice::local_settings(workspace, graph, judge, sources));
        if !draft.printed.text.is_empty() && !self.assembler.instances.is_empty() {
            warnings.extend(advice::newer_functions(&self.assembler, &draft.printed, judge));
        }
        let (shares, map) =
            (draft.printed.shares.clone(), SourceMap::new(&draft.printed, sources, graph));
        Candidate {
            text,
            way,
            rustc: self.judges_rustc(),
            is_confirmed: false,
            warnings,
            shares,
            map,
        }
    }
}
