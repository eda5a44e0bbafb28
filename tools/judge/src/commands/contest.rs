//! `cp-judge contest`: a whole round in one window.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::{add, listen, shape, stress};
use crate::judging::Options;
use crate::project::import::Server;
use crate::project::{Clues, Member};
use crate::round::keyboard::{Key, Keyboard, Text};
use crate::round::watch::{Mode, Task, Watcher, Worker};
use crate::support::interrupt;

const KEYS: &str =
    "keys: r judge again, b bundle anyway, a add a case, p paste the statement, s stress, q quit";

struct Contest {
    watcher: Watcher,
    keyboard: Keyboard,
    copy: bool,
    warm_up: Option<Worker>,
}

pub fn run(port: u16, copy: bool) -> Result<ExitCode> {
    let watcher = Watcher::new(Options::default(), Mode::LastSaved { copy })?;
    let server = Server::start(port)?;
    interrupt::catch()?;
    let mut contest = Contest { watcher, keyboard: Keyboard::open(), copy, warm_up: None };
    eprintln!(
        "listening on localhost:{}; click the extension's green plus, and save a solution to judge it\n{KEYS}",
        server.port
    );
    while !interrupt::has_come() {
        for message in server.messages.try_iter() {
            contest.import(&message)?;
        }
        contest.watcher.step()?;
        contest.warm_up.take_if(|_| contest.watcher.is_busy());
        match contest.keyboard.next_key(contest.watcher.rest()) {
            Some(Key::Letter('q')) => return Ok(ExitCode::SUCCESS),
            Some(key) => contest.obey(key).unwrap_or_else(|error| eprintln!("error: {error:#}")),
            None => {}
        }
    }
    Ok(interrupt::status())
}

impl Contest {
    fn import(&mut self, message: &crate::project::import::Message) -> Result<()> {
        let imported =
            self.watcher.workspace().and_then(|workspace| listen::import(workspace, message));
        // The first build of proconio takes a while, which the user spends reading the statement.
        if let Some(name) =
            imported.filter(|_| self.warm_up.is_none() && self.watcher.current().is_none())
        {
            self.warm_up = Some(Worker::start(&self.watcher.request(&name, Task::WarmUp))?);
        }
        Ok(())
    }

    fn obey(&mut self, key: Key) -> Result<()> {
        let Key::Letter(letter @ ('r' | 'b' | 'a' | 's' | 'y' | 'n' | 'p')) = key else {
            eprintln!("{KEYS}");
            return Ok(());
        };
        let name = self.watcher.current_or_newest().context("there is no problem yet")?;
        let submit = |in_spite_of_failures| Task::Submit { copy: self.copy, in_spite_of_failures };
        let task = match letter {
            'b' => submit(true),
            's' => Task::Stress,
            _ => submit(false),
        };
        if letter == 'a' && !self.add_case(&name)? {
            return Ok(());
        }
        if letter == 'p' && !self.take_statement(&name)? {
            return Ok(());
        }
        if letter == 'y' {
            self.watcher.stop();
            stress::question::accept(&self.member(&name)?)?;
        }
        if letter == 'n' {
            self.watcher.stop();
            stress::question::reject(&self.member(&name)?)?;
        }
        self.watcher.start(&name, task)
    }

    /// Returns whether the user has given one.
    fn add_case(&mut self, name: &str) -> Result<bool> {
        self.watcher.stop();
        eprintln!(
            "\na case for {name}: paste the input, then a line --- and the answer, if you know it.\n\
             An empty line after that ends it, and so does Ctrl-D. Esc cancels."
        );
        let Some(text) = self.keyboard.read(Text::Case)?.filter(|text| !text.trim().is_empty())
        else {
            eprintln!("no case was added");
            return Ok(false);
        };
        add::save(&self.member(name)?, &text).map(|()| true)
    }

    /// Returns whether the user has given one.
    fn take_statement(&mut self, name: &str) -> Result<bool> {
        self.watcher.stop();
        eprintln!(
            "\npaste the statement of {name}. Ctrl-D or a line --- ends it, and Esc cancels."
        );
        let Some(text) =
            self.keyboard.read(Text::Statement)?.filter(|text| !text.trim().is_empty())
        else {
            eprintln!("the shape is left as it was");
            return Ok(false);
        };
        let member = self.member(name)?;
        let clues = Clues::of(Some(&member), &member.problem(None)?)?;
        print!("{}", shape::work_out(Some(&member), &clues, Some(&text))?.text());
        Ok(true)
    }

    fn member(&self, name: &str) -> Result<Member<'_>> {
        Member::named(self.watcher.workspace().context("there is no Cargo project here")?, name)
    }
}
