//! The command line of `test`, and which problems and cases it picks.

use std::path::PathBuf;

use anyhow::Result;
use cp_bundle::Workspace;
use serde::{Deserialize, Serialize};

use crate::cases;
use crate::commands::rules::Rules;
use crate::program::Program;
use crate::project::{self, Member};

#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
pub struct Options {
    /// A package, PACKAGE/BINARY, a binary, a source file or a folder [default: all]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Run the cases in this folder, in place of the problem's own
    #[arg(long, value_name = "DIR")]
    pub(super) cases: Option<PathBuf>,
    /// Run only this case, or this subfolder of cases; may be repeated
    #[arg(long = "case", value_name = "NAME")]
    pub(super) chosen: Vec<String>,
    /// Judge this program instead, such as "python3 mine.py"
    #[arg(long, value_name = "CMD")]
    pub(super) run: Option<Program>,
    /// Use Cargo's debug build: quick to make, with debug assertions and overflow checks
    #[arg(long, conflicts_with_all = ["run", "judge"])]
    pub(super) debug: bool,
    /// Show the input and the output of every case
    #[arg(short, long)]
    pub(super) verbose: bool,
    /// Print a JSON object for each case
    #[arg(long)]
    pub(super) json: bool,
    /// Judge again whenever a file is saved
    #[arg(long)]
    pub(super) watch: bool,
    #[command(flatten)]
    pub(super) rules: Rules,
}

impl Options {
    pub fn for_problem(&self, name: Option<&str>) -> Options {
        Options { problems: name.map(str::to_owned).into_iter().collect(), ..self.clone() }
    }

    pub fn workspace(&self) -> Result<Option<Workspace>> {
        if self.stands_alone() { project::find() } else { project::open().map(Some) }
    }

    fn stands_alone(&self) -> bool {
        self.problems.is_empty() && self.run.is_some() && self.cases.is_some()
    }

    /// The problems to judge. `None` stands for a program that belongs to none.
    pub fn select<'a>(&self, workspace: Option<&'a Workspace>) -> Result<Vec<Option<Member<'a>>>> {
        let means_this_one =
            self.problems.is_empty() && (self.cases.is_some() || !self.chosen.is_empty());
        match (workspace, workspace.filter(|_| means_this_one).and_then(Member::implied)) {
            (Some(workspace), None) if !self.stands_alone() => {
                Ok(Member::select(workspace, &self.problems)?.into_iter().map(Some).collect())
            }
            (_, implied) => Ok(vec![implied]),
        }
    }

    /// Whether `member` is a generator or the like, which has no cases and is not to be judged.
    pub fn skips(&self, member: &Member) -> bool {
        let has_none = || {
            cases::find(&project::samples_folder(member.workspace, &member.name()))
                .is_ok_and(|found| found.cases.is_empty() && found.strays.is_empty())
        };
        member.may_be_a_helper && self.cases.is_none() && has_none()
    }

    pub(super) fn picks(&self, case: &str) -> bool {
        self.chosen.is_empty() || self.chosen.iter().any(|chosen| is_called(case, chosen))
    }
}

/// `chosen` may be the name, a folder on the way to it, or its input file.
pub(super) fn is_called(case: &str, chosen: &str) -> bool {
    let chosen = chosen.replace('\\', "/");
    let stem = chosen.rsplit_once('.').map_or(&*chosen, |(stem, _)| stem);
    case == chosen
        || case.starts_with(&format!("{}/", chosen.trim_end_matches('/')))
        || stem != chosen && format!("/{stem}").ends_with(&format!("/{case}"))
}
