//! `cp-judge contest`: a whole round in one command.

use anyhow::Result;

use super::listen;
use crate::import::Server;
use crate::judging::Options;
use crate::watch::{Mode, Request, Task, Watcher, Worker};

pub fn run(port: u16, copy: bool) -> Result<()> {
    let mut watcher = Watcher::new(Options::default(), Mode::LastSaved { copy })?;
    let server = Server::start(port)?;
    eprintln!(
        "listening on localhost:{}; click the extension's green plus, and save a solution to judge it",
        server.port
    );
    let mut warm_up = None;
    loop {
        for message in server.messages.try_iter() {
            let imported =
                watcher.workspace().and_then(|workspace| listen::import(workspace, &message));
            // The first build of proconio takes a while, which the user spends reading the statement.
            if let Some(name) =
                imported.filter(|_| warm_up.is_none() && watcher.current().is_none())
            {
                let options = watcher.options_for(&name);
                warm_up = Some(Worker::start(&Request {
                    options,
                    task: Task::WarmUp,
                    shows_notes: false,
                })?);
            }
        }
        watcher.step()?;
        warm_up.take_if(|_| watcher.is_busy());
        std::thread::sleep(watcher.rest());
    }
}
