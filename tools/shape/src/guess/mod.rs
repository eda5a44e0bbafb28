//! Guessing a shape from samples, a statement and a solution.
//!
//! A *draft* says what is read, in which order. The lines of the samples give several, and the
//! solution's `input!` may give one more. Reading the samples by a draft shows what each value looked
//! like. The statement picks the draft that has a place for its names, and gives facts about them.
//! Whatever else the samples agree on becomes an assumption.

mod align;
mod code;
mod conditions;
mod costs;
mod declarations;
mod describe;
mod draft;
mod facts;
mod follow;
mod functions;
mod habits;
mod lines;
mod numbers;
mod relations;
mod rules;
mod statement;
#[cfg(test)]
mod tests;
mod words;

use std::collections::BTreeSet;

use align::{Aligner, Alignment};
pub use code::{Code, Reader};
use draft::{Draft, FieldKind};
use facts::Facts;
use lines::Work;
use statement::Statement;
pub use statement::{Answers, MOST_BYTES as MOST_STATEMENT_BYTES};

use crate::assume::{GUESS, UNREAD};
use crate::{Shape, visible};

/// A larger sample adds little evidence and would take long.
const MOST_SAMPLE_BYTES: usize = 1 << 20;
/// Drafts are found and ranked on the smallest samples, up to this size in all.
const TRIAL_BYTES: usize = 6 << 10;
const CUT_SHORT: &str =
    "// The samples allow too many layouts to try them all, so check this one.\n";
const SHOWN_LINES: usize = 12;
const SHOWN_CHARACTERS: usize = 100;

/// What is known about a problem.
#[derive(Clone, Copy, Default)]
pub struct Evidence<'a> {
    /// Legal inputs.
    pub samples: &'a [&'a str],
    /// The text of a solution in Rust.
    pub source: Option<&'a str>,
    /// The statement, as it was pasted.
    pub statement: Option<&'a str>,
}

/// The text of a shape that fits the samples, or why there is none. That text is safe to print.
pub fn guess(evidence: Evidence) -> Result<String, String> {
    guess_by(evidence, &Work::usual()).map_err(|why| visible(&why))
}

fn guess_by(evidence: Evidence, work: &Work) -> Result<String, String> {
    let mut samples = Vec::from_iter(
        evidence
            .samples
            .iter()
            .copied()
            .filter(|it| it.len() <= MOST_SAMPLE_BYTES && !it.trim().is_empty()),
    );
    samples.sort_by_key(|sample| sample.len());
    let statement = evidence
        .statement
        .map(Statement::read)
        .transpose()
        .map_err(|why| format!("the statement is not read: {why}"))?;
    let relations = statement.as_ref().map(relations::of).unwrap_or_default();
    let aligner = statement.as_ref().map(|statement| Aligner { statement, relations: &relations });

    let mut first_refusal = None;
    for (draft, alignment) in ranked(evidence.source, &samples, aligner.as_ref(), work) {
        // A sample that was too large to look at may still rule it out.
        let Ok(mut draft) = observed(&draft, &samples) else { continue };
        aligner.iter().for_each(|aligner| take_names(&mut draft, aligner, &alignment));
        draft.settle_tests();
        let mut facts = match &aligner {
            Some(aligner) => Facts::find(aligner, &draft, &alignment.names)?,
            None => Facts::none(&draft),
        };
        habits::add(&draft, &mut facts);
        let doubt = if work.has_run_out() { CUT_SHORT } else { "" };
        let text = header(statement.as_ref(), &facts) + doubt + &describe::shape(&draft, &facts);
        match Shape::parse(&text)
            .and_then(|shape| samples.iter().try_for_each(|it| shape.check(it)))
        {
            Ok(()) => return Ok(text),
            Err(error) => {
                first_refusal.get_or_insert(format!("a shape cannot say it ({})", error.message))
            }
        };
        if aligner.is_some() {
            break;
        }
    }
    Err(first_refusal.unwrap_or_else(|| match samples[..] {
        [] => "there is no sample to learn from".to_owned(),
        _ => "no simple layout reads every sample".to_owned(),
    }))
}

/// The drafts that read the smallest `samples`, the likeliest first.
fn ranked(
    source: Option<&str>,
    samples: &[&str],
    aligner: Option<&Aligner>,
    work: &Work,
) -> Vec<(Draft, Alignment)> {
    let mut bytes = 0;
    let is_small = |sample: &&&str| {
        bytes += sample.len();
        bytes <= TRIAL_BYTES || bytes == sample.len()
    };
    let few = Vec::from_iter(samples.iter().take_while(is_small).copied());
    // Code that reads the samples to their end is very likely right.
    let followed = source.and_then(|source| follow::draft(source).ok()).map(|draft| (0, draft));
    let from_lines = if few.is_empty() { Vec::new() } else { lines::drafts(&few, work) };
    let mut ranked = Vec::new();
    let mut open_ended = if few.is_empty() { Vec::new() } else { lines::open_ended(&few) };
    // Three rows of a board could be three tests too. So tests up to the end of the file need the
    // statement's word, or samples of different lengths, or else a lone sample and no statement.
    let is_said = aligner.map(|aligner| {
        aligner.statement.sentences.iter().any(|it| it.is_open_ended() || it.is_about_tests())
    });
    let lengths = BTreeSet::from_iter(few.iter().map(|sample| sample.trim_end().lines().count()));
    let may_end_with_the_file = is_said.unwrap_or(few.len() == 1) || lengths.len() > 1;
    open_ended.retain(|(_, draft)| may_end_with_the_file || draft.ending != Some(Vec::new()));
    for (cost, draft) in followed.into_iter().chain(from_lines).chain(open_ended) {
        if let Ok(seen) = observed(&draft, &few) {
            let alignment = aligner.map(|aligner| aligner.align(&seen)).unwrap_or_default();
            // A problem with one sample that starts with a lone number mostly has several tests.
            let is_lone = |first: &str| first.split_ascii_whitespace().count() == 1;
            let suggests_tests =
                matches!(samples, [only] if only.lines().next().is_some_and(is_lone));
            let surprise = costs::LONE_NUMBER_THAT_COUNTS_NO_TESTS
                * usize::from(
                    suggests_tests
                        && cost > 0
                        && !seen.has_the_form_of_tests()
                        && seen.ending.is_none(),
                );
            ranked.push((
                cost + surprise + words::mixtures(&seen) + alignment.cost,
                draft,
                alignment,
            ));
        }
    }
    ranked.sort_by_key(|(cost, ..)| *cost);
    ranked.into_iter().map(|(_, draft, alignment)| (draft, alignment)).collect()
}

fn observed(draft: &Draft, samples: &[&str]) -> Result<Draft, String> {
    let mut draft = draft.observed(samples)?;
    let visible = Vec::from_iter(draft.positions().into_iter().map(|position| position.visible));
    for (field, earlier) in draft.fields.iter_mut().zip(visible) {
        let is_text = !field.is_integer() && !words::are_decimals(field);
        if field.kind == FieldKind::Unknown
            && !words::are_decimals(field)
            && (is_text || words::is_a_word_of_digits(field, &earlier))
        {
            field.make_word();
        }
    }
    Ok(draft)
}

/// The solution's own names go before the statement's.
fn take_names(draft: &mut Draft, aligner: &Aligner, alignment: &Alignment) {
    if draft.has_the_form_of_tests()
        && aligner.statement.sentences.iter().any(|it| it.is_about_tests())
    {
        draft.fields[0].counts_tests = true;
    }
    for (field, name) in draft.fields.iter_mut().zip(&alignment.names) {
        let Some(name) = *name else { continue };
        let known = &aligner.statement.names[name];
        if field.name.is_none() && !known.is_nameless() {
            field.name = Some(known.text.to_lowercase());
        }
        field.counts_tests &= !field.is_named(&["n", "m"]);
        let is_digits = field.seen.iter().all(|it| it.token.bytes().all(|it| it.is_ascii_digit()));
        if aligner.is_a_word(name) && field.is_integer() {
            field.make_word();
        } else if field.kind == FieldKind::Word
            && is_digits
            && aligner.has_a_value(name)
            && !aligner.names_digits_of(field, name)
        {
            field.make_number();
        }
    }
}

fn header(statement: Option<&Statement>, facts: &Facts) -> String {
    let marks = "A `?` marks an assumption: delete it if the statement says so.";
    let Some(statement) = statement else {
        return format!(
            "{GUESS} from the samples. {marks}\n// Fill in the upper bounds, as in `n: 1..=2e5`, and `test` runs the largest inputs too.\n"
        );
    };
    let mut lines = vec![format!("{GUESS} from the statement. {marks}")];
    if !statement.powers.is_empty() {
        lines.push(format!(
            "// The paste has lost its exponents. We read {}.",
            Vec::from_iter(statement.powers.iter().cloned()).join(", ")
        ));
    }
    lines.extend(facts.unread.iter().map(|rule| format!("{UNREAD}{}", visible(rule))));
    lines.join("\n") + "\n"
}

/// A shape of comments only, for the user to complete.
pub fn to_fill_in(why: &str, sample: Option<&str>) -> String {
    let mut lines = vec![
        format!("No shape was guessed: {}.", visible(why)),
        "Write one line for each line of the input, such as".to_owned(),
        "    n: 1..=2e5, k: 1..=n".to_owned(),
        "    [-1e9..=1e9; n]".to_owned(),
        "    \"a-z\"{n}".to_owned(),
        "    tree(n)".to_owned(),
    ];
    if let Some(sample) = sample {
        lines.push("The first sample:".to_owned());
        let start = |line: &str| String::from_iter(line.chars().take(SHOWN_CHARACTERS));
        let shown = sample.lines().take(SHOWN_LINES);
        lines.extend(shown.map(|line| format!("    {}", visible(&start(line)))));
    }
    lines.iter().map(|line| format!("// {line}\n")).collect()
}
