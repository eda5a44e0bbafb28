//! What was settled for this machine's system, and may be otherwise on the judge's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cargo_platform::{Cfg, Platform};

use super::Subject;
use crate::core::graph::{Crate, PlatformDependency};
use crate::core::machines::Machine;
use crate::core::prune::Analysis;
use crate::core::syntax::words_in;
use crate::shell::disk::files_under;

/// Build scripts that may ask which system they build for.
pub fn build_scripts(subject: &Subject) -> Vec<String> {
    let may_differ = subject.assembler.analysis.machines.may_differ();
    let warning = |krate: &Crate| {
        format!(
            "the build script of {} looks at the system, and the bundle holds what it made for \
             this machine; {} may run on {}",
            krate.package.name,
            subject.judge.name,
            subject.judge.systems_in_words()
        )
    };
    let askers = subject.crates().filter(|krate| may_differ && script_asks_about_the_system(krate));
    Vec::from_iter(BTreeSet::from_iter(askers.map(warning)))
}

fn script_asks_about_the_system(krate: &Crate) -> bool {
    let helpers =
        krate.package.build_helpers.iter().flat_map(|folder| files_under(&folder.join("src")));
    let mut pending = Vec::from_iter(krate.package.build_script.iter().cloned().chain(helpers));
    let mut seen = BTreeSet::new();
    while let Some(file) = pending.pop() {
        let text = std::fs::read_to_string(&file).unwrap_or_default();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        if code.clone().flat_map(words_in).any(names_the_system) {
            return true;
        }
        if seen.insert(file.clone()) {
            pending.extend(code.flat_map(|line| files_named_in(line, &file)));
        }
    }
    false
}

fn names_the_system(word: &str) -> bool {
    const WORDS: &str = "unix windows target_os target_family target_arch target_env target_vendor \
        TARGET HOST CARGO_CFG_ CARGO_CFG_UNIX CARGO_CFG_WINDOWS OS FAMILY ARCH MAIN_SEPARATOR";
    word.starts_with("CARGO_CFG_TARGET_") || WORDS.split(' ').any(|known| known == word)
}

/// The files that a `mod` item, a `#[path]` or an `include!` on this line of `file` may bring in.
fn files_named_in(line: &str, file: &Path) -> Vec<PathBuf> {
    let module = line.split_once("mod ").and_then(|(_, rest)| rest.split_once(';'));
    let modules =
        module.into_iter().flat_map(|(name, _)| [format!("{name}.rs"), format!("{name}/mod.rs")]);
    let quoted = line.split('"').filter(|part| part.ends_with(".rs")).map(str::to_owned);
    let places = modules.chain(quoted).flat_map(|name| {
        [file.with_file_name("").join(&name), file.with_extension("").join(&name)]
    });
    places.filter_map(|path| dunce::canonicalize(path).ok()).collect()
}

/// An error if the bundle names a dependency under `[target.…]`, and lacks the one that the judge's
/// system takes. `failure` is what Cargo said when it was asked for those.
pub fn ensure_dependencies(subject: &Subject, failure: Option<&str>) -> Result<()> {
    let Analysis { graph, machines, .. } = subject.assembler.analysis;
    for krate in subject.crates() {
        let listed = &krate.package.platform_dependencies;
        for dependency in listed.iter().filter(|dependency| subject.has_word(&dependency.name)) {
            let is_only_theirs = !applies(dependency, &machines.here)
                && machines.judges.iter().any(|judge| applies(dependency, judge));
            let ours = krate.dependencies.get(&dependency.name).map(|&id| &graph[id]);
            let is_not_theirs = |ours: &Crate| ours.is_here() && ours.systems.condition.is_some();
            let reason = match failure {
                Some(complaint) => format!("Cargo cannot get it: {complaint}"),
                None if ours.is_some_and(is_not_theirs) => {
                    "on this machine that name stands for another crate".to_owned()
                }
                None => continue,
            };
            ensure!(
                !is_only_theirs,
                "{} needs {} under `{}`, and {} may run on {}, but {reason}",
                krate.package.name,
                dependency.name,
                dependency.platform,
                subject.judge.name,
                subject.judge.systems_in_words()
            );
        }
    }
    Ok(())
}

fn applies(dependency: &PlatformDependency, machine: &Machine) -> bool {
    let cfgs = Vec::from_iter(machine.cfgs.iter().filter_map(|option| option.parse::<Cfg>().ok()));
    let platform = dependency.platform.parse::<Platform>();
    platform.is_ok_and(|platform| platform.matches(&machine.target, &cfgs))
}

/// rustc says how to carry code over to another edition only if it compiles that code.
pub fn unchecked_edition_move(subject: &Subject) -> Option<String> {
    let (analysis, edition) = (subject.assembler.analysis, subject.assembler.rustc.edition);
    let mut items =
        analysis.compiled_only_on_the_judge(&subject.draft.live).map(|id| &analysis.tree[id]);
    let item = items.find(|item| analysis.graph[item.krate].edition != edition)?;
    let krate = &analysis.graph[item.krate];
    let place = match krate.is_third_party() {
        true => krate.package.name.clone(),
        false => subject.assembler.sources.place(item.origin()),
    };
    Some(format!(
        "{place}: this has code under a `cfg` that is off on this machine and may be on at the judge, \
         so nothing has checked its move from edition {} to {edition}",
        krate.edition
    ))
}

/// A global allocator or the like, in a crate that is linked only under a `cfg` that is off here.
pub fn entry_points(subject: &Subject) -> Option<String> {
    let analysis = subject.assembler.analysis;
    let item = &analysis.tree[analysis.entry_points_only_on_the_judge().next()?];
    Some(format!(
        "{}: this is left out, since {} is linked only under a `cfg` that is off on this machine; \
         it may be on at the judge",
        subject.assembler.sources.place(item.origin()),
        analysis.graph[item.krate].package.name
    ))
}
