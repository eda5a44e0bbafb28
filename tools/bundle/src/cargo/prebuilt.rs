//! What only Cargo can make: the results of build scripts, procedural macros, and the crates that
//! stand in for the judge's own.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;
use cargo_metadata::diagnostic::DiagnosticLevel;
use serde::{Deserialize, Serialize};

use super::workspace::complaint;
use super::{Binary, Freshness, Resolved, Workspace};
use crate::disk::{Inputs, atomic, digest, files_under};
use crate::graph::{Crate, Graph, Role};
use crate::rustc::{Compiler, cfgs_in};

/// These come after the profile's flags, so the user's own `[profile]` counts for nothing.
const AS_ON_A_JUDGE: [&str; 5] = [
    "-Copt-level=3",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=off",
    "-Cdebuginfo=0",
    "--cap-lints=allow",
];

/// By the folder of each package.
#[derive(Default, Serialize, Deserialize)]
pub struct Prebuilt {
    scripts: BTreeMap<PathBuf, Script>,
    libraries: BTreeMap<PathBuf, PathBuf>,
    /// Where rustc finds what those libraries need in turn.
    folders: BTreeSet<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Script {
    cfgs: Vec<String>,
    env: Vec<(String, String)>,
    out_dir: PathBuf,
    links_a_library: bool,
}

impl Prebuilt {
    /// Runs Cargo, unless `graph` needs nothing of it or has it from an earlier run.
    pub fn of(
        workspace: &Workspace,
        binary: Binary,
        resolved: &Resolved,
        graph: &Graph,
        compiler: &Compiler,
    ) -> Result<Prebuilt> {
        let needy =
            Vec::from_iter(graph.crates.iter().filter(|krate| !Prebuilt::default().serves(krate)));
        let has_provided = needy.iter().any(|krate| krate.role == Role::Provided);
        let local = Vec::from_iter(needy.iter().filter(|krate| !krate.is_third_party()));
        let cfgs = cfgs_in(&resolved.settings.rustflags);
        let target = workspace.cache().join("cargo");
        let key = digest((resolved.third_party, has_provided, compiler, &cfgs, &target));
        let record = target.join(format!("{key:x}.json"));
        let cached =
            std::fs::read(&record).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let cached: Prebuilt = cached.unwrap_or_default();
        if local.is_empty() && needy.iter().all(|krate| cached.serves(krate)) {
            return Ok(if needy.is_empty() { Prebuilt::default() } else { cached });
        }

        // Naming the target keeps what is built for the program apart from what is for the compiler.
        let place =
            ["--release", "--target", &compiler.host, "--target-dir", &target.to_string_lossy()]
                .map(str::to_owned);
        let sources = target.join(format!("{}.sources.json", binary.package.name));
        Freshness::restore(workspace, &sources, &place);
        let freshness = Freshness::new(
            Inputs::of(local.iter().flat_map(|krate| files_under(&krate.package.folder))),
            local
                .iter()
                .map(|krate| (krate.package.name.clone(), krate.package.folder.clone()))
                .collect(),
            PathBuf::new(),
        );
        let flags =
            cfgs.iter().map(|cfg| format!("--cfg={cfg}")).chain(AS_ON_A_JUDGE.map(str::to_owned));
        let mut cargo = workspace.cargo();
        cargo.arg(if has_provided { "build" } else { "check" }).args(&place);
        cargo.args(["--keep-going", "--message-format=json", "--color=never"]);
        cargo.args([
            "--config=profile.release.lto=false",
            "--config=profile.release.panic='unwind'",
        ]);
        cargo.args(binary.cargo_arguments()).args(&resolved.feature_arguments);
        // Libraries link only with the compiler that built them.
        cargo.env("RUSTC", &compiler.program);
        let output =
            cargo.env("CARGO_ENCODED_RUSTFLAGS", Vec::from_iter(flags).join("\x1f")).output();
        let output = output.context("cannot run cargo")?;

        let (built, errors) = Prebuilt::read(&output.stdout, &target.join(&compiler.host))?;
        if let Some(krate) = needy.iter().find(|krate| !built.serves(krate)) {
            let cause = if errors.is_empty() { complaint(&output.stderr) } else { errors };
            anyhow::bail!("{} does not build\n{}", krate.package.name, cause.trim_end());
        }
        freshness.save(&sources)?;
        atomic::replace(&record, serde_json::to_string(&built)?)?;
        Ok(built)
    }

    /// Also returns the compiler's errors.
    fn read(messages: &[u8], for_the_program: &Path) -> Result<(Prebuilt, String)> {
        let (mut built, mut errors) = (Prebuilt::default(), String::new());
        let mut folders = HashMap::new();
        for message in Message::parse_stream(messages) {
            match message? {
                Message::CompilerArtifact(artifact) => {
                    let (target, folder) =
                        (&artifact.target, artifact.manifest_path.with_file_name(""));
                    folders.insert(artifact.package_id, PathBuf::from(&folder));
                    let Some(file) = artifact.filenames.first() else { continue };
                    let is_library = target.is_lib() || target.is_rlib();
                    if target.is_proc_macro() || is_library && file.starts_with(for_the_program) {
                        built.folders.extend(file.parent().map(Into::into));
                        built.libraries.insert(folder.into(), file.into());
                    }
                }
                Message::BuildScriptExecuted(ran) if ran.out_dir.starts_with(for_the_program) => {
                    let links_a_library = !ran.linked_libs.is_empty();
                    let script = Script {
                        cfgs: ran.cfgs,
                        env: ran.env,
                        out_dir: ran.out_dir.into(),
                        links_a_library,
                    };
                    built.scripts.extend(
                        folders.get(&ran.package_id).map(|folder| (folder.clone(), script)),
                    );
                }
                Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                    errors.extend(said.message.rendered);
                }
                _ => {}
            }
        }
        Ok((built, errors))
    }

    fn serves(&self, krate: &Crate) -> bool {
        match krate.role {
            Role::Provided | Role::ProcMacro => self.library(krate).is_some_and(Path::exists),
            Role::Solution | Role::Inlined => {
                let script = self.scripts.get(&krate.package.folder);
                krate.package.build_script.is_none()
                    || script.is_some_and(|ran| ran.out_dir.exists())
            }
        }
    }

    /// Adds to `graph` what the build scripts set.
    pub fn complete(&self, graph: &mut Graph) -> Result<()> {
        for krate in &mut graph.crates {
            let Some(script) = self.scripts.get(&krate.package.folder) else { continue };
            ensure!(
                krate.role == Role::Provided || !script.links_a_library,
                "the build script of {} links a native library, which one file cannot hold",
                krate.package.name
            );
            krate.cfgs.extend(script.cfgs.iter().cloned());
            krate.env.extend(script.env.iter().cloned());
            krate.env.insert("OUT_DIR".to_owned(), script.out_dir.to_string_lossy().into_owned());
        }
        Ok(())
    }

    /// The compiled form of a procedural macro, or of a crate of the judge.
    pub fn library(&self, krate: &Crate) -> Option<&Path> {
        self.libraries.get(&krate.package.folder).map(PathBuf::as_path)
    }

    pub fn search_flags(&self) -> impl Iterator<Item = String> {
        self.folders.iter().map(|folder| format!("-Ldependency={}", folder.display()))
    }

    /// The `rustc` arguments that stand in for the crates which the judge provides.
    pub fn provided_flags(&self, graph: &Graph) -> Vec<String> {
        let provided = graph.crates.iter().filter(|krate| krate.role == Role::Provided);
        let mut flags = Vec::from_iter(provided.filter_map(|krate| {
            Some(format!("--extern={}={}", krate.name, self.library(krate)?.display()))
        }));
        if !flags.is_empty() {
            flags.extend(self.search_flags());
        }
        flags
    }
}
