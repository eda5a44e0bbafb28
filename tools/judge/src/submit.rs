//! `submit.rs`: the bundle of the problem that passed last.

use std::fs;

use anstream::println;
use anyhow::{Result, ensure};
use cp_bundle::Bundle;
use cp_bundle::internal::{Binary, atomic, canonical};
use serde::{Deserialize, Serialize};

use crate::project::{self, Member};
use crate::text;

const FILE: &str = "submit.rs";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Target {
    /// Whether it goes to the clipboard too.
    pub copy: bool,
}

/// What we wrote last, to tell it from anything that the user has put there.
#[derive(Default, Serialize, Deserialize)]
struct Last {
    problem: String,
    /// The newest, and the one before, in case we were stopped in between.
    texts: Vec<String>,
}

fn last(member: &Member) -> (std::path::PathBuf, Last) {
    let record = project::cache(member.workspace).join("submit.json");
    let last = fs::read(&record).ok().and_then(|json| serde_json::from_slice(&json).ok());
    (record, last.unwrap_or_default())
}

pub fn write(member: &Member, bundle: &Bundle, target: Target) -> Result<()> {
    let path = project::root(member.workspace).join(FILE);
    let is_source =
        Binary::at(member.workspace, &path).is_some() || bundle.inputs.contains(&canonical(&path));
    ensure!(
        !is_source,
        "{} is a source file of the workspace, so it is left alone",
        text::path(&path)
    );
    let (record, last) = last(member);
    let old = last
        .texts
        .into_iter()
        .find(|ours| fs::read(&path).is_ok_and(|there| there == ours.as_bytes()));
    if old.is_none() && path.exists() {
        let names = (1..).map(|number| path.with_file_name(format!("submit-{number}.rs")));
        let aside = { names }.find(|name| !name.exists()).expect("the numbers never end");
        fs::rename(&path, &aside)?;
        eprintln!("note: {FILE} was not as we left it, so it is kept as {}", text::path(&aside));
    }
    let texts = [bundle.text.clone()].into_iter().chain(old).collect();
    atomic::replace(&record, serde_json::to_string(&Last { problem: member.name(), texts })?)?;
    atomic::replace(&path, &bundle.text)?;

    let copied = target.copy
        && bundle.copy_to_clipboard().inspect_err(|error| eprintln!("error: {error}")).is_ok();
    let bold = anstyle::Style::new().bold();
    let places = format!("{}{}", text::path(&path), if copied { " and the clipboard" } else { "" });
    let facts = bundle.summary.split(": ").nth(1).unwrap_or_default();
    println!("{bold}{} is in {places}{bold:#}: {facts}", member.name());
    bundle.warnings.iter().for_each(|warning| println!("warning: {}", text::visible(warning)));
    Ok(())
}

/// After a failure, says what would be pasted.
pub fn remind(member: &Member) {
    let (_, Last { problem, .. }) = last(member);
    if !problem.is_empty() && project::root(member.workspace).join(FILE).exists() {
        let which = if problem == member.name() { "an earlier version of " } else { "" };
        println!("{FILE} still holds {which}{problem}");
    }
}
