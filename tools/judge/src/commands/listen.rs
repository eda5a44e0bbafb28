//! `cp-judge listen`: problems from the Competitive Companion browser extension.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use cp_bundle::Workspace;

use crate::cases::{self, Case};
use crate::import::{Message, Scaffold, Server};
use crate::text;

pub fn run(port: u16, once: bool) -> Result<()> {
    let workspace = Workspace::open(None)?;
    let server = Server::start(port)?;
    eprintln!("listening on localhost:{}; click the extension's green plus", server.port);

    let mut received: HashMap<String, usize> = HashMap::new();
    let mut failures = 0;
    for message in server.messages {
        if let Err(error) = import(&workspace, &message) {
            eprintln!("error: {}: {error:#}", text::around(&message.name, 0));
            failures += 1;
        }
        let count = received.entry(message.batch.id).or_default();
        *count += 1;
        if once && *count >= message.batch.size {
            break;
        }
    }
    ensure!(failures == 0, "{failures} of the problems could not be imported");
    Ok(())
}

fn import(workspace: &Workspace, message: &Message) -> Result<()> {
    let details = message.details();
    let scaffolds = message
        .names()
        .filter_map(|(name, is_unique)| Some((Scaffold::new(workspace, &name).ok()?, is_unique)));
    let is_this_problem = |scaffold: &Scaffold, is_unique| is_unique || scaffold.holds(&details);
    let (scaffold, _) = { scaffolds }
        .find(|(scaffold, is_unique)| !scaffold.exists() || is_this_problem(scaffold, *is_unique))
        .context("no name is free")?;

    let is_new = !scaffold.exists();
    if is_new {
        scaffold.create(&details)?;
    }
    let mut known = cases::load(&scaffold.samples)?;
    let before = known.len();
    for test in &message.tests {
        let [input, expected] = [&test.input, &test.output]
            .map(|text| cases::clean(text).trim_end_matches('\n').to_owned() + "\n");
        if !known.iter().any(|case| case.input.split_whitespace().eq(input.split_whitespace())) {
            let case = Case { name: String::new(), input, expected };
            cases::save(&scaffold.samples, "sample", &case)?;
            known.push(case);
        }
    }
    let (file, state) =
        (text::path(&scaffold.folder.join("src/main.rs")), if is_new { "created" } else { "kept" });
    println!(
        "{state} {file}, samples added: {} ({})",
        known.len() - before,
        text::around(&message.name, 0)
    );
    details.note.iter().for_each(|note| eprintln!("note: {note}"));
    Ok(())
}
