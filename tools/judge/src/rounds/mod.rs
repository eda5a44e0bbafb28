//! Judging again on every save, for `--watch` and `contest`.
//!
//! Each round is a process of its own, so that a save can stop it at any point, compiler and all.
//! It writes down which files it depends on as it learns that.

pub mod roster;
pub mod submit;
mod watchlist;

use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cp_bundle::internal::Scratch;
use serde::{Deserialize, Serialize};
pub use watchlist::Watchlist;

use crate::commands::test;
use crate::run::system;
use crate::wire::{receive, send};

pub const ROUND_COMMAND: &str = "internal-round";
/// One save can be several writes. A later one only starts the round again.
pub const SETTLE: Duration = Duration::from_millis(10);
const POLL: Duration = Duration::from_millis(20);

/// What a round is to do.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub options: test::Options,
    /// Whether the problem's notes have been shown.
    pub is_repeat: bool,
    pub submit: Option<submit::Target>,
}

/// A round that is under way. Dropping it stops it.
pub struct Round {
    child: Child,
    scratch: Scratch,
}

impl Round {
    /// What it prints goes to our own output, unless it `is_quiet`.
    pub fn start(order: &Order, is_quiet: bool) -> Result<Round> {
        let mut command = Command::new(system::own_binary()?);
        command.arg(ROUND_COMMAND).stdin(Stdio::piped());
        if is_quiet {
            command.stdout(Stdio::null()).stderr(Stdio::null());
        }
        let child = system::detach(&mut command).spawn().context("cannot start judging")?;
        let mut round = Round { child, scratch: Scratch::new()? };
        let report = round.report();
        send(round.child.stdin.as_mut().expect("it is piped"), &(order, report))?;
        Ok(round)
    }

    /// What it depends on, as far as it knows yet.
    pub fn watchlist(&self) -> Option<Watchlist> {
        Watchlist::read(&self.report())
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn report(&self) -> PathBuf {
        self.scratch.join("watchlist.json")
    }
}

impl Drop for Round {
    /// Waiting closes its input, which is its signal to stop.
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}

/// The other side of [`Round::start`].
pub fn serve() -> Result<bool> {
    system::bind_children();
    let (order, report): (Order, PathBuf) = receive(io::stdin().lock())?;
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        system::exit_with_children()
    });
    test::once(&order, &mut Watchlist::reporting_to(report))
}

/// Rests between two looks at the files, for longer where a look takes long.
pub fn rest(look_started: Instant) {
    std::thread::sleep((look_started.elapsed() * 5).clamp(POLL, POLL * 20));
}
