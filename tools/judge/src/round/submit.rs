//! `submit.rs`: the bundle that is ready to paste. All that is said about it comes from its content.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::bundler::{Binary, Facts, atomic, canonical, digest, read_json};
use anstream::println;
use anyhow::{Result, ensure};
use cp_bundle::Bundle;
use serde::{Deserialize, Serialize};

use crate::project::{self, Member};
use crate::support::text;

const FILE: &str = "submit.rs";

/// The file, as the judging of one problem sees it.
pub struct SubmitFile<'a> {
    member: Member<'a>,
    path: PathBuf,
    record: PathBuf,
    /// A folder that lasts as long as `contest` is open.
    session: &'a Path,
}

/// A text that we have put there.
#[derive(Serialize, Deserialize)]
struct Written {
    digest: u64,
    problem: String,
    #[serde(default)]
    standing: Standing,
}

/// How a bundle has fared here.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Standing {
    #[default]
    Passed,
    Failed,
    /// The user wants it all the same.
    Overruled,
}

/// What is known about the code that a judging has just failed.
pub enum Failed<'a> {
    Bundle(&'a Bundle),
    DoesNotCompile,
    /// Something else went wrong before there was a bundle.
    Unknown,
}

impl<'a> SubmitFile<'a> {
    pub fn of(member: Member<'a>, session: &'a Path) -> SubmitFile<'a> {
        let path = project::root(member.workspace).join(FILE);
        // Several workspaces may share one `target` folder.
        let record =
            project::cache(member.workspace).join(format!("submit-{:x}.json", digest(&path)));
        SubmitFile { member, path, record, session }
    }

    /// Writes the bundle, to the clipboard too if `copy`, and says so.
    pub fn write(&self, bundle: &Bundle, standing: Standing, copy: bool) -> Result<()> {
        let SubmitFile { member, path, .. } = self;
        let is_source = Binary::at(member.workspace, path).is_some()
            || bundle.inputs.contains(&canonical(path));
        ensure!(
            !is_source,
            "{} is a source file of the workspace, so it is left alone",
            text::path(path)
        );
        let old = self.written();
        if old.is_none() && path.exists() && !self.holds(bundle) {
            let mut names = (1..).map(|number| path.with_file_name(format!("submit-{number}.rs")));
            let aside = names.find(|name| !name.exists()).expect("the numbers never end");
            fs::rename(path, &aside)?;
            eprintln!(
                "note: {FILE} was not as we left it, so it is kept as {}",
                text::path(&aside)
            );
        }
        self.record(bundle, standing, old)?;
        atomic::replace(path, &bundle.text)?;

        let copied = copy
            && bundle.copy_to_clipboard().inspect_err(|error| eprintln!("note: {error}")).is_ok();
        let places =
            format!("{}{}", text::path(path), if copied { " and the clipboard" } else { "" });
        let caveat =
            if standing != Standing::Passed { ", though this code failed here" } else { "" };
        let bold = anstyle::Style::new().bold();
        let Facts { size, edition, .. } = &bundle.facts;
        // The size comes first, as in "812 of 65535 bytes for codeforces".
        let (count, limit) = size.split_at(size.find(' ').unwrap_or(size.len()));
        let unit = if limit.contains(" characters") { " characters" } else { " bytes" };
        let rules = format!("{limit}, edition {edition}");
        let rules = if self.is_news(&rules)? { &rules } else { unit };
        let check = bundle.facts.checks();
        println!("{bold}{} is in {places}{caveat}{bold:#}: {count}{rules}{check}", member.name());
        Ok(())
    }

    /// Whether this `contest` has yet to say that the problem has these `rules`.
    fn is_news(&self, rules: &str) -> Result<bool> {
        let said = self.session.join(format!("rules-{:x}", digest(self.member.name())));
        let is_news = fs::read_to_string(&said).ok().as_deref() != Some(rules);
        atomic::replace(&said, rules).map(|()| is_news)
    }

    /// After a failure, says what would be pasted.
    pub fn remind(&self, failed: Failed) -> Result<()> {
        let name = self.member.name();
        if let Failed::Bundle(bundle) = failed
            && self.holds(bundle)
        {
            let bold = anstyle::Style::new().bold();
            println!("{bold}{FILE} holds this very code, which has just failed{bold:#}");
            return self.record(bundle, Standing::Failed, None);
        }
        match self.written() {
            Some(Written { problem, standing, .. }) => {
                let which = match failed {
                    _ if problem != name => "",
                    Failed::Unknown => "what was last written for ",
                    Failed::Bundle(_) | Failed::DoesNotCompile => "an earlier version of ",
                };
                let caveat = if standing != Standing::Passed { ", which failed here" } else { "" };
                println!("{FILE} still holds {which}{problem}{caveat}");
            }
            None if self.path.exists() => {
                println!("{FILE} holds something that was not written here")
            }
            None => {}
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Nothing unless the file holds this very bundle.
    pub fn standing_of(&self, bundle: &Bundle) -> Option<Standing> {
        self.written().filter(|_| self.holds(bundle)).map(|written| written.standing)
    }

    fn holds(&self, bundle: &Bundle) -> bool {
        fs::read(&self.path).is_ok_and(|there| there == bundle.text.as_bytes())
    }

    /// What the file holds now, if we wrote that.
    fn written(&self) -> Option<Written> {
        let there = digest(fs::read_to_string(&self.path).ok()?);
        read_json::<Vec<Written>>(&self.record)?.into_iter().find(|written| written.digest == there)
    }

    /// The `old` text stays on record, in case we are stopped before the file is replaced.
    fn record(&self, bundle: &Bundle, standing: Standing, old: Option<Written>) -> Result<()> {
        let new = Written { digest: digest(&bundle.text), problem: self.member.name(), standing };
        let both = Vec::from_iter([new].into_iter().chain(old));
        atomic::replace(&self.record, serde_json::to_string(&both)?)
    }
}
