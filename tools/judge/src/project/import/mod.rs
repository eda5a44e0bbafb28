//! Starting workspaces and problems.

mod companion;
pub mod helpers;
mod init;
mod resend;
mod scaffold;
mod server;
pub mod start;
mod template;

use std::path::PathBuf;

use anyhow::{Context, Result};
pub use companion::Message;
use cp_bundle::Workspace;
pub use init::init;
pub use scaffold::{Details, Scaffold};
pub use server::Server;

use super::Clues;
use crate::subject::cases;
use crate::verdict::problem::interactor_advice;

/// What came of one message from the browser.
pub struct Imported {
    pub name: String,
    pub source: PathBuf,
    pub is_new: bool,
    /// The number of new samples.
    pub added: usize,
    /// What was corrected, or left as the user has it.
    pub changes: Vec<String>,
    pub note: Option<String>,
}

/// Fails if there is no such template.
pub fn ensure_template(workspace: &Workspace, name: &str) -> Result<()> {
    template::Template::named(super::root(workspace), name).map(drop)
}

pub fn import(
    workspace: &Workspace,
    message: &Message,
    template: Option<&str>,
) -> Result<Imported> {
    let details = message.details();
    let mut scaffolds = message
        .names()
        .filter_map(|(name, is_unique)| Some((Scaffold::new(workspace, &name).ok()?, is_unique)));
    let (scaffold, _) = scaffolds
        .find(|(scaffold, is_unique)| !scaffold.exists() || *is_unique || scaffold.holds(&details))
        .context("no name is free")?;
    let is_new = !scaffold.exists();
    // The sample of an interactive problem is a dialogue, and no input for anything.
    let tests = if details.is_interactive { &[][..] } else { &message.tests };
    if is_new {
        let clues =
            Clues::of_samples(tests.iter().map(|test| cases::clean(test.input.clone())).collect());
        scaffold.create(
            template.filter(|_| !details.is_interactive),
            &details,
            clues.shape().as_ref(),
        )?;
    }
    let (added, changes) = resend::merge(&scaffold, &details, tests)?;
    let mut note =
        details.is_interactive.then(|| interactor_advice(&scaffold.name)).or(details.note);
    if message.seems_interactive() {
        let guess = "it came with no samples, so it is taken for interactive; if it is not, remove \
                     `interactive = true` from its Cargo.toml";
        note = note.map(|advice| format!("{guess}. Otherwise, {advice}"));
    }
    Ok(Imported { source: scaffold.source(), name: scaffold.name, is_new, added, changes, note })
}
