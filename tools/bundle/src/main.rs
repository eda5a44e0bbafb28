//! The `cp-bundle` command.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use cp_bundle::{Options, Workspace};

/// Turns a Cargo binary and its dependencies into one file for an online judge.
///
/// Set RUSTC to check the file with another compiler, such as the judge's version.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The package to bundle [default: the one in this folder]
    package: Option<String>,
    /// The binary, if the package has several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// The Cargo.toml to start from
    #[arg(long, value_name = "FILE")]
    manifest_path: Option<PathBuf>,
    /// The judge, such as baekjoon, atcoder or codeforces [default: the package's, else the workspace's]
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// Squeeze the whitespace out of the libraries
    #[arg(long)]
    minify: bool,
    /// Do not compile the result, which also leaves more unused code in
    #[arg(long)]
    no_check: bool,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put it on the clipboard instead of standard output
    #[arg(long)]
    copy: bool,
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<()> {
    let workspace = Workspace::open(arguments.manifest_path.as_deref())?;
    let mut options = Options::default();
    (options.package, options.bin, options.judge) =
        (arguments.package, arguments.bin, arguments.judge);
    (options.minify, options.no_check) = (arguments.minify, arguments.no_check);
    let bundle = cp_bundle::bundle(&workspace, &options)?;

    match &arguments.output {
        Some(path) => bundle.save(path)?,
        None if arguments.copy => {}
        None => std::io::stdout()
            .write_all(bundle.text.as_bytes())
            .context("cannot print the bundle")?,
    }
    if arguments.copy {
        bundle.copy_to_clipboard()?;
    }
    bundle.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    eprintln!("{}", bundle.summary);
    Ok(())
}
