//! The crates that a binary is built from, as plain data.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Index;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::core::ids::CrateId;
use crate::core::machines::System;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Edition {
    E2015 = 2015,
    E2018 = 2018,
    E2021 = 2021,
    E2024 = 2024,
}

impl Edition {
    pub const ALL: [Edition; 4] = [Edition::E2015, Edition::E2018, Edition::E2021, Edition::E2024];

    pub fn of_year(year: &str) -> Option<Edition> {
        Edition::ALL.into_iter().find(|edition| edition.to_string() == year)
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", *self as u16)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    Solution,
    Inlined,
    /// The judge has it, so it is left out.
    Provided,
    /// It runs in the compiler, and what it makes is bundled.
    ProcMacro,
}

/// What a manifest says. A package's library and its binary share it.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    /// As Cargo's `--package` takes it.
    pub id: String,
    /// This tells one package from another.
    pub folder: PathBuf,
    /// Whether it comes from a registry or from git.
    pub is_third_party: bool,
    pub is_member: bool,
    pub licence: Option<String>,
    pub licence_file: Option<PathBuf>,
    pub authors: Vec<String>,
    pub rust_version: Option<String>,
    pub build_script: Option<PathBuf>,
    /// The folders of the local packages that the build script depends on.
    pub build_helpers: Vec<PathBuf>,
    pub platform_dependencies: Vec<PlatformDependency>,
}

/// A dependency under `[target.…]`.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct PlatformDependency {
    /// As code spells it.
    pub name: String,
    /// A `cfg(…)`, or the name of a target.
    pub platform: String,
}

impl Package {
    /// The `70` of `rust-version = "1.70"`.
    pub fn rust_minor(&self) -> Option<u64> {
        self.rust_version.as_ref()?.split('.').nth(1)?.parse().ok()
    }
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Crate {
    /// As code spells it, with `_` for `-`.
    pub name: String,
    pub package: Package,
    /// Its `lib.rs` or `main.rs`.
    pub root: PathBuf,
    pub edition: Edition,
    pub role: Role,
    pub is_proc_macro: bool,
    /// The names that it uses for its direct dependencies.
    pub dependencies: BTreeMap<String, CrateId>,
    /// Those of a procedural macro, which are no part of the program.
    pub macro_dependencies: Vec<MacroDependency>,
    /// Its features, and what its build script and `RUSTFLAGS` set, as `name` or `name="value"`.
    pub cfgs: BTreeSet<String>,
    /// What Cargo and its build script add to the compiler's environment.
    pub env: BTreeMap<String, String>,
    pub systems: Systems,
}

/// How the entries under `[target.…]` make a crate differ between this machine and the judge's.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Systems {
    /// A system of the judge's that builds the crate, if this machine does not.
    pub only_on: Option<System>,
    /// The `cfg` predicate under which it is built, unless that is everywhere.
    pub condition: Option<String>,
    /// The features that only some systems have, as `feature="name"`, each with such a predicate.
    pub features: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct MacroDependency {
    pub package: String,
    pub version: String,
    pub rename: Option<String>,
}

impl Crate {
    pub fn is_in_bundle(&self) -> bool {
        matches!(self.role, Role::Solution | Role::Inlined)
    }

    /// Whether Cargo builds it on this machine, and not only for the judge's system.
    pub fn is_here(&self) -> bool {
        self.systems.only_on.is_none()
    }

    pub fn is_third_party(&self) -> bool {
        self.package.is_third_party
    }
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Graph {
    /// The solution comes first.
    pub crates: Vec<Crate>,
}

impl Index<CrateId> for Graph {
    type Output = Crate;

    fn index(&self, id: CrateId) -> &Crate {
        &self.crates[id.0]
    }
}

impl Graph {
    pub fn ids(&self) -> impl Iterator<Item = CrateId> + use<> {
        (0..self.crates.len()).map(CrateId)
    }

    /// `id` and all that it depends on, directly or not.
    pub fn visible_from(&self, id: CrateId) -> BTreeSet<CrateId> {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![id]);
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                pending.extend(self[id].dependencies.values());
            }
        }
        seen
    }

    /// The inlined third-party crates that none of `users` needs, other than through another crate
    /// of the workspace.
    pub fn published_apart_from_those_of(
        &self,
        users: impl IntoIterator<Item = CrateId>,
    ) -> BTreeSet<CrateId> {
        let direct = users.into_iter().flat_map(|user| self[user].dependencies.values());
        let published = BTreeSet::from_iter(direct.filter(|&&id| self[id].is_third_party()));
        let needed =
            BTreeSet::from_iter(published.into_iter().flat_map(|&id| self.visible_from(id)));
        let is_inlined =
            |id: &CrateId| self[*id].is_third_party() && self[*id].role == Role::Inlined;
        self.ids().filter(|id| is_inlined(id) && !needed.contains(id)).collect()
    }

    /// Every crate after its dependencies, which see fewer crates than it does.
    pub fn dependencies_first(&self) -> Vec<CrateId> {
        let mut order = Vec::from_iter(self.ids());
        order.sort_by_cached_key(|&id| self.visible_from(id).len());
        order
    }
}

impl Graph {
    /// Inlines each crate of the judge's that depends on an inlined one, since it would otherwise
    /// know other types and traits than the rest of the program. Then forgets what only the
    /// judge's crates depend on.
    pub fn settle_provided(&mut self) {
        loop {
            let mut cut = self.clone();
            cut.crates
                .iter_mut()
                .filter(|krate| krate.role == Role::Provided)
                .for_each(|krate| krate.dependencies.clear());
            let used = cut.visible_from(CrateId::SOLUTION);
            let stands_on_inlined = |&&id: &&CrateId| {
                self[id].role == Role::Provided
                    && self
                        .visible_from(id)
                        .intersection(&used)
                        .any(|&below| self[below].role == Role::Inlined)
            };
            match used.iter().find(stands_on_inlined) {
                Some(id) => self.crates[id.0].role = Role::Inlined,
                None => {
                    *self = cut;
                    return self.drop_unreachable();
                }
            }
        }
    }

    /// Drops the dependencies that only the judge's system has, apart from the `wanted` ones, and
    /// returns their names. Some, such as windows-sys, are huge, and few bundles need them.
    pub fn drop_foreign(&mut self, wanted: &BTreeSet<String>) -> BTreeSet<String> {
        let is_here = Vec::from_iter(self.crates.iter().map(Crate::is_here));
        let mut dropped = BTreeSet::new();
        for krate in self.crates.iter_mut().filter(|krate| krate.is_here()) {
            let is_spare =
                |name: &String, id: &mut CrateId| !is_here[id.0] && !wanted.contains(name);
            dropped.extend(krate.dependencies.extract_if(.., is_spare).map(|(name, _)| name));
        }
        self.drop_unreachable();
        dropped
    }

    /// Drops the crates that the solution does not depend on, and numbers the rest again.
    pub fn drop_unreachable(&mut self) {
        let kept = Vec::from_iter(self.visible_from(CrateId::SOLUTION));
        let mut ids = self.ids();
        self.crates.retain(|_| ids.next().is_some_and(|id| kept.contains(&id)));
        for id in self.crates.iter_mut().flat_map(|krate| krate.dependencies.values_mut()) {
            *id = CrateId(kept.partition_point(|earlier| earlier < id));
        }
    }
}
