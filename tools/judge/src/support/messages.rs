//! A line of JSON at a time, between this program and the processes that it starts of itself.

use std::io::{self, BufRead, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn send(mut out: impl Write, message: &impl Serialize) -> io::Result<()> {
    out.write_all((serde_json::to_string(message)? + "\n").as_bytes())?;
    out.flush()
}

pub fn receive<T: DeserializeOwned>(input: impl BufRead) -> io::Result<T> {
    Ok(serde_json::from_str(&input.lines().next().ok_or(io::ErrorKind::UnexpectedEof)??)?)
}
