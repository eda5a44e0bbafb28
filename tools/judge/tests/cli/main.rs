//! `cp-judge` as a user runs it: real workspaces, real programs and real sockets on loopback.

mod by_hand;
mod cases;
#[cfg(unix)]
mod comparing;
mod compete;
mod contest;
mod editor;
mod explain;
mod finding;
mod flow;
mod import;
mod kits;
mod legal;
mod mistakes;
mod projects;
#[cfg(unix)]
mod referees;
mod running;
mod scores;
mod shapes;
#[cfg(target_os = "linux")]
mod slow;
mod staleness;
mod statements;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod verdicts;
mod watch;
mod workspace;
