//! One module to a command.

pub mod bench;
pub mod contest;
pub mod listen;
pub mod new;
mod rules;
pub mod show;
pub mod stress;
pub mod test;
mod watch;
