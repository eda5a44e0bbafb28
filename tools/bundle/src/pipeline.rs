//! The stages, in order.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use cargo_metadata::semver::Version;

use crate::assemble::{Assembler, Draft};
use crate::cargo::{self, Workspace};
use crate::disk::Disk;
use crate::edition::Migration;
use crate::graph::Graph;
use crate::ids::CrateId;
use crate::judge::Judge;
use crate::limits::{self, Excessive};
use crate::link::ModuleNames;
use crate::load::{load, unnamed};
use crate::output::Bundle;
use crate::prune::{Analysis, Doubt, runaway_macro};
use crate::review::Review;
use crate::rustc::Rustc;
use crate::settle::Environment;
use crate::syntax::Sources;

/// What to bundle, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The package, unless there is just one with a binary.
    pub package: Option<String>,
    /// The binary, unless the package has just one.
    pub bin: Option<String>,
    /// The judge, in place of the package's or the workspace's.
    pub judge: Option<String>,
    /// Whether to squeeze the libraries.
    pub minify: bool,
    /// Whether to leave the compiler out, which also prunes less.
    pub no_check: bool,
}

/// Bundles one binary of `workspace`.
pub fn bundle(workspace: &Workspace, options: &Options) -> Result<Bundle> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
        let outcome =
            thread.spawn_scoped(scope, || run(workspace, options, HashSet::new()))?.join();
        outcome.unwrap_or_else(|_| {
            Err(anyhow!("cp-bundle has a bug: it stopped with the panic above"))
        })
    })
}

/// `named` has words that an earlier attempt found in the code.
fn run(workspace: &Workspace, options: &Options, mut named: HashSet<String>) -> Result<Bundle> {
    let package = workspace.package(options.package.as_deref())?;
    let binary = Workspace::binary(package, options.bin.as_deref())?;
    let judge = workspace.judge(options.judge.as_deref(), package)?;
    let root = workspace.metadata.workspace_root.as_std_path().canonicalize()?;

    let disk = Disk::new(&workspace.variables);
    let mut graph = Graph::resolve(workspace, package, binary, &judge)?;
    named.extend(read_own_crates(
        &mut Environment::new(&graph, cargo::cfgs_in(&judge.flags)),
        &root,
        &disk,
    )?);
    let dropped = graph.keep_only_named(&named);
    let migration = cargo::check(workspace, &mut graph, judge.edition, options.no_check)?;

    let mut environment = Environment::new(&graph, cargo::cfgs_in(&judge.flags));
    let mut sources = Sources::new(&root, &disk, &migration.edits);
    let tree = load(&mut environment, &mut sources, |_| true)?;
    // Generated code and other crates' macros were not seen the first time.
    named.extend(unnamed::words(&tree, &sources, &graph));
    if dropped.iter().any(|name| named.contains(name)) {
        return run(workspace, options, named);
    }
    let analysis = Analysis::new(&tree, &graph);

    let mut flags = judge.flags.clone();
    flags.extend(cargo::provided_libraries(workspace, &graph)?);
    let rustc = Rustc { program: chosen_rustc()?.into(), edition: judge.edition, flags };
    // Older compilers report less dead code, so the usual one helps to prune where it can.
    let has_libraries = rustc.flags.len() > judge.flags.len();
    let helper = if has_libraries {
        rustc.clone()
    } else {
        Rustc { program: "rustc".into(), ..rustc.clone() }
    };

    let mut warnings = Vec::new();
    let modules = ModuleNames::new(&analysis);
    let mut assembler = Assembler {
        analysis: &analysis,
        environment: &environment,
        sources: &mut sources,
        modules,
        minify: options.minify,
    };
    let draft = if options.no_check {
        assembler.unchecked()
    } else {
        assembler.checked(&helper, &rustc, &mut warnings)
    }?;
    let review = Review {
        analysis: &analysis,
        sources: &sources,
        draft: &draft,
        rustc: &helper,
        warnings: &mut warnings,
    };
    let text = review.run(&migration)?;
    if text != draft.printed.text && !options.no_check && !rustc.check(&text)?.succeeded() {
        bail!("a library's macro cannot be carried over to edition {}", judge.edition);
    }
    warnings.extend(too_new(&draft, &graph, &judge));
    warnings.extend(doubts(&draft, &analysis, &sources));

    let shares = shares(&draft, &graph);
    let summary = match judge.measure(&text) {
        Ok(size) => format!("{}: {size}: {shares}", binary.name),
        Err(size) => bail!(
            "the bundle is too large: {size}: {shares}\nTry {}doing without the largest library, or raise the limit in [workspace.metadata.judges.{}].",
            if options.minify {
                ""
            } else if options.no_check {
                "--minify, leaving out --no-check, or "
            } else {
                "--minify, or "
            },
            judge.name
        ),
    };
    let manifests = graph.crates.iter().map(|krate| krate.package.folder.join("Cargo.toml"));
    let inputs = sources.all_paths().cloned().chain(manifests).collect();
    let has_build_script = graph
        .crates
        .iter()
        .any(|krate| !krate.is_third_party() && krate.env.contains_key("OUT_DIR"));
    let has_other_inputs = has_build_script || disk.seen.borrow().has_variables();
    let targets =
        workspace.metadata.workspace_packages().into_iter().flat_map(|package| &package.targets);
    let protected = targets.map(|target| target.src_path.clone().into()).collect();
    Ok(Bundle { text, summary, warnings, inputs, has_other_inputs, protected, rustc })
}

/// Tries the workspace's own crates before Cargo sees them, since rustc may hang or crash on
/// what is past our limits. Returns the words in them.
fn read_own_crates(
    environment: &mut Environment,
    root: &Path,
    disk: &Disk,
) -> Result<HashSet<String>> {
    let (graph, unmigrated) = (environment.graph, Migration::default());
    let mut sources = Sources::new(root, disk, &unmigrated.edits);
    match load(environment, &mut sources, |id| !graph[id].is_third_party()) {
        Ok(tree) => match runaway_macro(&tree, graph) {
            Some((at, excess)) => bail!("{}: {excess}", sources.place(at)),
            None => Ok(unnamed::words(&tree, &sources, graph)),
        },
        Err(error) if error.is::<Excessive>() => Err(error),
        // Any other error is for Cargo to word, or goes away once build scripts have run.
        Err(_) => {
            Ok(graph.crates.iter().flat_map(|krate| krate.dependencies.keys().cloned()).collect())
        }
    }
}

/// `RUSTC`, made absolute if it is a path, since the compiler runs in another folder.
fn chosen_rustc() -> Result<PathBuf> {
    let program = PathBuf::from(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    Ok(if program.components().count() > 1 { std::path::absolute(program)? } else { program })
}

/// Where the bundle could differ from the Cargo build, although that is unlikely to matter.
fn doubts(draft: &Draft, analysis: &Analysis, sources: &Sources) -> impl Iterator<Item = String> {
    let tree = analysis.tree;
    let pruned = analysis.pruned_attribute_macros(&draft.live).next().map(|(item, attribute)| {
        let (place, name) = (sources.place(tree[item].origin()), tree[attribute].name());
        format!("{place}: this unused item is left out, with whatever `#[{name}]` adds to it")
    });
    let quoted = draft.live.findings.doubts.iter().filter_map(|link| {
        let &Doubt::PathBecomesText(at) = link else { return None };
        Some(format!(
            "{}: a macro turns this path into text, which is longer in a bundle",
            sources.place(at)
        ))
    });
    pruned.into_iter().chain(quoted)
}

fn too_new(draft: &Draft, graph: &Graph, judge: &Judge) -> Vec<String> {
    let Some(theirs) = judge.rust.as_ref().map(|version| &version.0) else { return Vec::new() };
    let short = |version: &Version| format!("{}.{}", version.major, version.minor);
    let warning = |&(id, _): &(CrateId, usize)| {
        let package = &graph[id].package;
        let needed =
            Version::parse(package.rust_version.as_ref()?).ok().filter(|needed| needed > theirs)?;
        Some(format!(
            "{} asks for Rust {}, but {} is known to have {}",
            package.name,
            short(&needed),
            judge.name,
            short(theirs)
        ))
    };
    draft.printed.shares.iter().filter_map(warning).collect()
}

/// Each crate's bytes, largest first.
fn shares(draft: &Draft, graph: &Graph) -> String {
    let mut shares: Vec<_> = draft
        .printed
        .shares
        .iter()
        .map(|&(id, bytes)| (graph[id].package.name.as_str(), bytes))
        .collect();
    let notices = draft.printed.text.len() - shares.iter().map(|(_, bytes)| bytes).sum::<usize>();
    shares.extend((notices > 0).then_some(("licences", notices)));
    shares.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
    shares.iter().map(|(name, bytes)| format!("{name} {bytes}")).collect::<Vec<_>>().join(", ")
}
