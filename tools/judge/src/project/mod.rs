//! The problems of a workspace, and their settings.

pub mod build;

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Package, Target};
use cp_bundle::Workspace;
use serde::Deserialize;

use crate::compare::Comparison;
use crate::problem::Problem;
use crate::run::Limits;

/// `[package.metadata.judge]`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    /// Read by the bundler.
    judge: Option<String>,
    time_limit_ms: Option<NonZeroU32>,
    memory_limit_mb: Option<NonZeroU32>,
    stack_limit_mb: Option<NonZeroU32>,
    pub compare: Comparison,
    /// Shown with every verdict: what the local judge cannot do for this problem, say.
    pub note: Option<String>,
}

pub struct Member<'a> {
    pub workspace: &'a Workspace,
    pub package: &'a Package,
    pub settings: Settings,
}

impl<'a> Member<'a> {
    /// The problems called `names`, or all if there are none.
    pub fn select(workspace: &'a Workspace, names: &[String]) -> Result<Vec<Member<'a>>> {
        if !names.is_empty() {
            return names.iter().map(|name| Member::named(workspace, name)).collect();
        }
        let packages = packages(workspace);
        ensure!(
            !packages.is_empty(),
            "this workspace has no problems; start one with `cp-judge new NAME`"
        );
        packages.into_iter().map(|package| Member::of(workspace, package)).collect()
    }

    pub fn named(workspace: &'a Workspace, name: &str) -> Result<Member<'a>> {
        let packages = packages(workspace);
        let package = packages.iter().find(|package| package.name == name).with_context(|| {
            let known: Vec<_> = packages.iter().map(|package| package.name.as_str()).collect();
            format!("there is no problem {name:?}; known problems: {}", known.join(", "))
        })?;
        Member::of(workspace, package)
    }

    fn of(workspace: &'a Workspace, package: &'a Package) -> Result<Member<'a>> {
        let settings = Option::deserialize(&package.metadata["judge"])
            .with_context(|| format!("in [package.metadata.judge] of {}", package.manifest_path))?;
        Ok(Member { workspace, package, settings: settings.unwrap_or_default() })
    }

    pub fn data(&self, judge: Option<&str>) -> Problem {
        Problem {
            name: self.name().to_owned(),
            folder: self.folder(),
            cases: self.samples_folder(),
            limits: self.limits(judge),
            comparison: self.settings.compare.clone(),
        }
    }

    pub fn name(&self) -> &str {
        &self.package.name
    }

    pub fn folder(&self) -> PathBuf {
        self.package.manifest_path.with_file_name("").into()
    }

    pub fn samples_folder(&self) -> PathBuf {
        samples_folder(self.workspace, self.name())
    }

    /// Where its programs and generated inputs are kept between runs.
    pub fn cache_folder(&self) -> Result<PathBuf> {
        let folder = self.workspace.metadata().target_directory.join("cp-judge").join(self.name());
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot create {folder}"))?;
        Ok(folder.into())
    }

    /// Most judges let the stack grow to the memory limit, so that is the default.
    pub fn limits(&self, judge: Option<&str>) -> Limits {
        let number = |value: Option<NonZeroU32>| value.map(|value| u64::from(value.get()));
        let memory_mb = number(self.settings.memory_limit_mb).unwrap_or(256);
        let judges_stack = || self.workspace.judge(judge, self.package).ok()?.stack_limit_mb();
        Limits {
            time: Duration::from_millis(number(self.settings.time_limit_ms).unwrap_or(2000)),
            memory_kib: memory_mb << 10,
            stack_kib: number(self.settings.stack_limit_mb)
                .or_else(judges_stack)
                .unwrap_or(memory_mb)
                << 10,
        }
    }
}

pub fn root(workspace: &Workspace) -> &Path {
    workspace.metadata().workspace_root.as_std_path()
}

pub fn samples_folder(workspace: &Workspace, name: &str) -> PathBuf {
    root(workspace).join("samples").join(name)
}

/// A problem is a member with a binary that is under `crates/`, or has settings or samples.
fn packages(workspace: &Workspace) -> Vec<&Package> {
    let mut packages = workspace.metadata().workspace_packages();
    packages.retain(|package| {
        let is_marked = package.manifest_path.starts_with(root(workspace).join("crates"))
            || !package.metadata["judge"].is_null()
            || samples_folder(workspace, &package.name).is_dir();
        is_marked && package.targets.iter().any(Target::is_bin)
    });
    packages.sort_by_key(|package| &package.name);
    packages
}
