//! What the judge and a kit say to each other. Kits that users have written speak it too, through
//! `cp-kit`, so it never changes.

use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub enum Request {
    /// Answered by a list of [`Example`].
    Large,
    /// Answered by an optional [`Example`].
    Tenfold,
    /// Answered by an optional complaint.
    Validate(String),
    /// Answered by a list of [`Picture`], or a complaint.
    Draw(String),
    /// Answered by a [`Step`] at a time. The judge answers each `Try` with whether it passed.
    Trial { seed: u64, size: usize },
}

/// The largest `size` of a trial.
pub const MAX_SIZE: usize = 8;

/// An input with its answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Example {
    pub name: String,
    pub input: String,
    pub expected: String,
}

#[derive(Deserialize)]
pub enum Step {
    /// The drawn input at first and, if that fails, ever simpler ones.
    Try(Example),
    Done,
}

/// A grid with an answer on it.
#[derive(Deserialize)]
pub struct Picture {
    pub caption: String,
    pub rows: Vec<Vec<Tile>>,
    /// The row and column of each stop.
    pub route: Vec<(usize, usize)>,
}

#[derive(Deserialize)]
pub enum Tile {
    Wall,
    Text(String),
    /// A cell that is picked out, with its text and a count.
    Counted(String, String),
}
