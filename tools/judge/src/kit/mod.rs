//! Building a problem's test kit, and asking it things.

pub mod draw;
pub mod protocol;

use std::fs;
use std::io::BufReader;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow, bail};
use cargo_metadata::Message;
use protocol::{Picture, Request, Step};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cases::{self, Case};
use crate::program::Program;
use crate::progress;
use crate::project::Member;
use crate::project::build;
use crate::wire::{receive, send};

pub struct Kit {
    binary: PathBuf,
    cache: PathBuf,
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Kit {
    /// The kit, if the problem has the example `NAME-kit`.
    pub fn of(problem: &Member) -> Result<Option<Kit>> {
        let name = format!("{}-kit", problem.name());
        if !problem.package.targets.iter().any(|target| target.is_example() && target.name == name)
        {
            return Ok(None);
        }
        let binary = compile(problem, &name)?;
        let mut server = Command::new(&binary)
            .arg("serve")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let replies = BufReader::new(server.stdout.take().expect("it is piped"));
        Ok(Some(Kit { binary, cache: problem.cache_folder()?.join("large.json"), server, replies }))
    }

    pub fn required(problem: &Member) -> Result<Kit> {
        let name = problem.name();
        Kit::of(problem)?.with_context(|| {
            format!("{name} has no test kit; start one with `cp-judge new {name} --kit`")
        })
    }

    pub fn reference(&self) -> Program {
        Program::at(&self.binary).with_argument("reference")
    }

    /// The full-size cases. They are kept until the kit is rebuilt, as the reference may be slow.
    pub fn large(&mut self) -> Result<Vec<Case>> {
        let built = build::modified(&self.binary);
        let cached = fs::read(&self.cache).ok().and_then(|json| serde_json::from_slice(&json).ok());
        if let Some((_, cases)) =
            cached.filter(|(time, _): &(Option<std::time::SystemTime>, _)| *time == built)
        {
            return Ok(cases);
        }
        let _progress = progress::spinner("generating full-size inputs");
        let cases: Vec<Case> = self.ask(&Request::Large)?;
        for case in &cases {
            if let Some(complaint) = self.validate(&case.input)? {
                bail!("the kit's own input {} is illegal: {complaint}", case.name);
            }
        }
        cases::replace(&self.cache, &serde_json::to_string(&(built, &cases))?)?;
        Ok(cases)
    }

    pub fn tenfold(&mut self) -> Result<Option<Case>> {
        self.ask(&Request::Tenfold)
    }

    /// How `input` breaks the statement, if it does.
    pub fn validate(&mut self, input: &str) -> Result<Option<String>> {
        self.ask(&Request::Validate(input.to_owned()))
    }

    pub fn draw(&mut self, input: &str) -> Result<Vec<Picture>> {
        self.ask::<Result<_, String>>(&Request::Draw(input.to_owned()))?
            .map_err(|complaint| anyhow!(complaint))
    }

    /// Offers `passes` one random input and, if that fails, ever simpler ones.
    pub fn trial(
        &mut self,
        seed: u64,
        size: usize,
        mut passes: impl FnMut(Case) -> Result<bool>,
    ) -> Result<()> {
        let mut step = self.ask(&Request::Trial { seed, size })?;
        while let Step::Try(case) = step {
            step = self.ask(&passes(case)?)?;
        }
        Ok(())
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &impl Serialize) -> Result<T> {
        let requests = self.server.stdin.as_mut().expect("it is piped");
        let reply = send(requests, request).and_then(|()| receive(&mut self.replies));
        reply.ok().context("the test kit stopped, or printed something on standard output")
    }
}

impl Drop for Kit {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn compile(problem: &Member, name: &str) -> Result<PathBuf> {
    let _progress = progress::spinner(&format!("building {name}"));
    let mut cargo = problem.workspace.cargo();
    cargo.args(["build", "--quiet", "--release", "--message-format=json-render-diagnostics"]);
    let output = cargo
        .args(["--package", &problem.package.id.repr, "--example", name])
        .output()
        .context("cannot run cargo")?;
    let binary =
        Message::parse_stream(output.stdout.as_slice()).find_map(|message| match message {
            Ok(Message::CompilerArtifact(built)) if built.target.name == name => built.executable,
            _ => None,
        });
    binary.map(Into::into).with_context(|| {
        format!("{name} does not compile\n{}", String::from_utf8_lossy(&output.stderr).trim_end())
    })
}
