//! Starting a brute force, a generator, a checker or an interactor for a problem.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use cp_shape::guess::{Code, Reader};
use toml_edit::{InlineTable, value};

use crate::project::{Clues, Helper, Member};
use crate::subject::cases;
use crate::support::bundler::atomic;
use crate::support::text;

const STILL_TO_DO: &str = r#"todo!("print the answer");"#;
const GENERATOR: &str = include_str!("../../../templates/helpers/gen.rs.in");
const CHECKER: &str = include_str!("../../../templates/helpers/checker.rs.in");
const INTERACTOR: &str = include_str!("../../../templates/helpers/interactor.rs.in");
const BRUTE_HEADER: &str = "\
//! A slow and sure answer, which `cp-judge stress` compares the solution with.
//! Let it panic on an input that the statement forbids, and that input is skipped.
#![allow(unused)]

";
const OWN_READER: [&str; 3] = [
    "let text = std::io::read_to_string(std::io::stdin()).unwrap();",
    "let mut tokens = text.split_ascii_whitespace();",
    r#"let mut next = || tokens.next().expect("the input ends too soon");"#,
];

/// Fails if the problem has that helper already.
pub fn ensure_none(member: &Member, helper: Helper) -> Result<()> {
    let referee = member.problem(None)?.referee;
    let is_set = match helper {
        Helper::Checker => referee.checker.is_some(),
        Helper::Interactor => referee.interactor.is_some(),
        Helper::Brute | Helper::Generator => false,
    };
    ensure!(!is_set, "{} has its {} already, which is left alone", member.name(), helper.role());
    match member.helper(helper) {
        Some(path) => bail!("{} exists already, and is left alone", text::path(&path)),
        None => Ok(()),
    }
}

/// Whether the problem has a brute force that is more than what [`add`] started it with.
pub fn has_written_brute(member: &Member) -> bool {
    let source = member.helper(Helper::Brute).map(|path| cases::read(&path).unwrap_or_default());
    source.is_some_and(|source| !source.contains(STILL_TO_DO))
}

/// Returns the new file.
pub fn add(member: &Member, helper: Helper) -> Result<PathBuf> {
    let clues = Clues::of(Some(member), &member.problem(None)?)?;
    let code =
        |reader| member.best_shape(&clues).map(|it| clues.code(&it, reader)).unwrap_or_default();
    let text = match helper {
        Helper::Generator => GENERATOR.to_owned(),
        Helper::Brute => {
            BRUTE_HEADER.to_owned() + &reading_program(code(member.reader()), member.reader())
        }
        Helper::Checker => CHECKER.replace(
            "{{body}}\n",
            &body(
                code(Reader::Closure),
                r#"todo!("read the output, and assert that it is right");"#,
            ),
        ),
        Helper::Interactor => INTERACTOR.replace(
            "{{body}}\n",
            &body(code(Reader::Closure), r#"todo!("talk to the solution");"#),
        ),
    };
    let path = member.helper_paths(helper).remove(0);
    fs::create_dir_all(path.with_file_name(""))?;
    atomic::create(&path, text)?;
    let program = format!("examples/{}", path.file_name().unwrap_or_default().display());
    match helper {
        Helper::Checker => {
            member.set("compare", value(InlineTable::from_iter([("checker", program)])))?
        }
        Helper::Interactor => member.set("interactor", value(program))?,
        Helper::Brute | Helper::Generator => {}
    }
    Ok(path)
}

/// A program that reads the whole input, and has yet to answer it.
pub fn reading_program(code: Code, reader: Reader) -> String {
    let imports = match reader {
        Reader::Proconio => "use proconio::input;\nuse proconio::marker::*;\n\n",
        Reader::Closure => "",
    };
    format!("{imports}fn main() {{\n{}}}\n", indented(reading_lines(code, reader, STILL_TO_DO)))
}

/// The lines that read standard input, and do `last` after each test.
pub(super) fn reading_lines(code: Code, reader: Reader, last: &str) -> Vec<String> {
    let start = OWN_READER.into_iter().filter(|_| reader == Reader::Closure).map(str::to_owned);
    start.chain(with_last(code, last)).collect()
}

fn with_last(Code { mut lines, has_tests }: Code, last: &str) -> Vec<String> {
    if has_tests {
        lines.extend([format!("    {last}"), "}".to_owned()]);
    } else {
        lines.push(last.to_owned());
    }
    lines
}

/// The lines of a `main` that has its own `next`.
fn body(code: Code, last: &str) -> String {
    indented(with_last(code, last))
}

fn indented(lines: Vec<String>) -> String {
    lines.iter().map(|line| format!("    {line}\n")).collect()
}
