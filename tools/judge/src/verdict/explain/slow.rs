//! Why a solution is slow: how its time grows, and on which line that is spent.

use std::thread;
use std::time::Duration;

use super::curve::Growth;
use super::growth::{self, Drawing};
use super::profile::{HotSpot, Stream};
use super::{Findings, Trial, stacks};
use crate::run::Limits;
use crate::run::arena::Arena;
use crate::support::bundler::spinner;

const LONGEST_SAMPLING: Duration = Duration::from_millis(2500);

impl Trial<'_> {
    /// Growth needs the `drawing` of a largest input. The line needs a solution that we have built.
    pub fn why_it_is_slow(&self, arena: &mut Arena, drawing: Option<Drawing>) -> Findings {
        if self.outcome.was_waiting {
            return Findings::default();
        }
        let _progress = spinner("finding out where the time goes");
        let limits =
            Limits { time: self.outcome.time.min(LONGEST_SAMPLING), ..self.roomy_limits() };
        let (measured, spot) = thread::scope(|scope| {
            let spot =
                scope.spawn(|| stacks::sample(self, limits).map(|it| HotSpot::of(&it.ticks)));
            let measured = drawing.and_then(|drawing| growth::measure(self, drawing, arena));
            (measured, spot.join().expect("sampling does not panic"))
        });

        let mut findings = Findings::default();
        if let Some(measured) = measured {
            findings.details.push(measured.told);
            if let Growth::Power(exponent) = measured.growth {
                findings.growth = Some((exponent * 100.0).round() / 100.0);
            }
        }
        if let Err(Some(why)) = spot {
            findings.details.push(format!("the slow line is not known: {why}"));
        }
        if let Ok(Some(spot)) = spot {
            let first_part = format!("the first {} s", limits.time.as_secs_f64());
            let whole = match findings.details.is_empty() {
                _ if self.outcome.time > limits.time + limits.time / 4 => &first_part,
                true => "the time",
                false => "it",
            };
            findings.details.push(spot.told(whole));
            findings.details.extend(spot.stream.and_then(|stream| self.advice_on(stream)));
            findings.place = Some(spot.place);
        }
        findings
    }

    fn advice_on(&self, stream: Stream) -> Option<String> {
        let advice = match stream {
            // In a dialogue, every line must go out at once.
            Stream::Output if self.problem.referee.interactor.is_some() => return None,
            Stream::Output => {
                "it writes each line by itself: put #[fastout] on the function, or write to a BufWriter"
            }
            Stream::Error => {
                "it writes to standard error, which is slow: remove that before you submit"
            }
        };
        Some(advice.to_owned())
    }
}
