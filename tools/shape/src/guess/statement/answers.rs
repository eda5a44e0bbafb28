//! What the Output section says about which answers are right.

use regex_lite::Regex;

use super::formula::Parser;
use super::language::{Cue, Language, Leeway};
use super::lex::Lexer;
use super::names::Names;
use super::page::Page;
use super::phrases;

/// `10^{-6}`, also flattened or with a factor, `1e-6`, or `0.0001`.
const SMALL_NUMBER: &str = r"(?:(\d(?:\.\d+)?) ?\* ?)?10 ?\^?[{(]? ?- ?(\d+)|\de-\d+|0\.0+\d";

/// How an output may differ from the answer, and still be right.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Answers {
    /// How far a number may be off.
    pub absolute_error: Option<f64>,
    /// The same as a share of the number. Where there are both, either will do.
    pub relative_error: Option<f64>,
    /// Whether letters may be in any case.
    pub is_caseless: bool,
    /// Whether any of several is accepted.
    pub are_several: bool,
}

impl Answers {
    /// A statement that cannot be read allows nothing.
    pub fn in_statement(statement: &str) -> Answers {
        let mut answers = Answers::default();
        for sentence in Page::read(statement).map_or(Vec::new(), |page| page.output) {
            let lexemes = Lexer::default().lexemes(&sentence);
            let parser = Parser { lexemes: &lexemes, names: &Names::default(), at: 0 };
            let phrases =
                phrases::of(parser, Language::of(&sentence, Language::has_kana(statement)));
            let has = |leeway| phrases.iter().any(|phrase| phrase.has(Cue::Leeway(leeway)));
            answers.is_caseless |= has(Leeway::AnyCase);
            answers.are_several |= has(Leeway::AnyAnswer);
            // An error that is called neither absolute nor relative may be either.
            let (is_absolute, is_relative) = (has(Leeway::Absolute), has(Leeway::Relative));
            if let Some(error) = small_number(&sentence).filter(|_| has(Leeway::Error)) {
                answers.absolute_error =
                    answers.absolute_error.or((is_absolute || !is_relative).then_some(error));
                answers.relative_error =
                    answers.relative_error.or((is_relative || !is_absolute).then_some(error));
            }
        }
        answers
    }
}

fn small_number(sentence: &str) -> Option<f64> {
    let found = Regex::new(SMALL_NUMBER).expect("it is our own").captures(sentence)?;
    match found.get(2) {
        Some(exponent) => {
            let factor = found.get(1).map_or("1", |it| it.as_str());
            format!("{factor}e-{}", exponent.as_str()).parse().ok()
        }
        None => found[0].parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(output: &str) -> Answers {
        Answers::in_statement(&format!("Input\nOne number n (1 ≤ n ≤ 9).\nOutput\n{output}\n"))
    }

    #[test]
    fn a_tolerance_is_read_with_its_kind() {
        for (output, errors) in [
            ("Its absolute or relative error must not exceed 10−6\n.", [Some(1e-6); 2]),
            ("The absolute error may be $5 \\times 10^{-3}$.", [Some(5e-3), None]),
            ("想定解との絶対誤差または相対誤差が 10^{-9} 以下なら正解である。", [Some(1e-9); 2]),
            ("절대/상대 오차는 10-2까지 허용한다.", [Some(1e-2); 2]),
            ("Print 10-3 if it is 0.001, or else \"error\".", [None; 2]),
        ] {
            let answers = read(output);
            assert_eq!([answers.absolute_error, answers.relative_error], errors, "{output}");
        }
    }

    #[test]
    fn any_case_and_any_answer_are_told_from_their_likes() {
        assert!(read("You may print each letter in any case.").is_caseless);
        assert!(
            read("Output t\n lines.\nYou can print YES in any (upper or lower) case.").is_caseless
        );
        assert!(read("If there are several, print any of them.").are_several);
        let strict = "In any case, print one line. If there are several answers, print the least.";
        assert_eq!(read(strict), Answers::default());
    }
}
