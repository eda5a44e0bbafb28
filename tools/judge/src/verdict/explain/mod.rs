//! Finding out more about a failure than its verdict says.

mod curve;
mod failing_test;
mod growth;
mod panic;
mod places;
mod profile;
mod slow;
mod stacks;

pub use growth::Drawing;
use panic::Panic;
use places::show;
pub use places::with_own_places;

use crate::run::arena::Arena;
use crate::subject::cases::Case;
use crate::subject::solution::{Origin, Solution};
use std::time::Duration;

use crate::run::Limits;
use crate::run::program::Program;
use crate::support::bundler::{Owner, Place};
use crate::support::text;
use crate::verdict::problem::Problem;
use crate::verdict::referee::{Comparison, Referee, STACK_OVERFLOW};
use crate::verdict::{Outcome, Verdict};

const MUCH_STDERR_BYTES: u64 = 8 << 10;

/// What running a case again has shown.
#[derive(Default)]
pub struct Findings {
    pub details: Vec<String>,
    /// The exponent of the time in the input's size.
    pub growth: Option<f64>,
    pub place: Option<Place>,
}

/// A case that has been judged, with all that it takes to run it again.
pub struct Trial<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub case: &'a Case,
    pub outcome: &'a Outcome,
}

/// Adds what can be told at once, and puts the user's own places in place of the bundle's.
pub fn at_once(outcome: &mut Outcome, problem: &Problem, solution: &Solution, case: &Case) {
    outcome.details.extend(near_miss(outcome, problem, case).unwrap_or_default());
    if problem.may_be_right_too(outcome.verdict) {
        let advice = format!("`cp-judge new {} --checker` starts a checker", problem.name);
        outcome.details.push(format!(
            "the statement accepts any of several answers, so this may be right: {advice}"
        ));
    }
    if outcome.verdict == Verdict::RuntimeError {
        match Panic::within(&outcome.stderr, solution) {
            Some(panic) => {
                (outcome.details, outcome.place) = (panic.told("panic"), panic.own_place())
            }
            None => outcome.details.extend(
                outcome.stderr.lines().rfind(|line| !line.trim().is_empty()).map(text::both_ends),
            ),
        }
    }
    let has_own_limit = problem.has_own_time_limit
        || problem.case_rules.get(&case.name).is_some_and(|it| it.time.is_some());
    if outcome.verdict == Verdict::TimeLimit && !has_own_limit {
        outcome
            .details
            .push("that is only our default; set time-limit-ms to the problem's own".to_owned());
    }
    if outcome.was_waiting {
        outcome.details.extend(waiting_hints(problem, &solution.source));
    } else if outcome.verdict == Verdict::TimeLimit
        && outcome.cpu < outcome.time / 2
        && outcome.dialogue.is_none()
    {
        let cpu = outcome.cpu.as_millis();
        outcome
            .details
            .push(format!("it had the processor for only {cpu} ms: is the machine busy?"));
    } else if outcome.verdict == Verdict::TimeLimit
        && matches!(solution.origin, Origin::Cargo { .. })
    {
        outcome.details.push("a --debug build is many times slower than the judge's".to_owned());
    }
    let is_news = |line: &&str| !line.contains("RUST_BACKTRACE");
    let lines =
        outcome.stderr.lines().filter(is_news).map(|line| with_own_places(line, solution) + "\n");
    outcome.stderr = lines.collect();
}

/// The setting that would accept a wrong answer, if one would.
fn near_miss(outcome: &Outcome, problem: &Problem, case: &Case) -> Option<Vec<String>> {
    let is_compared = problem.referee.checker.is_none() && problem.referee.interactor.is_none();
    let expected = case
        .expected
        .as_ref()
        .filter(|_| is_compared && outcome.verdict == Verdict::WrongAnswer)?;
    let is_text = !outcome.output.contains(char::REPLACEMENT_CHARACTER);
    let [option, setting] =
        Comparison::accepting(expected, &outcome.output).filter(|_| is_text)?.spellings();
    let start = format!("if the statement allows it, --compare {option} accepts this");
    Some(match &problem.settings_place {
        None => vec![start],
        Some((manifest, table)) => vec![
            format!("{start}. To keep that, put it under this table in {}:", text::path(manifest)),
            format!("  [{table}]"),
            format!("  compare = {setting}"),
        ],
    })
}

/// Another system or compiler may well take a tenth more.
pub fn memory_warning(peak_kib: u64, limits: Limits) -> Option<String> {
    let (peak, limit) = (peak_kib >> 10, limits.memory_kib >> 10);
    let is_close = peak_kib > limits.memory_kib / 10 * 9 && peak_kib <= limits.memory_kib;
    is_close.then(|| format!("it takes {peak} MiB, which is close to the limit of {limit} MiB"))
}

/// Warnings for a solution that has passed. A judge ignores standard error, but writing takes time.
pub fn leftover_debugging(solution: &Solution, stderr_bytes: u64) -> Vec<String> {
    let Some(bundle) = solution.bundle() else { return Vec::new() };
    let places = bundle
        .facts
        .debug_prints
        .iter()
        .filter_map(|&(line, column)| bundle.place_of(line, column));
    let mut places = Vec::from_iter(
        places.filter(|place| place.owner != Owner::ThirdParty).map(|place| show(&place)),
    );
    places.dedup();
    let mut warnings = Vec::new();
    if !places.is_empty() {
        warnings
            .push(format!("{}: a dbg! is left in, which can cost a time limit", places.join(", ")));
    }
    if stderr_bytes > MUCH_STDERR_BYTES {
        let kib = stderr_bytes >> 10;
        warnings.push(format!(
            "it writes {kib} KiB to standard error on one case, which can cost a time limit"
        ));
    }
    warnings
}

impl Trial<'_> {
    /// Runs a failed case again, with overflow checks or under the sampler. It finds nothing if
    /// that cannot be done.
    pub fn why_it_fails(&self, arena: &mut Arena, drawing: Option<Drawing>) -> Findings {
        let Outcome { verdict, stderr, .. } = self.outcome;
        let is_bundle = self.solution.bundle().is_some();
        let findings = match verdict {
            Verdict::TimeLimit => Some(self.why_it_is_slow(arena, drawing)),
            Verdict::RuntimeError if stderr.contains(STACK_OVERFLOW) => self.recursion(),
            Verdict::RuntimeError if is_bundle || stderr.contains("panicked at") => {
                self.panic(arena)
            }
            Verdict::WrongAnswer if is_bundle => self.panic(arena),
            _ => None,
        };
        findings.unwrap_or_default()
    }

    /// Where a case that has passed overflows, if it does.
    pub fn overflow(&self, arena: &mut Arena) -> Option<Findings> {
        let panic = Panic::with_checks(self, arena).filter(Panic::is_overflow)?;
        let details = [panic.told("there is an overflow"), panic.callers()].concat();
        Some(Findings { details, growth: None, place: panic.own_place() })
    }

    fn panic(&self, arena: &mut Arena) -> Option<Findings> {
        let panic = Panic::with_checks(self, arena)?;
        let details = if panic.told("panic").first() == self.outcome.details.first() {
            panic.callers()
        } else if panic.is_overflow() {
            [panic.told("with overflow checks, it stops"), panic.callers()].concat()
        } else {
            return None;
        };
        Some(Findings { details, growth: None, place: panic.own_place() })
    }

    /// The function that has filled the stack.
    fn recursion(&self) -> Option<Findings> {
        let stack = stacks::sample(self, self.roomy_limits()).ok()?.at_abort?;
        let (frame, repeats) = profile::deepest_call(&stack)?;
        let (name, place) = (text::visible(&frame.short_name()), frame.place.clone()?);
        let line = match repeats {
            true => format!("{name} recurses too deeply, at {}", show(&place)),
            false => format!("the stack runs out in {name}, at {}", show(&place)),
        };
        Some(Findings { details: vec![line], growth: None, place: Some(place) })
    }

    /// A build with checks is slower, and reading its own line numbers takes memory.
    fn roomy_limits(&self) -> Limits {
        let Limits { time, memory_kib, stack_kib } = self.problem.limits;
        Limits {
            time: time * 2 + Duration::from_secs(2),
            memory_kib: memory_kib * 2 + (256 << 10),
            stack_kib,
        }
    }

    /// Only how it runs matters here, so no checker is asked.
    fn run(
        &self,
        arena: &mut Arena,
        program: &Program,
        case: &Case,
        limits: Limits,
    ) -> Option<Outcome> {
        let referee = Referee { checker: None, ..self.problem.referee.clone() };
        referee.judge(arena, program, case, limits).ok()
    }
}

fn waiting_hints(problem: &Problem, source: &str) -> Vec<String> {
    let code =
        String::from_iter(source.lines().map(|line| line.split("//").next().unwrap_or(line)));
    let hints: &[(bool, &str)] = match problem.referee.interactor {
        None => &[(
            true,
            "it used almost no processor time, so it was waiting: for a lock, a sleep or a thread?",
        )],
        Some(_) => &[
            (true, "both sides were waiting: flush the output after every question"),
            (
                ["read_to_string", "read_to_end", "lines().collect"]
                    .iter()
                    .any(|call| code.contains(call)),
                "it reads to the end of its input, which never comes in a dialogue; read a line at a time",
            ),
            (code.contains("fastout"), "#[fastout] holds the output back until the end; remove it"),
            (
                code.contains("input!"),
                "proconio's input! may read to the end of the input; use input_interactive!",
            ),
        ],
    };
    hints.iter().filter(|(applies, _)| *applies).map(|&(_, hint)| hint.to_owned()).collect()
}
