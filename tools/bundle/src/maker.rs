//! One attempt: making a draft, and asking rustc whether it is the same program as the Cargo build.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::assemble::{Assembler, Draft};
use crate::cargo::{LocalSettings, Prebuilt, Workspace};
use crate::confirm::{Difference, Program, compare, debug_prints, with_file_macros_settled};
use crate::disk::{Disk, canonical};
use crate::edition::Migration;
use crate::graph::Graph;
use crate::ids::CrateId;
use crate::judge::Judge;
use crate::output::{ProgramBuild, SourceMap};
use crate::pending::Pending;
use crate::progress::Progress;
use crate::prune::Plan;
use crate::review::Review;
use crate::rustc::{Compiler, Rustc};
use crate::strategy::Pruning;
use crate::warnings::{self, NewerFunctions, Subject};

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
    pub progress: &'a Progress,
    /// The program that the caller is going to want.
    pub program: Option<&'a ProgramBuild>,
}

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

/// The program, loaded for one edition.
pub struct Maker<'a, 's> {
    pub inputs: &'a BundleInputs<'a>,
    pub migration: &'a Migration,
    /// That of each crate of the reference build.
    pub cargos_ir: &'a Pending<Vec<String>>,
    pub cargos_program: OnceCell<Program<'a>>,
    pub assembler: Assembler<'a, 's>,
}

impl<'a> Maker<'a, '_> {
    pub fn make(&mut self, pruning: Pruning) -> Result<Candidate> {
        let BundleInputs { settings, judge, disk, checks, progress, .. } = *self.inputs;
        progress.say(format_args!("pruning"));
        let plans = self.plans(pruning)?;
        let first = self.assembler.unchecked(&plans[0])?;
        if judge.measure(&first.printed.text).is_err() {
            // Compiling it would take long, and be in vain.
            return Ok(self.candidate(&first, first.printed.text.clone(), Vec::new()));
        }
        let (draft, mut candidate) = if checks {
            progress.say(format_args!("confirming"));
            self.checked(&plans, first)?
        } else {
            let candidate = self.uncompared(&first)?;
            (first, candidate)
        };
        let subject =
            Subject { assembler: &self.assembler, draft: &draft, pruning, settings, judge, disk };
        candidate.warnings.extend(warnings::about(&subject));
        Ok(candidate)
    }

    /// The `first` draft is nearly always the last, so the compilers that only need its text start
    /// at once, beside the one that confirms it.
    fn checked(&mut self, plans: &[Plan], first: Draft) -> Result<(Draft, Candidate)> {
        let (judge, rustc, text) =
            (self.inputs.judge, self.assembler.rustc, first.printed.text.clone());
        let (program, judges_rustc) = (self.inputs.program, self.judges_rustc());
        std::thread::scope(|scope| {
            if let Some(program) = program {
                scope.spawn(|| program.make(&judges_rustc, &text));
            }
            let newer = scope.spawn(|| NewerFunctions::in_text(&text, rustc, judge));
            let mut draft = self.assembler.checked(plans, first)?;
            let ir = std::mem::take(&mut draft.ir);
            let mut candidate = self.compared(&draft, ir)?;
            let newer = match newer.join().expect("it does not panic") {
                early if draft.printed.text == text => early,
                _ => NewerFunctions::in_text(&draft.printed.text, rustc, judge),
            };
            candidate.warnings.extend(newer.warnings(&self.assembler, &draft.printed, judge));
            Ok((draft, candidate))
        })
    }

    /// Waits for the reference build.
    fn cargos_program(&self) -> Result<&Program<'a>> {
        let modules = self.cargos_ir.get()?;
        Ok(self.cargos_program.get_or_init(|| Program::parse(modules.iter().map(String::as_str))))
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
                let instances = self.cargos_program()?.instances();
                self.assembler.tight_plans(&instances, keeps_impls)?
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
        let text = review.repair(self.migration)?;
        if let Some(change) = review.change_from_newer_crates()? {
            bail!("{change}");
        }
        Ok(self.candidate(draft, text, review.into_warnings()))
    }

    /// `ir` is that of the draft as it is printed.
    fn compared(&self, draft: &Draft, mut ir: String) -> Result<Candidate> {
        let rustc = self.assembler.rustc;
        let mut review = self.review(draft);
        let text = review.repair(self.migration)?;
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
        let cargos = self.cargos_program()?;
        let difference = review.unvouched.take().or_else(|| self.difference(cargos, &ir));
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
    fn difference(&self, cargos: &Program, ir: &str) -> Option<String> {
        let own = self.inputs.graph.crates.iter().filter(|krate| !krate.is_third_party());
        let is_own = |file: &Path| own.clone().any(|krate| file.starts_with(&krate.package.folder));
        Some(match compare(cargos, &Program::parse([ir]), &is_own).err()? {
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
