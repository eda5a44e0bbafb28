//! Asking about a failure on an input that the statement may forbid, and taking the answer.

use anstream::println;
use anyhow::Result;

use super::{Stress, output};
use crate::project::Member;
use crate::search::{Doubt, Failure, Question};
use crate::subject::cases::{Author, ShapeFile};
use crate::support::text;

impl Stress<'_> {
    /// With several right answers and no checker, an output that differs proves nothing.
    pub(super) fn ask_about_the_output(&self, Failure { case, outcome }: Failure) -> Result<()> {
        println!("? {}: {} unless this output is right too", self.problem.name, outcome.verdict);
        self.show(&case, outcome, &mut self.evidence())
    }

    pub(super) fn ask(
        &self,
        questions: Vec<Question>,
        file: &ShapeFile,
        author: Option<&Author>,
    ) -> Result<()> {
        let mut evidence = self.evidence();
        for (index, question) in questions.into_iter().enumerate() {
            let advice = advice(&question, file);
            let Failure { mut case, outcome } = question.failure;
            case.name = format!("question{}", index + 1);
            println!(
                "? {}: {} if the statement allows this input",
                self.problem.name, outcome.verdict
            );
            self.show(&case, outcome, &mut evidence)?;
            advice.iter().for_each(|line| println!("  {line}"));
            if let Some(member) = self.member.filter(|_| index == 0 && self.options.is_in_a_contest)
            {
                member.note_question(&case, author)?;
                println!("  press y if it is legal, and it becomes a case; press n if it is not");
            }
        }
        Ok(())
    }
}

/// The line of the shape to change, and how.
fn advice(question: &Question, file: &ShapeFile) -> Vec<String> {
    let (path, old) = (text::path(&file.path), file.shape.text());
    let shown = |line: &str| text::both_ends(line.trim());
    let wider = file.shape.admitting(&question.failure.case.input);
    let lines = (1..).zip(old.lines().zip(wider.iter().flat_map(|wider| wider.text().lines())));
    let changes = lines.filter(|(_, (old, new))| old != new).map(|(number, (old, new))| {
        let change = if new.trim().is_empty() {
            "delete it".to_owned()
        } else {
            format!("write `{}`", shown(new))
        };
        format!("{path}:{number} assumes `{}`; if that is too narrow, {change}", shown(old))
    });
    let changes = Vec::from_iter(changes);
    let (number, change) = match question.doubt {
        Doubt::UnreadRule => return file.doubts(),
        _ if !changes.is_empty() => return changes,
        Doubt::OpenBound => {
            (question.line, "this is far above the samples, so fill in the upper bound")
        }
        Doubt::Assumption => (
            question.line,
            "no case has an edge with its higher vertex first; add one, or else write `ordered`",
        ),
    };
    vec![format!(
        "{path}:{number} has `{}`: {change}",
        shown(old.lines().nth(number - 1).unwrap_or_default())
    )]
}

/// The key `y`: widens the shape, and saves the case.
pub fn accept(member: &Member) -> Result<()> {
    let ((case, author), widened) = member.take_as_legal()?;
    widened.iter().for_each(|line| eprintln!("{line}"));
    output::keep(&case, member, &member.problem(None)?.cases, author.as_ref())
}

/// The key `n`.
pub fn reject(member: &Member) -> Result<()> {
    member.take_as_illegal()?.iter().for_each(|line| eprintln!("{line}"));
    Ok(())
}
