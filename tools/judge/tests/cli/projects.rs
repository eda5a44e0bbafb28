//! Projects as people have them, and as earlier releases made them.

use crate::workspace::{ECHO, Workspace, prints};

#[test]
fn a_package_of_many_binaries_is_many_problems() {
    let workspace = Workspace::empty("binaries");
    workspace.write("Cargo.toml", "[package]\nname = 'round'\nedition = '2021'\n[package.metadata.judge.bin.c]\ncompare = 'caseless'\n[workspace]");
    for (name, output) in [("a", "yes"), ("b", "no"), ("c", "YES"), ("maker", "1")] {
        workspace.write(&format!("src/bin/{name}.rs"), &prints(output));
    }
    workspace.run(&["test"]).assert_fails_with("there are no samples for any of round/a");
    ["a", "b", "c"]
        .iter()
        .for_each(|name| workspace.add_sample(&format!("round/{name}/1"), "", "yes"));
    let ran = workspace.run(&["test", "--json"]);
    assert!(
        ran.verdicts() == ["AC", "WA", "AC"]
            && ran.stderr.contains("skipped, with no cases: round/maker"),
        "{ran:#?}"
    );
    for (name, verdict) in [("round/b", "WA"), ("a", "AC"), ("src/bin/b.rs", "WA")] {
        assert_eq!(workspace.verdicts(&[name]), [verdict]);
    }
    workspace.run(&["test", "maker"]).assert_fails_with("there are no samples");
    workspace.run(&["new", "d"]).assert_fails_with("cp-judge init");
}

#[test]
fn a_new_workspace_needs_nothing_from_this_one() {
    let workspace = Workspace::initialised();
    workspace.run(&["init"]).assert_fails_with("exists already");
    workspace.run(&["new", "maze", "--template", "grid"]).assert_fails_with("cp-grid = { path = ");
    workspace.run(&["new", "maze", "--kit"]).assert_fails_with("cp-kit = { path = ");
    workspace.run(&["new", "com1"]).assert_fails_with("Windows");
    assert!(!workspace.root.join("crates/maze").exists());

    assert_eq!(
        [workspace.run(&["new", "boj1000"]).status, workspace.run(&["new", "other"]).status],
        [0, 0]
    );
    assert!(workspace.read("crates/boj1000/Cargo.toml").contains("judge = \"baekjoon\""));
    let source = workspace
        .read("crates/boj1000/src/main.rs")
        .replace("todo!(\"solve for {n}\")", "n as i64 + 1");
    workspace.write("crates/boj1000/src/main.rs", &source);
    workspace.add_sample("boj1000/1", "2", "3");
    for arguments in [&["test", "."][..], &["test", "--cases", "../../samples/boj1000"]] {
        let output = workspace
            .command(arguments)
            .current_dir(workspace.root.join("crates/boj1000"))
            .output()
            .unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }

    workspace.write("crates/notes/ideas.txt", "");
    workspace.run(&["test"]).assert_fails_with("move that folder away");
}

#[test]
fn programs_in_the_settings_may_be_rust_files() {
    let workspace = Workspace::empty("rust-files");
    let settings = "interactor = 'examples/talk.rs'\ncompare = { checker = 'examples/check.rs' }\ntime-limit-ms = 60000";
    workspace.add_problem(
        "echo",
        settings,
        "fn main() { println!(\"{}\", std::io::stdin().lines().next().unwrap().unwrap()) }",
    );
    let arguments = "let files = Vec::from_iter(std::env::args());";
    let talk = r#"println!("{}", read(&files[1])); std::fs::write(&files[2], std::io::stdin().lines().next().unwrap().unwrap()).unwrap();"#;
    let check = "std::process::exit(i32::from(read(&files[2]) != read(&files[3])));";
    for (name, code) in [("talk", talk), ("check", check)] {
        let read = "fn read(path: &str) -> String { std::fs::read_to_string(path).unwrap() }";
        workspace.write(
            &format!("crates/echo/examples/{name}.rs"),
            &format!("{read} fn main() {{ {arguments} {code} }}"),
        );
    }
    workspace.add_sample("echo/1", "a", "a");
    workspace.add_sample("echo/2", "a", "b");
    assert_eq!(workspace.verdicts(&[]), ["AC", "WA"]);
}

/// Every setting of format version 1, a judge of the workspace's own, and a helper beside `default-run`.
#[test]
fn a_problem_of_the_first_release_opens_unchanged() {
    let workspace = Workspace::empty("version-1");
    workspace.write(
        "Cargo.toml",
        &(workspace.read("Cargo.toml")
            + "[workspace.metadata.judges.school]\nrust = '1.75'\nedition = 2021\n"),
    );
    let settings = "title = 'T'\nurl = 'u'\njudge = 'school'\ntime-limit-ms = 60000\nmemory-limit-mb = 64\nstack-limit-mb = 8\ncompare = { float = 1e-6 }\nnote = 'mind this'";
    workspace.add_problem("sum", settings, ECHO);
    let manifest =
        workspace.read("crates/sum/Cargo.toml").replace("edition", "default-run = 'sum'\nedition");
    workspace.write("crates/sum/Cargo.toml", &manifest);
    workspace.write("crates/sum/src/bin/helper.rs", &prints(0));
    workspace.add_sample("sum/1", "0.5", "0.5000001");
    let ran = workspace.run(&["test", "--json"]);
    assert!(ran.status == 0 && ran.stderr == "note: sum: mind this\n", "{ran:#?}");
    let keys = Vec::from_iter(ran.rows()[0].as_object().unwrap().keys().cloned()).join(" ");
    assert_eq!(keys, "case details growth memory_kib place problem time_ms verdict");
}

#[test]
fn the_interactor_in_the_manual_judges_the_templates_dialogue() {
    let workspace = Workspace::initialised();
    assert_eq!(workspace.run(&["new", "guess", "--template", "interactive"]).status, 0);
    workspace.run(&["test"]).assert_fails_with("only an interactor can judge it");

    let page = Workspace::ours().read("docs/interactive.md");
    let blocks =
        Vec::from_iter(page.split("```rust\n").skip(1).filter_map(|rest| rest.split("```").next()));
    workspace.write("crates/guess/examples/interactor.rs", blocks[0]);
    workspace.write("crates/guess/src/main.rs", blocks[1]);
    workspace.write("samples/guess/1.in", "100 37");
    let flags = ["--interactor", "crates/guess/examples/interactor.rs", "--time-limit-ms", "60000"];
    assert_eq!(workspace.verdicts(&flags), ["AC"]);
}

#[test]
fn the_four_bundles_are_confirmed_and_do_not_grow() {
    let workspace =
        cp_bundle::Workspace::open(Some(&Workspace::ours().root.join("Cargo.toml"))).unwrap();
    let judges = "generic baekjoon atcoder codeforces library-checker cses kattis luogu dmoj codingame yukicoder codechef qoj";
    // One problem meets every judge, and the rest those of each system and edition.
    for problem in ["boj1600", "boj1937", "hiking", "swea2105"] {
        for judge in judges.split(' ').take(if problem == "swea2105" { usize::MAX } else { 5 }) {
            let mut options = cp_bundle::Options::default();
            (options.package, options.judge) = (Some(problem.to_owned()), Some(judge.to_owned()));
            let bundle = cp_bundle::bundle(&workspace, &options).unwrap();
            assert!(
                bundle.summary.contains("same code") && bundle.warnings.is_empty(),
                "{:?}",
                bundle.warnings
            );
            assert!(
                bundle.text.len() <= 38_000 && !bundle.text.contains("{ unreachable!() }"),
                "{}",
                bundle.summary
            );
        }
    }
}
