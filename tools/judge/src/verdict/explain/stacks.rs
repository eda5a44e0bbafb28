//! Running a solution under the sampler, and turning the addresses that it writes into places.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use addr2line::Loader;

use super::Trial;
use crate::run::Limits;
use crate::run::arena::Arena;
use crate::subject::solution::Solution;
use crate::support::bundler::Place;

const SAMPLER: &str = include_str!("../../../injected/sampler.rs");
const LIBRARY: &str = "cp-judge-sampler.so";
const FOLDERS: &str = "LD_LIBRARY_PATH";
const RECORDS: &str = "stacks";

/// A call in progress. One that was inlined counts too.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Its whole path, as in `alloc::vec::Vec<T,A>::remove`.
    pub function: String,
    /// Without a place, it is in std, or the compiler has lost its line.
    pub place: Option<Place>,
}

/// From the innermost frame outwards. The outer part of a deep one is missing.
pub type Stack = Vec<Frame>;

#[derive(Default)]
pub struct Samples {
    /// One for every few milliseconds of processor time.
    pub ticks: Vec<Stack>,
    pub at_abort: Option<Stack>,
}

/// Runs the case again. An error says why that cannot be sampled, unless it is no surprise.
pub fn sample(trial: &Trial, limits: Limits) -> Result<Samples, Option<&'static str>> {
    if !cfg!(all(target_os = "linux", target_pointer_width = "64")) {
        return Err(trial.solution.bundle().map(|_| "that needs 64-bit Linux"));
    }
    let program = trial.solution.with_lines().ok_or(None)?;
    let mut arena = Arena::new().map_err(|_| None)?;
    let folder = build_sampler(&arena).ok_or("the sampler needs a rustc of 1.82 or later")?;
    // `LD_PRELOAD` takes a space for the end of a path, and the list of folders only a colon.
    let known = std::env::var_os(FOLDERS).filter(|it| !it.is_empty());
    let folders = std::env::join_paths(
        [folder].into_iter().chain(known.iter().flat_map(std::env::split_paths)),
    );
    let folders = folders.map_err(|_| "the temporary folder has a colon in its path")?;
    let records = arena.put(RECORDS, "").map_err(|_| None)?;
    let sampled = program
        .clone()
        .with_variable("LD_PRELOAD", LIBRARY)
        .with_variable(FOLDERS, &folders.to_string_lossy())
        .with_variable("CP_JUDGE_STACKS", &records.to_string_lossy());
    trial.run(&mut arena, &sampled, trial.case, limits).ok_or(None)?;

    let symbols = Loader::new(Path::new(program.name())).map_err(|_| None)?;
    let mut known = HashMap::new();
    let mut samples = Samples::default();
    for (is_abort, addresses) in parse(&arena.take(RECORDS).unwrap_or_default()) {
        let mut stack = Stack::new();
        for address in addresses {
            let frames = known.entry(address);
            stack.extend_from_slice(
                frames.or_insert_with(|| frames_at(address, &symbols, trial.solution)),
            );
        }
        if is_abort { samples.at_abort = Some(stack) } else { samples.ticks.push(stack) }
    }
    Ok(samples)
}

/// Returns its folder. The workspace may pin a Rust that is too old for it, so it is built outside.
/// But rustup may have no default there, and then the workspace's is tried.
fn build_sampler(arena: &Arena) -> Option<PathBuf> {
    let source = arena.put("sampler.rs", SAMPLER).ok()?;
    let builds_in = |folder: &Path| {
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2021", "--crate-type=cdylib", "-O", "-Cstrip=symbols"]);
        rustc.current_dir(folder).arg(&source).arg("-o").arg(arena.place(LIBRARY));
        rustc.output().is_ok_and(|built| built.status.success())
    };
    let folder = source.parent()?;
    (builds_in(folder) || builds_in(Path::new("."))).then(|| folder.to_owned())
}

/// Whether each record is of an abort, and its addresses. The sampler's source has the format.
fn parse(bytes: &[u8]) -> Vec<(bool, Vec<u64>)> {
    let mut numbers = bytes.as_chunks().0.iter().map(|number| u64::from_ne_bytes(*number));
    let mut records = Vec::new();
    while let (Some(kind), Some(frames)) = (numbers.next(), numbers.next()) {
        records.push((kind == 1, numbers.by_ref().take(frames as usize).collect()));
    }
    records
}

/// The function that holds `address`, after those that were inlined there. An address in a
/// library of the system has none.
fn frames_at(address: u64, symbols: &Loader, solution: &Solution) -> Vec<Frame> {
    let Ok(mut found) = symbols.find_frames(address) else { return Vec::new() };
    let mut frames = Vec::new();
    while let Ok(Some(frame)) = found.next() {
        let function = frame.function.and_then(|name| Some(name.demangle().ok()?.into_owned()));
        let place = frame.location.and_then(|at| {
            let column = at.column.unwrap_or(1).max(1);
            solution.place_of(at.file?, at.line? as usize, column as usize)
        });
        frames.push(Frame { function: function.unwrap_or_default(), place });
    }
    frames
}

impl Frame {
    /// The name as people say it: `Vec::remove`, or `solve`.
    pub fn short_name(&self) -> String {
        // `<alloc::vec::Vec<T> as core::clone::Clone>::clone` is a method of `Vec`.
        let with_a_trait = self.function.strip_prefix('<').and_then(|rest| {
            let (owner, _) = rest.split_once(" as ").or(rest.rsplit_once(">::"))?;
            Some(format!("{owner}::{}", rest.rsplit_once(">::")?.1))
        });
        let mut depth = 0;
        let mut path = with_a_trait.unwrap_or_else(|| self.function.clone());
        path.retain(|symbol| {
            depth += i32::from(symbol == '<') - i32::from(symbol == '>');
            depth == 0 && symbol != '>'
        });
        let mut steps = path.rsplit("::").filter(|step| !step.is_empty() && !step.starts_with('{'));
        let name = steps.next().unwrap_or_default();
        // The bundle's own crate is called `Main`, and `T` stands for any type.
        let is_a_type =
            |step: &&str| step.starts_with(char::is_uppercase) && step.len() > 1 && *step != "Main";
        match steps.next().filter(is_a_type) {
            Some(owner) => format!("{owner}::{name}"),
            None => name.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_loses_its_modules_and_its_parameters() {
        for (function, short) in [
            ("alloc::vec::Vec<T,A>::remove", "Vec::remove"),
            ("<alloc::vec::Vec<u64>>::remove", "Vec::remove"),
            ("<alloc::vec::Vec<T,A> as core::clone::Clone>::clone", "Vec::clone"),
            ("core::slice::<impl [T]>::contains", "contains"),
            ("Main::main::descend::{{closure}}", "descend"),
            ("Main::solve", "solve"),
        ] {
            assert_eq!(Frame { function: function.to_owned(), place: None }.short_name(), short);
        }
    }
}
