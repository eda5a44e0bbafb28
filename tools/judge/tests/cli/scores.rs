//! `cp-judge score` on a made-up contest: given n, print a number up to n, which is the score.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::running::Running;
use crate::workspace::{Ran, Workspace, eventually};

const GEN: &str = r#"fn main() {
    std::fs::create_dir_all("in").unwrap();
    let seeds = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    for (line, seed) in seeds.lines().enumerate() {
        std::fs::write(format!("in/{line:04}.txt"), format!("1{seed:0>2}\n")).unwrap();
    }
}"#;
const VIS: &str = r#"fn main() {
    let [n, x] = [1, 2].map(|at| std::fs::read_to_string(std::env::args().nth(at).unwrap()).unwrap());
    assert_ne!(x.trim(), "13");
    match x.trim().parse::<u64>() {
        Ok(x) if x <= n.trim().parse().unwrap() => println!("Score = {x}"),
        _ => println!("Illegal: {}\nScore = 0", x.trim()),
    }
    std::fs::write("vis.html", format!("picture of {n}")).unwrap();
}"#;
const TESTER: &str = r#"fn main() {
    let words = Vec::from_iter(std::env::args().skip(1));
    let ran = std::process::Command::new(&words[0]).args(&words[1..])
        .stdin(std::process::Stdio::inherit()).stderr(std::process::Stdio::inherit()).output().unwrap();
    let x = String::from_utf8(ran.stdout).unwrap();
    print!("{x}");
    if let Ok(x) = x.trim().parse::<u64>() { eprintln!("Score = {}", 2 * x) }
}"#;

struct Contest(Workspace);

impl Contest {
    fn new(name: &str, settings: &str) -> Contest {
        let workspace = Workspace::empty(name);
        workspace.add_problem("pick", settings, "fn main() {}");
        workspace
            .write("crates/pick/tools/Cargo.toml", "[package]\nname = 'tools'\nedition = '2021'\n");
        for (name, source) in [("gen", GEN), ("vis", VIS), ("tester", TESTER)] {
            workspace.write(&format!("crates/pick/tools/src/bin/{name}.rs"), source);
        }
        Contest(workspace)
    }

    fn solve(&self, expression: &str) {
        let read =
            "let n: i64 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();";
        self.0.write(
            "crates/pick/src/main.rs",
            &format!("fn main() {{\n{read}\nprintln!(\"{{}}\", {expression});\n}}"),
        );
    }

    fn score(&self, expression: &str, arguments: &[&str]) -> Ran {
        self.solve(expression);
        self.0.run(&[&["score", "pick"], arguments].concat())
    }

    /// Each case's verdict and score, by name.
    fn results(&self, expression: &str, count: &str) -> Value {
        let mut rows = self.score(expression, &["--json", "--first", count]).rows();
        rows.sort_by_key(|row| row["case"].to_string());
        rows.iter().map(|row| json!([row["verdict"], row["score"]])).collect()
    }
}

#[test]
fn missing_inputs_are_made_and_failures_get_no_score() {
    let contest = Contest::new("score-batch", "time-limit-ms = 1000");
    contest.0.write("crates/pick/tools/in/0001.txt", "\u{feff}777\r\n");
    let answer = "match n { 102 => n + 1, 103 => panic!(), 104 => loop {}, _ => n }";
    assert_eq!(
        contest.results(answer, "5"),
        json!([["AC", 100], ["AC", 777], ["WA", null], ["RE", null], ["TLE", null]])
    );
    let ran = contest.score(answer, &["--first", "4"]);
    let phrases = ["Illegal: 103", "main.rs:3", "run 2: 4 cases, 2 failed, total 877"];
    assert!(ran.status == 1 && phrases.iter().all(|it| ran.stdout.contains(it)), "{ran:#?}");
}

#[test]
fn runs_are_compared_by_the_content_of_their_inputs() {
    let contest = Contest::new("score-compare", "[package.metadata.judge.score]\nbest = 'min'");
    let says = |ran: Ran, phrase| assert!(ran.stdout.contains(phrase), "{ran:#?}");
    contest.score("n - 10", &["--first", "10", "--note", "greedy"]);
    says(contest.score("n - 20", &[]), "better than run 1: 10 won, 0 tied, 0 lost");
    says(contest.score("n - 20 + (n % 2 * 2 - 1) * 3", &[]), "no clear difference from run 2");
    says(contest.score("0 * n", &["--against", "1"]), "worse than run 1");
    contest.score("n", &["--against", "9"]).assert_fails_with("there is no run 9");

    contest.0.write("scratch/renamed.txt", "105\n");
    says(
        contest.score("n - 10", &["--cases", "scratch", "--against", "1"]),
        "0 won, 1 tied, 0 lost",
    );
    says(contest.0.run(&["score", "pick", "--list"]), "greedy");
    assert!(contest.0.read("scores/pick/1/source/submit.rs").contains("n - 10"));
}

#[test]
fn a_scorer_that_crashes_is_an_error_and_no_score() {
    let contest = Contest::new("score-crash", "");
    let ran = contest.score("if n == 101 { 13 } else { n }", &["--first", "3"]);
    ran.assert_fails_with("error: case 0001: the contest's scorer failed");
    assert!(ran.stdout.contains("unfinished, 2 of 3 cases, 0 failed, total 202"), "{ran:#?}");
}

#[test]
fn a_tester_is_told_apart_from_the_solution_that_it_starts() {
    let contest = Contest::new("score-tester", "interactive = true\ntime-limit-ms = 1000");
    let answer = "match n { 101 => loop {}, 102 => panic!(), _ => n }";
    assert_eq!(contest.results(answer, "3"), json!([["AC", 200], ["TLE", null], ["RE", null]]));
    assert_eq!(contest.0.read("scores/pick/1/pictures/0000.html"), "picture of 100\n");
    let boast = r#"{ eprintln!("Score = {n}"); "none" }"#;
    contest
        .score(boast, &["--first", "1"])
        .assert_fails_with("the tester printed no line `Score = N`");
}

#[test]
fn a_killed_run_is_unfinished_and_damages_no_other() {
    let contest = Contest::new("score-killed", "time-limit-ms = 100000");
    contest.score("n", &["--first", "3"]);
    contest.solve("if n == 101 { loop { std::thread::park() } } else { n }");
    let running = contest.0.start(&["score", "pick", "--jobs", "1"]);
    let journal = contest.0.root.join("scores/pick/2/cases.jsonl");
    eventually(|| fs::read(&journal).is_ok_and(|lines| lines.ends_with(b"\n")));
    // A run at the same time gets the next number, and is compared with the finished one.
    assert!(contest.score("n - 5", &[]).stdout.contains("lower than run 1"));
    drop(running);
    fs::write(&journal, fs::read_to_string(&journal).unwrap() + "{\"name\":\"00").unwrap();

    let runs = contest.0.run(&["score", "pick", "--list", "--json"]).rows();
    let runs = Value::from_iter(runs.iter().map(|run| json!([run["finished"], run["total"]])));
    assert_eq!(runs, json!([[true, 303], [false, 100], [true, 288]]));
}

#[test]
fn version_1_of_a_stored_run_opens_and_a_later_one_is_named() {
    let contest = Contest::new("score-format", "");
    let about = r#"{"version":1,"started":"2026-01-02T03:04:05Z","note":"old","best":"max","planned":1,"finished":true}"#;
    // The input is the start of the SHA-256 of "100".
    let case = r#"{"name":"a","input":"ad57366865126e55649ecb23ae1d4888","parameters":[100],"verdict":"AC","score":200,"time_ms":1,"memory_kib":2,"details":"","picture":null}"#;
    contest.0.write("scores/pick/1/run.json", about);
    contest.0.write("scores/pick/1/cases.jsonl", case);
    contest.0.write("scores/pick/2/run.json", r#"{"version":3}"#);
    let ran = contest.score("n", &["--first", "1"]);
    assert!(
        ran.stdout.contains("run 3: 1 cases, 0 failed, total 100, mean relative score 50.000%"),
        "{ran:#?}"
    );
    assert!(ran.stderr.contains("run 2 is left out") && ran.stderr.contains("newer"), "{ran:#?}");
}

/// `.ci/browser` installs a browser, names it in `BROWSER`, and runs this.
#[test]
#[ignore = "it needs Chromium"]
fn in_a_browser_the_report_sorts_shows_pictures_and_keeps_text_as_text() {
    let contest = Contest::new("score-browser", "");
    let markup = "</script><img id=injected src=x>";
    contest.score(
        &format!("if n == 101 {{ {markup:?}.to_owned() }} else {{ n.to_string() }}"),
        &["--first", "3", "--note", markup],
    );
    let user = r#"<script>
        const press = (title) => [...document.querySelectorAll("th button")].find((it) => it.textContent === title).click();
        press("Input 1"), press("Input 1");
        const rows = [...document.querySelectorAll("tbody tr")];
        rows[0].click();
        const frame = document.querySelector("iframe");
        const seen = [...rows.map((row) => row.cells[0].textContent), frame.getAttribute("src"),
            frame.getAttribute("sandbox") === "", document.querySelectorAll("img").length, document.title.length > 30];
        document.body.append(["seen", ...seen].join(" "));
    </script>"#;
    let page = in_a_browser(&contest, user);
    assert!(page.contains("seen 0002 0001 0000 pictures/0002.html true 0 true"), "{page}");
}

#[test]
#[ignore = "it needs Chromium"]
fn in_a_browser_a_first_run_with_no_failure_lists_its_cases_by_name() {
    let contest = Contest::new("score-browser-first", "");
    contest.score("n.to_string()", &["--first", "3"]);
    let user = r##"<script>
        const names = [...document.querySelectorAll("#cases tbody tr")].map((row) => row.cells[0].textContent);
        document.body.append(["seen", ...names, document.querySelector("iframe").getAttribute("src")].join(" "));
    </script>"##;
    let page = in_a_browser(&contest, user);
    assert!(page.contains("seen 0000 0001 0002 pictures/0000.html"), "{page}");
}

/// The report of run 1, after the script `user` has acted on it.
fn in_a_browser(contest: &Contest, user: &str) -> String {
    contest
        .0
        .write("scores/pick/1/driven.html", &(contest.0.read("scores/pick/1/report.html") + user));

    let mut browser = Command::new(std::env::var("BROWSER").unwrap_or("chromium".to_owned()));
    // Its sandbox cannot start as root, which is how containers run it.
    browser.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--dump-dom",
    ]);
    browser.arg(format!("--user-data-dir={}", contest.0.root.join("scratch").display()));
    browser.arg(contest.0.root.join("scores/pick/1/driven.html"));
    Running::start(browser).finish().stdout
}
