//! Measures guesses, legal inputs and caught mistakes on a folder of problems:
//!
//!     cargo bench -p cp-judge --bench problems -- DIR [--seconds S] [--samples-only]
//!
//! `docs/performance.md` says what a problem's folder holds. `CP_JUDGE` names another build to
//! measure. What the judge said of each problem is kept, so that inputs can be labelled.

mod folder;
mod round;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Parser;
use cp_shape::{Hints, Open, Reach, Shape};
use folder::Folder;
use round::{Round, Search};

/// So many small inputs of each problem go to its validator, and as many edits of its samples.
const DRAWS: u64 = 60;

#[derive(Parser)]
struct Options {
    /// It has a folder for each problem. A relative path starts from the workspace
    #[arg(default_value = "tools/shape/tests/corpus")]
    problems: PathBuf,
    /// For each search
    #[arg(long, default_value = "10")]
    seconds: String,
    /// Paste no statement
    #[arg(long)]
    samples_only: bool,
    /// Cargo gives this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

/// For each table and row, the problems that belong to it.
#[derive(Default)]
struct Tables(BTreeMap<&'static str, BTreeMap<String, Vec<String>>>);

fn main() {
    let options = Options::parse();
    let problems = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(&options.problems);
    let records = Path::new(env!("CARGO_TARGET_TMPDIR")).join("problems");
    let mut tables = Tables::default();
    for folder in Folder::all_in(&problems) {
        let mut round = Round::start(&folder, records.join(&folder.name));
        let started = Instant::now();
        let shape = round.guess(options.samples_only);
        let mut rows = vec![("Guesses", guess_rows(&folder, shape.as_ref(), started.elapsed()))];
        if let Some(shape) = shape.as_ref().filter(|_| folder.has_a_validator()) {
            rows.push(("Inputs within the assumptions", vec![legality(&folder, shape).to_owned()]));
        }
        match [folder.program("right"), folder.program("wrong")] {
            [Some(right), Some(wrong)] => {
                let search = round.stress(&wrong, Some(&right), &options.seconds);
                rows.push(("Wrong solutions", vec![search_row(&folder, search)]));
            }
            [Some(right), None] => {
                let search = round.test_and_stress(
                    &right,
                    folder.program("other").as_deref(),
                    &options.seconds,
                );
                rows.push(("Right solutions", vec![search_row(&folder, search)]));
            }
            [None, _] => {}
        }
        for (table, rows) in rows {
            rows.into_iter()
                .chain(["all".to_owned()])
                .for_each(|row| tables.add(table, row, &folder.name));
        }
    }
    tables.print();
    println!("\nwhat the judge said of each is in {}", records.display());
}

fn guess_rows(folder: &Folder, shape: Option<&Shape>, time: Duration) -> Vec<String> {
    let Some(shape) = shape else { return vec!["refused".to_owned()] };
    let (facts, expected) = (shape.facts(), folder.text("expected.shape"));
    let rows = [
        ("every bound", shape.first_open_bound().is_none()),
        ("a `Not understood` line", !shape.unread_rules().is_empty()),
        (
            "a legal input breaks a fact",
            folder.legal_inputs().iter().any(|it| facts.check(it).is_err()),
        ),
        ("not the expected shape", expected.is_some_and(|it| !shape.text().ends_with(&it))),
        ("over a second", time > Duration::from_secs(1)),
    ];
    rows.into_iter().filter(|(_, holds)| *holds).map(|(row, _)| row.to_owned()).collect()
}

/// The inputs are of the kinds that a search and `test` try before they drop an assumption.
fn legality(folder: &Folder, shape: &Shape) -> &'static str {
    let samples = folder.samples();
    let samples = Vec::from_iter(samples.iter().map(String::as_str));
    let assumed = shape.given(&samples);
    let near = assumed.near(&samples, Open::Nothing);
    let small = (0..DRAWS).filter_map(|seed| {
        let magnitude = if seed % 4 == 0 { 127 } else { 0 };
        near.draw_small(seed, Reach { size: seed as usize / 3, magnitude, tests: 0 }).ok()
    });
    let starts = (0..DRAWS).zip(samples.iter().cycle());
    let varied = starts.filter_map(|(seed, sample)| near.vary(sample, &Hints::default(), seed));
    let largest = assumed.extremes().into_iter().filter_map(|it| assumed.draw_largest(&it).ok());
    let are_legal =
        small.chain(varied).chain(largest).all(|input| folder.is_legal(&input) == Some(true));
    if are_legal { "all are legal" } else { "some are illegal" }
}

fn search_row(folder: &Folder, search: Search) -> String {
    let (what, input) = match search {
        Search::Quiet => return "nothing is found".to_owned(),
        Search::Error => return "an error".to_owned(),
        Search::FailsASample => return "fails a sample".to_owned(),
        Search::Question(input) => ("a question", input),
        Search::Failure(input) => ("a failure", input),
    };
    match input.and_then(|input| folder.is_legal(&input)) {
        Some(true) => format!("{what}, on a legal input"),
        Some(false) => format!("{what}, on an illegal input"),
        None => what.to_owned(),
    }
}

impl Tables {
    fn add(&mut self, table: &'static str, row: String, problem: &str) {
        self.0.entry(table).or_default().entry(row).or_default().push(problem.to_owned());
    }

    /// A row that has under half of the problems names them.
    fn print(&self) {
        for (title, rows) in &self.0 {
            let all = rows["all"].len();
            println!("\n| {title} | Of {all} | Which |\n|---|---|---|");
            for (row, names) in rows.iter().filter(|(row, _)| *row != "all") {
                let which = if 2 * names.len() < all { names.join(" ") } else { String::new() };
                let percent = 100.0 * names.len() as f64 / all as f64;
                println!("| {row} | {} ({percent:.0}%) | {which} |", names.len());
            }
        }
    }
}
