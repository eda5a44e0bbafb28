//! Carrying out the attempts of one edition, for which the program is built and loaded once.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, ensure};

use crate::assemble::Assembler;
use crate::disk::canonical;
use crate::graph::Edition;
use crate::ids::CrateId;
use crate::link::ModuleNames;
use crate::load::{load, unnamed};
use crate::machines::Machines;
use crate::maker::{BundleInputs, Candidate, Maker};
use crate::pending::Pending;
use crate::prune::Analysis;
use crate::reference::{Builder, Findings, Reference};
use crate::rustc::{Rustc, cfgs_in};
use crate::settle::Environment;
use crate::strategy::{Attempt, Outcome, Strategy};
use crate::syntax::Sources;

/// A dependency that was left out is named after all, by a macro or by generated code.
#[derive(Debug)]
pub struct NamedAfterAll(pub HashSet<String>);

impl std::fmt::Display for NamedAfterAll {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "the code names {:?}", self.0)
    }
}

impl std::error::Error for NamedAfterAll {}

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
        let BundleInputs { settings, progress, checks, .. } = *self;
        let builder =
            Builder { workspace, settings, graph, prebuilt, compiler, judge, progress, edition };
        let attempts = || {
            let mut reference = Reference::start(builder)?;
            let findings = reference.findings()?;
            // The solution is compiled on another core, while this one makes the bundle.
            std::thread::scope(|scope| {
                let ir = Pending::spawn(scope, move || {
                    if checks { reference.into_ir() } else { Ok(Vec::new()) }
                });
                let made = self.make_with_fewest_crates(&rustc, &findings, &ir, strategy, history);
                ir.into_result().and(made)
            })
        };
        attempts().map_err(|error| self.unless_dropped_is_missed(error))
    }

    /// A large library of the user's may depend on rand, and so on libc and zerocopy, which take
    /// seconds to read. So the published crates of a library are only read once some of its code
    /// turns out to stay. The comparison would miss nothing in them, and without it all are read.
    fn make_with_fewest_crates(
        &self,
        rustc: &Rustc,
        findings: &Findings,
        cargos_ir: &Pending<Vec<String>>,
        strategy: &Strategy,
        history: &mut History,
    ) -> Result<()> {
        let users = if self.checks { vec![CrateId::SOLUTION] } else { self.graph.ids().collect() };
        let mut unread = self.graph.published_apart_from_those_of(users);
        while let Some(fewer) =
            self.load_and_make(&unread, rustc, findings, cargos_ir, strategy, history)?
        {
            unread = fewer;
        }
        Ok(())
    }

    /// If it cannot do without some of the `unread` crates, it returns those that it still can.
    fn load_and_make(
        &self,
        unread: &BTreeSet<CrateId>,
        rustc: &Rustc,
        findings: &Findings,
        cargos_ir: &Pending<Vec<String>>,
        strategy: &Strategy,
        history: &mut History,
    ) -> Result<Option<BTreeSet<CrateId>>> {
        let BundleInputs { workspace, graph, judge, .. } = *self;
        self.progress.say(format_args!("reading the libraries"));
        let root = canonical(workspace.root());
        let mut environment = Environment::new(graph, cfgs_in(&judge.flags));
        let mut sources = Sources::new(&root, self.disk, &findings.migration.edits);
        let tree =
            load(&mut environment, &mut sources, &findings.recordings, |id| !unread.contains(&id))?;
        let mut named = unnamed::words(&tree, graph);
        named.retain(|word| self.dropped.contains(word));
        ensure!(named.is_empty(), NamedAfterAll(named));

        let here = rustc.machine(&workspace.cache())?;
        let analysis = Analysis::new(&tree, graph, Machines::new(here, &judge.systems));
        if !unread.is_empty() {
            let live = analysis.live(&analysis.first_plan());
            let in_use = tree.ids().filter(|&id| live.has(id)).map(|id| tree[id].krate);
            let spare = graph.published_apart_from_those_of(BTreeSet::from_iter(in_use));
            if !unread.is_subset(&spare) {
                return Ok(Some(unread & &spare));
            }
        }
        let assembler = Assembler {
            analysis: &analysis,
            environment: &environment,
            sources: &mut sources,
            modules: ModuleNames::new(&analysis),
            should_minify: self.should_minify,
            rustc,
        };
        let migration = &findings.migration;
        let mut maker = Maker {
            inputs: self,
            migration,
            cargos_ir,
            cargos_program: OnceCell::new(),
            assembler,
        };
        while let Some(next) =
            strategy.next(&history.tried).filter(|next| next.edition == rustc.edition)
        {
            let result = maker.make(next.pruning);
            // If the user's own code does not compile, no other attempt can help.
            cargos_ir.get()?;
            let outcome = self.outcome_of(&result);
            if matches!(outcome, Outcome::Failed | Outcome::Unconfirmed) && !unread.is_empty() {
                return Ok(Some(BTreeSet::new()));
            }
            history.tried.push((next, outcome));
            history.results.push(result);
        }
        Ok(None)
    }

    fn unless_dropped_is_missed(&self, error: anyhow::Error) -> anyhow::Error {
        let words = error.to_string();
        let missed = self.dropped.iter().filter(|name| words.contains(&format!("`{name}`")));
        let missed = HashSet::from_iter(missed.cloned());
        if missed.is_empty() { error } else { NamedAfterAll(missed).into() }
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
