//! A problem as plain data. Where it came from is no concern of the code that judges it.

use std::path::PathBuf;
use std::time::Duration;

use crate::referee::Referee;
use crate::run::Limits;

pub const DEFAULT_LIMITS: Limits =
    Limits { time: Duration::from_secs(2), memory_kib: 256 << 10, stack_kib: 256 << 10 };

#[derive(Clone)]
pub struct Problem {
    pub name: String,
    /// The folder of its own cases, if it has one.
    pub cases: Option<PathBuf>,
    pub limits: Limits,
    pub referee: Referee,
    /// Where the whole output of a failed case is kept. Without it, that goes to a temporary folder.
    pub outputs: Option<PathBuf>,
}

impl Problem {
    /// One of which nothing is known.
    pub fn unnamed() -> Problem {
        Problem {
            name: "program".to_owned(),
            cases: None,
            limits: DEFAULT_LIMITS,
            referee: Referee::default(),
            outputs: None,
        }
    }
}
