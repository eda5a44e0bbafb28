//! Cargo's options and the user's own settings, and what is kept between runs.

mod support;

use std::fs::File;
use std::process::Command;
use std::time::{Duration, SystemTime};

use support::Project;

#[test]
fn examples_and_features_are_chosen_as_in_cargo() {
    let project = Project::from_text(
        r#"//- app
//+ [dev-dependencies]
//+ lib = { path = '../lib' }
//+ [features]
//+ default = ['local']
//+ local = []
//+ fast = []
fn main() {}
//- app/examples/solve.rs
fn main() { print!("{} {} {}", lib::one(), cfg!(feature = "local"), cfg!(feature = "fast")) }
//- lib
pub fn one() -> u8 { 1 }"#,
    );
    let output = |flags: &[&str]| {
        project.output_of(
            &project.bundle(&[&["--example", "solve"], flags].concat()).succeeded().stdout,
            "2021",
        )
    };
    assert_eq!(output(&[]), "1 true false");
    assert_eq!(output(&["--no-default-features", "--features", "fast"]), "1 false true");
}

#[test]
fn a_file_that_is_moved_in_with_an_old_date_gets_its_own_edition_fixes() {
    let library = |code: &str| format!("pub fn size() -> usize {{ {code} }}");
    let project = Project::from_text(&format!(
        "//- app lib\nfn main() {{ print!(\"{{}}\", lib::size()) }}\n//- lib 2018\n{}",
        library("[1u8].into_iter().map(|byte| std::mem::size_of_val(&byte)).sum()")
    ));
    let output = || project.output_of(&project.bundle(&[]).succeeded().stdout, "2021");
    assert_eq!(output(), size_of::<&u8>().to_string());

    project.write(
        "lib/src/lib.rs",
        library("vec![1u8].into_iter().map(|byte| std::mem::size_of_val(&byte)).sum()"),
    );
    let file = File::options().write(true).open(project.path("lib/src/lib.rs")).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    assert_eq!(output(), "1");
}

#[test]
fn what_holds_only_on_this_machine_gets_a_warning() {
    let project = Project::from_text("//- app\nfn main() { print!(\"{}\", cfg!(mine)) }");
    assert_eq!(project.bundle(&[]).succeeded().stderr.lines().count(), 1);
    project.write(".cargo/config.toml", "build.rustflags = ['--cfg', 'mine', '--cfg', 'unread']");
    project.write(
        "Cargo.toml",
        project.read("Cargo.toml") + "[profile.release]\noverflow-checks = true\n",
    );
    let said = project.bundle(&[]).succeeded().stderr;
    assert!(
        said.contains("`--cfg mine`")
            && said.contains("`overflow-checks`")
            && !said.contains("unread"),
        "{said}"
    );
}

#[test]
fn another_members_missing_dependency_does_not_matter_offline() {
    let project = Project::from_text(
        "//- app\n//+ either = '1'\nfn main() { print!(\"{}\", either::Left::<u8, u8>(1).is_left()) }\n//- other\n//+ itertools = '=0.14.0'\npub fn idle() {}",
    );
    project.write("Cargo.toml", project.read("Cargo.toml").replace("'app'", "'app', 'other'"));
    // A home of its own, into which only what `app` needs is downloaded.
    let home = std::env::var_os("CARGO_HOME")
        .map_or(std::env::home_dir().unwrap().join(".cargo"), Into::into);
    project.write("home/config.toml", std::fs::read(home.join("config.toml")).unwrap_or_default());
    let at_home = |program| {
        let mut command = Command::new(program);
        command.env("CARGO_HOME", project.path("home"));
        command
    };
    project.run(at_home(env!("CARGO")).args(["tree", "--package=app"])).succeeded();
    let bundle = project
        .run(at_home(env!("CARGO_BIN_EXE_cp-bundle")).env("CARGO_NET_OFFLINE", "true"))
        .succeeded();
    assert!(bundle.stdout.contains("// either 1."), "{bundle:?}");
    assert_eq!(project.output_of(&bundle.stdout, "2021"), "true");
}

#[test]
fn code_that_is_too_new_is_named_as_that() {
    let project = Project::from_text("//- app\nfn main() {\n    print!(\"{}\", 17u32.isqrt());\n}");
    let said = project.bundle(&["--judge", "cses"]).succeeded().stderr;
    let has_clippy =
        Command::new("clippy-driver").arg("-V").output().is_ok_and(|done| done.status.success());
    assert_eq!(said.contains("app/src/main.rs:2: this needs Rust 1.84"), has_clippy, "{said}");

    project.write("app/src/main.rs", "fn main() { let _ = std::intrinsics::likely(true); }");
    project.bundle(&[]).assert_refused_with(&["too new for the installed Rust"]);
}

#[test]
fn the_other_edition_is_used_and_announced_unless_the_workspace_has_fixed_one() {
    let project = Project::from_text(
        "//- app 2024\nfn main() { if let Some(n) = Some(1) && n > 0 { print!(\"{n}\") } }",
    );
    let said = project.bundle(&["--judge", "codeforces"]).succeeded().stderr;
    assert!(
        said.contains("choose Rust 2024") && said.contains("edition 2024, same code"),
        "{said}"
    );
    project.write(
        "Cargo.toml",
        project.read("Cargo.toml") + "metadata.judges.codeforces.edition = 2021\n",
    );
    project
        .bundle(&["--judge", "codeforces"])
        .assert_refused_with(&["edition 2021", "app/src/main.rs:1"]);
}

#[test]
fn a_librarys_note_of_its_source_survives_minifying() {
    let project = Project::from_text(
        "//- app lib\nfn main() { lib::f() }\n//- lib\n// Source: a book, page 7\n\n// Fast.\npub fn f() {}",
    );
    let text = project.bundle(&["--minify"]).succeeded().stdout;
    assert!(
        text.starts_with("// From lib/src/lib.rs:\n//   Source: a book, page 7\n")
            && !text.contains("Fast"),
        "{text}"
    );
}

#[test]
fn an_empty_rustc_counts_as_none() {
    let project = Project::from_text("//- app\nfn main() {}");
    project.run(Command::new(env!("CARGO_BIN_EXE_cp-bundle")).env("RUSTC", "")).succeeded();
}

#[test]
fn what_another_platform_would_run_is_kept_whole() {
    let project = Project::from_text(
        r#"//- app lib
fn main() { print!("{} {} {} {}", lib::shown(lib::Token), lib::branch(), lib::size(), lib::Int::default().name()); use lib::Name; }
//- lib
pub struct Token;
impl std::fmt::Display for Token { fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result { out.write_str("token") } }
pub fn shown(token: Token) -> String {
    #[cfg(target_os = "redox")] return token.to_string();
    String::new()
}
const THERE: bool = cfg!(target_os = "redox");
fn far() -> u8 { 7 }
pub fn branch() -> u8 { if THERE { far() } else { 0 } }
pub trait Sized2 { fn size(&self) -> u8 { 8 } }
#[cfg(not(target_os = "redox"))] mod system { pub struct Unit; impl crate::Sized2 for Unit { fn size(&self) -> u8 { 1 } } }
#[cfg(target_os = "redox")] mod system { pub struct Unit; impl crate::Sized2 for Unit {} }
pub fn size() -> u8 { system::Unit.size() }
#[cfg(target_os = "redox")] pub type Int = i16;
#[cfg(not(target_os = "redox"))] pub type Int = i64;
pub trait Name { fn name(&self) -> &'static str { "any" } }
impl Name for i16 { fn name(&self) -> &'static str { "short" } }
impl Name for i64 {}"#,
    );
    let bundle = project.bundle(&[]).succeeded();
    assert!(bundle.stderr.contains("same code"), "{bundle:?}");
    assert_eq!(project.output_of(&bundle.stdout, "2021"), " 0 1 any");
    // As the other platform would see it.
    assert_eq!(
        project.output_of(&bundle.stdout.replace(r#"target_os = "redox""#, "all()"), "2021"),
        "token 7 8 short"
    );
}

#[test]
fn a_bundle_also_runs_with_debug_assertions() {
    let project = Project::from_text(
        "//- app lib\nfn main() { lib::Heap.push() }\n//- lib
        pub struct Heap;
        impl Heap { pub fn push(&self) { debug_assert!(self.is_sound()); } fn is_sound(&self) -> bool { print!(\"checked\"); true } }",
    );
    project.write("Main.rs", project.bundle(&[]).succeeded().stdout);
    project.run(Command::new("rustc").args(["--edition=2021", "Main.rs"])).succeeded();
    assert_eq!(project.run(&mut Command::new(project.path("Main"))).stdout, "checked");
}

#[test]
fn cargo_is_asked_for_profiles_and_included_configuration() {
    let project = Project::from_text(
        r#"//- app lib
fn main() { print!("{} {:?} {}", cfg!(mine), option_env!("WORD"), std::panic::catch_unwind(lib::one).is_ok()) }
//- lib
pub fn one() -> u8 { 1 }"#,
    );
    project.write(".cargo/config.toml", "include = ['more.toml']");
    project.write(".cargo/more.toml", "build.rustflags = ['--cfg', 'mine']\nenv.WORD = 'set'");
    let profile = "[profile.release]\npanic = 'abort'\npackage.lib.overflow-checks = true\n";
    project.write("Cargo.toml", project.read("Cargo.toml") + profile);
    let bundle = project.bundle(&[]).succeeded();
    for words in ["`--cfg mine`", "`overflow-checks` on for lib,", "`catch_unwind` catches nothing"]
    {
        assert!(bundle.stderr.contains(words), "{words}: {}", bundle.stderr);
    }
    assert_eq!(project.output_of(&bundle.stdout, "2021"), r#"true Some("set") true"#);
}

#[test]
fn a_variable_of_this_machine_in_the_bundle_gets_a_warning() {
    let project =
        Project::from_text("//- app\nfn main() { print!(\"{:?}\", option_env!(\"AT_HOME\")) }");
    let mut bundler = Command::new(env!("CARGO_BIN_EXE_cp-bundle"));
    assert!(!project.run(&mut bundler).succeeded().stderr.contains("warning"));
    let said = project.run(bundler.env("AT_HOME", "1")).succeeded().stderr;
    assert!(said.contains("the variable AT_HOME has on this machine"), "{said}");
}

#[test]
fn a_bundle_is_tight_only_if_it_would_not_fit_and_then_says_so() {
    let idle = "1 + ".repeat(300);
    let project = Project::from_text(&format!(
        "//+ metadata.judges.small.max-bytes = 600\n//- app lib\nfn main() {{ lib::run() }}\n//- lib
        pub fn run() {{ if false {{ idle(); }} }}\nfn idle() -> u32 {{ {idle} 0 }}"
    ));
    let portable = project.bundle(&[]).succeeded();
    assert!(
        portable.stdout.contains(&idle) && !portable.stderr.contains("warning"),
        "{portable:?}"
    );
    let tight = project.bundle(&["--judge", "small"]).succeeded().stderr;
    assert!(tight.contains("this machine") && tight.contains("same code"), "{tight}");
}
