//! `cp-judge new`: a problem from the template.

use anyhow::{Result, ensure};
use cp_bundle::Workspace;

use crate::import::{Details, Scaffold};
use crate::text;

pub fn run(name: &str, with_kit: bool) -> Result<()> {
    let workspace = Workspace::open(None)?;
    let scaffold = Scaffold::new(&workspace, name)?;
    if scaffold.exists() {
        ensure!(with_kit, "{} exists already, and is left alone", text::path(&scaffold.folder));
    } else {
        scaffold.create(&Details::default())?;
        println!("{}", text::path(&scaffold.folder.join("src/main.rs")));
        eprintln!("put samples in {}, as NAME.in and NAME.out", text::path(&scaffold.samples));
    }
    if with_kit {
        scaffold.add_kit()?.iter().for_each(|file| println!("{}", text::path(file)));
    }
    Ok(())
}
