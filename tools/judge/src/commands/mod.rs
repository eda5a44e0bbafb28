//! One module to a command.

pub mod add;
pub mod bench;
pub mod check;
pub mod cli;
pub mod contest;
pub mod debug;
pub mod init;
pub mod listen;
pub mod new;
pub mod run;
pub mod score;
pub mod shape;
pub mod show;
pub mod stress;
pub mod submit;
pub mod test;
pub mod worker;
