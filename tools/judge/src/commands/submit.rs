//! From a verdict to `submit.rs`, and from there to the judge's form: `cp-judge submit`.

use std::path::Path;

use anyhow::Result;

use crate::judging::report::{Event, Reporter, Tally, Terminal};
use crate::judging::{Judging, Options, Prepared, Scope};
use crate::project::{self, Member};
use crate::round::form::Destination;
use crate::round::submit::{Failed, Standing, SubmitFile};
use crate::support::bundler::Scratch;
use crate::support::text;

pub fn run(name: Option<&str>) -> Result<bool> {
    let workspace = project::open()?;
    send(Member::meant(&workspace, name)?, Scratch::new()?.path(), false)
}

/// Returns whether the stored cases pass, and so the bundle was handed over.
pub fn send(member: Member, session: &Path, has_keys: bool) -> Result<bool> {
    let file = SubmitFile::of(member, session);
    let destination = Destination::of(&member, file.path())?;
    let copy = !matches!(destination, Destination::Command(_));
    let mut submission = Submission::new(member, file, Purpose::Send { has_keys }, false);
    if submission.judge_and_write(copy)?.is_none() {
        println!("nothing is submitted");
        return Ok(false);
    }
    destination.hand_over()?.iter().for_each(|line| println!("{line}"));
    Ok(true)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The file is written if all is well.
    AfterASave,
    /// The key `b`.
    InSpiteOfFailures,
    /// The file is written if all is well, or if `b` has already written this very code.
    Send { has_keys: bool },
}

pub struct Submission<'a> {
    member: Member<'a>,
    pub file: SubmitFile<'a>,
    purpose: Purpose,
    pub reporter: HoldingReporter,
}

/// Like the terminal's, but it holds warnings back, so that they stand beside `submit.rs`.
pub struct HoldingReporter {
    terminal: Terminal,
    /// With the key `b`, the user has just seen them.
    shows_cases: bool,
    warnings: Vec<String>,
    does_not_compile: bool,
}

impl Reporter for HoldingReporter {
    fn report(&mut self, event: Event) -> Result<()> {
        self.does_not_compile |= matches!(event, Event::NotCompiled { .. });
        match event {
            Event::SolutionWarning { text } => self.warnings.push(text.to_owned()),
            Event::Judged { .. } if !self.shows_cases => {}
            other => self.terminal.report(other)?,
        }
        Ok(())
    }
}

impl<'a> Submission<'a> {
    pub fn new(
        member: Member<'a>,
        file: SubmitFile<'a>,
        purpose: Purpose,
        shows_notes: bool,
    ) -> Self {
        let reporter = HoldingReporter {
            terminal: Terminal::new(false, shows_notes),
            shows_cases: purpose != Purpose::InSpiteOfFailures,
            warnings: Vec::new(),
            does_not_compile: false,
        };
        Submission { member, file, purpose, reporter }
    }

    /// Returns the problem if the file was written.
    pub fn judge_and_write(&mut self, copy: bool) -> Result<Option<Prepared>> {
        let is_sent = matches!(self.purpose, Purpose::Send { .. });
        let mut judging = Judging {
            options: &Options::default().for_problem(Some(&self.member.name())),
            workspace: Some(self.member.workspace),
            reporter: &mut self.reporter,
            tally: Tally::default(),
            scope: if is_sent { Scope::Stored } else { Scope::AllButLargest },
        };
        let (prepared, tally, file) = (judging.judge_all()?, judging.tally, &self.file);
        let Some(bundle) = prepared.as_ref().and_then(|prepared| prepared.solution.bundle()) else {
            let failed = if self.reporter.does_not_compile {
                Failed::DoesNotCompile
            } else {
                Failed::Unknown
            };
            return file.remind(failed).map(|()| None);
        };
        if !bundle.seen.are_unchanged() {
            // It was saved again meanwhile, and is about to be judged again.
            return Ok(None);
        }
        let earlier = file.standing_of(bundle).filter(|_| is_sent);
        let is_overruled =
            self.purpose == Purpose::InSpiteOfFailures || earlier == Some(Standing::Overruled);
        let way_out = match self.purpose {
            Purpose::Send { has_keys: false } => {
                format!("`cp-bundle {}` bundles it unjudged", self.member.name())
            }
            _ => "press b to write submit.rs anyway".to_owned(),
        };
        if tally.has_failures() && !is_overruled {
            file.remind(Failed::Bundle(bundle))?;
            if tally.may_be_right_anyway() {
                println!("if you think that it is right, {way_out}");
            }
            return Ok(None);
        }
        if let Some(difference) = bundle.facts.difference.as_ref().filter(|_| !is_overruled) {
            println!("error: {}", text::visible(difference));
            file.remind(Failed::Unknown)?;
            println!("the bundle may behave differently from your crates; {way_out}");
            return Ok(None);
        }
        let has_a_fault = tally.has_failures() || bundle.facts.difference.is_some();
        // A largest input or a search may have failed it, after the stored cases had passed.
        let standing =
            if has_a_fault { Standing::Overruled } else { earlier.unwrap_or(Standing::Passed) };
        file.write(bundle, standing, copy)?;
        self.reporter
            .warnings
            .iter()
            .for_each(|warning| println!("warning: {}", text::visible(warning)));
        Ok(prepared)
    }
}
