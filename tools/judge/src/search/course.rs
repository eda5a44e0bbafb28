//! What the cores of a search over a shape have learnt so far.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use anyhow::{Result, ensure};
use cp_shape::Reach;

use super::Failure;
use super::ceiling::Ceiling;
use crate::run::Run;
use crate::support::bundler::digest;

/// A brute force is getting slow once it takes this much longer than three times its usual time.
const SLOW: Duration = Duration::from_millis(50);
/// Its usual time is the mean over its first answers, whose inputs are the smallest.
const FEWEST_TIMED: u32 = 4;
const MOST_TIMED: u32 = 24;
/// After this many trials in a row with no new input, the shape has no others.
const MOST_REPEATS: u64 = 30_000;
/// Only the inputs of so many trials are kept to go on from, and only short ones.
const MOST_ACCEPTED: u64 = 50_000;
const MOST_ACCEPTED_BYTES: usize = 2000;

#[derive(Default)]
pub struct Course {
    /// For the hash of each input, the first trial that had it.
    tried: HashMap<u64, u64>,
    /// All trials before this one are over, and so are those in the set.
    first_unfinished: u64,
    finished_early: HashSet<u64>,
    repeats: u64,
    /// One for each stage. A stage with none is over.
    pub ceilings: Vec<Option<Ceiling>>,
    /// The first failure of each stage that is in doubt, with the number of its trial.
    pub doubtful: BTreeMap<usize, (u64, Failure)>,
    /// Inputs that keep every assumption and that the brute force has answered, by their trials.
    accepted: BTreeMap<u64, String>,
    /// The brute force's first answers: how many, and their time in all.
    timed: u32,
    total_cpu: Duration,
    total_time: Duration,
    pub unanswered: u64,
    pub last_excuse: String,
    /// How many of the largest inputs have taken either program too long.
    pub too_large: usize,
}

impl Course {
    pub fn new(stages: usize) -> Course {
        Course { ceilings: vec![Some(Ceiling::NONE); stages], ..Course::default() }
    }

    /// If another core has got to that input first with a later trial, the earlier trial still counts
    /// as the one that had it. So what is kept does not depend on which core is quicker.
    pub fn is_new(&mut self, input: &str, number: u64) -> bool {
        let first = self.tried.entry(digest(input)).or_insert(number);
        let is_new = number <= *first;
        if is_new {
            self.accepted.remove(&std::mem::replace(first, number));
        }
        // While a ceiling holds inputs back, repeats do not show that there are no others.
        let is_telling = self.ceilings.iter().flatten().all(|it| it.holds_nothing_back());
        self.repeats = if is_new || !is_telling { 0 } else { self.repeats + 1 };
        is_new
    }

    pub fn has_tried_everything(&self) -> bool {
        self.repeats > MOST_REPEATS
    }

    /// If n = 20 is too slow with every assumption kept, the wider shapes hold it back too.
    pub fn hold_back(&mut self, stage: usize, too_far: Reach) {
        let stages =
            if stage == 0 { &mut self.ceilings[..] } else { &mut self.ceilings[stage..=stage] };
        stages.iter_mut().flatten().for_each(|ceiling| ceiling.lower(too_far));
    }

    pub fn note_quick_trial(&mut self) {
        self.ceilings.iter_mut().flatten().for_each(Ceiling::note_quick_run);
    }

    pub fn note_doubt(&mut self, stage: usize, number: u64, failure: Failure) {
        self.ceilings[stage] = None;
        if self.doubtful.get(&stage).is_none_or(|(earlier, _)| number < *earlier) {
            self.doubtful.insert(stage, (number, failure));
        }
    }

    pub fn note_answer(&mut self, run: &Run) {
        if self.timed < MOST_TIMED {
            self.timed += 1;
            self.total_cpu += run.cpu;
            self.total_time += run.time;
        }
    }

    /// It goes by the processor's time. By the clock, a busy machine would make any run look slow.
    pub fn is_slow(&self, run: &Run) -> bool {
        self.timed >= FEWEST_TIMED && run.cpu > 3 * self.total_cpu / self.timed + SLOW
    }

    /// How long to wait for the brute force, once its usual time is known.
    pub fn patience(&self) -> Option<Duration> {
        (self.timed >= FEWEST_TIMED).then(|| 4 * self.total_time / self.timed + 6 * SLOW)
    }

    pub fn note_accepted(&mut self, number: u64, input: &str) {
        let is_the_first = self.tried.get(&digest(input)) == Some(&number);
        if is_the_first && number < MOST_ACCEPTED && input.len() <= MOST_ACCEPTED_BYTES {
            self.accepted.insert(number, input.to_owned());
        }
    }

    pub fn note_finished(&mut self, number: u64) {
        self.finished_early.insert(number);
        while self.finished_early.remove(&self.first_unfinished) {
            self.first_unfinished += 1;
        }
    }

    pub fn has_finished_up_to(&self, number: u64) -> bool {
        number < self.first_unfinished
    }

    /// That of the trial `number`, or else of the last one before it.
    pub fn accepted_by(&self, number: u64) -> Option<String> {
        self.accepted.range(..=number).next_back().map(|(_, input)| input.clone())
    }

    /// A brute force may refuse most inputs, but not all.
    pub fn ensure_an_answer(&self) -> Result<()> {
        let Course { timed, unanswered, last_excuse, .. } = self;
        ensure!(
            *timed > 0 || *unanswered == 0,
            "the brute force failed on all {unanswered} inputs, so either it or the shape is wrong {last_excuse}"
        );
        Ok(())
    }
}
