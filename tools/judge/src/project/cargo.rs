//! Having Cargo build a binary or an example: a debug build, a kit, a generator.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::bundler::spinner;
use crate::support::bundler::{Binary, Freshness, Inputs, Scratch, ToolFailure, read_dependencies};
use crate::support::watchlist;
use anyhow::{Context, Result, bail};
use cargo_metadata::Message;
use cargo_metadata::diagnostic::DiagnosticLevel;
use cp_bundle::Workspace;

use crate::support::text;

pub enum Profile {
    /// With flags for the linker.
    Debug(Vec<String>),
    Release,
    /// The program's own code has overflow checks, so that it crashes where it would be wrong.
    CheckedRelease,
}

/// A copy of what Cargo built, which no later build can replace.
pub struct Built {
    pub program: PathBuf,
    pub scratch: Scratch,
}

/// It builds in the user's own `target`, so what their Cargo has built is not built again.
pub fn build(workspace: &Workspace, binary: Binary, profile: &Profile) -> Result<Built> {
    let name = &binary.target.name;
    let _progress = spinner(&format!("building {name}"));
    let checks = ["-Coverflow-checks=on".to_owned()];
    let (place, flags) = match profile {
        Profile::Debug(flags) => ("--profile=dev", &flags[..]),
        Profile::Release => ("--profile=release", &[][..]),
        Profile::CheckedRelease => ("--profile=release", &checks[..]),
    };
    // Cargo's own lock ends with the build. Another run must not clean or replace the product
    // before we have our copy.
    let _lock = workspace.cache().entry("target", ())?;
    let record = workspace.cache().entry("sources", (place, binary.cargo_arguments()))?;
    let last = record.read::<(Freshness, PathBuf)>();
    if let Some((freshness, product)) = &last {
        freshness.restore(workspace, &[place.to_owned()], Some(product));
    }
    let folder = PathBuf::from(binary.package.manifest_path.with_file_name(""));
    let near = binary
        .package
        .dependencies
        .iter()
        .filter_map(|dependency| dependency.path.clone().map(PathBuf::from));
    watchlist::suspect(&Vec::from_iter(near.chain([folder])), other_sources(workspace, binary));

    let mut cargo = workspace.cargo();
    cargo.arg(if flags.is_empty() { "build" } else { "rustc" });
    cargo.args(["--quiet", "--message-format=json", place]).args(binary.cargo_arguments());
    cargo.args(
        ["debug-assertions", "overflow-checks"]
            .map(|check| format!("--config=profile.dev.{check}=true")),
    );
    cargo.args((!flags.is_empty()).then_some("--")).args(flags);
    let mut outcome = Outcome::of(&mut cargo, binary)?;
    // Someone else built it, from we know not what.
    if outcome.was_reused && last.is_none() {
        Freshness::forget(workspace, &binary.package.id.repr, &[place.to_owned()]);
        outcome = Outcome::of(&mut cargo, binary)?;
    }
    let Outcome { product, packages, .. } = outcome;
    let scratch = Scratch::inside(&super::cache(workspace))?;
    let program = scratch.join(format!("{name}{EXE_SUFFIX}"));
    fs::copy(&product, &program)
        .with_context(|| format!("cannot write {}", text::path(&program)))?;
    copy_symbols(&product, scratch.path())?;

    let (sources, _) = read_dependencies(&product.with_extension("d")).unwrap_or_default();
    watchlist::settle(sources.iter().cloned(), []);
    let is_a_library = |path: &&PathBuf| **path != binary.target.src_path && path.is_file();
    let libraries = BTreeSet::from_iter(sources.iter().filter(is_a_library));
    workspace
        .cache()
        .entry("libraries", binary.cargo_arguments())?
        .write(&libraries, Inputs::default())?;
    record.write(&(Freshness::new(Inputs::of(sources), packages), product), Inputs::default())?;
    Ok(Built { program, scratch })
}

/// On Windows they stand beside the `program`, which looks for them by that name.
pub fn copy_symbols(program: &Path, folder: &Path) -> Result<()> {
    let name =
        format!("{}.pdb", program.file_stem().unwrap_or_default().display()).replace('-', "_");
    let symbols = program.with_file_name(&name);
    symbols.exists().then(|| fs::copy(symbols, folder.join(name))).transpose()?;
    Ok(())
}

/// What Cargo says of a build that succeeded.
struct Outcome {
    product: PathBuf,
    was_reused: bool,
    /// The local packages, with their folders.
    packages: BTreeMap<String, PathBuf>,
}

impl Outcome {
    fn of(cargo: &mut Command, binary: Binary) -> Result<Outcome> {
        let output = cargo.output().context("cannot run cargo")?;
        let (mut product, mut errors, mut packages) = (None, String::new(), BTreeMap::new());
        for message in Message::parse_stream(output.stdout.as_slice()) {
            match message? {
                Message::CompilerArtifact(built) if built.package_id.repr.starts_with("path+") => {
                    if built.target.src_path == binary.target.src_path {
                        product = built.executable.map(|path| (path.into(), built.fresh));
                    }
                    let folder = PathBuf::from(built.manifest_path.with_file_name(""));
                    packages.insert(built.package_id.repr, folder);
                }
                Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                    errors.extend(said.message.rendered)
                }
                _ => {}
            }
        }
        let manifests = |folder: &PathBuf| ["Cargo.toml", "build.rs"].map(|name| folder.join(name));
        watchlist::add(packages.values().flat_map(manifests));
        let Some((product, was_reused)) = product else {
            let name = &binary.target.name;
            if errors.is_empty() {
                let cause = String::from_utf8_lossy(&output.stderr);
                bail!(ToolFailure(format!("Cargo cannot build {name}\n{}", cause.trim_end())));
            }
            bail!("{name} does not compile\n{}", errors.trim_end());
        };
        Ok(Outcome { product, was_reused, packages })
    }
}

/// The main files of all other binaries and examples.
pub fn other_sources(workspace: &Workspace, binary: Binary) -> Vec<PathBuf> {
    let sources = Binary::all(workspace).map(|other| &other.target.src_path);
    sources.filter(|path| **path != binary.target.src_path).map(Into::into).collect()
}

/// The local files that the last build of it has read, apart from its main file.
pub fn libraries_of(workspace: &Workspace, binary: Binary) -> Vec<PathBuf> {
    let record = workspace.cache().entry("libraries", binary.cargo_arguments());
    record.ok().and_then(|record| record.read()).unwrap_or_default()
}
