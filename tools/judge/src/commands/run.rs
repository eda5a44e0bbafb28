//! `cp-judge run`: the solution as it is judged, on the caller's own input and output.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ExitCode, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::judging::input_of;
use crate::project::{self, Build, Helper, Member};
use crate::run::program::Program;
use crate::run::system;
use crate::subject::solution::Solution;
use crate::support::bundler::Scratch;
use crate::support::{interrupt, text};
use crate::verdict::explain;

/// A longer line of standard error is passed on in pieces.
const LONGEST_LINE: u64 = 8 << 10;
const POLL: Duration = Duration::from_millis(2);

#[derive(clap::Args)]
pub struct Options {
    /// A package, PACKAGE/BINARY, a binary, a source file or a folder [default: this folder's]
    problem: Option<String>,
    /// Give it this case as its input
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Use Cargo's debug build, with debug assertions and overflow checks
    #[arg(long)]
    debug: bool,
    /// Run the problem's brute force instead
    #[arg(long, conflicts_with = "debug")]
    brute: bool,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let workspace = project::open()?;
    let member = Member::meant(&workspace, options.problem.as_deref())?;
    let problem = member.problem(None)?;
    let input = options.case.as_ref().map(|case| input_of(case, &member, &problem)).transpose()?;
    let (stack_kib, brute) =
        (problem.limits.stack_kib, options.brute.then(|| brute(&member)).transpose()?);
    let solution =
        Build::of(brute.as_ref(), options.debug, None).solution(Some(member), stack_kib)?;
    for warning in problem.stack_warning().into_iter().chain(solution.warnings()) {
        eprintln!("warning: {}", text::visible(&warning));
    }

    let mut command = solution.program.command();
    system::give_stack(&mut command, stack_kib);
    let scratch = Scratch::new()?;
    if let Some(input) = input {
        fs::write(scratch.join("input"), input)?;
        command.stdin(File::open(scratch.join("input"))?);
    }
    interrupt::catch()?;
    let mut child = command
        .stderr(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot run {:?}", solution.program.name()))?;
    let stderr = child.stderr.take().expect("it is piped");
    thread::scope(|scope| {
        scope.spawn(|| pass_on(stderr, &solution));
        loop {
            match child.try_wait()? {
                Some(status) => return Ok(ExitCode::from(system::status_as_in_a_shell(status))),
                None if interrupt::has_come() => {
                    return Ok(child.kill().map(|()| interrupt::status())?);
                }
                None => thread::sleep(POLL),
            }
        }
    })
}

fn brute(member: &Member) -> Result<Program> {
    let name = member.name();
    let advice = || format!("{name} has no brute force; `cp-judge new {name} --brute` starts one");
    Ok(Program::at(&member.helper(Helper::Brute).with_context(advice)?))
}

/// Panics and `dbg!` name lines of the bundle, which the user never sees.
fn pass_on(stderr: impl Read, solution: &Solution) -> io::Result<()> {
    let (mut stderr, mut line) = (BufReader::new(stderr), Vec::new());
    while stderr.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
        match str::from_utf8(&line) {
            Ok(text) => {
                io::stderr().write_all(explain::with_own_places(text, solution).as_bytes())?
            }
            Err(_) => io::stderr().write_all(&line)?,
        }
        line.clear();
    }
    Ok(())
}
