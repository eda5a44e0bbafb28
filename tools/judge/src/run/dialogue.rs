//! A solution and an interactor, each reading what the other writes.
//!
//! All that they say passes through us. That gives the transcript, and it tells who ended first: a
//! program sees the end of its input only once we have seen the other one exit.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::process::{ChildStdin, ChildStdout, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::supervised::{LINGER, POLL, Supervised, in_background};
use super::{End, Job, Run, system};

const SOLUTION: usize = 0;
const INTERACTOR: usize = 1;
const MARKS: [&[u8]; 2] = [b"> ", b"< "];
const KEPT_BYTES: usize = 8 << 10;
/// The time on the clock is mostly the interactor's and the system's, so it may be this many limits.
const CLOCK_LIMITS: u32 = 5;
/// An interactor may say "wrong" and exit, and the solution crash on that word a moment sooner. It
/// gets this long to show that it was leaving anyway.
const GRACE: Duration = Duration::from_millis(400);

#[derive(Serialize, Deserialize)]
pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    pub interactor_ended_first: bool,
    /// Its last part, with `>` before the solution's lines and `<` before the interactor's.
    pub transcript: String,
}

#[derive(Default)]
struct Transcript {
    bytes: VecDeque<u8>,
    last_speaker: Option<usize>,
    messages: u64,
    is_cut: bool,
}

impl Transcript {
    fn add(&mut self, speaker: usize, said: &[u8]) {
        for line in
            said[said.len().saturating_sub(KEPT_BYTES)..].split_inclusive(|&byte| byte == b'\n')
        {
            let is_open = self.bytes.back().is_some_and(|&last| last != b'\n');
            if !is_open || self.last_speaker != Some(speaker) {
                self.bytes.extend(is_open.then_some(b'\n'));
                self.bytes.extend(MARKS[speaker]);
            }
            self.bytes.extend(line);
            self.last_speaker = Some(speaker);
        }
        self.is_cut |= self.bytes.len() > KEPT_BYTES;
        self.bytes.drain(..self.bytes.len().saturating_sub(KEPT_BYTES));
        self.messages += 1;
    }

    fn text(&mut self) -> String {
        let text = String::from_utf8_lossy(self.bytes.make_contiguous());
        if self.is_cut { format!("…{text}") } else { text.into_owned() }
    }
}

/// Passes on what `speaker` says. It closes the listener's input only when `release` is dropped.
fn relay(
    speaker: usize,
    mut from: ChildStdout,
    mut to: ChildStdin,
    transcript: &Mutex<Transcript>,
    release: &mpsc::Receiver<()>,
) {
    let mut buffer = vec![0; 64 << 10];
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        transcript.lock().expect("no holder panics").add(speaker, &buffer[..count]);
        // If the listener has gone we read on, so that the speaker does not die of a broken pipe.
        let _ = to.write_all(&buffer[..count]);
    }
    let _ = release.recv();
}

/// `jobs` are the solution and the interactor, which accepts by exiting with `accepting`.
pub fn converse(jobs: &[Job; 2], accepting: i32) -> Result<Dialogue> {
    let (exited, exits) = mpsc::channel();
    let start = |side: usize| {
        let exited = exited.clone();
        Supervised::start(&jobs[side], Stdio::piped(), move |exit| exited.send((side, exit)))
    };
    let (mut interactor, to_interactor, from_interactor) =
        start(INTERACTOR).context("the interactor failed")?;
    let (solution, to_solution, from_solution) =
        start(SOLUTION).inspect_err(|_| interactor.stop(End::OutOfTime))?;
    let mut programs = [solution, interactor];

    let transcript = Arc::new(Mutex::new(Transcript::default()));
    let (mut holds, mut relays) = (Vec::new(), Vec::new());
    for (speaker, from, to) in
        [(SOLUTION, from_solution, to_interactor), (INTERACTOR, from_interactor, to_solution)]
    {
        let ((hold, release), transcript) = (mpsc::channel(), Arc::clone(&transcript));
        holds.push(Some(hold));
        relays.push(in_background(move || {
            relay(speaker, from, to.expect("it is piped"), &transcript, &release)
        }));
    }
    let heard = || transcript.lock().expect("no holder panics");

    let limit = jobs[SOLUTION].limits.time;
    let (mut ends, mut interactor_ended_first) = ([None, None], false);
    let (mut activity, mut quiet_since, mut grace_ends) =
        (Default::default(), Instant::now(), None);
    let [solution, interactor] = loop {
        if let Ok((side, exit)) = exits.recv_timeout(POLL) {
            let exit = exit?;
            ends[side] = Some(exit);
            programs[side].stopper().stop();
            if side == INTERACTOR {
                interactor_ended_first = holds[SOLUTION].is_some();
                if exit.end != End::Exited(accepting) && ends[SOLUTION].is_none() {
                    programs[SOLUTION].stopper().stop();
                }
                holds[INTERACTOR] = None;
            } else {
                let may_be_an_echo = exit.end != End::Exited(0)
                    && !programs[SOLUTION].was_stopped()
                    && heard().last_speaker == Some(INTERACTOR);
                grace_ends =
                    Some(Instant::now() + if may_be_an_echo { GRACE } else { Duration::ZERO });
            }
        }
        if let [Some(solution), Some(interactor)] = ends {
            break [solution, interactor];
        }
        if grace_ends.is_some_and(|end| Instant::now() >= end) {
            holds[SOLUTION] = None;
        }
        let [ours, theirs] = [SOLUTION, INTERACTOR].map(|side| {
            if ends[side].is_none() { programs[side].check_memory().cpu } else { Duration::ZERO }
        });
        // While the interactor thinks, the solution is not to blame for the silence.
        if std::mem::replace(&mut activity, (heard().messages, theirs)) != activity {
            quiet_since = Instant::now();
        }
        let elapsed = programs[SOLUTION].elapsed();
        let is_overdue = elapsed > limit * CLOCK_LIMITS;
        if let Some(ended) = grace_ends {
            if ended.elapsed() > jobs[INTERACTOR].limits.time {
                programs[INTERACTOR].stop(End::OutOfTime);
            }
        } else if is_overdue && theirs > elapsed * 9 / 10 {
            programs[INTERACTOR].stop(End::OutOfTime);
        } else if ours > limit || quiet_since.elapsed() > limit || is_overdue {
            programs[SOLUTION].stop(End::OutOfTime);
        }
    };
    drop(holds);
    system::stop_strays();
    for relay in relays {
        let _ = relay.recv_timeout(LINGER);
    }
    let [ours, theirs] = programs;
    let mut solution = ours.finish(solution);
    if solution.end != End::OutOfTime {
        solution.time = solution.cpu;
    }
    Ok(Dialogue {
        solution,
        interactor: theirs.finish(interactor),
        interactor_ended_first,
        transcript: heard().text(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transcript_marks_each_line_and_keeps_only_the_end() {
        let mut transcript = Transcript::default();
        for (speaker, said) in [(SOLUTION, "? "), (SOLUTION, "5\n? 6"), (INTERACTOR, "no\nno\n")] {
            transcript.add(speaker, said.as_bytes());
        }
        assert_eq!(transcript.text(), "> ? 5\n> ? 6\n< no\n< no\n");
        (0..10_000).for_each(|_| transcript.add(SOLUTION, b"again\n"));
        assert!(transcript.bytes.len() == KEPT_BYTES && transcript.text().ends_with("> again\n"));
    }
}
