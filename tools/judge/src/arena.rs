//! A place to run programs on texts: a launcher, and a folder for their files.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cp_bundle::internal::Scratch;

use crate::program::Program;
use crate::run::{Job, Limits, Run, Runner};

pub struct Arena {
    pub runner: Runner,
    scratch: Scratch,
}

impl Arena {
    pub fn new() -> Result<Arena> {
        Ok(Arena { runner: Runner::start()?, scratch: Scratch::new()? })
    }

    /// Runs `program` on `input`, and returns its output too.
    pub fn run(
        &mut self,
        program: &Program,
        input: &str,
        limits: Limits,
        max_output: usize,
    ) -> Result<(Run, String)> {
        let (given, output) = (self.put("stdin", input)?, self.place("stdout"));
        let run = self.runner.run(
            Job { program: program.clone(), limits },
            Some(&given),
            &output,
            max_output as u64,
        )?;
        Ok((run, self.take("stdout")))
    }

    /// Writes the file `name`, and returns its path.
    pub fn put(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.place(name);
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    /// Reads the file `name`, if a program has written it, and removes it.
    pub fn take(&self, name: &str) -> String {
        let bytes = fs::read(self.place(name)).unwrap_or_default();
        let _ = fs::remove_file(self.place(name));
        String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }

    pub fn place(&self, name: &str) -> PathBuf {
        self.scratch.join(name)
    }
}
