//! A failure explains itself, at the user's own lines.

use crate::workspace::Workspace;

#[test]
fn an_overflow_is_named_after_the_judges_verdict() {
    let workspace = Workspace::empty("overflow");
    let source = "fn main() {\n    let n: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();\n    println!(\"{}\", dbg!(n) + n);\n}";
    workspace.add_problem("double", "", source);
    workspace.add_sample("double/1", "2000000000", "4000000000");
    let shown = workspace.run(&["test"]).stdout.replace('\\', "/");
    assert!(
        shown.starts_with("double  1  WA")
            && shown.contains("[crates/double/src/main.rs:3] n = 2000000000"),
        "{shown}"
    );
    assert!(
        shown.contains("at crates/double/src/main.rs:3: attempt to add with overflow"),
        "{shown}"
    );
    assert_eq!(workspace.verdicts(&["--debug"]), ["RE"]);

    workspace.write("crates/double/examples/large.rs", &crate::workspace::prints(2_000_000_000));
    let ran = workspace.run(&["stress", "--gen", "crates/double/examples/large.rs"]);
    assert!(
        ran.status == 1 && ran.stdout.contains("main.rs:3: attempt to add with overflow"),
        "{ran:#?}"
    );
}

#[test]
fn a_panic_in_a_library_names_its_line_and_the_solutions() {
    let workspace = Workspace::empty("panic");
    workspace.add_problem(
        "pick",
        "[dependencies]\ntools = { path = '../tools' }",
        "use tools::pick;\n\nfn main() {\n    println!(\"{}\", pick(&[1], 5));\n}",
    );
    workspace.write("crates/tools/Cargo.toml", "[package]\nname = 'tools'\nedition = '2021'");
    workspace.write(
        "crates/tools/src/lib.rs",
        "// Picks.\n\npub fn pick(all: &[u8], at: usize) -> u8 {\n    all[at]\n}",
    );
    workspace.add_sample("pick/1", "", "1");
    for flags in [&["test"][..], &["test", "--debug"], &["test", "--json"]] {
        let shown = workspace.run(flags).stdout.replace("\\\\", "/").replace('\\', "/");
        assert!(
            shown.contains("panic at crates/tools/src/lib.rs:4: index out of bounds"),
            "{shown}"
        );
        assert!(
            shown.contains("called from crates/pick/src/main.rs:4") && !shown.contains("Main.rs"),
            "{shown}"
        );
    }
}

#[test]
fn a_bundle_that_is_not_confirmed_is_judged_with_a_warning() {
    let workspace = Workspace::empty("unconfirmed");
    workspace.add_problem(
        "line",
        "",
        "fn main() { println!(\"{}\", module_path!().len().min(1)) }",
    );
    workspace.add_sample("line/1", "", "1");
    let ran = workspace.run(&["test"]);
    assert!(ran.status == 0 && ran.stderr.starts_with("warning: not confirmed"), "{ran:#?}");
}

#[test]
fn a_judges_variables_are_set_and_its_stack_is_given() {
    let workspace = Workspace::empty("variables");
    let source = "fn down(n: u32) -> u32 { if n == 0 { 0 } else { std::hint::black_box([down(n - 1); 256])[0] } }
        fn main() { println!(\"{} {}\", std::env::var(\"ONLINE_JUDGE\").unwrap(), down(80_000)) }";
    workspace.add_problem("deep", "judge = 'luogu'\ntime-limit-ms = 60000", source);
    workspace.add_sample("deep/1", "", "luogu 0");
    assert_eq!(workspace.verdicts(&[]), ["AC"]);
}
