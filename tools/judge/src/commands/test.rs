//! `cp-judge test`: a verdict for every case.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use cp_bundle::Workspace;
use serde::{Deserialize, Serialize};

use super::rules::{Rules, build_all, ensure_interactor};
use super::watch;
use crate::arena::Arena;
use crate::cases::{self, Case, Found};
use crate::kit::Kit;
use crate::problem::Problem;
use crate::program::Program;
use crate::project::{self, CompileError, Member};
use crate::report::{Evidence, Report, print_second_run};
use crate::rounds::{Order, Watchlist, submit};
use crate::solution::{Origin, Solution};
use crate::verdict::{Outcome, Verdict};
use crate::{explain, progress, text};

/// So many failures of a problem are shown in full. More would scroll the first away.
const SHOWN_FAILURES: usize = 2;
/// Of each text, so that a failure fits one screen.
const SHOWN_LINES: usize = 6;
const VERBOSE_LINES: usize = 40;

#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
pub struct Options {
    /// A package, PACKAGE/BINARY, a binary, a source file or a folder [default: all]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Run the cases in this folder, in place of the problem's own
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Run only this case, or this subfolder of cases; may be repeated
    #[arg(long = "case", value_name = "NAME")]
    chosen: Vec<String>,
    /// Judge this program instead, such as "python3 mine.py"
    #[arg(long, value_name = "CMD")]
    run: Option<Program>,
    /// Use Cargo's debug build: quick to make, with debug assertions and overflow checks
    #[arg(long, conflicts_with_all = ["run", "judge"])]
    debug: bool,
    /// Show the input and the output of every case
    #[arg(short, long)]
    verbose: bool,
    /// Print a JSON object for each case
    #[arg(long)]
    json: bool,
    /// Judge again whenever a file is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    rules: Rules,
}

impl Options {
    pub fn for_problem(&self, name: Option<&str>) -> Options {
        Options { problems: name.map(str::to_owned).into_iter().collect(), ..self.clone() }
    }

    pub fn workspace(&self) -> Result<Option<Workspace>> {
        if self.stands_alone() { project::find() } else { project::open().map(Some) }
    }

    fn stands_alone(&self) -> bool {
        self.problems.is_empty() && self.run.is_some() && self.cases.is_some()
    }

    /// The problems to judge. `None` stands for a program that belongs to none.
    pub fn select<'a>(&self, workspace: Option<&'a Workspace>) -> Result<Vec<Option<Member<'a>>>> {
        let means_this_one =
            self.problems.is_empty() && (self.cases.is_some() || !self.chosen.is_empty());
        match (workspace, workspace.filter(|_| means_this_one).and_then(Member::implied)) {
            (Some(workspace), None) if !self.stands_alone() => {
                Ok(Member::select(workspace, &self.problems)?.into_iter().map(Some).collect())
            }
            (_, implied) => Ok(vec![implied]),
        }
    }

    /// Whether `member` is a generator or the like, which has no cases and is not to be judged.
    pub fn skips(&self, member: &Member) -> bool {
        let has_none = || {
            cases::find(&project::samples_folder(member.workspace, &member.name()))
                .is_ok_and(|found| found.cases.is_empty() && found.strays.is_empty())
        };
        member.may_be_a_helper && self.cases.is_none() && has_none()
    }

    fn picks(&self, case: &str) -> bool {
        self.chosen.is_empty() || self.chosen.iter().any(|chosen| is_called(case, chosen))
    }
}

/// `chosen` may be the name, a folder on the way to it, or its input file.
fn is_called(case: &str, chosen: &str) -> bool {
    let chosen = chosen.replace('\\', "/");
    let stem = chosen.rsplit_once('.').map_or(&*chosen, |(stem, _)| stem);
    case == chosen
        || case.starts_with(&format!("{}/", chosen.trim_end_matches('/')))
        || stem != chosen && format!("/{stem}").ends_with(&format!("/{case}"))
}

pub fn run(options: &Options) -> Result<bool> {
    if options.watch {
        match watch::forever(options)? {}
    }
    once(
        &Order { options: options.clone(), is_repeat: false, submit: None },
        &mut Watchlist::default(),
    )
}

/// Returns whether everything passed.
pub fn once(order: &Order, watched: &mut Watchlist) -> Result<bool> {
    let options = &order.options;
    let workspace = options.workspace()?;
    watched.add(workspace.iter().flat_map(Workspace::settings_files));
    let (skipped, members): (Vec<_>, Vec<_>) = (options.select(workspace.as_ref())?.into_iter())
        .partition(|member| member.is_some_and(|member| options.skips(&member)));

    let mut report = Report::new(options.json);
    report.has_several_problems = members.len() > 1;
    report.widths.0 = members.iter().flatten().map(|member| member.name().len()).max().unwrap_or(0);
    let mut judged = None;
    for member in &members {
        let mut session = Session {
            order,
            workspace: workspace.as_ref(),
            member: member.as_ref(),
            report: &mut report,
            watched,
        };
        // One broken problem must not hide the verdicts of the rest.
        match session.judge() {
            Ok(solution) => judged = solution,
            Err(error) => {
                let name = member.map_or(Problem::unnamed().name, |member| member.name());
                eprintln!("error: {name}: {error:#}");
                report.failure(&name, None);
            }
        }
    }
    for helpers in Vec::from_iter(skipped.into_iter().flatten())
        .chunk_by(|a, b| a.binary.package.id == b.binary.package.id)
    {
        let (package, names) = (
            helpers[0].binary.package,
            Vec::from_iter(helpers.iter().map(Member::name)).join(", "),
        );
        if members.iter().flatten().any(|member| member.binary.package.id == package.id) {
            eprintln!("skipped, with no cases: {names}");
        } else {
            let folder = project::samples_folder(helpers[0].workspace, &helpers[0].name());
            eprintln!(
                "error: there are no samples for any of {names}: put NAME.in and NAME.out in {}, say",
                text::path(&folder)
            );
            report.failure(&package.name, None);
        }
    }
    report.total();

    if let (Some(target), [Some(member)]) = (order.submit, &members[..]) {
        let is_current =
            |bundle: &&cp_bundle::Bundle| report.failures() == 0 && bundle.seen.are_unchanged();
        match judged.as_ref().and_then(Solution::bundle).filter(is_current) {
            Some(bundle) => submit::write(member, bundle, target)?,
            None => submit::remind(member),
        }
    }
    Ok(report.failures() == 0)
}

/// The judging of one problem.
struct Session<'a> {
    order: &'a Order,
    workspace: Option<&'a Workspace>,
    member: Option<&'a Member<'a>>,
    report: &'a mut Report,
    watched: &'a mut Watchlist,
}

impl Session<'_> {
    /// Returns the solution, if it could be built.
    fn judge(&mut self) -> Result<Option<Solution>> {
        let options = &self.order.options;
        self.watched.add(
            self.member.into_iter().flat_map(|member| {
                [member.folder().join("Cargo.toml"), member.source().to_owned()]
            }),
        );
        let mut problem = options.rules.problem(self.member)?;
        let settings = self.member.map(Member::settings).transpose()?.unwrap_or_default();
        settings.note.iter().for_each(|note| self.note(&problem, note));
        let folder =
            options.cases.clone().or(problem.cases.clone()).expect("a program alone has --cases");
        self.watched.add([folder.clone()]);
        let Found { cases: stored, strays } = cases::find(&folder)?;
        for stray in strays {
            eprintln!("warning: {} fits no layout of cases, and is not judged", text::path(&stray));
        }
        // Without cases there can still be a compile error to show.
        let is_mute = settings.interactive && problem.referee.interactor.is_none();
        ensure!(
            !stored.is_empty() || is_mute,
            "there are no samples: put NAME.in and NAME.out in {}",
            text::path(&folder)
        );

        let Some(solution) = self.solution(&problem)? else { return Ok(None) };
        ensure_interactor(self.member, &problem)?;
        let _built = build_all(problem.referee.programs(), self.workspace, self.watched)?;
        let mut kit = self
            .member
            .filter(|_| !options.debug)
            .map(|member| Kit::of(member, self.watched))
            .transpose()?
            .flatten();
        let wants_large = options.cases.is_none()
            && (options.chosen.is_empty()
                || options.chosen.iter().any(|name| name.starts_with("large")));
        let mut large =
            kit.as_mut().filter(|_| wants_large).map(Kit::large).transpose()?.unwrap_or_default();
        large.iter_mut().for_each(|case| case.name.insert_str(0, "large/"));

        let names = Vec::from_iter(
            stored.iter().map(|case| &*case.name).chain(large.iter().map(|case| &*case.name)),
        );
        if let Some(unknown) =
            options.chosen.iter().find(|chosen| !names.iter().any(|name| is_called(name, chosen)))
        {
            bail!(
                "there is no case {unknown:?}; the cases are {}",
                text::around(&names.join(", "), 0)
            );
        }
        let width =
            names.iter().filter(|name| options.picks(name)).map(|name| name.chars().count()).max();
        self.report.widths.1 = self.report.widths.1.max(width.unwrap_or(0));

        let before = (self.report.passed, self.report.failures());
        let evidence =
            Evidence::new(&problem, if options.verbose { VERBOSE_LINES } else { SHOWN_LINES });
        let mut bench = Bench {
            problem: &problem,
            solution: &solution,
            arena: Arena::new()?,
            evidence,
            shown: 0,
        };
        for stored in stored.iter().filter(|case| options.picks(&case.name)) {
            let Ok(case) =
                stored.load().inspect_err(|error| eprintln!("error: {}: {error:#}", problem.name))
            else {
                self.report.failure(&problem.name, Some(&stored.name));
                continue;
            };
            if let Some(complaint) =
                kit.as_mut().map(|kit| kit.validate(&case.input)).transpose()?.flatten()
            {
                self.note(
                    &problem,
                    &format!(
                        "{} is outside the statement's bounds ({complaint}), and is run anyway",
                        case.name
                    ),
                );
            }
            bench.judge(&case, options, self.report)?;
        }
        for case in large.iter().filter(|case| options.picks(&case.name)) {
            bench.judge(case, options, self.report)?;
        }
        ensure!(
            before != (self.report.passed, self.report.failures()),
            "no case has an answer, so nothing was judged"
        );
        Ok(Some(solution))
    }

    /// Nothing if it does not compile, which is then its verdict.
    fn solution(&mut self, problem: &Problem) -> Result<Option<Solution>> {
        let (options, stack_kib) = (&self.order.options, problem.limits.stack_kib);
        let built = match (&options.run, self.member) {
            (Some(program), _) => {
                self.watched.add(program.files());
                Ok(Solution::new(program.clone(), Origin::Command))
            }
            (None, Some(member)) if options.debug => member.debug_solution(stack_kib, self.watched),
            (None, Some(member)) => {
                member.solution(options.rules.judge.as_deref(), stack_kib, self.watched)
            }
            (None, None) => unreachable!("only a program alone has no problem"),
        };
        match built.map_err(anyhow::Error::downcast) {
            Ok(solution) => {
                // In a contest they stand beside `submit.rs`.
                let warnings = solution.bundle().into_iter().flat_map(|bundle| &bundle.warnings);
                warnings
                    .filter(|_| self.order.submit.is_none())
                    .for_each(|warning| eprintln!("warning: {}", text::visible(warning)));
                Ok(Some(solution))
            }
            Err(Ok(CompileError(words))) => {
                let outcome = Outcome::without_a_run(
                    Verdict::CompileError,
                    words.lines().map(text::visible).collect(),
                );
                self.report.row(&problem.name, "compile", &outcome);
                Ok(None)
            }
            Err(Err(error)) => Err(error),
        }
    }

    /// For what does not change from one save to the next.
    fn note(&self, problem: &Problem, words: &str) {
        if !self.order.is_repeat {
            eprintln!("note: {}: {}", problem.name, text::visible(words));
        }
    }
}

/// One solution, ready for its cases.
struct Bench<'a> {
    problem: &'a Problem,
    solution: &'a Solution,
    arena: Arena,
    evidence: Evidence,
    /// The failures that have been shown in full.
    shown: usize,
}

impl Bench<'_> {
    fn judge(&mut self, case: &Case, options: &Options, report: &mut Report) -> Result<()> {
        let Bench { problem, solution, .. } = *self;
        let progress = progress::spinner(&format!("running {}", text::visible(&case.name)));
        let mut outcome =
            problem.referee.judge(&mut self.arena, &solution.program, case, problem.limits)?;
        drop(progress);
        explain::at_once(&mut outcome, problem, solution);
        let mut look_again = |outcome: &Outcome| {
            explain::by_running_again(outcome, &mut self.arena, problem, solution, case)
        };
        if options.json {
            outcome.details.extend(look_again(&outcome));
            report.row(&problem.name, &case.name, &outcome);
            return Ok(());
        }
        report.row(&problem.name, &case.name, &outcome);
        let is_shown = outcome.verdict.is_failure() && self.shown < SHOWN_FAILURES;
        self.shown += usize::from(is_shown);
        if is_shown || options.verbose || outcome.verdict == Verdict::Ran {
            self.evidence.show(case, &outcome)?;
            // This takes a compilation, so it comes last.
            print_second_run(&look_again(&outcome));
        }
        Ok(())
    }
}
