//! What is handed over is the program of today's sources, and compiles on its judge.
//!
//! `OTHER_RUSTS` may list the `bin` folders of older toolchains, which then take part.

mod support;

use std::env;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, SystemTime};

use support::{Project, Ran};

const ALLOCATOR: &str = "use std::alloc::*;
struct Own;
unsafe impl GlobalAlloc for Own {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() == 12345 { std::process::exit(9) }
        System.alloc(layout)
    }
    unsafe fn dealloc(&self, at: *mut u8, layout: Layout) { System.dealloc(at, layout) }
}
#[global_allocator] static OWN: Own = Own;";

fn other_rusts() -> Vec<PathBuf> {
    env::var_os("OTHER_RUSTS").iter().flat_map(env::split_paths).collect()
}

fn bundler() -> Command {
    Command::new(env!("CARGO_BIN_EXE_cp-bundle"))
}

fn printed(project: &Project) -> String {
    project.output_of(&project.bundle(&["app"]).succeeded().stdout, "2021")
}

/// As `git checkout` or an archive may do.
fn write_with_an_old_date(project: &Project, path: &str, text: &str) {
    project.write(path, text);
    let file = File::options().write(true).open(project.path(path)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)).unwrap();
}

/// Cuts some files of the cache short, overwrites some and deletes some.
fn damage_the_cache(project: &Project, rng: &mut fastrand::Rng) {
    let entries = walkdir::WalkDir::new(project.path("target/cp-cache")).sort_by_file_name();
    let files = entries.into_iter().flatten().filter(|entry| entry.file_type().is_file());
    for file in Vec::from_iter(files) {
        match rng.u8(..6) {
            0 => File::options().write(true).open(file.path()).unwrap().set_len(20).unwrap(),
            1 => fs::write(file.path(), "{}").unwrap(),
            2 => fs::remove_file(file.path()).unwrap(),
            _ => {}
        }
    }
}

/// `SEEDS=50 cargo test --test handover warm` looks further.
#[test]
fn a_warm_run_gives_what_a_cold_one_gives() {
    let library = |number: u32| format!("pub fn number() -> u32 {{ {number} + base::NUMBER }}");
    let base = |number: u32| format!("pub const NUMBER: u32 = {number};");
    let app =
        |number: u32| format!("fn main() {{ println!(\"{{}}\", lib::number() + {number}); }}");
    let text =
        format!("//- app lib\n{}\n//- lib base\n{}\n//- base\n{}", app(0), library(0), base(0));
    let compilers = other_rusts();
    for seed in 0..env::var("SEEDS").map_or(2, |count| count.parse().unwrap()) {
        let (project, mut rng) = (Project::from_text(&text), fastrand::Rng::with_seed(seed));
        for step in 1..=7 {
            let (path, text) = match rng.u8(..3) {
                0 => ("app/src/main.rs", app(step)),
                1 => ("lib/src/lib.rs", library(step)),
                _ => ("base/src/lib.rs", base(step)),
            };
            match rng.u8(..3) {
                0 => project.write(path, text),
                1 => write_with_an_old_date(&project, path, &text),
                _ => damage_the_cache(&project, &mut rng),
            }
            let judge = ["codeforces", "atcoder"][rng.usize(..2)];
            let compiler = compilers.get(rng.usize(..4));
            let run = |target: &str| {
                let mut bundler = bundler();
                bundler
                    .args(["app", "--judge", judge])
                    .env("CARGO_BUILD_TARGET_DIR", project.path(target));
                bundler.envs(compiler.map(|folder| ("RUSTC", folder.join("rustc"))));
                let Ran { stdout, stderr, .. } = project.run(&mut bundler).succeeded();
                (stdout, stderr)
            };
            assert_eq!(run("target"), run(&format!("cold{step}")), "seed {seed}, step {step}");
        }
        assert!(
            project.path("target/cp-cache").is_dir() && project.path("cold1/cp-cache").is_dir()
        );
    }
}

#[test]
fn a_file_that_a_macro_reads_is_never_staler_than_for_cargo() {
    let project = Project::from_text(
        "//- app lib\nfn main() { println!(\"{}\", lib::number()); }
//- lib load\npub fn number() -> u32 { load::load!() }
//- load\n//+ [lib]\n//+ proc-macro = true
use proc_macro::TokenStream;
#[proc_macro] pub fn load(_: TokenStream) -> TokenStream { std::fs::read_to_string(\"data.txt\").unwrap().parse().unwrap() }",
    );
    for number in ["1", "2"] {
        project.write("data.txt", number);
        project.write("lib/src/lib.rs", project.read("lib/src/lib.rs"));
        assert_eq!(printed(&project).trim(), number);
    }
}

#[test]
fn a_build_dependency_may_come_back_with_an_old_date() {
    let project = Project::from_text(
        "//- app lib\nfn main() { println!(\"{}\", lib::NUMBER); }
//- lib\n//+ [build-dependencies]\n//+ help = { path = '../help' }
include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));
//- lib/build.rs
fn main() {
    let path = std::env::var(\"OUT_DIR\").unwrap() + \"/made.rs\";
    std::fs::write(path, format!(\"pub const NUMBER: u8 = {};\", help::NUMBER)).unwrap()
}
//- help\npub const NUMBER: u8 = 1;",
    );
    assert_eq!(printed(&project), "1\n");
    write_with_an_old_date(&project, "help/src/lib.rs", "pub const NUMBER: u8 = 2;");
    assert_eq!(printed(&project), "2\n");
}

#[test]
fn a_crate_that_the_judge_does_not_link_brings_no_allocator() {
    let project = Project::from_text(&format!(
        "//- app lib\n#[cfg(not(ONLINE_JUDGE))] extern crate lib;
fn main() {{ println!(\"{{}}\", std::hint::black_box(vec![1u8; 12345]).len()); }}\n//- lib\n{ALLOCATOR}"
    ));
    project.write(
        "alone/Main.rs",
        project.bundle(&["app", "--judge", "codeforces"]).succeeded().stdout,
    );
    let flags = ["--edition=2021", "--cfg=ONLINE_JUDGE", "--out-dir=alone", "alone/Main.rs"];
    project.run(Command::new("rustc").args(flags)).succeeded();
    assert_eq!(
        project.run(&mut Command::new(project.path("alone/Main"))).succeeded().stdout,
        "12345\n"
    );
}

#[test]
fn code_that_the_judge_will_not_compile_gets_a_warning_with_its_line() {
    for (judge, edition, code, words) in [
        ("baekjoon", "2024", "if let Some(x) = Some(1) && x > 0 { println!() }", "1.88"),
        ("cses", "2021", "[const { Vec::<u8>::new() }; 3].len();", "1.79"),
        ("codeforces", "2021", "std::os::unix::process::parent_id();", "Windows"),
    ] {
        let project = Project::from_text(&format!("//- app {edition}\nfn main() {{\n{code}\n}}"));
        let said = project.bundle(&["app", "--judge", judge]).stderr;
        assert!(said.contains("src/main.rs:2") && said.contains(words), "{said}");
    }
}

#[test]
fn a_module_named_like_a_crate_of_the_judge_is_refused_with_the_way_out() {
    let project = Project::from_text(
        "//- app 2024 lib\nuse lib::*;\nuse num::one;\nfn main() { println!(\"{}\", one()); }
//- lib\npub mod num { pub fn one() -> u32 { 1 } }",
    );
    project.bundle(&["app", "--judge", "atcoder"]).assert_refused_with(&["main.rs:2", "self::num"]);
}

#[cfg(unix)]
#[test]
fn the_judges_own_compiler_is_used_where_rustup_has_it() {
    let Some(old) = other_rusts().into_iter().next() else { return };
    let project = Project::from_text("//- app\nfn main() {}");
    let said = |command: &mut Command| project.run(command).succeeded().stdout.trim().to_owned();
    let version =
        said(Command::new(old.join("rustc")).arg("-V")).split(' ').nth(1).unwrap().to_owned();
    let (minor, host) = (
        version.rsplit_once('.').unwrap().0,
        said(Command::new("rustc").arg("--print=host-tuple")),
    );
    let usual = PathBuf::from(said(Command::new("rustc").arg("--print=sysroot")));
    let toolchains = project.path("rustup/toolchains");
    fs::create_dir_all(&toolchains).unwrap();
    std::os::unix::fs::symlink(&usual, toolchains.join(usual.file_name().unwrap())).unwrap();
    std::os::unix::fs::symlink(old.parent().unwrap(), toolchains.join(format!("{version}-{host}")))
        .unwrap();
    project.write(
        "Cargo.toml",
        project.read("Cargo.toml")
            + &format!("[workspace.metadata.judges.school]\nrust = '{minor}'\n"),
    );
    let bundle = || {
        let mut bundler = bundler();
        bundler.args(["app", "--judge", "school"]).env("RUSTUP_HOME", project.path("rustup"));
        project.run(bundler.env("RUSTUP_TOOLCHAIN", usual.file_name().unwrap()))
    };

    assert!(bundle().succeeded().stderr.contains(&format!("compiled with Rust {minor}")));
    // That is new in Rust 1.91.
    project.write("app/src/main.rs", "fn main() {\n    1u32.strict_add(2);\n}");
    bundle().assert_refused_with(&["main.rs:2", minor]);
}

#[cfg(unix)]
#[test]
fn a_dependency_that_the_judge_needs_and_that_cannot_be_had_means_no_file() {
    let project = Project::from_text(
        "//- app\n//+ [target.'cfg(windows)'.dependencies]\n//+ handles = '1'
fn main() { #[cfg(windows)] handles::open(); }",
    );
    // A registry of our own, which lists the crate and lacks its file.
    let entry = format!(
        r#"{{"name":"handles","vers":"1.0.0","deps":[],"cksum":"{}","features":{{}}}}"#,
        "0".repeat(64)
    );
    project.write("registry/index/ha/nd/handles", entry);
    project.write(
        ".cargo/config.toml",
        "source.crates-io.replace-with = 'own'\nsource.own.local-registry = 'registry'",
    );
    project.bundle(&["--judge", "codeforces"]).assert_refused_with(&["handles", "cfg(windows)"]);
    project.bundle(&["--judge", "baekjoon"]).succeeded();
    project.write("app/src/main.rs", "fn main() {}");
    project.bundle(&["--judge", "codeforces"]).succeeded();
}
