//! Making a file that the compiler accepts, in one of several ways.

use anyhow::{Result, bail, ensure};
use cargo_metadata::diagnostic::Diagnostic;
use rustc_hash::FxHashSet as HashSet;

use crate::ids::{CrateId, NodeId};
use crate::link::{Linked, Linker, ModuleNames};
use crate::print::{Printed, Style, print};
use crate::prune::{Analysis, Instance, Lean, Live, Plan, Refusal};
use crate::rustc::{Report, Rustc, call_sites, lint_name, primary_spans};
use crate::settle::Environment;
use crate::syntax::{Origin, Sources, words_in};
use crate::tree::Item;

/// Each round costs a run of the compiler, and the later ones find little.
const MAX_ROUNDS: usize = 8;
const SHOWN_ERRORS: usize = 5;

/// How much is pruned, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// Keeps what rustc instantiates. It is safe only once the result is confirmed.
    Lean,
    /// The same, but with every impl that could steer type inference, and with all that is named by
    /// a method which only a vtable holds.
    LeanWithImpls,
    /// Keeps what the names in the code could reach.
    Cautious,
    Unpruned,
}

pub struct Assembler<'a, 's> {
    pub analysis: &'a Analysis<'a>,
    pub environment: &'a Environment<'a>,
    pub sources: &'a mut Sources<'s>,
    pub modules: ModuleNames,
    /// Whether a text of the usual layout is to be minified.
    pub should_minify: &'a dyn Fn(&str) -> bool,
    pub rustc: &'a Rustc,
    /// What the Cargo build can run.
    pub instances: &'a [Instance],
}

pub struct Draft {
    pub live: Live,
    pub printed: Printed,
    /// What the compiler made of it, if that was asked.
    pub ir: String,
}

impl Assembler<'_, '_> {
    /// Prunes by names alone, for when the compiler may not be asked.
    pub fn unchecked(&mut self) -> Result<Draft> {
        let plan = self.without_refusals(self.analysis.first_plan())?;
        self.unchecked_by(&self.analysis.with_shorter_forms(plan))
    }

    /// The text with nothing pruned, to see whether it could fit.
    pub fn unpruned_text(&mut self) -> Result<String> {
        Ok(self
            .unchecked_by(&self.analysis.unpruned_plan(&self.analysis.first_plan()))?
            .printed
            .text)
    }

    fn unchecked_by(&mut self, plan: &Plan) -> Result<Draft> {
        let (live, linked) = self.link(plan)?;
        Ok(Draft { live, printed: self.print(&linked, &[]), ir: String::new() })
    }

    /// A draft that compiles.
    pub fn checked(&mut self, way: Way) -> Result<Draft> {
        let mut first = self.analysis.first_plan();

        if matches!(way, Way::Lean | Way::LeanWithImpls) {
            let mut lean = Lean::new(self.analysis, self.sources, self.instances);
            lean.keeps_impls = way == Way::LeanWithImpls;
            first = self.analysis.made_lean(first, lean);
        }
        let first = self.without_refusals(first)?;
        let mut plans = match way {
            Way::Unpruned => vec![self.analysis.unpruned_plan(&first)],
            _ => self.narrow(first)?,
        };
        if way != Way::Unpruned {
            let shortened = self.analysis.with_shorter_forms(plans[0].clone());
            plans.splice(..0, (shortened.as_calls != plans[0].as_calls).then_some(shortened));
        }
        let mut errors = String::new();
        for plan in plans {
            match self.check(&plan)? {
                Ok(draft) => return Ok(draft),
                Err(explained) => errors = explained,
            }
        }
        bail!("the bundle does not compile as edition {}\n{errors}", self.rustc.edition)
    }

    fn without_refusals(&self, plan: Plan) -> Result<Plan> {
        let Analysis { tree, graph, .. } = self.analysis;
        match self.analysis.live(&plan).findings.refusals.first() {
            Some(&Refusal::ProcMacro { at, definition }) => bail!(
                "{}: `{}` is a procedural macro of {}, which cannot be inlined; \
                 write out what it makes, or choose a judge that provides the crate",
                self.sources.place(at),
                tree[definition].name(),
                graph[tree[definition].krate].package.name,
            ),
            Some(&Refusal::ArmDependsOnPath(at)) => bail!(
                "{}: this macro tells `crate` from the longer path that it becomes in a bundle; \
                 let it take a `path` or a `vis`",
                self.sources.place(at)
            ),
            None => Ok(plan),
        }
    }

    /// Lets rustc correct the plan: its lints say what is never meant, and its errors what is
    /// missing. Returns the plans to try, the smallest first.
    fn narrow(&mut self, mut plan: Plan) -> Result<Vec<Plan>> {
        let style =
            Style { minify: false, library_lints: "deny(dead_code, unused_imports)", allowed: &[] };
        let mut good = None;
        let mut needed_anyway = HashSet::default();
        for _ in 0..MAX_ROUNDS {
            let (live, linked) = self.link(&plan)?;
            if linked.libraries.is_empty() {
                return Ok(vec![plan]);
            }
            let printed = print(&linked, &style, self.analysis.graph, self.sources);
            // Allowing dead code in the solution makes all of it count as used.
            let report = self.rustc.analyze(&printed.text, &["-Adead_code", "--cap-lints=warn"])?;
            let before = plan.clone();
            if report.succeeded() {
                let unused = Vec::from_iter(self.unused(&report, &printed));
                // Believing the lints nearly always works, so only the second lean try doubts them.
                let doubts = |lean: &Lean| {
                    lean.keeps_impls && lean.has_in_a_vtable(self.analysis.tree, &unused)
                };
                if plan.lean.as_ref().is_some_and(doubts) {
                    return Ok(vec![plan]);
                }
                plan.unused.extend(unused.into_iter().filter(|id| !needed_anyway.contains(id)));
                if plan.unused == before.unused {
                    return Ok(vec![plan]);
                }
                // A lean plan has little left to lose, so one look is enough.
                if plan.lean.is_some() {
                    return Ok(vec![plan, before]);
                }
                good = Some(before);
                continue;
            }
            // No item that is brought back can mend that.
            ensure!(
                !report.wants_newer_edition(),
                "the bundle does not compile as edition {}\n{}",
                self.rustc.edition,
                self.explain(&report, &printed)
            );
            let missed = names_in_errors(&report);
            // Code that rustc calls dead, but we keep, still has to find what it names.
            needed_anyway.extend(
                plan.unused.extract_if(|&id| missed.contains(self.analysis.tree[id].name())),
            );
            let texts = Vec::from_iter(report.errors().map(whole_text));
            let is_restored = plan
                .lean
                .as_mut()
                .is_some_and(|lean| lean.restore(self.analysis, &live, &missed, &texts));
            if plan.unused == before.unused && !is_restored {
                break;
            }
        }
        Ok(vec![good.unwrap_or(plan)])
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
    fn check(&mut self, plan: &Plan) -> Result<Result<Draft, String>> {
        let (live, linked) = self.link(plan)?;
        let mut allowed = Vec::new();
        loop {
            let printed = self.print(&linked, &allowed);
            let (report, ir) = self.rustc.translate(&printed.text)?;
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
                    Ok(Draft { live, printed, ir })
                } else {
                    Err(self.explain(&report, &printed))
                });
            }
        }
    }

    /// The errors, at the places where their code was written.
    pub fn explain(&self, report: &Report, printed: &Printed) -> String {
        let explain_one = |error: &Diagnostic| match self.place_of(error, printed) {
            Some(origin) => {
                let (place, line) = (self.sources.place(origin), self.sources.line_text(origin));
                format!("{place}: {}\n    {}", error.message, line.trim())
            }
            None => error.rendered.as_deref().unwrap_or(&error.message).trim().to_owned(),
        };
        report.errors().take(SHOWN_ERRORS).map(explain_one).collect::<Vec<_>>().join("\n")
    }

    /// The user's own line, if a macro call of theirs led there.
    pub fn place_of(&self, said: &Diagnostic, printed: &Printed) -> Option<Origin> {
        let sites = said.spans.iter().filter(|span| span.is_primary).take(1).flat_map(call_sites);
        let origins =
            Vec::from_iter(sites.filter_map(|span| printed.origin_at(span.byte_start as usize)));
        let is_users = |origin: &&Origin| {
            !self.analysis.graph[self.sources.krate(origin.file)].is_third_party()
        };
        origins.iter().find(is_users).or(origins.first()).copied()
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
        let [tidy, minified] =
            [false, true].map(|minify| Style { minify, library_lints: "allow(warnings)", allowed });
        let printed = print(linked, &tidy, self.analysis.graph, self.sources);
        if (self.should_minify)(&printed.text) {
            print(linked, &minified, self.analysis.graph, self.sources)
        } else {
            printed
        }
    }
}

/// The words that the errors point at or quote.
fn names_in_errors(report: &Report) -> HashSet<&str> {
    let lines = report.errors().flat_map(primary_spans).flat_map(|span| &span.text);
    let pointed_at = lines.map(|line| {
        let offset = |column: usize| {
            line.text.char_indices().nth(column - 1).map_or(line.text.len(), |(at, _)| at)
        };
        &line.text[offset(line.highlight_start)..offset(line.highlight_end)]
    });
    let quoted = report.errors().flat_map(|error| error.message.split('`').skip(1).step_by(2));
    pointed_at.chain(quoted).flat_map(words_in).collect()
}

/// An error with its labels and notes, but not its lists of what else would have done.
fn whole_text(error: &Diagnostic) -> String {
    let notes = error
        .children
        .iter()
        .map(|note| &note.message)
        .filter(|note| !note.contains("the following other"));
    let labels = error.spans.iter().filter_map(|span| span.label.as_ref());
    Vec::from_iter([&error.message].into_iter().chain(labels).chain(notes).map(String::as_str))
        .join("\n")
}
