//! `cp-judge debug`: the debug build in a debugger, with a case as its input.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use crate::judging::{input_of, likeliest_case};
use crate::project::{self, Build, Member, cargo};
use crate::run::system;
use crate::support::bundler::{Scratch, atomic};
use crate::support::{interrupt, text};

#[derive(clap::Args)]
pub struct Options {
    /// A package, PACKAGE/BINARY, a binary, a source file or a folder [default: this folder's]
    problem: Option<String>,
    /// The case to give it, by the name that `test` shows [default: the one that failed last, or
    /// else the first]
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Start nothing, and write DIR/cp-program and DIR/cp-input for an editor's debugger
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let workspace = project::open()?;
    let member = Member::meant(&workspace, options.problem.as_deref())?;
    let problem = member.problem(None)?;
    let (name, input) = match &options.case {
        Some(name) => (name.clone(), input_of(name, &member, &problem)?),
        None => likeliest_case(&member, &problem)?,
    };
    eprintln!("the input is the case {}", text::visible(&name));
    let build = if options.into.is_some() { Build::DebugWithItsOwnStack } else { Build::Debug };
    let solution = build.solution(Some(member), problem.limits.stack_kib)?;
    let program = Path::new(solution.program.name());

    let scratch = Scratch::new()?;
    let folder = options.into.as_deref().unwrap_or(scratch.path());
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", text::path(folder)))?;
    let input_file = folder.join("cp-input");
    atomic::replace(&input_file, input)?;
    if options.into.is_some() {
        let copy = folder.join(format!("cp-program{}", std::env::consts::EXE_SUFFIX));
        fs::copy(program, &copy).with_context(|| format!("cannot write {}", text::path(&copy)))?;
        cargo::copy_symbols(program, folder)?;
        return Ok(ExitCode::SUCCESS);
    }

    let mut debugger = debugger(&input_file)?;
    debugger.arg(program).envs(solution.program.variables());
    system::give_stack(&mut debugger, problem.limits.stack_kib);
    // Ctrl-C is for the debugger.
    interrupt::catch()?;
    let status = debugger.status().context("cannot start the debugger")?;
    Ok(ExitCode::from(system::status_as_in_a_shell(status)))
}

/// Whichever is installed, set up to read `input`. Rust's wrapper shows a `Vec` better, but Windows' usual
/// toolchain has none.
fn debugger(input: &Path) -> Result<Command> {
    let input = input.to_string_lossy();
    let input = shlex::try_quote(&input)?;
    let choices = [
        ("gdb", ["-quiet", "-ex", &format!("set args < {input}")].map(str::to_owned)),
        (
            "lldb",
            ["--source-quietly", "-o", &format!("settings set target.input-path {input}")]
                .map(str::to_owned),
        ),
    ];
    let is_installed = |name: &str| {
        Command::new(name).arg("--version").output().is_ok_and(|it| it.status.success())
    };
    let (name, arguments) = choices
        .into_iter()
        .find(|(name, _)| is_installed(name))
        .context("install gdb or lldb first")?;
    let wrapper = format!("rust-{name}");
    let mut command = Command::new(if is_installed(&wrapper) { &wrapper } else { name });
    command.args(arguments);
    Ok(command)
}
