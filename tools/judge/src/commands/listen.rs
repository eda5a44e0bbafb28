//! `cp-judge listen`: problems from the Competitive Companion browser extension.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use cp_bundle::Workspace;

use crate::project;
use crate::project::import::{self, Message, Server};
use crate::support::text;

/// One of the ports that Competitive Companion sends to.
pub const PORT: u16 = 10043;

pub fn run(port: u16, once: bool) -> Result<()> {
    let workspace = project::open()?;
    let server = Server::start(port)?;
    eprintln!("listening on localhost:{}; click the extension's green plus", server.port);

    let mut received: HashMap<String, usize> = HashMap::new();
    let mut failures = 0;
    for message in server.messages {
        failures += usize::from(import(&workspace, &message, None).is_none());
        let count = received.entry(message.batch.id).or_default();
        *count += 1;
        if once && *count >= message.batch.size {
            break;
        }
    }
    ensure!(failures == 0, "{failures} of the problems could not be imported");
    Ok(())
}

/// Says how it went. Returns the problem's name, unless it failed.
pub fn import(workspace: &Workspace, message: &Message, template: Option<&str>) -> Option<String> {
    let title = text::around(&message.name, 0);
    let done = import::import(workspace, message, template)
        .inspect_err(|error| eprintln!("error: {title}: {error:#}"))
        .ok()?;
    let state = if done.is_new { "created" } else { "kept" };
    println!("{state} {}, samples added: {} ({title})", text::path(&done.source), done.added);
    done.changes.iter().for_each(|change| println!("    {change}"));
    done.note.iter().for_each(|note| eprintln!("note: {note}"));
    Some(done.name)
}
