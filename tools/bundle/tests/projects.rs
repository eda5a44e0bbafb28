//! Projects as people have them: long lists of crates, the judge's own crates, notices.

mod support;

use support::Project;

#[test]
fn a_dependency_that_is_never_named_is_not_built_but_its_features_count() {
    let project = Project::from_text(
        r#"//- app used heavy
fn main() { print!("{}", used::WORD) }
//- used
//+ [features]
//+ loud = []
pub const WORD: &str = env!("WORD");
//- used/build.rs
fn main() { println!("cargo:rustc-env=WORD={}", std::env::var("CARGO_FEATURE_LOUD").is_ok()) }
//- heavy
//+ used = { path = '../used', features = ['loud'] }
pub fn idle() {}
//- heavy/build.rs
fn main() { std::fs::write("built", "").unwrap() }"#,
    );
    project.write(".cargo/config.toml", "build.build-dir = 'elsewhere'");
    // The libraries are no members, as those from a registry are not.
    project.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['app']\nexclude = ['used', 'heavy']\nresolver = '2'",
    );
    assert_eq!(project.output_of(&project.bundle(&[]).succeeded().stdout, "2021"), "true");
    assert!(!project.path("heavy/built").exists());
}

#[test]
fn the_judges_versions_are_named() {
    let project = Project::from_text(
        "//- app 2024\n//+ num-complex = '0.4'\n//+ num-traits = '=0.2.15'
        use num_traits::One;\nfn main() { print!(\"{}\", num_complex::Complex::<i64>::one() * 42) }",
    );
    let bundle = project.bundle(&["--judge", "atcoder"]).succeeded();
    assert!(
        bundle.stderr.contains(r#"`num-traits = "=0.2.19"`"#) && !bundle.stderr.contains("warning"),
        "{bundle:?}"
    );
    assert_eq!(project.output_of(&bundle.stdout, "2024"), "42+0i");

    project.write("app/src/main.rs", "fn main() { ac_library::Dsu::new(1); }");
    project.bundle(&["--judge", "atcoder"]).assert_refused_with(&["\nac-library-rs = \"=0.2.0\""]);
}

#[test]
fn fastout_leaves_the_solution_readable_and_an_idle_import_needs_no_notice() {
    let project = Project::from_text(
        "//- app\n//+ proconio = { version = '=0.5.0', features = ['derive'] }\n//+ either = '1'
use either::*;\n#[proconio::fastout]\nfn main() {\n    println!(\"3\");\n}",
    );
    let text = project.bundle(&[]).succeeded().stdout;
    assert!(
        text.contains("fn main() { crate::with_fast_output! {\n    println!(\"3\");\n} }"),
        "{text}"
    );
    assert!(!text.contains("Copyright"), "{text}");
    assert_eq!(project.output_of(&text, "2021"), "3\n");
}

#[test]
fn what_is_cached_follows_sources_macros_and_manifests() {
    let project = Project::from_text(
        "//- app lib macros\nfn main() { print!(\"{} {}\", lib::word(), macros::number!()) }
//- lib\n//+ [features]\n//+ loud = []\npub fn word() -> bool { cfg!(feature = \"loud\") }
//- macros\n//+ [lib]\n//+ proc-macro = true
#[proc_macro] pub fn number(_: proc_macro::TokenStream) -> proc_macro::TokenStream { \"1\".parse().unwrap() }",
    );
    project
        .write("Cargo.toml", "[workspace]\nmembers = ['app']\nexclude = ['lib']\nresolver = '2'");
    let output = || project.output_of(&project.bundle(&[]).succeeded().stdout, "2021");
    assert_eq!([output(), output()], ["false 1"; 2]);
    project.write("macros/src/lib.rs", project.read("macros/src/lib.rs").replace('1', "2"));
    project.write("lib/Cargo.toml", project.read("lib/Cargo.toml") + "default = ['loud']\n");
    assert_eq!(output(), "true 2");
}
