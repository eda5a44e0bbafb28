//! Judging one problem: building its programs, and running its cases.

use std::cell::OnceCell;

use anyhow::{Result, bail, ensure};
use cp_shape::Shape;

use super::reference::Reference;
use super::{Judging, Options, Scope, Subject, build_all, ensure_interactor, one_case};
use crate::judging::report::Event;
use crate::project::cargo::Built;
use crate::project::kit::Kit;
use crate::project::{Build, BuildError, Clues};
use crate::run::arena::Arena;
use crate::subject::cases::{Case, Found, ShapeFile, Stored, is_counter_example};
use crate::subject::solution::Solution;
use crate::support::bundler::spinner;
use crate::support::text;
use crate::verdict::brute::Reply;
use crate::verdict::explain::{self, Findings, Trial};
use crate::verdict::problem::Problem;
use crate::verdict::{FailingTest, Outcome, Verdict};

pub(super) const BY_THE_BRUTE_FORCE: &str = "the expected answer is the brute force's";

/// A problem whose programs are built and whose cases are found.
pub struct Prepared {
    pub problem: Problem,
    pub solution: Solution,
    stored: Vec<Stored>,
    kit: Option<Kit>,
    pub shape: Option<ShapeFile>,
    pub(super) brute: Reference,
    pub(super) arena: Arena,
    most_stderr_bytes: u64,
    /// Explaining a TLE takes seconds, and the next would most likely have the same cause.
    has_had_a_tle: bool,
    has_failed: bool,
    has_come_close_to_the_memory: bool,
    /// A guess, which is made when a failure first needs it.
    layout: OnceCell<Option<Shape>>,
    /// The checker and the interactor, which must be kept while they are run.
    _opponents: Vec<Built>,
}

impl<'a> Judging<'a> {
    /// Nothing if the solution does not compile, which is then its verdict.
    pub(super) fn prepare(&mut self, subject: Subject<'a>) -> Result<Option<Prepared>> {
        let member = subject.member();
        let mut problem = self.options.problem(subject)?;
        for text in &problem.notes {
            self.reporter.report(Event::Note { problem: &problem.name, text })?;
        }
        for text in &problem.warnings() {
            self.warn(text)?;
        }
        let mut stored = self.find_cases(&problem)?;
        let Some(solution) = self.build(subject, &problem)? else { return Ok(None) };
        let _opponents = build_all(problem.referee.programs(), self.workspace)?;
        let mut brute = member.map(|member| Reference::of(&member, &problem)).unwrap_or_default();
        if self.renew_answers(&mut brute, &problem, &stored)? {
            stored = problem.cases.find()?.cases;
        }
        let kit = match member.filter(|_| !self.options.debug && self.scope != Scope::Stored) {
            Some(member) => Kit::of(&member)?,
            None => None,
        };
        let shape = member.map(|member| self.find_shape(&member)).transpose()?.flatten();
        Ok(Some(Prepared {
            problem,
            most_stderr_bytes: 0,
            has_had_a_tle: false,
            has_failed: false,
            has_come_close_to_the_memory: false,
            layout: OnceCell::new(),
            solution,
            stored,
            kit,
            shape,
            brute,
            arena: Arena::new()?,
            _opponents,
        }))
    }

    fn find_cases(&mut self, problem: &Problem) -> Result<Vec<Stored>> {
        let Found { cases, strays } = problem.cases.find()?;
        for stray in strays {
            let text = format!("{} fits no layout of cases, and is not judged", text::path(&stray));
            self.warn(&text)?;
        }
        // Such a problem has no cases, but there may still be a compile error to show.
        let lacks_interactor = problem.is_interactive && problem.referee.interactor.is_none();
        ensure!(
            !cases.is_empty() || lacks_interactor,
            "there are no samples: {}",
            problem.cases.advice()
        );
        Ok(cases)
    }

    fn build(&mut self, subject: Subject, problem: &Problem) -> Result<Option<Solution>> {
        let Options { run, debug, rules, .. } = self.options;
        let build = Build::of(run.as_ref(), *debug, rules.judge.as_deref());
        match build.solution(subject.member(), problem.limits.stack_kib) {
            Ok(solution) => {
                self.reporter.report(Event::Built { problem })?;
                for text in solution.bundle().iter().flat_map(|bundle| &bundle.facts.notes) {
                    self.reporter.report(Event::BundleNote { problem: &problem.name, text })?;
                }
                for text in &solution.warnings() {
                    self.reporter.report(Event::SolutionWarning { text })?;
                }
                Ok(Some(solution))
            }
            Err(BuildError::DoesNotCompile(words)) => {
                let details = words.lines().map(text::visible).collect();
                let outcome = Outcome::without_a_run(Verdict::CompileError, details);
                self.tally.count(&problem.name, "compile", outcome.verdict);
                self.reporter.report(Event::NotCompiled { problem, outcome: &outcome })?;
                Ok(None)
            }
            Err(BuildError::Other(error)) => Err(error),
        }
    }

    pub(super) fn judge_cases(&mut self, prepared: &mut Prepared) -> Result<()> {
        ensure_interactor(&prepared.problem)?;
        let large = self.large_cases(prepared)?;
        let stored = std::mem::take(&mut prepared.stored);
        let names = stored.iter().map(Stored::name).chain(large.iter().map(|case| &*case.name));
        let largest =
            if self.scope == Scope::Everything { self.largest_names(prepared) } else { Vec::new() };
        let picked = self.pick(&Vec::from_iter(names.chain(largest.iter().map(String::as_str))))?;
        self.reporter.report(Event::Cases { names: &picked })?;

        let (before, failures_before) = (self.tally.decided(), self.tally.failures());
        for stored in stored.iter().filter(|case| picked.iter().any(|name| name == case.name())) {
            match stored.load() {
                Ok((case, note)) => {
                    for text in note.into_iter().chain(prepared.complaint_about(&case)?) {
                        self.reporter
                            .report(Event::Note { problem: &prepared.problem.name, text: &text })?;
                    }
                    if self.check_against_shape(prepared, &case)? {
                        self.judge_stored(prepared, case, stored.is_small())?;
                    }
                }
                Err(error) => self.fail(&prepared.problem.name, Some(stored.name()), &error)?,
            }
        }
        for case in large.iter().filter(|case| picked.contains(&case.name)) {
            self.judge_case(prepared, case, false)?;
        }
        // After a failure they would only keep the user waiting, unless they were asked for.
        if self.tally.failures() == failures_before || !self.options.chosen.is_empty() {
            self.judge_largest(prepared, &picked)?;
        }
        let are_only_largest = picked.iter().all(|name| largest.contains(name));
        ensure!(
            self.tally.decided() > before || are_only_largest,
            "no case has an answer, so nothing was judged"
        );
        if self.tally.failures() == failures_before {
            for text in &explain::leftover_debugging(&prepared.solution, prepared.most_stderr_bytes)
            {
                self.reporter.report(Event::SolutionWarning { text })?;
            }
        }
        Ok(())
    }

    /// The kit's full-size cases.
    fn large_cases(&self, prepared: &mut Prepared) -> Result<Vec<Case>> {
        let Some(kit) = prepared.kit.as_mut().filter(|_| self.options.may_pick_under("large"))
        else {
            return Ok(Vec::new());
        };
        let in_folder = |case: Case| Case { name: format!("large/{}", case.name), ..case };
        Ok(kit.large()?.into_iter().map(in_folder).collect())
    }

    /// Those of `names` that `--case` asks for.
    fn pick(&self, names: &[&str]) -> Result<Vec<String>> {
        self.options.pick(names).or_else(|unknown| {
            bail!(
                "there is no case {unknown:?}; the cases are {}",
                text::around(&names.join(", "), 0)
            )
        })
    }

    /// Counts a verdict. The first failure is noted for `debug`, and memory near the limit is told once.
    pub(super) fn count(
        &mut self,
        prepared: &mut Prepared,
        case: &Case,
        outcome: &Outcome,
    ) -> Result<()> {
        let problem = &prepared.problem;
        self.tally.count(&problem.name, &case.name, outcome.verdict);
        if outcome.verdict.is_failure() && !std::mem::replace(&mut prepared.has_failed, true) {
            one_case::note_failure(problem, &case.name);
        }
        let warning = explain::memory_warning(outcome.peak_kib, problem.limits);
        match warning
            .filter(|_| !std::mem::replace(&mut prepared.has_come_close_to_the_memory, true))
        {
            Some(warning) => self.warn(&format!("on {}, {warning}", case.name)),
            None => Ok(()),
        }
    }

    /// A case with no answer gets the brute force's. One of our own that it refuses is illegal.
    fn judge_stored(
        &mut self,
        prepared: &mut Prepared,
        mut case: Case,
        is_small: bool,
    ) -> Result<()> {
        let Prepared { problem, arena, brute, .. } = prepared;
        let is_found = is_counter_example(&case.name) && self.options.chosen.is_empty();
        if case.expected.is_some() || !(is_small || is_found) {
            return self.judge_case(prepared, &case, false);
        }
        match self.ask_brute(brute, problem, arena, &case.input, problem.limits.time)? {
            Some(Reply::Printed { text, .. }) => case.expected = Some(text),
            Some(reply) if is_found && reply.is_a_refusal() => {
                let text = &format!("{} is skipped, since the brute force refuses it", case.name);
                return self.reporter.report(Event::SkippedCase { text });
            }
            _ => {}
        }
        self.judge_case(prepared, &case, case.expected.is_some())
    }

    fn judge_case(
        &mut self,
        prepared: &mut Prepared,
        case: &Case,
        is_answered_by_the_brute: bool,
    ) -> Result<()> {
        let Prepared { problem, solution, arena, .. } = prepared;
        let progress = spinner(&format!("running {}", text::visible(&case.name)));
        let mut outcome = problem.judge(arena, &solution.program, case)?;
        drop(progress);
        let failing_test = prepared.failing_test(case, &outcome);
        self.count(prepared, case, &outcome)?;
        let Prepared { problem, solution, arena, most_stderr_bytes, has_had_a_tle, .. } = prepared;
        *most_stderr_bytes = outcome.stderr_bytes.max(*most_stderr_bytes);
        if is_answered_by_the_brute && outcome.verdict == Verdict::WrongAnswer {
            outcome.details.push(BY_THE_BRUTE_FORCE.to_owned());
        }
        explain::at_once(&mut outcome, problem, solution, case);
        outcome.details.extend(failing_test.as_ref().map(FailingTest::told));
        outcome.failing_test = failing_test;
        let is_a_tle = outcome.verdict == Verdict::TimeLimit;
        let is_more_of_the_same = is_a_tle && *has_had_a_tle;
        *has_had_a_tle |= is_a_tle;
        let trial = Trial { problem, solution, case, outcome: &outcome };
        let run_again = &mut || match is_more_of_the_same {
            true => Findings::default(),
            false => trial.why_it_fails(arena, None),
        };
        self.reporter.report(Event::Judged {
            problem,
            case,
            outcome: &outcome,
            is_drawn: false,
            is_a_question: false,
            run_again,
        })
    }
}

impl Prepared {
    /// With no shape of its own, the layout is guessed for this. Nothing is written.
    fn failing_test(&mut self, case: &Case, outcome: &Outcome) -> Option<FailingTest> {
        let Prepared { problem, solution, arena, shape, layout, .. } = self;
        let trial =
            Some(Trial { problem, solution, case, outcome }).filter(Trial::may_have_tests)?;
        let guess = || Some(Clues::of_samples(problem.cases.sample_inputs()).shape()?.facts());
        let layout =
            shape.as_ref().map(|file| &file.facts).or_else(|| layout.get_or_init(guess).as_ref());
        trial.failing_test(arena, layout.filter(|layout| layout.has_tests())?)
    }

    fn complaint_about(&mut self, case: &Case) -> Result<Option<String>> {
        let Some(kit) = &mut self.kit else { return Ok(None) };
        let words = |complaint| {
            format!(
                "{} is outside the statement's bounds ({complaint}), and is run anyway",
                case.name
            )
        };
        Ok(kit.validate(&case.input)?.map(words))
    }
}
