//! What a problem's shape adds to its judging: a check on its cases, and the largest inputs.

use std::collections::HashSet;
use std::time::Duration;

use crate::support::bundler::{atomic, digest, spinner};
use crate::verdict::brute::Reply;
use crate::verdict::problem::Problem;
use anyhow::{Result, anyhow};

use super::problem::BY_THE_BRUTE_FORCE;
use super::{Judging, Prepared};
use crate::judging::report::Event;
use crate::project::Member;
use crate::subject::cases::{Case, ShapeFile, is_counter_example};
use crate::support::text;
use crate::verdict::explain::{self, Drawing, Findings, Trial};
use crate::verdict::{Outcome, Verdict};
use cp_shape::{Extreme, Shape};

const FOLDER: &str = "largest";
/// Where even the largest inputs are this small, a brute force may well answer them.
const MOST_BYTES_FOR_A_BRUTE: usize = 256;
const PATIENCE_FOR_AN_ANSWER: Duration = Duration::from_millis(300);
/// An `assert!` fires as soon as the input is read.
const PATIENCE_FOR_A_REFUSAL: Duration = Duration::from_millis(1500);

/// What the largest inputs of one problem have shown so far.
#[derive(Default)]
struct Seen {
    inputs: HashSet<u64>,
    ways_of_failing: HashSet<(Verdict, Option<String>)>,
    overflows: HashSet<String>,
    has_come_close: bool,
    is_too_much_for_the_brute: bool,
    refused: usize,
}

fn case_name(extreme: &Extreme) -> String {
    format!("{FOLDER}/{}", extreme.name)
}

impl Judging<'_> {
    /// A shape that is broken must not stand between the user and the verdicts on the samples.
    pub(super) fn find_shape(&mut self, member: &Member) -> Result<Option<ShapeFile>> {
        let path = member.shape_path();

        match path.exists().then(|| ShapeFile::read(&path)).transpose() {
            Ok(file) => Ok(file.filter(|file| !file.shape.is_empty())),
            Err(error) => self.warn(&format!("{error:#}; the shape is not used")).map(|()| None),
        }
    }

    /// Whether the case is to be run. Only our own counter-examples are ever left out.
    pub(super) fn check_against_shape(&mut self, prepared: &Prepared, case: &Case) -> Result<bool> {
        let Some(file) = &prepared.shape else { return Ok(true) };
        let Err(error) = file.facts.check(&case.input) else { return Ok(true) };
        let (name, misfit) = (&case.name, file.locate(&error));
        if is_counter_example(name) && self.options.chosen.is_empty() {
            let text = format!("{name} is skipped, since the shape forbids it: {misfit}");
            self.reporter.report(Event::SkippedCase { text: &text })?;
            return Ok(false);
        }
        self.warn(&format!("the case {name} does not fit the shape, and is run anyway: {misfit}"))?;
        Ok(true)
    }

    /// The names of the largest inputs that may be asked for.
    pub(super) fn largest_names(&self, prepared: &Prepared) -> Vec<String> {
        let is_wanted = !self.options.debug && self.options.may_pick_under(FOLDER);
        let file = prepared.shape.iter().filter(|_| is_wanted);
        let shapes = file.map(|file| assumed(file, &prepared.problem));
        shapes.flat_map(|shape| shape.extremes()).map(|it| case_name(&it)).collect()
    }

    /// For a problem that was judged with [`super::Scope::AllButLargest`].
    pub fn judge_largest_now(&mut self, prepared: &mut Prepared) -> Result<()> {
        let names = self.largest_names(prepared);
        self.reporter.report(Event::Cases { names: &names })?;
        self.judge_largest(prepared, &names)
    }

    /// One at a time, since each may take hundreds of megabytes.
    pub(super) fn judge_largest(
        &mut self,
        prepared: &mut Prepared,
        picked: &[String],
    ) -> Result<()> {
        let Some(file) = &prepared.shape else { return Ok(()) };
        let (shape, mut seen) = (assumed(file, &prepared.problem), Seen::default());
        for extreme in shape.extremes().iter().filter(|it| picked.contains(&case_name(it))) {
            let name = case_name(extreme);
            let case = match (shape.draw_largest(extreme), &prepared.shape) {
                (Ok(input), _) if seen.inputs.insert(digest(&input)) => {
                    Case { name, input, expected: None }
                }
                (Err(error), Some(file)) => {
                    return self.warn(&format!(
                        "{name} and the rest are not run: {}",
                        file.locate(&error)
                    ));
                }
                _ => continue,
            };
            let Some((case, outcome)) = self.run_largest(prepared, case, &mut seen)? else {
                seen.refused += 1;
                continue;
            };
            let (verdict, takes_all) = (outcome.verdict, !self.options.chosen.is_empty());
            if !verdict.is_failure()
                || seen.ways_of_failing.insert(outcome.way_of_failing())
                || takes_all
            {
                self.report_largest(
                    prepared,
                    &case,
                    outcome,
                    Drawing { shape: &shape, extreme },
                    &mut seen,
                )?;
            }
            // Each of the others would likely take the whole limit too.
            if verdict == Verdict::TimeLimit && !takes_all {
                break;
            }
        }
        if seen.refused > 0 {
            let text = &format!(
                "the brute force refuses {} of the largest inputs, so they are skipped",
                seen.refused
            );
            self.reporter.report(Event::SkippedCase { text })?;
        }
        Ok(())
    }

    /// Nothing if it fails on an input that the brute force calls illegal.
    fn run_largest(
        &mut self,
        prepared: &mut Prepared,
        mut case: Case,
        seen: &mut Seen,
    ) -> Result<Option<(Case, Outcome)>> {
        let Prepared { problem, solution, arena, brute, .. } = prepared;
        if case.input.len() <= MOST_BYTES_FOR_A_BRUTE && !seen.is_too_much_for_the_brute {
            match self.ask_brute(brute, problem, arena, &case.input, PATIENCE_FOR_AN_ANSWER)? {
                Some(Reply::Printed { text, .. }) => case.expected = Some(text),
                Some(Reply::Overwhelmed { .. }) => seen.is_too_much_for_the_brute = true,
                Some(Reply::Failed { .. }) | None => {}
            }
        }
        let progress = spinner(&format!("running {}", case.name));
        let mut outcome = problem.judge(arena, &solution.program, &case)?;
        drop(progress);
        if outcome.verdict == Verdict::WrongAnswer && case.expected.is_some() {
            outcome.details.push(BY_THE_BRUTE_FORCE.to_owned());
        }
        let is_news = outcome.verdict.is_failure()
            && !seen.ways_of_failing.contains(&outcome.way_of_failing());
        let is_refused = is_news
            && case.expected.is_none()
            && self
                .ask_brute(brute, problem, arena, &case.input, PATIENCE_FOR_A_REFUSAL)?
                .is_some_and(|it| it.is_a_refusal());
        Ok((!is_refused).then_some((case, outcome)))
    }

    fn report_largest(
        &mut self,
        prepared: &mut Prepared,
        case: &Case,
        mut outcome: Outcome,
        drawing: Drawing,
        seen: &mut Seen,
    ) -> Result<()> {
        let has_passed = !outcome.verdict.is_failure();
        let is_a_question =
            !has_passed && prepared.shape.as_ref().is_some_and(ShapeFile::has_unread_rules);
        if is_a_question {
            self.tally.questions += 1;
        } else {
            self.count(prepared, case, &outcome)?;
        }
        let Prepared { problem, solution, arena, shape: Some(file), .. } = prepared else {
            return Ok(());
        };
        let trial = Trial { problem, solution, case, outcome: &outcome };
        let overflow = has_passed.then(|| trial.overflow(arena)).flatten();
        explain::at_once(&mut outcome, problem, solution, case);
        if let Some(overflow) = &overflow {
            outcome.place.clone_from(&overflow.place);
        }
        if !has_passed {
            add_where_to_look(&mut outcome, case, file, problem.outputs.as_deref())?;
        }
        if is_a_question {
            outcome.details.insert(
                0,
                format!("{} if the statement allows this input", outcome.verdict.code()),
            );
        }
        // Only the first that comes close is explained, since that takes seconds.
        let comes_close =
            has_passed && !seen.has_come_close && outcome.time > problem.limits.time / 2;
        seen.has_come_close |= comes_close;
        let (outcome, drawing) = (&outcome, Some(drawing));
        let trial = Trial { problem, solution, case, outcome };
        let run_again = &mut || match (has_passed, comes_close) {
            (false, _) => trial.why_it_fails(arena, drawing),
            (true, true) => trial.why_it_is_slow(arena, drawing),
            (true, false) => Findings::default(),
        };
        self.reporter.report(Event::Judged {
            problem,
            case,
            outcome,
            is_drawn: true,
            is_a_question,
            run_again,
        })?;
        let overflow = overflow.map(|overflow| overflow.details.join(", "));
        if let Some(overflow) = overflow.filter(|overflow| seen.overflows.insert(overflow.clone()))
        {
            self.tally.overflows += 1;
            self.warn(&format!("on {}, {overflow}", case.name))?;
        }
        Ok(())
    }
}

/// The largest input that has this name, if the problem has one.
pub fn largest_named(name: &str, file: &ShapeFile, problem: &Problem) -> Result<Option<String>> {
    let shape = assumed(file, problem);
    let extreme = shape.extremes().into_iter().find(|extreme| case_name(extreme) == name);
    let drawn = extreme.map(|extreme| shape.draw_largest(&extreme)).transpose();
    drawn.map_err(|error| anyhow!(file.locate(&error)))
}

/// The shape with the assumptions that the problem's cases leave standing.
fn assumed(file: &ShapeFile, problem: &Problem) -> Shape {
    let cases = problem.cases.small_inputs();
    file.shape.given(&Vec::from_iter(cases.iter().map(String::as_str)))
}

/// A drawn input has no file, so one that fails gets one.
fn add_where_to_look(
    outcome: &mut Outcome,
    case: &Case,
    file: &ShapeFile,
    folder: Option<&std::path::Path>,
) -> Result<()> {
    if let Some(folder) = folder {
        let path = folder.join(format!("{}.in", case.name.replace('/', "-")));
        std::fs::create_dir_all(folder)?;
        atomic::replace(&path, &case.input)?;
        outcome.details.push(format!("the input is in {}", text::path(&path)));
    }
    outcome.details.extend(file.doubts());
    Ok(())
}
