//! The tests that every problem with a kit can have.

use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::*;

use crate::serve::{LARGE_SEED, as_file, complaint, runner, with_deep_stack};
use crate::{Kit, MAX_SIZE, Rng};

const CASES: usize = 256;

/// The same few hundred small inputs, on every run.
pub fn small_inputs<K: Kit>() -> impl Iterator<Item = K> {
    let mut runner = runner(1);
    (0..CASES).map(move |index| {
        K::small(1 + index % MAX_SIZE).new_tree(&mut runner).expect("an input is drawn").current()
    })
}

/// What a program made of one input.
#[derive(Debug)]
pub struct Reply {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Reply {
    /// Runs `program` on `input`.
    pub fn of(program: &str, input: impl AsRef<[u8]>) -> Reply {
        let mut command = Command::new(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().expect("it starts");
        // It may refuse the input without reading it all.
        let _ = child.stdin.take().expect("it is piped").write_all(input.as_ref());
        let output = child.wait_with_output().expect("it ends");
        let text = |bytes| String::from_utf8(bytes).expect("it prints text");
        Reply {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Whether it succeeded, and printed `answer` and nothing else.
    pub fn is(&self, answer: &str) -> bool {
        self.status == Some(0) && self.stdout == as_file(&answer) && self.stderr.is_empty()
    }

    /// Whether it gave `answer`, and one line of warning with these `words`.
    pub fn warns(&self, answer: &str, words: &str) -> bool {
        self.status == Some(0) && self.stdout == as_file(&answer) && self.says(words)
    }

    /// Whether it failed with no answer, and one line with these `words`.
    pub fn refuses(&self, words: &str) -> bool {
        self.status == Some(1) && self.stdout.is_empty() && self.says(words)
    }

    fn says(&self, words: &str) -> bool {
        self.stderr.lines().count() == 1 && self.stderr.contains(words)
    }
}

/// Asserts that `program` prints the brute force's answer, and nothing else, on [`small_inputs`].
pub fn assert_solution_agrees<K: Kit>(program: &str) {
    for input in small_inputs::<K>() {
        let (reply, answer) = (Reply::of(program, as_file(&input)), input.brute_force());
        assert!(reply.is(&answer), "expected {answer}, but got {reply:?} on this input:\n{input}");
    }
}

/// Asserts that `program` answers an input however it is spaced, and refuses a damaged one.
pub fn assert_input_is_checked<K: Kit>(program: &str) {
    for input in small_inputs::<K>().take(MAX_SIZE) {
        let (clean, answer) = (as_file(&input), input.brute_force());
        let check = |text: &[u8], is_right: &dyn Fn(&Reply) -> bool| {
            let reply = Reply::of(program, text);
            assert!(is_right(&reply), "{reply:?} on \"{}\"", text.escape_ascii());
        };
        let spellings = [
            format!("\u{feff}{}", clean.replace('\n', " \r\n\r\n")),
            clean.trim_end().replace('\n', "\t"),
            clean.replace(' ', "\u{a0}"),
        ];
        spellings.iter().for_each(|text| check(text.as_bytes(), &|reply| reply.is(&answer)));
        check(format!("{clean} 7").as_bytes(), &|reply| reply.warns(&answer, "warning"));

        let start = clean.trim_end().trim_end_matches(|symbol: char| !symbol.is_whitespace());
        for last in [&b""[..], b"1x", b"1.0", b"99999999999999999999", b"\xff"] {
            check(&[start.as_bytes(), last].concat(), &|reply| reply.refuses("expected"));
        }
    }
}

/// Asserts that all generated inputs are legal, and that the reference agrees with the brute force.
pub fn assert_kit_is_sound<K: Kit>() {
    with_deep_stack(|| {
        for input in small_inputs::<K>() {
            assert_eq!(complaint::<K>(&as_file(&input)), None, "on this input:\n{input}");
            assert_eq!(input.reference(), input.brute_force(), "on this input:\n{input}");
        }
        for (name, input) in K::large(&mut Rng::with_seed(LARGE_SEED)) {
            assert_eq!(complaint::<K>(&as_file(&input)), None, "on the input {name}");
        }
    });
}
