//! Making trials on all cores.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

/// When a search ends, unless it finds something first.
#[derive(Clone, Copy)]
pub enum Budget {
    Time(Duration),
    /// However long they take.
    Trials(u64),
}

impl Budget {
    /// The same number of trials or, for a search by the clock, this `time`.
    pub fn or_time(self, time: Duration) -> Budget {
        if let Budget::Time(_) = self { Budget::Time(time) } else { self }
    }

    /// Says, before each step of shrinking, whether to go on. A search by the clock shrinks for that
    /// `time`. One by trials counts steps, so that a busy machine ends at the same input.
    pub fn for_shrinking(self, time: Duration) -> impl Fn() -> bool {
        const STEPS_FOR_A_SECOND: u64 = 250;
        let (started, steps) = (Instant::now(), Cell::new(0));
        move || match self {
            Budget::Time(_) => started.elapsed() < time,
            Budget::Trials(_) => {
                steps.replace(steps.get() + 1) < time.as_secs() * STEPS_FOR_A_SECOND
            }
        }
    }
}

/// Hands the numbers from `first` on to one worker a core, until the `budget` is spent or one of
/// them returns false or an error. Returns the next number.
pub fn on_all_cores<W>(
    first: u64,
    budget: Budget,
    prepare: impl Fn() -> Result<W> + Sync,
) -> Result<u64>
where
    W: FnMut(u64) -> Result<bool>,
{
    let (next, goes_on, started) = (AtomicU64::new(first), AtomicBool::new(true), Instant::now());
    let is_due = |number: u64| match budget {
        Budget::Time(time) => number == first || started.elapsed() < time,
        Budget::Trials(count) => number - first < count,
    };
    let take_next = || {
        let after = |number| (goes_on.load(Relaxed) && is_due(number)).then_some(number + 1);
        next.fetch_update(Relaxed, Relaxed, after).ok()
    };
    let work = || {
        let mut worker = prepare()?;
        while let Some(number) = take_next()
            && worker(number)?
        {}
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
