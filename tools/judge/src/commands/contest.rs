//! `cp-judge contest`: a whole round in one command.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use cp_bundle::internal::modified;

use super::{listen, test};
use crate::import::Server;
use crate::project::{self, Member};
use crate::rounds::roster::Roster;
use crate::rounds::submit::Target;
use crate::rounds::{self, Order, Round, Watchlist};

pub fn run(port: u16, copy: bool) -> Result<()> {
    let mut roster = Roster::new(project::open()?);
    let mut contest = Contest::default();
    contest.enrol(&roster);
    let server = Server::start(port)?;
    eprintln!(
        "listening on localhost:{}; click the extension's green plus, and save a solution to judge it",
        server.port
    );

    let (mut round, mut warm_up): (Option<Round>, Option<Round>) = (None, None);
    let (mut current, mut depends_on): (Option<String>, _) = (None, Watchlist::default());
    let mut judged = BTreeSet::new();
    let order = |name: &str, is_repeat, submit| Order {
        options: test::Options::default().for_problem(Some(name)),
        is_repeat,
        submit,
    };
    loop {
        let started = Instant::now();
        let imported = Vec::from_iter(
            server
                .messages
                .try_iter()
                .filter_map(|message| listen::import(&roster.workspace, &message)),
        );
        // The first build of proconio takes a while, which the user spends reading the statement.
        if let Some(name) = imported.first().filter(|_| judged.is_empty() && warm_up.is_none()) {
            warm_up = Some(Round::start(&order(name, true, None), true)?);
        }
        let newly_saved = match roster.refresh() {
            Ok(is_new) => is_new.then(|| contest.enrol(&roster)).flatten(),
            Err(error) => {
                eprintln!("error: {error:#}");
                None
            }
        };
        if let Some(running) = &mut round {
            let has_ended = running.has_ended();
            depends_on = running.watchlist().unwrap_or(depends_on);
            round.take_if(|_| has_ended);
        }
        let saved = contest.saved_last().or(newly_saved);
        if let Some(name) = saved.or_else(|| current.clone().filter(|_| depends_on.has_changed())) {
            drop((round.take(), warm_up.take()));
            std::thread::sleep(rounds::SETTLE);
            let name = contest.saved_last().unwrap_or(name);
            if !judged.is_empty() {
                println!();
            }
            let is_repeat = !judged.insert(name.clone());
            round = Some(Round::start(&order(&name, is_repeat, Some(Target { copy })), false)?);
            (current, depends_on) = (Some(name), Watchlist::default());
        }
        rounds::rest(started);
    }
}

/// Every problem's own sources, to see which one the user is working on.
#[derive(Default)]
struct Contest {
    sources: BTreeMap<String, (PathBuf, Watchlist)>,
}

impl Contest {
    /// Takes up the problems that are new. Returns one that was saved before we could see it.
    fn enrol(&mut self, roster: &Roster) -> Option<String> {
        let (mut known, mut saved) = (std::mem::take(&mut self.sources), None);
        for member in Member::all(&roster.workspace) {
            let (name, source) = (member.name(), member.source());
            let entry = known.remove(&name).unwrap_or_else(|| {
                // A new problem's manifest is written last.
                if modified(source) > modified(&member.folder().join("Cargo.toml")) {
                    saved = Some(name.clone());
                }
                // A `main.rs` has its modules beside it.
                let own = source.parent().filter(|_| {
                    source.ends_with("main.rs") && source.parent() != Some(&member.folder())
                });
                let own = own.unwrap_or(source).to_owned();
                (own.clone(), Watchlist::of([own]))
            });
            self.sources.insert(name, entry);
        }
        saved
    }

    /// The newest of the problems that were saved since the last look.
    fn saved_last(&mut self) -> Option<String> {
        let saved =
            self.sources.iter_mut().filter(|(_, (path, list))| list.has_changed() && path.exists());
        let dated = saved.map(|(name, (path, list))| {
            *list = Watchlist::of([path.clone()]);
            (modified(&path.join("main.rs")).or(modified(path)), name.clone())
        });
        dated.max().map(|(_, name)| name)
    }
}
