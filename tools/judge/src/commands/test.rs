//! `cp-judge test`: a verdict for every case.

use std::path::PathBuf;
use std::time::Duration;

use anstream::println;
use anyhow::{Result, ensure};
use cp_bundle::Workspace;

use super::watch;
use crate::cases::{self, Case};
use crate::kit::Kit;
use crate::program::Program;
use crate::project::Member;
use crate::project::build;
use crate::verdict::{Outcome, Verdict, judge};
use crate::{progress, text};

#[derive(clap::Args)]
pub struct Options {
    /// The problems to judge [default: all]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Run the cases in this folder, in place of the problem's own
    #[arg(long, value_name = "DIR")]
    pub cases: Option<PathBuf>,
    /// Compile as this judge does [default: the problem's]
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// Judge this program instead, such as "python3 mine.py"
    #[arg(long, value_name = "CMD")]
    pub run: Option<Program>,
    /// Print a JSON object for each case
    #[arg(long)]
    json: bool,
    /// Judge again whenever a file is saved
    #[arg(long)]
    watch: bool,
}

pub fn run(options: &Options) -> Result<bool> {
    let workspace = Workspace::open(None)?;
    if options.watch {
        match watch::forever(&workspace, options, || judge_all(&Workspace::open(None)?, options))? {}
    }
    judge_all(&workspace, options)
}

fn judge_all(workspace: &Workspace, options: &Options) -> Result<bool> {
    let mut report = Report { json: options.json, passed: 0, failed: 0 };
    for problem in Member::select(workspace, &options.problems)? {
        // One broken problem must not hide the verdicts of the rest.
        if let Err(error) = judge_problem(&problem, options, &mut report) {
            eprintln!("error: {}: {error:#}", problem.name());
            report.failed += 1;
        }
    }
    if !options.json {
        println!("{} passed, {} failed", report.passed, report.failed);
    }
    Ok(report.failed == 0)
}

fn judge_problem(problem: &Member, options: &Options, report: &mut Report) -> Result<()> {
    let note = |words: &str| eprintln!("note: {}: {}", problem.name(), text::visible(words));
    problem.settings.note.as_deref().map(note);
    let data = problem.data(options.judge.as_deref());
    let folder = options.cases.clone().unwrap_or(data.cases.clone());
    let mut cases = cases::load(&folder)?;
    ensure!(
        !cases.is_empty(),
        "there are no samples: put NAME.in and NAME.out in {}",
        text::path(&folder)
    );

    let judge_name = options.judge.as_deref();
    let program = match &options.run {
        Some(program) => program.clone(),
        None => {
            problem.workspace.judge(judge_name, problem.package)?;
            match build::solution(problem, judge_name) {
                Ok(program) => program,
                Err(error) => {
                    report.row(&data, "compile", &compile_error(&error));
                    return Ok(());
                }
            }
        }
    };
    match Kit::of(problem)? {
        Some(mut kit) => {
            for case in &cases {
                if let Some(complaint) = kit.validate(&case.input)? {
                    note(&format!(
                        "{} is outside the statement's bounds ({complaint}), and is run anyway",
                        case.name
                    ));
                }
            }
            if options.cases.is_none() {
                cases.extend(
                    kit.large()?
                        .into_iter()
                        .map(|case| Case { name: format!("large/{}", case.name), ..case }),
                );
            }
        }
        None => note("it has no test kit, so it is judged on its samples alone"),
    }

    for case in &cases {
        let progress = progress::spinner(&format!("running {}", text::visible(&case.name)));
        let outcome = judge(&data, &program, case, data.limits)?;
        drop(progress);
        report.row(&data, &case.name, &outcome);
    }
    Ok(())
}

fn compile_error(error: &anyhow::Error) -> Outcome {
    let details = format!("{error:#}").lines().map(text::visible).collect();
    Outcome {
        verdict: Verdict::CompileError,
        time: Duration::ZERO,
        peak_kib: 0,
        details,
        output: String::new(),
    }
}

struct Report {
    json: bool,
    passed: usize,
    failed: usize,
}

impl Report {
    fn row(&mut self, problem: &crate::problem::Problem, case: &str, outcome: &Outcome) {
        let Outcome { verdict, time, peak_kib, details, .. } = outcome;
        *if *verdict == Verdict::Accepted { &mut self.passed } else { &mut self.failed } += 1;
        if self.json {
            let row = serde_json::json!({
                "problem": problem.name,
                "case": case,
                "verdict": verdict.code(),
                "time_ms": time.as_millis() as u64,
                "memory_kib": peak_kib,
                "details": details.join("\n"),
            });
            return println!("{row}");
        }
        let (name, case, mib) = (&problem.name, text::visible(case), *peak_kib as f64 / 1024.0);
        println!("{name:10} {case:32} {verdict:3} {:5} ms {mib:7.1} MiB", time.as_millis());
        details.iter().for_each(|line| println!("    {line}"));
    }
}
