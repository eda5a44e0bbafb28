//! The process in which `--watch` and `contest` judge a problem.

use anyhow::Result;

use super::test;
use crate::judging::{Judging, Options};
use crate::project;
use crate::report::{Tally, Terminal};
use crate::submit;
use crate::watch::{Request, Task, receive_request};
use crate::watchlist::Watchlist;

pub fn run() -> Result<bool> {
    let (Request { options, task, shows_notes }, mut watched) = receive_request()?;
    match task {
        Task::Test | Task::WarmUp => test::once(&options, shows_notes, &mut watched),
        Task::Submit { copy, .. } => submit(&options, shows_notes, copy, &mut watched),
    }
}

fn submit(
    options: &Options,
    shows_notes: bool,
    copy: bool,
    watched: &mut Watchlist,
) -> Result<bool> {
    let workspace = project::open()?;
    let reporter = &mut Terminal::new(false, shows_notes);
    let mut judging = Judging {
        options,
        workspace: Some(&workspace),
        reporter,
        watched,
        tally: Tally::default(),
    };
    let prepared = judging.judge_all()?;
    let member = project::Member::named(&workspace, &options.problems[0])?;
    let is_current =
        |bundle: &&cp_bundle::Bundle| !judging.tally.has_failures() && bundle.seen.are_unchanged();
    match prepared.as_ref().and_then(|prepared| prepared.solution.bundle()).filter(is_current) {
        Some(bundle) => submit::write(&member, bundle, submit::Target { copy })?,
        None => submit::remind(&member),
    }
    Ok(!judging.tally.has_failures())
}
