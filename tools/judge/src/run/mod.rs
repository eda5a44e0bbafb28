//! Running programs under limits, and measuring them.
//!
//! A child's peak memory starts from its parent's, so programs are started by a small launcher:
//! this same binary, started afresh. A [`Runner`] keeps one launcher for many runs. The launcher
//! stops whatever it is running as soon as the judge is gone.

pub mod arena;
mod dialogue;
mod launcher;
pub mod program;
mod stand_in;
mod supervised;
pub mod system;
mod transcript;

use std::fmt;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
pub use dialogue::Dialogue;
pub use launcher::serve;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use stand_in::{STAND_IN_COMMAND, StandIn, stand_in};

use crate::run::program::Program;
use crate::support::messages::{receive, send};

pub const LAUNCHER_COMMAND: &str = "internal-launcher";

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    pub memory_kib: u64,
    pub stack_kib: u64,
}

impl Limits {
    /// The stack that a program gets, which the system may keep below the limit.
    pub fn real_stack_kib(self) -> u64 {
        system::stack_ceiling_kib().map_or(self.stack_kib, |most| most.min(self.stack_kib))
    }
}

/// A program with its limits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub program: Program,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    /// With the number of the signal, or on Windows of the exception.
    Crashed(i32),
    OutOfTime,
    OutOfMemory,
    OutOfOutput,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub end: End,
    /// The time on the clock or, for a program with threads, on all processors, whichever is more.
    pub time: Duration,
    pub cpu: Duration,
    pub peak_kib: u64,
    /// Its last part.
    pub stderr: String,
    pub stderr_bytes: u64,
    /// For a tester: whether it ended before the solution did.
    pub was_outlived: bool,
}

impl Run {
    /// Whether it spent its time on something other than computing.
    pub fn was_idle(&self) -> bool {
        self.cpu < self.time / 10
    }
}

/// What the launcher is asked to do.
#[derive(Serialize, Deserialize)]
enum Order {
    Run {
        job: Job,
        input: Option<PathBuf>,
        output: PathBuf,
        max_output: u64,
        stand_in: Option<StandIn>,
    },
    Converse {
        jobs: [Job; 2],
        accepting: i32,
    },
}

pub struct Runner {
    launcher: Child,
    replies: BufReader<ChildStdout>,
}

impl Runner {
    pub fn start() -> Result<Runner> {
        let mut command = Command::new(system::own_binary()?);
        command.arg(LAUNCHER_COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut launcher =
            system::detach(&mut command).spawn().context("cannot start the launcher")?;
        let replies = BufReader::new(launcher.stdout.take().expect("it is piped"));
        Ok(Runner { launcher, replies })
    }

    /// Runs `job` on the file `input`, and writes up to `max_output` bytes to the file `output`.
    pub fn run(
        &mut self,
        job: Job,
        input: Option<&Path>,
        output: &Path,
        max_output: u64,
    ) -> Result<Run> {
        let (input, output) = (input.map(Path::to_owned), output.to_owned());
        self.ask(&Order::Run { job, input, output, max_output, stand_in: None })
    }

    /// The same for a tester. Some do not wait for the solution's end, but the judge does, so we do too.
    pub fn run_tester(
        &mut self,
        job: Job,
        input: &Path,
        output: &Path,
        max_output: u64,
        stand_in: &StandIn,
    ) -> Result<Run> {
        let (input, output, stand_in) =
            (Some(input.to_owned()), output.to_owned(), Some(stand_in.clone()));
        self.ask(&Order::Run { job, input, output, max_output, stand_in })
    }

    /// Runs a solution and an interactor together. The interactor accepts with the status `accepting`.
    pub fn converse(&mut self, jobs: [Job; 2], accepting: i32) -> Result<Dialogue> {
        self.ask(&Order::Converse { jobs, accepting })
    }

    fn ask<T: DeserializeOwned>(&mut self, order: &Order) -> Result<T> {
        let orders = self.launcher.stdin.as_mut().expect("it is piped");
        let reply: Result<T, String> = send(orders, order)
            .and_then(|()| receive(&mut self.replies))
            .context("the launcher died")?;
        reply.map_err(|error| anyhow!(error))
    }
}

impl Drop for Runner {
    /// Waiting closes the launcher's input, which is its signal to end.
    fn drop(&mut self) {
        let _ = self.launcher.wait();
    }
}

impl End {
    pub fn is_stack_overflow(self) -> bool {
        matches!(self, End::Crashed(code) if system::is_stack_overflow(code))
    }

    pub fn is_bad_access(self) -> bool {
        matches!(self, End::Crashed(code) if system::is_bad_access(code))
    }
}

impl fmt::Display for End {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            End::Exited(status) => write!(out, "exit status {status}"),
            End::Crashed(code) => out.write_str(&system::crash_name(code)),
            End::OutOfTime => out.write_str("out of time"),
            End::OutOfMemory => out.write_str("out of memory"),
            End::OutOfOutput => out.write_str("too much output"),
        }
    }
}
