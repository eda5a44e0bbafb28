use super::*;

mod statements;

/// The guess, without its comments.
#[track_caller]
fn lines_of(evidence: Evidence) -> String {
    let text = guess(evidence).unwrap();
    Vec::from_iter(text.lines().filter(|line| !line.starts_with("//"))).join("\n")
}

/// The guess for a `main` with that body.
#[track_caller]
fn guessed(body: &str, samples: &[&str]) -> String {
    lines_of(Evidence {
        samples,
        source: Some(&format!("fn main() {{\n{body}\n}}")),
        statement: None,
    })
}

#[test]
fn upper_bounds_stay_open_and_a_size_is_1_only_if_a_sample_says_so() {
    let body = "input! { n: usize, a: [i64; n] }";
    assert_eq!(guessed(body, &["5\n2 -3 4 -1 2\n", "3\n1 2 3\n"]), "n: 2?..\n[..; n]");
    assert_eq!(guessed(body, &["3\n70 0 70\n", "1\n9\n"]), "n: 1?..\n[0?..; n]");
}

#[test]
fn trees_graphs_and_ranges() {
    let tree =
        "input! { n: usize, q: usize, e: [(Usize1, Usize1); n - 1], r: [(Usize1, Usize1); q] }";
    let samples = ["4 3\n1 2\n3 1\n3 4\n1 4\n2 2\n1 3\n"];
    assert_eq!(guessed(tree, &samples), "n: 2?.., q: 1?..\ntree(n)?\n[(x: 1?..=n?, x?..=n?); q]");

    let graph = "input! { n: usize, m: usize, e: [(Usize1, Usize1, u64); m] }";
    assert_eq!(
        guessed(graph, &["3 3\n1 2 50\n2 3 60\n3 1 70\n"]),
        "n: 2?.., m: n - 1?..\ngraph(n, m, 1?..)? connected?"
    );
    assert_eq!(
        guessed(graph, &["4 2\n1 2 50\n2 1 60\n"]),
        "n: 2?.., m: 2?..\ngraph(n, m, 1?..)? directed"
    );
}

#[test]
fn order_needs_evidence() {
    let body = "input! { n: usize, a: [u64; n] }";
    assert_eq!(guessed(body, &["4\n2 4 1 3\n"]), "n: 2?..\npermutation(n)?");
    assert_eq!(guessed(body, &["5\n10 25 31 47 90\n"]), "n: 2?..\n[1?..; n] sorted? distinct?");
    // Large numbers differ by chance, and ties are what finds mistakes.
    assert_eq!(guessed(body, &["4\n900000 17 52000 999\n"]), "n: 2?..\n[1?..; n]");
}

#[test]
fn words_have_their_letters_and_lengths() {
    let maze = "input! { h: usize, w: usize, rows: [Chars; h] }";
    assert_eq!(
        guessed(maze, &["2 3\nS.#\n#.G\n", "1 2\nSG\n"]),
        "h: 1?.., w: 2?..\n[\".#GS\"?{w?}; h] once \"GS\"?"
    );
    let two = "input! { s: Chars, t: Chars }";
    assert_eq!(
        guessed(two, &["abcdefgh\nhgfedcba\n", "x\nyy\n"]),
        "\"a-z\"?{s: 1?..}\n\"a-z\"?{t: 1?..}"
    );
    assert_eq!(guessed("input! { digits: Chars }", &["1204\n", "7\n"]), "1?..");
}

#[test]
fn it_follows_tests_calls_and_kinds_of_query() {
    let body = "input! { t: usize } for _ in 0..t { println!(\"{}\", solve()); } }
        fn solve() -> u64 {
            input! { n: usize, q: usize }
            for _ in 0..q {
                input! { kind: u8 }
                if kind == 1 { input! { at: Usize1, x: i64 } } else { input! { word: String } }
            }
            0";
    assert_eq!(
        guessed(body, &["2\n5 3\n1 5 -5\n2 ab\n1 1 9\n1 1\n2 b\n"]),
        "t: 1?..\n[{\n    n: 1?.., q: 1?..\n    [(1, at: 1?..=n?, x: ..) | (2, \"ab\"?{word: 1?..}); q]\n}; t]"
    );
}

#[test]
fn a_shape_to_fill_in_holds_only_comments() {
    let text = to_fill_in("a\nreason", Some("3\n1..=2\r[\n"));
    assert!(text.contains("//     3\n"));
    assert!(Shape::parse(&text).unwrap().is_empty());
}

#[test]
fn the_samples_lines_give_the_layout_whatever_the_reader() {
    let reader = "let n = read();";
    assert_eq!(
        guessed(reader, &["3\n4 5\n9 1 7 2\n2 3\n8 8\n5 6\n1 9 4 4 7\n"]),
        "t: 1?..\n[{\n    n: 2?.., 1?..\n    [1?..; n]\n}; t]"
    );
    assert_eq!(
        guessed(reader, &["2 3\n#..\n...\n", "3 2\n##\n..\n#.\n"]),
        "n: 2?.., m: 2?..\n[\".#\"?{m?}; n]"
    );
    assert_eq!(
        guessed(reader, &["1\n4 3\n0 0 1 0\n1 0 0 0\n0 1 0 0\n", "2\n2 1\n0 0\n"]),
        "1?..\nm: 2?.., n: 1?..\n[[a: 0?..=1?; m]; n]\nwhere? a[1][1] == 0\nwhere? a[n][m] == 0"
    );
}

#[test]
fn reading_code_keeps_the_solutions_names_and_types_and_leaves_the_loop_over_tests_open() {
    let source =
        "fn main() { input! { t: usize } for _ in 0..t { input! { n: usize, cost: [u32; n] } } }";
    let evidence =
        Evidence { samples: &["2\n3\n5 1 7\n2\n4 4\n"], source: Some(source), statement: None };
    let shape = Shape::parse(&guess(evidence).unwrap()).unwrap();
    let code = Code::reading(&shape, Reader::Proconio, evidence);
    assert!(code.has_tests && code.lines.concat().contains("cost: [u32; n]"), "{:?}", code.lines);
}

#[test]
fn reading_code_takes_a_count_that_is_closed_by_minus_one() {
    let shape = Shape::parse("[{\nn: 1..=5\n[a: 1..=9; n]\n}; until -1]").unwrap();
    let code = Code::reading(&shape, Reader::Proconio, Evidence::default()).lines.concat();
    assert!(code.contains("n: i64") && code.contains("let n = n as usize;"), "{code}");
}

#[test]
fn reading_code_takes_the_width_of_a_map_as_a_size() {
    let shape = Shape::parse("h: 1..=5, w: 1..=5\n[\"01\"{w}; h]").unwrap();
    let code = Code::reading(&shape, Reader::Proconio, Evidence::default()).lines.concat();
    assert!(code.contains("h: usize, w: usize"), "{code}");
}
