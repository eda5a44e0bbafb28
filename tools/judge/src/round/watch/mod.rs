//! Judging again on every save: the one loop behind `--watch` and `contest`.

mod focus;
mod problems;

mod worker;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::support::bundler::{Scratch, modified};
use crate::support::snapshot::{Scope, Snapshot};
use anyhow::Result;
use cp_bundle::Workspace;
use focus::Focus;
use problems::ProblemList;

pub use worker::{Request, Task, WORKER_COMMAND, Worker, receive_request};

use crate::judging::{Options, Subject};
use crate::project::Member;
use crate::support::watchlist::Watchlist;

/// One save can be several writes. A later one only starts the judging again.
const SETTLE: Duration = Duration::from_millis(10);

#[derive(Clone, Copy)]
pub enum Mode {
    /// `--watch`: every problem is judged at the start, and whenever it changes.
    EveryProblem,
    /// `contest`: only the problem that was saved last is.
    LastSaved { copy: bool },
}

pub struct Watcher {
    options: Options,
    mode: Mode,
    session: Scratch,
    /// A bare program may have none.
    list: Option<ProblemList>,
    entries: BTreeMap<String, Entry>,
    /// Waiting to be judged, the next one first.
    due: Vec<String>,
    running: Option<(String, Worker)>,
    /// The problems whose notes have been shown.
    judged: BTreeSet<String>,
    focus: Focus,
    /// Looking at all problems costs more than looking at the current one, so each has its pace.
    at_current: Pace,
    at_all: Pace,
}

/// What is watched for one problem.
struct Entry {
    /// The folder or file of its own sources. A bare program has none.
    home: Option<PathBuf>,
    own: Snapshot,
    /// All that its last verdict depends on.
    depends_on: Watchlist,
}

impl Watcher {
    pub fn new(options: Options, mode: Mode) -> Result<Watcher> {
        let list = options.workspace()?.map(ProblemList::new);
        let mut watcher = Watcher {
            options,
            mode,
            session: Scratch::new()?,
            list,
            entries: BTreeMap::new(),
            due: Vec::new(),
            running: None,
            judged: BTreeSet::new(),
            focus: Focus::default(),
            at_current: Pace::new(),
            at_all: Pace::new(),
        };
        watcher.update_entries(SystemTime::now())?;
        Ok(watcher)
    }

    pub fn workspace(&self) -> Option<&Workspace> {
        self.list.as_ref().map(|list| &list.workspace)
    }

    /// The problem that was judged last.
    pub fn current(&self) -> Option<&str> {
        self.focus.current().filter(|name| self.entries.contains_key(*name))
    }

    /// Before anything is judged, a key means the problem that was edited last.
    pub fn current_or_newest(&self) -> Option<String> {
        let newest = || {
            let members = Member::all(self.workspace()?);
            members.iter().max_by_key(|member| modified(member.source())).map(Member::name)
        };
        self.current().map(str::to_owned).or_else(newest)
    }

    /// The one after the current, by name. The first follows the last.
    pub fn next_problem(&self) -> Option<String> {
        let later = self.entries.keys().find(|name| Some(name.as_str()) > self.current());
        later.or(self.entries.keys().next()).cloned()
    }

    /// Makes it the current problem without judging it, also if we have just written its source.
    pub fn turn_to(&mut self, name: &str) {
        (self.running, self.due) = (None, Vec::new());
        if let Some(entry) = self.entries.get_mut(name) {
            entry.own.renew();
            entry.depends_on = Watchlist::default();
        }
        self.focus.set(name);
    }

    /// A folder that lasts as long as this does.
    pub fn session(&self) -> &Path {
        self.session.path()
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some() || !self.due.is_empty()
    }

    /// How long the caller may rest before the next [`Watcher::step`].
    pub fn rest(&self) -> Duration {
        if self.is_busy() { Pace::QUICKEST } else { self.at_current.left().min(self.at_all.left()) }
    }

    /// Looks at the files, and starts or stops judging. Returns whether all judging has just ended.
    pub fn step(&mut self) -> Result<bool> {
        let was_busy = self.is_busy();
        self.collect_from_worker();
        if self.at_all.left().is_zero() {
            self.refresh_list();
        }
        if self.look_for_changes() {
            self.interrupt();
            std::thread::sleep(SETTLE);
            self.look_for_saves();
        }
        if self.running.is_none() && !self.due.is_empty() {
            let name = self.due.remove(0);
            let task = match self.mode {
                Mode::EveryProblem => Task::Test,
                Mode::LastSaved { copy } => Task::Submit { copy, in_spite_of_failures: false },
            };
            self.start(&name, task)?;
        }
        Ok(was_busy && !self.is_busy())
    }

    /// Stops whatever is running, and does `task` for the problem `name`.
    pub fn start(&mut self, name: &str, task: Task) -> Result<()> {
        self.running = None;
        if matches!(self.mode, Mode::LastSaved { .. }) && !self.judged.is_empty() {
            println!();
        }
        let shows_notes = self.judged.insert(name.to_owned());
        let request = Request { shows_notes, ..self.request(name, task) };
        self.running = Some((name.to_owned(), Worker::start(&request)?));
        if let Some(entry) = self.entries.get_mut(name) {
            entry.depends_on = Watchlist::default();
        }
        self.focus.set(name);
        Ok(())
    }

    pub fn stop(&mut self) {
        self.collect_from_worker();
        self.running = None;
    }

    pub fn request(&self, name: &str, task: Task) -> Request {
        let is_bare_program = self.entries.get(name).is_some_and(|entry| entry.home.is_none());
        let options = self.options.for_problem((!is_bare_program).then_some(name));
        Request { options, task, shows_notes: false, session: self.session.path().to_owned() }
    }

    fn collect_from_worker(&mut self) {
        let Some((name, worker)) = &mut self.running else { return };
        let has_ended = worker.has_ended();
        if let Some((entry, list)) = self.entries.get_mut(name).zip(worker.watchlist()) {
            entry.depends_on = list;
        }
        self.running.take_if(|_| has_ended);
    }

    /// What was saved comes first. Under `--watch`, what it interrupts comes again after it.
    fn interrupt(&mut self) {
        let interrupted = self.running.take().map(|(name, _)| name);
        if let (Mode::EveryProblem, Some(name)) = (self.mode, interrupted)
            && !self.due.contains(&name)
        {
            self.due.push(name);
        }
    }

    fn make_due(&mut self, name: &str) {
        match self.mode {
            Mode::EveryProblem => self.due.retain(|due| due != name),
            Mode::LastSaved { .. } => self.due.clear(),
        }
        self.due.insert(0, name.to_owned());
        if let Some(entry) = self.entries.get_mut(name) {
            entry.depends_on = Watchlist::default();
        }
    }

    /// Returns whether a problem has become due.
    fn look_for_changes(&mut self) -> bool {
        let started = Instant::now();
        let current = self.current().map(str::to_owned);
        let stale = current.filter(|name| self.entries[name].depends_on.has_changed());
        self.at_current.note_look(started);
        stale.iter().for_each(|name| self.make_due(name));
        let is_time = stale.is_some() || self.at_all.left().is_zero();
        (is_time && self.look_for_saves()) || stale.is_some()
    }

    /// Looks at every problem. Returns whether one has become due.
    fn look_for_saves(&mut self) -> bool {
        let (started, mut saves) = (Instant::now(), Vec::new());
        for (name, entry) in &mut self.entries {
            let is_stale =
                matches!(self.mode, Mode::EveryProblem) && entry.depends_on.has_changed();
            let saved_at = entry.own.renew().or(is_stale.then(SystemTime::now));
            saves.extend(saved_at.map(|time| (time, name.clone())));
        }
        self.at_all.note_look(started);
        self.take_up(saves)
    }

    fn take_up(&mut self, mut saves: Vec<(SystemTime, String)>) -> bool {
        saves.sort();
        let names = match self.mode {
            Mode::EveryProblem => Vec::from_iter(saves.into_iter().rev().map(|(_, name)| name)),
            Mode::LastSaved { .. } => Vec::from_iter(self.focus.choose(&saves)),
        };
        names.iter().for_each(|name| self.make_due(name));
        !names.is_empty()
    }

    pub fn refresh_list(&mut self) {
        let Some(list) = &mut self.list else { return };
        let (last_opened, was_broken) = (list.opened_at, list.is_broken());
        match list
            .refresh()
            .and_then(|is_new| is_new.then(|| self.update_entries(last_opened)).transpose())
        {
            Err(error) => eprintln!("error: {error:#}"),
            // A judging that could not open the workspace has not said what it depends on.
            Ok(Some(())) if was_broken && self.due.is_empty() => {
                let current = self.current().map(str::to_owned);
                if let Some(name) =
                    current.filter(|name| self.entries[name].depends_on.certain.is_empty())
                {
                    self.make_due(&name);
                }
            }
            Ok(_) => {}
        }
    }

    /// Takes up the problems that are new or have moved, and forgets those that have gone.
    fn update_entries(&mut self, last_opened: SystemTime) -> Result<()> {
        let workspace = self.list.as_ref().map(|list| &list.workspace);
        let (helpers, subjects) = match (self.mode, workspace) {
            (Mode::LastSaved { .. }, Some(workspace)) => {
                (Vec::new(), Member::all(workspace).into_iter().map(Subject::Problem).collect())
            }
            _ => self.options.select(workspace)?,
        };
        let (mut known, mut saves) = (std::mem::take(&mut self.entries), Vec::new());
        let helpers = helpers.into_iter().map(|member| (Subject::Problem(member), true));
        for (subject, is_helper) in subjects.into_iter().map(|one| (one, false)).chain(helpers) {
            let (name, member) = (subject.name(), subject.member());
            let home = member.map(|member| member.own_sources());
            let entry =
                known.remove(&name).filter(|entry| entry.home == home).unwrap_or_else(|| {
                    match (self.mode, member) {
                        // A binary with no cases becomes a problem when it gets some.
                        (_, Some(helper)) if is_helper => return Entry::waiting_for_cases(helper),
                        (Mode::EveryProblem, _) => self.due.push(name.clone()),
                        (_, member) => {
                            saves.extend(unseen_save(member, last_opened).zip(Some(name.clone())))
                        }
                    }
                    let own = Snapshot::of(Scope::Sources, home.clone());
                    Entry { home, own, depends_on: Watchlist::default() }
                });
            self.entries.insert(name, entry);
        }
        self.due.retain(|name| self.entries.contains_key(name));
        if self.take_up(saves) {
            self.interrupt();
        }
        Ok(())
    }
}

impl Entry {
    fn waiting_for_cases(member: Member) -> Entry {
        let certain = Snapshot::of(Scope::Everything, [member.samples_folder()]);
        let depends_on = Watchlist { certain, ..Watchlist::default() };
        Entry { home: Some(member.own_sources()), own: Snapshot::default(), depends_on }
    }
}

/// When a new problem's source was saved, if that was before we could see it. An import writes the
/// manifest last, so a template that nobody has touched does not count.
fn unseen_save(member: Option<Member>, last_opened: SystemTime) -> Option<SystemTime> {
    let member = member?;
    modified(member.source())
        .filter(|&time| time > last_opened && Some(time) > modified(&member.manifest()))
}

/// When to look next, so that looking takes a small share of a core however much there is to see.
struct Pace {
    next: Instant,
    /// The least time that a recent look has taken. A busy machine makes others seem dearer.
    cost: Duration,
}

impl Pace {
    const QUICKEST: Duration = Duration::from_millis(20);
    const SLOWEST: Duration = Duration::from_secs(2);
    const REST_FOR_EACH_LOOK: u32 = 250;

    fn new() -> Pace {
        Pace { next: Instant::now(), cost: Duration::MAX / 4 }
    }

    fn left(&self) -> Duration {
        self.next.saturating_duration_since(Instant::now())
    }

    fn note_look(&mut self, started: Instant) {
        self.cost = started.elapsed().min(self.cost * 2);
        let rest = self.cost * Self::REST_FOR_EACH_LOOK;
        self.next = Instant::now() + rest.clamp(Self::QUICKEST * 2, Self::SLOWEST);
    }
}
