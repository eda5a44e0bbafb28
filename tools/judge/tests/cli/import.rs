//! `new` and `listen`.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};

use serde_json::{Value, json};

use crate::running::Running;
use crate::workspace::Workspace;

pub const FROM_EXTENSION: &str =
    "Host: localhost\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json";

pub fn listen(workspace: &Workspace, command: &str, flags: &[&str]) -> (Running, u16) {
    let mut judge = workspace.start(&[&[command, "--port", "0"], flags].concat());
    let line = judge.wait_for("listening");
    (judge, line.split([':', ';']).nth(1).unwrap().parse().unwrap())
}

/// The status of the reply.
fn send(port: u16, request: &str) -> String {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
    stream.set_read_timeout(Some(crate::running::DEADLINE)).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply[9..12].to_owned()
}

pub fn post(port: u16, headers: &str, message: &Value) -> String {
    let body = message.to_string();
    send(
        port,
        &format!("POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len()),
    )
}

pub fn message(title: &str, url: &str) -> Value {
    json!({
        "name": title, "group": "Judge - Practice", "url": url, "timeLimit": 20000, "memoryLimit": 192,
        "tests": [{"input": "2 3\n110\n011\n", "output": "4\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": title, "size": 1},
    })
}

#[test]
fn from_a_click_in_the_browser_to_a_bundle() {
    let workspace = Workspace::like_ours();
    let mut problem = message("미로 \"탐색\" */\n../x", "https://www.acmicpc.net/problem/2178");
    let import = |problem: &Value| {
        let (mut judge, port) = listen(&workspace, "listen", &["--once"]);
        assert_eq!(post(port, FROM_EXTENSION, problem), "200");
        assert_eq!(judge.finish().status, 0);
    };
    import(&problem);
    let manifest: toml_edit::DocumentMut =
        workspace.read("crates/boj2178/Cargo.toml").parse().unwrap();
    let settings = &manifest["package"]["metadata"]["judge"];
    assert_eq!(settings["title"].as_str(), problem["name"].as_str());
    assert_eq!(settings["judge"].as_str(), Some("baekjoon"));
    assert_eq!(settings["memory-limit-mb"].as_integer(), Some(192));
    // It compiles at once, and stops at `todo!`.
    assert_eq!(workspace.run(&["test", "boj2178", "--json"]).verdicts(), ["RE"]);

    let solution = include_str!("../fixtures/maze.rs");
    workspace.write(
        "crates/boj2178/Cargo.toml",
        &(workspace.read("crates/boj2178/Cargo.toml") + "cp-grid.workspace = true\n"),
    );
    workspace.write("crates/boj2178/src/main.rs", solution);
    problem["tests"].as_array_mut().unwrap().push(json!({"input": "1 1\r\n1", "output": "1"}));
    import(&problem);
    assert_eq!(workspace.read("crates/boj2178/src/main.rs"), solution);
    assert_eq!(workspace.run(&["test", "boj2178", "--json"]).verdicts(), ["AC", "AC"]);

    let mut options = cp_bundle::Options::default();
    options.package = Some("boj2178".to_owned());
    let opened = cp_bundle::Workspace::open(Some(&workspace.root.join("Cargo.toml"))).unwrap();
    let bundle = cp_bundle::bundle(&opened, &options).unwrap();
    assert!(bundle.text.contains(solution) && bundle.summary.contains("for baekjoon"));
}

#[test]
fn a_contest_is_imported_whole_and_bad_requests_are_refused() {
    let workspace = Workspace::like_ours();
    let (mut judge, port) = listen(&workspace, "listen", &["--once"]);
    let refused = message("Refused", "");
    let from_a_page = FROM_EXTENSION.replace("chrome-extension://abc", "https://example.com");
    assert_eq!(post(port, &from_a_page, &refused), "403");
    assert_eq!(post(port, &FROM_EXTENSION.replace("localhost", "example.com"), &refused), "403");
    assert_eq!(post(port, "Content-Type: text/plain", &refused), "415");
    assert_eq!(post(port, FROM_EXTENSION, &json!({"name": 5})), "400");
    assert_eq!(send(port, "GET / HTTP/1.1\r\n\r\n"), "405");
    assert_eq!(send(port, "not a request\r\n\r\n"), "400");
    let huge =
        format!("POST / HTTP/1.1\r\n{FROM_EXTENSION}\r\nContent-Length: 99999999999\r\n\r\n");
    assert_eq!(send(port, &huge), "413");
    let _stalled = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();

    for (title, interactive) in [("A/B", false), ("A B", true)] {
        let mut problem = message(title, "https://example.com/contest");
        (problem["batch"], problem["interactive"]) =
            (json!({"id": "c", "size": 2}), json!(interactive));
        assert_eq!(post(port, FROM_EXTENSION, &problem), "200");
    }
    judge.wait_for("this problem is interactive");
    assert_eq!(judge.finish().status, 0);
    assert_eq!(workspace.read("samples/a-b/sample1.out"), "4\n");
    assert!(workspace.read("crates/a-b-2/Cargo.toml").contains("interactive = true"));
    let source = workspace.read("crates/a-b-2/src/main.rs");
    assert!(source.contains("input_interactive!") && !source.contains("fastout"));
    assert!(!workspace.root.join("samples/a-b-2/sample1.in").exists());
    assert!(!workspace.root.join("crates/refused").exists());
}

#[test]
fn new_uses_the_users_template_and_never_overwrites() {
    let workspace = Workspace::like_ours();
    workspace.write("templates/problem/Cargo.toml.in", "[package]\nedition = '2021'\n");
    workspace.write("templates/problem/src/main.rs.in", "// My {{name}}\nfn main() {}\n");
    let manifest = workspace.read("Cargo.toml");
    assert_eq!(workspace.run(&["new", "abc1"]).stdout, "crates/abc1/src/main.rs\n");
    assert_eq!(workspace.read("crates/abc1/src/main.rs"), "// My abc1\nfn main() {}\n");
    assert!(workspace.root.join("samples/abc1").is_dir());
    assert_eq!(workspace.read("Cargo.toml"), manifest);

    workspace.write("crates/abc1/src/main.rs", "// mine");
    workspace.run(&["new", "abc1"]).assert_fails_with("exists already");
    assert_eq!(workspace.read("crates/abc1/src/main.rs"), "// mine");
    for name in ["../out", "1000", "a b", ""] {
        workspace.run(&["new", name]).assert_fails_with("is no name for a problem");
    }
    workspace.run(&["new", "std"]).assert_fails_with("is taken");

    workspace.write(
        "templates/problem/Cargo.toml.in",
        "[package]\n[dependencies]\nnone.workspace = true\n",
    );
    workspace.run(&["new", "abc2"]).assert_fails_with("the template does not fit");
    assert!(!workspace.root.join("crates/abc2").exists());
}

#[test]
fn sending_again_corrects_what_is_ours_and_keeps_what_is_the_users() {
    let workspace = Workspace::initialised();
    let (mut judge, port) = listen(&workspace, "listen", &[]);
    let mut send = |answers: [&str; 3], limit: u32, lines: usize| {
        let mut problem = message("Words", "https://open.kattis.com/problems/words");
        let tests = ["a b", "a  b", " a b "].into_iter().zip(answers);
        problem["tests"] =
            tests.map(|(input, output)| json!({"input": input, "output": output})).collect();
        (problem["timeLimit"], problem["memoryLimit"]) = (json!(limit), json!(limit));
        assert_eq!(post(port, FROM_EXTENSION, &problem), "200");
        Vec::from_iter((0..lines).map(|_| judge.next_result())).join("\n")
    };
    assert!(send(["1", "2", "3"], 1000, 1).contains("samples added: 3"));
    let manifest = workspace.read("crates/words/Cargo.toml");
    assert!(manifest.contains("compare = \"caseless\""));

    workspace.write("crates/words/Cargo.toml", &manifest.replace("mb = 1000", "mb = 77"));
    workspace.write("samples/words/sample2.out", "my own");
    workspace.add_sample("words/mine", "a b", "mine too");
    // As if an import had been stopped halfway.
    std::fs::remove_file(workspace.root.join("samples/words/sample3.in")).unwrap();
    let said = send(["10", "20", "3"], 3000, 5);
    for words in [
        "corrected time-limit-ms to 3000",
        "kept your memory-limit-mb = 77",
        "corrected the answer of sample1",
        "kept your edit of sample2",
    ] {
        assert!(said.contains(words), "{said}");
    }
    let files = ["sample1.out", "sample2.out", "sample3.in", "mine.out"];
    assert_eq!(
        files.map(|name| workspace.read(&format!("samples/words/{name}"))),
        ["10\n", "my own", " a b \n", "mine too"]
    );
}

#[test]
fn a_new_problem_has_its_judges_edition() {
    let workspace = Workspace::initialised();
    for (name, edition) in [("abc300_c", "2024"), ("boj3190", "2021"), ("maze", "2021")] {
        assert_eq!(workspace.run(&["new", name]).status, 0);
        let manifest = workspace.read(&format!("crates/{name}/Cargo.toml"));
        assert!(manifest.contains(&format!("edition = \"{edition}\"")), "{manifest}");
    }
}
