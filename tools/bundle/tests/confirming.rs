//! What is not `same code`, though it looks like something that is excused.

mod support;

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
