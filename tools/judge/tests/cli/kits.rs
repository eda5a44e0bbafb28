//! The commands that need a test kit.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use crate::workspace::Workspace;

/// The problem and the program of each kit of this workspace.
static KITS: LazyLock<Vec<(String, String)>> = LazyLock::new(build_kits);

fn build_kits() -> Vec<(String, String)> {
    let manifest = Workspace::ours().root.join("Cargo.toml");
    let workspace = cp_bundle::Workspace::open(Some(&manifest)).unwrap();
    let metadata = workspace.metadata();
    let targets = metadata.workspace_packages().into_iter().flat_map(|package| &package.targets);
    let build = |problem: &str| {
        // The judge would build again a kit that Cargo alone has built, under another test's feet.
        let ran = Workspace::ours().run(&["show", problem]);
        assert_eq!(ran.status, 0, "{ran:#?}");
        let kit = format!("{problem}-kit");
        (problem.to_owned(), metadata.target_directory.join("release/examples").join(kit).into())
    };
    let problems = targets
        .filter(|target| target.is_example())
        .filter_map(|target| target.name.strip_suffix("-kit"));
    problems.map(build).collect()
}

fn kit_of(problem: &str) -> String {
    KITS.iter().find(|(known, _)| known == problem).unwrap().1.clone()
}

fn command(kit: &str, arguments: &str) -> String {
    format!("{} {arguments}", shlex::try_quote(kit).unwrap())
}

#[test]
fn every_wrong_solution_gets_its_declared_verdict() {
    let mut tried = 0;
    for (problem, kit) in KITS.clone() {
        let listed =
            String::from_utf8(Command::new(&kit).arg("wrong").output().unwrap().stdout).unwrap();
        for (name, verdict) in listed.lines().map(|line| line.split_once(' ').unwrap()) {
            let wrong = command(&kit, &format!("wrong {name}"));
            let ran = Workspace::ours().run(&["test", &problem, "--json", "--run", &wrong]);
            assert!(
                ran.status == 1 && ran.verdicts().contains(&verdict.to_owned()),
                "{name}: {ran:#?}"
            );
            tried += 1;
        }
    }
    assert!(tried >= 8);
}

#[test]
fn stress_saves_a_small_legal_counter_example_under_a_free_name() {
    let (ours, scratch) = (Workspace::ours(), Workspace::empty("stress"));
    let kit = kit_of("boj1600");
    let (wrong, right) = (command(&kit, "wrong one-visit-per-cell"), command(&kit, "reference"));
    let folder = scratch.root.join("samples/saved");
    let folder = folder.to_str().unwrap();
    scratch.add_sample("saved/stress1", "0\n1 1\n0\n", "0\n");

    let ran = ours.run(&[
        "stress", "boj1600", "--run", &wrong, "--seed", "7", "--trials", "20000", "--save", folder,
    ]);
    let input = scratch.read("samples/saved/stress2.in");
    assert!(
        ran.status == 1
            && ran.stdout.contains("(seed 7)")
            && input.lines().all(|line| ran.stdout.contains(line)),
        "{ran:#?}"
    );
    assert!(input.split_whitespace().count() <= 40, "{input}");
    let judge =
        |program| ours.run(&["test", "boj1600", "--json", "--cases", folder, "--run", program]);
    assert_eq!(judge(&wrong).verdicts(), ["AC", "WA"]);
    let ran = judge(&right);
    assert!(ran.status == 0 && ran.stderr.is_empty(), "{ran:#?}");

    let ran = ours.run(&["stress", "boj1600", "--run", &right, "--trials", "60"]);
    assert!(ran.status == 0 && ran.stdout.contains("agree with the brute force"), "{ran:#?}");
}

#[test]
fn a_sample_outside_the_bounds_is_noted_and_still_run() {
    let reference = command(&kit_of("hiking"), "reference");
    let ran = Workspace::ours().run(&["test", "hiking", "--run", &reference]);
    assert!(ran.status == 0 && ran.stderr.contains("N is 3, outside 5..=13"), "{ran:#?}");
    assert!(ran.stdout.contains("large/most-routes"));
}

#[test]
fn show_draws_without_colour_and_sends_a_large_grid_to_svg() {
    let (ours, scratch) = (Workspace::ours(), Workspace::empty("show"));
    let path = |name: &str| scratch.root.join("scratch").join(name).to_str().unwrap().to_owned();
    scratch.write("scratch/small.in", "2\n1 2\n1 3\n");
    let ran = ours.run(&["show", "boj1937", &path("small.in")]);
    assert_eq!(ran.stdout, "Cells on the longest path: 3\n[1]→[2]↓\n 1  [3] \n");

    assert_eq!(ours.run(&["show", "hiking"]).status, 0);

    scratch.write("scratch/large.in", &format!("101 {}", "1 ".repeat(101 * 101)));
    ours.run(&["show", "boj1937", &path("large.in")]).assert_fails_with("--svg");
    ours.run(&["show", "boj1937", &path("small.in"), "--svg", &path("large.in")])
        .assert_fails_with("left alone");
}

#[test]
fn the_pictures_in_the_docs_are_up_to_date() {
    let (ours, scratch) = (Workspace::ours(), Workspace::empty("pictures"));
    let fresh = scratch.root.join("picture.svg");
    for problem in ["boj1937", "boj1600", "swea2105", "hiking"] {
        let page = ours.read(&format!("docs/problems/{problem}.md"));
        let sample = page
            .split_whitespace()
            .find(|word| Path::new(word).extension().is_some_and(|end| end == "in"));
        let ran = ours.run(&["show", problem, sample.unwrap(), "--svg", fresh.to_str().unwrap()]);
        assert_eq!(ran.status, 0, "{ran:#?}");
        assert_eq!(scratch.read("picture.svg"), ours.read(&format!("docs/problems/{problem}.svg")));
    }
}

#[test]
fn the_counter_examples_in_the_docs_hold() {
    let (ours, scratch) = (Workspace::ours(), Workspace::empty("mistakes"));
    for problem in ["boj1937", "boj1600", "swea2105", "hiking"] {
        let (kit, page) = (kit_of(problem), ours.read(&format!("docs/problems/{problem}.md")));
        let rows: Vec<_> = page.lines().filter(|line| line.contains("`) | `")).collect();
        assert!(!rows.is_empty(), "{problem}");
        for row in rows {
            let quoted: Vec<_> = row.split('`').skip(1).step_by(2).collect();
            let [mistake, input @ .., right, wrong] = &quoted[..] else { panic!("{row}") };
            scratch.write("input", &input.join("\n"));
            for (arguments, answer) in [(&["brute-force"][..], right), (&["wrong", mistake], wrong)]
            {
                let input = std::fs::File::open(scratch.root.join("input")).unwrap();
                let output = Command::new(&kit).args(arguments).stdin(input).output().unwrap();
                assert_eq!(String::from_utf8(output.stdout).unwrap().trim(), *answer, "{row}");
            }
        }
    }
}

#[test]
fn a_new_kit_finds_the_first_mistake_once_it_has_a_brute_force() {
    let workspace = Workspace::like_ours();
    assert_eq!(workspace.run(&["new", "total", "--template", "grid", "--kit"]).status, 0);
    let fill_in = |path: &str, code: &str| {
        let text = workspace.read(path);
        let hole = text.lines().find(|line| line.contains("todo!")).unwrap();
        workspace.write(path, &text.replace(hole, code));
    };
    fill_in("crates/total/src/main.rs", "grid.rows().next().unwrap().iter().sum()");
    fill_in("crates/total/examples/total-kit.rs", "self.0.cells().iter().sum::<i64>().to_string()");
    // Ours has the kit's dependencies built already.
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut stress = workspace.command(&["stress", "total", "--seed", "1", "--trials", "20000"]);
    let output = stress.env("CARGO_TARGET_DIR", target).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert_eq!(workspace.read("samples/total/stress1.in"), "2 1\n0\n1\n");
    assert_eq!(workspace.read("samples/total/stress1.out"), "1\n");
}

#[test]
fn bench_checks_the_answers_before_it_compares_times() {
    let ours = Workspace::ours();
    ours.run(&["bench", "hiking", "--against", "echo 0"])
        .assert_fails_with("`against` gets WA on ramp");
    let ran = ours.run(&["bench", "hiking"]);
    assert!(
        ran.status == 0
            && ran.stdout.contains("x the floor")
            && ran.stdout.contains("10x the cells"),
        "{ran:#?}"
    );
}
