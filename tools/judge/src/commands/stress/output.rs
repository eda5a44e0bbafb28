//! Saying what a search has found, and keeping a counter-example.

use anstream::println;
use anyhow::Result;

use super::Stress;
use crate::judging::report::{Evidence, print_second_run};
use crate::project::Member;
use crate::project::kit::draw;
use crate::run::arena::Arena;
use crate::search::{Event, Failure, Record, Source};
use crate::subject::cases::{Author, COUNTER_EXAMPLE, Case, ShapeFile, Store};
use crate::support::text;
use crate::verdict::explain;
use crate::verdict::problem::Problem;
use crate::verdict::{Outcome, Verdict};

/// With these, a failure takes about 20 lines.
const INPUT_LINES: usize = 10;
const OUTPUT_LINES: usize = 3;

pub fn tell_event(problem: &Problem, event: Event) {
    match event {
        Event::Failed { verdict, .. } if problem.may_be_right_too(verdict) => {}
        Event::Failed { verdict, which } => println!("{verdict} {}: {which}", problem.name),
        Event::Warning(text) => eprintln!("warning: {text}"),
    }
}

impl Stress<'_> {
    pub(super) fn tell_success(&self, record: &Record, has_answers: bool, seed: u64) {
        let &Record { cases, skipped, too_large, slowest, peak_kib, ref sizes } = record;
        let referee = &self.problem.referee;
        let (verdict, what) = if has_answers {
            (Verdict::Accepted, "agree with the brute force")
        } else if referee.interactor.is_some() {
            (Verdict::Accepted, "are accepted")
        } else if referee.checker.is_some() {
            (Verdict::Accepted, "are accepted by the checker, which had no answer to compare with")
        } else {
            (
                Verdict::Ran,
                "ran with no crash or time-out; with no brute force, the answers are unchecked",
            )
        };
        println!("{verdict} {}: {cases} cases {what} (seed {seed})", self.problem.name);
        if !sizes.is_empty() {
            let reached = sizes.iter().map(|(name, most)| format!("{name} up to {most}"));
            println!("  it tried {}", Vec::from_iter(reached).join(", "));
        }
        let mib = peak_kib as f64 / 1024.0;
        println!(
            "  the slowest took {} ms, and the peak memory was {mib:.1} MiB",
            slowest.as_millis()
        );
        if too_large > 0 {
            println!(
                "  {too_large} larger ones passed a limit, and may be illegal: fill in the upper bounds to be sure"
            );
        }
        if skipped > 0 {
            println!(
                "  {skipped} more were skipped, since the brute force refused them or was too slow"
            );
        }
        if let Some(member) = self.member.filter(|_| {
            verdict == Verdict::Ran && !self.options.no_brute && self.named_brute().is_none()
        }) {
            println!("  `cp-judge new {} --brute` starts a brute force", member.name());
        }
    }

    pub(super) fn evidence(&self) -> Evidence {
        Evidence::new(self.problem.outputs.clone(), INPUT_LINES, OUTPUT_LINES)
    }

    /// What went in, what came out, and why it is wrong.
    pub(super) fn show(
        &self,
        case: &Case,
        mut outcome: Outcome,
        evidence: &mut Evidence,
    ) -> Result<()> {
        let (problem, solution) = (self.problem, self.solution);
        // Two short lines that stand above each other need no words on where they differ.
        let is_plain = problem.referee.checker.is_none()
            && outcome.verdict == Verdict::WrongAnswer
            && case.expected.as_ref().is_some_and(|it| differ_at_a_glance(it, &outcome.output));
        if is_plain {
            outcome.details.clear();
        }
        explain::at_once(&mut outcome, problem, solution, case);
        evidence.show(case, &outcome)?;
        if text::is_cut(&case.input, INPUT_LINES) {
            println!(
                "  the whole input is in {}",
                text::path(&evidence.keep(&case.name, "in", &case.input)?)
            );
        }
        outcome.details.iter().for_each(|line| println!("  {line}"));
        let trial = explain::Trial { problem, solution, case, outcome: &outcome };
        print_second_run(&trial.why_it_fails(&mut Arena::new()?, None).details);
        Ok(())
    }

    pub(super) fn tell_failure(
        &self,
        Failure { case, outcome }: Failure,
        inputs: &mut Source,
        author: Option<&Author>,
    ) -> Result<()> {
        println!("{} {}", outcome.verdict, text::visible(&case.name));
        self.show(&case, outcome, &mut self.evidence())?;
        inputs
            .shape()
            .into_iter()
            .flat_map(ShapeFile::doubts)
            .for_each(|line| println!("  {line}"));
        match (&self.options.save, self.member.filter(|_| self.options.run.is_none())) {
            (Some(folder), _) => save(&case, &Store::in_folder(folder), None)?,
            (None, None) => eprintln!("add --save DIR to keep it"),
            (None, Some(member)) => keep(&case, &member, &self.problem.cases, author)?,
        }
        if self.options.is_in_a_contest {
            eprintln!("press n if the statement forbids this input");
        }
        if let Source::Kit(kit) = inputs {
            for picture in kit.draw(&case.input)? {
                println!(
                    "\n{}",
                    draw::terminal(&picture).unwrap_or_else(|error| error.to_string())
                );
            }
        }
        Ok(())
    }
}

fn differ_at_a_glance(expected: &str, output: &str) -> bool {
    let is_short = |text: &str| text.trim_end().len() <= 20 && !text.trim_end().contains('\n');
    is_short(expected)
        && is_short(output)
        && !expected.split_whitespace().eq(output.split_whitespace())
}

/// Makes it one of the problem's `cases`, unless it is that already.
pub fn keep(case: &Case, member: &Member, cases: &Store, author: Option<&Author>) -> Result<()> {
    match cases.twin_of(case) {
        Some(twin) => eprintln!("it is already the sample {}", text::visible(twin.name())),
        None => save(case, cases, author).and_then(|()| member.note_found(case))?,
    }
    Ok(())
}

fn save(case: &Case, store: &Store, author: Option<&Author>) -> Result<()> {
    let path = store.save(COUNTER_EXAMPLE, case)?;
    author.map(|author| author.sign(&path, case)).transpose()?;
    let answer = if case.expected.is_some() { " and .out" } else { "" };
    eprintln!("saved as {}{answer}", text::path(&path));
    Ok(())
}
