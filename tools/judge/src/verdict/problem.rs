//! A problem: its cases, limits and referee. Where it came from is no concern of the code that judges it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::run::Limits;
use crate::run::arena::Arena;
use crate::run::program::Program;
use crate::subject::cases::{Case, Store};
use crate::support::text;
use crate::verdict::referee::Referee;
use crate::verdict::{Outcome, Verdict};

const MOST_TRIALS_OF_AN_OPPONENT: usize = 8;
pub const DEFAULT_LIMITS: Limits =
    Limits { time: Duration::from_secs(2), memory_kib: 256 << 10, stack_kib: 256 << 10 };

#[derive(Clone)]
pub struct Problem {
    pub name: String,
    pub cases: Store,
    pub limits: Limits,
    pub referee: Referee,
    /// For the cases that have rules of their own, by name.
    pub case_rules: BTreeMap<String, CaseRules>,
    /// Whether it cannot be judged without an interactor.
    pub is_interactive: bool,
    /// Whether the statement accepts any of several answers.
    pub has_several_answers: bool,
    /// To be shown before the verdicts.
    pub notes: Vec<String>,
    /// Whether the judge or the problem sets the stack. If not, it follows the memory limit.
    pub has_own_stack: bool,
    /// Whether anybody has set its time limit. If not, it is our default.
    pub has_own_time_limit: bool,
    /// The manifest and the table in it that take its settings.
    pub settings_place: Option<(PathBuf, String)>,
    /// Where the whole output of a failed case is kept. Without it, that goes to a temporary folder.
    pub outputs: Option<PathBuf>,
}

/// What a suite says about all of its cases, or about one.
#[derive(Clone, Default)]
pub struct CaseRules {
    pub time: Option<Duration>,
    pub referee: Option<Referee>,
}

impl Problem {
    /// One of which nothing is known.
    pub fn unnamed() -> Problem {
        Problem {
            name: "program".to_owned(),
            cases: Store::default(),
            is_interactive: false,
            has_several_answers: false,
            notes: Vec::new(),
            has_own_stack: false,
            has_own_time_limit: false,
            settings_place: None,
            limits: DEFAULT_LIMITS,
            referee: Referee::default(),
            case_rules: BTreeMap::new(),
            outputs: None,
        }
    }

    /// Whether that verdict only says that the output is not the one answer that we know.
    pub fn may_be_right_too(&self, verdict: Verdict) -> bool {
        let is_compared = self.referee.checker.is_none() && self.referee.interactor.is_none();
        verdict == Verdict::WrongAnswer && self.has_several_answers && is_compared
    }

    pub fn warnings(&self) -> Vec<String> {
        Vec::from_iter(self.stack_warning().into_iter().chain(self.referee.comparison.warning()))
    }

    pub fn stack_warning(&self) -> Option<String> {
        let (wanted, given) = (self.limits.stack_kib, self.limits.real_stack_kib());
        (given < wanted).then(|| {
            format!(
                "this system allows a stack of only {} MiB, where the judge gives {} MiB, so deep \
                 recursion may fail here and not there",
                given >> 10,
                wanted >> 10
            )
        })
    }

    pub fn judge(&self, arena: &mut Arena, program: &Program, case: &Case) -> Result<Outcome> {
        let own_time = self.case_rules.get(&case.name).and_then(|rules| rules.time);
        let limits = Limits { time: own_time.unwrap_or(self.limits.time), ..self.limits };
        self.judge_within(arena, program, case, limits)
    }

    /// A checker or an interactor that panics has rejected the output, unless it always panics.
    pub fn judge_within(
        &self,
        arena: &mut Arena,
        program: &Program,
        case: &Case,
        limits: Limits,
    ) -> Result<Outcome> {
        let own = self.case_rules.get(&case.name).and_then(|rules| rules.referee.as_ref());
        let referee = own.unwrap_or(&self.referee);
        let outcome = referee.judge(arena, program, case, limits)?;
        if outcome.was_rejected_by_a_panic {
            let stored = self.cases.find().unwrap_or_default().cases;
            let samples = stored.iter().filter_map(|stored| Some(stored.load().ok()?.0));
            let answered = case.expected.is_some().then(|| case.clone());
            let mut trials = answered.into_iter().chain(samples).take(MOST_TRIALS_OF_AN_OPPONENT);
            ensure!(
                trials.any(|trial| referee.copes_with(arena, program, &trial, self.limits)),
                "the {} failed on {}, and works on no sample\n{}",
                if referee.interactor.is_some() { "interactor" } else { "checker" },
                text::visible(&case.name),
                outcome.details[1..].join("\n")
            );
        }
        Ok(outcome)
    }
}

pub fn interactor_advice(name: &str) -> String {
    format!(
        "this problem is interactive, so only an interactor can judge it. `cp-judge new {name} --interactor` starts one, \
         and its inputs go in samples/{name}. \
         `cp-bundle {name}`, or the key b in a contest, bundles it unjudged"
    )
}
