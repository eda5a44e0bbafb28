//! Inputs from a shape: the smallest first, then larger ones while the programs keep up.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use cp_shape::{Reach, Size};

use super::plan::{self, Aim, Ceiling, SURELY_SMALL, Trial};
use super::stages::{self, Stage};
use super::{Budget, Failure, Finding, Question, SHRINKING_TIME, Search};
use crate::run::Limits;
use crate::run::arena::Arena;
use crate::subject::cases::{Case, ShapeFile};
use crate::support::bundler::digest;
use crate::verdict::Verdict;
use crate::verdict::brute::Reply;

/// A brute force is getting slow once it takes this much longer than on its quickest input.
const SLOW: Duration = Duration::from_millis(60);
/// After this many trials in a row with no new input, the shape has no others.
const MOST_REPEATS: u64 = 30_000;
/// It is an error if the brute force answers fewer than one in so many inputs.
const RAREST_ANSWER: u64 = 50;
/// That is looked at when the search ends, or sooner if this many had no answer.
const MOST_UNANSWERED: u64 = 1000;
const MOST_QUESTIONS: usize = 2;

struct ShapeSearch<'a> {
    search: &'a Search<'a>,
    file: &'a ShapeFile,
    stages: Vec<Stage>,
    aims: Vec<Aim>,
    course: Mutex<Course>,
}

/// What the cores have learnt so far.
#[derive(Default)]
struct Course {
    tried: HashSet<u64>,
    repeats: u64,
    /// One for each stage. A stage with none is over.
    ceilings: Vec<Option<Ceiling>>,
    /// The first failure of each stage that is in doubt, with the number of its trial.
    doubtful: BTreeMap<usize, (u64, Failure)>,
    quickest: Option<Duration>,
    answered: u64,
    unanswered: u64,
    last_excuse: String,
}

impl Search<'_> {
    pub(super) fn with_shape(&self, file: &ShapeFile) -> Result<Finding> {
        let cases = self.brief.problem.cases.small_inputs();
        let stages = stages::of(&file.shape, &Vec::from_iter(cases.iter().map(String::as_str)));
        let course =
            Course { ceilings: vec![Some(Ceiling::NONE); stages.len()], ..Course::default() };
        let aims = stages.iter().map(|stage| stage.aim).collect();
        ShapeSearch { search: self, file, stages, aims, course: course.into() }.run()
    }
}

impl ShapeSearch<'_> {
    fn course(&self) -> MutexGuard<'_, Course> {
        self.course.lock().expect("no holder panics")
    }

    fn run(&self) -> Result<Finding> {
        let (search, assumed) = (self.search, &self.stages[0].shape);
        let (_, first) = search.first_failure(|| {
            let mut arena = Arena::new()?;
            Ok(move |number| self.attempt(&mut arena, number))
        })?;
        if let Some(first) = first {
            return Ok(search.finding(Some(search.shrink_by_shape(
                assumed,
                first,
                SHRINKING_TIME,
            )?)));
        }
        self.course().ensure_enough_answers()?;
        let record = search.record().clone();
        let (doubtful, mut questions) =
            (std::mem::take(&mut self.course().doubtful), Vec::<Question>::new());
        for (index, (_, first)) in doubtful {
            let Stage { shape, doubt: Some(doubt), .. } = &self.stages[index] else { continue };
            // It had only a part of its time.
            let Some(first) =
                search.try_case(&mut Arena::new()?, first.case, search.brief.problem.limits)?
            else {
                continue;
            };
            let failure = search.shrink_by_shape(shape, first, SHRINKING_TIME / 4)?;
            let Err(misfit) = assumed.check(&failure.case.input) else {
                return Ok(search.finding(Some(failure)));
            };
            if questions.iter().all(|known| known.failure.case.input != failure.case.input) {
                questions.push(Question { failure, doubt: *doubt, line: misfit.place.line });
            }
            if questions.len() == MOST_QUESTIONS {
                break;
            }
        }
        Ok(Finding::Nothing { record, questions })
    }

    /// Returns only a failure that keeps every assumption.
    fn attempt(&self, arena: &mut Arena, number: u64) -> Result<Option<Failure>> {
        let trial = plan::trial(self.search.brief.seed, number, &self.aims);
        let Some(input) = self.new_input(&trial)? else { return Ok(None) };
        let sizes = self.stages[trial.stage].shape.sizes_in(&input);
        let is_assumed = trial.stage == 0 || self.stages[0].shape.check(&input).is_ok();
        let stage = if is_assumed { 0 } else { trial.stage };
        let reach = real_reach(trial.reach, &sizes, &input);
        let expected = match self.ask_brute(arena, &input, stage, reach)? {
            None => None,
            Some(Reply::Printed { text, .. }) => Some(text),
            Some(_) => return Ok(None),
        };

        // With an open bound, a size of 12 may be far beyond "n ≤ 8". So there, passing a limit only
        // says how far to go. An endless loop still shows on the smaller inputs.
        let may_be_too_large = self.file.shape.first_open_bound().is_some()
            && (reach.size > SURELY_SMALL || reach.magnitude > 0);
        let full = self.search.brief.problem.limits;
        let limits = Limits {
            time: full.time / if is_assumed && !may_be_too_large { 1 } else { 2 },
            ..full
        };
        let case = Case { name: "the input found".to_owned(), input, expected };
        let judged = self.search.judge(arena, &case, limits);
        // A checker need not cope with what the statement forbids.
        let outcome = if is_assumed {
            judged?
        } else {
            let Ok(outcome) = judged else { return Ok(None) };
            outcome
        };
        let is_over_a_limit = matches!(
            outcome.verdict,
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit
        );
        if is_over_a_limit && may_be_too_large {
            self.course().hold_back(stage, reach);
            self.search.record().too_large += 1;
        } else if !outcome.verdict.is_failure() {
            self.note_pass(&sizes);
            if outcome.cpu > full.time / 8 && (reach.size > SURELY_SMALL || reach.magnitude > 0) {
                self.course().hold_back(stage, reach);
            }
        } else if is_assumed {
            return Ok(Some(Failure { case, outcome }));
        } else {
            self.course().note_doubt(stage, number, Failure { case, outcome });
        }
        Ok(None)
    }

    /// Nothing if the trial is skipped, or its input was tried before.
    fn new_input(&self, trial: &Trial) -> Result<Option<String>> {
        let ceiling = self.course().ceilings[trial.stage];
        let is_allowed = ceiling.is_some_and(|it| it.allows(trial.reach));
        let drawn =
            is_allowed.then(|| self.stages[trial.stage].shape.draw_small(trial.seed, trial.reach));
        let mut course = self.course();
        let input = match drawn.transpose() {
            Ok(input) => input.filter(|input| course.tried.insert(digest(input))),
            Err(error) if trial.stage == 0 => return Err(anyhow!(self.file.locate(&error))),
            Err(_) => {
                course.ceilings[trial.stage] = None;
                None
            }
        };
        course.repeats = if input.is_some() { 0 } else { course.repeats + 1 };
        self.search.is_over.fetch_or(course.repeats > MOST_REPEATS, Relaxed);
        Ok(input)
    }

    /// Nothing if there is no brute force.
    fn ask_brute(
        &self,
        arena: &mut Arena,
        input: &str,
        stage: usize,
        reach: Reach,
    ) -> Result<Option<Reply>> {
        let (search, quickest) = (self.search, self.course().quickest);
        let Some(brute) = search.brief.brute else { return Ok(None) };
        let patience = match (quickest, search.brief.budget) {
            (Some(quickest), Budget::Time(_)) => 3 * quickest + 5 * SLOW,
            _ => search.short_patience(),
        };
        let usual = quickest.unwrap_or(patience) + SLOW;
        let reply = brute.answer(arena, input, patience);
        let reply = reply.map_err(|error| error.context(search.shown(input)))?;
        let mut course = self.course();
        // By the clock, a busy machine would make any brute force look slow.
        if reply.run().cpu > usual || matches!(reply, Reply::Overwhelmed { .. }) {
            course.hold_back(stage, reach);
        }
        match &reply {
            Reply::Printed { run, .. } => {
                course.answered += 1;
                course.quickest =
                    Some(course.quickest.map_or(run.time, |known| known.min(run.time)));
            }
            // It may well loop for ever on what the statement forbids.
            Reply::Overwhelmed { .. }
                if stage > 0 && reach.size <= SURELY_SMALL && reach.magnitude == 0 =>
            {
                course.ceilings[stage] = None
            }
            Reply::Overwhelmed { why, .. } | Reply::Failed { why, .. } if stage == 0 => {
                search.record().skipped += 1;
                course.unanswered += 1;
                course.last_excuse = format!("{why}\n{}", search.shown(input));
                if course.unanswered >= MOST_UNANSWERED {
                    course.ensure_enough_answers()?;
                }
            }
            _ => {}
        }
        Ok(Some(reply))
    }

    fn note_pass(&self, sizes: &[Size]) {
        let known = &mut self.search.record().sizes;
        for size in sizes {
            match known.iter_mut().find(|(name, _)| *name == size.name) {
                Some((_, most)) => *most = size.value.max(*most),
                None => known.push((size.name.clone(), size.value)),
            }
        }
    }
}

/// The bounds of a shape may have kept an input well below what it was allowed.
fn real_reach(allowed: Reach, sizes: &[Size], input: &str) -> Reach {
    let size = sizes.iter().map(|size| usize::try_from(size.value).unwrap_or(0)).max().unwrap_or(0);
    let numbers = input.split_ascii_whitespace().filter_map(|token| token.parse::<i128>().ok());
    let bits = numbers.map(|number| number.unsigned_abs().max(1).ilog2() + 1).max().unwrap_or(0);
    Reach {
        size: allowed.size.min(size),
        magnitude: if bits > 4 { allowed.magnitude.min(bits) } else { 0 },
    }
}

impl Course {
    /// What is too much with every assumption kept is too much without one, too.
    fn hold_back(&mut self, stage: usize, too_far: Reach) {
        let stages =
            if stage == 0 { &mut self.ceilings[..] } else { &mut self.ceilings[stage..=stage] };
        stages.iter_mut().flatten().for_each(|ceiling| ceiling.lower(too_far));
    }

    fn note_doubt(&mut self, stage: usize, number: u64, failure: Failure) {
        self.ceilings[stage] = None;
        if self.doubtful.get(&stage).is_none_or(|(earlier, _)| number < *earlier) {
            self.doubtful.insert(stage, (number, failure));
        }
    }

    fn ensure_enough_answers(&self) -> Result<()> {
        let Course { answered, unanswered, last_excuse, .. } = self;
        let all = answered + unanswered;
        ensure!(
            answered * RAREST_ANSWER >= all,
            "the brute force failed on {unanswered} of {all} inputs, so either it or the shape is wrong {last_excuse}"
        );
        Ok(())
    }
}
