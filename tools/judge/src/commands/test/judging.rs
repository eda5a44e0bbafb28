//! Judging one problem: its cases, its solution, and what is shown of each run.

use anyhow::{Result, bail, ensure};
use cp_bundle::Workspace;

use super::options::{Options, is_called};
use crate::arena::Arena;
use crate::cases::{self, Case, Found};
use crate::commands::rules::{build_all, ensure_interactor};
use crate::kit::Kit;
use crate::problem::Problem;
use crate::project::{CompileError, Member};
use crate::report::{Evidence, Report, print_second_run};
use crate::rounds::{Order, Watchlist};
use crate::solution::{Origin, Solution};
use crate::verdict::{Outcome, Verdict};
use crate::{explain, progress, text};

/// So many failures of a problem are shown in full. More would scroll the first away.
const SHOWN_FAILURES: usize = 2;
/// Of each text, so that a failure fits one screen.
const SHOWN_LINES: usize = 6;
const VERBOSE_LINES: usize = 40;

pub struct Judging<'a> {
    pub order: &'a Order,
    pub workspace: Option<&'a Workspace>,
    pub member: Option<&'a Member<'a>>,
    pub report: &'a mut Report,
    pub watched: &'a mut Watchlist,
}

impl Judging<'_> {
    /// Returns the solution, if it could be built.
    pub fn judge(&mut self) -> Result<Option<Solution>> {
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
        let mut runner = Runner {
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
            runner.judge(&case, options, self.report)?;
        }
        for case in large.iter().filter(|case| options.picks(&case.name)) {
            runner.judge(case, options, self.report)?;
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
struct Runner<'a> {
    problem: &'a Problem,
    solution: &'a Solution,
    arena: Arena,
    evidence: Evidence,
    /// The failures that have been shown in full.
    shown: usize,
}

impl Runner<'_> {
    fn judge(&mut self, case: &Case, options: &Options, report: &mut Report) -> Result<()> {
        let Runner { problem, solution, .. } = *self;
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
