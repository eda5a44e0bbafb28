//! Making a draft, and asking rustc whether it is the same program as the Cargo build.

use std::cell::OnceCell;

use anyhow::{Result, bail, ensure};

use super::on_the_judge::Panel;
use super::{Likeness, Setup};
use crate::core::confirm::{Program, debug_prints, with_paths_unmarked};
use crate::core::graph::Package;
use crate::core::ids::CrateId;
use crate::core::prune::Plan;
use crate::core::strategy::Pruning;
use crate::shell::attempt::assemble::{Assembler, Draft};
use crate::shell::attempt::review::Review;
use crate::shell::attempt::warnings::{self, Subject};
use crate::shell::disk::Inputs;
use crate::shell::output::SourceMap;
use crate::shell::pending::Pending;
use crate::shell::reference::Findings;
use crate::shell::request::Request;
use crate::shell::rustc::Rustc;

/// A bundle that one attempt has made.
pub struct Candidate {
    pub text: String,
    pub rustc: Rustc,
    pub likeness: Likeness,
    pub warnings: Vec<String>,
    /// The bytes of each package.
    pub shares: Vec<(Package, usize)>,
    pub map: SourceMap,
    /// What Cargo has built for it. `None` if a procedural macro has run on the user's code, and
    /// so may have read any file.
    pub products: Option<Inputs>,
    /// The line and column of each `dbg!` that is compiled.
    pub debug_prints: Vec<(usize, usize)>,
}

impl Candidate {
    /// Each package's bytes, largest first.
    pub fn shares_in_words(&self) -> String {
        let mut shares =
            Vec::from_iter(self.shares.iter().map(|(package, bytes)| (&*package.name, *bytes)));
        let notices = self.text.len().saturating_sub(shares.iter().map(|(_, bytes)| bytes).sum());
        shares.extend((notices > 0).then_some(("notices", notices)));
        shares.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
        Vec::from_iter(shares.iter().map(|(name, bytes)| format!("{name} {bytes}"))).join(", ")
    }
}

/// The program, loaded for one edition.
pub(super) struct Maker<'a, 's> {
    pub setup: &'a Setup<'a>,
    pub findings: &'a Findings,
    /// The LLVM IR of each crate of the reference build.
    pub cargos_ir: &'a Pending<Vec<String>>,
    pub cargos_program: OnceCell<Program<'a>>,
    pub assembler: Assembler<'a, 's>,
}

impl<'a> Maker<'a, '_> {
    pub fn make(&mut self, pruning: Pruning) -> Result<Candidate> {
        let Request { resolved, judge, options, progress, .. } = self.setup.request;
        progress.say(format_args!("pruning"));
        let plans = self.plans(pruning)?;
        let first = self.assembler.unchecked(&plans[0])?;
        if judge.measure(&first.printed.text).is_err() {
            // Compiling it would take long, and be in vain.
            return Ok(self.candidate(&first, first.printed.text.clone(), Vec::new()));
        }
        let (draft, mut candidate) = if !options.no_check {
            progress.say(format_args!("confirming"));
            self.checked(&plans, first)?
        } else {
            let candidate = self.uncompared(&first)?;
            (first, candidate)
        };
        let subject = Subject {
            assembler: &self.assembler,
            draft: &draft,
            pruning,
            is_for_a_system: judge.is_named() || !self.setup.request.runs_only_here,
            is_compiled_as_on_the_judge: !options.no_check && self.panel().has_the_judges_version(),
            settings: &resolved.settings,
            judge,
            disk: self.setup.disk,
        };
        if subject.is_for_a_system {
            warnings::ensure_dependencies(&subject, resolved.foreign_failure.as_deref())?;
        }
        candidate.warnings.extend(warnings::about(&subject));
        Ok(candidate)
    }

    /// The `first` draft is nearly always the last, so the compilers that only need its text start
    /// at once, beside the one that confirms it.
    fn checked(&mut self, plans: &[Plan], first: Draft) -> Result<(Draft, Candidate)> {
        let (panel, first_text) = (self.panel(), first.printed.text.clone());
        std::thread::scope(|scope| {
            let early = scope.spawn(|| panel.ask(&first_text));
            let mut draft = self.assembler.checked(plans, first)?;
            let ir = std::mem::take(&mut draft.ir);
            let mut candidate = self.compared(&draft, ir)?;
            let opinions = match early.join().expect("it does not panic") {
                early if candidate.text == first_text => early?,
                _ => panel.ask(&candidate.text)?,
            };
            candidate.warnings.extend(panel.weigh(&opinions, &self.assembler, &draft.printed)?);
            Ok((draft, candidate))
        })
    }

    /// Waits for the reference build.
    pub(super) fn cargos_program(&self) -> Result<&Program<'a>> {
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
        let text = review.repair(&self.findings.migration)?;
        if let Some(change) = review.change_from_newer_crates()? {
            bail!("{change}");
        }
        Ok(self.candidate(draft, text, review.into_warnings()))
    }

    /// `ir` is that of the draft as it is printed.
    fn compared(&self, draft: &Draft, mut ir: String) -> Result<Candidate> {
        let rustc = self.assembler.rustc;
        let mut review = self.review(draft);
        let text = review.repair(&self.findings.migration)?;
        let to_compare = with_paths_unmarked(&text);
        if to_compare != draft.printed.text {
            let report;
            (report, ir) = rustc.translate(&to_compare)?;
            ensure!(
                report.succeeded(),
                "a library's macro cannot be carried over to edition {}",
                rustc.edition
            );
        }
        let likeness = match (self.likeness(&draft.printed.text, &ir)?, review.unvouched.take()) {
            (Likeness::Same | Likeness::OtherText(_), Some(doubt)) => Likeness::AsAnyFile(doubt),
            (likeness, _) => likeness,
        };
        let mut warnings = Vec::new();
        if matches!(likeness, Likeness::AsAnyFile(_) | Likeness::Differs(_)) {
            // Only what is the same code is sure to link as the Cargo build does.
            let report = rustc.check(&text)?;
            let errors = self.assembler.explain(&report, &draft.printed);
            ensure!(
                report.succeeded(),
                "the bundle does not compile as edition {}\n{errors}",
                rustc.edition
            );
            warnings.extend(review.change_from_newer_crates()?);
            warnings.extend(warnings::older_edition(&self.setup.graph, rustc.edition));
            warnings.extend(review.into_warnings());
        }
        Ok(Candidate {
            likeness,
            debug_prints: debug_prints(&ir),
            ..self.candidate(draft, text, warnings)
        })
    }

    fn review<'r>(&'r self, draft: &'r Draft) -> Review<'r> {
        Review::new(self.assembler.analysis, self.assembler.sources, draft, self.assembler.rustc)
    }

    fn panel(&self) -> Panel<'a> {
        let Setup { request, program, stand_in: (compiler, provided), .. } = self.setup;
        let (judge, ours) = (&request.judge, self.assembler.rustc);
        let flags = [&judge.flags[..], provided].concat();
        let theirs = Rustc { compiler: (*compiler).clone(), edition: ours.edition, flags };
        Panel { judge, ours, theirs, program: *program }
    }

    fn candidate(&self, draft: &Draft, text: String, warnings: Vec<String>) -> Candidate {
        let share = |&(id, bytes): &(CrateId, usize)| (self.setup.graph[id].package.clone(), bytes);
        let graph = &self.setup.graph;
        let has_called_a_macro =
            |id: CrateId| !graph[id].is_third_party() && self.findings.recordings.has_any_of(id);
        Candidate {
            products: (!graph.ids().any(has_called_a_macro)).then(|| self.setup.products.clone()),
            text,
            rustc: self.panel().theirs,
            likeness: Likeness::NotCompared,
            debug_prints: Vec::new(),
            warnings,
            shares: draft.printed.shares.iter().map(share).collect(),
            map: SourceMap::new(&draft.printed, self.assembler.sources, &self.setup.graph),
        }
    }
}
