//! Running bare `rustc` on a bundle, in an empty folder.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};

use crate::graph::Edition;

const FILE_NAME: &str = "Main.rs";

#[derive(Clone, Debug)]
pub struct Rustc {
    pub program: OsString,
    pub edition: Edition,
    pub flags: Vec<String>,
}

/// What the compiler said.
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        let is_summary = |said: &Diagnostic| said.message.starts_with("aborting due to");
        self.diagnostics
            .iter()
            .filter(move |said| said.level == DiagnosticLevel::Error && !is_summary(said))
    }

    pub fn succeeded(&self) -> bool {
        self.errors().next().is_none()
    }
}

/// The places in the bundle that `diagnostic` is about, looking through std's macros.
pub fn primary_spans(diagnostic: &Diagnostic) -> impl Iterator<Item = &DiagnosticSpan> {
    diagnostic
        .spans
        .iter()
        .filter(|span| span.is_primary)
        .filter_map(|span| call_sites(span).next())
}

/// `span` and the macro calls that it came from, innermost first, as far as they are in the bundle.
pub fn call_sites(span: &DiagnosticSpan) -> impl Iterator<Item = &DiagnosticSpan> {
    let chain = std::iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span));
    chain.filter(|span| span.file_name == FILE_NAME)
}

/// The name of the lint, if `diagnostic` is one.
pub fn lint_name(diagnostic: &Diagnostic) -> Option<&str> {
    diagnostic.code.as_ref().map(|code| code.code.as_str()).filter(|code| !code.starts_with('E'))
}

impl Rustc {
    /// Type-checks `text`, with `extra` flags for lints.
    pub fn analyze(&self, text: &str, extra: &[impl AsRef<str>]) -> Result<Report> {
        let extra = extra.iter().map(AsRef::as_ref);
        self.run(
            text,
            self.flags.iter().map(String::as_str).chain(extra).chain(["--emit=metadata"]),
            None,
        )
    }

    /// Compiles and links `text`, without the time that optimising takes.
    pub fn check(&self, text: &str) -> Result<Report> {
        let optimises =
            |flag: &str| flag == "-O" || flag.contains("opt-level=") && !flag.ends_with('0');
        let sets_assertions = self.flags.iter().any(|flag| flag.contains("debug-assertions"));
        let flags = self.flags.iter().map(|flag| match flag.as_str() {
            flag if !optimises(flag) => flag,
            // Optimising also turns debug assertions off, which code can see.
            flag if flag.starts_with('-') => {
                if sets_assertions {
                    "-Copt-level=0"
                } else {
                    "-Cdebug-assertions=off"
                }
            }
            _ => {
                if sets_assertions {
                    "opt-level=0"
                } else {
                    "debug-assertions=off"
                }
            }
        });
        self.run(text, flags, None)
    }

    /// Compiles `text` to `program`, exactly as the judge does.
    pub fn build(&self, text: &str, program: &Path) -> Result<Report> {
        self.run(text, self.flags.iter().map(String::as_str), Some(program))
    }

    fn run<'a>(
        &self,
        text: &str,
        flags: impl Iterator<Item = &'a str>,
        program: Option<&Path>,
    ) -> Result<Report> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join(FILE_NAME), text)?;
        let mut rustc = Command::new(&self.program);
        rustc.current_dir(folder.path()).args([
            "--edition",
            &self.edition.to_string(),
            "--error-format=json",
        ]);
        rustc.args(flags).arg(FILE_NAME).arg("-o").arg(program.unwrap_or(Path::new("Main")));
        let output =
            rustc.output().with_context(|| format!("cannot run {}", self.program.display()))?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let report = Report {
            diagnostics: stderr
                .lines()
                .filter_map(|line| serde_json::from_str(line).ok())
                .collect(),
        };
        if !output.status.success() && report.succeeded() {
            bail!("{} failed: {}", self.program.display(), stderr.trim());
        }
        Ok(report)
    }
}
