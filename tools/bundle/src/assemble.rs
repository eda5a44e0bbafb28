//! Making the smallest file that the compiler accepts.

use std::collections::HashSet;

use anyhow::{Result, bail};
use cargo_metadata::diagnostic::Diagnostic;

use crate::ids::{CrateId, NodeId};
use crate::link::{Linked, Linker, ModuleNames};
use crate::print::{Printed, Style, print};
use crate::prune::{Analysis, Live, Plan, Refusal};
use crate::rustc::{Report, Rustc, call_sites, lint_name, primary_spans};
use crate::settle::Environment;
use crate::syntax::{Sources, words_in};
use crate::tree::Item;

/// Each round costs a run of the compiler, and the later ones find little.
const MAX_ROUNDS: usize = 6;
const SHOWN_ERRORS: usize = 5;

pub struct Assembler<'a, 's> {
    pub analysis: &'a Analysis<'a>,
    pub environment: &'a Environment<'a>,
    pub sources: &'a mut Sources<'s>,
    pub modules: ModuleNames,
    pub minify: bool,
}

pub struct Draft {
    pub live: Live,
    pub printed: Printed,
}

impl Assembler<'_, '_> {
    /// Prunes by names alone, for when the compiler may not be asked.
    pub fn unchecked(&mut self) -> Result<Draft> {
        let plan = self.analysis.with_shorter_forms(self.first_plan()?);
        let (live, linked) = self.link(&plan)?;
        Ok(Draft { live, printed: self.print(&linked, &[]) })
    }

    /// Prunes with the help of `helper`, and checks the result with `judge`.
    pub fn checked(
        &mut self,
        helper: &Rustc,
        judge: &Rustc,
        warnings: &mut Vec<String>,
    ) -> Result<Draft> {
        let first = self.first_plan()?;
        let pruned = self.narrow(first.clone(), helper)?;
        let shortened = self.analysis.with_shorter_forms(pruned.clone());
        let mut plans = vec![shortened];
        if plans[0].as_calls != pruned.as_calls {
            plans.push(pruned);
        }
        let mut first_errors = None;
        for plan in plans {
            match self.check(&plan, judge)? {
                Ok(draft) => return Ok(draft),
                Err(errors) => first_errors.get_or_insert(errors),
            };
        }
        let errors = first_errors.unwrap_or_default();
        match self.check(&self.analysis.unpruned_plan(&first), judge) {
            Ok(Ok(draft)) => {
                let cause = errors.lines().next().unwrap_or_default();
                warnings.push(format!(
                    "the pruned bundle does not compile, so nothing is pruned ({cause})"
                ));
                Ok(draft)
            }
            _ => bail!("the bundle does not compile as edition {}\n{errors}", judge.edition),
        }
    }

    fn first_plan(&self) -> Result<Plan> {
        let plan = self.analysis.first_plan();
        let Analysis { tree, graph, .. } = self.analysis;
        if let Some(&refusal) = self.analysis.live(&plan).findings.refusals.first() {
            match refusal {
                Refusal::ProcMacro { at, definition } => bail!(
                    "{}: `{}` is a procedural macro of {}, which cannot be inlined; \
                     write out what it makes, or choose a judge that provides the crate",
                    self.sources.place(at),
                    tree[definition].name(),
                    graph[tree[definition].krate].package.name,
                ),
                Refusal::ArmDependsOnPath(at) => bail!(
                    "{}: this macro tells `crate` from the longer path that it becomes in a bundle; \
                     let it take a `path` or a `vis`",
                    self.sources.place(at)
                ),
            }
        }
        Ok(plan)
    }

    /// Names alone cannot tell which `get` a call means. rustc can, and says which are never meant.
    fn narrow(&mut self, mut plan: Plan, rustc: &Rustc) -> Result<Plan> {
        let style =
            Style { minify: false, library_lints: "deny(dead_code, unused_imports)", allowed: &[] };
        let mut good = plan.clone();
        let mut needed_anyway = HashSet::new();
        for _ in 0..MAX_ROUNDS {
            let (_, linked) = self.link(&plan)?;
            if linked.libraries.is_empty() {
                break;
            }
            let printed = print(&linked, &style, self.analysis.graph, self.sources.disk);
            // Allowing dead code in the solution makes all of it count as used.
            let report = rustc.analyze(&printed.text, &["-Adead_code", "--cap-lints=warn"])?;
            let before = plan.unused.clone();
            if report.succeeded() {
                good = plan.clone();
                plan.unused.extend(
                    self.unused(&report, &printed).filter(|id| !needed_anyway.contains(id)),
                );
            } else {
                // Code that rustc calls dead, but we keep, still has to find what it names.
                let missed = names_in_errors(&report);
                needed_anyway.extend(
                    plan.unused.extract_if(|&id| missed.contains(self.analysis.tree[id].name())),
                );
            }
            if plan.unused == before {
                break;
            }
        }
        Ok(good)
    }

    fn unused(&self, report: &Report, printed: &Printed) -> impl Iterator<Item = NodeId> {
        let tree = self.analysis.tree;
        let lints = report
            .diagnostics
            .iter()
            .filter(|said| matches!(lint_name(said), Some("dead_code" | "unused_imports")));
        let spans = lints
            .flat_map(|lint| &lint.spans)
            .filter(|span| span.is_primary && span.expansion.is_none());
        let marks = spans
            .flat_map(|span| printed.marks_in(span.byte_start as usize..span.byte_end as usize));
        marks.filter_map(|mark| mark.tag).flat_map(|id| match tree[id].item {
            Item::Trait => tree.members(id),
            _ => vec![id],
        })
    }

    /// The draft, or the compiler's errors about it.
    fn check(&mut self, plan: &Plan, rustc: &Rustc) -> Result<Result<Draft, String>> {
        let (live, linked) = self.link(plan)?;
        let mut allowed = Vec::new();
        loop {
            let printed = self.print(&linked, &allowed);
            let report = rustc.check(&printed.text)?;
            // Cargo silences lints in dependencies and in their macros, and so must we.
            let in_library = |said: &&Diagnostic| {
                let origins = primary_spans(said)
                    .filter_map(|span| printed.origin_at(span.byte_start as usize));
                origins
                    .map(|origin| self.sources.krate(origin.file))
                    .any(|krate| krate != CrateId::SOLUTION)
                    || lint_name(said) == Some("static_mut_refs")
            };
            let known = allowed.len();
            for lint in report.diagnostics.iter().filter(in_library).filter_map(lint_name) {
                if !allowed.iter().any(|known| known == lint) {
                    allowed.push(lint.to_owned());
                }
            }
            if allowed.len() == known {
                return Ok(if report.succeeded() {
                    Ok(Draft { live, printed })
                } else {
                    Err(self.explain(&report, &printed))
                });
            }
        }
    }

    /// The errors, at the places where their code was written.
    fn explain(&self, report: &Report, printed: &Printed) -> String {
        let explain_one = |error: &Diagnostic| {
            let sites =
                error.spans.iter().filter(|span| span.is_primary).take(1).flat_map(call_sites);
            let origins: Vec<_> =
                sites.filter_map(|span| printed.origin_at(span.byte_start as usize)).collect();
            let is_users = |origin: &&crate::syntax::Origin| {
                !self.analysis.graph[self.sources.krate(origin.file)].is_third_party()
            };
            match origins.iter().find(is_users).or(origins.first()) {
                Some(&origin) => format!(
                    "{}: {}\n    {}",
                    self.sources.place(origin),
                    error.message,
                    self.sources.line_text(origin).trim()
                ),
                None => error.rendered.as_deref().unwrap_or(&error.message).trim().to_owned(),
            }
        };
        report.errors().take(SHOWN_ERRORS).map(explain_one).collect::<Vec<_>>().join("\n")
    }

    fn link(&mut self, plan: &Plan) -> Result<(Live, Linked)> {
        let live = self.analysis.live(plan);
        if let Some(id) = self.analysis.unprintable(plan, &live) {
            bail!(
                "{}: the macro that makes this item has to be expanded, but relies on hygiene, \
                 which text cannot keep; write the item out",
                self.sources.place(self.analysis.tree[id].origin())
            );
        }
        let linked =
            Linker::new(self.analysis, self.environment, self.sources, &self.modules, plan, &live)
                .link()?;
        Ok((live, linked))
    }

    fn print(&self, linked: &Linked, allowed: &[String]) -> Printed {
        print(
            linked,
            &Style { minify: self.minify, library_lints: "allow(warnings)", allowed },
            self.analysis.graph,
            self.sources.disk,
        )
    }
}

/// The words that the errors point at or quote.
fn names_in_errors(report: &Report) -> HashSet<&str> {
    let pointed_at = report
        .errors()
        .flat_map(primary_spans)
        .flat_map(|span| &span.text)
        .map(|line| line.text.as_str());
    let quoted = report.errors().flat_map(|error| error.message.split('`').skip(1).step_by(2));
    pointed_at.chain(quoted).flat_map(words_in).collect()
}
