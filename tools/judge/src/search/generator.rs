//! Inputs from any program that prints one for a seed.
//!
//! Text cannot be shrunk without knowing its format. So with no shape we draw on for a while after
//! a failure, and try only the inputs that are shorter than the best so far.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use crate::support::bundler::spinner;
use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Failure, Finding, Search, on_all_cores};
use crate::run::arena::Arena;
use crate::run::program::Program;
use crate::subject::cases::{Case, ShapeFile};
use crate::verdict::brute::{self, Reply};

const DRAWING_ON: Duration = Duration::from_secs(3);
/// A generator or a brute force may take this long, or five of the problem's limits if that is more.
const PATIENCE: Duration = Duration::from_secs(10);

impl Search<'_> {
    /// A failure is the simplest by the shape, or else the shortest.
    pub(super) fn with_generator(
        &self,
        generator: &Program,
        shape: Option<&ShapeFile>,
    ) -> Result<Finding> {
        let (an_input, varies) = (&OnceLock::new(), &AtomicBool::new(false));
        let (count, first) = self.first_failure(|| {
            let mut arena = Arena::new()?;
            Ok(move |number| {
                self.try_generated(generator, &mut arena, number, |input| {
                    varies.fetch_or(an_input.get_or_init(|| input.to_owned()) != input, Relaxed);
                    true
                })
            })
        })?;
        let Some(first) = first else {
            if self.is_over.load(Relaxed) {
                return Ok(Finding::BruteIsTooSlow);
            }
            if count > 1 && !varies.load(Relaxed) {
                self.warn("the generator printed the same input every time; its last argument is the seed");
            }
            return Ok(self.finding(None));
        };
        self.announce(count, &first);
        let failure = match shape.map(|file| (file, file.facts.check(&first.case.input))) {
            Some((file, Ok(()))) => self.shrink_legal(file, first)?,
            Some((file, Err(error))) => {
                let misfit = file.locate(&error);
                self.warn(&format!(
                    "the shape does not fit this input, so it cannot shrink it: {misfit}"
                ));
                self.draw_on(generator, first, count)?
            }
            None => self.draw_on(generator, first, count)?,
        };
        Ok(self.finding(Some(failure)))
    }

    fn draw_on(&self, generator: &Program, first: Failure, count: u64) -> Result<Failure> {
        let (_progress, best) = (spinner("looking for a shorter one"), Mutex::new(first));
        let best_so_far = || best.lock().expect("no holder panics");
        on_all_cores(count, self.brief.budget.or_time(DRAWING_ON), || {
            let mut arena = Arena::new()?;
            Ok(move |number| {
                // A helper that fails now does not undo the failure that we have.
                let found = self.try_generated(generator, &mut arena, number, |input| {
                    input.len() < best_so_far().case.input.len()
                });
                let mut best = best_so_far();
                if let Some(shorter) = found
                    .unwrap_or_default()
                    .filter(|found| found.case.input.len() < best.case.input.len())
                {
                    *best = shorter;
                }
                Ok(true)
            })
        })?;
        Ok(best.into_inner().expect("no holder panics"))
    }

    fn try_generated(
        &self,
        generator: &Program,
        arena: &mut Arena,
        number: u64,
        is_worth_trying: impl Fn(&str) -> bool,
    ) -> Result<Option<Failure>> {
        let seed = self.brief.seed.wrapping_add(number);
        let patience = PATIENCE.max(self.brief.problem.limits.time * 5);
        let failed = |role: &str| format!("the {role} failed on seed {seed}");
        let text_of = |role: &str, reply| match reply {
            Reply::Printed { text, .. } => Ok(text),
            Reply::Overwhelmed { why, .. } | Reply::Failed { why, .. } => {
                bail!("{} {why}", failed(role))
            }
        };

        let generator = generator.clone().with_argument(seed.to_string());
        let reply =
            brute::ask(arena, &generator, "", patience).with_context(|| failed("generator"))?;
        let input = text_of("generator", reply)?;
        ensure!(!input.trim().is_empty(), "the generator printed nothing on seed {seed}");
        if !is_worth_trying(&input) {
            return Ok(None);
        }
        let mut expected = None;
        if let Some(brute) = self.brief.brute {
            let patience = if brute.is_implied { self.short_patience() } else { patience };
            match brute::ask(arena, &brute.program, &input, patience)
                .with_context(|| failed("brute force"))?
            {
                Reply::Overwhelmed { .. } if brute.is_implied => {
                    self.is_over.store(true, Relaxed);
                    return Ok(None);
                }
                reply => {
                    let with_input = |error| anyhow!("{error}\n{}", self.shown(&input));
                    expected = Some(text_of("brute force", reply).map_err(with_input)?);
                }
            }
        }
        let name = format!("the shortest input found (seed {seed})");
        self.try_case(arena, Case { name, input, expected }, self.brief.problem.limits)
    }
}
