//! The small process between the judge and the programs.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result};

use super::supervised::{self, LINGER, Supervised, in_background};
use super::{End, Job, Order, Run, StandIn, dialogue};
use crate::support::messages::{receive, send};

/// Carries out the orders on standard input, and answers each on standard output.
pub fn serve() -> Result<()> {
    let (sender, orders) = mpsc::channel();
    thread::spawn(move || {
        while let Ok(order) = receive(io::stdin().lock()) {
            let _ = sender.send(order);
        }
        supervised::abandon_all();
    });
    for order in orders {
        let worded = |error: anyhow::Error| format!("{error:#}");
        let sent = match order {
            Order::Run { job, input, output, max_output, stand_in } => {
                let reply = run(&job, input.as_deref(), &output, max_output, stand_in.as_ref());
                send(io::stdout(), &reply.map_err(worded))
            }
            Order::Converse { jobs, accepting } => {
                send(io::stdout(), &dialogue::converse(&jobs, accepting).map_err(worded))
            }
        };
        // The judge has gone, and nobody is left to tell.
        if sent.is_err() {
            break;
        }
    }
    Ok(())
}

fn run(
    job: &Job,
    input: Option<&Path>,
    output: &Path,
    max_output: u64,
    stand_in: Option<&StandIn>,
) -> Result<Run> {
    let unwritable = || format!("cannot write {}", output.display());
    let mut file = File::create(output).with_context(unwritable)?;
    // Judges give the input as a file, which some solutions map into memory.
    let input = input.map_or(Ok(Stdio::null()), |path| File::open(path).map(Stdio::from))?;
    let (exited, exit) = mpsc::channel();
    let streams = [input, Stdio::piped(), Stdio::piped()];
    let (program, child) = Supervised::start(job, streams, move |last| exited.send(last))?;
    let (stopper, stdout) = (program.stopper(), child.stdout.expect("it is piped"));
    let copied = in_background(move || {
        let mut limited = stdout.take(max_output + 1);
        let count = io::copy(&mut limited, &mut file);
        if !count.as_ref().is_ok_and(|&count| count <= max_output) {
            stopper.stop();
        }
        count
    });
    let run = program.run_out(&exit, || stand_in.is_some_and(StandIn::is_running))?;
    let lingering = "the program left a process behind that keeps its output open";
    let count = copied.recv_timeout(LINGER).ok().context(lingering)?.with_context(unwritable)?;

    Ok(if count > max_output { Run { end: End::OutOfOutput, ..run } } else { run })
}
