//! Each problem of `corpus/` gets its expected shape. The problems are made up, and their
//! statements have the forms that browsers paste. An `expected.shape` lacks only the first comment.

use std::fs;
use std::path::Path;

use cp_shape::guess::{Evidence, guess};
use cp_shape::{Reach, Shape};

#[test]
fn every_statement_gives_its_expected_shape() {
    let corpus = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/corpus")).unwrap();
    let folders = Vec::from_iter(corpus.map(|entry| entry.unwrap().path()));
    assert!(folders.len() >= 60);
    for folder in folders {
        let read = |name: &str| fs::read_to_string(folder.join(name)).ok();
        let samples = Vec::from_iter((1..).map_while(|number| read(&format!("{number}.in"))));
        let samples = &Vec::from_iter(samples.iter().map(String::as_str));
        let statement = read("statement.txt");
        let text = guess(Evidence { samples, source: None, statement: statement.as_deref() });
        let text = text.unwrap_or_else(|why| panic!("{}: {why}", folder.display()));
        let expected = read("expected.shape").unwrap().replace("\r\n", "\n");
        assert_eq!(text.split_once('\n').unwrap().1, expected, "{}", folder.display());

        let shape = Shape::parse(&text).unwrap();
        for seed in 0..10 {
            let input = shape.draw_small(seed, Reach { size: 5, magnitude: 0, tests: 0 }).unwrap();
            assert!(shape.check(&input).is_ok(), "{}: {input}", folder.display());
        }
    }
}
