//! Running a program under limits, and measuring it.
//!
//! A child's peak memory starts from its parent's, so each run goes through a small launcher: this
//! same binary, started afresh. The launcher also stops the program as soon as the judge is gone.

mod launcher;
mod system;

use std::ffi::OsString;
use std::fmt;
use std::io::{BufReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use cp_kit::protocol::{receive, send};
pub use launcher::launch;
use serde::{Deserialize, Serialize};

pub const LAUNCHER_COMMAND: &str = "internal-launcher";
const KEPT_STDERR_BYTES: usize = 64 << 10;
/// How long output may stay open after the program's end, held by something that got away.
const LINGER: Duration = Duration::from_secs(2);

/// A command line, run without a shell.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Program {
    words: Vec<OsString>,
    folder: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    pub memory_kib: u64,
    pub stack_kib: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    OutOfTime,
    OutOfMemory,
    OutOfOutput,
}

#[derive(Debug)]
pub struct Run {
    pub end: End,
    /// The time on the clock or, for a program with threads, on all processors, whichever is more.
    pub time: Duration,
    pub peak_kib: u64,
    pub stdout: String,
    /// Its last part.
    pub stderr: String,
}

/// What the launcher is told. The input follows.
#[derive(Serialize, Deserialize)]
struct Order {
    words: Vec<OsString>,
    limits: Limits,
    input_bytes: u64,
}

/// What the launcher answers.
type Receipt = Result<(End, Duration, u64), String>;

impl FromStr for Program {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let words = shlex::split(line).filter(|words| !words.is_empty());
        let words = words.ok_or("the command is empty, or has an unclosed quote")?;
        Ok(Program { words: words.into_iter().map(OsString::from).collect(), folder: None })
    }
}

impl TryFrom<String> for Program {
    type Error = String;

    fn try_from(line: String) -> Result<Self, String> {
        line.parse()
    }
}

impl Program {
    pub fn at(path: &Path) -> Program {
        Program { words: vec![path.into()], folder: None }
    }

    pub fn with_argument(mut self, word: impl Into<OsString>) -> Program {
        self.words.push(word.into());
        self
    }

    pub fn in_folder(self, folder: &Path) -> Program {
        Program { folder: Some(folder.to_owned()), ..self }
    }

    /// Those of its words that name a file.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.words.iter().map(Path::new).filter(|path| path.is_file())
    }

    pub fn run(&self, input: &str, limits: Limits, max_output: usize) -> Result<Run> {
        let (mut control, theirs) = UnixStream::pair()?;
        let mut command = Command::new(system::own_binary()?);
        command
            .arg(LAUNCHER_COMMAND)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        // In a group of its own, Ctrl-C does not kill it before it has cleaned up.
        let mut launcher = command.process_group(0).spawn().context("cannot start the launcher")?;
        drop(command);

        let (stdout, stop) = (launcher.stdout.take().expect("it is piped"), control.try_clone()?);
        let stdout = in_background(move || {
            let mut bytes = Vec::new();
            let mut limited = stdout.take(max_output as u64 + 1);
            if limited.read_to_end(&mut bytes).is_ok_and(|count| count > max_output) {
                // The launcher takes the end of its orders as the signal to stop the program.
                let _ = stop.shutdown(Shutdown::Write);
            }
            bytes
        });
        let stderr = launcher.stderr.take().expect("it is piped");
        let stderr = in_background(move || last_part(stderr));

        send(
            &control,
            &Order { words: self.words.clone(), limits, input_bytes: input.len() as u64 },
        )?;
        control.write_all(input.as_bytes())?;
        let receipt = receive::<Receipt>(BufReader::new(&control)).context("the launcher died");
        launcher.wait()?;
        let (end, time, peak_kib) = receipt?.map_err(|error| anyhow!(error))?;

        let lingering = "the program left a process behind that keeps its output open";
        let stdout = stdout.recv_timeout(LINGER).ok().context(lingering)?;
        let stderr = stderr.recv_timeout(LINGER).unwrap_or_default();
        let end = if stdout.len() > max_output { End::OutOfOutput } else { end };
        let [stdout, stderr] =
            [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Run { end, time, peak_kib, stdout, stderr })
    }
}

fn in_background(read: impl FnOnce() -> Vec<u8> + Send + 'static) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(read()));
    receiver
}

fn last_part(mut stream: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    while stream
        .by_ref()
        .take(KEPT_STDERR_BYTES as u64)
        .read_to_end(&mut bytes)
        .is_ok_and(|count| count > 0)
    {
        bytes.drain(..bytes.len().saturating_sub(KEPT_STDERR_BYTES));
    }
    bytes
}

impl End {
    pub fn is_segmentation_fault(self) -> bool {
        matches!(self, End::Signalled(signal) if system::is_bad_access(signal))
    }
}

impl fmt::Display for End {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            End::Exited(status) => write!(out, "exit status {status}"),
            End::Signalled(signal) => write!(out, "signal {signal}{}", system::signal_name(signal)),
            End::OutOfTime => out.write_str("out of time"),
            End::OutOfMemory => out.write_str("out of memory"),
            End::OutOfOutput => out.write_str("too much output"),
        }
    }
}
