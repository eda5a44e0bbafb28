//! The process in which `--watch` and `contest` judge a problem.

use anyhow::Result;
use std::path::PathBuf;

use super::{stress, test};
use crate::judging::report::{Event, Reporter, Tally, Terminal};
use crate::judging::{Judging, Options, Prepared, Scope};
use crate::project::{self, Member};
use crate::round::submit::{Failed, SubmitFile};
use crate::round::watch::{Request, Task, receive_request};
use crate::support::text;

pub fn run() -> Result<bool> {
    let Request { options, task, shows_notes, session } = receive_request()?;
    match task {
        Task::Test | Task::WarmUp => test::once(&options, shows_notes),
        Task::Submit { copy, in_spite_of_failures } => {
            let terminal = Terminal::new(false, shows_notes);
            let reporter = ContestReporter {
                terminal,
                shows_cases: !in_spite_of_failures,
                warnings: Vec::new(),
                does_not_compile: false,
            };
            Submission { copy, in_spite_of_failures, reporter, session }.judge(&options)
        }
        Task::Stress => stress::on_request(&options.problems[0]),
    }
}

/// Like the terminal's, but it holds warnings back, so that they stand beside `submit.rs`.
struct ContestReporter {
    terminal: Terminal,
    /// With the key `b`, the user has just seen them.
    shows_cases: bool,
    warnings: Vec<String>,
    does_not_compile: bool,
}

impl Reporter for ContestReporter {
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

struct Submission {
    copy: bool,
    in_spite_of_failures: bool,
    reporter: ContestReporter,
    session: PathBuf,
}

impl Submission {
    fn judge(mut self, options: &Options) -> Result<bool> {
        let workspace = project::open()?;
        let member = Member::named(&workspace, &options.problems[0])?;
        let reporter = &mut self.reporter;
        let mut judging = Judging {
            options,
            workspace: Some(&workspace),
            reporter,
            tally: Tally::default(),
            scope: Scope::AllButLargest,
        };
        let prepared = judging.judge_all()?;
        let (tally, file) = (judging.tally, SubmitFile::of(member, &self.session));
        let Some(bundle) = prepared.as_ref().and_then(|prepared| prepared.solution.bundle()) else {
            let failed = if self.reporter.does_not_compile {
                Failed::DoesNotCompile
            } else {
                Failed::Unknown
            };
            return file.remind(failed).map(|()| false);
        };
        if !bundle.seen.are_unchanged() {
            // It was saved again meanwhile, and is about to be judged again.
            return Ok(false);
        }
        if tally.has_failures() && !self.in_spite_of_failures {
            file.remind(Failed::Bundle(bundle))?;
            if tally.may_be_right_anyway() {
                println!("if you think that it is right, press b to write submit.rs anyway");
            }
            return Ok(false);
        }
        if let Some(difference) =
            bundle.facts.difference.as_ref().filter(|_| !self.in_spite_of_failures)
        {
            println!("error: {}", text::visible(difference));
            file.remind(Failed::Unknown)?;
            println!(
                "the bundle may behave differently from your crates; press b to write submit.rs anyway"
            );
            return Ok(false);
        }
        file.write(bundle, tally.has_failures(), self.copy)?;
        self.reporter
            .warnings
            .iter()
            .for_each(|warning| println!("warning: {}", text::visible(warning)));
        match prepared.filter(|_| !self.in_spite_of_failures) {
            Some(prepared) => self.look_further(member, prepared, options),
            None => Ok(true),
        }
    }

    /// The largest inputs and a short search. The user may be pasting meanwhile.
    fn look_further(
        mut self,
        member: Member,
        mut prepared: Prepared,
        options: &Options,
    ) -> Result<bool> {
        let mut judging = Judging {
            options,
            workspace: Some(member.workspace),
            reporter: &mut self.reporter,
            tally: Tally::default(),
            scope: Scope::Everything,
        };
        judging.judge_largest_now(&mut prepared)?;
        let has_passed = !judging.tally.has_failures() && stress::briefly(member, &prepared)?;
        if let Some(bundle) = prepared.solution.bundle().filter(|_| !has_passed) {
            SubmitFile::of(member, &self.session).remind(Failed::Bundle(bundle))?;
        }
        Ok(has_passed)
    }
}
