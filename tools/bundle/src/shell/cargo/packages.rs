//! The manifests of the packages that `cargo tree` names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{Message, Package, Source};

use super::workspace::members_of;
use super::{Binary, Workspace};
use crate::shell::cache::Made;
use crate::shell::disk::Inputs;

const CRATES_IO: &str = "registry+https://github.com/rust-lang/crates.io-index";

/// A package as `cargo tree` shows it: `name v1.2.3`, and in brackets where it is from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label {
    pub name: String,
    pub version: String,
    /// A folder, a git address or a registry. It is empty for the usual registry.
    pub source: String,
}

impl Label {
    pub fn folder(&self) -> Option<&Path> {
        Some(Path::new(&self.source)).filter(|path| path.is_absolute())
    }

    fn fits(&self, package: &Package) -> bool {
        let is_from_there = match (&package.source, self.folder()) {
            (None, folder) => package.manifest_path.as_std_path().parent() == folder,
            (Some(_), Some(_)) => false,
            (Some(source), None) => match self.source.rsplit_once('#') {
                Some((_, commit)) => source.repr.contains(&format!("#{commit}")),
                None => {
                    source.is_crates_io() == self.source.is_empty()
                        && !source.repr.starts_with("git+")
                }
            },
        };
        package.name == self.name && package.version.to_string() == self.version && is_from_there
    }
}

pub struct Packages<'a> {
    workspace: &'a Workspace,
    binary: Binary<'a>,
    /// The arguments that choose features.
    features: &'a [String],
    known: Vec<Package>,
    has_asked: bool,
}

impl<'a> Packages<'a> {
    pub fn new(workspace: &'a Workspace, binary: Binary<'a>, features: &'a [String]) -> Self {
        Packages {
            workspace,
            binary,
            features,
            known: workspace.members.packages.clone(),
            has_asked: false,
        }
    }

    pub fn get(&mut self, label: &Label) -> Result<Package> {
        if let Some(folder) = label.folder() {
            // Asking about each of a hundred crates alone would take many seconds.
            if self.find(label).is_none() {
                self.learn_what_is_at_hand();
            }
            if self.find(label).is_none() {
                let manifest = folder.join("Cargo.toml");
                match members_of(self.workspace.root(), Some(&manifest)) {
                    Ok(found) => self.known.extend(found.packages),
                    Err(_) => self.learn_everything()?,
                }
            }
            return self
                .find(label)
                .with_context(|| format!("cannot read {}", manifest_in(folder)));
        }
        // What is published never changes, so Cargo is asked once.
        self.workspace.cache().get_or_make("package", label, |_| {
            let package = self.published(label)?;
            let manifest = Inputs::of([package.manifest_path.clone().into()]);
            Ok(Made::From(package, manifest))
        })
    }

    /// A package that only a build for `target` has.
    pub fn get_foreign(&mut self, label: &Label, target: &str) -> Result<Package> {
        if label.folder().is_none() && self.find(label).is_none() {
            let at_hand = self.workspace.everything(target, &["--offline".to_owned()]);
            self.known.extend(at_hand.into_iter().flat_map(|all| all.packages));
            if self.find(label).is_none() {
                self.learn_everything_for(target)?;
            }
        }
        self.get(label)
    }

    fn published(&mut self, label: &Label) -> Result<Package> {
        if self.find(label).is_none() {
            self.learn_what_is_at_hand();
        }
        let found = self.find(label).map_or_else(|| self.found_by_building(label), Ok);
        found.or_else(|error| {
            self.learn_everything().ok().and_then(|()| self.find(label)).ok_or(error)
        })
    }

    /// Offline, this fails at once if another member needs something that is not here.
    fn learn_what_is_at_hand(&mut self) {
        if !self.has_asked {
            self.has_asked = true;
            let all = self.workspace.everything(self.workspace.host(), &["--offline".to_owned()]);
            self.known.extend(all.into_iter().flat_map(|all| all.packages));
        }
    }

    /// The last resort, which may have to download what other members need. Cargo lets a package
    /// depend on one that it would refuse to open alone, such as a member of a broken workspace.
    fn learn_everything(&mut self) -> Result<()> {
        self.learn_everything_for(self.workspace.host())
    }

    fn learn_everything_for(&mut self, target: &str) -> Result<()> {
        let all = self.workspace.everything(target, &["--all-features".to_owned()])?;
        self.known.extend(all.packages);
        Ok(())
    }

    fn find(&self, label: &Label) -> Option<Package> {
        self.known.iter().find(|package| label.fits(package)).cloned()
    }

    /// A build names the manifest of everything that it touches, and needs nothing else.
    fn found_by_building(&self, label: &Label) -> Result<Package> {
        let (mut cargo, target) =
            (self.workspace.cargo(), self.workspace.cache().entry("checked", ())?);
        cargo.args(["check", "--keep-going", "--message-format=json", "--target-dir"]);
        cargo.arg(target.folder());
        let output = cargo.args(self.binary.cargo_arguments()).args(self.features).output()?;
        let manifest = Message::parse_stream(output.stdout.as_slice()).find_map(|message| {
            let Ok(Message::CompilerArtifact(built)) = message else { return None };
            let is_it = is_id_of(&built.package_id.repr, &label.name, &label.version);
            is_it.then(|| (PathBuf::from(built.manifest_path), built.package_id))
        });
        let missing = || {
            format!(
                "{} does not build: {}",
                label.name,
                super::workspace::complaint(&output.stderr)
            )
        };
        let (manifest, id) = manifest.with_context(missing)?;
        let found = members_of(self.workspace.root(), Some(&manifest))?;
        let mut package = (found.packages.into_iter())
            .find(|package| package.name == label.name)
            .with_context(missing)?;
        let repr = if label.source.is_empty() { CRATES_IO } else { &label.source };
        (package.id, package.source) = (id, Some(Source { repr: repr.to_owned() }));
        Ok(package)
    }
}

fn manifest_in(folder: &Path) -> String {
    folder.join("Cargo.toml").display().to_string()
}

/// An id ends in `#name@version` or, where its address ends in that name, in `#version`.
pub fn is_id_of(id: &str, name: &str, version: &str) -> bool {
    let Some((address, ending)) = id.rsplit_once('#') else { return false };
    let last_step = address.split('?').next().and_then(|path| path.rsplit('/').next());
    ending.split_once('@').unwrap_or((last_step.unwrap_or_default(), ending)) == (name, version)
}

#[test]
fn a_package_is_not_told_by_a_part_of_its_path() {
    assert!(is_id_of("path+file:///w/help#0.1.0", "help", "0.1.0"));
    assert!(is_id_of("git+file:///w/help?branch=a/b#0.1.0", "help", "0.1.0"));
    assert!(is_id_of("path+file:///w/lib#help@0.1.0", "help", "0.1.0"));
    assert!(!is_id_of("path+file:///help/other#0.1.0", "help", "0.1.0"));
    assert!(!is_id_of("path+file:///w/helper#0.1.0", "help", "0.1.0"));
}
