//! `cp-judge test --watch`: each problem is judged again when something that it depends on changes.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::time::Instant;

use anyhow::Result;
use cp_bundle::Workspace;

use super::test::Options;
use crate::project;
use crate::rounds::roster::Roster;
use crate::rounds::{self, Order, Round, Watchlist};

/// `None` stands for a program that belongs to no problem.
type Name = Option<String>;

pub fn forever(options: &Options) -> Result<Infallible> {
    let mut roster = options.workspace()?.map(Roster::new);
    let mut watch =
        Watch { options, problems: BTreeMap::new(), due: Vec::new(), judged: BTreeSet::new() };
    watch.enrol(roster.as_ref().map(|roster| &roster.workspace))?;
    let mut running: Option<(Name, Round)> = None;
    loop {
        let started = Instant::now();
        if let Some(roster) = &mut roster
            && let Err(error) = roster.refresh().and_then(|is_new| {
                if is_new { watch.enrol(Some(&roster.workspace)) } else { Ok(()) }
            })
        {
            eprintln!("error: {error:#}");
        }
        if let Some((name, round)) = &mut running {
            let has_ended = round.has_ended();
            watch.problems.extend(round.watchlist().map(|list| (name.clone(), list)));
            if has_ended {
                running = None;
                if watch.due.is_empty() {
                    eprintln!("watching for changes; Ctrl-C stops");
                }
            }
        }
        if watch.look() {
            // What was saved comes first, and what it interrupts comes again after it.
            let interrupted = running.take().map(|(name, _)| name);
            let interrupted = interrupted.filter(|name| !watch.due.contains(name));
            watch.due.extend(interrupted);
            std::thread::sleep(rounds::SETTLE);
        }
        if running.is_none() && !watch.due.is_empty() {
            let name = watch.due.remove(0);
            watch.problems.insert(
                name.clone(),
                own_files(roster.as_ref().map(|roster| &roster.workspace), &name),
            );
            let order = Order {
                options: options.for_problem(name.as_deref()),
                is_repeat: !watch.judged.insert(name.clone()),
                submit: None,
            };
            running = Some((name, Round::start(&order, false)?));
        }
        rounds::rest(started);
    }
}

struct Watch<'a> {
    options: &'a Options,
    problems: BTreeMap<Name, Watchlist>,
    /// Waiting to be judged, the next one first.
    due: Vec<Name>,
    judged: BTreeSet<Name>,
}

impl Watch<'_> {
    /// Takes up the problems that are new, and forgets those that have gone.
    fn enrol(&mut self, workspace: Option<&Workspace>) -> Result<()> {
        let members = self.options.select(workspace)?;
        let names = Vec::from_iter(members.iter().map(|member| member.map(|member| member.name())));
        self.problems.retain(|name, _| names.contains(name));
        self.due.retain(|name| names.contains(name));
        for (member, name) in members.iter().zip(names) {
            if self.problems.contains_key(&name) {
                continue;
            }
            // A binary with no cases becomes a problem when it gets some.
            let helper = member.filter(|member| self.options.skips(member));
            let samples =
                helper.map(|member| project::samples_folder(member.workspace, &member.name()));
            self.problems.insert(name.clone(), Watchlist::of(samples));
            self.due.extend(helper.is_none().then_some(name));
        }
        Ok(())
    }

    /// Puts the problems that have changed at the front. Returns whether there were any.
    fn look(&mut self) -> bool {
        let mut has_changes = false;
        for (name, list) in self.problems.iter_mut().rev().filter(|(_, list)| list.has_changed()) {
            (*list, has_changes) = (Watchlist::default(), true);
            self.due.retain(|due| due != name);
            self.due.insert(0, name.clone());
        }
        has_changes
    }
}

/// What to watch if the round cannot even open the workspace.
fn own_files(workspace: Option<&Workspace>, name: &Name) -> Watchlist {
    let member = workspace
        .zip(name.as_ref())
        .and_then(|(workspace, name)| project::Member::named(workspace, name).ok());
    Watchlist::of(member.into_iter().flat_map(|member| {
        [
            member.source().to_owned(),
            member.folder().join("Cargo.toml"),
            project::root(member.workspace).join("Cargo.toml"),
        ]
    }))
}
