//! From a request to a bundle.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use crate::core::limits;
use crate::shell::attempt::{self, Candidate, Likeness};
use crate::shell::cache::{Entry, Made};
use crate::shell::cargo::Workspace;
use crate::shell::disk::{Disk, canonical, modified};
use crate::shell::output::{Bundle, Facts, ProgramBuild};
use crate::shell::request::{Options, Request, runs_while_building};
use crate::shell::rustc::ToolFailure;

/// Popular crates that are too large for some judges, each with a small one for the same job.
const SMALLER_CRATES: [(&str, &str); 1] = [("rand", "fastrand")];

/// Bundles one binary of `workspace`.
pub fn bundle(workspace: &Workspace, options: &Options) -> Result<Bundle> {
    Request::chosen(workspace, options)?.bundle()
}

impl Request<'_> {
    /// Makes the bundle, or takes the last one if all that it was made from is the same.
    pub fn bundle(&self) -> Result<Bundle> {
        self.entry(None)?
            .get_or_make(|_| self.make(None))
            .and_then(|bundle| self.handed_over(bundle))
    }

    /// Also compiles it to `program`, with `extra` flags after the judge's.
    pub fn bundle_and_compile(&self, program: &Path, extra: &[String]) -> Result<Bundle> {
        let entry = self.entry(Some(extra))?;
        let kept = entry.folder().join(format!("solution{EXE_SUFFIX}"));
        let bundle = entry.get_or_make(|_| self.make(Some(&ProgramBuild::new(&kept, extra)?)))?;
        fs::copy(&kept, program).with_context(|| format!("cannot write {}", program.display()))?;
        self.handed_over(bundle)
    }

    fn entry(&self, extra_flags: Option<&[String]>) -> Result<Entry> {
        let Request { workspace, resolved, judges_compiler, .. } = self;
        let tool = std::env::current_exe().ok().and_then(|path| modified(&path));
        let wishes = format!(
            "{:?}",
            (&self.judge, &self.options, self.minifies_to_fit, self.runs_only_here, extra_flags)
        );
        let crates = (&resolved.graph, resolved.third_party, &resolved.settings);
        workspace
            .cache()
            .entry("bundle", (tool, wishes, crates, &workspace.compiler, judges_compiler))
    }

    fn handed_over(&self, bundle: Bundle) -> Result<Bundle> {
        if let Some(difference) =
            bundle.facts.difference.as_ref().filter(|_| !self.takes_what_differs)
        {
            bail!(
                "{difference}\nThe bundle may behave differently, through a fault of cp-bundle, so \
                 there is no file. `--no-check` gives it anyway."
            );
        }
        Ok(Bundle { protected: self.protected_files(), ..bundle })
    }

    fn make(&self, program: Option<&ProgramBuild>) -> Result<Made<Bundle>> {
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
            let outcome = thread.spawn_scoped(scope, || self.run(program))?.join();
            outcome.unwrap_or_else(|_| {
                Err(ToolFailure("cp-bundle has a bug: it stopped with the panic above".into())
                    .into())
            })
        })
    }

    fn run(&self, program: Option<&ProgramBuild>) -> Result<Made<Bundle>> {
        let disk = Disk::new(&self.resolved.settings.variables);
        let best = attempt::best(self, &disk, program)?;
        let size = self.judge.measure(&best.text).map_err(|size| self.too_large(&size, &best))?;
        if let Some(program) = program {
            program.make(&best.rustc, &best.text)?;
        }
        let (shares, edition) = (best.shares_in_words(), best.rustc.edition);
        let notes = self.other_versions(&best);
        let Candidate { text, mut warnings, likeness, rustc, map, debug_prints, products, .. } =
            best;
        if let Some(difference) = likeness.difference() {
            warnings.insert(0, format!("not confirmed: {difference}"));
        }
        if edition != self.judge.edition {
            warnings.push(format!(
                "choose Rust {edition} in the judge's form: this code does not carry over unchanged to {}",
                self.judge.edition
            ));
        }
        let is_worth_naming = rustc.compiler != self.workspace.compiler
            || self.judge.rust_minor() == Some(rustc.compiler.minor);
        let facts = Facts {
            size,
            edition: edition as u16,
            is_confirmed: matches!(likeness, Likeness::Same),
            compiled_with: (is_worth_naming && !self.options.no_check)
                .then_some(rustc.compiler.minor),
            difference: if let Likeness::Differs(words) = likeness { Some(words) } else { None },
            notes,
            debug_prints,
        };
        let summary = format!("{}: {facts}: {shares}", self.binary.target.name);

        let (mut seen, crates) = (disk.seen.into_inner(), &self.resolved.graph.crates);
        let files = seen.paths().filter(|path| path.exists()).map(|path| canonical(path));
        let manifests = crates.iter().map(|krate| krate.package.folder.join("Cargo.toml"));
        let inputs = files.chain(manifests).collect();
        let has_other_inputs = self.local_crates().any(runs_while_building) || seen.has_variables();
        let published = Vec::from_iter(crates.iter().filter(|krate| krate.is_third_party()));
        seen.retain(|path| !published.iter().any(|krate| path.starts_with(&krate.package.folder)));
        // A local build script or procedural macro may read anything.
        let made_from = products.filter(|_| !self.local_crates().any(runs_while_building));
        let made_from = made_from.map(|mut inputs| {
            inputs.extend(seen.clone());
            inputs
        });
        let protected = Vec::new();
        let bundle = Bundle {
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
        };
        Ok(Made::from_known(bundle, made_from))
    }

    fn too_large(&self, size: &str, candidate: &Candidate) -> anyhow::Error {
        let without_spaces = String::from_iter(candidate.text.split_whitespace());
        let could_be_squeezed = self.judge.measure(&without_spaces).is_ok();
        let remedies = match (self.options.minify || self.minifies_to_fit, self.options.no_check) {
            (true, _) => "",
            (false, false) if !could_be_squeezed => "",
            (false, true) => "--minify, leaving out --no-check, or ",
            (false, false) => "--minify, or ",
        };
        let has = |name: &str| candidate.shares.iter().any(|(package, _)| package.name == name);
        let smaller = SMALLER_CRATES.iter().filter(|(large, _)| has(large));
        let smaller = String::from_iter(
            smaller.map(|(large, small)| format!(" In place of {large}, {small} fits.")),
        );
        anyhow!(
            "the bundle is too large: {size}: {}\nTry {remedies}doing without the largest library, or raise the limit in [workspace.metadata.judges.{}].{smaller}",
            candidate.shares_in_words(),
            self.judge.name
        )
    }

    /// A note for each crate that is inlined only because the judge has another version of it.
    fn other_versions(&self, candidate: &Candidate) -> Vec<String> {
        let graph = &self.resolved.graph;
        let direct = self.local_crates().flat_map(|krate| krate.dependencies.values());
        let direct = Vec::from_iter(direct.map(|&id| &graph[id].package.id));
        let mut notes = Vec::new();
        for (package, _) in &candidate.shares {
            let (name, ours) = (&package.name, &package.version);
            if let Some(theirs) =
                self.judge.crates.get(name).map(|version| version.lowest.to_string())
                && package.is_third_party
                && direct.contains(&&package.id)
                && theirs != *ours
            {
                notes.push(format!(
                    "{name} {ours} is inlined, since {} has {theirs}; `{name} = \"={theirs}\"` in Cargo.toml would spare that",
                    self.judge.name
                ));
            }
        }
        notes
    }

    fn protected_files(&self) -> Vec<PathBuf> {
        let targets = self.workspace.members.packages.iter().flat_map(|package| &package.targets);
        targets.map(|target| target.src_path.clone().into()).collect()
    }
}
