//! A local judge: verdicts, small counter-examples, new problems, pictures and benchmarks.
//!
//! It runs your own code with your own rights. It is no sandbox.

#[cfg(not(unix))]
compile_error!("cp-judge needs Linux or macOS. On Windows, run it under WSL.");

mod cases;
mod cli;
mod commands;
mod compare;
mod import;
mod kit;
mod problem;
mod program;
mod progress;
mod project;
mod run;
mod text;
mod verdict;
mod wire;

pub use cli::main;
