//! `cp-judge shape`: a shape from the samples, the solution and a pasted statement.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use cp_shape::Shape;
use cp_shape::guess::{MOST_STATEMENT_BYTES, Reader};

use crate::project::import::{helpers, start};
use crate::project::{self, Clues, Member};
use crate::round::keyboard::{self, Text};
use crate::subject::cases::{self, Store};
use crate::support::text;
use crate::verdict::problem::Problem;

#[derive(clap::Args)]
pub struct Options {
    /// A package, PACKAGE/BINARY, a binary, a source file or a folder [default: this folder's]
    problem: Option<String>,
    /// Take the bounds from this copy of the statement, or from standard input with `-`
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// Learn from the cases in this folder. With no PROBLEM, the shape is only printed
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Print Rust code that reads such an input, and write nothing unless there is a --statement
    #[arg(long)]
    rust: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let stands_alone = options.problem.is_none() && options.cases.is_some();
    let workspace = (!stands_alone).then(project::open).transpose()?;
    let member =
        workspace.as_ref().map(|it| Member::meant(it, options.problem.as_deref())).transpose()?;
    let mut problem = member.map_or(Ok(Problem::unnamed()), |member| member.problem(None))?;
    if let Some(folder) = &options.cases {
        problem.cases = Store::in_folder(folder);
    }
    problem.cases.find()?;
    let clues = Clues::of(member.as_ref(), &problem)?;
    let statement = options.statement.as_deref().map(read_statement).transpose()?;
    let known =
        member.filter(|_| options.rust && statement.is_none()).and_then(|it| it.best_shape(&clues));
    let shape = match known {
        Some(shape) => shape,
        None => work_out(member.as_ref(), &clues, statement.as_deref())?,
    };
    if options.rust {
        let reader = member.map_or(Reader::Closure, |member| member.reader());
        print!("{}", helpers::reading_program(clues.code(&shape, reader), reader));
    } else {
        print!("{}", shape.text());
    }
    Ok(())
}

/// Guesses the shape and, if it is a problem's, writes it.
pub fn work_out(member: Option<&Member>, clues: &Clues, statement: Option<&str>) -> Result<Shape> {
    let text = clues.guess(statement).context("no shape is written")?;
    if let Some(member) = member {
        let kept = member.write_shape(&text)?;
        kept.iter()
            .for_each(|kept| eprintln!("note: your own shape is kept as {}", text::path(kept)));
        eprintln!("wrote {}", text::path(&member.shape_path()));
    }
    let shape = Shape::parse(&text).map_err(|error| anyhow!("{error}"))?;
    if let Some((member, statement)) = member.zip(statement) {
        member.take_answers_from(statement)?.iter().for_each(|line| eprintln!("{line}"));
        if start::is_untouched(member) && start::again(member, None, Some(&shape))? {
            eprintln!(
                "{} now reads the input by the statement's names",
                text::path(member.source())
            );
        }
    }
    if let Some(place) = shape.first_open_bound().filter(|_| statement.is_some()) {
        eprintln!(
            "note: a bound on line {} could not be read; fill it in, and the largest inputs run too",
            place.line
        );
    }
    Ok(shape)
}

fn read_statement(path: &Path) -> Result<String> {
    if path != "-" {
        return cases::read(path);
    }
    if io::stdin().is_terminal() {
        eprintln!("paste the statement. Ctrl-D or a line --- ends it, and Esc cancels.");
        return keyboard::read_at_a_terminal(Text::Statement)?
            .context("the shape is left as it was");
    }
    let mut bytes = Vec::new();
    io::stdin().take(MOST_STATEMENT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    anyhow::ensure!(
        bytes.len() <= MOST_STATEMENT_BYTES,
        "the statement is over {} MiB",
        MOST_STATEMENT_BYTES >> 20
    );
    cases::decode(&bytes).context("cannot read the statement")
}
