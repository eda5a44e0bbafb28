//! Running bare `rustc`.

mod compiler;
mod report;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use self::compiler::printed;
pub use self::compiler::{Compiler, ToolFailure, chosen_compiler};
pub use self::report::{Report, call_sites, lint_name, primary_spans};
use crate::core::confirm::{CRATE_MARK, FILE_NAME, PLACE_MARK};
use crate::core::graph::Edition;
use crate::core::machines::Machine;
use crate::shell::cache::{Cache, Made};
use crate::shell::disk::Scratch;

/// With these, the IR follows the source closely, and its symbols spell out their types.
/// Without `no-prepopulate-passes`, `inline(always)` would reorder things.
pub const PLAIN_IR: [&str; 3] =
    ["-Ccodegen-units=1", "-Cno-prepopulate-passes", "-Csymbol-mangling-version=v0"];

/// The values of the `--cfg` options among `flags`.
pub fn cfgs_in(flags: &[String]) -> BTreeSet<String> {
    let apart = flags.windows(2).filter(|pair| pair[0] == "--cfg").map(|pair| pair[1].as_str());
    let joined = flags.iter().filter_map(|flag| flag.strip_prefix("--cfg="));
    apart.chain(joined).map(str::to_owned).collect()
}

/// The same flags without the time that optimising takes, and the same in all that code can see.
pub fn unoptimised(flags: &[String]) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    for flag in flags {
        match joined.last_mut().filter(|last| *last == "-C") {
            Some(last) => *last += flag,
            None => joined.push(flag.clone()),
        }
    }
    let optimises =
        |flag: &String| flag == "-O" || flag.contains("opt-level=") && !flag.ends_with('0');
    // Optimising also turns debug assertions off, unless a later flag says otherwise.
    let quiet = joined.iter().any(optimises).then(|| "-Cdebug-assertions=off".to_owned());
    let is_for_speed = |flag: &String| {
        optimises(flag) || flag.starts_with("-Clto") || flag.starts_with("-Ccodegen-units")
    };
    quiet.into_iter().chain(joined.into_iter().filter(|flag| !is_for_speed(flag))).collect()
}

/// A compiler, set up as a judge sets it up for a bundle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rustc {
    pub compiler: Compiler,
    pub edition: Edition,
    pub flags: Vec<String>,
}

impl Rustc {
    /// Type-checks `text`, with `extra` flags for lints.
    pub fn analyze(&self, text: &str, extra: &[impl AsRef<str>]) -> Result<Report> {
        self.with_text(text, |mut rustc, folder| {
            rustc.args(unoptimised(&self.flags)).args(extra.iter().map(AsRef::as_ref));
            Report::of(rustc.args(["--emit=metadata", "--out-dir"]).arg(folder))
        })
    }

    /// Compiles `text` as far as LLVM's IR, and returns that too.
    pub fn translate(&self, text: &str) -> Result<(Report, String)> {
        self.with_text(text, |mut rustc, folder| {
            rustc.args(unoptimised(&self.flags)).args(PLAIN_IR).args(["--crate-name", CRATE_MARK]);
            rustc.arg(format!("--remap-path-prefix={}={PLACE_MARK}", folder.display()));
            let report = Report::of(rustc.args(["--emit=llvm-ir", "--out-dir"]).arg(folder))?;
            let ir = fs::read_to_string(folder.join(CRATE_MARK).with_extension("ll"));
            Ok((report, ir.unwrap_or_default()))
        })
    }

    /// Compiles and links `text`, without optimising.
    pub fn check(&self, text: &str) -> Result<Report> {
        self.with_text(text, |mut rustc, folder| {
            Report::of(rustc.args(unoptimised(&self.flags)).arg("--out-dir").arg(folder))
        })
    }

    /// Compiles `text` to `program` as the judge does, with `extra` flags after the judge's.
    pub fn build(&self, text: &str, program: &Path, extra: &[String]) -> Result<Report> {
        // rustc refuses `-O` beside `-Copt-level`.
        let flags = self
            .flags
            .iter()
            .filter(|flag| *flag != "-O" || !extra.iter().any(|flag| flag.contains("opt-level")));
        self.with_text(text, |mut rustc, _| {
            Report::of(rustc.args(flags).args(extra).arg("-o").arg(program))
        })
    }

    /// This machine, as code that is compiled with these flags sees it.
    pub fn machine(&self, cache: &Cache) -> Result<Machine> {
        let options = cache.get_or_make("cfgs", (&self.compiler, &self.flags), |_| {
            printed(self.compiler.command().args(&self.flags).arg("--print=cfg"))
                .map(Made::for_good)
        })?;
        let cfgs = options.lines().map(str::to_owned).collect();
        Ok(Machine { target: self.compiler.host.clone(), cfgs })
    }

    /// Puts `text` alone in a folder, and hands `work` the start of a command and that folder.
    pub fn with_text<T>(
        &self,
        text: &str,
        work: impl FnOnce(Command, &Path) -> Result<T>,
    ) -> Result<T> {
        let scratch = Scratch::new()?;
        let file = scratch.join(FILE_NAME);
        fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
        let mut rustc = self.compiler.command();
        rustc.arg(format!("--edition={}", self.edition)).arg(file);
        rustc.arg(format!("--remap-path-prefix={}=", scratch.path().display()));
        work(rustc, scratch.path())
    }
}
