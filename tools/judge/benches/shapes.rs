//! How fast shapes are, as ratios measured in one run: `cargo bench -p cp-judge`.

use std::fmt::Write;
use std::hint::black_box;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use cp_shape::Shape;
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const ROUNDS: usize = 9;
const SOLUTION: &str = r#"fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", input.split_whitespace().map(|it| it.parse::<i64>().unwrap()).sum::<i64>());
}"#;
const GENERATOR: &str = r#"fn main() {
    let seed: u64 = std::env::args().last().unwrap().parse().unwrap();
    println!("3\n{seed} {} {}", seed % 7, seed % 5);
}"#;

fn main() -> ExitCode {
    let array = |count: u32| Shape::parse(&format!("n: 1..={count}\n[1..=1e9; n]")).unwrap();
    let tree = |count: u32| Shape::parse(&format!("n: 1..={count}\ntree(n, 1..=1e9)")).unwrap();
    let draw = |shape: &Shape| cost(|| shape.draw_largest(&shape.extremes()[0]).unwrap());
    let (million, plain) = (draw(&array(1_000_000)), cost(plain_loop));
    let mut rows = vec![
        ("cases a second, shape over generator".to_owned(), search_ratio(), 1.3..=f64::MAX),
        (
            "time for a million numbers, shape over plain loop".to_owned(),
            million.0 / plain.0,
            0.0..=2.0,
        ),
    ];
    let grid = |rules| {
        Shape::parse(&format!("h: 3..=1000, w: 3..=1000\ng: [[0..=2; w]; h]\n{rules}")).unwrap()
    };
    let (ruled, free) =
        (draw(&grid("where border(g) == 1, 2 <= count(g, 2) <= 10")), draw(&grid("")));
    rows.push((
        "time for a million cells, with rules over without".to_owned(),
        ruled.0 / free.0,
        0.0..=2.0,
    ));
    for (name, small, large) in
        [("array", array(100_000), array(1_000_000)), ("tree", tree(20_000), tree(200_000))]
    {
        let (small, large) = (draw(&small), draw(&large));
        rows.push((format!("time for ten times the {name}"), large.0 / small.0, 0.0..=12.0));
        rows.push((format!("memory for ten times the {name}"), large.1 / small.1, 0.0..=12.0));
    }
    for (what, ratio, target) in &rows {
        println!("{ratio:6.2}  {what}{}", if target.contains(ratio) { "" } else { "  MISSED" });
    }
    ExitCode::from(u8::from(rows.iter().any(|(_, ratio, target)| !target.contains(ratio))))
}

/// The least time in seconds, and the peak of the heap in bytes.
fn cost(make: impl Fn() -> String) -> (f64, f64) {
    let (mut least, before) = (Duration::MAX, HEAP.current_usage());
    HEAP.reset_peak_usage();
    for _ in 0..ROUNDS {
        let started = Instant::now();
        black_box(make());
        least = least.min(started.elapsed());
    }
    (least.as_secs_f64(), (HEAP.peak_usage() - before) as f64)
}

fn plain_loop() -> String {
    let (mut rng, mut text) = (fastrand::Rng::with_seed(1), String::new());
    for _ in 0..1_000_000 {
        write!(text, "{} ", rng.u32(1..=1_000_000_000)).unwrap();
    }
    text
}

/// The solution is its own brute force, so both searches do the same work apart from the input.
fn search_ratio() -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for (name, source) in [("solution.rs", SOLUTION), ("generator.rs", GENERATOR)] {
        std::fs::write(folder.join(name), source).unwrap();
        assert!(
            Command::new("rustc")
                .args(["-O", name])
                .current_dir(folder)
                .status()
                .unwrap()
                .success()
        );
    }
    std::fs::write(folder.join("in.shape"), "n: 1..=9\n[1..=1e9; n]").unwrap();
    let pair = |_| cases(folder, ["--shape", "in.shape"]) / cases(folder, ["--gen", "./generator"]);
    let mut ratios = Vec::from_iter((0..5).map(pair));
    ratios.sort_by(f64::total_cmp);
    ratios[2]
}

fn cases(folder: &Path, inputs: [&str; 2]) -> f64 {
    let mut stress = Command::new(env!("CARGO_BIN_EXE_cp-judge"));
    stress.args(["stress", "--run", "./solution", "--brute", "./solution", "--seconds", "2"]);
    let output =
        String::from_utf8(stress.args(inputs).current_dir(folder).output().unwrap().stdout)
            .unwrap();
    // It says "AC program: 1234 cases agree".
    output.split_whitespace().nth(2).unwrap().parse().unwrap()
}
