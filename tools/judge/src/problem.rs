//! A problem as plain data. Where it came from is no concern of the code that judges it.

use std::path::PathBuf;

use crate::compare::Comparison;
use crate::run::Limits;

pub struct Problem {
    pub name: String,
    /// Where its checker runs.
    pub folder: PathBuf,
    pub cases: PathBuf,
    pub limits: Limits,
    pub comparison: Comparison,
}
