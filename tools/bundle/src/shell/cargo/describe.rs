//! From Cargo's description of a target to ours.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use cargo_metadata::{Dependency, DependencyKind, Package, Target};

use crate::core::graph::{self, Crate, Edition, PlatformDependency, Role, Systems};

/// The crate, as yet without dependencies and features. `solution` is absent for the solution.
pub fn as_crate(
    package: &Package,
    target: &Target,
    role: Role,
    solution: Option<&Crate>,
) -> Result<Crate> {
    let edition = Edition::of_year(target.edition.as_str()).with_context(|| {
        format!("{} is edition {}, which is too new for cp-bundle", package.name, target.edition)
    })?;
    let script = package.targets.iter().find(|target| target.is_custom_build());
    let described = graph::Package {
        name: package.name.to_string(),
        version: package.version.to_string(),
        id: package.id.repr.clone(),
        folder: package.manifest_path.parent().context("a manifest is in a folder")?.into(),
        is_third_party: package.source.is_some(),
        is_member: false,
        licence: package.license.clone(),
        licence_file: package.license_file().map(Into::into),
        authors: package.authors.clone(),
        rust_version: package.rust_version.as_ref().map(ToString::to_string),
        build_script: script.map(|script| script.src_path.clone().into()),
        build_helpers: (package.dependencies.iter())
            .filter(|wanted| wanted.kind == DependencyKind::Build)
            .filter_map(|wanted| wanted.path.clone().map(Into::into))
            .collect(),
        platform_dependencies: platform_dependencies(package),
    };
    let name = target.name.replace('-', "_");
    let mut env = package_variables(package);
    env.insert("CARGO_CRATE_NAME".to_owned(), name.clone());
    if role == Role::Solution {
        env.insert("CARGO_BIN_NAME".to_owned(), target.name.clone());
    }
    if solution.is_none_or(|solution| solution.package.folder == described.folder) {
        env.insert("CARGO_PRIMARY_PACKAGE".to_owned(), "1".to_owned());
    }
    let (root, dependencies, cfgs) =
        (target.src_path.clone().into(), BTreeMap::new(), BTreeSet::new());
    Ok(Crate {
        name,
        package: described,
        root,
        edition,
        role,
        is_proc_macro: target.is_proc_macro(),
        macro_dependencies: Vec::new(),
        dependencies,
        cfgs,
        env,
        systems: Systems::default(),
    })
}

fn platform_dependencies(package: &Package) -> Vec<PlatformDependency> {
    let normal = package.dependencies.iter().filter(|wanted| wanted.kind == DependencyKind::Normal);
    let describe = |wanted: &Dependency| {
        let name = wanted.rename.as_ref().unwrap_or(&wanted.name).replace('-', "_");
        Some(PlatformDependency { name, platform: wanted.target.as_ref()?.to_string() })
    };
    normal.filter_map(describe).collect()
}

fn package_variables(package: &Package) -> BTreeMap<String, String> {
    fn or_empty(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let version = &package.version;
    let variables = [
        ("MANIFEST_DIR", or_empty(package.manifest_path.parent())),
        ("MANIFEST_PATH", package.manifest_path.to_string()),
        ("PKG_AUTHORS", package.authors.join(":")),
        ("PKG_DESCRIPTION", or_empty(package.description.as_ref())),
        ("PKG_HOMEPAGE", or_empty(package.homepage.as_ref())),
        ("PKG_LICENSE", or_empty(package.license.as_ref())),
        ("PKG_LICENSE_FILE", or_empty(package.license_file.as_ref())),
        ("PKG_NAME", package.name.to_string()),
        ("PKG_README", or_empty(package.readme.as_ref())),
        ("PKG_REPOSITORY", or_empty(package.repository.as_ref())),
        ("PKG_RUST_VERSION", or_empty(package.rust_version.as_ref())),
        ("PKG_VERSION", version.to_string()),
        ("PKG_VERSION_MAJOR", version.major.to_string()),
        ("PKG_VERSION_MINOR", version.minor.to_string()),
        ("PKG_VERSION_PATCH", version.patch.to_string()),
        ("PKG_VERSION_PRE", version.pre.to_string()),
    ];
    variables.into_iter().map(|(name, value)| (format!("CARGO_{name}"), value)).collect()
}
