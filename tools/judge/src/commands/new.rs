//! `cp-judge new`: a problem from a template, and the programs that help to test it.

use anyhow::{Result, ensure};

use crate::project::import::{Details, Scaffold, helpers, start};
use crate::project::{self, Clues, Helper, Member};
use crate::support::text;

#[derive(clap::Args)]
pub struct Options {
    /// Lower-case letters, digits, `-` and `_`
    name: String,
    /// problem, grid, interactive, or a folder in the workspace's templates/. A problem whose code
    /// you have not touched is started again [default: problem]
    #[arg(long, value_name = "NAME")]
    template: Option<String>,
    /// Add a brute force that reads the input already, also to a problem that exists
    #[arg(long)]
    brute: bool,
    /// Add a generator of inputs, also to a problem that exists
    #[arg(long = "gen")]
    generator: bool,
    /// Add a checker and its setting, also to a problem that exists
    #[arg(long)]
    checker: bool,
    /// Add an interactor and its setting, also to a problem that exists
    #[arg(long)]
    interactor: bool,
    /// Add the skeleton of a test kit, also to a problem that exists
    #[arg(long)]
    kit: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let asked = [
        (options.brute, Helper::Brute),
        (options.generator, Helper::Generator),
        (options.checker, Helper::Checker),
        (options.interactor, Helper::Interactor),
    ];
    let wanted = Vec::from_iter(
        asked.into_iter().filter_map(|(is_asked, helper)| is_asked.then_some(helper)),
    );
    let workspace = project::open()?;
    // A helper may be for a problem that is not in `crates/`, such as `abc123/a`.
    let existing = Member::named(&workspace, &options.name).ok().filter(|_| !wanted.is_empty());
    if let Some(member) = &existing {
        wanted.iter().try_for_each(|&helper| helpers::ensure_none(member, helper))?;
    }
    let to_restart = Member::named(&workspace, &options.name).ok().zip(options.template.as_deref());
    if let Some((member, template)) = to_restart {
        let clues = Clues::of(Some(&member), &member.problem(None)?)?;
        start::again(&member, Some(template), member.best_shape(&clues).as_ref())?;
        println!("{}", text::path(member.source()));
    }
    if (existing.is_none() && to_restart.is_none()) || options.kit {
        start_problem(&Scaffold::new(&workspace, &options.name)?, options)?;
    }
    if !wanted.is_empty() {
        let workspace = project::open()?;
        let member = Member::named(&workspace, &options.name)?;
        for helper in wanted {
            println!("{}", text::path(&helpers::add(&member, helper)?));
        }
    }
    Ok(())
}

fn start_problem(scaffold: &Scaffold, options: &Options) -> Result<()> {
    // Nothing is made unless all of it can be.
    let kit = options.kit.then(|| scaffold.kit()).transpose()?;
    if scaffold.exists() {
        ensure!(options.kit, "{} exists already, and is left alone", text::path(&scaffold.folder));
    } else {
        scaffold.create(options.template.as_deref(), &Details::from_name(&options.name), None)?;
        println!("{}", text::path(&scaffold.source()));
        eprintln!("put samples in {}, as NAME.in and NAME.out", text::path(&scaffold.samples));
    }
    if let Some(kit) = kit {
        scaffold.add_kit(kit)?.iter().for_each(|file| println!("{}", text::path(file)));
    }
    Ok(())
}
