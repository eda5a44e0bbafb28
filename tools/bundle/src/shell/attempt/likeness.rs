//! Whether a bundle is the same program as the Cargo build and, if not, whose fault that is.

use std::path::Path;

use anyhow::Result;

use super::candidate::Maker;
use crate::core::confirm::{
    Agreement, Author, BLANK_CRATE, Difference, Program, STRINGIFY, Site, compare, quoting_macros,
    with_quotes_blank,
};
use crate::core::graph::Edition;
use crate::shell::disk::canonical;
use crate::shell::reference::Reference;

/// Each text says where the two differ.
pub enum Likeness {
    NotCompared,
    Same,
    /// It differs only in the text of a path or a place, as every single file would.
    OtherText(String),
    /// It differs as any single file of this edition would, or nothing can be told.
    AsAnyFile(String),
    Differs(String),
}

impl Likeness {
    pub fn difference(&self) -> Option<&str> {
        match self {
            Self::NotCompared | Self::Same => None,
            Self::OtherText(words) | Self::AsAnyFile(words) | Self::Differs(words) => Some(words),
        }
    }
}

impl Maker<'_, '_> {
    /// `ir` is the LLVM IR of the bundle. `text` is that bundle before the last edition fixes, which a
    /// levelled program does not get either.
    pub(super) fn likeness(&self, text: &str, ir: &str) -> Result<Likeness> {
        Ok(match self.compare(self.cargos_program()?, ir) {
            Ok(Agreement::Whole) => Likeness::Same,
            Ok(Agreement::ButForATypeName(site)) => Likeness::OtherText(format!(
                "{}: the name of a type, which is another in one file, may be printed",
                self.place(&site)
            )),
            Err(Difference::NotUnderstood) => Likeness::AsAnyFile(format!(
                "cp-bundle does not understand the IR of Rust 1.{}",
                self.assembler.rustc.compiler.minor
            )),
            Err(Difference::Root(name)) => {
                Likeness::Differs(format!("the entry point `{name}` is not as under Cargo"))
            }
            Err(Difference::In(site)) if !self.is_same_once_levelled(text) => {
                Likeness::Differs(self.other_code_at(&site))
            }
            Err(Difference::In(site)) if self.changes_an_edition() => {
                Likeness::AsAnyFile(self.other_code_at(&site))
            }
            Err(Difference::In(site)) => Likeness::OtherText(format!(
                "{}: this uses the text of a path or a place, which is another in one file",
                self.place(&site)
            )),
        })
    }

    fn changes_an_edition(&self) -> bool {
        let mut crates = self.setup.graph.crates.iter().filter(|krate| krate.is_in_bundle());
        // The comparison is made after the move to 2021.
        crates.any(|krate| krate.edition.max(Edition::E2021) != self.assembler.rustc.edition)
    }

    /// Builds both sides again without what one file is bound to change: every crate gets the
    /// bundle's edition, and `line!` and its like become constants. What still differs is our fault.
    /// If the levelled program cannot even be built, the difference stands.
    fn is_same_once_levelled(&self, text: &str) -> bool {
        let agrees = |blanked: &[&str]| self.agrees_with_blank(blanked, text).unwrap_or(false);
        let blanked = quoting_macros(text);
        // Some code needs the real text of a `stringify!` to compile, say as the name of a file.
        agrees(&blanked) || blanked.strip_suffix(&[STRINGIFY]).is_some_and(agrees)
    }

    fn agrees_with_blank(&self, blanked: &[&str], text: &str) -> Result<bool> {
        let mut rustc = self.assembler.rustc.clone();
        let builder = self.setup.builder(rustc.edition);
        rustc.flags.push(format!("--extern={BLANK_CRATE}={}", builder.blank_library()?.display()));
        let modules = Reference::start(builder)?.into_levelled_ir(blanked)?;
        let (_, ir) = rustc.translate(&with_quotes_blank(text, blanked))?;
        Ok(self.compare(&Program::parse(modules.iter().map(String::as_str)), &ir).is_ok())
    }

    fn compare(&self, cargos: &Program, ir: &str) -> Result<Agreement, Difference> {
        // This graph also has what the judge's crates depend on.
        let crates = &self.setup.request.resolved.graph.crates;
        let author_of = |file: &Path| {
            let around = crates.iter().filter(|krate| file.starts_with(&krate.package.folder));
            match around.max_by_key(|krate| krate.package.folder.as_os_str().len()) {
                Some(krate) if krate.is_third_party() => Author::ThirdParty,
                Some(_) => Author::User,
                None => Author::Std,
            }
        };
        compare(cargos, &Program::parse([ir]), &author_of)
    }

    /// The user's own line, if there is one on the way.
    fn place(&self, Site { function, own }: &Site) -> String {
        match own {
            Some(own) => {
                format!("{}:{}", self.assembler.sources.show(&canonical(&own.file)), own.line)
            }
            None => format!("`{function}`"),
        }
    }

    fn other_code_at(&self, site: &Site) -> String {
        let (place, function) = (self.place(site), &site.function);
        let subject = match &site.own {
            Some(own) if own.path == *function => format!("{place}: `{function}`"),
            Some(own) => format!("{place}: `{function}`, which `{}` leads to,", own.name),
            None => place,
        };
        format!("{subject} compiles to other code than under Cargo")
    }
}
