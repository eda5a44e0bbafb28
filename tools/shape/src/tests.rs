use std::cell::Cell;
use std::collections::HashSet;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::*;

const MANUAL: &str = include_str!("../../../docs/shapes.md");
/// Corners of the language that the manual's shapes do not reach.
const CORNERS: [&str; 20] = [
    "h: 4..=9, w: 4..=9\nr: 0..h, c: 0..w\ng: [[0..=2; w]; h]\nwhere border(g) == 1\nwhere g[r + 1][c + 1] == 0\nwhere 2 <= count(g, 2) <= 5",
    "h: 3..=9, w: 3..=9\ng: [\".#S\"{w}; h]\nwhere border(g) == \"#\", count(g, \"S\") == 1",
    "t: 1..=5\n[{\nn: 2..=9, x: 1..=99, y: 1..=99\n[a: 0..=5000; n]\nwhere total(a) % 2 == 1\nwhere x * y >= n, a[n] == 4321\n}; t]",
    "h: 2..=6, w: 2..=6\ng: [\".#\"{w}; h] once \"S\"\nwhere border(g) == \"#\"",
    "x: 0..=1e9, y: 0..=1e9\nwhere x + 2 * y == 777777",
    "n: 1..=6\ng: [[0..=9; n]; n]\nwhere diagonal(g) == 0, total(g) <= 20",
    "[{\nw: 1..=5, h: 1..=5\n[[0..=1; w]; h]\n}; until (0, 0)]",
    "[{\nn: 1..=5\n[1..=9; n]\n}; until end]",
    "n: 1..=9\n[(x: 1..=9, y: 1..=3, 1..=2); n] sorted(y) distinct(x)",
    "n: 0..=6, m: 0..=9\ngraph(n, m, (0.0..=1.0, \"x\" | \"y\")) directed acyclic",
    "n: 1..=7, m: 0..=9\ngraph(n, m) multi connected",
    "n: 1..=9, m: 0..n\ngraph(n, m) acyclic",
    "n: 1..=9\n[(1..=3, \"ab\"{1..=2}); n] sorted distinct",
    "n: 2..=9\n[1..=i; n - 1]\n[[0..=9; i]; n]",
    "n: 1..=9\n[a: 1..=9; n]\nsum a <= 20",
    "n: 1..=5\n[-10^38..=10^38; 2 * n] distinct\n([\"a-c\"{1}; n],)",
    "t: 1..=5\n[{\nh: 1..=9, w: 2..=9\n[\".#\"{w}; h] once \"SG\"\n}; t]\nsum h * w <= 30",
    "\"a-z\"{length: 1..=2e5}\n\"a-z?\"{1..=length}",
    "n: 1..=2e5\n[(-1e9..=1e9, -1e9..=1e9); n] distinct\n[0..=10^18; n] sorted distinct",
    "n: 1..=1000\n[[0.00..=1.00; n]; n]",
];

fn manuals_shapes() -> Vec<&'static str> {
    MANUAL.split("```shape\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

fn all_shapes() -> impl Iterator<Item = (&'static str, Shape)> {
    let parsed =
        |text| (text, Shape::parse(text).unwrap_or_else(|error| panic!("{error} in\n{text}")));
    manuals_shapes().into_iter().chain(CORNERS).map(parsed)
}

fn reach(seed: u64) -> Reach {
    let magnitude = if seed.is_multiple_of(4) { 127 } else { 0 };
    Reach { size: seed as usize % 9, magnitude, tests: if seed % 7 == 3 { 20 } else { 0 } }
}

#[track_caller]
fn shrunk(shape: &str, input: &str, fails: impl Fn(&[&str]) -> bool) -> String {
    let (mut best, deadline) = (input.to_owned(), Instant::now() + Duration::from_secs(60));
    Shape::parse(shape).unwrap().shrink(input, &|| Instant::now() < deadline, &mut |input| {
        let still_fails = fails(&Vec::from_iter(input.split_whitespace()));
        if still_fails {
            best = input.to_owned();
        }
        still_fails
    });
    best
}

#[test]
fn the_manual_has_a_first_shape_and_ten_common_ones() {
    assert!(manuals_shapes().len() >= 11);
}

#[test]
fn what_is_drawn_reads_back() {
    for (text, shape) in all_shapes() {
        let inputs =
            Vec::from_iter((0..150).map(|seed| shape.draw_small(seed, reach(seed)).unwrap()));
        for input in &inputs {
            shape.check(input).unwrap_or_else(|error| panic!("{error} for\n{input}in\n{text}"));
        }
        assert!(HashSet::<&String>::from_iter(&inputs).len() > 30, "{text}");
        assert_eq!(inputs[7], shape.draw_small(7, reach(7)).unwrap());
    }
}

#[test]
fn the_largest_inputs_read_back() {
    for (text, _) in all_shapes() {
        // At full size, this would take minutes in a debug build.
        let shape =
            Shape::parse(&text.replace("e5", "e2").replace("e4", "e1").replace("1000", "10"))
                .unwrap();
        for extreme in shape.extremes() {
            let input =
                shape.draw_largest(&extreme).unwrap_or_else(|error| panic!("{error} in\n{text}"));
            shape
                .check(&input)
                .unwrap_or_else(|error| panic!("{error} for {extreme:?} of\n{text}"));
        }
    }
}

#[test]
fn all_that_an_input_shrinks_to_is_legal_and_shrinking_ends() {
    for (text, shape) in all_shapes() {
        for seed in 0..12 {
            let (mut rng, deadline) =
                (Rng::with_seed(seed), Instant::now() + Duration::from_secs(60));
            shape.shrink(
                &shape.draw_small(seed, reach(seed)).unwrap(),
                &|| Instant::now() < deadline,
                &mut |input| {
                    shape
                        .check(input)
                        .unwrap_or_else(|error| panic!("{error} for\n{input}in\n{text}"));
                    rng.u8(..3) == 0
                },
            );
            assert!(Instant::now() < deadline, "{text}");
        }
    }
}

#[test]
fn damaged_shapes_never_panic_or_hang() {
    const SCRAPS: [&str; 25] = [
        "?",
        "[",
        "]",
        "(",
        ")",
        "{",
        "}",
        "|",
        ",",
        ";",
        "\n",
        "..",
        "..=",
        "-",
        "^",
        "*",
        "0",
        "9",
        "n",
        "i",
        "\"",
        "é",
        " distinct",
        "10^38",
        "\nsum n <= 3\n",
    ];
    let (texts, mut rng) = (Vec::from_iter(all_shapes().map(|(text, _)| text)), Rng::with_seed(1));
    let (deadline, mut parsed) = (Instant::now() + Duration::from_secs(240), 0);
    for seed in 0..4000 {
        // Every tenth is made of scraps alone.
        let start = if seed % 10 == 0 { "" } else { texts[rng.usize(..texts.len())] };
        let mut pieces = Vec::from_iter(start.split_inclusive(|c: char| !c.is_alphanumeric()));
        for _ in 0..if start.is_empty() { 8 } else { rng.usize(1..=2) } {
            let at = rng.usize(..=pieces.len());
            let end = pieces.len().min(at + rng.usize(..2));
            pieces.splice(at..end, rng.choice(SCRAPS).filter(|_| rng.bool() || start.is_empty()));
        }
        let text = pieces.concat();
        match Shape::parse(&text) {
            Err(error) => {
                assert!(error.place.line <= text.lines().count() + 1, "{error} in\n{text}")
            }
            Ok(shape) => {
                parsed += 1;
                let _ =
                    (shape.facts(), shape.widenings(), shape.has_layout_of("1"), shape.extremes());
                let _ = shape.check("3 2\n1 -1 ab\n170141183460469231731687303715884105727 1");
                if let Some(Ok(input)) =
                    (seed % 4 == 0).then(|| shape.draw_small(seed, reach(seed / 4)))
                {
                    let steps = Cell::new(0);
                    shape.shrink(&input, &|| steps.replace(steps.get() + 1) < 200, &mut |_| {
                        rng.bool()
                    });
                }
            }
        }
        assert!(Instant::now() < deadline, "{text}");
    }
    assert!(parsed > 400, "only {parsed} were shapes");
}

#[test]
fn an_error_has_its_place_and_what_was_expected() {
    let error = |text| Shape::parse(text).unwrap_err().to_string();
    assert_eq!(
        error("n: 1..=9\n[1..=9; m]"),
        "2:9: `m` is not known: expected `m: ...` before this"
    );
    assert!(error("n: 1..=9\n[1..=9; n\n7").starts_with("2:1: "));
    assert!(error("9..=1").contains("empty"));
    assert!(error(&"[".repeat(100_000)).starts_with("1:33: "));
}

#[test]
fn a_shape_that_nothing_fits_is_refused_with_its_line() {
    let error = |text| Shape::parse(text).unwrap().draw_small(1, reach(1)).unwrap_err().to_string();
    assert!(
        error("n: 5..=9\n[1..=3; n] distinct").starts_with("2:2: no input was found that fits")
    );
    assert!(
        error("1\n[[[0..=1; 1e9]; 1e9]; 1e9]")
            .starts_with("2:1: this makes an input of over 256 MiB")
    );
}

#[test]
fn a_misfit_names_its_token_and_both_lines() {
    let misfit = |shape, input| Shape::parse(shape).unwrap().check(input).unwrap_err().to_string();
    assert_eq!(
        misfit("n: 1..=9\n[1..=n; n]", "2\n1 -3\n"),
        "2:2: expected an integer from 1 to 2, at `-3` on line 2 of the input"
    );
    assert!(misfit("tree(4)", "1 2 2 3 3 1").contains("not connected"));
    assert!(misfit("graph(3, 3) directed acyclic", "1 2 2 3 3 1").contains("has a cycle"));
    assert!(misfit("[1..=9; 2] sorted", "2 1").contains("not sorted"));
    assert!(misfit("[n: 1..=9; 2]\nsum n <= 9", "5 5").starts_with("2:1: the total is over 9"));
    assert!(misfit("1..=9", "1 2").contains("expected the end of the input"));
}

#[track_caller]
fn largest(shape: &str, name: &str) -> String {
    let shape = Shape::parse(shape).unwrap();
    let input =
        shape.draw_largest(shape.extremes().iter().find(|it| it.name == name).unwrap()).unwrap();
    shape.check(&input).unwrap();
    input
}

#[test]
fn the_largest_inputs_are_what_their_names_say() {
    let array = "n: 1..=4\n[-3..=3; n]";
    assert_eq!(largest(array, "lower"), "4\n-3 -3 -3 -3\n");
    assert_eq!(largest(array, "falling"), "4\n3 1 -1 -3\n");
    assert_eq!(largest("n: 1..=4\ntree(n)", "path"), "4\n1 2\n2 3\n3 4\n");
    assert_eq!(largest("n: 1..=4\ntree(n)", "star"), "4\n1 2\n1 3\n1 4\n");
    assert_eq!(largest("n: 1..=9\n[(l: 1..=n, l..=n); 2]", "wide"), "9\n1 9\n1 9\n");
    assert_eq!(largest("[(1, 5) | (2,) | (3, 7); 2]", "only-2"), "2\n2\n");
    let tests = "t: 1..=5\n[(n: 1..=3, [7; n]); t]\nsum n <= 6";
    assert_eq!(largest(tests, "upper"), "2\n3 7 7 7\n3 7 7 7\n");
    assert_eq!(largest(tests, "one-test"), "1\n3 7 7 7\n");
    assert_eq!(largest(tests, "many-small"), "5\n1 7\n1 7\n1 7\n1 7\n2 7 7\n");
    assert!(Shape::parse("n: 1..").unwrap().extremes().is_empty());
}

#[test]
fn sizes_that_limit_each_other_each_get_their_turn() {
    let first_line = |shape, name| largest(shape, name).lines().next().unwrap().to_owned();
    for grid in [
        "h: 1..=1e4, w: 1..=1e4 / h\n[\".#\"{w}; h]",
        "h: 1..=1e4, w: 1..=1e4\n[\".#\"{w}; h]\nsum h * w <= 1e4",
    ] {
        assert_eq!(
            ["most-h", "most-w", "random"].map(|name| first_line(grid, name)),
            ["10000 1", "1 10000", "100 100"]
        );
    }
    assert_eq!(first_line("a: 1..=100, b: 1..=100 - a\n[1; a]\n[1; b]", "most-a"), "99 1");
    assert_eq!(first_line("n: 2..=100, m: 1..=1e4\ngraph(n, m)", "random"), "100 4950");
    assert_eq!(first_line("n: 2..=100, m: 1..=50\ngraph(n, m) connected", "random"), "51 50");
    assert_eq!(
        first_line("n: 1..=30, k: 1..=1e4\n[(l: 1..=n, l..=n); k] distinct", "random"),
        "30 465"
    );
}

#[test]
fn each_pair_of_single_numbers_meets_at_each_mix() {
    let shape = Shape::parse("0..=1, 0..=1, 0..=1, 0..=1, 0..=1").unwrap();
    let inputs = Vec::from_iter(
        shape
            .extremes()
            .iter()
            .map(|it| shape.draw_largest(it).unwrap().replace(' ', "").into_bytes()),
    );
    for (first, second) in (0..5).flat_map(|first| (0..first).map(move |second| (first, second))) {
        let mixes = HashSet::<_>::from_iter(inputs.iter().map(|it| (it[first], it[second])));
        assert_eq!(mixes.len(), 4);
    }
}

/// Every text of up to `most` tokens from 0 to 3 is tried, so no legal input can be overlooked.
#[test]
fn on_tiny_shapes_every_legal_input_is_drawn() {
    for (text, most) in [
        ("n: 1..=3\n[0..=2; n]", 4),
        ("n: 1..=3\ntree(n)", 5),
        ("n: 1..=3\ntree(n) ordered", 5),
        ("n: 1..=3, m: 0..=2\ngraph(n, m)", 6),
        ("n: 1..=2, m: 0..=2\ngraph(n, m) multi", 6),
        ("n: 1..=3, m: 0..=2\ngraph(n, m) directed acyclic", 6),
        ("n: 1..=3\npermutation(n)", 4),
        ("n: 0..=2\n[(l: 1..=3, l..=3); n] distinct", 5),
        ("[(1, 0..=1) | (2,) | (3, 2 | 3); 2]", 4),
        ("t: 1..=2\n[(n: 1..=2, [0..=1; n] sorted); t]\nsum n <= 3", 6),
    ] {
        let shape = Shape::parse(text).unwrap();
        let tokens = |input: &str| input.split_whitespace().collect::<Vec<_>>().join(" ");
        let drawn = HashSet::<_>::from_iter(
            (0..6000).map(|seed| tokens(&shape.draw_small(seed, reach(seed)).unwrap())),
        );
        let spelt = |length: u32, code: u32| {
            String::from_iter((0..length).map(|at| format!("{} ", code >> (2 * at) & 3)))
        };
        let all = (1..=most)
            .flat_map(|length| (0..1 << (2 * length)).map(move |code| spelt(length, code)));
        let legal =
            HashSet::from_iter(all.filter(|it| shape.check(it).is_ok()).map(|it| tokens(&it)));
        assert_eq!(drawn, legal, "{text}");
    }
}

#[test]
fn a_bound_may_be_typed_as_people_do() {
    for typed in ["200,000", "2×10^5", "2·10⁵", "2*10**5", "2 ⋅ 10^5", "200_000", "0.2 * 10^6"]
    {
        assert_eq!(largest(&format!("n: 1..={typed}"), "upper"), "200000\n", "{typed}");
    }
    assert_eq!(largest("−1,000,000..=5,100..=200", "lower"), "-1000000 100\n");
    let error = |text| Shape::parse(text).unwrap_err().to_string();
    assert!(error("n: 1..=2,500").contains("may be one number or two"));
    assert!(error("n: 1..=200 000").contains("no space"));
}

/// The lines of each widening that differ from the shape's own.
fn widenings(text: &str) -> Vec<String> {
    let new_lines = |wider: &Shape| {
        String::from_iter(wider.text().lines().filter(|line| !text.lines().any(|old| old == *line)))
    };
    Shape::parse(text).unwrap().widenings().iter().map(new_lines).collect()
}

#[test]
fn assumptions_are_dropped_alone_then_together_and_facts_never() {
    assert_eq!(
        widenings("n: 2?..\nl: 1.., r: l + 1?..\n[1?..=r?; n] distinct?"),
        [
            "n: 1?..",
            "l: 1.., r: l?..",
            "[1?..=r?; n]",
            "l: 1.., r: 1?..",
            "[1?..; n] distinct?",
            "l: 1.., r: 0?..",
            "[0?..=r?; n] distinct?",
            "n: 1?..l: 1.., r: l?..[1?..=r?; n]",
            "n: 1?..l: 1.., r: 0?..[0?..; n]"
        ]
    );
    assert_eq!(widenings("n: 2..=9\n[1..=n; n] sorted"), [""; 0]);
    assert_eq!(
        widenings("// Guessed from the solution\nn: 2..=9\npermutation(n)"),
        ["n: 1?..=9", "[1?..=n?; n]", "n: 1?..=9[1?..=n?; n]"]
    );
}

#[test]
fn an_open_bound_is_tried_at_round_numbers() {
    let shape = Shape::parse("1..").unwrap();
    let draw = |seed| shape.draw_small(seed, Reach { size: 1, magnitude: 20, tests: 0 }).unwrap();
    assert!((0..50).any(|seed| draw(seed) == "1000000\n"));
}

#[test]
fn a_case_refutes_no_more_than_it_must() {
    let shape =
        Shape::parse("n: 2?..=9\n[1?..; n] sorted? distinct?\n\"ab\"?{n?}\ntree(n)?").unwrap();
    let admitting = |input| shape.admitting(input).map(|wider| wider.text().to_owned());
    assert_eq!(
        admitting("2 0 0 az 2 2").unwrap(),
        "n: 2?..=9\n[0?..; n] sorted?\n\"a-zab\"?{n?}\ngraph(n, n - 1) multi"
    );
    assert_eq!(admitting("10"), None);
    assert!(
        shape.facts().check("1 -5 #").is_ok()
            && shape.has_layout_of("1 -5 #")
            && !shape.has_layout_of("1 -5")
    );

    let tree = Shape::parse("tree(2)").unwrap();
    assert_eq!(
        [tree.given(&["1 2"]).text(), tree.given(&["2 1"]).text()],
        ["tree(2) ordered?", "tree(2)"]
    );
}

#[test]
fn shrinking_keeps_counts_and_positions_in_step() {
    // It fails if the number that `k` points at is over 100.
    let fails = |it: &[&str]| it[1 + it[1].parse::<usize>().unwrap()].parse::<i64>().unwrap() > 100;
    assert_eq!(shrunk("n: 1.., k: 1..=n\n[..; n]", "5 4\n7 -8 9 5000 6\n", fails), "1 1\n101\n");
}

#[test]
fn shrinking_drops_rows_columns_and_vertices() {
    let has_two_walls = |it: &[&str]| it.concat().matches('#').count() >= 2;
    let maze = "h: 1.., w: 1..\n[\".#\"{w}; h]";
    assert_eq!(shrunk(maze, "3 4\n....\n#..#\n....\n", has_two_walls), "1 2\n##\n");

    let has_weight_9 = |it: &[&str]| it[2..].chunks(3).any(|edge| edge[2] == "9");
    let graph = "n: 2.., m: n - 1..\ngraph(n, m, 1..=9) connected";
    assert_eq!(
        shrunk(graph, "5 6\n1 2 1\n2 3 2\n3 4 9\n4 5 3\n1 5 4\n2 5 5\n", has_weight_9),
        "2 1\n1 2 9\n"
    );
}

#[test]
fn rules_hold_in_what_is_drawn_by_a_count_that_is_not_the_readers() {
    let (text, room) = all_shapes().find(|(text, _)| *text == CORNERS[0]).unwrap();
    let small = (0..300).map(|seed| room.draw_small(seed, reach(seed)).unwrap());
    for input in small.chain(room.extremes().iter().map(|it| room.draw_largest(it).unwrap())) {
        let numbers = |line: &str| line.split(' ').map(|it| it.parse().unwrap()).collect();
        let lines: Vec<Vec<usize>> = input.lines().map(numbers).collect();
        let (start, grid) = (&lines[1], &lines[2..]);
        let sides = grid.iter().flat_map(|row| [&row[0], &row[row.len() - 1]]);
        let mut border = sides.chain(&grid[0]).chain(&grid[grid.len() - 1]);
        let springs = grid.concat().into_iter().filter(|&cell| cell == 2).count();
        let is_legal = border.all(|&cell| cell == 1)
            && grid[start[0]][start[1]] == 0
            && (2..=5).contains(&springs);
        assert!(is_legal, "{input}in\n{text}");
    }
}

#[test]
fn a_rule_that_is_mistyped_or_never_met_is_an_error_on_its_line() {
    let start = "n: 1..=5\na: [1..=9; n]\nwhere ";
    for rule in ["total(b) > 1", "total(a)", "border(a) == 1", "a[1][2] == 1", "n = 1"] {
        assert_eq!(Shape::parse(&format!("{start}{rule}")).unwrap_err().place.line, 3, "{rule}");
    }
    let shape = Shape::parse(&format!("{start}total(a) > 100")).unwrap();
    let error = shape.draw_small(1, reach(1)).unwrap_err();
    assert!(error.place.line == 3 && error.message.contains("total(a) > 100"), "{error}");
}

#[test]
fn a_sum_counts_a_name_in_every_option() {
    let shape = Shape::parse("[(1, k: 1..=9) | (2, k: 1..=9); 2]\nsum k <= 9").unwrap();
    assert!(shape.check("1 4 2 5").is_ok() && shape.check("1 5 2 5").is_err());
}

#[test]
fn shrinking_drops_tests_before_a_closing_line() {
    let has_a_7 = |it: &[&str]| it.contains(&"7");
    assert_eq!(
        shrunk("[(1..=9, 1..=9); until (0, 0)]", "3 4\n2 7\n5 5\n0 0\n", has_a_7),
        "1 7\n0 0\n"
    );
}

#[test]
fn all_that_an_input_is_varied_to_is_legal_and_new() {
    let (hints, mut count) = (Hints::of("7 300 'b'", ""), 0);
    for (text, shape) in all_shapes() {
        let mut varied = HashSet::new();
        for seed in 0..60 {
            let input = shape.draw_small(seed, reach(seed)).unwrap();
            varied.extend(shape.vary(&input, &hints, seed));
        }
        for input in &varied {
            shape.check(input).unwrap_or_else(|error| panic!("{error} for\n{input}in\n{text}"));
        }
        count += varied.len();
    }
    assert!(count > 40 * all_shapes().count(), "{count}");
}

#[test]
fn varying_swaps_repeats_drops_and_takes_the_sources_constants() {
    let (shape, hints) = (Shape::parse("n: 1..=9\n[0..=1e9; n]").unwrap(), Hints::of("4711", ""));
    let all = Vec::from_iter((0..2000).filter_map(|seed| shape.vary("3\n5 6 7\n", &hints, seed)));
    for wanted in ["3\n7 6 5\n", "4\n5 6 6 7\n", "2\n5 7\n", "3\n5 4711 7\n", "3\n5 6 8\n"] {
        assert!(all.iter().any(|input| input == wanted), "{wanted}");
    }
}

#[test]
fn positions_make_one_cycle_and_one_path() {
    assert_eq!(largest("n: 1..=4\n[1..=n; n]", "cycle"), "4\n2 3 4 1\n");
    assert_eq!(largest("n: 1..=4\n[0..n; n]", "path"), "4\n1 2 3 3\n");
    assert_eq!(largest("n: 1..=4\npermutation(n)", "cycle"), "4\n2 3 4 1\n");
}

#[test]
fn tests_are_drawn_in_numbers_and_taken_apart() {
    let shape = Shape::parse("t: 1..=1e4\n[{\nn: 1..=99\n[1..=99; n]\n}; t]").unwrap();
    let batch = shape.draw_small(1, Reach { size: 6, magnitude: 0, tests: 300 }).unwrap();
    assert!(batch.starts_with("300\n") && HashSet::<_>::from_iter(batch.lines()).len() > 150);
    assert_eq!(shape.only_tests("3\n1\n5\n2\n6 7\n1\n8\n", 1..2).unwrap(), "1\n2\n6 7\n");
    assert!(!Shape::parse("n: 1..=9\n[(1..=9, 1..=9); n]").unwrap().has_tests());
}

#[test]
fn an_illegal_input_makes_the_one_assumption_that_it_breaks_a_fact() {
    let shape = Shape::parse("n: 2?..\n[a: 1?..; n] sorted?\nwhere? a[1] == 1").unwrap();
    let forbidding = |input| shape.forbidding(input).map(|it| it.text().to_owned());
    assert_eq!(forbidding("3 1 5 2").unwrap(), shape.text().replace("sorted?", "sorted"));
    assert_eq!(forbidding("2 3 5").unwrap(), shape.text().replace("where?", "where"));
    assert_eq!([forbidding("2 5 3"), forbidding("2 1 3")], [None, None]);
}
