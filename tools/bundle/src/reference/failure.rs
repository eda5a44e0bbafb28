//! The error for code that does not compile, whatever the bundler does.

use std::fmt;

use super::Builder;
use crate::graph::Crate;
use crate::judge::Judge;
use crate::rustc::Report;

#[derive(Debug)]
pub struct DoesNotCompile(String);

impl fmt::Display for DoesNotCompile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for DoesNotCompile {}

impl DoesNotCompile {
    pub fn new(krate: &Crate, report: &Report, builder: &Builder) -> DoesNotCompile {
        let errors =
            String::from_iter(report.errors().filter_map(|error| error.rendered.as_deref()));
        let installed = builder.compiler.minor;
        let cause = match krate.package.rust_minor().filter(|&minor| minor > installed) {
            Some(minor) => {
                format!(": it asks for Rust 1.{minor}, and the installed one is 1.{installed}")
            }
            None if report.wants_newer_rust() => {
                format!(
                    ": it is too new for the installed Rust 1.{installed}, or needs a nightly one"
                )
            }
            None => String::new(),
        };
        let advice = missing_crates(krate, report, builder.judge);
        DoesNotCompile(format!(
            "{} does not compile{cause}\n{}{advice}",
            krate.package.name,
            errors.trim_end()
        ))
    }
}

/// The lines to add to the manifest, if the code names crates that only the judge has.
fn missing_crates(krate: &Crate, report: &Report, judge: &Judge) -> String {
    let is_unresolved = |name: &str| {
        let mut errors = report.errors().filter(|error| {
            error
                .code
                .as_ref()
                .is_some_and(|code| ["E0432", "E0433", "E0463"].contains(&&*code.code))
        });
        !krate.dependencies.contains_key(name)
            && errors.any(|error| {
                error
                    .rendered
                    .as_ref()
                    .is_some_and(|text| text.contains(&format!("crate `{name}`")))
                    || error.message.contains(&format!("`{name}`"))
            })
    };
    let mut lines = String::new();
    for (package, version) in &judge.crates {
        // A package called `name-rs` usually has the library `name`.
        let name = package.replace('-', "_");
        if is_unresolved(&name) || name.strip_suffix("_rs").is_some_and(is_unresolved) {
            lines += &format!("\n{package} = \"={}\"", version.0);
        }
    }
    if lines.is_empty() {
        return lines;
    }
    let manifest = krate.package.folder.join("Cargo.toml");
    format!(
        "\n\n{} has what is missing. Add it under [dependencies] in {}:{lines}",
        judge.name,
        manifest.display()
    )
}
