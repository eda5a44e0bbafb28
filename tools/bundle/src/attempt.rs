//! Carrying out the attempts of one edition: making drafts, and asking rustc whether each is the
//! same program as the Cargo build.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::assemble::{Assembler, Draft};
use crate::cargo::{LocalSettings, Prebuilt, Workspace};
use crate::confirm::{Difference, Program, compare, debug_prints, with_file_macros_settled};
use crate::disk::{Disk, canonical};
use crate::graph::{Edition, Graph};
use crate::ids::CrateId;
use crate::judge::Judge;
use crate::link::ModuleNames;
use crate::load::{load, unnamed};
use crate::machines::Machines;
use crate::output::SourceMap;
use crate::prune::{Analysis, Plan};
use crate::reference::{Builder, Reference};
use crate::review::Review;
use crate::rustc::{Compiler, Rustc, cfgs_in, unoptimised};
use crate::settle::Environment;
use crate::strategy::{Attempt, Outcome, Pruning, Strategy};
use crate::syntax::Sources;
use crate::warnings::{self, Subject};

/// All that is the same for every attempt.
pub struct BundleInputs<'a> {
    pub workspace: &'a Workspace,
    pub settings: &'a LocalSettings,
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
    /// Whether bundles are compiled and compared.
    pub checks: bool,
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

/// A bundle that one attempt has made.
pub struct Candidate {
    pub text: String,
    pub rustc: Rustc,
    pub is_confirmed: bool,
    pub warnings: Vec<String>,
    /// The bytes of each crate.
    pub shares: Vec<(CrateId, usize)>,
    pub map: SourceMap,
    /// The line and column of each `dbg!` that is compiled.
    pub debug_prints: Vec<(usize, usize)>,
}

/// The attempts so far, and what each has made.
#[derive(Default)]
pub struct History {
    pub tried: Vec<(Attempt, Outcome)>,
    pub results: Vec<Result<Candidate>>,
}

impl BundleInputs<'_> {
    /// Makes the attempts that `strategy` asks for, as long as they are in `edition`.
    pub fn attempt_in(
        &self,
        edition: Edition,
        strategy: &Strategy,
        history: &mut History,
    ) -> Result<()> {
        let BundleInputs { workspace, graph, prebuilt, judge, compiler, .. } = *self;
        ensure!(
            edition < Edition::E2024 || compiler.minor >= 85,
            "{} takes edition 2024, which needs Rust 1.85, and the installed one is 1.{}",
            judge.name,
            compiler.minor
        );
        let flags = judge.flags.iter().cloned().chain(prebuilt.provided_flags(graph)).collect();
        let rustc = Rustc { compiler: compiler.clone(), edition, flags };
        let (reference, here) = std::thread::scope(|scope| {
            let here = scope.spawn(|| rustc.machine());
            (self.build_reference(edition), here.join().expect("it does not panic"))
        });
        let reference = reference?;

        let root = canonical(workspace.root());
        let mut environment = Environment::new(graph, cfgs_in(&judge.flags));
        let mut sources = Sources::new(&root, self.disk, &reference.migration.edits);
        let tree = load(&mut environment, &mut sources, |_| true)?;
        let mut named = unnamed::words(&tree, graph);
        named.retain(|word| self.dropped.contains(word));
        ensure!(named.is_empty(), NamedAfterAll(named));

        let analysis = Analysis::new(&tree, graph, Machines::new(here?, &judge.systems));
        let assembler = Assembler {
            analysis: &analysis,
            environment: &environment,
            sources: &mut sources,
            modules: ModuleNames::new(&analysis),
            should_minify: self.should_minify,
            rustc: &rustc,
        };
        let program = Program::parse(reference.modules.iter().map(String::as_str));
        let mut maker = Maker { inputs: self, reference: &reference, program, assembler };
        while let Some(next) = strategy.next(&history.tried).filter(|next| next.edition == edition)
        {
            let result = maker.make(next.pruning);
            history.tried.push((next, self.outcome_of(&result)));
            history.results.push(result);
        }
        Ok(())
    }

    fn build_reference(&self, edition: Edition) -> Result<Reference> {
        let BundleInputs { workspace, settings, graph, prebuilt, compiler, .. } = *self;
        let flags = unoptimised(&self.judge.flags);
        let builder = Builder { workspace, settings, graph, prebuilt, compiler, flags, edition };
        builder.build(self.checks).map_err(|error| {
            let words = error.to_string();
            let missed = self.dropped.iter().filter(|name| words.contains(&format!("`{name}`")));
            let missed = HashSet::from_iter(missed.cloned());
            if missed.is_empty() { error } else { NamedAfterAll(missed).into() }
        })
    }

    fn outcome_of(&self, result: &Result<Candidate>) -> Outcome {
        match result {
            Err(_) => Outcome::Failed,
            Ok(candidate) if self.judge.measure(&candidate.text).is_err() => Outcome::TooLarge,
            Ok(candidate) if candidate.is_confirmed || !self.checks => Outcome::Good,
            Ok(_) => Outcome::Unconfirmed,
        }
    }
}

/// The program, loaded for one edition.
struct Maker<'a, 's> {
    inputs: &'a BundleInputs<'a>,
    reference: &'a Reference,
    program: Program<'a>,
    assembler: Assembler<'a, 's>,
}

impl Maker<'_, '_> {
    fn make(&mut self, pruning: Pruning) -> Result<Candidate> {
        let plans = self.plans(pruning)?;
        let draft = self.assembler.unchecked(&plans[0])?;
        if self.inputs.judge.measure(&draft.printed.text).is_err() {
            // Compiling it would take long, and be in vain.
            return Ok(self.candidate(&draft, draft.printed.text.clone(), Vec::new()));
        }
        let (draft, mut candidate) = if self.inputs.checks {
            let mut draft = self.assembler.checked(&plans)?;
            let ir = std::mem::take(&mut draft.ir);
            let candidate = self.compared(&draft, ir)?;
            (draft, candidate)
        } else {
            let candidate = self.uncompared(&draft)?;
            (draft, candidate)
        };
        let BundleInputs { settings, judge, disk, checks, .. } = *self.inputs;
        let (assembler, draft) = (&self.assembler, &draft);
        let subject = Subject { assembler, draft, pruning, settings, judge, disk, checks };
        candidate.warnings.extend(warnings::about(&subject));
        Ok(candidate)
    }

    /// The plans to try, the smallest first.
    fn plans(&mut self, pruning: Pruning) -> Result<Vec<Plan>> {
        let analysis = self.assembler.analysis;
        let mut plans = match pruning {
            Pruning::Nothing => {
                return Ok(vec![analysis.unpruned_plan(&self.assembler.portable_plan()?)]);
            }
            Pruning::Portable => vec![self.assembler.portable_plan()?],
            Pruning::Tight | Pruning::TightWithImpls => {
                let keeps_impls = pruning == Pruning::TightWithImpls;
                self.assembler.tight_plans(&self.program.instances(), keeps_impls)?
            }
        };
        let shortened = analysis.with_shorter_forms(plans[0].clone());
        if shortened.as_calls != plans[0].as_calls {
            plans.insert(0, shortened);
        }
        Ok(plans)
    }

    fn uncompared(&self, draft: &Draft) -> Result<Candidate> {
        let mut review = self.review(draft);
        let text = review.repair(&self.reference.migration)?;
        if let Some(change) = review.change_from_newer_crates()? {
            bail!("{change}");
        }
        Ok(self.candidate(draft, text, review.into_warnings()))
    }

    /// `ir` is that of the draft as it is printed.
    fn compared(&self, draft: &Draft, mut ir: String) -> Result<Candidate> {
        let rustc = self.assembler.rustc;
        let mut review = self.review(draft);
        let text = review.repair(&self.reference.migration)?;
        let to_compare = with_file_macros_settled(&text);
        if to_compare != draft.printed.text {
            let report;
            (report, ir) = rustc.translate(&to_compare)?;
            ensure!(
                report.succeeded(),
                "a library's macro cannot be carried over to edition {}",
                rustc.edition
            );
        }
        let difference = review.unvouched.take().or_else(|| self.difference(&ir));
        // What is the same code links as the Cargo build does.
        if difference.is_some() || *self.inputs.judges_compiler != rustc.compiler {
            self.check_as_the_judge(&text, draft)?;
        }
        let mut warnings = Vec::new();
        if let Some(difference) = &difference {
            warnings.push(format!("not confirmed: {difference}"));
            warnings.extend(review.change_from_newer_crates()?);
            warnings.extend(warnings::older_edition(self.inputs.graph, rustc.edition));
            warnings.extend(review.into_warnings());
        }
        Ok(Candidate {
            is_confirmed: difference.is_none(),
            debug_prints: debug_prints(&ir),
            ..self.candidate(draft, text, warnings)
        })
    }

    fn check_as_the_judge(&self, text: &str, draft: &Draft) -> Result<()> {
        let theirs = self.judges_rustc();
        let report = theirs.check(text)?;
        let errors = self.assembler.explain(&report, &draft.printed);
        let (old, new) = (theirs.compiler.minor, self.inputs.compiler.minor);
        match report.succeeded() {
            true => Ok(()),
            false if old < new => {
                bail!(
                    "the code is too new for Rust 1.{old}, though it compiles with 1.{new}\n{errors}"
                )
            }
            false => bail!("the bundle does not compile as edition {}\n{errors}", theirs.edition),
        }
    }

    /// How the bundle's code differs from the Cargo build's, if it does.
    fn difference(&self, ir: &str) -> Option<String> {
        let own = self.inputs.graph.crates.iter().filter(|krate| !krate.is_third_party());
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
                let minor = self.inputs.compiler.minor;
                format!("cp-bundle does not understand the IR of Rust 1.{minor}")
            }
        })
    }

    fn review<'r>(&'r self, draft: &'r Draft) -> Review<'r> {
        Review::new(self.assembler.analysis, self.assembler.sources, draft, self.assembler.rustc)
    }

    fn judges_rustc(&self) -> Rustc {
        Rustc { compiler: self.inputs.judges_compiler.clone(), ..self.assembler.rustc.clone() }
    }

    fn candidate(&self, draft: &Draft, text: String, warnings: Vec<String>) -> Candidate {
        Candidate {
            text,
            rustc: self.judges_rustc(),
            is_confirmed: false,
            debug_prints: Vec::new(),
            warnings,
            shares: draft.printed.shares.clone(),
            map: SourceMap::new(&draft.printed, self.assembler.sources, self.inputs.graph),
        }
    }
}
