//! The check can fail: a right bundle is spoilt in ways that still compile, and each is caught.

use std::path::Path;

use super::*;
use crate::core::graph::Edition;
use crate::shell::rustc::{Compiler, Rustc};

const PROGRAM: &str = r#"
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
struct Guard;
impl Drop for Guard { fn drop(&mut self) { println!("dropped") } }
trait Speak { fn speak(&self) -> u8 { 1 } fn shout(&self) -> u8 { 2 } }
impl Speak for Guard { fn speak(&self) -> u8 { 3 } }
impl Guard { fn shout(&self) -> u8 { 4 } }
const LIMIT: u64 = 1000;
static TABLE: [&str; 2] = ["a  b", "c"];
static ONE: AtomicU8 = AtomicU8::new(0);
static TWO: AtomicU8 = AtomicU8::new(0);
#[global_allocator] static HEAP: std::alloc::System = std::alloc::System;
fn pick(n: usize) -> u8 { match n { 0 => 10, 1 => 20, _ => 30 } }
fn main() {
    let (guard, n) = (Guard, std::env::args().count());
    assert!(n < 99);
    ONE.store(1, SeqCst);
    println!("{} {} {LIMIT} {} {} {}", guard.speak(), guard.shout(), TABLE[n], pick(n), TWO.load(SeqCst));
}"#;

fn ir_of(text: &str) -> String {
    let compiler = Compiler::ask("rustc".into(), Path::new(".")).unwrap();
    let flags = ["-O", "-Cdebuginfo=line-tables-only"].map(str::to_owned).to_vec();
    let (report, ir) = Rustc { compiler, edition: Edition::E2021, flags }.translate(text).unwrap();
    assert!(report.succeeded(), "{text}");
    ir
}

fn compared(left: &str, right: &str) -> Result<Agreement, Difference> {
    let author_of =
        |file: &Path| if file.ends_with("Main.rs") { Author::User } else { Author::Std };
    compare(&Program::parse([left]), &Program::parse([right]), &author_of)
}

#[test]
fn a_spoilt_bundle_is_caught_at_the_users_line() {
    let right = ir_of(PROGRAM);
    for (original, spoilt, line) in [
        (r#"impl Drop for Guard { fn drop(&mut self) { println!("dropped") } }"#, "", 14),
        ("fn speak(&self) -> u8 { 3 }", "", 6),
        ("fn shout(&self) -> u8 { 4 }", "", 7),
        ("= 1000", "= 1001", 14),
        ("a  b", "a b ", 14),
        ("TWO.load", "ONE.load", 14),
        ("0 => 10, 1 => 20", "0 => 20, 1 => 10", 13),
        ("n < 99", "n < 98", 14),
    ] {
        assert!(PROGRAM.contains(original));
        match compared(&right, &ir_of(&PROGRAM.replace(original, spoilt))) {
            Err(Difference::In(Site { own: Some(own), .. })) => {
                assert_eq!(own.line, line, "{original}")
            }
            other => panic!("{original}: {other:?}"),
        }
    }
    let without_allocator = ir_of(&PROGRAM.replace("#[global_allocator]", ""));
    assert!(matches!(compared(&right, &without_allocator), Err(Difference::Root(_))));
}

#[test]
fn names_places_and_unused_code_do_not_count() {
    let moved = format!(
        "\n\nfn unused() {{}}{}",
        PROGRAM.replace("Guard", "Sentry").replace("assert!(n <", "assert!((n) <")
    );
    assert!(matches!(compared(&ir_of(PROGRAM), &ir_of(&moved)), Ok(Agreement::Whole)));
}

#[test]
fn a_real_difference_is_caught_behind_the_name_of_a_type() {
    const MARKED: &str = r#"
        #[derive(Debug)] struct Short;
        #[derive(Debug)] struct Mint<M>(std::marker::PhantomData<M>);
        static TABLE: [u8; 2] = [7, 8];
        fn later() -> usize { 22 + usize::from(TABLE[std::env::args().count()]) }
        fn main() {
            println!("{:?} {}", Mint::<Short>(Default::default()), std::any::type_name::<Short>());
            println!("{}", later() + 22);
        }"#;
    let (right, renamed) = (ir_of(MARKED), MARKED.replace("Short", "Longest"));
    assert!(matches!(compared(&right, &ir_of(&renamed)), Ok(Agreement::ButForATypeName(_))));
    // 22 and 24 are the lengths of the two names, which are excused only beside the names.
    for (original, spoilt) in [("{ 22 ", "{ 24 "), ("+ 22", "+ 24"), ("[7, 8]", "[7, 9]")] {
        let found = compared(&right, &ir_of(&renamed.replace(original, spoilt)));
        assert!(matches!(found, Err(Difference::In(_))), "{found:?}");
    }
}

#[test]
fn what_is_not_understood_is_not_confirmed() {
    let ir = ir_of("fn main() {}");
    for strange in [
        String::new(),
        ir.replace("define internal", "function internal"),
        ir.replace("DISubprogram", "DIRoutine"),
    ] {
        assert!(matches!(compared(&strange, &strange), Err(Difference::NotUnderstood)));
    }
}

/// `.ci/cross` runs it, with a compiler that has std for Windows.
#[test]
#[ignore = "it needs WINDOWS_RUSTC"]
fn on_windows_a_librarys_statics_and_thread_locals_are_the_same_code() {
    const LIBRARY: &str = "use std::{cell::Cell, sync::atomic::*};
        pub static SHARED: AtomicU8 = AtomicU8::new(1);
        thread_local!(pub static LAZY: Cell<u8> = Cell::new(2));
        #[inline] pub fn sum() -> u8 {
            thread_local!(static EAGER: Cell<u8> = const { Cell::new(3) });
            SHARED.load(Ordering::SeqCst) + LAZY.get() + EAGER.get()
        }";
    const MAIN: &str = "fn main() { lib::LAZY.set(lib::sum()) }";
    let folder = tempfile::tempdir().unwrap();
    let ir_of = |name: &str, text: &str, flags: &[&str]| {
        let source = folder.path().join(name).with_extension("rs");
        std::fs::write(&source, text).unwrap();
        let mut rustc = std::process::Command::new(std::env::var_os("WINDOWS_RUSTC").unwrap());
        rustc.current_dir(&folder).arg(&source).args(crate::shell::rustc::PLAIN_IR).args(flags);
        rustc.args(["--edition=2021", "--target=x86_64-pc-windows-msvc", "-Cdebug-assertions=off"]);
        assert!(rustc.arg("--emit=llvm-ir,metadata").status().unwrap().success());
        std::fs::read_to_string(source.with_extension("ll")).unwrap()
    };
    let lines = "-Cdebuginfo=line-tables-only";
    let library = ir_of("lib", LIBRARY, &[lines, "--crate-type=lib"]);
    let solution = ir_of("app", MAIN, &[lines, "--extern=lib=liblib.rmeta"]);
    assert!(library.contains("__imp_") && library.contains("{shim:tls#0}"));
    let compared = |library_text: &str| {
        let remap = format!("--remap-path-prefix={}={PLACE_MARK}", folder.path().display());
        let bundle = ir_of("Main", &format!("{MAIN} mod lib {{ {library_text} }}"), &[&remap]);
        compare(&Program::parse([&*library, &solution]), &Program::parse([&*bundle]), &|_| {
            Author::User
        })
    };
    compared(LIBRARY).unwrap();
    assert!(compared(&LIBRARY.replace("new(3)", "new(4)")).is_err());
}
