//! The command line.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::commands::{bench, listen, new, show, stress, test};
use crate::run;

/// A local judge for the problems of a Cargo workspace. It runs your code, and is no sandbox.
#[derive(Parser)]
#[command(name = "cp-judge", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge solutions on their samples and on full-size inputs
    Test(test::Options),
    /// Look for a small input on which a solution is wrong
    Stress(stress::Options),
    /// Start a problem from the template
    New {
        /// Lower-case letters, digits, `-` and `_`
        name: String,
        /// Add the skeleton of a test kit, also to a problem that exists
        #[arg(long)]
        kit: bool,
    },
    /// Start the problems that the Competitive Companion browser extension sends
    Listen {
        /// The port on this machine
        #[arg(long, value_name = "N", default_value_t = 10043)]
        port: u16,
        /// Exit after one problem or contest
        #[arg(long)]
        once: bool,
    },
    /// Draw an input with an optimal answer on it
    Show {
        problem: String,
        /// The input, or `-` for standard input [default: the first sample]
        file: Option<PathBuf>,
        /// Write a picture to this file instead
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// Time solutions beside a program that only reads the input, and a textbook method
    Bench(bench::Options),
    #[command(name = run::LAUNCHER_COMMAND, hide = true)]
    Launch,
}

/// Runs the command line. The status is 0 for success, 1 for a failure and 2 for wrong arguments.
pub fn main() -> ExitCode {
    match dispatch(Arguments::parse().command) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Returns whether everything passed.
fn dispatch(command: Command) -> Result<bool> {
    match command {
        Command::Test(options) => return test::run(&options),
        Command::Stress(options) => return stress::run(&options),
        Command::Bench(options) => bench::run(&options)?,
        Command::New { name, kit } => new::run(&name, kit)?,
        Command::Listen { port, once } => listen::run(port, once)?,
        Command::Show { problem, file, svg } => {
            show::run(&problem, file.as_deref(), svg.as_deref())?
        }
        Command::Launch => run::serve()?,
    }
    Ok(true)
}
