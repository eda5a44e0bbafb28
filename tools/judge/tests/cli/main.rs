//! `cp-judge` as a user runs it: real workspaces, real programs and real sockets on loopback.

mod cases;
mod explain;
mod import;
mod kits;
mod projects;
mod rounds;
mod staleness;
#[cfg(unix)]
mod verdicts;
mod workspace;
