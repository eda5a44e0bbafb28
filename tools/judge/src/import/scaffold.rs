//! Creating `crates/NAME` and `samples/NAME`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cp_bundle::Workspace;
use toml_edit::{DocumentMut, Item, value};

use super::template;
use crate::{cases, project, text};

const MAX_NAME: usize = 64;
/// Names that Cargo or Rust keeps for itself, and that Windows cannot give a folder.
const RESERVED: [&str; 13] = [
    "alloc",
    "aux",
    "build",
    "con",
    "core",
    "deps",
    "examples",
    "incremental",
    "nul",
    "prn",
    "proc-macro",
    "std",
    "test",
];

/// What is known about a problem. The template's values stand in for the rest.
#[derive(Default)]
pub struct Details {
    pub title: Option<String>,
    pub url: Option<String>,
    pub judge: Option<&'static str>,
    pub time_limit_ms: Option<u32>,
    pub memory_limit_mb: Option<u32>,
    pub note: Option<String>,
}

pub struct Scaffold<'a> {
    workspace: &'a Workspace,
    name: String,
    pub folder: PathBuf,
    pub samples: PathBuf,
}

impl<'a> Scaffold<'a> {
    /// Fails on a name that would break the workspace.
    pub fn new(workspace: &'a Workspace, name: &str) -> Result<Self> {
        let is_allowed = |symbol: char| {
            symbol.is_ascii_lowercase() || symbol.is_ascii_digit() || "-_".contains(symbol)
        };
        ensure!(
            name.starts_with(|first: char| first.is_ascii_lowercase())
                && name.chars().all(is_allowed)
                && name.len() <= MAX_NAME,
            "{name:?} is no name for a problem: use up to {MAX_NAME} of a-z, 0-9, `-` and `_`, beginning with a letter"
        );
        let folder = project::root(workspace).join("crates").join(name);
        let is_namesake = |package: &cargo_metadata::Package| {
            package.name.replace('-', "_") == name.replace('-', "_")
                && !package.manifest_path.starts_with(&folder)
        };
        ensure!(
            !RESERVED.contains(&name) && !workspace.metadata().packages.iter().any(is_namesake),
            "the name {name} is taken, by Rust or by another package"
        );
        Ok(Scaffold {
            workspace,
            name: name.to_owned(),
            folder,
            samples: project::samples_folder(workspace, name),
        })
    }

    pub fn exists(&self) -> bool {
        self.folder.symlink_metadata().is_ok()
    }

    /// Whether the existing package is the problem that `details` describes.
    pub fn holds(&self, details: &Details) -> bool {
        let manifest = fs::read_to_string(self.folder.join("Cargo.toml")).unwrap_or_default();
        let manifest: DocumentMut = manifest.parse().unwrap_or_default();
        let setting = |key| {
            ["package", "metadata", "judge", key]
                .iter()
                .try_fold(manifest.as_item(), |table, key| table.get(key))?
                .as_str()
        };
        setting("url") == details.url.as_deref() && setting("title") == details.title.as_deref()
    }

    /// The package appears whole or not at all, since half of one would break every build.
    pub fn create(&self, details: &Details) -> Result<()> {
        let root = project::root(self.workspace);
        let title = details.title.as_deref().unwrap_or(&self.name);
        let values = [("title", title), ("url", details.url.as_deref().unwrap_or(""))];
        let staging = tempfile::tempdir_in(root)?;
        let staged = staging.path().join(&self.name);
        for (path, mut text) in template::PROBLEM.render(root, &self.name, &values)? {
            if path == *"Cargo.toml" {
                text =
                    self.manifest(&text, details).context("in templates/problem/Cargo.toml.in")?;
            }
            fs::create_dir_all(staged.join(&path).with_file_name(""))?;
            fs::write(staged.join(path), text)?;
        }
        fs::create_dir_all(root.join("crates"))?;
        fs::rename(&staged, &self.folder)
            .with_context(|| format!("cannot create {}", text::path(&self.folder)))?;

        let mut query = self.workspace.cargo();
        let query = query
            .args(["metadata", "--no-deps", "--format-version=1", "--manifest-path"])
            .arg(self.folder.join("Cargo.toml"))
            .output()?;
        if !query.status.success() {
            fs::rename(&self.folder, staged)?;
            anyhow::bail!(
                "the template does not fit this workspace\n{}",
                String::from_utf8_lossy(&query.stderr).trim_end()
            );
        }
        Ok(fs::create_dir_all(&self.samples)?)
    }

    fn manifest(&self, template: &str, details: &Details) -> Result<String> {
        let mut manifest: DocumentMut = template.parse()?;
        ensure!(manifest.get("package").is_some_and(Item::is_table), "there is no [package]");
        manifest["package"]["name"] = value(&self.name);
        let texts = [
            ("title", details.title.as_deref()),
            ("url", details.url.as_deref()),
            ("judge", details.judge),
            ("note", details.note.as_deref()),
        ];
        let numbers = [
            ("time-limit-ms", details.time_limit_ms),
            ("memory-limit-mb", details.memory_limit_mb),
        ];
        let texts = texts.map(|(key, text)| (key, text.map(value)));
        let numbers =
            numbers.map(|(key, number)| (key, number.map(|number| value(i64::from(number)))));
        for (key, setting) in texts.into_iter().chain(numbers) {
            if let Some(setting) = setting {
                manifest["package"]["metadata"]["judge"][key] = setting;
            }
        }
        Ok(manifest.to_string())
    }

    /// Returns the new files.
    pub fn add_kit(&self) -> Result<Vec<PathBuf>> {
        let files = template::KIT.render(project::root(self.workspace), &self.name, &[])?;
        let files: Vec<_> =
            files.into_iter().map(|(path, text)| (self.folder.join(path), text)).collect();
        let has_kit = self.folder.join(format!("examples/{}-kit", self.name)).exists()
            || files.iter().any(|(path, _)| path.exists());
        ensure!(!has_kit, "{} has a test kit already, which is left alone", self.name);
        for (path, text) in &files {
            fs::create_dir_all(path.with_file_name(""))?;
            cases::create(path, text)?;
        }
        Ok(files.into_iter().map(|(path, _)| path).collect())
    }
}
