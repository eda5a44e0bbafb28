//! Facts and assumptions.
//!
//! An assumption is taken back by editing the text of the shape, in steps from narrow to wide. The
//! `l + 1?` of `r: l + 1?..` becomes `l?`, then `1?`, and then goes altogether. So what the search
//! tries, what a stored case refutes and what the user is told to write are always the same text.

use std::ops::Range;

use crate::expr::{Expr, Operator};
use crate::layout::decimal;
use crate::syntax::{About, Claim, Kind, Number, Part};
use crate::{Hints, Shape};

/// How the first line of a guess starts.
pub const GUESS: &str = "// A guess";
/// How it started before there was a `?`. Such a file is all assumptions, apart from the numbers
/// that were filled in as upper bounds.
const UNMARKED_GUESS: &str = "// Guessed from the solution";

/// How a comment starts that holds a rule of the statement.
pub const UNREAD: &str = "// Not understood: ";

/// A piece of the text, and what takes its place.
type Splice = (Range<usize>, String);

/// What statements often allow though no sample shows it, the likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    One,
    Ties,
    BrokenRule,
    NoRelation,
    Zero,
}

struct Step {
    splices: Vec<Splice>,
    /// With none, only a stored case makes us take this step.
    doubt: Option<Doubt>,
}

impl Shape {
    /// Whether it was guessed, and the user has left the line that says so.
    pub fn is_guess(&self) -> bool {
        [GUESS, UNMARKED_GUESS].iter().any(|mark| self.text.starts_with(mark))
    }

    /// The sentences of the statement that stand in it as comments, since they were not understood.
    pub fn unread_rules(&self) -> Vec<&str> {
        self.text.lines().filter_map(|line| line.strip_prefix(UNREAD)).collect()
    }

    /// The shape with no assumption. Only this one can rule an input out.
    pub fn facts(&self) -> Shape {
        self.edited(self.assumptions().iter().filter_map(|steps| steps.last()))
            .unwrap_or_else(|| self.clone())
    }

    /// Whether `input` has the right tokens in the right order, whatever their bounds.
    pub fn has_layout_of(&self, input: &str) -> bool {
        let says_more_than_layout = |part: &Part, claim: &Claim| {
            claim.about != About::ExactValue
                || claim.is_marked
                || matches!(part.kind, Kind::Word(_))
        };
        let mut steps = Vec::from_iter(
            self.steps_of(says_more_than_layout).into_iter().filter_map(|mut it| it.pop()),
        );
        steps.extend(self.sums.iter().map(|sum| Step::new(&sum.bound_span, "1e38", None)));
        self.edited(&steps).is_none_or(|layout| layout.check(input).is_ok())
    }

    /// The shape with as few assumptions taken back as `input` needs. Nothing if it breaks a fact.
    pub fn admitting(&self, input: &str) -> Option<Shape> {
        if self.check(input).is_ok() {
            return Some(self.clone());
        }
        let assumptions = self.assumptions();
        let fitting = |taken: &[Option<&Step>]| {
            self.edited(taken.iter().copied().flatten()).filter(|shape| shape.check(input).is_ok())
        };
        let mut taken = Vec::from_iter(assumptions.iter().map(|steps| steps.last()));
        let mut narrowest = fitting(&taken)?;
        for (index, steps) in assumptions.iter().enumerate() {
            for step in std::iter::once(None).chain(steps.iter().map(Some)) {
                taken[index] = step;
                if let Some(shape) = fitting(&taken) {
                    narrowest = shape;
                    break;
                }
            }
        }
        Some(narrowest)
    }

    /// What to assume, given that `cases` are legal. They refute assumptions. And since many
    /// statements promise `u < v`, edges are taken to be `ordered?` until a case has one that is not.
    pub fn given(&self, cases: &[&str]) -> Shape {
        let claims = self.whole.all().into_iter().flat_map(|part| &part.claims);
        let unordered = claims.filter(|claim| claim.about == About::AnyOrder);
        let steps =
            Vec::from_iter(unordered.map(|claim| Step::new(&claim.span, " ordered?", None)));
        let ordered = self.edited(&steps).unwrap_or_else(|| self.clone());
        cases.iter().fold(ordered, |shape, case| shape.admitting(case).unwrap_or(shape))
    }

    /// The shapes that take back one assumption in a way that statements do allow, the likeliest
    /// first. The last ones take back several, since a grid of 1 × 1 breaks two at once.
    pub fn widenings(&self) -> Vec<Shape> {
        let assumptions = self.assumptions();
        let mut singles =
            Vec::from_iter(assumptions.iter().flatten().filter(|step| step.doubt.is_some()));
        singles.sort_by_key(|step| step.doubt);
        let all_up_to = |furthest: Doubt| {
            let is_taken = |step: &&Step| step.doubt.is_some_and(|doubt| doubt <= furthest);
            Vec::from_iter(assumptions.iter().filter_map(|steps| steps.iter().rfind(is_taken)))
        };
        let several = [Doubt::Ties, Doubt::Zero].map(all_up_to).into_iter();
        let choices =
            singles.into_iter().map(|step| vec![step]).chain(several.filter(|it| it.len() > 1));
        let mut shapes = Vec::from_iter(choices.filter_map(|steps| self.edited(steps)));
        shapes.dedup_by(|later, earlier| later.text == earlier.text);
        shapes
    }

    /// The shape whose assumed alphabets also have the letters of the source, if that adds any.
    pub fn with_letters(&self, hints: &Hints) -> Option<Shape> {
        let wider = |part: &Part| {
            let Kind::Word(word) = &part.kind else { return None };
            let claim = part.claims.iter().find(|it| it.about == About::Letters && it.is_marked)?;
            let more = hints.letters_beyond(&[&word.letters[..], &word.rare].concat());
            // Shrinking goes towards the first letters, so the new ones come last. A `-` stays behind them.
            let end = claim.span.start + self.text[claim.span.clone()].rfind('"')?;
            let at = end - usize::from(self.text[..end].ends_with('-'));
            (!more.is_empty()).then(|| Step::new(&(at..at), &more, None))
        };
        let steps = Vec::from_iter(self.whole.all().into_iter().filter_map(wider));
        self.edited(&steps).filter(|_| !steps.is_empty())
    }

    /// The shape in which the assumption that `input` breaks is a fact. Nothing unless there is
    /// just one, since of several we cannot tell which the statement has.
    pub fn forbidding(&self, input: &str) -> Option<Shape> {
        let claims = self.whole.all().into_iter().flat_map(|part| &part.claims);
        let as_a_fact = |claim: &Claim| {
            let said = &self.text[claim.span.clone()];
            let mark = if claim.about == About::Where { said.find('?') } else { said.rfind('?') };
            let at = claim.span.start + mark.filter(|_| claim.is_marked)?;
            self.edited([&Step::new(&(at..at + 1), "", None)])
        };
        let mut forbidding =
            claims.filter_map(as_a_fact).filter(|it| it.facts().check(input).is_err());
        forbidding.next().filter(|_| forbidding.next().is_none())
    }

    /// The text with one more rule that was not understood, below the comments at its top.
    pub fn text_with_unread(&self, rule: &str) -> String {
        let comments = self.text.split_inclusive('\n').take_while(|line| line.starts_with("//"));
        let (top, rest) = self.text.split_at(comments.map(str::len).sum());
        format!("{top}{UNREAD}{rule}\n{rest}")
    }

    fn assumptions(&self) -> Vec<Vec<Step>> {
        let is_unmarked_guess = self.text.starts_with(UNMARKED_GUESS);
        self.steps_of(|part, claim| {
            let high = part.range().and_then(|range| range.high.as_ref());
            let was_guessed = match claim.about {
                About::UpperBound => high.is_some_and(|high| high.value(&[]).is_none()),
                About::ExactValue => matches!(part.kind, Kind::Word(_)),
                _ => true,
            };
            claim.is_marked || (is_unmarked_guess && was_guessed)
        })
    }

    /// For each wanted claim, the steps by which it is taken back. The last leaves nothing of it.
    fn steps_of(&self, is_wanted: impl Fn(&Part, &Claim) -> bool) -> Vec<Vec<Step>> {
        let claims = self
            .whole
            .all()
            .into_iter()
            .flat_map(|part| part.claims.iter().map(move |claim| (part, claim)));
        let wanted = claims.filter(|(part, claim)| is_wanted(part, claim));
        wanted
            .map(|(part, claim)| self.steps(part, claim))
            .filter(|steps| !steps.is_empty())
            .collect()
    }

    fn steps(&self, part: &Part, claim: &Claim) -> Vec<Step> {
        let (span, said) = (&claim.span, self.text[claim.span.clone()].trim_end_matches('?'));
        // A word that goes takes the space before it along.
        let spaced = self.text[..span.start].trim_end_matches(' ').len()..span.end;
        match (&claim.about, part.range()) {
            (About::LowerBound, Some(range)) => {
                let is_size = matches!(part.kind, Kind::Word(_))
                    || range.name.is_some_and(|slot| self.names[slot].is_size);
                self.lower_steps(range, is_size, span)
            }
            (About::UpperBound, Some(range)) => self.upper_steps(range, span),
            (About::ExactValue, _) => {
                vec![Step::new(span, "1?..", None), Step::new(span, "..", None)]
            }
            (About::Letters, _) => {
                let with = |more| Step::new(span, &format!("\"{more}{}?", &said[1..]), None);
                let mut steps = Vec::from(["a-z", "A-Z", "0-9"].map(with));
                steps.push(Step::new(span, "\"!-~\"", None));
                steps
            }
            (About::Rule, _) if said.starts_with("distinct") => {
                vec![Step::new(&spaced, "", Some(Doubt::Ties))]
            }
            (About::Rule, _) => vec![Step::new(&spaced, "", Some(Doubt::BrokenRule))],
            (About::Once | About::Where, _) => {
                vec![Step::new(&spaced, "", Some(Doubt::BrokenRule))]
            }
            (About::Permutation { start, count }, _) => {
                let (whole, count) = (*start..span.end, &self.text[count.clone()]);
                let ties =
                    Step::new(&whole, &format!("[1?..={count}?; {count}]"), Some(Doubt::Ties));
                vec![ties, Step::new(&whole, &format!("[..; {count}]"), None)]
            }
            (About::Tree { start, count }, _) => {
                let head = format!("graph({0}, {0} - 1", &self.text[count.clone()]);
                vec![Step {
                    splices: vec![(*start..count.end, head), (span.clone(), " multi".to_owned())],
                    doubt: None,
                }]
            }
            (About::SimpleGraph, _) => match &part.kind {
                Kind::Graph(graph) if !graph.rules.is_multi => {
                    vec![Step::new(span, " multi", Some(Doubt::NoRelation))]
                }
                _ => Vec::new(),
            },
            (About::LowerBound | About::UpperBound | About::AnyOrder, _) => Vec::new(),
        }
    }

    fn lower_steps(&self, range: &Number, is_size: bool, span: &Range<usize>) -> Vec<Step> {
        let mut least =
            range.low.as_ref().and_then(|low| low.value(&self.least_names())).unwrap_or(0);
        let down_to =
            |value, doubt| Step::new(span, &format!("{}?", decimal(value, range.digits)), doubt);
        let mut steps = Vec::new();
        if let Some(low) = range.low.as_ref().filter(|low| low.value(&[]).is_none()) {
            let tied = self.name_in(low, Operator::Add);
            steps.extend(tied.map(|name| Step::new(span, &format!("{name}?"), Some(Doubt::Ties))));
            least = (least - i128::from(tied.is_some())).min(1);
            steps.push(down_to(least, Some(Doubt::NoRelation)));
        }
        if least > 1 && range.digits == 0 {
            steps.push(down_to(1, Some(Doubt::One)));
        }
        if least > 0 {
            steps.push(down_to(0, (!is_size).then_some(Doubt::Zero)));
        }
        steps.push(Step::new(span, &far(range, -1), None));
        steps
    }

    fn upper_steps(&self, range: &Number, span: &Range<usize>) -> Vec<Step> {
        let relation = range.high.as_ref().filter(|high| high.value(&[]).is_none());
        let tied = relation.and_then(|high| self.name_in(high, Operator::Subtract));
        let mut steps = Vec::from_iter(
            tied.map(|name| Step::new(span, &format!("..={name}?"), Some(Doubt::Ties))),
        );
        steps.push(Step::new(span, &format!("..{}", far(range, 1)), Some(Doubt::NoRelation)));
        steps
    }

    /// The `l` of `l + 1` or of `l - 1`.
    fn name_in(&self, bound: &Expr, wanted: Operator) -> Option<&str> {
        match bound {
            Expr::Binary(operator, left, right)
                if *operator == wanted && **right == Expr::Constant(1) =>
            {
                match **left {
                    Expr::Name(slot) => Some(&self.names[slot].text),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn edited<'a>(&self, steps: impl IntoIterator<Item = &'a Step>) -> Option<Shape> {
        let mut splices = Vec::from_iter(steps.into_iter().flat_map(|step| &step.splices));
        splices.sort_by_key(|(span, _)| (span.start, span.end));
        let mut text = self.text.clone();
        for (span, new) in splices.into_iter().rev() {
            text.replace_range(span.clone(), new);
        }
        Shape::parse(&text).ok()
    }
}

/// What stands for no bound. A decimal needs one, which carries its number of digits.
fn far(range: &Number, sign: i128) -> String {
    match range.digits {
        0 => String::new(),
        digits => decimal(sign * 10_i128.pow(18 + digits), digits),
    }
}

impl Step {
    fn new(span: &Range<usize>, text: &str, doubt: Option<Doubt>) -> Step {
        Step { splices: vec![(span.clone(), text.to_owned())], doubt }
    }
}
