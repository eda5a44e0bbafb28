//! Runs every example on the input in its header, and on spoilt copies of it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// The exit status, standard output and standard error.
fn run(example: &str, input: &str) -> (i32, String, String) {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--package", "cp-grid", "--example", example]);
    let mut child =
        cargo.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn every_example_prints_what_its_header_says_and_is_no_longer_than_its_plain_twin() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    let mut twins = 0;
    for path in paths {
        let source = fs::read_to_string(&path).unwrap().replace("//! ", "");
        let blocks: Vec<_> = source
            .split("```text\n")
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap())
            .collect();
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert_eq!(run(name, blocks[0]), (0, blocks[1].to_owned(), String::new()), "{name}");

        let plain = path.with_file_name("../tests/plain").join(path.file_name().unwrap());
        if let Ok(plain) = fs::read_to_string(plain) {
            assert_eq!(run(&format!("plain_{name}"), blocks[0]).1, blocks[1], "{name}");
            assert!(length(&fs::read_to_string(&path).unwrap()) <= length(&plain), "{name}");
            twins += 1;
        }
    }
    assert_eq!(twins, 4);
}

/// In characters, without comments and spaces.
fn length(source: &str) -> usize {
    source
        .lines()
        .filter(|line| !line.starts_with("//"))
        .flat_map(str::split_whitespace)
        .map(str::len)
        .sum()
}

#[test]
fn a_plain_input_macro_goes_on_from_where_the_scanner_stopped() {
    // Long enough to fill the buffers several times.
    let numbers = |count: usize| format!("{count} {}", "123 ".repeat(count));
    for count in [1, 2047, 9000] {
        let input = format!("{}\n{}", numbers(count), numbers(5000));
        assert_eq!(
            run("mixed_readers", &format!("{input} 0")).1,
            format!("{} 615000\n", 123 * count)
        );
        let (status, _, complaint) = run("mixed_readers", &format!("{input} 1 1"));
        assert!(status == 1 && complaint.contains("from &mut scanner"), "{complaint}");
    }
}

#[test]
fn a_map_reads_the_same_however_it_was_pasted() {
    for input in ["2 3\n101\n001", "\u{feff}2 3\r\n1 0 1\r\n\r\n0\u{a0}0\t1\r\n"] {
        assert_eq!(run("islands", input).1, "2 2\n", "{input:?}");
    }
}

#[test]
fn a_bad_map_is_refused_with_its_place() {
    let row = r#"expected a row of 3 characters from "0123456789", found"#;
    for (input, message) in [
        ("2 3\n10\n1001", format!(r#"line 2, token 1: {row} "10""#)),
        ("2 3\n101\n0x1", format!(r#"line 3, token 1: {row} "0x1""#)),
        ("2 3\n101", format!("line 2, token 2: {row} the end of the input")),
        (
            "2\n0",
            r#"line 2, token 1: expected the width (an integer from 1 to 1000), found "0""#
                .to_owned(),
        ),
    ] {
        assert_eq!(run("islands", input), (1, String::new(), format!("error: {message}\n")));
    }
}
