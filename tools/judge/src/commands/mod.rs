//! One module to a command.

pub mod bench;
pub mod contest;
pub mod listen;
pub mod new;
pub mod show;
pub mod stress;
pub mod test;
pub mod worker;
