//! The statements are made up. Their layout is what browsers put on the clipboard.

use super::*;

const ATCODER: &str = "Constraints\n1≤N≤2×10 \n5\n \n1≤Q≤3000\n−10 \n9\n ≤A \ni\n\u{200b}\n ≤10 \n9\n \n\
1≤L \ni\n\u{200b}\n <R \ni\n\u{200b}\n ≤N+1\nAll input values are integers.\n\
Input\nThe input is given from Standard Input in the following format:\n\n\
N Q\nA \n1\n\u{200b}\n  … A \nN\n\u{200b}\n \nL \n1\n\u{200b}\n  R \n1\n\u{200b}\n \n⋮\n\
L \nQ\n\u{200b}\n  R \nQ\n\u{200b}\n \nOutput\nPrint Q lines.\n";
const RANGES: &[&str] = &["4 2\n5 3 8 1\n1 3\n2 5\n"];
const CODEFORCES: &str = "C. Kites\nAt most 100 of the n\n kites are red.\n\nInput\n\
The first line has an integer t\n (1≤t≤104\n), the number of test cases.\n\n\
Each test case starts with two integers n\n and k\n (1≤n≤2⋅105\n, 0≤k≤1018\n).\n\n\
The next line has n\n integers a1,a2,…,an\n (1≤ai≤109\n).\n\n\
The sum of n\n over all test cases does not exceed 2⋅105\n.\n\nOutput\nPrint one number.\n";
const TESTS: &[&str] = &["3\n4 5\n9 1 7 2\n2 3\n8 8\n5 6\n1 9 4 4 7\n"];
const BAEKJOON: &str = "입력\n첫째 줄에 정원의 세로 길이 N과 가로 길이 M이 주어진다. (2 ≤ N, M ≤ 1,000)\n\n\
둘째 줄부터 N개의 줄에 각 칸의 꽃 수가 M개씩 주어진다. 꽃의 수는 1,000,000보다 작거나 같은 자연수이다.\n\n출력\n답을 출력한다.\n";
const GRIDS: &[&str] = &["2 3\n4 1 9\n7 7 2\n", "3 2\n5 5\n1 8\n6 3\n"];
const JAPANESE: &str = "## 制約\n\n- $1 \\leq N \\leq 5 \\times 10^4$\n- $S$ は英小文字からなる長さ $N$ の文字列\n\
- $P$ は $(1, 2, \\dots, N)$ の順列\n\n## 入力\n\n> $N$\n> \n> $S$\n> \n> $P_1$ $P_2$ $\\dots$ $P_N$\n";
const WORDS: &[&str] = &["3\naba\n2 3 1\n"];

fn pasted<'a>(statement: &'a str, samples: &'a [&'a str]) -> Evidence<'a> {
    Evidence { samples, source: None, statement: Some(statement) }
}

#[test]
fn each_sites_form_gives_every_bound() {
    assert_eq!(
        lines_of(pasted(ATCODER, RANGES)),
        "n: 1..=2e5, q: 1..=3000\n[a: -1e9..=1e9; n]\n[(l: 1..=n, r: l + 1..=n + 1); q]"
    );
    assert_eq!(
        lines_of(pasted(CODEFORCES, TESTS)),
        "t: 1..=1e4\n[{\n    n: 1..=2e5, k: 0..=1e18\n    [a: 1..=1e9; n]\n}; t]\nsum n <= 2e5"
    );
    assert_eq!(lines_of(pasted(BAEKJOON, GRIDS)), "n: 2..=1000, m: 2..=1000\n[[1..=1e6; m]; n]");
    assert_eq!(lines_of(pasted(JAPANESE, WORDS)), "n: 1..=5e4\n\"a-z\"{n}\npermutation(n)");
}

#[test]
fn a_total_within_one_test_or_of_digits_is_not_taken_for_a_sum() {
    for rule in [
        "The sum of ai\n in each test case does not exceed 500.",
        "The total length of the decimal representations of k\n over all test cases does not exceed 500.",
    ] {
        let statement = CODEFORCES.replace("Output", &format!("{rule}\n\nOutput"));
        assert_eq!(lines_of(pasted(&statement, TESTS)), lines_of(pasted(CODEFORCES, TESTS)));
        assert!(guess(pasted(&statement, TESTS)).unwrap().contains("500"), "{rule}");
    }
}

#[test]
fn italics_and_line_ends_change_nothing() {
    let odd = CODEFORCES.replace("≤n≤", "≤𝑛≤").replace("≤ai≤", "≤𝑎𝑖≤").replace('\n', "\r\n");
    assert_eq!(lines_of(pasted(&odd, TESTS)), lines_of(pasted(CODEFORCES, TESTS)));
}

#[test]
fn a_rule_that_is_not_understood_is_shown_and_stays_text() {
    let statement = ATCODER.replace(
        "All input",
        "No three terms of A \x1b[2Jare in arithmetic progression.\nAll input",
    );
    let text = guess(pasted(&statement, RANGES)).unwrap();
    assert!(!text.contains('\x1b'), "{text:?}");
    assert!(
        Shape::parse(&text).unwrap().unread_rules().concat().contains("arithmetic progression")
    );
}

#[test]
fn a_flattened_square_is_read_and_so_is_a_parity() {
    let statement = "Input\nThe only line contains an even integer n\n (2≤n≤5002\n).\n\nOutput\n";
    let shape = guess(pasted(statement, &["4\n"])).unwrap();
    assert!(shape.contains("5002 as 500^2") && shape.contains("n: 2..=250000"), "{shape}");
    assert!(shape.ends_with("where n % 2 == 0\n"), "{shape}");
}

#[test]
fn letters_that_are_listed_after_their_class_are_all_that_there_is() {
    let statement = "Input\nThe string s consists of capital letters 'A', 'B', 'C'.\nOutput\n";
    let shape = guess(pasted(statement, &["ABA\n", "CC\n"])).unwrap();
    assert!(shape.contains("\"ABC\"{"), "{shape}");
}

#[test]
fn a_bare_name_stands_for_its_array_and_an_operator_may_be_a_letter() {
    let statement = "Constraints\n1 ≤ N ≤ 90\nEach of P and Q is a permutation of (1, 2, …, N).\n\
        S is a length-N string consisting of <, =, and ?.\nInput\nN\nP_1 … P_N\nQ_1 … Q_N\nS\n";
    let shape = guess(pasted(statement, &["3\n2 3 1\n1 3 2\n<<?\n", "2\n1 2\n2 1\n?<\n"])).unwrap();
    assert!(shape.ends_with("permutation(n)\npermutation(n)\n\"<=?\"{n}\n"), "{shape}");
    assert!(!shape.contains(UNREAD), "{shape}");
}

#[test]
fn no_bound_slips_to_a_neighbour() {
    let shape = |constraints: &str, input: &str, sample| {
        let statement = format!("Constraints\n{constraints}\nInput\n{input}\nOutput\n");
        guess(pasted(&statement, &[sample])).unwrap()
    };
    let helper = shape("1 ≤ A, B ≤ 30\n1 ≤ K ≤ S, where S counts the ways", "A B K", "2 2 4\n");
    assert!(helper.contains("a: 1..=30, b: 1..=30, k: 1.."), "{helper}");
    let start = shape("1 ≤ r_s ≤ 50\n0 ≤ N ≤ 9\n1 ≤ r_i ≤ 70", "r_s N\nr_1 … r_N", "4 3\n5 1 6\n");
    assert!(start.contains("rs: 1..=50, n: 0..=9\n[r: 1..=70; n]"), "{start}");
}

#[test]
fn a_statement_that_contradicts_a_sample_or_is_too_long_is_refused() {
    assert!(guess(pasted(CODEFORCES, &["2 3\n#..\n...\n"])).unwrap_err().contains("sample"));
    assert!(guess(pasted(&ATCODER.replace("1≤Q", "3≤Q"), RANGES)).unwrap_err().contains("sample"));
    assert!(
        guess(pasted(&"1".repeat(MOST_STATEMENT_BYTES + 1), RANGES)).unwrap_err().contains("MiB")
    );
}

/// `ROUNDS=100000 cargo test --release -p cp-shape mangled` looks further.
#[test]
fn a_mangled_statement_gives_a_message_or_a_shape_that_reads_the_samples() {
    let originals = [(ATCODER, RANGES), (CODEFORCES, TESTS), (BAEKJOON, GRIDS), (JAPANESE, WORDS)];
    let pieces = [
        "(",
        "{",
        "^",
        "_",
        "\\frac",
        "/0",
        "10^{",
        "9999999999999999999999",
        "min(",
        "|",
        "≤",
        "\n",
        "−",
        "∑",
        "1 ",
    ];
    for seed in 0..std::env::var("ROUNDS").map_or(300, |count| count.parse().unwrap()) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (statement, samples) = originals[rng.usize(..originals.len())];
        let mut letters = Vec::from_iter(statement.chars());
        for _ in 0..rng.usize(1..6) {
            let (start, from) = (rng.usize(..letters.len()), rng.usize(..letters.len()));
            let new = match rng.u8(..3) {
                0 => Vec::new(),
                1 => letters[from..letters.len().min(from + 12)].to_vec(),
                _ => pieces[rng.usize(..pieces.len())]
                    .repeat([1, 1, 2, 900][rng.usize(..4)])
                    .chars()
                    .collect(),
            };
            letters.splice(start..letters.len().min(start + rng.usize(..4)), new);
        }
        if let Ok(text) = guess(pasted(&String::from_iter(letters), samples)) {
            let shape = Shape::parse(&text).unwrap();
            assert!(samples.iter().all(|sample| shape.check(sample).is_ok()), "seed {seed}");
        }
    }
}
