//! Each judging is a process of its own, so that a save can stop it at any point, compiler and all.
//! It writes down which files it depends on as it learns that.

use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use crate::support::bundler::{Scratch, read_json};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::judging::Options;
use crate::run::system;
use crate::support::messages::{receive, send};
use crate::support::watchlist::{self, Watchlist};

pub const WORKER_COMMAND: &str = "internal-worker";

/// What a worker is to do.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub options: Options,
    pub task: Task,
    /// A problem's notes are shown only the first time that it is judged.
    pub shows_notes: bool,
    /// A folder that lasts as long as the watcher does.
    pub session: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Task {
    Test,
    /// Tests in silence, only to have the libraries built.
    WarmUp,
    /// Tests, and writes `submit.rs` if all is well.
    Submit {
        copy: bool,
        in_spite_of_failures: bool,
    },
    Stress,
}

/// A judging that is under way. Dropping it stops it.
pub struct Worker {
    child: Child,
    scratch: Scratch,
}

impl Worker {
    /// What it prints goes to our own output.
    pub fn start(request: &Request) -> Result<Worker> {
        let mut command = Command::new(system::own_binary()?);
        command.arg(WORKER_COMMAND).stdin(Stdio::piped());
        if request.task == Task::WarmUp {
            command.stdout(Stdio::null()).stderr(Stdio::null());
        }
        let child = system::detach(&mut command).spawn().context("cannot start judging")?;
        let mut worker = Worker { child, scratch: Scratch::new()? };
        let report = worker.report();
        send(worker.child.stdin.as_mut().expect("it is piped"), &(request, report))?;
        Ok(worker)
    }

    /// What it depends on, as far as it knows yet.
    pub fn watchlist(&self) -> Option<Watchlist> {
        read_json(&self.report())
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn report(&self) -> PathBuf {
        self.scratch.join("watchlist.json")
    }
}

impl Drop for Worker {
    /// Waiting closes its input, which is its signal to stop.
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}

/// The other side of [`Worker::start`]. From now on, this process ends when its input does.
pub fn receive_request() -> Result<Request> {
    system::bind_children();
    let (request, report) = receive(io::stdin().lock())?;
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        system::exit_with_children()
    });
    watchlist::report_to(report);
    Ok(request)
}
