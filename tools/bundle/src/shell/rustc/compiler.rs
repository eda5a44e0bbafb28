//! Which compilers there are, and what tells one from another.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::shell::cache::{Cache, Made};
use crate::shell::disk::digest;

#[derive(Clone, Debug, Hash, PartialEq, Serialize, Deserialize)]
pub struct Compiler {
    pub program: PathBuf,
    /// It runs in the workspace, where rustup finds `rust-toolchain.toml`.
    folder: PathBuf,
    /// All that `-vV` says.
    identity: String,
    /// With rust-src, the places in std that its IR names are those of the local files.
    has_std_sources: bool,
    sysroot: PathBuf,
    pub host: String,
    /// The `95` of `1.95.0`.
    pub minor: u64,
}

/// The compiler, Cargo or the bundler does not work, so nothing is known about the user's code.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ToolFailure(pub String);

impl Compiler {
    pub fn ask(program: PathBuf, folder: &Path) -> Result<Compiler> {
        let ask = |question| printed(Command::new(&program).current_dir(folder).arg(question));
        let (identity, sysroot) = std::thread::scope(|scope| {
            let sysroot = scope.spawn(|| ask("--print=sysroot"));
            (ask("-vV"), sysroot.join().expect("it does not panic"))
        });
        let identity = identity?;
        let field = |name| identity.lines().find_map(|line| line.strip_prefix(name));
        let minor = field("release: 1.").and_then(|rest| rest.split('.').next()?.parse().ok());
        let (host, minor) = (field("host: ").map(str::to_owned).zip(minor)).with_context(|| {
            ToolFailure(format!("{} does not answer like rustc", program.display()))
        })?;
        let sysroot = PathBuf::from(sysroot?.trim_end());
        let has_std_sources = sysroot.join("lib/rustlib/src/rust/library").exists();
        Ok(Compiler {
            program,
            folder: folder.to_owned(),
            identity,
            has_std_sources,
            sysroot,
            host,
            minor,
        })
    }

    /// The same compiler, which `folder` must lead to as well.
    pub fn run_in(self, folder: &Path) -> Compiler {
        Compiler { folder: folder.to_owned(), ..self }
    }

    /// The one that stands in for the judge's, which has Rust 1.`minor` if that is known: the one
    /// that `RUSTC` names, else that version if rustup has it, else this one.
    pub fn for_judge(&self, minor: Option<u64>) -> Result<Compiler> {
        match chosen_compiler() {
            Some(path) if path.components().count() > 1 => {
                Compiler::ask(std::path::absolute(path)?, &self.folder)
            }
            Some(name) => Compiler::ask(name, &self.folder),
            None => {
                let theirs = minor
                    .filter(|&minor| minor != self.minor)
                    .and_then(|minor| self.in_rustup(minor));
                Ok(theirs.unwrap_or_else(|| self.clone()))
            }
        }
    }

    /// This looks in rustup's folder, since asking rustup could install a toolchain.
    fn in_rustup(&self, minor: u64) -> Option<Compiler> {
        let home = std::env::var_os("RUSTUP_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".rustup")))?;
        let is_that_version = |folder: &PathBuf| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            name.split(['.', '-']).take(2).eq(["1", &minor.to_string()])
                && name.ends_with(&self.host)
        };
        let folders =
            fs::read_dir(home.join("toolchains")).ok()?.flatten().map(|entry| entry.path());
        let latest = folders.filter(is_that_version).max()?;
        Compiler::ask(latest.join("bin").join("rustc"), &self.folder).ok()
    }

    /// A target for Windows whose std is installed.
    pub fn windows_target(&self) -> Option<&'static str> {
        let is_installed =
            |target: &&str| self.sysroot.join("lib/rustlib").join(target).join("lib").exists();
        ["x86_64-pc-windows-msvc", "x86_64-pc-windows-gnu"].into_iter().find(is_installed)
    }

    /// A library of our own with this `code`, which can be given any name.
    pub fn small_library(&self, code: &str, cache: &Cache) -> Result<PathBuf> {
        cache.get_or_make("small", (self, code), |folder| {
            let (source, library) = (folder.join("small.rs"), folder.join("libsmall.rlib"));
            fs::write(&source, code)?;
            let mut rustc = self.command();
            rustc.arg(source).arg(format!("-Cmetadata={:x}", digest(code)));
            printed(rustc.args(["--crate-type=rlib", "-o"]).arg(&library))?;
            Ok(Made::for_good(library))
        })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder);
        command
    }
}

/// The compiler that `RUSTC` names.
pub fn chosen_compiler() -> Option<PathBuf> {
    std::env::var_os("RUSTC").filter(|name| !name.is_empty()).map(PathBuf::from)
}

pub(super) fn printed(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    ensure!(
        output.status.success(),
        ToolFailure(format!("{name} failed: {}", String::from_utf8_lossy(&output.stderr).trim()))
    );
    Ok(String::from_utf8(output.stdout)?)
}
