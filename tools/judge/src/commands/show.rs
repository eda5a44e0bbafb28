//! `cp-judge show`: an input, with an optimal answer drawn on it.

use std::path::Path;

use anstream::println;
use anyhow::{Context, Result, ensure};
use cp_bundle::Workspace;

use crate::kit::{Kit, draw};
use crate::project::Member;
use crate::{cases, text};

pub fn run(name: &str, file: Option<&Path>, svg: Option<&Path>) -> Result<()> {
    let workspace = Workspace::open(None)?;
    let problem = Member::named(&workspace, name)?;
    let (source, input) = match file {
        Some(path) if path == "-" => {
            ("standard input".to_owned(), std::io::read_to_string(std::io::stdin())?)
        }
        Some(path) => (text::path(path), cases::read(path)?),
        None => {
            let first = cases::load(&problem.samples_folder())?.into_iter().next();
            first
                .map(|case| (text::visible(&case.name), case.input))
                .context("there are no samples, so name a file")?
        }
    };
    let mut kit = Kit::required(&problem)?;
    let pictures = kit.draw(&input).with_context(|| format!("cannot draw {source}"))?;
    ensure!(!pictures.is_empty(), "the kit of {name} draws nothing; implement `Kit::pictures`");
    if let Some(complaint) = kit.validate(&input)? {
        eprintln!("note: {source} is outside the statement's bounds ({complaint})");
    }

    if let Some(path) = svg {
        let is_ours = || {
            cases::read(path).is_ok_and(|old| old.is_empty() || old.starts_with(draw::SVG_START))
        };
        ensure!(
            !path.exists() || path.is_file() && is_ours(),
            "{} is not a picture of ours, so it is left alone",
            text::path(path)
        );
        return cases::replace(path, &draw::svg(&pictures)?);
    }
    let drawn: Vec<String> = pictures.iter().map(draw::terminal).collect::<Result<_>>()?;
    println!("{}", drawn.join("\n\n"));
    Ok(())
}
