//! Judging problems on their cases. Nothing here prints: all that happens goes to a [`Reporter`].

mod one_case;
mod options;
mod problem;
mod reference;
pub mod report;
mod rules;
mod shaped;

use anyhow::{Result, anyhow};
use cp_bundle::Workspace;
pub use one_case::{input_of, likeliest_case};
pub use options::Options;
pub use problem::Prepared;
pub use rules::{Rules, build_all, ensure_interactor};

use crate::judging::report::{Event, Reporter, Tally};
use crate::project::Member;
use crate::support::text;
use crate::verdict::problem::Problem;

/// What is judged.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Problem(Member<'a>),
    /// The user's `--run`, where no problem is meant.
    Program,
}

impl<'a> Subject<'a> {
    pub fn member(self) -> Option<Member<'a>> {
        match self {
            Subject::Problem(member) => Some(member),
            Subject::Program => None,
        }
    }

    pub fn name(self) -> String {
        match self {
            Subject::Problem(member) => member.name(),
            Subject::Program => Problem::unnamed().name,
        }
    }
}

/// One run of `test`, from the first build to the total.
pub struct Judging<'a> {
    pub options: &'a Options,
    pub workspace: Option<&'a Workspace>,
    pub reporter: &'a mut dyn Reporter,
    pub tally: Tally,
    pub scope: Scope,
}

/// Which cases are run.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Everything,
    /// `contest` writes `submit.rs` first, and then calls [`Judging::judge_largest_now`].
    AllButLargest,
    /// None that would have to be generated, for an editor that is waiting.
    Stored,
}

impl<'a> Judging<'a> {
    /// Judges all that the options select. Returns the last problem, unless it could not be built.
    pub fn judge_all(&mut self) -> Result<Option<Prepared>> {
        let (helpers, subjects) = self.options.select(self.workspace)?;
        let names = Vec::from_iter(subjects.iter().map(|subject| subject.name()));
        self.tally.has_several_problems = names.len() > 1;
        self.reporter.report(Event::Started { problems: &names })?;
        let mut last = None;
        for (&subject, name) in subjects.iter().zip(&names) {
            // One broken problem must not hide the verdicts of the rest.
            if let Err(error) = self.judge(subject, &mut last) {
                self.fail(name, None, &error)?;
            }
        }
        self.report_helpers(&helpers, &subjects)?;
        self.reporter.report(Event::Finished { tally: &self.tally })?;
        Ok(last)
    }

    fn judge(&mut self, subject: Subject<'a>, last: &mut Option<Prepared>) -> Result<()> {
        *last = None;
        match self.prepare(subject)? {
            Some(prepared) => self.judge_cases(last.insert(prepared)),
            None => Ok(()),
        }
    }

    /// Binaries with no cases are no fault, as long as their package has a problem that has some.
    fn report_helpers(&mut self, helpers: &[Member], judged: &[Subject]) -> Result<()> {
        for group in helpers.chunk_by(|a, b| a.binary.package.id == b.binary.package.id) {
            let package = group[0].binary.package;
            let names = Vec::from_iter(group.iter().map(Member::name)).join(", ");
            let mut members = judged.iter().filter_map(|subject| subject.member());
            if members.any(|member| member.binary.package.id == package.id) {
                self.reporter.report(Event::Skipped { names: &names })?;
            } else {
                let folder = text::path(&group[0].samples_folder());
                let error = anyhow!(
                    "there are no samples for any of {names}: put NAME.in and NAME.out in {folder}, say"
                );
                self.fail(&package.name, None, &error)?;
            }
        }
        Ok(())
    }

    fn warn(&mut self, text: &str) -> Result<()> {
        self.reporter.report(Event::Warning { text })
    }

    /// Counts and reports a problem or a case that could not be judged.
    fn fail(&mut self, problem: &str, case: Option<&str>, error: &anyhow::Error) -> Result<()> {
        self.tally.count_failure(problem, case);
        self.reporter.report(Event::Error { problem, error })
    }
}
