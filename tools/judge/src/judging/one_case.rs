//! Finding the one case that is to be run by hand.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::options::meant_by;
use super::shaped::largest_named;
use crate::project::Member;
use crate::project::kit::Kit;
use crate::subject::cases::ShapeFile;
use crate::support::text;
use crate::verdict::problem::Problem;

fn record_of_a_failure(problem: &Problem) -> Option<PathBuf> {
    Some(problem.outputs.as_ref()?.with_file_name("failed-case"))
}

/// It only saves the user some typing, so it may well fail.
pub(super) fn note_failure(problem: &Problem, case: &str) {
    let Some(record) = record_of_a_failure(problem) else { return };
    let _ = fs::create_dir_all(record.with_file_name("")).and_then(|()| fs::write(record, case));
}

/// The name and the input of the case that failed last, or else of the first.
pub fn likeliest_case(member: &Member, problem: &Problem) -> Result<(String, String)> {
    let failed = record_of_a_failure(problem).and_then(|record| fs::read_to_string(record).ok());
    if let Some(found) =
        failed.and_then(|name| Some((name.clone(), input_of(&name, member, problem).ok()?)))
    {
        return Ok(found);
    }
    let stored = problem.cases.find()?.cases;
    let first = stored
        .first()
        .with_context(|| format!("there are no samples: {}", problem.cases.advice()))?;
    Ok((first.name().to_owned(), first.load()?.0.input))
}

/// The input of the case that `test` shows under that name: a stored one, or one that is generated.
pub fn input_of(name: &str, member: &Member, problem: &Problem) -> Result<String> {
    let stored = problem.cases.find()?.cases;
    let names = Vec::from_iter(stored.iter().map(|case| case.name()));
    let meant = meant_by(&name.replace('\\', "/"), &names);
    if let [first, _, ..] = meant[..] {
        bail!("{name:?} is several cases; name one, such as {}", text::visible(first));
    }
    if let Some(case) = stored.iter().find(|case| meant.contains(&case.name())) {
        return Ok(case.load()?.0.input);
    }
    let generated = match name.split_once('/') {
        Some(("largest", _)) => {
            largest_named(name, &ShapeFile::read(&member.shape_path())?, problem)?
        }
        Some(("large", rest)) => {
            let cases = Kit::of(member)?.map(|mut kit| kit.large()).transpose()?;
            cases.into_iter().flatten().find(|case| case.name == rest).map(|case| case.input)
        }
        _ => None,
    };
    match generated {
        Some(input) => Ok(input),
        None => {
            bail!("there is no case {name:?}; the cases are {}", text::around(&names.join(", "), 0))
        }
    }
}
