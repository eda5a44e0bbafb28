//! The crates that a binary is built from, with the features that Cargo gives each.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};
use cargo_metadata::semver::VersionReq;
use cargo_metadata::{DependencyKind, Package, PackageId, Target};

use super::Workspace;
use super::workspace::output_of;
use crate::graph::{Crate, Graph, Role};
use crate::ids::CrateId;
use crate::judge::Judge;

impl Graph {
    pub fn resolve(
        workspace: &Workspace,
        package: &Package,
        binary: &Target,
        judge: &Judge,
    ) -> Result<Graph> {
        let mut builder = Builder {
            workspace,
            judge,
            features: active_features(workspace, package)?,
            common_cfgs: cfgs_in(&workspace.rustflags.flags),
            crates: Vec::new(),
        };
        builder.add(package, binary, Role::Solution)?;
        if let Some(library) = library_of(package) {
            let id = builder.add(package, library, Role::Inlined)?;
            builder.crates[0].dependencies.insert(library.name.replace('-', "_"), id);
        }
        Ok(Graph { crates: builder.crates })
    }
}

/// The values of the `--cfg` options among `flags`.
pub fn cfgs_in(flags: &[String]) -> BTreeSet<String> {
    let apart = flags.windows(2).filter(|pair| pair[0] == "--cfg").map(|pair| pair[1].as_str());
    let joined = flags.iter().filter_map(|flag| flag.strip_prefix("--cfg="));
    apart.chain(joined).map(str::to_owned).collect()
}

struct Builder<'a> {
    workspace: &'a Workspace,
    judge: &'a Judge,
    features: HashMap<PackageId, Vec<String>>,
    common_cfgs: BTreeSet<String>,
    crates: Vec<Crate>,
}

impl Builder<'_> {
    fn add(&mut self, package: &Package, target: &Target, role: Role) -> Result<CrateId> {
        let same = |known: &Crate| {
            known.root == target.src_path
                && known.name == target.name.replace('-', "_")
                && Some(known.package.folder.as_path())
                    == package.manifest_path.as_std_path().parent()
        };
        if let Some(index) = self.crates.iter().position(same) {
            return Ok(CrateId(index));
        }
        let id = CrateId(self.crates.len());
        let features = self.features[&package.id].iter().map(|name| format!("feature={name:?}"));
        let cfgs = features.chain(self.common_cfgs.iter().cloned()).collect();
        self.crates.push(Crate {
            cfgs,
            ..super::describe::as_crate(package, target, role, self.crates.first())?
        });
        if matches!(role, Role::Provided | Role::ProcMacro) {
            return Ok(id);
        }
        let metadata = &self.workspace.metadata;
        let mut nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
        let node = nodes.find(|node| node.id == package.id).context("cargo resolved nothing")?;
        for edge in &node.deps {
            let normal = edge.dep_kinds.iter().any(|info| info.kind == DependencyKind::Normal);
            let dependency = &metadata[&edge.pkg];
            let built = normal && self.features.contains_key(&edge.pkg);
            let Some(library) = library_of(dependency).filter(|_| built) else { continue };
            let role = match () {
                () if self.is_provided(dependency) => Role::Provided,
                () if library.is_proc_macro() => Role::ProcMacro,
                () => Role::Inlined,
            };
            let added = self.add(dependency, library, role)?;
            self.crates[id.0].dependencies.insert(edge.name.clone(), added);
        }
        Ok(id)
    }

    /// Whether the judge has this very crate, in a version that all its users here accept, with
    /// all the features that they need.
    fn is_provided(&self, package: &Package) -> bool {
        let Some(theirs) = self.judge.crates.get(package.name.as_str()) else { return false };
        let compatible = |version| {
            VersionReq::parse(&format!("^{version}"))
                .is_ok_and(|range| range.matches(&package.version) && range.matches(&theirs.0))
        };
        let mut requirements = (self.features.keys())
            .flat_map(|user| &self.workspace.metadata[user].dependencies)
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
            && compatible(std::cmp::min(&theirs.0, &package.version))
            && requirements.all(|wanted| wanted.req.matches(&theirs.0))
            && self.features[&package.id].iter().all(|name| available.contains(name.as_str()))
    }
}

fn library_of(package: &Package) -> Option<&Target> {
    let linkable = |target: &&Target| target.is_lib() || target.is_rlib() || target.is_proc_macro();
    package.targets.iter().find(linkable)
}

/// The packages of this one build, and their features. `cargo metadata` cannot tell: it merges the
/// features of all members, tests and build scripts.
fn active_features(
    workspace: &Workspace,
    root: &Package,
) -> Result<HashMap<PackageId, Vec<String>>> {
    let mut tree = workspace.cargo();
    tree.args(["tree", "--edges=normal", "--prefix=depth", "--format= {f} {p}", "--color=never"]);
    let tree = output_of(tree.args(["--target", &workspace.host, "--package", &root.id.repr]))?;

    let mut features = HashMap::new();
    let mut inside_proc_macro = None;
    for line in tree.lines() {
        let unexpected = || format!("unexpected line from `cargo tree`: {line}");
        let mut words = line.splitn(5, ' ');
        let [depth, enabled, name, version, source] = [(); 5].map(|()| words.next().unwrap_or(""));
        let depth: usize = depth.parse().with_context(unexpected)?;
        // What a procedural macro depends on is built apart, for the compiler.
        if inside_proc_macro.is_some_and(|macro_depth| depth > macro_depth) {
            continue;
        }
        inside_proc_macro = source.starts_with("(proc-macro)").then_some(depth);
        let package = (workspace.metadata.packages.iter())
            .filter(|package| package.name == name && format!("v{}", package.version) == version)
            .max_by_key(|package| source_likeness(package, source))
            .with_context(unexpected)?;
        let enabled = enabled.split_terminator(',').map(str::to_owned).collect();
        features.insert(package.id.clone(), enabled);
    }
    Ok(features)
}

/// Tells apart packages of one name and version, by the folder or commit that `cargo tree` shows.
fn source_likeness(package: &Package, shown: &str) -> u8 {
    let hint = match &package.source {
        None => package.manifest_path.parent().map(|folder| format!("({folder})")),
        Some(source) => {
            source.repr.rsplit_once('#').and_then(|(_, commit)| commit.get(..8)).map(Into::into)
        }
    };
    hint.map_or(1, |hint| if shown.contains(&hint) { 2 } else { 0 })
}
