//! `cp-bundle` as a user meets it: messages, flags, judges and bad input.

mod support;

use std::process::Command;

use support::Project;

const PLAIN: &str = "//- app lib
// My comment stays.
fn main() { println!(\"{}\", lib::one()); } /* So does this. */
//- lib
pub fn one() -> u8 { 1 }";

fn refusal(text: &str, words: &[&str]) {
    Project::from_text(text).bundle(&[]).assert_refused_with(words);
}

#[test]
fn the_solution_comes_first_as_written_and_the_bytes_never_vary() {
    let [first, second] =
        [(); 2].map(|()| Project::from_text(PLAIN).bundle(&["--minify"]).succeeded());
    assert!(first.stdout.starts_with(
        "// My comment stays.\nfn main() { println!(\"{}\", lib::one()); } /* So does this. */\n"
    ));
    assert_eq!(first.stdout, second.stdout);
    assert_eq!(first.stderr.lines().count(), 1);
    assert!(first.stderr.starts_with(&format!("app: {} bytes", first.stdout.len())), "{first:?}");
}

#[test]
fn an_unknown_name_gets_the_known_ones() {
    let project =
        Project::from_text(&format!("{PLAIN}\n//- app/src/bin/second.rs\nfn main() {{}}"));
    project.bundle(&["ap"]).assert_refused_with(&["known problems: app"]);
    project.bundle(&["--bin", "third"]).assert_refused_with(&["app, app/second"]);
    project.bundle(&["--bin", "app", "--judge", "boj"]).assert_refused_with(&["atcoder, baekjoon"]);
    project.bundle(&["--bin", "app", "--judge", "swea"]).assert_refused_with(&["takes no Rust"]);
    for name in [&["--bin", "second"][..], &["second"], &["app/second"], &["app/src/bin/second.rs"]]
    {
        assert_eq!(project.bundle(name).succeeded().stdout, "fn main() {}\n");
    }
    assert!(project.bundle(&["./app"]).succeeded().stdout.contains("lib::one()"));
    assert_eq!(project.bundle(&["--minfy"]).status, Some(2));
}

#[test]
fn output_replaces_an_old_bundle_but_never_a_source_file() {
    let project = Project::from_text(&format!("{PLAIN}\n//- app/src/unused.rs\n// mine"));
    for source in
        ["app/src/main.rs", "lib/../lib/src/lib.rs", "app/src/unused.rs", "app/Cargo.toml"]
    {
        let before = project.read(source);
        project.bundle(&["-o", source]).assert_refused_with(&["left alone"]);
        assert_eq!(project.read(source), before);
    }
    project.write("out.rs", "an old bundle");
    assert_eq!(project.bundle(&["-o", "out.rs"]).succeeded().stdout, "");
    let bundle = project.read("out.rs");
    assert_eq!(project.output_of(&bundle, "2021"), "1\n");

    project.write("app/src/main.rs", "fn main() { oops }");
    project.bundle(&["-o", "out.rs"]).assert_refused_with(&["app/src/main.rs:1", "oops"]);
    assert_eq!(project.read("out.rs"), bundle);
}

#[cfg(unix)]
#[test]
fn copy_hands_the_bundle_to_the_clipboard_program() {
    use std::os::unix::fs::PermissionsExt;

    let project =
        Project::from_text(&format!("{PLAIN}\n//- bin/pbcopy\n#!/bin/sh\ncat > clipboard"));
    std::fs::set_permissions(project.path("bin/pbcopy"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let mut bundler = Command::new(env!("CARGO_BIN_EXE_cp-bundle"));
    assert_eq!(project.run(bundler.arg("--copy").env("PATH", path)).succeeded().stdout, "");
    assert_eq!(project.read("clipboard"), project.bundle(&[]).stdout);
}

#[test]
fn minify_is_suggested_where_it_makes_the_bundle_fit() {
    let judge = "//+ metadata.judge.judge = 'mine'\n//+ metadata.judges.mine = { max-bytes = 138 }";
    let project = Project::from_text(&format!("{judge}\n{PLAIN}"));
    project.bundle(&[]).assert_refused_with(&["of 138 bytes for mine", "Try --minify"]);
    assert!(project.bundle(&["--minify"]).succeeded().stdout.len() <= 138);
}

#[test]
fn a_workspace_adds_a_judge_and_makes_it_the_default() {
    let judge = "//+ metadata.judge.judge = 'mine'\n//+ metadata.judges.mine = { max-bytes = 100, rust = '1.60' }";
    let project = Project::from_text(&format!("{judge}\n{PLAIN}"));
    project.bundle(&[]).assert_refused_with(&[
        "of 100 bytes for mine",
        "lib ",
        "Try doing without",
    ]);

    project.write("Cargo.toml", project.read("Cargo.toml").replace("100", "1000"));
    project.write(
        "lib/Cargo.toml",
        project.read("lib/Cargo.toml").replace("edition", "rust-version = '1.65'\nedition"),
    );
    let warnings = project.bundle(&[]).succeeded().stderr;
    assert!(
        warnings.contains("lib asks for Rust 1.65, but mine is known to have 1.60"),
        "{warnings}"
    );
}

#[test]
fn what_only_the_judge_compiles_is_checked_with_its_flags() {
    let project =
        Project::from_text("//- app\nfn main() {\n    #[cfg(ONLINE_JUDGE)]\n    missing();\n}");
    assert!(project.bundle(&[]).succeeded().stdout.contains("#[cfg(ONLINE_JUDGE)]"));
    project
        .bundle(&["--judge", "codeforces"])
        .assert_refused_with(&["app/src/main.rs:3", "missing"]);
    project.bundle(&["--judge", "codeforces", "--no-check"]).succeeded();
}

/// Makes `folder` a git repository, and returns its address.
fn commit(project: &Project, folder: &str) -> String {
    let author = "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
    for words in ["init", "add .", &format!("{author} commit -m first")] {
        project.run(Command::new("git").args(["-C", folder]).args(words.split(' '))).succeeded();
    }
    format!("file://{}", project.path(folder).display())
}

#[test]
fn a_git_dependency_may_come_from_a_workspace_that_does_not_open() {
    let library = Project::from_text(
        "//- lib\npub fn one() -> u8 { 1 }\n//- stray\n//+ gone = { path = '../../gone' }\npub fn idle() {}",
    );
    library.write("Cargo.toml", "[workspace]\nmembers = ['lib', 'stray']");
    let dependency = format!("//+ lib = {{ git = '{}', optional = true }}", commit(&library, "."));
    let project = Project::from_text(&format!(
        "//- app\n{dependency}\nfn main() {{ print!(\"{{}}\", lib::one()) }}"
    ));
    let mut bundler = Command::new(env!("CARGO_BIN_EXE_cp-bundle"));
    bundler.arg("--features=lib").env("CARGO_HOME", project.path("home"));
    assert_eq!(project.output_of(&project.run(&mut bundler).succeeded().stdout, "2021"), "1");
}

#[test]
fn a_git_dependency_is_inlined_with_its_licence() {
    let library = Project::from_text(
        "//- lib\npub fn one() -> u8 { 1 }\n//- lib/LICENSE\nCopyright (c) 2026 The authors\n\nKeep */ this\ntext.",
    );
    let dependency = format!("//+ lib = {{ git = '{}' }}", commit(&library, "lib"));
    let project = Project::from_text(&format!(
        "//- app\n{dependency}\nfn main() {{ print!(\"{{}}\", lib::one()) }}"
    ));
    // Cargo would keep its clone for ever.
    let mut bundler = Command::new(env!("CARGO_BIN_EXE_cp-bundle"));
    let bundle = project.run(bundler.env("CARGO_HOME", project.path("home"))).succeeded().stdout;
    assert!(
        ["// lib 1.0.0", "Copyright (c) 2026 The authors", "// Keep */ this text."]
            .iter()
            .all(|words| bundle.contains(words)),
        "{bundle}"
    );
    assert_eq!(project.output_of(&bundle, "2021"), "1");
}

#[test]
fn crates_that_the_judge_provides_are_left_out() {
    let project = Project::from_text(
        "//- app lib\n//+ itertools = '=0.14.0'
        use itertools::Itertools;
        fn main() { println!(\"{}\", lib::pairs().iter().join(\" \")); }
        \n//- lib\n//+ tools = { package = 'itertools', version = '0.14' }
        #[macro_use] extern crate tools;
        pub fn pairs() -> Vec<u8> { iproduct!(1..3, 1..3).map(|(a, b)| a * b).chain(tools::repeat_n(9, 1)).collect() }",
    );
    let bundle = project.bundle(&["--judge", "atcoder"]).succeeded().stdout;
    assert!(bundle.len() < 1000, "{bundle}");
    let theirs = Project::from_text(&format!("//- app 2024\n//+ itertools = '=0.14.0'\n{bundle}"));
    assert_eq!(theirs.cargo_output(), "1 2 2 4 9\n");
}

#[test]
fn a_difference_that_any_single_file_has_gets_a_warning() {
    let bundle = |library: &str, flags: &[&str]| {
        let app = "//- app lib\nfn main() { println!(\"{}\", lib::value()); }";
        let project = Project::from_text(&format!("{app}\n//- lib\n{library}"));
        project.bundle(&[&["--judge", "library-checker"], flags].concat())
    };
    let drops =
        "struct Loud(u8); impl Drop for Loud { fn drop(&mut self) { println!(\"{}\", self.0) } }
        pub fn value() -> u8 { let _first = Loud(1); Loud(2).0 }";
    let warnings = bundle(drops, &[]).succeeded().stderr;
    assert!(warnings.contains("lib/src/lib.rs:2: edition 2024 drops temporaries"), "{warnings}");

    let quotes = "macro_rules! text { ($path:path) => { stringify!($path) } }
        pub fn value() -> &'static str { text!(crate::value) }";
    let warnings = bundle(quotes, &[]).succeeded().stderr;
    assert!(warnings.starts_with("warning: not confirmed: lib/src/lib.rs:2"), "{warnings}");
    let warnings = bundle(quotes, &["--no-check"]).succeeded().stderr;
    assert!(warnings.contains("lib/src/lib.rs:2: a macro turns this path into text"), "{warnings}");
}

#[test]
fn broken_source_is_refused_with_its_place() {
    refusal("//- app\nfn main() {\n    let x = ;\n}", &["app/src/main.rs:2"]);
    refusal("//- app\nfn main() {\n    (\n}", &["app/src/main.rs:"]);
    refusal("//- app\nfn main() {}\nmod missing;", &["app/src/main.rs:2", "missing"]);
    let project = Project::from_text(PLAIN);
    project.write("lib/src/lib.rs", b"// \xc6\xc7\xb4\xd9\n");
    project.bundle(&[]).assert_refused_with(&["lib/src/lib.rs", "UTF-8"]);
}

#[test]
fn cycles_and_absurd_sizes_are_refused_with_their_place() {
    let main = |rest: &str| format!("//- app\nfn main() {{}}\n{rest}");
    refusal(&main("#[path = \"main.rs\"] mod again;"), &["app/src/main.rs:2", "module cycle"]);
    refusal(
        &main("include!(\"a.rs\");\n//- app/src/a.rs\ninclude!(\"a.rs\");"),
        &["a.rs:1", "include cycle"],
    );
    refusal(
        &main("const A: u8 = include!(\"a.rs\");\n//- app/src/a.rs\ninclude!(\"a.rs\")"),
        &["a.rs:1", "include cycle"],
    );
    refusal(
        &main(&format!("const A: u8 = {}1{};", "(".repeat(100_000), ")".repeat(100_000))),
        &["main.rs:2", "nested"],
    );
    refusal(
        &main(&format!("const A: i8 = {}1;", "-".repeat(100_000))),
        &["main.rs:2", "10000 tokens"],
    );
    refusal(&main(&"// padding\n".repeat(1 << 20)), &["main.rs", "8 MiB"]);
    refusal(
        &main("macro_rules! grow { ($($x:tt)*) => { grow! { $($x)* $($x)* } } }\ngrow! { x }"),
        &["main.rs:", "250000 tokens"],
    );
    let fork =
        "macro_rules! fork { () => {}; (x $($x:tt)*) => { fork! { $($x)* } fork! { $($x)* } } }";
    let call = format!("fork! {{ {} }}", "x ".repeat(40));
    refusal(&main(&format!("{fork} {call}")), &["main.rs:2", "50000 calls"]);
    refusal(&main(&format!("{fork} fn f() {{ {call} }}")), &["main.rs:2", "50000 calls"]);
    refusal(
        &main(&format!("fn f() {{ {} {{}} }}", "if true {} else ".repeat(20_000))),
        &["main.rs:2", "2000 branches"],
    );
}

#[test]
fn a_minified_library_has_no_endless_line() {
    let steps = String::from_iter((0..500).map(|step| format!("let sum = sum + {step}; ")));
    let project = Project::from_text(&format!(
        "//- app long\nfn main() {{ print!(\"{{}}\", long::sum(0)) }}\n//- long\npub fn sum(sum: u32) -> u32 {{ {steps} sum }}"
    ));
    let bundle = project.bundle(&["app", "--minify"]).succeeded().stdout;
    assert!(bundle.lines().all(|line| line.len() < 500), "{bundle}");
    assert_eq!(project.output_of(&bundle, "2021"), "124750");
}
