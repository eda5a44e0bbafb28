//! Creating `crates/NAME` and `samples/NAME`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::bundler::{Scratch, atomic};
use anyhow::{Context, Result, bail, ensure};
use cp_bundle::{Judge, Workspace};
use cp_shape::Shape;
use toml_edit::{DocumentMut, Item, value};

use super::init::usual_dependency;
use super::start;
use super::template::Template;
use crate::project;
use crate::subject::cases;
use crate::support::text;

/// This project's libraries, with their folders in it. No registry has them.
const OUR_LIBRARIES: [(&str, &str); 2] = [("cp-grid", "crates/cp-grid"), ("cp-kit", "tools/kit")];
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
    pub is_interactive: bool,
}

impl Details {
    /// The limits that are known, by the names of their settings.
    pub fn limits(&self) -> impl Iterator<Item = (&'static str, i64)> {
        let limits =
            [("time-limit-ms", self.time_limit_ms), ("memory-limit-mb", self.memory_limit_mb)];
        limits.into_iter().filter_map(|(key, limit)| Some((key, limit?.into())))
    }
}

/// The files of a kit, and the libraries that they need.
pub struct NewKit {
    files: Vec<(PathBuf, String)>,
    libraries: Vec<&'static str>,
}

pub struct Scaffold<'a> {
    workspace: &'a Workspace,
    pub name: String,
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
            let is_same = |other: &str| other.replace('-', "_") == name.replace('-', "_");
            is_same(&package.name) && !package.manifest_path.starts_with(&folder)
                || package
                    .dependencies
                    .iter()
                    .any(|dependency| dependency.path.is_none() && is_same(&dependency.name))
        };
        let is_a_port = matches!(
            name.as_bytes(),
            [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
        );
        ensure!(
            !RESERVED.contains(&name)
                && !is_a_port
                && usual_dependency(name).is_none()
                && !workspace.members().packages.iter().any(is_namesake),
            "the name {name} is taken, by Rust, by Windows or by another package"
        );
        Ok(Scaffold {
            workspace,
            name: name.to_owned(),
            folder,
            samples: project::samples_folder(workspace, name),
        })
    }

    pub fn source(&self) -> PathBuf {
        self.folder.join("src").join("main.rs")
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
    pub fn create(
        &self,
        template: Option<&str>,
        details: &Details,
        shape: Option<&Shape>,
    ) -> Result<()> {
        let root = project::root(self.workspace);
        ensure!(
            self.root_manifest()?.get("workspace").and_then(|table| table.get("members")).is_some(),
            "this is a plain package, with no `crates/` for problems: add src/bin/{}.rs to it, \
             or make a workspace with `cp-judge init DIR`",
            self.name
        );
        let usual = project::shared_setting(self.workspace, "template")?.unwrap_or("problem");
        let name = template.unwrap_or(if details.is_interactive { "interactive" } else { usual });
        let template = Template::named(root, name)?.reading(shape);
        let title = details.title.as_deref().unwrap_or(&self.name);
        let mut files = template
            .render(&self.name, &[("title", title), ("url", details.url.as_deref().unwrap_or(""))]);
        // The manifest goes last, so that a source which is newer than it has been edited.
        files.sort_by_key(|(path, _)| path == "Cargo.toml");
        let (_, manifest) = files
            .last_mut()
            .filter(|(path, _)| path == "Cargo.toml")
            .with_context(|| format!("the template {name} has no Cargo.toml.in"))?;
        let parsed =
            manifest.parse().with_context(|| format!("in templates/{name}/Cargo.toml.in"))?;
        *manifest = self.manifest(parsed, template.is_built_in, details)?;

        let staging = Scratch::inside(root)?;
        let staged = staging.join(&self.name);
        for (path, text) in &files {
            fs::create_dir_all(staged.join(path).with_file_name(""))?;
            fs::write(staged.join(path), text)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        start::record(&staged, name, &files)?;
        fs::create_dir_all(root.join("crates"))?;
        fs::rename(&staged, &self.folder)
            .with_context(|| format!("cannot create {}", text::path(&self.folder)))?;
        if let Err(error) = Workspace::open(Some(&self.folder.join("Cargo.toml"))) {
            fs::rename(&self.folder, staged)?;
            bail!(
                "the template does not fit this workspace; `cp-judge init DIR` makes one that it does\n{error:#}"
            );
        }
        Ok(fs::create_dir_all(&self.samples)?)
    }

    /// Gives the existing package those dependencies of a template's `manifest` that it lacks.
    pub(super) fn add_dependencies_of(&self, manifest: &str, is_built_in: bool) -> Result<()> {
        let parsed = manifest.parse().context("in the template's Cargo.toml.in")?;
        let wanted: DocumentMut =
            self.manifest(parsed, is_built_in, &Details::default())?.parse()?;
        let path = self.folder.join("Cargo.toml");
        let old = cases::read(&path)?;
        let mut own: DocumentMut = old.parse()?;
        for (name, entry) in
            wanted.get("dependencies").and_then(Item::as_table_like).iter().flat_map(|it| it.iter())
        {
            own.entry("dependencies").or_insert_with(toml_edit::table)[name]
                .or_insert(entry.clone());
        }
        atomic::replace(&path, own.to_string())?;
        // A package that does not fit would break every build of the workspace.
        Workspace::open(Some(&path)).map(drop).or_else(|error| {
            atomic::replace(&path, old)?;
            bail!("the template does not fit this workspace\n{error:#}")
        })
    }

    fn root_manifest(&self) -> Result<DocumentMut> {
        Ok(cases::read(&project::root(self.workspace).join("Cargo.toml"))?.parse()?)
    }

    fn shares(&self, library: &str) -> Result<bool> {
        let manifest = self.root_manifest()?;
        Ok(["workspace", "dependencies", library]
            .iter()
            .try_fold(manifest.as_item(), |table, key| table.get(key))
            .is_some())
    }

    /// Fails with the lines to add, if the workspace lacks any of our own `libraries`.
    fn require(&self, libraries: &[&str]) -> Result<()> {
        let mut lines = String::new();
        for (library, folder) in OUR_LIBRARIES {
            if libraries.contains(&library) && !self.shares(library)? {
                lines += &format!("\n{library} = {{ path = \"CHECKOUT/{folder}\" }}");
            }
        }
        ensure!(
            lines.is_empty(),
            "add this to [workspace.dependencies] in Cargo.toml first, where CHECKOUT is your clone of cp-judge's repository:{lines}"
        );
        Ok(())
    }

    fn manifest(
        &self,
        mut manifest: DocumentMut,
        is_built_in: bool,
        details: &Details,
    ) -> Result<String> {
        ensure!(
            manifest.get("package").is_some_and(Item::is_table),
            "the template's Cargo.toml.in has no [package]"
        );
        manifest["package"]["name"] = value(&self.name);
        // Code that is written for the judge's edition has nothing to carry over.
        let is_newer = |judge| Judge::has_edition_2024(judge, self.workspace.members());
        if is_built_in && details.judge.is_some_and(is_newer) {
            manifest["package"]["edition"] = value("2024");
        }
        if let Some(dependencies) =
            manifest.get_mut("dependencies").and_then(Item::as_table_mut).filter(|_| is_built_in)
        {
            for (library, entry) in dependencies.iter_mut() {
                self.require(&[library.get()])?;
                if let Some(usual) =
                    usual_dependency(&library).filter(|_| !self.shares(&library).unwrap_or(true))
                {
                    *entry = usual;
                }
            }
        }
        self.add_shared_dependencies(&mut manifest)?;
        let texts = [
            ("title", details.title.as_deref()),
            ("url", details.url.as_deref()),
            ("judge", details.judge),
            ("note", details.note.as_deref()),
            // Kattis's default validator ignores letter case.
            ("compare", (details.judge == Some("kattis")).then_some("caseless")),
        ];
        let texts = texts.into_iter().filter_map(|(key, text)| Some((key, value(text?))));
        let numbers = details.limits().map(|(key, number)| (key, value(number)));
        for (key, setting) in
            texts.chain(numbers).chain(details.is_interactive.then(|| ("interactive", value(true))))
        {
            manifest["package"]["metadata"]["judge"][key] = setting;
        }
        Ok(manifest.to_string())
    }

    /// Those under `[workspace.metadata.judge.dependencies]`, which every new problem gets.
    fn add_shared_dependencies(&self, manifest: &mut DocumentMut) -> Result<()> {
        let root = self.root_manifest()?;
        let table = ["workspace", "metadata", "judge", "dependencies"]
            .iter()
            .try_fold(root.as_item(), |table, key| table.get(key));
        for (name, entry) in
            table.and_then(Item::as_table_like).into_iter().flat_map(|table| table.iter())
        {
            let mut entry = entry.clone();
            // The path starts from the workspace, and the problem is two folders further down.
            if let Some(path) = entry
                .get("path")
                .and_then(Item::as_str)
                .filter(|path| Path::new(path).is_relative())
            {
                entry["path"] = value(format!("../../{path}"));
            }
            entry.make_value();
            manifest.entry("dependencies").or_insert_with(toml_edit::table)[name] = entry;
        }
        Ok(())
    }

    /// The kit that the problem would get. It fails if that cannot be added.
    pub fn kit(&self) -> Result<NewKit> {
        let files = Template::named(project::root(self.workspace), "kit")?.render(&self.name, &[]);
        let files =
            Vec::from_iter(files.into_iter().map(|(path, text)| (self.folder.join(path), text)));
        let has_kit = self.folder.join(format!("examples/{}-kit", self.name)).exists()
            || files.iter().any(|(path, _)| path.exists());
        ensure!(!has_kit, "{} has a test kit already, which is left alone", self.name);
        let is_named = |library: &&str| {
            files.iter().any(|(_, text)| text.contains(&library.replace('-', "_")))
        };
        let mut libraries =
            Vec::from_iter(OUR_LIBRARIES.map(|(library, _)| library).into_iter().filter(is_named));
        let manifest = fs::read_to_string(self.folder.join("Cargo.toml")).unwrap_or_default();
        libraries.retain(|library| !depends_on(&manifest.parse().unwrap_or_default(), library));
        self.require(&libraries)?;
        Ok(NewKit { files, libraries })
    }

    /// Returns the new files.
    pub fn add_kit(&self, NewKit { files, mut libraries }: NewKit) -> Result<Vec<PathBuf>> {
        let path = self.folder.join("Cargo.toml");
        let mut manifest: DocumentMut = cases::read(&path)?.parse()?;
        libraries.retain(|library| !depends_on(&manifest, library));
        for library in &libraries {
            manifest.entry("dev-dependencies").or_insert_with(toml_edit::table)[library]["workspace"] =
                value(true);
        }
        if !libraries.is_empty() {
            atomic::replace(&path, manifest.to_string())?;
        }
        for (path, text) in &files {
            fs::create_dir_all(path.with_file_name(""))?;
            atomic::create(path, text)?;
        }
        Ok(files.into_iter().map(|(path, _)| path).collect())
    }
}

fn depends_on(manifest: &DocumentMut, library: &str) -> bool {
    ["dependencies", "dev-dependencies"]
        .iter()
        .any(|kind| manifest.get(kind).and_then(|table| table.get(library)).is_some())
}
