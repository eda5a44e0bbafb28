//! Inputs from any program that prints one for a seed.
//!
//! Text cannot be shrunk without knowing its format. So after a failure we draw on for a while, and
//! try only the inputs that are shorter than the best so far.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cp_bundle::internal::spinner;

use super::{Failure, Search, on_all_cores};
use crate::arena::Arena;
use crate::cases::{self, Case};
use crate::program::Program;
use crate::run::{End, Limits};
use crate::text;

const DRAWING_ON: Duration = Duration::from_secs(3);
/// A generator or a brute force may take this long, or five of the problem's limits if that is more.
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_OUTPUT: usize = 256 << 20;
const SHOWN_LINES: usize = 12;

pub struct Generator {
    pub program: Program,
    pub brute: Option<Program>,
}

impl Search<'_> {
    /// The number of cases tried, and the shortest failure if there is one.
    pub fn with_generator(&self, generator: &Generator) -> Result<(u64, Option<Failure>)> {
        let (an_input, varies) = (&OnceLock::new(), &AtomicBool::new(false));
        let (count, first) = self.first_failure(|| {
            let mut arena = Arena::new()?;
            Ok(move |number| {
                self.try_drawn(generator, &mut arena, number, |input| {
                    varies.fetch_or(an_input.get_or_init(|| input.to_owned()) != input, Relaxed);
                    true
                })
            })
        })?;
        let Some(first) = first else {
            if count > 1 && !varies.load(Relaxed) {
                eprintln!(
                    "warning: the generator printed the same input every time; its last argument is the seed"
                );
            }
            return Ok((count, None));
        };

        let (_progress, best) = (spinner("looking for a shorter one"), Mutex::new(first));
        let best_so_far = || best.lock().expect("no holder panics");
        on_all_cores(count, DRAWING_ON, || {
            let mut arena = Arena::new()?;
            Ok(move |number| {
                // A helper that fails now does not undo the failure that we have.
                let found = self.try_drawn(generator, &mut arena, number, |input| {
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
        Ok((count, best.into_inner().ok()))
    }

    fn try_drawn(
        &self,
        generator: &Generator,
        arena: &mut Arena,
        number: u64,
        is_worth_trying: impl Fn(&str) -> bool,
    ) -> Result<Option<Failure>> {
        let seed = self.seed.wrapping_add(number);
        let limits = Limits {
            time: PATIENCE.max(self.problem.limits.time * 5),
            memory_kib: 4 << 20,
            stack_kib: 512 << 10,
        };
        let mut output_of = |role: &str, program: &Program, input: &str| {
            let failed = || format!("the {role} failed on seed {seed}");
            let (run, output) =
                arena.run(program, input, limits, MAX_OUTPUT).with_context(failed)?;
            let end = if run.end == End::OutOfTime {
                format!("it ran for over {} s", limits.time.as_secs())
            } else {
                run.end.to_string()
            };
            ensure!(
                run.end == End::Exited(0),
                "{} ({end})\n{}",
                failed(),
                text::tail(&run.stderr, SHOWN_LINES).join("\n")
            );
            cases::decode(&output).with_context(failed)
        };
        let input =
            output_of("generator", &generator.program.clone().with_argument(seed.to_string()), "")?;
        if !is_worth_trying(&input) {
            return Ok(None);
        }
        let expected = generator
            .brute
            .as_ref()
            .map(|brute| output_of("brute force", brute, &input))
            .transpose()?;
        self.try_case(
            arena,
            Case { name: format!("the shortest input found (seed {seed})"), input, expected },
            self.problem.limits,
        )
    }
}
