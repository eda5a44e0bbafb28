//! The problems of a Cargo workspace: finding them, starting them, and building their programs.

mod build;
pub mod cargo;
mod compete;
mod helpers;
pub mod import;
pub mod kit;
mod pasted;
mod problem;
pub mod programs;
pub mod question;
mod settings;
mod shaping;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::support::bundler::Binary;
use anyhow::{Context, Result, bail, ensure};
pub use build::{Build, BuildError};
use cargo_metadata::Package;
use cp_bundle::Workspace;
pub use helpers::Helper;
pub use settings::{Best, ScoreSettings, Settings};
pub use shaping::Clues;

use crate::support::{text, watchlist};

/// The workspace around the current folder, if there is a manifest above it.
pub fn find() -> Result<Option<Workspace>> {
    let has_manifest =
        std::env::current_dir()?.ancestors().any(|folder| folder.join("Cargo.toml").exists());
    let workspace = has_manifest.then(|| Workspace::open(None)).transpose()?;
    watchlist::add(workspace.iter().flat_map(Workspace::settings_files));
    Ok(workspace)
}

pub fn open() -> Result<Workspace> {
    find()?.context("there is no Cargo project here; start one with `cp-judge init`")
}

pub fn root(workspace: &Workspace) -> &Path {
    workspace.members().workspace_root.as_std_path()
}

pub fn samples_folder(workspace: &Workspace, name: &str) -> PathBuf {
    folder_of(name, root(workspace).join("samples"))
}

/// The folder under `parent` for the problem `name`, which may be `PACKAGE/BINARY`.
pub fn folder_of(name: &str, parent: PathBuf) -> PathBuf {
    name.split('/').fold(parent, |folder, step| folder.join(step))
}

/// A setting under `[workspace.metadata.judge]` whose value is a text.
pub fn shared_setting<'a>(workspace: &'a Workspace, key: &str) -> Result<Option<&'a str>> {
    let value = workspace.members().workspace_metadata["judge"].get(key);
    let text = value.map(|value| {
        value
            .as_str()
            .with_context(|| format!("`{key}` in [workspace.metadata.judge] must be text"))
    });
    text.transpose()
}

/// Where the judge keeps things between runs.
pub fn cache(workspace: &Workspace) -> PathBuf {
    workspace.members().target_directory.join("cp-judge").into()
}

/// One problem of a workspace.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub workspace: &'a Workspace,
    pub binary: Binary<'a>,
    /// It is one of a package's several binaries and was not named alone, so it may be a helper.
    pub may_be_a_helper: bool,
}

impl<'a> Member<'a> {
    /// The problems that `names` mean, or all if there are none.
    pub fn select(workspace: &'a Workspace, names: &[String]) -> Result<Vec<Member<'a>>> {
        if names.is_empty() {
            let all = Member::all(workspace);
            ensure!(
                !all.is_empty(),
                "this workspace has no problems; start one with `cp-judge new NAME`"
            );
            return Ok(all);
        }
        let mut members: Vec<Member> = Vec::new();
        for name in names {
            let mut found = Binary::named(workspace, name)?;
            // A folder may hold tools beside its problems.
            if found.iter().any(|binary| is_marked(workspace, binary.package)) {
                found.retain(|binary| is_marked(workspace, binary.package));
            }
            let is_new = |new: &Member| members.iter().all(|known| known.name() != new.name());
            members.extend(Vec::from_iter(Member::of(workspace, found).into_iter().filter(is_new)));
        }
        Ok(members)
    }

    pub fn all(workspace: &'a Workspace) -> Vec<Member<'a>> {
        let mut packages = Vec::from_iter(&workspace.members().packages);
        if packages.iter().any(|package| is_marked(workspace, package)) {
            packages.retain(|package| is_marked(workspace, package));
        }
        Member::of(workspace, packages.into_iter().flat_map(Binary::problems_of).collect())
    }

    /// The one that `name` means.
    pub fn named(workspace: &'a Workspace, name: &str) -> Result<Member<'a>> {
        match Member::select(workspace, &[name.to_owned()])?[..] {
            [only] => Ok(only),
            ref several => {
                bail!("{name:?} is several problems; name one, such as {}", several[0].name())
            }
        }
    }

    /// The one that `name` means or, with no name, the one that is implied.
    pub fn meant(workspace: &'a Workspace, name: Option<&str>) -> Result<Member<'a>> {
        match name {
            Some(name) => Member::named(workspace, name),
            None => {
                Member::implied(workspace).context("name the problem, or run this in its folder")
            }
        }
    }

    /// The one whose folder this is, or else the workspace's only one.
    pub fn implied(workspace: &'a Workspace) -> Option<Member<'a>> {
        let here = Binary::around(workspace, Path::new("."));
        let found = here.map_or_else(
            || Member::all(workspace),
            |package| Member::of(workspace, Binary::problems_of(package)),
        );
        found.first().copied().filter(|_| found.len() == 1)
    }

    fn of(workspace: &'a Workspace, mut binaries: Vec<Binary<'a>>) -> Vec<Member<'a>> {
        binaries.sort_by_cached_key(Binary::name);
        let member = |&binary: &Binary<'a>| Member {
            workspace,
            binary,
            may_be_a_helper: binaries.len() > 1 && binary.name().contains('/'),
        };
        binaries.iter().map(member).collect()
    }

    pub fn name(&self) -> String {
        self.binary.name()
    }

    pub fn settings(&self) -> Result<Settings> {
        Settings::of(self.binary)
    }

    pub fn samples_folder(&self) -> PathBuf {
        samples_folder(self.workspace, &self.name())
    }

    pub fn manifest(&self) -> PathBuf {
        self.binary.package.manifest_path.clone().into()
    }

    /// The file of its source or, for a `main.rs`, the folder that has that and its modules.
    pub fn own_sources(&self) -> PathBuf {
        let source = self.source();
        let has_a_folder = source.ends_with("main.rs") && source.parent() != Some(&self.folder());
        source.parent().filter(|_| has_a_folder).unwrap_or(source).to_owned()
    }

    pub fn folder(&self) -> PathBuf {
        self.binary.package.manifest_path.with_file_name("").into()
    }

    pub fn source(&self) -> &'a Path {
        self.binary.target.src_path.as_std_path()
    }

    /// Where its program and generated inputs are kept between runs.
    pub fn cache(&self) -> PathBuf {
        cache(self.workspace).join(self.name().replace('/', "."))
    }

    /// The example `NAME-kit`, if it has one.
    pub fn kit(&self) -> Option<Binary<'a>> {
        let name = format!("{}-kit", self.short_name());
        let target = self
            .binary
            .package
            .targets
            .iter()
            .find(|target| target.is_example() && target.name == name)?;
        Some(Binary { target, ..self.binary })
    }
}

/// A package holds problems if it has a binary, and is under `crates/` or has settings or samples.
fn is_marked(workspace: &Workspace, package: &Package) -> bool {
    let is_placed = package.manifest_path.starts_with(root(workspace).join("crates"));
    let is_set_up = ["judge", "cargo-compete"].iter().any(|tool| !package.metadata[tool].is_null());
    let problems = Member::of(workspace, Binary::problems_of(package));
    !problems.is_empty()
        && (is_placed
            || is_set_up
            || samples_folder(workspace, &package.name).is_dir()
            || problems[0].folder_beside_the_package().is_some())
}

/// Waits until no other run holds `folder`, and holds it until the result is dropped.
pub fn lock(folder: &Path) -> Result<File> {
    let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(".lock")));
    let lock = lock.with_context(|| format!("cannot write in {}", text::path(folder)))?;
    lock.lock()?;
    Ok(lock)
}
