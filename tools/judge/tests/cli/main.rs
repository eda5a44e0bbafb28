//! `cp-judge` as a user runs it: real workspaces, real programs and real sockets on loopback.

mod cases;
mod import;
mod kits;
mod verdicts;
mod workspace;
