//! The keys of `contest`, on a real pseudo-terminal.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Child;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, tcgetattr};

use crate::running::Printed;
use crate::statements::{STATEMENT, counting, poppies};
use crate::workspace::{Workspace, eventually, prints};

struct Terminal {
    keyboard: File,
    screen: Printed,
    device: File,
    contest: Child,
}

impl Terminal {
    fn with_a_contest(workspace: &Workspace) -> Terminal {
        let keyboard = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
        let name = ptsname(&keyboard, Vec::new()).unwrap();
        let flags = rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY;
        let device =
            rustix::fs::open(OsStr::from_bytes(name.as_bytes()), flags, rustix::fs::Mode::empty());
        let device = File::from(device.unwrap());
        let copy = || device.try_clone().unwrap();
        let mut command = workspace.command(&["contest", "--port", "0"]);
        command.stdin(copy()).stdout(copy()).stderr(copy()).env("NO_COLOR", "1");
        let take_the_terminal = || {
            rustix::process::setsid()?;
            Ok(rustix::process::ioctl_tiocsctty(std::io::stdin())?)
        };
        #[allow(unsafe_code)]
        // SAFETY: between fork and exec, the closure makes two plain system calls.
        let contest = unsafe { command.pre_exec(take_the_terminal) }.spawn().unwrap();
        let screen = Printed::by(keyboard.try_clone().unwrap());
        let mut terminal = Terminal { keyboard, screen, device, contest };
        terminal.shows("q quit");
        assert!(!terminal.reads_lines());
        terminal
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    #[track_caller]
    fn shows(&mut self, words: &str) {
        assert!(self.screen.line_with(words).is_some(), "no {words:?} in\n{}", self.screen.all());
    }

    fn reads_lines(&self) -> bool {
        tcgetattr(&self.device).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO)
    }

    fn status(&mut self) -> Option<i32> {
        eventually(|| self.contest.try_wait().unwrap().is_some());
        self.contest.wait().unwrap().code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.contest.kill();
        let _ = self.contest.wait();
    }
}

#[test]
fn each_key_acts_at_once_and_the_terminal_is_left_as_it_was() {
    let workspace = Workspace::empty("keys");
    workspace.add_problem("a", "", &prints(3));
    workspace.add_sample("a/1", "1 2\n", "3\n");
    let mut terminal = Terminal::with_a_contest(&workspace);
    terminal.press("r");
    terminal.shows("a is in submit.rs");
    // A paste without the key `a` must not bundle or quit.
    terminal.press("5\rbq\r");
    terminal.shows("q quit");
    terminal.press("a");
    terminal.shows("Esc cancels");
    terminal.press("2 9\x7f2\r---\r4\r\r5\r\r");
    terminal.shows("anyway");
    assert_eq!(
        ["in", "out"].map(|end| workspace.read(&format!("samples/a/mine1.{end}"))),
        ["2 2\n", "4\n\n5\n"]
    );
    terminal.press("b");
    terminal.shows("though this code failed here");
    terminal.press("q");
    assert_eq!((terminal.status(), terminal.reads_lines()), (Some(0), true));

    let mut terminal = Terminal::with_a_contest(&workspace);
    terminal.press("\x03");
    assert_eq!((terminal.status(), terminal.reads_lines()), (Some(130), true));
}

#[test]
fn a_typed_case_survives_an_arrow_ctrl_u_crlf_and_a_korean_letter() {
    let workspace = Workspace::empty("editing");
    workspace.add_problem("a", "", &prints(3));
    workspace.add_sample("a/1", "1 2\n", "3\n");
    let mut terminal = Terminal::with_a_contest(&workspace);
    terminal.press("r");
    terminal.shows("a is in submit.rs");
    terminal.press("a");
    terminal.shows("Esc cancels");
    terminal.press("oops\x1513\x1b[D2\r\n가나\x7f\r\n---\r\n3\r\n\x04");
    terminal.shows("2 passed");
    assert_eq!(workspace.read("samples/a/mine1.in"), "123\n가\n");
}

#[test]
fn one_paste_finds_a_tle() {
    let endless_if_large =
        "x > k && (n < 100_000 || std::iter::repeat(true).all(std::hint::black_box))";
    let workspace = poppies("paste", "time-limit-ms = 700", endless_if_large);
    let mut terminal = Terminal::with_a_contest(&workspace);
    terminal.press("r");
    terminal.shows("p is in submit.rs");
    terminal.press("p");
    terminal.shows("Esc cancels");
    // Inside a paste, neither an empty line nor `---` is the end.
    terminal.press(&format!("\x1b[200~---\r\r{}\x1b[201~\x04", STATEMENT.replace('\n', "\r")));
    terminal.shows("sum n <= 2e5");
    terminal.shows("TLE");
}

#[test]
fn a_key_takes_the_input_of_a_question_as_legal() {
    let workspace = poppies("legal", "", "x > k && n > 1");
    workspace.write("crates/p/examples/brute.rs", &counting("x > k"));
    let mut terminal = Terminal::with_a_contest(&workspace);
    terminal.press("r");
    terminal.shows("p is in submit.rs");
    terminal.press("s");
    terminal.shows("if the statement allows");
    terminal.shows("press y");
    terminal.press("y");
    terminal.shows("1 failed");
    assert!(workspace.read("samples/p/stress1.in").starts_with("1\n1 "));
}

#[test]
fn a_long_paste_needs_no_key_and_swallows_none() {
    let workspace = poppies("keyless", "", "x > k");
    workspace.add_problem("q", "", &prints(3));
    workspace.add_sample("q/1", "1 2\n", "3\n");
    let mut terminal = Terminal::with_a_contest(&workspace);
    let story = "A line of the story, which goes on for a while.\r".repeat(70);
    let sample = workspace.read("samples/p/1.in");
    let page = format!("{STATEMENT}Example\n{sample}").replace('\n', "\r");
    terminal.press(&format!("\x1b[200~{story}{page}\x1b[201~\t"));
    terminal.shows("the statement of p");
    terminal.shows("q is in submit.rs");
}

#[test]
fn the_key_u_sends_a_failing_solution_only_after_the_key_b() {
    let workspace = Workspace::empty("overruled");
    workspace.add_problem("a", "submit = 'echo sent {file}'", &prints(4));
    workspace.add_sample("a/1", "1 2\n", "3\n");
    let mut terminal = Terminal::with_a_contest(&workspace);
    for (key, words) in [("u", "nothing is submitted"), ("b", "a is in submit.rs"), ("u", "sent /")]
    {
        terminal.press(key);
        terminal.shows(words);
    }
}
