//! The crates that a binary is built from, with the features that Cargo gives each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use cargo_metadata::semver::VersionReq;
use cargo_metadata::{Dependency, DependencyKind, Package, Target};
use serde::{Deserialize, Serialize};

use super::describe::as_crate;
use super::packages::{Label, Packages};
use super::tree::{Node, Tree};
use super::{Binary, LocalSettings, Workspace};
use crate::core::graph::{Crate, Graph, MacroDependency, Role};
use crate::core::ids::CrateId;
use crate::shell::disk::{Inputs, digest};
use crate::shell::judge::Judge;
use crate::shell::rustc::cfgs_in;

/// Cargo's `--features` and `--no-default-features`.
pub struct Features<'a> {
    pub named: &'a [String],
    pub no_default: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Resolved {
    pub graph: Graph,
    #[serde(skip)]
    pub settings: LocalSettings,
    /// Those of each package, by its id.
    pub features: BTreeMap<String, BTreeSet<String>>,
    /// The arguments that give a Cargo command the same features.
    pub feature_arguments: Vec<String>,
    /// Stands for all the third-party packages of the build, with their features.
    pub third_party: u64,
    /// Why the dependencies of the judge's system are missing, if they are.
    pub foreign_failure: Option<String>,
}

impl Resolved {
    pub fn of(
        workspace: &Workspace,
        binary: Binary,
        judge: &Judge,
        features: &Features,
    ) -> Result<Self> {
        let named = features.named.iter().map(|list| format!("--features={list}"));
        let no_default = features.no_default.then(|| "--no-default-features".to_owned());
        let feature_arguments = Vec::from_iter(named.chain(no_default));
        let mut resolved = Resolved::cached(workspace, binary, judge, feature_arguments)?;
        resolved.settings = LocalSettings::of(workspace, &resolved.graph)?;
        let cfgs = cfgs_in(&resolved.settings.rustflags);
        resolved.graph.crates.iter_mut().for_each(|krate| krate.cfgs.extend(cfgs.iter().cloned()));
        Ok(resolved)
    }

    /// Cargo is asked again only when a manifest, the lock file or its configuration has changed.
    fn cached(
        workspace: &Workspace,
        binary: Binary,
        judge: &Judge,
        features: Vec<String>,
    ) -> Result<Self> {
        let variables = std::env::vars_os().filter(|(name, _)| {
            name == "CARGO_HOME" || name.to_string_lossy().ends_with("RUSTFLAGS")
        });
        let (variables, cache) = (BTreeMap::from_iter(variables), workspace.cache());
        let key = (
            binary.cargo_arguments(),
            &features,
            format!("{judge:?}"),
            &workspace.compiler,
            variables,
        );
        let entry = cache.entry("graph", key)?;
        // Members come and go too often to be part of the entry's name.
        let members = digest(serde_json::to_string(&workspace.members.packages)?);
        if let Some((known, resolved)) = entry.read::<(u64, Resolved)>()
            && known == digest((members, resolved.layout()))
        {
            return Ok(resolved);
        }
        let started = SystemTime::now();
        let (resolved, local_folders) = Resolved::asked(workspace, binary, judge, features)?;
        // A manifest may inherit from any workspace above it.
        let above = local_folders.iter().flat_map(|folder| folder.ancestors());
        let manifests = above.map(|folder| folder.join("Cargo.toml"));
        if resolved.foreign_failure.is_none()
            && let Some(mut inputs) =
                Inputs::read_since(started, manifests.chain(workspace.settings_files()))
        {
            // Cargo itself may have written this one meanwhile.
            inputs.extend(Inputs::of([workspace.root().join("Cargo.lock")]));
            entry.write(&(digest((members, resolved.layout())), &resolved), inputs)?;
        }
        Ok(resolved)
    }

    /// Which of the files exist that Cargo finds without being told.
    fn layout(&self) -> Vec<[bool; 2]> {
        let of =
            |krate: &Crate| [krate.root.exists(), krate.package.folder.join("build.rs").exists()];
        self.graph.crates.iter().map(of).collect()
    }

    /// Also returns the folders of the local packages.
    fn asked(
        workspace: &Workspace,
        binary: Binary,
        judge: &Judge,
        feature_arguments: Vec<String>,
    ) -> Result<(Self, Vec<PathBuf>)> {
        let here = Tree::ask(workspace, binary, &feature_arguments, workspace.host())?;
        let missing = binary.target.required_features.iter();
        let enabled = &here.nodes[&here.root].features;
        let missing = missing.filter(|name| !name.contains('/') && !enabled.contains(*name));
        let missing = Vec::from_iter(missing.map(String::as_str)).join(",");
        ensure!(missing.is_empty(), "{} needs `--features {missing}`", binary.target.name);

        let mut source = Packages::new(workspace, binary, &feature_arguments);
        let packages = here.used().map(|(label, _)| Ok((label.clone(), source.get(label)?)));
        let mut packages: BTreeMap<Label, Package> = packages.collect::<Result<_>>()?;
        let mut wanted = packages.values().flat_map(|package| &package.dependencies);
        let depends_on_the_system = wanted.any(|dependency| dependency.target.is_some());
        let mut add_foreign = || {
            let mut others = Vec::new();
            for &system in judge.systems.iter().filter(|system| !system.is(workspace.host())) {
                let tree = Tree::ask(workspace, binary, &feature_arguments, &system.target())?;
                for (label, _) in tree.used() {
                    if !packages.contains_key(label) {
                        packages
                            .insert(label.clone(), source.get_foreign(label, &system.target())?);
                    }
                }
                others.push((system, tree));
            }
            anyhow::Ok(here.joined(workspace.host(), &others))
        };
        let (Tree { root, nodes }, foreign_failure) =
            match depends_on_the_system.then(&mut add_foreign) {
                Some(Ok(joined)) => (joined, None),
                Some(Err(error)) => (here, Some(format!("{error:#}"))),
                None => (here, None),
            };
        packages.retain(|label, _| nodes.contains_key(label));
        let mut builder = Builder { judge, nodes: &nodes, packages, crates: Vec::new() };
        builder.add(&root, binary.target, Role::Solution)?;
        if let Some(library) = library_of(binary.package) {
            let id = builder.add(&root, library, Role::Inlined)?;
            builder.crates[0].dependencies.insert(library.name.replace('-', "_"), id);
        }
        let published = nodes.iter().filter(|(label, _)| label.folder().is_none());
        let third_party =
            digest(Vec::from_iter(published.map(|(label, node)| (label, &node.features))));
        let mut graph = Graph { crates: builder.crates };
        for package in graph.crates.iter_mut().map(|krate| &mut krate.package) {
            package.is_member = workspace.has_member_in(&package.folder);
        }
        let features = builder
            .packages
            .iter()
            .map(|(label, package)| (package.id.repr.clone(), nodes[label].features.clone()));
        let (features, settings) = (features.collect(), LocalSettings::default());
        let local_folders =
            nodes.keys().filter_map(|label| Some(label.folder()?.to_owned())).collect();
        let resolved =
            Resolved { graph, settings, features, feature_arguments, third_party, foreign_failure };
        Ok((resolved, local_folders))
    }
}

struct Builder<'a> {
    judge: &'a Judge,
    nodes: &'a BTreeMap<Label, Node>,
    packages: BTreeMap<Label, Package>,
    crates: Vec<Crate>,
}

impl Builder<'_> {
    fn add(&mut self, label: &Label, target: &Target, role: Role) -> Result<CrateId> {
        let (package, node) = (self.packages[label].clone(), &self.nodes[label]);
        let mut krate = as_crate(&package, target, role, self.crates.first())?;
        let same =
            |known: &Crate| known.package.folder == krate.package.folder && known.role == role;
        if let Some(index) = self.crates.iter().position(same) {
            return Ok(CrateId(index));
        }
        let id = CrateId(self.crates.len());
        let features = node.features.iter().map(|name| format!("feature={name:?}"));
        (krate.cfgs, krate.systems) = (features.collect(), node.systems.clone());
        self.crates.push(krate);
        if target.is_proc_macro() {
            self.crates[id.0].macro_dependencies =
                node.children.iter().map(|child| macro_dependency(&package, child)).collect();
            return Ok(id);
        }
        for child in &node.children {
            let Some(dependency) = self.packages.get(child) else { continue };
            let is_meant = |wanted: &&Dependency| {
                dependency.name == wanted.name
                    && (wanted.kind == DependencyKind::Normal
                        || wanted.kind == DependencyKind::Development && target.is_example())
            };
            // One package can be a dependency twice, in two versions or from two folders.
            let wanted = package.dependencies.iter().filter(is_meant).min_by_key(|wanted| {
                let is_elsewhere =
                    wanted.path.as_deref() != child.folder().and_then(|path| path.try_into().ok());
                let is_off = wanted.optional && !is_turned_on(&package, &node.features, wanted);
                (!wanted.req.matches(&dependency.version), is_elsewhere, is_off)
            });
            let Some((wanted, library)) = wanted.zip(library_of(dependency).cloned()) else {
                continue;
            };
            let name = wanted.rename.as_ref().unwrap_or(&library.name).replace('-', "_");
            let role = match () {
                () if self.is_provided(dependency, &self.nodes[child]) => Role::Provided,
                () if library.is_proc_macro() => Role::ProcMacro,
                () => Role::Inlined,
            };
            let added = self.add(child, &library, role)?;
            // Two systems may give one name to different crates. This machine's then counts.
            let is_here = self.crates[added.0].is_here();
            let known = self.crates[id.0].dependencies.entry(name).or_insert(added);
            *known = if is_here { added } else { *known };
        }
        Ok(id)
    }

    /// Whether the judge has this very crate, in a version that all its users here accept, with
    /// all the features that they need.
    fn is_provided(&self, package: &Package, node: &Node) -> bool {
        let Some(theirs) = self.judge.crates.get(package.name.as_str()) else { return false };
        let compatible = |version| {
            VersionReq::parse(&format!("^{version}"))
                .is_ok_and(|range| range.matches(&package.version) && range.matches(&theirs.lowest))
        };
        let mut requirements = (self.packages.values())
            .flat_map(|user| &user.dependencies)
            .filter(|wanted| wanted.kind == DependencyKind::Normal && package.name == wanted.name)
            .filter(|wanted| wanted.req.matches(&package.version));

        let extra = self.judge.crate_features.get(package.name.as_str()).into_iter().flatten();
        let mut pending: Vec<&str> = extra.map(String::as_str).chain(["default"]).collect();
        let mut available = BTreeSet::new();
        while let Some(feature) = pending.pop() {
            if available.insert(feature) {
                let implied = package.features.get(feature).into_iter().flatten();
                pending.extend(implied.filter_map(|name| name.split('/').next()));
            }
        }
        package.source.as_ref().is_some_and(|source| source.is_crates_io())
            && compatible(std::cmp::min(&theirs.lowest, &package.version))
            && requirements.all(|wanted| wanted.req.matches(&theirs.lowest))
            && node.features.iter().all(|name| available.contains(name.as_str()))
    }
}

fn macro_dependency(package: &Package, child: &Label) -> MacroDependency {
    let is_it = |wanted: &&Dependency| {
        wanted.name == child.name
            && child.version.parse().is_ok_and(|version| wanted.req.matches(&version))
    };
    let rename = package.dependencies.iter().find(is_it).and_then(|wanted| wanted.rename.clone());
    MacroDependency { package: child.name.clone(), version: child.version.clone(), rename }
}

fn is_turned_on(package: &Package, features: &BTreeSet<String>, optional: &Dependency) -> bool {
    let name = optional.rename.as_ref().unwrap_or(&optional.name);
    let mut implied = features.iter().filter_map(|feature| package.features.get(feature)).flatten();
    implied.any(|entry| entry.trim_start_matches("dep:").split('/').next() == Some(name))
}

fn library_of(package: &Package) -> Option<&Target> {
    let linkable = |target: &&Target| target.is_lib() || target.is_rlib() || target.is_proc_macro();
    package.targets.iter().find(linkable)
}
