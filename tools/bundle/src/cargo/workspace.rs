//! Finding the workspace, and a binary in it.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail, ensure};
use cargo_config2::{Config, EnvConfigValue, Flags};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};

use crate::judge::Judge;

/// A Cargo workspace.
#[derive(Debug)]
pub struct Workspace {
    pub(crate) metadata: Metadata,
    pub(crate) rustflags: Flags,
    /// The `[env]` of Cargo's configuration.
    pub(crate) variables: BTreeMap<String, EnvConfigValue>,
    pub(crate) host: String,
}

impl Workspace {
    /// Opens the workspace of `manifest`, or of the current folder.
    pub fn open(manifest: Option<&Path>) -> Result<Workspace> {
        let manifest = manifest.map(std::path::absolute).transpose()?;
        let folder = match &manifest {
            Some(manifest) => {
                ensure!(manifest.is_file(), "there is no manifest at {}", manifest.display());
                manifest.parent().unwrap_or(manifest).to_owned()
            }
            None => std::env::current_dir()?,
        };
        let config = Config::load_with_cwd(&folder)?;
        let host = config.host_triple()?.to_owned();
        let mut query = MetadataCommand::new();
        query.current_dir(folder).other_options(["--filter-platform".to_owned(), host.clone()]);
        if let Some(manifest) = manifest {
            query.manifest_path(manifest);
        }
        let json = output_of(query.cargo_command().env_remove("RUSTC"))?;
        let rustflags = config.rustflags(host.as_str())?.unwrap_or_default();
        Ok(Workspace {
            metadata: MetadataCommand::parse(json)?,
            rustflags,
            variables: config.env,
            host,
        })
    }

    /// What `cargo metadata` says about it.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The judge called `name`, else the one that `package` names, else the workspace's default.
    pub fn judge(&self, name: Option<&str>, package: &Package) -> Result<Judge> {
        Judge::choose(name, package, &self.metadata)
    }

    /// A `cargo` command in the workspace. `RUSTC` is the judge's compiler, not Cargo's.
    pub fn cargo(&self) -> Command {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(&self.metadata.workspace_root).env_remove("RUSTC");
        cargo
    }

    pub(crate) fn package(&self, name: Option<&str>) -> Result<&Package> {
        let mut packages = self.metadata.workspace_packages();
        packages.retain(|package| package.targets.iter().any(Target::is_bin));
        let found = match (name, packages.as_slice()) {
            (Some(name), _) => packages.iter().copied().find(|package| package.name == name),
            (None, &[only]) => Some(only),
            (None, _) => self.metadata.root_package().filter(|root| packages.contains(root)),
        };
        found.ok_or_else(|| {
            let known = list(packages.iter().map(|package| package.name.as_str()));
            match name {
                Some(name) => anyhow!("no package {name:?} has a binary; known packages: {known}"),
                None => anyhow!("name the package to bundle; known packages: {known}"),
            }
        })
    }

    pub(crate) fn binary<'a>(package: &'a Package, name: Option<&str>) -> Result<&'a Target> {
        let binaries: Vec<_> = package.targets.iter().filter(|target| target.is_bin()).collect();
        let found = match (name.or(package.default_run.as_deref()), binaries.as_slice()) {
            (Some(name), _) => binaries.iter().copied().find(|target| target.name == name),
            (None, &[only]) => Some(only),
            (None, _) => None,
        };
        found.with_context(|| {
            let known = list(binaries.iter().map(|target| target.name.as_str()));
            format!("choose a binary of {} with --bin; known binaries: {known}", package.name)
        })
    }
}

fn list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}

/// Runs a Cargo query, and passes on Cargo's own words if it fails.
pub(super) fn output_of(cargo: &mut Command) -> Result<String> {
    let output = cargo.output().context("cannot run cargo")?;
    if !output.status.success() {
        bail!("{}", String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("error: "));
    }
    Ok(String::from_utf8(output.stdout)?)
}
