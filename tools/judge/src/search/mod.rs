//! Trying inputs on all cores until one fails.

mod generator;
mod kit;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anstream::println;
use anyhow::Result;
use cp_bundle::internal::spinner;
pub use generator::Generator;

use crate::arena::Arena;
use crate::cases::Case;
use crate::problem::Problem;
use crate::program::Program;
use crate::run::Limits;
use crate::verdict::{Outcome, Verdict};

pub struct Search<'a> {
    pub problem: &'a Problem,
    pub program: Program,
    pub seed: u64,
    /// How long to look for a first failure.
    pub time: Duration,
}

pub struct Failure {
    pub case: Case,
    pub outcome: Outcome,
}

impl Search<'_> {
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
        let count = on_all_cores(0, self.time, || {
            let (mut trial, progress, found) = (prepare()?, &progress, &found);
            Ok(move |number| {
                let failure = trial(number)?;
                progress.set_message(format!("{number} cases so far"));
                let goes_on = failure.is_none();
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
        println!(
            "{} {}: case {} fails (seed {})",
            failure.outcome.verdict,
            self.problem.name,
            number + 1,
            self.seed
        );
        Ok((number + 1, Some(failure)))
    }

    fn try_case(&self, arena: &mut Arena, case: Case, limits: Limits) -> Result<Option<Failure>> {
        let mut judge = || self.problem.referee.judge(arena, &self.program, &case, limits);
        let mut outcome = judge()?;
        // With every core busy, one slow run proves little.
        if outcome.verdict == Verdict::TimeLimit && limits.time == self.problem.limits.time {
            outcome = judge()?;
        }
        Ok(outcome.verdict.is_failure().then_some(Failure { case, outcome }))
    }
}

/// Hands the numbers from `first` on to one worker a core, until `time` is up or one of them
/// returns false or an error. Returns the next number.
fn on_all_cores<W>(
    first: u64,
    time: Duration,
    prepare: impl Fn() -> Result<W> + Sync,
) -> Result<u64>
where
    W: FnMut(u64) -> Result<bool>,
{
    let (next, goes_on, started) = (AtomicU64::new(first), AtomicBool::new(true), Instant::now());
    let work = || {
        let mut worker = prepare()?;
        while worker(next.fetch_add(1, Relaxed))? {
            if !goes_on.load(Relaxed) || started.elapsed() >= time {
                break;
            }
        }
        anyhow::Ok(())
    };
    let work_and_tell = || {
        let result = work();
        goes_on.store(false, Relaxed);
        result
    };
    std::thread::scope(|scope| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let workers = Vec::from_iter((0..cores).map(|_| scope.spawn(work_and_tell)));
        workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))
    })?;
    Ok(next.into_inner())
}
