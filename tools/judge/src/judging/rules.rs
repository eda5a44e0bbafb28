//! The options that `test` and `stress` share, which go before a problem's own settings.

use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::Result;
use cp_bundle::Workspace;
use serde::{Deserialize, Serialize};

use crate::project::Member;
use crate::project::cargo::{Built, Profile};
use crate::project::programs::make_runnable;
use crate::run::program::Program;
use crate::verdict::problem::{Problem, interactor_advice};
use crate::verdict::referee::{Comparison, Convention, Opponent};

#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[command(group = clap::ArgGroup::new("opponent").multiple(true))]
#[command(next_help_heading = "In place of the problem's settings")]
pub struct Rules {
    /// lines, tokens, caseless, or a tolerance such as 1e-6
    #[arg(long, value_name = "HOW", conflicts_with = "checker")]
    compare: Option<Comparison>,
    /// A testlib checker: a command, or a .rs, .cpp or .py file
    #[arg(long, value_name = "PROGRAM", group = "opponent")]
    checker: Option<Program>,
    /// A testlib interactor: a command, or a .rs, .cpp or .py file
    #[arg(long, value_name = "PROGRAM", group = "opponent")]
    interactor: Option<Program>,
    /// That checker or interactor is a Kattis validator
    #[arg(long, requires = "opponent")]
    kattis: bool,
    /// The time limit [default: 2000]
    #[arg(long, value_name = "N")]
    time_limit_ms: Option<NonZeroU32>,
    /// The memory limit [default: 256]
    #[arg(long, value_name = "N")]
    memory_limit_mb: Option<NonZeroU32>,
    /// Compile as this judge does
    #[arg(long, value_name = "NAME")]
    pub judge: Option<String>,
}

impl Rules {
    /// The problem of `member`, or one of which nothing is known, under these rules.
    pub fn problem(&self, member: Option<&Member>) -> Result<Problem> {
        let mut problem = member
            .map_or(Ok(Problem::unnamed()), |member| member.problem(self.judge.as_deref()))?;
        let Problem { limits, referee, has_own_stack, has_own_time_limit, case_rules, .. } =
            &mut problem;
        let sets_referee =
            self.compare.is_some() || self.checker.is_some() || self.interactor.is_some();
        for rules in case_rules.values_mut() {
            rules.time.take_if(|_| self.time_limit_ms.is_some());
            rules.referee.take_if(|_| sets_referee);
        }
        if let Some(ms) = self.time_limit_ms {
            limits.time = Duration::from_millis(ms.get().into());
            *has_own_time_limit = true;
        }
        if let Some(kib) = self.memory_limit_mb.map(|mb| u64::from(mb.get()) << 10) {
            limits.memory_kib = kib;
            limits.stack_kib = if *has_own_stack { limits.stack_kib } else { kib };
        }
        if let Some(comparison) = self.compare {
            (referee.comparison, referee.checker) = (comparison, None);
        }
        let convention =
            if self.kattis { Convention::Kattis(Vec::new()) } else { Convention::Testlib };
        let opponent = |program: &Option<Program>| {
            program.clone().map(|program| Opponent { program, convention: convention.clone() })
        };
        referee.checker = opponent(&self.checker).or(referee.checker.take());
        referee.interactor = opponent(&self.interactor).or(referee.interactor.take());
        Ok(problem)
    }
}

/// Builds those of `programs` that are source files. The result must be kept while they are run.
pub fn build_all<'a>(
    programs: impl Iterator<Item = &'a mut Program>,
    workspace: Option<&Workspace>,
) -> Result<Vec<Built>> {
    programs
        .filter_map(|program| make_runnable(program, workspace, &Profile::Release).transpose())
        .collect()
}

/// Fails if the problem is interactive and there is nobody to talk to.
pub fn ensure_interactor(problem: &Problem) -> Result<()> {
    let is_ready = !problem.is_interactive || problem.referee.interactor.is_some();
    anyhow::ensure!(is_ready, "{}", interactor_advice(&problem.name));
    Ok(())
}
