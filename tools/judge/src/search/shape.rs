//! Inputs from a shape: the smallest first, then larger ones while the programs keep up.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard};

use anyhow::{Result, anyhow};
use cp_shape::{Extreme, Hints, Reach, Shape};

use super::course::Course;
use super::plan::{MOST_SIZE, Method, Plan, SURELY_SMALL, Trial};
use super::stages::{self, Stage};
use super::{Budget, Doubt, Failure, Finding, Question, SHRINKING_TIME, Search};
use crate::run::Limits;
use crate::run::arena::Arena;
use crate::subject::cases::{Case, ShapeFile};
use crate::support::text;
use crate::verdict::brute::Reply;

/// If the brute force has answered none of this many inputs, the search does not wait for its end.
const MOST_UNANSWERED: u64 = 1000;
const MOST_QUESTIONS: usize = 2;
/// A larger sample takes too long to edit, and is too much for a brute force.
const MOST_SAMPLE_BYTES: usize = 8 << 10;
/// After so many of the largest inputs have taken too long, the rest are left out.
const MOST_TOO_LARGE: usize = 2;
const READABLE_LINES: usize = 10;
const FOUND: &str = "the input found";

struct ShapeSearch<'a> {
    search: &'a Search<'a>,
    file: &'a ShapeFile,
    stages: Vec<Stage>,
    plan: Plan,
    samples: Vec<String>,
    hints: Hints,
    largest: Vec<Extreme>,
    course: Mutex<Course>,
    a_trial_has_finished: Condvar,
}

/// An input, and what is known of it before it is run.
struct Candidate {
    input: String,
    /// The first stage whose shape it fits.
    stage: usize,
    reach: Reach,
}

impl Search<'_> {
    pub(super) fn with_shape(&self, file: &ShapeFile) -> Result<Finding> {
        let (brief, cases) = (&self.brief, self.brief.problem.cases.small_cases());
        let answers = String::from_iter(cases.iter().filter_map(|case| case.expected.as_deref()));
        let sources = [brief.source, brief.brute.map_or("", |brute| &brute.source)].join("\n");
        let hints = Hints::of(&sources, &answers);
        let inputs = Vec::from_iter(cases.iter().map(|case| case.input.as_str()));
        let stages = stages::of(&file.shape, &inputs, &hints);
        let compares_the_largest = brief.brute.is_some() && file.shape.first_open_bound().is_none();
        let largest = if compares_the_largest { stages[0].shape.extremes() } else { Vec::new() };
        let plan = Plan {
            seed: brief.seed,
            aims: stages.iter().map(|stage| stage.aim).collect(),
            has_tests: file.shape.has_tests(),
            starts_near_the_samples: file.has_unread_rules() && !inputs.is_empty(),
            largest: largest.len(),
        };
        let small = inputs.into_iter().filter(|input| input.len() <= MOST_SAMPLE_BYTES);
        let (samples, course) =
            (small.map(str::to_owned).collect(), Course::new(stages.len()).into());
        ShapeSearch {
            search: self,
            file,
            stages,
            plan,
            samples,
            hints,
            largest,
            course,
            a_trial_has_finished: Condvar::new(),
        }
        .run()
    }
}

impl ShapeSearch<'_> {
    fn course(&self) -> MutexGuard<'_, Course> {
        self.course.lock().expect("no holder panics")
    }

    fn assumed(&self) -> &Shape {
        &self.stages[0].shape
    }

    fn run(&self) -> Result<Finding> {
        let search = self.search;
        let (count, first) = search.first_failure(|| {
            let mut arena = Arena::new()?;
            Ok(move |number| {
                let failure = self.attempt(&mut arena, number);
                self.course().note_finished(number);
                self.a_trial_has_finished.notify_all();
                failure
            })
        })?;
        if let Some(first) = first {
            if !self.file.has_unread_rules() {
                search.announce(count, &first);
            }
            // Shrinking knows no more of that rule than drawing does, and would soon break it.
            if self.plan.is_near_a_sample(count - 1)
                && !text::is_cut(&first.case.input, READABLE_LINES)
            {
                return Ok(self.blame(first));
            }
            return Ok(self.blame(search.shrink_by_shape(
                self.assumed(),
                first,
                SHRINKING_TIME,
            )?));
        }
        self.course().ensure_an_answer()?;
        self.settle_doubts()
    }

    /// For a failure on an input that keeps every assumption.
    fn blame(&self, failure: Failure) -> Finding {
        if !self.file.has_unread_rules() {
            return self.search.finding(Some(failure));
        }
        let questions = vec![Question { failure, doubt: Doubt::UnreadRule, line: 0 }];
        Finding::Nothing { record: self.search.record().clone(), questions }
    }

    /// Shrinks the failures beyond an assumption. One may then keep them all.
    fn settle_doubts(&self) -> Result<Finding> {
        let (search, mut questions) = (self.search, Vec::<Question>::new());
        let (record, doubtful) =
            (search.record().clone(), std::mem::take(&mut self.course().doubtful));
        for (index, (_, first)) in doubtful {
            let Stage { shape, doubt: Some(doubt), .. } = &self.stages[index] else { continue };
            // It had only a part of its time.
            let again =
                search.try_case(&mut Arena::new()?, first.case, search.brief.problem.limits)?;
            let Some(first) = again else { continue };
            let failure = search.shrink_by_shape(shape, first, SHRINKING_TIME / 4)?;
            let Err(misfit) = self.assumed().check(&failure.case.input) else {
                return Ok(self.blame(failure));
            };
            let is_the_same = |known: &Question| {
                let (verdict, place) = failure.outcome.way_of_failing();
                known.failure.case.input == failure.case.input
                    || place.is_some() && known.failure.outcome.way_of_failing() == (verdict, place)
            };
            if !questions.iter().any(is_the_same) {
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
        let trial = self.plan.trial(number);
        if let Method::Largest(index) = trial.method {
            return self.compare_on_largest(arena, &self.largest[index], number);
        }
        self.course().note_quick_trial();
        let Some(candidate) = self.new_input(&trial, number)? else { return Ok(None) };
        let expected = match self.ask_brute(arena, &candidate, number)? {
            None => None,
            Some(Reply::Printed { text, .. }) => Some(text),
            Some(_) => return Ok(None),
        };
        let Candidate { input, stage, reach } = candidate;

        // With an open bound, a size of 12 may be far beyond "n ≤ 8". So there, passing a limit only
        // says how far to go. An endless loop still shows on the smaller inputs.
        let is_small = reach.size <= SURELY_SMALL && reach.magnitude == 0 && reach.tests == 0;
        let may_be_too_large = self.file.shape.first_open_bound().is_some() && !is_small;
        let full = self.search.brief.problem.limits;
        let limits = Limits {
            time: full.time / if stage == 0 && !may_be_too_large { 1 } else { 2 },
            ..full
        };
        let case = Case { name: FOUND.to_owned(), input, expected };
        let outcome = match self.search.judge(arena, &case, limits) {
            // A checker need not cope with what the statement forbids.
            Err(_) if stage > 0 => return Ok(None),
            judged => judged?,
        };
        if outcome.verdict.is_over_a_limit() && may_be_too_large {
            self.course().hold_back(stage, reach);
            self.search.record().too_large += 1;
        } else if !outcome.verdict.is_failure() {
            self.note_pass(&self.stages[stage].shape, &case.input);
            if outcome.cpu > full.time / 8 && !is_small {
                self.course().hold_back(stage, reach);
            }
        } else if stage == 0 {
            return Ok(Some(Failure { case, outcome }));
        } else {
            self.course().note_doubt(stage, number, Failure { case, outcome });
        }
        Ok(None)
    }

    /// Nothing if its stage is over, or its input was tried before.
    fn new_input(&self, trial: &Trial, number: u64) -> Result<Option<Candidate>> {
        let Some(ceiling) = self.course().ceilings[trial.stage] else { return Ok(None) };
        let (shape, allowed) = (&self.stages[trial.stage].shape, ceiling.applied_to(trial.reach));
        let drawn = match shape.draw_small(trial.seed, allowed) {
            Ok(drawn) => drawn,
            Err(error) if trial.stage == 0 => return Err(anyhow!(self.file.locate(&error))),
            Err(_) => {
                self.course().ceilings[trial.stage] = None;
                return Ok(None);
            }
        };
        let varied = self
            .start_to_vary(trial, &drawn)
            .and_then(|it| shape.vary(&it, &self.hints, trial.seed));
        let varied = varied.map(|input| (reach_of(shape, &input), input));
        let (reach, input) =
            varied.filter(|(reach, _)| ceiling.allows(*reach)).unwrap_or_else(|| {
                // The bounds of a shape may have kept an input well below what it was allowed.
                let Reach { size, magnitude, .. } = reach_of(shape, &drawn);
                (
                    Reach {
                        size: size.min(allowed.size),
                        magnitude: magnitude.min(allowed.magnitude),
                        ..allowed
                    },
                    drawn,
                )
            });
        let mut course = self.course();
        let is_new = course.is_new(&input, number);
        self.search.is_over.fetch_or(course.has_tried_everything(), Relaxed);
        drop(course);
        let stage =
            if trial.stage == 0 || self.assumed().check(&input).is_ok() { 0 } else { trial.stage };
        Ok(is_new.then_some(Candidate { input, stage, reach }))
    }

    /// Where a method has nothing to start from, the input that was `drawn` stands in.
    fn start_to_vary(&self, trial: &Trial, drawn: &str) -> Option<String> {
        let own = match trial.method {
            Method::Draw | Method::Largest(_) => return None,
            Method::VaryASample => {
                let index = trial.seed.checked_rem(self.samples.len() as u64);
                index.map(|index| self.samples[index as usize].clone())
            }
            Method::VaryAccepted(number) => {
                let is_early = |course: &mut Course| !course.has_finished_up_to(number);
                self.a_trial_has_finished
                    .wait_while(self.course(), is_early)
                    .expect("no holder panics")
                    .accepted_by(number)
            }
        };
        Some(own.unwrap_or_else(|| drawn.to_owned()))
    }

    /// Nothing if there is no brute force.
    fn ask_brute(
        &self,
        arena: &mut Arena,
        candidate: &Candidate,
        number: u64,
    ) -> Result<Option<Reply>> {
        let (search, &Candidate { ref input, stage, reach }) = (self.search, candidate);
        let Some(brute) = search.brief.brute else { return Ok(None) };
        let usual =
            self.course().patience().filter(|_| matches!(search.brief.budget, Budget::Time(_)));
        let reply = brute.answer(arena, input, usual.unwrap_or(search.short_patience()));
        let reply = reply.map_err(|error| error.context(search.shown(input)))?;
        let mut course = self.course();
        if course.is_slow(reply.run()) || matches!(reply, Reply::Overwhelmed { .. }) {
            course.hold_back(stage, reach);
        }
        match &reply {
            Reply::Printed { run, .. } => {
                course.note_answer(run);
                if stage == 0 {
                    course.note_accepted(number, input);
                }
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
                    course.ensure_an_answer()?;
                }
            }
            _ => {}
        }
        Ok(Some(reply))
    }

    /// Only a reference that is as quick as a solution can answer these. Whether the solution is
    /// quick enough is for `test` to say, which has the machine to itself.
    fn compare_on_largest(
        &self,
        arena: &mut Arena,
        extreme: &Extreme,
        number: u64,
    ) -> Result<Option<Failure>> {
        let (search, course) = (self.search, self.course());
        let has_kept_up = course.ceilings[0]
            .is_some_and(|it| it.allows(Reach { size: MOST_SIZE / 2, magnitude: 0, tests: 0 }));
        let brute = search.brief.brute.filter(|_| has_kept_up && course.too_large < MOST_TOO_LARGE);
        drop(course);
        let Some(brute) = brute else { return Ok(None) };
        let input = self.assumed().draw_largest(extreme).ok();
        let Some(input) = input.filter(|input| self.course().is_new(input, number)) else {
            return Ok(None);
        };
        let patience = match search.brief.budget {
            Budget::Time(time) => search.short_patience().min(time / 5),
            Budget::Trials(_) => search.short_patience(),
        };
        let expected = match brute.answer(arena, &input, patience)? {
            Reply::Printed { text, .. } => Some(text),
            Reply::Failed { .. } => return Ok(None),
            Reply::Overwhelmed { .. } => {
                self.course().too_large += 1;
                return Ok(None);
            }
        };
        let (case, problem) =
            (Case { name: FOUND.to_owned(), input, expected }, search.brief.problem);
        let outcome = problem.judge_within(arena, &search.brief.program, &case, problem.limits)?;
        if outcome.verdict.is_over_a_limit() {
            self.course().too_large = MOST_TOO_LARGE;
            search.warn(&format!(
                "largest/{} gets {}; `cp-judge test` says more",
                extreme.name,
                outcome.verdict.code()
            ));
        } else if outcome.verdict.is_failure() {
            return Ok(Some(Failure { case, outcome }));
        } else {
            search.note_pass(&outcome);
            self.note_pass(self.assumed(), &case.input);
        }
        Ok(None)
    }

    fn note_pass(&self, shape: &Shape, input: &str) {
        let (sizes, numbers) = shape.sizes_and_numbers_in(input);
        let known = &mut self.search.record().sizes;
        for size in sizes.into_iter().chain(numbers) {
            match known.iter_mut().find(|(name, _)| *name == size.name) {
                Some((_, most)) => *most = size.value.max(*most),
                None => known.push((size.name, size.value)),
            }
        }
    }
}

/// Numbers of up to 4 bits count as small.
fn reach_of(shape: &Shape, input: &str) -> Reach {
    let sizes = shape.sizes_in(input).into_iter().skip(usize::from(shape.has_tests()));
    let size = sizes.map(|size| usize::try_from(size.value).unwrap_or(0)).max().unwrap_or(0);
    let numbers = input.split_ascii_whitespace().filter_map(|token| token.parse::<i128>().ok());
    let bits = numbers.map(|number| number.unsigned_abs().max(1).ilog2() + 1).max().unwrap_or(0);
    Reach { size, magnitude: if bits > 4 { bits } else { 0 }, tests: 0 }
}
