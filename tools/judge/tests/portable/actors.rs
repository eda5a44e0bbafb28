//! The programs that the tests judge. The test binary plays them all, so that none has to be
//! compiled or interpreted on the machine under test.

use std::fs;
use std::hint::black_box;
use std::io::{self, BufWriter, Write};
use std::process::{Command, Stdio, exit};
use std::time::Duration;

/// Plays the part that `words` name, and exits.
pub fn act(words: &[String]) -> ! {
    let words = Vec::from_iter(words.iter().map(String::as_str));
    match words[..] {
        ["misbehave"] => misbehave(),
        ["generate", seed] => {
            let seed: usize = seed.parse().unwrap();
            (0..1 + seed * 7 % 23).for_each(|index| print!("{} ", ((seed + index) % 7) as i32 - 3));
        }
        ["echo-seed", seed] => print!("{seed}"),
        ["sum"] => println!("{}", numbers().iter().sum::<i32>()),
        ["sum-of-sizes"] => {
            println!("{}", numbers().iter().map(|number| number.abs()).sum::<i32>())
        }
        ["crash", ..] => panic!("the helper is broken"),
        ["guess", style] => guess(style),
        ["interact", input, _] => exit(i32::from(!interact(input))),
        ["interact-kattis", input, _, _] => exit(if interact(input) { 42 } else { 43 }),
        // Its status is the output that it is given.
        ["check", _, output, answer] => {
            eprintln!("told {}", fs::read_to_string(answer).unwrap());
            exit(fs::read_to_string(output).unwrap().trim().parse().unwrap())
        }
        ["check-kattis", _, answer, feedback] => {
            fs::write(format!("{feedback}judgemessage.txt"), "sizes compared").unwrap();
            exit(if numbers()[0].abs().to_string() == fs::read_to_string(answer).unwrap() {
                42
            } else {
                43
            })
        }
        ["check-broken", ..] => {
            eprintln!("SyntaxError: invalid syntax");
            exit(1)
        }
        ["beat", path] => loop {
            fs::OpenOptions::new()
                .create(true)
                .append(true)
                .open(path)
                .unwrap()
                .write_all(b".")
                .unwrap();
            std::thread::sleep(Duration::from_millis(5));
        },
        _ => unreachable!("{words:?}"),
    }
    io::stdout().flush().unwrap();
    exit(0)
}

fn numbers() -> Vec<i32> {
    io::read_to_string(io::stdin())
        .unwrap()
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect()
}

fn overflow_the_stack() {
    #[cfg(windows)]
    exit_with_the_next_exception();
    black_box(descend(black_box(u64::MAX)));
}

/// Windows does this by itself. Wine runs out of stack on the way, and reports a clean exit.
#[cfg(windows)]
#[allow(unsafe_code)]
fn exit_with_the_next_exception() {
    use windows_sys::Win32::System::Diagnostics::Debug::{
        AddVectoredExceptionHandler, EXCEPTION_POINTERS,
    };
    use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};

    unsafe extern "system" fn handler(exception: *mut EXCEPTION_POINTERS) -> i32 {
        // SAFETY: the system hands over a valid record.
        unsafe {
            TerminateProcess(
                GetCurrentProcess(),
                (*(*exception).ExceptionRecord).ExceptionCode as u32,
            )
        }
    }
    // SAFETY: the handler has the type that is asked for, and lives for ever.
    unsafe { AddVectoredExceptionHandler(1, Some(handler)) };
}

fn descend(depth: u64) -> u64 {
    if depth == 0 { 0 } else { black_box([descend(depth - 1); 16])[0] + 1 }
}

/// Does what its input says. The right answer is always `ok`.
fn misbehave() {
    let input = io::read_to_string(io::stdin()).unwrap();
    match input.split_once(' ').unwrap_or((&input, "")) {
        ("behave", _) => {}
        ("crlf", _) => return print!("ok\r\n"),
        ("mistake", _) => print!("not "),
        ("sleep", _) => std::thread::sleep(Duration::from_secs(600)),
        ("spin", _) => while black_box(true) {},
        ("allocate", mib) => drop(black_box(vec![1u8; mib.parse::<usize>().unwrap() << 20])),
        ("panic", _) => panic!("the answer got away"),
        ("recurse", _) => overflow_the_stack(),
        // SAFETY: none. The crash is what is being tested.
        #[allow(unsafe_code)]
        ("trespass", _) => unsafe { black_box(std::ptr::dangling_mut::<u8>()).write_volatile(1) },
        ("flood", _) => loop {
            println!("{:1000}", "ok");
        },
        ("abandon", path) => {
            let mut child = Command::new(std::env::current_exe().unwrap());
            std::mem::forget(
                child.args(["act", "beat", path]).stdin(Stdio::null()).spawn().unwrap(),
            );
            while !std::path::Path::new(path).exists() {
                std::thread::sleep(Duration::from_millis(5));
            }
        }
        other => unreachable!("{other:?}"),
    }
    println!("ok");
}

fn guess(style: &str) {
    assert!(style != "panics-first", "early");
    let (mut low, mut high, mut out) = (1, 100, BufWriter::new(io::stdout()));
    loop {
        let guess = if style == "slowly" { low } else { (low + high) / 2 };
        writeln!(out, "{guess}").unwrap();
        if style != "unflushed" {
            out.flush().unwrap();
        }
        match io::stdin().lines().next().unwrap().unwrap().as_str() {
            "higher" => low = guess + 1,
            "lower" => high = guess - 1,
            _ if style == "then-panics" => panic!("late"),
            _ => return,
        }
    }
}

/// Whether the number in the file `input` is guessed in seven questions.
fn interact(input: &str) -> bool {
    let secret: u32 = fs::read_to_string(input).unwrap().trim().parse().unwrap();
    for line in io::stdin().lines().take(7) {
        let order = secret.cmp(&line.unwrap().parse().unwrap());
        println!("{}", ["lower", "equal", "higher"][(order as i8 + 1) as usize]);
        if order.is_eq() {
            return true;
        }
    }
    eprintln!("not guessed in time");
    false
}
