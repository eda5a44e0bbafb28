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

/// Asserts that `program` prints the brute force's answer, and nothing else, on [`small_inputs`].
pub fn assert_solution_agrees<K: Kit>(program: &str) {
    for input in small_inputs::<K>() {
        let mut command = Command::new(program);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("it starts");
        child
            .stdin
            .take()
            .expect("it is piped")
            .write_all(as_file(&input).as_bytes())
            .expect("it reads its input");
        let output = child.wait_with_output().expect("it ends");
        let printed =
            String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        assert_eq!(printed, as_file(&input.brute_force()), "on this input:\n{input}");
        assert!(output.status.success(), "{} on this input:\n{input}", output.status);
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
