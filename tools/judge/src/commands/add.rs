//! `cp-judge add`: a case of the user's own, from standard input.

use std::io::{self, IsTerminal, Read};

use anyhow::{Context, Result, ensure};

use crate::project::{self, Member};
use crate::round::keyboard::{self, Text};
use crate::subject::cases::{self, Case};
use crate::support::text;

pub const HOW_TO_TYPE: &str = "paste the input, then a line --- and the answer, if you know it.\n\
    An empty line after that ends it, and so does Ctrl-D. Esc cancels.";

pub fn run(name: Option<&str>) -> Result<()> {
    let workspace = project::open()?;
    let member = Member::meant(&workspace, name)?;
    if io::stdin().is_terminal() {
        eprintln!("{HOW_TO_TYPE}");
        return save(
            &member,
            &keyboard::read_at_a_terminal(Text::Case)?.context("no case was added")?,
        );
    }
    let mut bytes = Vec::new();
    io::stdin().take(cases::MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    save(&member, &cases::decode(&bytes).context("cannot read the case")?)
}

pub fn save(member: &Member, text: &str) -> Result<()> {
    let case = Case::from_typed(text);
    ensure!(
        !case.input.is_empty() || case.expected.is_some(),
        "the case is empty, so it is not added"
    );
    let store = member.problem(None)?.cases;
    if let Some(twin) = store.twin_of(&case) {
        println!("{} has this case already, as {}", member.name(), text::visible(twin.name()));
        return Ok(());
    }
    let answer = if case.expected.is_some() { "its answer" } else { "no answer" };
    println!("added {}, with {answer}", text::path(&store.save("mine", &case)?));
    Ok(())
}
