//! `cp-judge contest`: a whole round in one window.

use std::process::ExitCode;

use anyhow::{Context, Result};
use cp_bundle::Workspace;

use super::{add, listen, shape, stress, submit, worker};
use crate::judging;
use crate::project::import::{self, Message, Server, start};
use crate::project::{self, Clues, Member};
use crate::round::keyboard::{Key, Keyboard, Text};
use crate::round::watch::{Mode, Task, Watcher, Worker};
use crate::support::{interrupt, text};

const KEYS: &str = "keys: u submit, r judge again, b bundle anyway, a add a case, p paste the statement, \
                    s stress, Tab next problem, q quit";
const NO_PROBLEM: &str = "there is no problem yet";

#[derive(clap::Args)]
pub struct Options {
    /// The port on this machine
    #[arg(long, value_name = "N", default_value_t = listen::PORT)]
    port: u16,
    /// Put the bundle on the clipboard whenever it is written
    #[arg(long)]
    copy: bool,
    /// Start each imported problem from this template
    #[arg(long, value_name = "NAME")]
    template: Option<String>,
}

struct Contest {
    options: Options,
    watcher: Watcher,
    keyboard: Keyboard,
    warm_up: Option<Worker>,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let watcher =
        Watcher::new(judging::Options::default(), Mode::LastSaved { copy: options.copy })?;
    if let Some((workspace, template)) = watcher.workspace().zip(options.template.as_deref()) {
        import::ensure_template(workspace, template)?;
    }
    let server = Server::start(options.port)?;
    interrupt::catch()?;
    let mut contest = Contest { options, watcher, keyboard: Keyboard::open(), warm_up: None };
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
    fn import(&mut self, message: &Message) -> Result<()> {
        let template = self.options.template.as_deref();
        let imported =
            self.watcher.workspace().and_then(|it| listen::import(it, message, template));
        // The first build of proconio takes a while, which the user spends reading the statement.
        if let Some(name) =
            imported.filter(|_| self.warm_up.is_none() && self.watcher.current().is_none())
        {
            self.warm_up = Some(Worker::start(&self.watcher.request(&name, Task::WarmUp))?);
        }
        Ok(())
    }

    fn obey(&mut self, key: Key) -> Result<()> {
        let letter = match key {
            Key::Letter(letter @ ('u' | 'r' | 'b' | 'a' | 's' | 'y' | 'n' | 'p')) => letter,
            Key::Paste(page) => return self.take_statement(&page),
            Key::Tab => return self.turn_to(&self.watcher.next_problem().context(NO_PROBLEM)?),
            _ => {
                eprintln!("{KEYS}");
                return Ok(());
            }
        };
        let name = self.watcher.current_or_newest().context(NO_PROBLEM)?;
        self.watcher.stop();
        match letter {
            'u' => return self.submit(&name),
            'p' => return self.ask_for_a_statement(),
            's' => return self.watcher.start(&name, Task::Stress),
            'b' => return self.judge(&name, true),
            'a' if !self.add_case(&name)? => return Ok(()),
            'r' => worker::forget_the_largest(self.watcher.session()),
            'y' => stress::question::accept(&self.member(&name)?)?,
            'n' => stress::question::reject(&self.member(&name)?)?,
            _ => {}
        }
        self.judge(&name, false)
    }

    fn judge(&mut self, name: &str, in_spite_of_failures: bool) -> Result<()> {
        self.watcher.start(name, Task::Submit { copy: self.options.copy, in_spite_of_failures })
    }

    /// Makes it the current problem, and judges it unless nothing is written yet.
    fn turn_to(&mut self, name: &str) -> Result<()> {
        let member = self.member(name)?;
        if !start::is_untouched(&member) {
            return self.judge(name, false);
        }
        println!("{name} is waiting for your code in {}", text::path(member.source()));
        self.watcher.turn_to(name);
        Ok(())
    }

    /// Not in a worker, whose end would take the browser with it.
    fn submit(&self, name: &str) -> Result<()> {
        println!();
        let workspace = project::open()?;
        submit::send(Member::named(&workspace, name)?, self.watcher.session(), true).map(drop)
    }

    /// Returns whether the user has given one.
    fn add_case(&mut self, name: &str) -> Result<bool> {
        eprintln!("\na case for {name}: {}", add::HOW_TO_TYPE);
        let Some(text) = self.keyboard.read(Text::Case)?.filter(|text| !text.trim().is_empty())
        else {
            eprintln!("no case was added");
            return Ok(false);
        };
        add::save(&self.member(name)?, &text).map(|()| true)
    }

    fn ask_for_a_statement(&mut self) -> Result<()> {
        eprintln!("\npaste the statement. Ctrl-D or a line --- ends it, and Esc cancels.");
        match self.keyboard.read(Text::Statement)?.filter(|text| !text.trim().is_empty()) {
            Some(page) => return self.take_statement(&page),
            None => eprintln!("the shape is left as it was"),
        }
        Ok(())
    }

    fn take_statement(&mut self, page: &str) -> Result<()> {
        self.watcher.stop();
        // The paste may follow the import at once.
        self.watcher.refresh_list();
        let usual = self.watcher.current_or_newest();
        let member =
            Member::on_page(self.workspace()?, page, usual.as_deref()).context(NO_PROBLEM)?;
        let name = member.name();
        eprintln!("\nthe statement of {name}:");
        let clues = Clues::of(Some(&member), &member.problem(None)?)?;
        print!("{}", shape::work_out(Some(&member), &clues, Some(page))?.text());
        self.turn_to(&name)
    }

    fn workspace(&self) -> Result<&Workspace> {
        self.watcher.workspace().context("there is no Cargo project here")
    }

    fn member(&self, name: &str) -> Result<Member<'_>> {
        Member::named(self.workspace()?, name)
    }
}
