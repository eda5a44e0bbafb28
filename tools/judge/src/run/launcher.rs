//! The small process between the judge and the program.

use std::io::{self, BufReader, Read, Seek};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cp_kit::protocol::{receive, send};

use super::{End, Limits, Order, Receipt, system};

const POLL: Duration = Duration::from_millis(10);

/// Takes one order from standard input, which is a socket, and answers on it.
pub fn launch() -> Result<()> {
    let control = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let receipt: Receipt = carry_out(control.try_clone()?).map_err(|error| format!("{error:#}"));
    Ok(send(control, &receipt)?)
}

fn carry_out(control: UnixStream) -> Result<(End, Duration, u64)> {
    let mut orders = BufReader::new(&control);
    let Order { words, limits, input_bytes } = receive(&mut orders)?;
    // Judges give the input as a file, and this one has no name to be left behind.
    let mut input = tempfile::tempfile()?;
    io::copy(&mut orders.take(input_bytes), &mut input)?;
    input.rewind()?;

    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(input).process_group(0).env_remove("RUST_BACKTRACE");
    system::limit_stack(&mut command, limits.stack_kib << 10);
    system::adopt_orphans();
    let started = Instant::now();
    let pid = command.spawn().with_context(|| format!("cannot run {:?}", words[0]))?.id();

    let stopped = Arc::new(OnceLock::new());
    let reason = Arc::clone(&stopped);
    std::thread::spawn(move || {
        reason.get_or_init(|| watch(&control, pid, started, limits));
        system::kill_family(pid);
    });
    let (status, usage) = system::wait(pid)?;
    let time = started.elapsed().max(usage.cpu);
    let stopped = stopped.get().copied();
    system::kill_family(pid);
    system::reap_orphans();

    let own_end = status.code().map_or(End::Signalled(status.signal().unwrap_or(0)), End::Exited);
    let (end, seen_kib) = stopped.unwrap_or((own_end, 0));
    Ok((end, time, usage.peak_kib.max(seen_kib)))
}

/// Returns when the program must be stopped, with the reason and the memory in use.
fn watch(mut control: &UnixStream, pid: u32, started: Instant, limits: Limits) -> (End, u64) {
    // Capping the address space would turn "too much memory" into a crash, so we look instead.
    // The margin lets a stack that is as large as the memory limit overflow first.
    let max_kib = limits.memory_kib + limits.memory_kib / 4;
    let _ = control.set_read_timeout(Some(POLL));
    loop {
        let judge_hung_up = match control.read(&mut [0]) {
            Err(error) => {
                !matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
            }
            Ok(_) => true,
        };
        let used_kib = system::resident_kib(pid);
        match () {
            () if judge_hung_up => return (End::OutOfOutput, used_kib),
            () if used_kib > max_kib => return (End::OutOfMemory, used_kib),
            () if started.elapsed() > limits.time => return (End::OutOfTime, used_kib),
            () => {}
        }
    }
}
