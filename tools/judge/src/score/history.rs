//! All the runs of a problem, and the best score that each input has ever had.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::Comparison;
use super::store::{self, CaseRecord, StoredRun};
use super::value::Score;
use crate::project::Best;

pub struct History {
    pub home: PathBuf,
    pub best: Best,
    /// By rising number.
    pub runs: Vec<StoredRun>,
    /// By the input's fingerprint.
    records: HashMap<String, Score>,
}

pub struct Summary {
    pub total: Score,
    pub mean_relative: f64,
    pub failed: usize,
}

impl History {
    /// With no `best`, that of the latest run holds. Also returns why any run cannot be read.
    pub fn read(home: &Path, best: Option<Best>) -> (History, Vec<anyhow::Error>) {
        let (mut runs, mut errors) = (Vec::new(), Vec::new());
        for number in store::numbers(home) {
            match StoredRun::read(home, number) {
                Ok(run) => runs.extend(run),
                Err(error) => errors.push(error.context(format!("run {number} is left out"))),
            }
        }
        let best = best.or(runs.last().map(|run| run.about.best)).unwrap_or_default();
        let mut history =
            History { home: home.to_owned(), best, runs: Vec::new(), records: HashMap::new() };
        runs.into_iter().for_each(|run| history.add(run));
        (history, errors)
    }

    pub fn add(&mut self, run: StoredRun) {
        for case in &run.cases {
            let Some(score) = self.score(case) else { continue };
            let record = self.records.entry(case.input.clone()).or_insert(score);
            if score.beats(*record, self.best) {
                *record = score;
            }
        }
        self.runs.push(run);
    }

    /// A run that was made with the wrong `best` may have taken a 0 for a score.
    fn score(&self, case: &CaseRecord) -> Option<Score> {
        case.score.filter(|score| self.best == Best::Max || score.as_f64() > 0.0)
    }

    pub fn run(&self, number: u32) -> Option<&StoredRun> {
        self.runs.iter().find(|run| run.number == number)
    }

    /// The latest finished run before `run` or, if there is none, the latest with any case.
    pub fn before(&self, run: &StoredRun) -> Option<&StoredRun> {
        let earlier = self.runs.iter().filter(|it| it.number < run.number && !it.cases.is_empty());
        earlier.max_by_key(|it| (it.about.finished, it.number))
    }

    /// From 0 to 1. A case that failed has 0.
    pub fn relative(&self, case: &CaseRecord) -> f64 {
        self.score(case)
            .map_or(0.0, |score| score.relative_to(self.records[&case.input], self.best))
    }

    pub fn summary(&self, run: &StoredRun) -> Summary {
        let relative: f64 = run.cases.iter().map(|case| self.relative(case)).sum();
        Summary {
            total: Score::total(run.cases.iter().filter_map(|case| case.score)),
            mean_relative: if run.cases.is_empty() {
                0.0
            } else {
                relative / run.cases.len() as f64
            },
            failed: run.cases.iter().filter(|case| case.score.is_none()).count(),
        }
    }

    /// The relative score of each different input of `run`.
    pub fn relatives<'a>(&self, run: &'a StoredRun) -> BTreeMap<&'a str, f64> {
        run.cases.iter().map(|case| (case.input.as_str(), self.relative(case))).collect()
    }

    /// Nothing if the two have no input in common.
    pub fn compare(&self, run: &StoredRun, other: &StoredRun) -> Option<Comparison> {
        let others = self.relatives(other);
        let differences = self
            .relatives(run)
            .into_iter()
            .filter_map(|(input, own)| Some(own - others.get(input)?));
        Comparison::of(&Vec::from_iter(differences), other.number)
    }

    pub fn drop_bulk_of_old_runs(&self) {
        store::drop_bulk_of_old_runs(&self.home, &self.runs);
    }
}
