//! Verdicts, opponents and layouts, with no Cargo project and no compiler. `make wine` runs these
//! on Windows' side too.

mod actors;

use std::fs;
use std::process::Command;
use std::time::Duration;

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;

/// No program that is meant to finish comes near it, even on a busy machine.
const PATIENT: [&str; 2] = ["--time-limit-ms", "60000"];
const HASTY: [&str; 2] = ["--time-limit-ms", "400"];

fn main() {
    let words = Vec::from_iter(std::env::args().skip(1));
    if let Some((_, part)) = words.split_first().filter(|(first, _)| *first == "act") {
        actors::act(part);
    }
    macro_rules! trials {
        ($($test:ident,)*) => {
            vec![$(Trial::test(stringify!($test), || { $test(Folder(tempfile::tempdir()?)); Ok(()) })),*]
        };
    }
    let trials = trials![
        each_misdeed_gets_its_verdict,
        a_child_that_is_left_behind_is_stopped,
        every_layout_is_read,
        a_doubtful_folder_is_never_passed_in_silence,
        a_failure_shows_everything_and_keeps_what_is_cut,
        an_input_with_no_answer_is_run,
        checkers_accept_reject_or_fail,
        interactive_verdicts_follow_the_order,
        interactive_deadlock_ends_with_a_hint,
        stress_saves_the_shortest_failure,
        stress_blames_a_broken_helper,
        stress_lets_an_interactor_judge,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

struct Folder(tempfile::TempDir);

struct Ran {
    status: i32,
    stdout: String,
    /// Standard output, then standard error.
    text: String,
}

/// The command that has this binary play `part`. On Windows it has backslashes.
fn actor(part: &str) -> String {
    format!("\"{}\" act {part}", std::env::current_exe().unwrap().display())
}

impl Folder {
    fn put(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.with_file_name("")).unwrap();
        fs::write(path, text).unwrap();
    }

    fn case(&self, name: &str, input: &str, expected: &str) {
        self.put(&format!("t/{name}.in"), input);
        self.put(&format!("t/{name}.out"), expected);
    }

    fn judge(&self, words: &[&str]) -> Ran {
        let mut judge = Command::new(env!("CARGO_BIN_EXE_cp-judge"));
        let output = judge.args(words).current_dir(self.0.path()).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), text: stdout.clone() + &stderr, stdout }
    }

    /// Judges `part` on the cases in `t`.
    fn test(&self, part: &str, more: &[&str]) -> Ran {
        let limit = if more.contains(&HASTY[0]) { &[][..] } else { &PATIENT };
        self.judge(&[&["test", "--cases", "t", "--run", &actor(part)], more, limit].concat())
    }

    fn verdicts(&self, part: &str, more: &[&str]) -> Vec<String> {
        let rows = self.test(part, &[more, &["--json"]].concat()).stdout;
        rows.lines()
            .map(|row| {
                serde_json::from_str::<Value>(row).unwrap()["verdict"].as_str().unwrap().to_owned()
            })
            .collect()
    }

    fn stress(&self, part: &str, more: &[&str]) -> Ran {
        self.judge(
            &[&["stress", "--run", &actor(part), "--seed", "1", "--save", "found"], more, &PATIENT]
                .concat(),
        )
    }
}

impl Ran {
    #[track_caller]
    fn shows(&self, status: i32, texts: &[&str]) {
        assert!(
            self.status == status && texts.iter().all(|text| self.text.contains(text)),
            "{texts:?} in {}",
            self.text
        );
    }
}

fn each_misdeed_gets_its_verdict(folder: Folder) {
    let trespass = if cfg!(windows) { "access violation" } else { "segmentation fault" };
    for (deed, limit, verdict, reason) in [
        ("behave", PATIENT, "AC", ""),
        ("crlf", PATIENT, "AC", ""),
        ("mistake", PATIENT, "WA", "not ok"),
        ("allocate 150", PATIENT, "MLE", "100 MiB"),
        ("allocate 900000000", PATIENT, "MLE", "100 MiB"),
        ("panic", PATIENT, "RE", "the answer got away"),
        ("recurse", PATIENT, "RE", "stack overflow"),
        ("trespass", PATIENT, "RE", trespass),
        ("flood", PATIENT, "OLE", "more than"),
        ("sleep", HASTY, "TLE", "was waiting"),
        ("spin", HASTY, "TLE", "400 ms"),
    ] {
        folder.case("1", deed, "ok\n");
        let ran = folder
            .test("misbehave", &[&limit[..], &["--json", "--memory-limit-mb", "100"]].concat());
        ran.shows(i32::from(verdict != "AC"), &[&format!("\"{verdict}\""), reason]);
    }
}

fn a_child_that_is_left_behind_is_stopped(folder: Folder) {
    folder.case("1", "abandon beats", "ok");
    assert_eq!(folder.verdicts("misbehave", &[]), ["AC"]);
    let beats = || {
        std::thread::sleep(Duration::from_millis(300));
        fs::read(folder.0.path().join("beats")).unwrap()
    };
    assert_eq!(beats(), beats());
}

fn every_layout_is_read(folder: Folder) {
    let pairs = [
        ("oj/1.in", "oj/1.out"),
        ("kattis/secret/group1/1.in", "kattis/secret/group1/1.ans"),
        ("atcoder/in/a.txt", "atcoder/out/a.txt"),
        ("polygon/01", "polygon/01.a"),
        ("course/in1.txt", "course/out1.txt"),
        ("swea/input.txt", "swea/output.txt"),
        ("swea/sample_input.txt", "swea/sample_output.txt"),
        ("olympiad/TEST01/SUM.INP", "olympiad/TEST01/sum.out"),
    ];
    for (number, (input, answer)) in pairs.into_iter().enumerate() {
        folder.put(&format!("t/{input}"), &format!("\u{feff}{number} 1\r\n"));
        folder.put(&format!("t/{answer}"), &format!("{}\r\n", number + 1));
    }
    assert_eq!(folder.verdicts("sum", &[]), ["AC"; 8]);
    assert_eq!(folder.verdicts("sum", &["--case", "swea", "--case", "oj/1"]), ["AC"; 3]);
    folder.test("sum", &["--case", "nine"]).shows(1, &["there is no case", "oj/1"]);
}

fn a_doubtful_folder_is_never_passed_in_silence(folder: Folder) {
    folder.case("1", "1", "1");
    folder.put("t/2.dat", "2");
    folder.test("sum", &[]).shows(0, &["2.dat fits no layout"]);
    folder.put("t/1.ans", "5");
    folder.test("sum", &[]).shows(1, &["the first is taken as the answer"]);
    folder.put("t/1.ok", "6");
    folder.test("sum", &[]).shows(1, &["disagree"]);
    folder.put("t/3.out", "3");
    folder.test("sum", &[]).shows(1, &["3.out is an answer with no input"]);
    folder.put("t/1.inp", "1");
    folder.test("sum", &[]).shows(1, &["both the input of one case"]);
}

fn a_failure_shows_everything_and_keeps_what_is_cut(folder: Folder) {
    folder.case("sum", "40 2", "alpha\nbeta");
    folder.test("sum", &[]).shows(1, &["40 2", "beta", "    42", "0 passed, 1 failed (sum)"]);
    folder.case("sum", "40 2", "42");
    assert_eq!(folder.test("sum", &[]).text.lines().count(), 2);
    folder.test("sum", &["--verbose"]).shows(0, &["40 2"]);

    folder.case("sum", "flood", "ok");
    let ran = folder.test("misbehave", &[]);
    let path =
        ran.stdout.lines().find_map(|line| line.split_once("the whole output is in ")).unwrap().1;
    assert!(
        ran.stdout.lines().count() < 24
            && fs::metadata(path).is_ok_and(|file| file.len() > 1 << 20)
    );
}

fn an_input_with_no_answer_is_run(folder: Folder) {
    folder.put("t/mine.in", "70000 707");
    folder.test("sum", &[]).shows(1, &["70707", "no case has an answer"]);
    folder.case("1", "1 2", "3");
    assert_eq!(folder.verdicts("sum", &[]), ["AC", "RAN"]);
    folder.test("sum", &[]).shows(0, &["70707", "1 ran with no answer"]);
}

fn checkers_accept_reject_or_fail(folder: Folder) {
    ["1", "2", "7", "0"]
        .iter()
        .enumerate()
        .for_each(|(name, status)| folder.case(&name.to_string(), status, "0"));
    let testlib = ["--checker", &actor("check")];
    assert_eq!(folder.verdicts("sum", &testlib), ["WA", "WA", "WA", "AC"]);
    folder.test("sum", &testlib).shows(1, &["partial points", "told 0"]);

    let kattis = ["--kattis", "--checker", &actor("check-kattis")];
    assert_eq!(folder.verdicts("sum", &kattis), ["WA", "WA", "WA", "AC"]);
    folder.test("sum", &kattis).shows(1, &["sizes compared"]);

    for broken in [actor("check-broken"), actor("crash"), "./no-such-checker".to_owned()] {
        assert!(folder.verdicts("sum", &["--checker", &broken]).is_empty());
        folder.test("sum", &["--checker", &broken]).shows(1, &["the checker failed"]);
    }
}

fn interactive_verdicts_follow_the_order(folder: Folder) {
    folder.put("t/1.in", "37");
    for interactor in [
        &["--interactor", &actor("interact")][..],
        &["--kattis", "--interactor", &actor("interact-kattis")],
    ] {
        for (style, verdict) in
            [("well", "AC"), ("slowly", "WA"), ("panics-first", "RE"), ("then-panics", "RE")]
        {
            assert_eq!(
                folder.verdicts(&format!("guess {style}"), interactor),
                [verdict],
                "{style}"
            );
        }
        folder
            .test("guess slowly", interactor)
            .shows(1, &["> 7\n    < higher", "not guessed in time"]);
    }
    folder
        .test("guess well", &["--interactor", &actor("crash")])
        .shows(1, &["the interactor failed", "the helper is broken"]);
}

fn interactive_deadlock_ends_with_a_hint(folder: Folder) {
    folder.put("t/1.in", "37");
    let flags = [HASTY[0], HASTY[1], "--interactor", &actor("interact")];
    folder.test("guess unflushed", &flags).shows(1, &["TLE", "flush"]);
}

fn stress_saves_the_shortest_failure(folder: Folder) {
    let helpers = ["--gen", &actor("generate"), "--brute", &actor("sum")];
    folder
        .stress("sum", &[&helpers[..], &["--trials", "60"]].concat())
        .shows(0, &["agree with the brute force"]);
    folder.stress("sum-of-sizes", &helpers).shows(1, &["WA the shortest", "stress1.in"]);
    let saved = |ending| {
        fs::read_to_string(folder.0.path().join("found/stress1").with_extension(ending)).unwrap()
    };
    let numbers =
        Vec::from_iter(saved("in").split_whitespace().map(|word| word.parse::<i32>().unwrap()));
    // The first input that fails has eight.
    assert!(numbers.len() < 8 && numbers.iter().any(|&number| number < 0), "{numbers:?}");
    assert_eq!(saved("out").trim(), numbers.iter().sum::<i32>().to_string());
}

fn stress_blames_a_broken_helper(folder: Folder) {
    let (broken, generator) = (actor("crash"), actor("generate"));
    folder
        .stress("sum", &["--gen", &broken])
        .shows(1, &["the generator failed on seed", "the helper is broken"]);
    folder
        .stress("sum", &["--gen", &generator, "--brute", &broken])
        .shows(1, &["the brute force failed on seed"]);
    assert!(!folder.0.path().join("found").exists());
    folder.stress("crash", &["--gen", &generator]).shows(1, &["RE the shortest"]);
}

fn stress_lets_an_interactor_judge(folder: Folder) {
    let flags =
        ["--gen", &actor("echo-seed"), "--interactor", &actor("interact"), "--trials", "40"];
    folder.stress("guess slowly", &flags).shows(1, &["case 8 fails", "(seed 8)"]);
}
