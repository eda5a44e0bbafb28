//! What only Cargo can make: the results of build scripts, procedural macros, and the crates that
//! stand in for the judge's own.

use std::collections::BTreeSet;
use std::io::BufReader;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, bail};

use super::workspace::complaint;
use super::{Binary, Freshness, Prebuilt, Resolved, Workspace};
use crate::core::graph::Crate;
use crate::shell::cache::{Entry, Made};
use crate::shell::disk::{Inputs, files_under};
use crate::shell::progress::Progress;
use crate::shell::rustc::{Compiler, ToolFailure, cfgs_in};

/// These come after the profile's flags, so the user's own `[profile]` counts for nothing.
const AS_ON_A_JUDGE: [&str; 5] = [
    "-Copt-level=3",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=off",
    "-Cdebuginfo=0",
    "--cap-lints=allow",
];

#[derive(Default)]
struct Errors {
    of_rustc: String,
    of_cargo: String,
}

/// A run of Cargo.
pub struct CargoBuild<'a> {
    pub workspace: &'a Workspace,
    pub binary: Binary<'a>,
    pub resolved: &'a Resolved,
    /// The crates that may need it.
    pub crates: &'a [&'a Crate],
    pub compiler: &'a Compiler,
    /// What to build for. Build scripts run for another system even if its std is not installed.
    pub platform: &'a str,
    pub progress: &'a Progress,
}

impl CargoBuild<'_> {
    /// Runs Cargo, unless the crates need nothing of it or have it from an earlier run.
    pub fn run(&self) -> Result<Prebuilt> {
        let needy = self.crates.iter().copied().filter(|krate| !Prebuilt::default().serves(krate));
        let needy = Vec::from_iter(needy);
        if needy.is_empty() {
            return Ok(Prebuilt::default());
        }
        // Only Cargo knows whether a local build script has to run again.
        if needy.iter().any(|krate| !krate.is_third_party()) {
            return self.build(&needy).map(|(built, _)| built);
        }
        let wanted = Vec::from_iter(needy.iter().map(|krate| (&krate.package.id, krate.role)));
        let key = (self.resolved.third_party, wanted, self.compiler, self.platform, self.cfgs());
        self.workspace.cache().get_or_make("prebuilt", key, |folder| {
            let (mut built, _still_locked) = self.build(&needy)?;
            built.move_libraries_to(folder)?;
            let generated = built.files();
            Ok(Made::From(built, generated))
        })
    }

    /// Each compiler has one target folder for all problems, which is emptied if it is damaged.
    fn build(&self, needy: &[&Crate]) -> Result<(Prebuilt, Entry)> {
        let entry = self.workspace.cache().entry("cargo", (self.compiler, self.platform))?;
        let last: Freshness = entry.get_or_make(|_| Ok(Made::Once(Freshness::default())))?;
        entry.write_alone(&last)?;
        let target = entry.folder();
        last.restore(self.workspace, &self.place(target), None);

        let serves_all = |built: &Prebuilt| needy.iter().all(|krate| built.serves(krate));
        let (built, errors) = match self.only_packages(needy, target)?.filter(serves_all) {
            Some(built) => (built, Errors::default()),
            None => {
                let features = self.resolved.feature_arguments.iter().map(String::as_str);
                self.cargo(self.binary.cargo_arguments().into_iter().chain(features), target)?
            }
        };
        let mut packages = last.packages;
        packages.extend(built.local_packages.clone());
        let sources = Inputs::of(packages.values().flat_map(|folder| files_under(folder)));
        entry.write(&Freshness::new(sources, packages), Inputs::default())?;

        let Some(krate) = needy.iter().find(|krate| !built.serves(krate)) else {
            return Ok((built, entry));
        };
        match errors {
            Errors { of_rustc, of_cargo } if of_rustc.is_empty() => {
                bail!(ToolFailure(format!("Cargo cannot build {}: {of_cargo}", krate.package.name)))
            }
            Errors { of_rustc, .. } => {
                bail!("{} does not build\n{}", krate.package.name, of_rustc.trim_end())
            }
        }
    }

    /// Builds just the `needy` packages, where a manifest may list sixty. Cargo then chooses their
    /// features by other rules than for the binary, so the result counts only if they are the same.
    fn only_packages(&self, needy: &[&Crate], target: &Path) -> Result<Option<Prebuilt>> {
        let is_the_binarys = |krate: &&Crate| krate.package.id == self.binary.package.id.repr;
        if needy.iter().any(is_the_binarys) {
            return Ok(None);
        }
        let packages = needy.iter().flat_map(|krate| ["--package", &krate.package.id]);
        let (built, _) = self.cargo(packages, target)?;
        Ok(built.has_features_of(&self.resolved.features).then_some(built))
    }

    fn cargo<'a>(
        &self,
        selection: impl Iterator<Item = &'a str>,
        target: &Path,
    ) -> Result<(Prebuilt, Errors)> {
        let needs_code = self.crates.iter().any(|krate| !krate.is_in_bundle());
        let cfgs = self.cfgs().into_iter().map(|cfg| format!("--cfg={cfg}"));
        let flags = Vec::from_iter(cfgs.chain(AS_ON_A_JUDGE.map(str::to_owned)));
        let mut cargo = self.workspace.cargo();
        cargo.arg(if needs_code { "build" } else { "check" }).args(self.place(target));
        cargo.args([
            "--keep-going",
            "--ignore-rust-version",
            "--message-format=json",
            "--color=never",
        ]);
        cargo.args([
            "--config=profile.release.lto=false",
            "--config=profile.release.panic='unwind'",
        ]);
        // Libraries link only with the compiler that built them.
        cargo.args(selection).env("RUSTC", &self.compiler.program);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        let stderr = tempfile::NamedTempFile::new()?;
        self.progress.say(format_args!("Cargo is building dependencies"));
        let mut child = cargo
            .stdout(Stdio::piped())
            .stderr(stderr.reopen()?)
            .spawn()
            .context("cannot run cargo")?;
        let messages = BufReader::new(child.stdout.take().expect("it is piped"));
        let read = Prebuilt::read(messages, &target.join(self.platform), self.progress);
        child.wait()?;
        let (built, of_rustc) = read?;
        Ok((built, Errors { of_rustc, of_cargo: complaint(&std::fs::read(stderr.path())?) }))
    }

    fn cfgs(&self) -> BTreeSet<String> {
        cfgs_in(&self.resolved.settings.rustflags)
    }

    /// The arguments that choose the profile and the folders. Naming the target keeps what is built
    /// for the program apart from what is for the compiler.
    fn place(&self, target: &Path) -> Vec<String> {
        let folder = target.to_string_lossy().into_owned();
        let build_dir = format!("--config=build.build-dir={}", toml::Value::from(folder.clone()));
        ["--release", "--target", self.platform, "--target-dir", &folder, &build_dir]
            .map(str::to_owned)
            .to_vec()
    }
}
