//! `cp-judge stress`: looking for a small input on which a solution is wrong.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anstream::println;
use anyhow::{Context, Result};

use crate::arena::Arena;
use crate::cases::{Case, Store};
use crate::judging::{Rules, build_all, ensure_interactor};
use crate::kit::{Kit, draw};
use crate::problem::Problem;
use crate::program::Program;
use crate::project::{self, Member};
use crate::report::{Evidence, print_details, print_second_run};
use crate::search::{Failure, Generator, Search};
use crate::solution::{Origin, Solution};
use crate::verdict::Verdict;
use crate::watchlist::Watchlist;
use crate::{explain, text};

const SHOWN_LINES: usize = 40;

#[derive(clap::Args)]
pub struct Options {
    /// A package, PACKAGE/BINARY, a binary, a source file or a folder [default: this folder's]
    problem: Option<String>,
    /// Prints one input for the seed that is its last argument: a command, or a .rs file of the
    /// workspace [default: the problem's kit]
    #[arg(long = "gen", value_name = "PROGRAM")]
    generator: Option<Program>,
    /// Gives the right answers [default: none; look for crashes, overflows and time-outs]
    #[arg(long, value_name = "PROGRAM", requires = "generator")]
    brute: Option<Program>,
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
    #[command(flatten)]
    rules: Rules,
}

fn positive_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("expected a number of seconds above 0")
}

pub fn run(options: &Options) -> Result<bool> {
    let stands_alone =
        options.problem.is_none() && options.run.is_some() && options.generator.is_some();
    let workspace = if stands_alone { project::find()? } else { Some(project::open()?) };
    let member = match workspace.as_ref().zip(options.problem.as_ref()) {
        Some((workspace, name)) => Some(Member::named(workspace, name)?),
        None => workspace.as_ref().and_then(Member::implied),
    };
    let named = || member.as_ref().context("name the problem to stress, or run this in its folder");
    let (mut problem, unwatched) =
        (options.rules.problem(member.as_ref())?, &mut Watchlist::default());
    ensure_interactor(&problem)?;
    let mut kit = options.generator.is_none().then(|| Kit::required(named()?)).transpose()?;
    let (mut generator, mut brute) = (options.generator.clone(), options.brute.clone());
    let _built = build_all(
        problem.referee.programs().chain(&mut generator).chain(&mut brute),
        workspace.as_ref(),
        unwatched,
    )?;
    let solution = match &options.run {
        Some(program) => Solution::new(program.clone(), Origin::Command),
        None => named()?.solution(
            options.rules.judge.as_deref(),
            problem.limits.stack_kib,
            unwatched,
        )?,
    };
    solution
        .bundle()
        .into_iter()
        .flat_map(|bundle| &bundle.warnings)
        .for_each(|warning| eprintln!("warning: {warning}"));

    // With no answers to go by, an overflow is the one kind of wrong answer that can be seen.
    let has_answers = kit.is_some() || brute.is_some();
    let program =
        if has_answers { solution.program.clone() } else { solution.fast_and_checked()? };
    // It fits a 32-bit number, with room to count on.
    let clock =
        || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| u64::from(since.subsec_nanos()));
    let search = Search {
        problem: &problem,
        program,
        seed: options.seed.unwrap_or_else(clock),
        time: options.seconds,
    };
    let (count, failure) = match (&mut kit, generator) {
        (Some(kit), _) => search.with_kit(kit)?,
        (None, program) => search
            .with_generator(&Generator { program: program.expect("there is no kit"), brute })?,
    };
    let Some(mut failure) = failure else {
        let is_judged = problem.referee.checker.is_some() || problem.referee.interactor.is_some();
        let (verdict, what) = match () {
            () if has_answers => (Verdict::Accepted, "agree with the brute force"),
            () if is_judged => (Verdict::Accepted, "are accepted"),
            () => (
                Verdict::Ran,
                "ran with no crash or time-out; with no --brute, the answers are unchecked",
            ),
        };
        println!("{verdict} {}: {count} cases {what} (seed {})", problem.name, search.seed);
        return Ok(true);
    };
    show(&mut failure, &problem, &solution)?;
    match (&options.save, &options.run) {
        (Some(folder), _) => save(&failure.case, &Store::in_folder(folder))?,
        (None, Some(_)) => eprintln!("add --save DIR to keep it"),
        (None, None) => match problem.cases.twin_of(&failure.case) {
            Some(twin) => eprintln!("it is already the sample {}", text::visible(twin.name())),
            None => save(&failure.case, &problem.cases)?,
        },
    }
    for picture in kit.map(|mut kit| kit.draw(&failure.case.input)).transpose()?.unwrap_or_default()
    {
        println!("\n{}", draw::terminal(&picture).unwrap_or_else(|error| error.to_string()));
    }
    Ok(false)
}

fn show(
    Failure { case, outcome }: &mut Failure,
    problem: &Problem,
    solution: &Solution,
) -> Result<()> {
    explain::at_once(outcome, problem, solution, case);
    println!("{} {}", outcome.verdict, text::visible(&case.name));
    print_details(&outcome.details);
    Evidence::new(problem.outputs.clone(), SHOWN_LINES).show(case, outcome)?;
    print_second_run(&explain::by_running_again(
        outcome,
        &mut Arena::new()?,
        problem,
        solution,
        case,
    ));
    Ok(())
}

fn save(case: &Case, store: &Store) -> Result<()> {
    let answer = if case.expected.is_some() { " and .out" } else { "" };
    eprintln!("saved as {}{answer}", text::path(&store.save("stress", case)?));
    Ok(())
}

pub fn for_contest(name: &str, _watched: &mut Watchlist) -> Result<bool> {
    run(&Options {
        problem: Some(name.to_owned()),
        generator: None,
        brute: None,
        run: None,
        seed: None,
        seconds: Duration::from_secs(20),
        save: None,
        rules: Rules::default(),
    })
}
