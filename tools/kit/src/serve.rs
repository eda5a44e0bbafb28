//! The program that a kit becomes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, stdin, stdout};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::protocol::{Case, Drawn, Request, Step, receive, send};
use crate::{Kit, Reader, Rng};

/// Large inputs are the same on every run, so they need not be committed.
pub(crate) const LARGE_SEED: u64 = 1;

/// Runs the kit, as its `main`. Besides serving `cp-judge`, it can be run by hand:
///
/// | Arguments | What it does |
/// |---|---|
/// | `brute-force`, `reference`, `wrong NAME` | answers the input on standard input |
/// | `wrong` | lists the wrong solutions with their verdicts |
/// | `large NAME` | prints that input |
pub fn run<K: Kit>() {
    if let Err(error) = with_deep_stack(command::<K>) {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

/// Textbook methods recurse once for each cell of a path.
pub(crate) fn with_deep_stack<T: Send + 'static>(job: fn() -> T) -> T {
    let thread =
        std::thread::Builder::new().stack_size(512 << 20).spawn(job).expect("a thread starts");
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn command<K: Kit>() -> Result<(), String> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let solve = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["serve"] => return serve::<K>().map_err(|error| error.to_string()),
        ["brute-force"] => K::brute_force,
        ["reference"] => K::reference,
        ["wrong", name] => {
            K::WRONG.iter().find(|wrong| wrong.name == name).ok_or("no such wrong solution")?.solve
        }
        ["wrong"] => {
            K::WRONG.iter().for_each(|wrong| println!("{} {}", wrong.name, wrong.verdict));
            return Ok(());
        }
        ["large", name] => {
            let large = K::large(&mut Rng::with_seed(LARGE_SEED));
            let (_, input) =
                large.iter().find(|(known, _)| *known == name).ok_or("no such input")?;
            print!("{}", as_file(input));
            return Ok(());
        }
        _ => {
            return Err(
                "expected `brute-force`, `reference`, `wrong [NAME]` or `large NAME`".to_owned()
            );
        }
    };
    let text = io::read_to_string(stdin()).map_err(|error| error.to_string())?;
    print!("{}", as_file(&solve(&Reader::parse(&text)?.0)));
    Ok(())
}

/// With exactly one final newline.
pub(crate) fn as_file(content: &impl ToString) -> String {
    content.to_string().trim_end().to_owned() + "\n"
}

/// Why `text` is not a legal input, if it is not.
pub(crate) fn complaint<K: Kit>(text: &str) -> Option<String> {
    Reader::parse::<K>(text).map_or_else(Some, |(_, violation)| violation)
}

fn serve<K: Kit>() -> io::Result<()> {
    let answered = |(name, input): (&str, K)| Case {
        name: name.to_owned(),
        input: as_file(&input),
        expected: as_file(&input.reference()),
    };
    // The judge closes the stream when it is done.
    while let Ok(request) = receive(stdin().lock()) {
        let rng = &mut Rng::with_seed(LARGE_SEED);
        match request {
            Request::Large => {
                send(stdout(), &Vec::from_iter(K::large(rng).into_iter().map(answered)))?
            }
            Request::Tenfold => send(stdout(), &K::tenfold(rng).map(answered))?,
            Request::Validate(text) => send(stdout(), &complaint::<K>(&text))?,
            Request::Draw(text) => {
                let drawn: Drawn = Reader::parse::<K>(&text).map(|(input, _)| input.pictures());
                send(stdout(), &drawn)?;
            }
            Request::Trial { seed, size } => {
                trial::<K>(seed, size)?;
                send(stdout(), &Step::Done)?;
            }
        }
    }
    Ok(())
}

pub(crate) fn runner(seed: u64) -> TestRunner {
    let config = Config {
        rng_seed: RngSeed::Fixed(seed),
        max_shrink_iters: 100_000,
        failure_persistence: None,
        ..Config::default()
    };
    TestRunner::new(config)
}

/// Draws one input for the judge to try. If it fails, proptest shrinks it, with the judge as its test.
fn trial<K: Kit>(seed: u64, size: usize) -> io::Result<()> {
    let mut runner = runner(seed);
    let tree = K::small(size)
        .new_tree(&mut runner)
        .map_err(|reason| io::Error::other(reason.to_string()))?;
    if let Some(complaint) = complaint::<K>(&as_file(&tree.current())) {
        return Err(io::Error::other(format!(
            "the kit's generator made an illegal input: {complaint}"
        )));
    }
    // Many simpler values print as the same text, and each try costs a process.
    let tried = RefCell::new(HashMap::new());
    let _minimal = runner.run_one(tree, |value| {
        let passed = *tried
            .borrow_mut()
            .entry(as_file(&value))
            .or_insert_with_key(|input| complaint::<K>(input).is_some() || ask(input, &value));
        if passed { Ok(()) } else { Err(TestCaseError::fail("the judge rejects it")) }
    });
    Ok(())
}

/// Exits on any trouble, which proptest would take for a failure of the solution.
fn ask<K: Kit>(input: &str, value: &K) -> bool {
    let Ok(answer) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| value.brute_force()))
    else {
        eprintln!("error: the brute force panics on this input:\n{input}");
        std::process::exit(1);
    };
    let case = Case { name: String::new(), input: input.to_owned(), expected: as_file(&answer) };
    send(stdout(), &Step::Try(case))
        .and_then(|()| receive(stdin().lock()))
        .unwrap_or_else(|_| std::process::exit(1))
}
