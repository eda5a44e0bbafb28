//! `cp-judge new`: a problem from a template.

use anyhow::{Result, ensure};

use crate::import::{Details, Scaffold};
use crate::{project, text};

pub fn run(name: &str, template: Option<&str>, with_kit: bool) -> Result<()> {
    let workspace = project::open()?;
    let scaffold = Scaffold::new(&workspace, name)?;
    // Nothing is made unless all of it can be.
    let kit = with_kit.then(|| scaffold.kit()).transpose()?;
    if scaffold.exists() {
        ensure!(with_kit, "{} exists already, and is left alone", text::path(&scaffold.folder));
    } else {
        scaffold.create(template, &Details::from_name(name))?;
        println!("{}", text::path(&scaffold.source()));
        eprintln!("put samples in {}, as NAME.in and NAME.out", text::path(&scaffold.samples));
    }
    if let Some(kit) = kit {
        scaffold.add_kit(kit)?.iter().for_each(|file| println!("{}", text::path(file)));
    }
    Ok(())
}
