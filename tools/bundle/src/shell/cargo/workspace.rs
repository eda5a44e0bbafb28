//! Opening a workspace, and running Cargo in it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package};

use crate::shell::cache::Cache;
use crate::shell::judge::Judge;
use crate::shell::rustc::Compiler;

/// Before Rust 1.77, Cargo does not take the ids of packages that it prints.
const OLDEST_TOOLCHAIN: u64 = 77;

/// A Cargo workspace.
#[derive(Debug)]
pub struct Workspace {
    /// Only the members. Asking for more would need every member's dependencies downloaded.
    pub(crate) members: Metadata,
    everything: OnceLock<Option<Metadata>>,
    /// Where it was opened from.
    pub(crate) start: PathBuf,
    /// The one that Cargo uses here.
    pub(crate) compiler: Compiler,
}

impl Workspace {
    /// Opens the workspace of `manifest`, or of the current folder.
    pub fn open(manifest: Option<&Path>) -> Result<Workspace> {
        let manifest = manifest.map(std::path::absolute).transpose()?;
        let start = match &manifest {
            Some(manifest) => {
                ensure!(manifest.is_file(), "there is no manifest at {}", manifest.display());
                manifest.parent().unwrap_or(manifest).to_owned()
            }
            None => std::env::current_dir()?,
        };
        // An old Cargo may not even read the manifest, so the compiler is asked first.
        let (compiler, members) = std::thread::scope(|scope| {
            let members = scope.spawn(|| members_of(&start, manifest.as_deref()));
            (Compiler::ask("rustc".into(), &start), members.join().expect("it does not panic"))
        });
        let compiler = compiler?;
        if compiler.minor < OLDEST_TOOLCHAIN {
            bail!(too_old(&compiler, &start));
        }
        let members = members?;
        let root = members.workspace_root.as_std_path();
        let compiler = match toolchain_file(&start) == toolchain_file(root) {
            true => compiler.run_in(root),
            false => Compiler::ask("rustc".into(), root)?,
        };
        Ok(Workspace { members, everything: OnceLock::new(), start, compiler })
    }

    /// What `cargo metadata` says about it. Where a dependency cannot be had, as when one is not
    /// downloaded and there is no network, it holds only the members.
    pub fn metadata(&self) -> &Metadata {
        let ask = || self.everything(self.host(), &[]).ok();
        self.everything.get_or_init(ask).as_ref().unwrap_or(&self.members)
    }

    pub(super) fn everything(&self, target: &str, options: &[String]) -> Result<Metadata> {
        let mut cargo = self.cargo();
        cargo.args(["metadata", "--format-version=1", "--filter-platform", target]);
        Ok(MetadataCommand::parse(output_of(cargo.args(options))?)?)
    }

    #[doc(hidden)]
    pub fn members(&self) -> &Metadata {
        &self.members
    }

    #[doc(hidden)]
    pub fn host(&self) -> &str {
        &self.compiler.host
    }

    /// The judge called `name`, else the one that `package` names, else the workspace's default.
    pub fn judge(&self, name: Option<&str>, package: &Package) -> Result<Judge> {
        Judge::choose(name, package, &self.members)
    }

    /// A `cargo` command in the workspace. `RUSTC` is the judge's compiler, not Cargo's.
    pub fn cargo(&self) -> Command {
        cargo_in(self.root())
    }

    pub(crate) fn root(&self) -> &Path {
        self.members.workspace_root.as_std_path()
    }

    #[doc(hidden)]
    pub fn cache(&self) -> Cache {
        Cache::at(self.members.target_directory.join("cp-cache").into())
    }

    /// The files that hold, or could hold, settings for every build.
    #[doc(hidden)]
    pub fn settings_files(&self) -> Vec<PathBuf> {
        toolchain_places(self.root())
            .chain(self.configuration_files())
            .chain([self.root().join("Cargo.toml")])
            .collect()
    }

    /// The places where Cargo looks for its configuration.
    pub(super) fn configuration_files(&self) -> Vec<PathBuf> {
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        let folders = self.start.ancestors().map(|folder| folder.join(".cargo")).chain(home);
        folders.flat_map(|folder| ["config.toml", "config"].map(|name| folder.join(name))).collect()
    }

    pub(super) fn has_member_in(&self, folder: &Path) -> bool {
        let mut manifests = self.members.packages.iter().map(|package| &package.manifest_path);
        manifests.any(|manifest| manifest.as_std_path().parent() == Some(folder))
    }
}

/// Where rustup looks for the toolchain of `folder`, nearest first.
fn toolchain_places(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let names = ["rust-toolchain", "rust-toolchain.toml"];
    folder.ancestors().flat_map(move |folder| names.map(|name| folder.join(name)))
}

fn toolchain_file(folder: &Path) -> Option<PathBuf> {
    toolchain_places(folder).find(|path| path.is_file())
}

fn too_old(compiler: &Compiler, folder: &Path) -> String {
    let (what, way_out) = match toolchain_file(folder) {
        Some(file) => (
            format!("{} pins", file.display()),
            "remove that file, or set RUSTUP_TOOLCHAIN=stable for this command",
        ),
        None => ("the toolchain here is".to_owned(), "use 1.85 or later"),
    };
    format!(
        "{what} Rust 1.{}, whose Cargo is too old for these tools; {way_out}. A bundle is still \
         compiled with the judge's version if rustup has it, or with the compiler that RUSTC names",
        compiler.minor
    )
}

fn cargo_in(folder: &Path) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(folder).env_remove("RUSTC");
    cargo
}

/// The members of the workspace that `manifest`, or else `folder`, is in.
pub(super) fn members_of(folder: &Path, manifest: Option<&Path>) -> Result<Metadata> {
    let mut cargo = cargo_in(folder);
    cargo.args(["metadata", "--format-version=1", "--no-deps"]);
    if let Some(manifest) = manifest {
        cargo.arg("--manifest-path").arg(manifest);
    }
    Ok(MetadataCommand::parse(output_of(&mut cargo).map_err(with_advice)?)?)
}

/// One folder without a manifest among `crates/*` stops every Cargo command.
fn with_advice(error: anyhow::Error) -> anyhow::Error {
    let words = error.to_string();
    let member = words.split_once("manifest for workspace member `");
    match member.and_then(|(_, rest)| rest.split('`').next()) {
        Some(folder) if !Path::new(folder).join("Cargo.toml").exists() => anyhow::anyhow!(
            "Cargo takes {folder} for a member of the workspace, but it has no Cargo.toml; \
             move that folder away, or list it under `exclude` in [workspace]"
        ),
        _ => error,
    }
}

/// Runs a Cargo query, and passes on Cargo's own words if it fails.
pub(super) fn output_of(cargo: &mut Command) -> Result<String> {
    let output = cargo.output().context("cannot run cargo")?;
    if !output.status.success() {
        bail!("{}", complaint(&output.stderr));
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Cargo's error, without the progress lines before it.
pub(super) fn complaint(stderr: &[u8]) -> String {
    let words = String::from_utf8_lossy(stderr);
    words.split_once("error: ").map_or(&*words, |(_, rest)| rest).trim().to_owned()
}
