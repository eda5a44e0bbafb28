//! `cp-judge stress`: looking for a small input on which a solution is wrong.

mod inputs;
mod output;
pub mod question;

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

use crate::judging::{Prepared, Rules, build_all, ensure_interactor};
use crate::project::cargo::Profile;
use crate::project::import::helpers;
use crate::project::programs::runnable_brute;
use crate::project::{self, Build, Helper, Member};
use crate::run::program::Program;
use crate::search::{Brief, Budget, Doubt, Event, Finding, Source};
use crate::subject::solution::Solution;
use crate::verdict::brute::Brute;
use crate::verdict::problem::Problem;

const USUAL_TIME: Duration = Duration::from_secs(20);
/// How long `contest` looks by itself after a pass.
const SHORT_TIME: Duration = Duration::from_secs(3);

#[derive(Default, clap::Args)]
pub struct Options {
    /// A package, PACKAGE/BINARY, a binary, a source file or a folder [default: this folder's]
    problem: Option<String>,
    /// Prints one input for the seed that is its last argument: a command, or a .rs, .cpp or
    /// .py file [default: examples/NAME-gen.rs]
    #[arg(long = "gen", value_name = "PROGRAM")]
    generator: Option<Program>,
    /// Says which inputs are legal [default: NAME.shape, which is guessed if there is no kit and no
    /// generator]
    #[arg(long, value_name = "FILE")]
    shape: Option<PathBuf>,
    /// Gives the right answers: a command, or a .rs, .cpp or .py file [default: examples/NAME-brute.rs]
    #[arg(long, value_name = "PROGRAM")]
    brute: Option<Program>,
    /// Look only for crashes, overflows and time-outs
    #[arg(long, conflicts_with = "brute")]
    no_brute: bool,
    /// Test this program instead, such as "python3 mine.py"
    #[arg(long, value_name = "CMD")]
    run: Option<Program>,
    /// Draw the same inputs as an earlier run [default: new ones]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to look
    #[arg(long, value_name = "S", default_value = "20", value_parser = positive_seconds)]
    seconds: Duration,
    /// Make this many trials instead, however long they take
    #[arg(long, value_name = "N", conflicts_with = "seconds", value_parser = clap::value_parser!(u64).range(1..))]
    trials: Option<u64>,
    /// Save the counter-example here [default: among the samples, unless --run is given]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Whether a key can take the input of a question as legal.
    #[arg(skip)]
    is_in_a_contest: bool,
    #[command(flatten)]
    rules: Rules,
}

fn positive_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("expected a number of seconds above 0")
}

pub fn run(options: &Options) -> Result<bool> {
    let has_inputs = options.generator.is_some() || options.shape.is_some();
    let stands_alone = options.problem.is_none() && options.run.is_some() && has_inputs;
    let workspace = if stands_alone { project::find()? } else { Some(project::open()?) };
    let member = match workspace.as_ref().zip(options.problem.as_ref()) {
        Some((workspace, name)) => Some(Member::named(workspace, name)?),
        None => workspace.as_ref().and_then(Member::implied),
    };
    // A program and a shape that are both given may have nothing to do with the problem nearby.
    let member =
        member.filter(|it| !stands_alone || inputs::may_be_about(it, options.shape.as_deref()));
    let mut problem = options.rules.problem(member.as_ref())?;
    ensure_interactor(&problem)?;
    let inputs = inputs::find(options, member.as_ref())?;
    let _built = build_all(problem.referee.programs(), workspace.as_ref())?;
    let build = Build::of(options.run.as_ref(), false, options.rules.judge.as_deref());
    let solution = build.solution(member, problem.limits.stack_kib)?;
    solution.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    let workspace = workspace.as_ref();
    Stress { options, workspace, member, problem: &problem, solution: &solution }.run(inputs)
}

/// The key `s` in a contest.
pub fn on_request(name: &str) -> Result<bool> {
    run(&Options {
        problem: Some(name.to_owned()),
        seconds: USUAL_TIME,
        is_in_a_contest: true,
        ..Options::default()
    })
}

/// What `contest` does after a pass. It takes a brute force, or else a shape and a checker or an interactor.
pub fn briefly(member: Member, prepared: &Prepared) -> Result<bool> {
    let referee = &prepared.problem.referee;
    let has_opponent = referee.checker.is_some() || referee.interactor.is_some();
    let no_brute = !helpers::has_written_brute(&member);
    let has_shape = prepared.shape.is_some();
    if (no_brute && !(has_opponent && has_shape)) || member.kit().is_some() {
        return Ok(true);
    }
    let options =
        &Options { seconds: SHORT_TIME, no_brute, is_in_a_contest: true, ..Options::default() };
    let (Prepared { problem, solution, .. }, workspace) = (prepared, Some(member.workspace));
    let inputs = inputs::find(options, Some(&member))?;
    Stress { options, workspace, member: Some(member), problem, solution }.run(inputs)
}

/// A search on a solution that is built.
struct Stress<'a> {
    options: &'a Options,
    workspace: Option<&'a cp_bundle::Workspace>,
    member: Option<Member<'a>>,
    problem: &'a Problem,
    solution: &'a Solution,
}

impl Stress<'_> {
    /// Returns whether nothing was found. With no `inputs`, a shape is guessed.
    fn run(self, inputs: Option<Source>) -> Result<bool> {
        let mut inputs = match inputs {
            Some(inputs) => inputs,
            None => inputs::guess(&self.member.context("name the problem")?, self.problem)?,
        };
        if let Source::Shape(file) = &inputs {
            inputs::ensure_it_reads_a_sample(file, self.problem)?;
        }
        self.member.iter().for_each(Member::forget_question);
        let named = self.named_brute().filter(|_| !matches!(inputs, Source::Kit(_)));
        let (_generator, profile) = match &mut inputs {
            Source::Generator(program, _) => {
                (build_all([program].into_iter(), self.workspace)?, Profile::Release)
            }
            // Here a crash only skips the input, which is better than a wrong answer to it.
            _ => (Vec::new(), Profile::CheckedRelease),
        };
        let is_implied = self.options.brute.is_none();
        let build = |named| runnable_brute(named, is_implied, self.workspace, &profile);
        let (mut brute, _built) = named.map(build).transpose()?.unzip();
        if let Some(brute) = &mut brute {
            brute.prove_and_renew(self.problem)?.iter().for_each(|note| eprintln!("note: {note}"));
        }
        self.search(&mut inputs, brute.as_ref())
    }

    fn named_brute(&self) -> Option<Program> {
        let found = || Some(Program::at(&self.member?.helper(Helper::Brute)?));
        self.options.brute.clone().or_else(found).filter(|_| !self.options.no_brute)
    }

    fn search(&self, inputs: &mut Source, brute: Option<&Brute>) -> Result<bool> {
        // With no answers to go by, an overflow is the one kind of wrong answer that can be seen.
        let has_answers = brute.is_some() || matches!(inputs, Source::Kit(_));
        let program = if has_answers {
            self.solution.program.clone()
        } else {
            self.solution.fast_and_checked()?
        };
        // It fits a 32-bit number, with room to count on.
        let clock =
            || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| u64::from(since.subsec_nanos()));
        let seed = self.options.seed.unwrap_or_else(clock);
        let budget = self.options.trials.map_or(Budget::Time(self.options.seconds), Budget::Trials);
        let problem = self.problem;
        let listener = &|event: Event| output::tell_event(problem, event);
        let author = brute.map(|brute| &brute.author);
        match inputs.search(Brief {
            problem,
            program,
            source: &self.solution.source,
            brute,
            seed,
            budget,
            listener,
        })? {
            Finding::Failure(failure) if problem.may_be_right_too(failure.outcome.verdict) => {
                self.ask_about_the_output(*failure).map(|()| true)
            }
            Finding::Failure(failure) => {
                self.tell_failure(*failure, inputs, author).map(|()| false)
            }
            Finding::Nothing { record, questions } => {
                // Such a question has ended the search, like a failure.
                if questions.iter().all(|question| question.doubt != Doubt::UnreadRule) {
                    self.tell_success(&record, has_answers, seed);
                }
                if let Some(file) = inputs.shape() {
                    self.ask(questions, file, author)?;
                }
                Ok(true)
            }
            Finding::BruteIsTooSlow => {
                eprintln!(
                    "note: the brute force is too slow for the generator's inputs, so the search goes on without it"
                );
                self.search(inputs, None)
            }
        }
    }
}
