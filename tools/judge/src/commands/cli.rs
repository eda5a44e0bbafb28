//! The command line.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{
    self, add, bench, check, contest, debug, init, listen, new, score, shape, show, stress, submit,
    test, worker,
};
use crate::round::watch;
use crate::{judging, run};

/// A local judge for competitive programming. It runs your code, and is no sandbox.
#[derive(Parser)]
#[command(name = "cp-judge", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge solutions on their samples and on full-size inputs
    Test(Box<judging::Options>),
    /// Look for a small input on which a solution is wrong
    Stress(Box<stress::Options>),
    /// Work out which inputs are legal, from the samples and a pasted statement
    Shape(shape::Options),
    /// Score a solution of a heuristic contest, and compare it with earlier runs
    Score(Box<score::Options>),
    /// Take problems from the browser, judge whichever is saved, and write submit.rs when it passes
    Contest(contest::Options),
    /// Run a solution as it is judged, on this terminal's input and output
    Run(commands::run::Options),
    /// Judge the stored cases, then copy the bundle and open the judge's form
    Submit {
        /// A package, PACKAGE/BINARY, a binary, a source file or a folder [default: this folder's]
        problem: Option<String>,
    },
    /// Start a solution in gdb or lldb, with a case as its input
    Debug(debug::Options),
    /// For rust-analyzer: `cargo check`, and then the verdict on the problem that was saved last
    Check,
    /// Add a case from standard input: the input, then a line --- and the answer, if it is known
    Add {
        /// A package, PACKAGE/BINARY, a binary, a source file or a folder [default: this folder's]
        problem: Option<String>,
    },
    /// Start a workspace, or set up an editor for one
    Init(init::Options),
    /// Start a problem from a template, or add a brute force or another helper to one
    New(new::Options),
    /// Start the problems that the Competitive Companion browser extension sends
    Listen {
        /// The port on this machine
        #[arg(long, value_name = "N", default_value_t = listen::PORT)]
        port: u16,
        /// Exit after one problem or contest
        #[arg(long)]
        once: bool,
    },
    /// Draw an input with an optimal answer on it
    Show {
        problem: String,
        /// The input, or `-` for standard input [default: the first sample that fits]
        file: Option<PathBuf>,
        /// Write a picture to this file instead
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// Time solutions beside a program that only reads the input, and a textbook method
    Bench(bench::Options),
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    #[command(name = run::LAUNCHER_COMMAND, hide = true)]
    Launch,
    #[command(name = watch::WORKER_COMMAND, hide = true)]
    Worker,
    #[command(name = run::STAND_IN_COMMAND, hide = true)]
    StandIn { order: PathBuf },
}

/// Runs the command line. The status is 0 for success, 1 for a failure and 2 for wrong arguments.
pub fn main() -> ExitCode {
    dispatch(Arguments::parse().command).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn dispatch(command: Command) -> Result<ExitCode> {
    let status = |has_passed| if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    match command {
        Command::Test(options) => return test::run(&options).map(status),
        Command::Stress(options) => return stress::run(&options).map(status),
        Command::Score(options) => return score::run(&options),
        Command::StandIn { order } => return run::stand_in(&order).map(status),
        Command::Run(options) => return commands::run::run(&options),
        Command::Submit { problem } => return submit::run(problem.as_deref()).map(status),
        Command::Debug(options) => return debug::run(&options),
        Command::Check => return check::run().map(status),
        Command::Add { problem } => add::run(problem.as_deref())?,
        Command::Shape(options) => shape::run(&options)?,
        Command::Bench(options) => bench::run(&options)?,
        Command::New(options) => new::run(&options)?,
        Command::Contest(options) => return contest::run(options),
        Command::Init(options) => init::run(&options)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "cp-judge", &mut script);
            std::io::stdout().write_all(&script)?;
        }
        Command::Worker => return worker::run().map(status),
        Command::Listen { port, once } => listen::run(port, once)?,
        Command::Show { problem, file, svg } => {
            show::run(&problem, file.as_deref(), svg.as_deref())?
        }
        Command::Launch => run::serve()?,
    }
    Ok(ExitCode::SUCCESS)
}
