//! Where the inputs of a search come from.

use std::path::Path;

use crate::search::Source;

use anstream::println;
use anyhow::{Context, Result, anyhow, bail, ensure};

use super::Options;
use crate::judging::report::print_details;
use crate::project::kit::Kit;
use crate::project::{Clues, Helper, Member};
use crate::run::program::Program;
use crate::subject::cases::ShapeFile;
use crate::support::text;
use crate::verdict::problem::Problem;
use cp_shape::{Reach, guess};

const SHOWN_LINES: usize = 10;

/// The first that there is of `--gen`, `--shape`, the kit, the generator and the shape.
pub fn find(options: &Options, member: Option<&Member>) -> Result<Option<Source>> {
    let own_shape = member.map(Member::shape_path).filter(|path| path.exists());
    let shape = || {
        options.shape.as_ref().or(own_shape.as_ref()).map(|path| ShapeFile::read(path)).transpose()
    };
    let with_generator = |program| {
        anyhow::Ok(Some(Source::Generator(program, shape()?.filter(|file| !file.shape.is_empty()))))
    };
    if let Some(program) = &options.generator {
        return with_generator(program.clone());
    }
    if options.shape.is_none() {
        let member = member.context("name the problem to stress, or run this in its folder")?;
        if member.kit().is_some() {
            ensure!(
                options.brute.is_none() && !options.no_brute,
                "the kit of {} has its own brute force; add --gen or --shape to search without the kit",
                member.name()
            );
            return Ok(Some(Source::Kit(Box::new(Kit::required(member)?))));
        }
        if let Some(path) = member.helper(Helper::Generator) {
            return with_generator(Program::at(&path));
        }
    }
    let Some(file) = shape()? else { return Ok(None) };
    ensure!(!file.shape.is_empty(), "{} holds no shape yet: fill it in", text::path(&file.path));
    Ok(Some(Source::Shape(file)))
}

/// Writes the problem's shape from its samples and its solution, and shows it.
pub fn guess(member: &Member, problem: &Problem) -> Result<Source> {
    let (clues, path) = (Clues::of(Some(member), problem)?, member.shape_path());
    match clues.guess(None) {
        Ok(text) => member.write_shape(&text)?,
        Err(why) => {
            member.write_shape(&guess::to_fill_in(
                &why.to_string(),
                clues.samples.first().map(String::as_str),
            ))?;
            bail!(
                "no shape could be guessed: {why}\nfill in {}, and run this again",
                text::path(&path)
            );
        }
    };
    show_guess(&path).map(Source::Shape)
}

fn show_guess(path: &Path) -> Result<ShapeFile> {
    let file = ShapeFile::read(path)?;
    println!("guessed a shape from the samples:");
    file.numbered_lines().iter().for_each(|line| println!("{line}"));
    let example = file.shape.draw_small(0, Reach { size: 4, magnitude: 0, tests: 0 });
    println!("  it draws inputs such as:");
    print_details(&text::head(
        &example.map_err(|error| anyhow!(file.locate(&error)))?,
        SHOWN_LINES,
    ));
    Ok(file)
}

/// Searching by a shape that is wrong about the very layout would only find nonsense.
pub fn ensure_it_reads_a_sample(file: &ShapeFile, problem: &Problem) -> Result<()> {
    let samples = problem.cases.sample_inputs();
    let reads_one = samples.iter().any(|sample| file.shape.has_layout_of(sample));
    match samples.first().map(|sample| file.facts.check(sample)) {
        Some(Err(error)) if !reads_one => {
            bail!("the shape reads none of the samples: {}", file.locate(&error))
        }
        _ => Ok(()),
    }
}

/// False if there is a `shape`, and it reads none of the problem's samples.
pub fn may_be_about(member: &Member, shape: Option<&Path>) -> bool {
    let both = shape.and_then(|path| ShapeFile::read(path).ok()).zip(member.problem(None).ok());
    both.is_none_or(|(file, problem)| ensure_it_reads_a_sample(&file, &problem).is_ok())
}
