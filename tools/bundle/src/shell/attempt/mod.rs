//! Making attempts until `strategy` is content.

mod assemble;
mod candidate;
mod likeness;
mod on_the_judge;
mod reach;
mod review;
mod tighten;
mod warnings;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use self::assemble::Assembler;
pub use self::candidate::Candidate;
use self::candidate::Maker;
pub use self::likeness::Likeness;
use self::reach::{Reach, Wider};
use crate::core::graph::{Crate, Edition, Graph, Role};
use crate::core::link::ModuleNames;
use crate::core::load::{load, unnamed};
use crate::core::machines::Machines;
use crate::core::prune::Analysis;
use crate::core::settle::Environment;
use crate::core::strategy::{self, Attempt, Goal, Outcome, Strategy};
use crate::core::syntax::Sources;
use crate::shell::cargo::{CargoBuild, Prebuilt};
use crate::shell::disk::{Disk, Inputs, canonical};
use crate::shell::judge::library_name;
use crate::shell::output::ProgramBuild;
use crate::shell::pending::Pending;
use crate::shell::reference::{Builder, Findings, Reference};
use crate::shell::request::Request;
use crate::shell::rustc::{Compiler, Rustc, cfgs_in, chosen_compiler};

/// The first bundle that is confirmed, or else the most trustworthy one. `program` is what the
/// caller is going to want compiled.
pub fn best(request: &Request, disk: &Disk, program: Option<&ProgramBuild>) -> Result<Candidate> {
    let mut reach = Reach::least(request, disk)?;
    let mut setup = Setup::new(request, disk, program, &reach)?;
    let (mut tried, mut results) = (Vec::new(), Vec::new());
    while let Some(attempt) = setup.strategy().next(&tried) {
        match setup.attempt(attempt)? {
            Step::Made(result) => {
                tried.push((attempt, setup.outcome_of(&result)));
                results.push(*result);
            }
            Step::Needs(wider) => {
                reach.widen(wider);
                setup = Setup::new(request, disk, program, &reach)?;
            }
        }
    }
    results.swap_remove(strategy::best(&tried).expect("there is always a first attempt"))
}

/// How one attempt ends.
enum Step {
    /// With a bundle, or with the reason why this attempt gives none.
    Made(Box<Result<Candidate>>),
    /// It is to be made again, with more crates.
    Needs(Wider),
}

/// The crates within reach, and what Cargo has built of them.
struct Setup<'a> {
    request: &'a Request<'a>,
    disk: &'a Disk<'a>,
    program: Option<&'a ProgramBuild>,
    graph: Graph,
    /// The dependencies that were left out, since nothing seemed to name them.
    dropped: BTreeSet<String>,
    /// Those that only the judge's system has, and that no bundle has named so far.
    dropped_foreign: BTreeSet<String>,
    reach: Reach,
    prebuilt: Prebuilt,
    /// The files that Cargo has built, for either compiler.
    products: Inputs,
    /// The compiler that stands in for the judge's, with the flags that give it the judge's crates.
    stand_in: (&'a Compiler, Vec<String>),
}

impl<'a> Setup<'a> {
    fn new(
        request: &'a Request<'a>,
        disk: &'a Disk<'a>,
        program: Option<&'a ProgramBuild>,
        reach: &Reach,
    ) -> Result<Self> {
        let Request { workspace, binary, ref resolved, ref progress, .. } = *request;
        let mut graph = resolved.graph.clone();
        let dropped = graph.keep_only_named(&reach.named);
        let dropped_foreign = graph.drop_foreign(&reach.foreign);
        graph.settle_provided();
        let build_for = |platform, compiler, crates: Vec<&Crate>| {
            let crates = &crates;
            CargoBuild { workspace, binary, resolved, crates, compiler, platform, progress }.run()
        };
        // Older compilers report less, so ours does the work. The judge's has the last word.
        let (ours, mut theirs) = (&workspace.compiler, &request.judges_compiler);
        let mut products = Inputs::default();
        let platforms = Vec::from_iter(request.judge.systems.iter().map(|it| (*it, it.target())));
        for (system, platform) in &platforms {
            let is_theirs =
                |krate: &Crate| krate.systems.only_on == Some(*system) && krate.is_in_bundle();
            let built = build_for(
                platform,
                ours,
                graph.crates.iter().filter(|it| is_theirs(it)).collect(),
            )?;
            built.complete(graph.crates.iter_mut().filter(|krate| is_theirs(krate)))?;
            products.extend(built.files());
        }
        let build = |compiler, crates| build_for(workspace.host(), compiler, crates);
        let here = graph.crates.iter().filter(|krate| krate.is_here());
        let prebuilt = build(ours, here.clone().collect())?;
        let has_provided = graph.crates.iter().any(|krate| krate.role == Role::Provided);
        let in_program = here.filter(|krate| krate.role != Role::ProcMacro);
        // Today's Cargo cannot drive a very old compiler, and a lock file may be too new for it.
        let by_theirs = match (theirs != ours).then(|| build(theirs, in_program.collect())) {
            Some(Err(error)) if has_provided && chosen_compiler().is_some() => return Err(error),
            Some(Err(_)) if has_provided => {
                theirs = ours;
                None
            }
            built => built.and_then(Result::ok),
        };
        // Build scripts choose code by the compiler's version, and that code has to suit both.
        let older = by_theirs.as_ref().filter(|_| theirs.minor < ours.minor).unwrap_or(&prebuilt);
        older.complete(graph.crates.iter_mut().filter(|krate| krate.role != Role::ProcMacro))?;
        prebuilt.complete(graph.crates.iter_mut().filter(|krate| krate.role == Role::ProcMacro))?;

        let for_judge = by_theirs.as_ref().unwrap_or(&prebuilt);
        let stand_in = (theirs, for_judge.provided_flags(&graph));
        products.extend(for_judge.files());
        products.extend(prebuilt.files());
        let reach = reach.clone();
        Ok(Setup {
            request,
            disk,
            program,
            graph,
            dropped,
            dropped_foreign,
            reach,
            prebuilt,
            products,
            stand_in,
        })
    }

    fn strategy(&self) -> Strategy {
        let Request { judge, options, .. } = self.request;
        let in_bundle = || self.graph.crates.iter().filter(|krate| krate.is_in_bundle());
        // The judge's other edition can help only if some crate is nearer to it.
        let could_help = |other: &Edition| {
            *other != judge.edition
                && in_bundle().any(|krate| krate.edition.max(Edition::E2021) == *other)
        };
        let other = judge.other_edition.filter(could_help);
        let goal = if options.no_check || in_bundle().count() == 1 {
            Goal::OnlyPortable
        } else if options.minify {
            Goal::Smallest
        } else {
            Goal::Portable
        };
        Strategy { goal, editions: [judge.edition].into_iter().chain(other).collect() }
    }

    /// An error means that no other attempt can help, as when the user's code does not compile.
    fn attempt(&self, attempt: Attempt) -> Result<Step> {
        let (judge, installed) = (&self.request.judge, self.request.workspace.compiler.minor);
        ensure!(
            attempt.edition < Edition::E2024 || installed >= 85,
            "{} takes edition 2024, which needs Rust 1.85, and the installed one is 1.{installed}",
            judge.name
        );
        self.beside_the_reference(attempt)
            .or_else(|error| Wider::to_mend(&error, &self.dropped).map(Step::Needs).ok_or(error))
    }

    /// The solution is compiled on another core, while this one makes the bundle.
    fn beside_the_reference(&self, attempt: Attempt) -> Result<Step> {
        let mut reference = Reference::start(self.builder(attempt.edition))?;
        let findings = reference.findings()?;
        let checks = !self.request.options.no_check;
        std::thread::scope(|scope| {
            let ir =
                Pending::spawn(
                    scope,
                    move || {
                        if checks { reference.into_ir() } else { Ok(Vec::new()) }
                    },
                );
            let step = self.load_and_make(attempt, &findings, &ir);
            ir.into_result().and(step)
        })
    }

    fn builder(&self, edition: Edition) -> Builder<'_> {
        let Setup { request, graph, prebuilt, .. } = self;
        let Request { workspace, resolved, judge, progress, .. } = request;
        let (settings, compiler) = (&resolved.settings, &workspace.compiler);
        Builder { workspace, settings, graph, prebuilt, compiler, judge, progress, edition }
    }

    fn load_and_make(
        &self,
        Attempt { edition, pruning }: Attempt,
        findings: &Findings,
        cargos_ir: &Pending<Vec<String>>,
    ) -> Result<Step> {
        let (graph, Request { workspace, judge, progress, .. }) = (&self.graph, self.request);
        progress.say(format_args!("reading the libraries"));
        let (root, unread) = (canonical(workspace.root()), self.reach.unread(graph));
        let mut environment = Environment::new(graph, cfgs_in(&judge.flags));
        let mut sources = Sources::new(&root, self.disk, &findings.migration.edits);
        let tree =
            load(&mut environment, &mut sources, &findings.recordings, |id| !unread.contains(&id))?;
        let mut named = unnamed::words(&tree, graph);
        named.retain(|word| self.dropped.contains(word));
        if !named.is_empty() {
            return Ok(Step::Needs(Wider::Named(named)));
        }

        let rustc = Rustc { compiler: workspace.compiler.clone(), edition, flags: self.flags()? };
        let here = rustc.machine(&workspace.cache())?;
        let analysis = Analysis::new(&tree, graph, Machines::new(here, &judge.systems));
        if let Some(wider) = Wider::for_live_code(&analysis, &unread) {
            return Ok(Step::Needs(wider));
        }
        let assembler = Assembler {
            analysis: &analysis,
            environment: &environment,
            sources: &mut sources,
            modules: ModuleNames::new(&analysis),
            should_minify: &|text| self.request.should_minify(text),
            room: judge.room(),
            rustc: &rustc,
        };
        let cargos_program = OnceCell::new();
        let made =
            Maker { setup: self, findings, cargos_ir, cargos_program, assembler }.make(pruning);
        if let Some(wider) =
            made.as_ref().ok().and_then(|it| Wider::for_text(&it.text, &self.dropped_foreign))
        {
            return Ok(Step::Needs(wider));
        }
        let may_lack_a_crate = !unread.is_empty()
            && matches!(self.outcome_of(&made), Outcome::Failed | Outcome::Differs);
        Ok(if may_lack_a_crate { Step::Needs(Wider::Everything) } else { Step::Made(made.into()) })
    }

    /// A judge names all its crates to the compiler, which can make a name ambiguous. An empty
    /// library stands in for each that the program does not use.
    fn flags(&self) -> Result<Vec<String>> {
        let Request { workspace, judge, .. } = self.request;
        let mut flags = [judge.flags.clone(), self.prebuilt.provided_flags(&self.graph)].concat();
        let is_provided = |name: &str| {
            self.graph
                .crates
                .iter()
                .any(|krate| krate.role == Role::Provided && krate.package.name == name)
        };
        let unused = Vec::from_iter(judge.crates.keys().filter(|name| !is_provided(name)));
        if !unused.is_empty() {
            let empty = workspace.compiler.small_library("", &workspace.cache())?;
            flags.extend(
                unused
                    .into_iter()
                    .map(|name| format!("--extern={}={}", library_name(name), empty.display())),
            );
        }
        Ok(flags)
    }

    fn outcome_of(&self, result: &Result<Candidate>) -> Outcome {
        match result {
            Err(_) => Outcome::Failed,
            Ok(candidate) if self.request.judge.measure(&candidate.text).is_err() => {
                Outcome::TooLarge
            }
            Ok(candidate) => match candidate.likeness {
                Likeness::Same | Likeness::NotCompared | Likeness::OtherText(_) => Outcome::Good,
                Likeness::AsAnyFile(_) => Outcome::Unconfirmed,
                Likeness::Differs(_) => Outcome::Differs,
            },
        }
    }
}
