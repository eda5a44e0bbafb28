//! `cp-judge stress`: looking for a small input on which a solution is wrong.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use anstream::println;
use anyhow::Result;
use cp_bundle::Workspace;

use crate::cases::{self, Case};
use crate::kit::{Kit, draw, protocol};
use crate::program::Program;
use crate::project::Member;
use crate::project::build;
use crate::run::Limits;
use crate::verdict::{Outcome, Verdict, judge};
use crate::{progress, text};

/// Shrinking can get stuck, so after a failure this many more inputs are drawn, and those smaller
/// than the best so far are tried.
const SECOND_LOOKS: u64 = 1500;
const SHRINKING_TIME: Duration = Duration::from_secs(8);
const SHOWN_LINES: usize = 40;

#[derive(clap::Args)]
pub struct Options {
    problem: String,
    /// Test this program instead, such as "python3 mine.py"
    #[arg(long, value_name = "CMD")]
    run: Option<Program>,
    /// Draw the same inputs as an earlier run [default: new ones]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to look
    #[arg(long, value_name = "S", default_value = "20", value_parser = positive_seconds)]
    seconds: Duration,
    /// Save the counter-example here [default: among the samples, unless --run is given]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
}

fn positive_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("expected a number of seconds above 0")
}

struct Failure {
    case: Case,
    outcome: Outcome,
}

pub fn run(options: &Options) -> Result<bool> {
    let workspace = Workspace::open(None)?;
    let problem = Member::named(&workspace, &options.problem)?;
    let kit = Kit::required(&problem)?;
    let program = options.run.clone().map_or_else(|| build::solution(&problem, None), Ok)?;
    let clock =
        || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| u64::from(since.subsec_micros()));
    let seed = options.seed.unwrap_or_else(clock);

    let mut search =
        Search { limits: problem.limits(None), problem: &problem, program, kit, seed, trials: 0 };
    let Some(first) = search.first_failure(options.seconds)? else {
        println!(
            "{} {}: {} cases agree with the brute force (seed {seed})",
            Verdict::Accepted,
            problem.name(),
            search.trials
        );
        return Ok(true);
    };
    println!(
        "{} {}: case {} fails (seed {seed})",
        first.outcome.verdict,
        problem.name(),
        search.trials
    );
    let Failure { case, outcome } = search.shrink(first)?;

    for (title, body) in
        [("input", &case.input), ("expected", &case.expected), ("actual", &outcome.output)]
    {
        println!("\n{title}:");
        text::head(body, SHOWN_LINES).iter().for_each(|line| println!("{line}"));
    }
    println!("\n{}: {}", outcome.verdict, outcome.details.join("\n    "));
    match options.save.clone().or(options.run.is_none().then(|| problem.samples_folder())) {
        Some(folder) => {
            let known = cases::load(&folder)
                .unwrap_or_default()
                .into_iter()
                .find(|known| known.input == case.input && known.expected == case.expected);
            match known.filter(|_| options.save.is_none()) {
                Some(known) => eprintln!("it is already the sample {}", text::visible(&known.name)),
                None => eprintln!(
                    "saved as {} and .out",
                    text::path(&cases::save(&folder, "stress", &case)?)
                ),
            }
        }
        None => eprintln!("add --save DIR to keep it"),
    }
    for picture in search.kit.draw(&case.input)? {
        println!("\n{}", draw::terminal(&picture).unwrap_or_else(|error| error.to_string()));
    }
    Ok(false)
}

struct Search<'a> {
    problem: &'a Member<'a>,
    program: Program,
    kit: Kit,
    limits: Limits,
    seed: u64,
    trials: u64,
}

impl Search<'_> {
    fn first_failure(&mut self, time: Duration) -> Result<Option<Failure>> {
        let (started, progress) = (Instant::now(), progress::spinner("looking"));
        loop {
            // Only the drawn input is tried here. `shrink` comes back to it.
            let mut is_first = true;
            let failure =
                self.trial(self.trials, self.limits, |_| std::mem::take(&mut is_first))?;
            self.trials += 1;
            progress.set_message(format!("{} cases agree", self.trials));
            if failure.is_some() || started.elapsed() >= time {
                return Ok(failure);
            }
        }
    }

    fn shrink(&mut self, first: Failure) -> Result<Failure> {
        let (started, _progress) = (Instant::now(), progress::spinner("shrinking"));
        let in_time = || started.elapsed() < SHRINKING_TIME;
        // Waiting out the full limit at every step would leave time for only a few.
        let is_slow = first.outcome.verdict == Verdict::TimeLimit;
        let limits = Limits { time: self.limits.time / if is_slow { 8 } else { 1 }, ..self.limits };

        let mut best = self
            .trial(self.trials - 1, limits, |_| in_time())?
            .map_or(first.case.clone(), |failure| failure.case);
        for number in (self.trials..self.trials + SECOND_LOOKS).take_while(|_| in_time()) {
            if let Some(smaller) =
                self.trial(number, limits, |case| in_time() && tokens(case) < tokens(&best))?
            {
                best = smaller.case;
            }
        }
        let outcome = judge(&self.problem.data(None), &self.program, &best, self.limits)?;
        Ok(if outcome.verdict == Verdict::Accepted {
            first
        } else {
            Failure { case: best, outcome }
        })
    }

    /// The simplest failure of the trial `number`. Inputs that are not `worth_trying` count as passed.
    fn trial(
        &mut self,
        number: u64,
        limits: Limits,
        mut worth_trying: impl FnMut(&Case) -> bool,
    ) -> Result<Option<Failure>> {
        let size = 1 + number as usize % protocol::MAX_SIZE;
        let mut simplest = None;
        self.kit.trial(self.seed.rotate_left(32) ^ number, size, |case| {
            if !worth_trying(&case) {
                return Ok(true);
            }
            let outcome = judge(&self.problem.data(None), &self.program, &case, limits)?;
            let passed = outcome.verdict == Verdict::Accepted;
            if !passed {
                simplest = Some(Failure { case, outcome });
            }
            Ok(passed)
        })?;
        Ok(simplest)
    }
}

fn tokens(case: &Case) -> usize {
    case.input.split_whitespace().count()
}
