//! Trying inputs on all cores until one fails. Nothing here prints: what happens on the way is an
//! [`Event`], and the result is a [`Finding`].

mod ceiling;
mod cores;
mod course;
mod generator;
mod kit;
mod own;
mod plan;
mod shape;
mod shrink;
mod stages;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use anyhow::{Result, anyhow};
pub use cores::Budget;
use cores::on_all_cores;
pub use stages::Doubt;

use crate::project::kit::Kit;
use crate::run::Limits;
use crate::run::arena::Arena;
use crate::run::program::Program;
use crate::subject::cases::{Case, ShapeFile};
use crate::support::bundler::spinner;
use crate::support::text;
use crate::verdict::brute::Brute;
use crate::verdict::problem::Problem;
use crate::verdict::{Outcome, Verdict};

const SHRINKING_TIME: Duration = Duration::from_secs(8);
const SIMPLEST: &str = "the simplest input found";
const SHOWN_LINES: usize = 12;

/// Where the inputs come from.
pub enum Source {
    Kit(Box<Kit>),
    /// The shape, if there is one, shrinks what the generator finds.
    Generator(Program, Option<ShapeFile>),
    Shape(ShapeFile),
}

pub enum Event<'a> {
    /// `which` has failed, and is about to be shrunk.
    Failed {
        verdict: Verdict,
        which: &'a str,
    },
    Warning(&'a str),
}

pub enum Finding {
    Failure(Box<Failure>),
    Nothing {
        record: Record,
        questions: Vec<Question>,
    },
    /// A brute force that nobody asked for cannot cope with the generator's inputs.
    BruteIsTooSlow,
}

pub struct Failure {
    pub case: Case,
    pub outcome: Outcome,
}

/// A failure on an input that the statement may forbid.
pub struct Question {
    pub failure: Failure,
    pub doubt: Doubt,
    /// The line of the shape that it goes beyond, if there is one.
    pub line: usize,
}

/// What a search has covered.
#[derive(Clone, Default)]
pub struct Record {
    pub cases: u64,
    /// Inputs to which the brute force had no answer.
    pub skipped: u64,
    /// Inputs on which the solution passed a limit, but which may lie beyond an open bound.
    pub too_large: u64,
    pub slowest: Duration,
    pub peak_kib: u64,
    /// The largest value of each size and of each single number, by its name.
    pub sizes: Vec<(String, i128)>,
}

/// What to look at, and for how long.
pub struct Brief<'a> {
    pub problem: &'a Problem,
    pub program: Program,
    /// The text of the solution, if that is known.
    pub source: &'a str,
    pub brute: Option<&'a Brute>,
    pub seed: u64,
    /// How long to look for a first failure.
    pub budget: Budget,
    pub listener: &'a (dyn Fn(Event) + Sync),
}

struct Search<'a> {
    brief: Brief<'a>,
    record: Mutex<Record>,
    /// Set when going on would be of no use.
    is_over: AtomicBool,
}

impl Source {
    pub fn shape(&self) -> Option<&ShapeFile> {
        match self {
            Source::Kit(_) => None,
            Source::Generator(_, shape) => shape.as_ref(),
            Source::Shape(file) => Some(file),
        }
    }

    pub fn search(&mut self, brief: Brief) -> Result<Finding> {
        let search = Search { brief, record: Mutex::default(), is_over: false.into() };
        if let Some(file) = self.shape()
            && let Some(failure) = search.with_own_cases(file)?
        {
            return Ok(Finding::Failure(Box::new(failure)));
        }
        match self {
            Source::Kit(kit) => Ok(search.finding(search.with_kit(kit)?)),
            Source::Generator(program, shape) => search.with_generator(program, shape.as_ref()),
            Source::Shape(file) => search.with_shape(file),
        }
    }
}

impl Search<'_> {
    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().expect("no holder panics")
    }

    fn finding(&self, failure: Option<Failure>) -> Finding {
        match failure {
            Some(failure) => Finding::Failure(Box::new(failure)),
            None => Finding::Nothing { record: self.record().clone(), questions: Vec::new() },
        }
    }

    fn warn(&self, text: &str) {
        (self.brief.listener)(Event::Warning(text));
    }

    /// How long a brute force gets for an input that is meant to be small.
    fn short_patience(&self) -> Duration {
        self.brief.problem.limits.time.max(Duration::from_secs(2))
    }

    /// Waiting out the full time limit at every step would leave time for only a few.
    fn limits_for_shrinking(&self, first: &Failure) -> Limits {
        let (full, is_slow) =
            (self.brief.problem.limits, first.outcome.verdict == Verdict::TimeLimit);
        Limits { time: full.time / if is_slow { 8 } else { 1 }, ..full }
    }

    /// The number of trials up to the first that fails, and its failure. Each core makes its own
    /// `trial` with `prepare`, which then gets the numbers of trials to make.
    fn first_failure<T>(
        &self,
        prepare: impl Fn() -> Result<T> + Sync,
    ) -> Result<(u64, Option<Failure>)>
    where
        T: FnMut(u64) -> Result<Option<Failure>>,
    {
        let (progress, found) = (spinner("looking"), Mutex::new(Vec::new()));
        let count = on_all_cores(0, self.brief.budget, || {
            let (mut trial, progress, found) = (prepare()?, &progress, &found);
            Ok(move |number| {
                let failure = trial(number)?;
                progress.set_message(format!("{} cases so far", self.record().cases));
                let goes_on = failure.is_none() && !self.is_over.load(Relaxed);
                found
                    .lock()
                    .expect("no holder panics")
                    .extend(failure.map(|failure| (number, failure)));
                Ok(goes_on)
            })
        })?;
        drop(progress);
        // Every trial that was begun is finished, so the first failure is the same on any machine.
        let first = found
            .into_inner()
            .expect("no holder panics")
            .into_iter()
            .min_by_key(|&(number, _)| number);
        let Some((number, failure)) = first else { return Ok((count, None)) };
        Ok((number + 1, Some(failure)))
    }

    /// Says that the last of `count` trials has failed.
    fn announce(&self, count: u64, failure: &Failure) {
        let which = &format!("case {count} fails (seed {})", self.brief.seed);
        (self.brief.listener)(Event::Failed { verdict: failure.outcome.verdict, which });
    }

    fn try_case(&self, arena: &mut Arena, case: Case, limits: Limits) -> Result<Option<Failure>> {
        let outcome = self.judge(arena, &case, limits)?;
        Ok(outcome.verdict.is_failure().then_some(Failure { case, outcome }))
    }

    fn judge(&self, arena: &mut Arena, case: &Case, limits: Limits) -> Result<Outcome> {
        let mut judge = || {
            let judged = self.brief.problem.judge_within(arena, &self.brief.program, case, limits);
            judged.map_err(|error| {
                anyhow!("{}\n{}", format!("{error:#}").trim_end(), self.shown(&case.input))
            })
        };
        let mut outcome = judge()?;
        // With every core busy, one slow run proves little.
        if outcome.verdict == Verdict::TimeLimit && limits.time == self.brief.problem.limits.time {
            outcome = judge()?;
        }
        if !outcome.verdict.is_failure() {
            self.note_pass(&outcome);
        }
        Ok(outcome)
    }

    fn note_pass(&self, outcome: &Outcome) {
        let mut record = self.record();
        record.cases += 1;
        record.slowest = record.slowest.max(outcome.time);
        record.peak_kib = record.peak_kib.max(outcome.peak_kib);
    }

    /// The end of a message about a helper that has gone wrong.
    fn shown(&self, input: &str) -> String {
        format!(
            "with --seed {}, on this input:\n    {}",
            self.brief.seed,
            text::head(input, SHOWN_LINES).join("\n    ")
        )
    }
}
