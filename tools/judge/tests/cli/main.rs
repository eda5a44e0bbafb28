//! `cp-judge` as a user runs it: real workspaces, real programs and real sockets on loopback.

mod by_hand;
mod cases;
mod compete;
mod contest;
mod explain;
mod import;
mod kits;
mod projects;
#[cfg(unix)]
mod referees;
mod running;
mod scores;
mod shapes;
mod staleness;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod verdicts;
mod watch;
mod workspace;
