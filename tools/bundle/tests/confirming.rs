//! Which differences leave a bundle `same code`, which get a warning, and which get no file.

mod support;

use std::path::Path;

use support::Project;

#[test]
fn a_text_that_only_looks_like_a_place_is_compared() {
    for body in [
        r#"println!("[{}:{}] x = {}", file!(), line!(), 1)"#,
        r#"println!("[{}:{}:{}] x = {}", std::file!(), 1, 2, dbg!(1))"#,
        r#"println!("assertion failed: {}", lib::line())"#,
        r#"static PLACE: (&str, u32, u32) = (file!(), 1, 2); println!("{PLACE:?}")"#,
    ] {
        let library = "pub fn line() -> u32 { line!() }";
        let project =
            Project::from_text(&format!("//- app lib\nfn main() {{ {body} }}\n//- lib\n{library}"));
        let bundle = project.bundle(&[]).succeeded();
        assert_ne!(project.output_of(&bundle.stdout, "2021"), project.cargo_output());
        assert!(bundle.stderr.starts_with("warning: not confirmed"), "{body}: {}", bundle.stderr);
    }
}

const MARKED: &str = "#[derive(Debug)] pub struct P7;
#[derive(Debug)] pub struct Mint<M>(pub std::marker::PhantomData<M>);";
const QUOTING: &str = "macro_rules! all { ($($c:expr),*) => { $(if !$c { panic!(concat!(\"not \", stringify!($c))) })* } }
pub const LIMIT: usize = 100;
pub fn checked(n: usize) -> usize { all!(n < crate::LIMIT, n > 0); n }";

#[test]
fn the_text_of_a_path_gets_one_short_warning_with_its_line() {
    for (value, library, line) in [
        ("lib::Mint::<lib::P7>(Default::default())", MARKED, "lib/src/lib.rs:2"),
        ("std::any::type_name_of_val(&lib::P7)", MARKED, "app/src/main.rs:1"),
        ("lib::checked(std::env::args().count())", QUOTING, "lib/src/lib.rs:3"),
        ("lib::here()", "pub fn here() -> &'static str { module_path!() }", "lib/src/lib.rs:1"),
    ] {
        let app = format!("//- app lib\nfn main() {{ println!(\"{{:?}}\", {value}) }}");
        let said = Project::from_text(&format!("{app}\n//- lib\n{library}"))
            .bundle(&[])
            .succeeded()
            .stderr;
        let [warning, summary] = Vec::from_iter(said.lines())[..] else { panic!("{said}") };
        assert!(warning.starts_with(&format!("warning: not confirmed: {line}: ")), "{said}");
        assert!(warning.len() < 130 && !summary.contains("same code"), "{said}");
    }
}

#[test]
fn a_type_whose_name_only_a_third_party_asks_for_is_the_same_code() {
    let project = Project::from_text(
        "//- app 2024\n//+ proconio = '=0.5.0'
struct Mint(u64);
impl std::str::FromStr for Mint {
    type Err = std::num::ParseIntError;
    fn from_str(text: &str) -> Result<Mint, Self::Err> { text.parse().map(Mint) }
}
fn main() { proconio::input!(a: Mint); println!(\"{}\", a.0) }",
    );
    for judge in ["atcoder", "library-checker"] {
        let said = project.bundle(&["--judge", judge]).succeeded().stderr;
        assert!(said.contains("same code") && !said.contains("warning"), "{said}");
    }
}

#[test]
fn a_real_difference_is_refused_behind_a_harmless_one() {
    let project = Project::copied_from(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/corpus/no-std-extension-trait"),
    );
    let solution = project.read("src/main.rs").replace("fn main()", "fn behind()");
    for harmless in ["format!(\"{:?}\", Mint::<P7>(Default::default()))", "module_path!()"] {
        let main = format!("fn main() {{ eprintln!(\"{{}}\", {harmless}); behind() }}");
        project.write("src/main.rs", format!("{solution}\n{MARKED}\n{main}"));
        project.bundle(&["app"]).assert_refused_with(&[".rs:", "--no-check"]);
    }
}
