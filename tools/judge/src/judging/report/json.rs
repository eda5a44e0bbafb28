//! `--json`: an object for each case.

use anyhow::Result;
use serde_json::{Value, json};

use super::{Event, Reporter, print_message};
use crate::support::text;
use crate::verdict::Outcome;
use crate::verdict::explain::Findings;

pub struct Json {
    pub shows_notes: bool,
}

impl Reporter for Json {
    fn report(&mut self, event: Event) -> Result<()> {
        match event {
            Event::NotCompiled { problem, outcome } => {
                println!("{}", row(&problem.name, "compile", outcome, &Findings::default()))
            }
            Event::Judged { problem, case, outcome, is_a_question, run_again, .. } => {
                let mut row = row(&problem.name, &case.name, outcome, &run_again());
                if is_a_question {
                    row["question"] = true.into();
                }
                println!("{row}")
            }
            other => print_message(&other, self.shows_notes),
        }
        Ok(())
    }
}

pub fn row(problem: &str, case: &str, outcome: &Outcome, findings: &Findings) -> Value {
    let place = findings.place.as_ref().or(outcome.place.as_ref());
    json!({
        "problem": problem,
        "case": case,
        "verdict": outcome.verdict.code(),
        "time_ms": outcome.time.as_millis() as u64,
        "memory_kib": outcome.peak_kib,
        "details": ([&outcome.details[..], &findings.details].concat().join("\n")),
        "growth": findings.growth,
        "place": place.map(|place| json!({ "file": text::path(&place.file), "line": place.line })),
    })
}
