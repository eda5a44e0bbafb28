//! Writing a draft and what was seen in it as the text of a shape.

mod conditions;
mod fields;
mod names;
mod repeats;

use std::collections::HashSet;

use super::draft::{Arm, Draft, Field, ROUND, Repeat, Step};
use super::facts::Facts;
use super::numbers::{self, Range};
use crate::expr::{Expr, Slot};

pub fn shape(draft: &Draft, facts: &Facts) -> String {
    let count = draft.fields.len();
    let mut describer = Describer {
        fields: &draft.fields,
        facts,
        tests: draft.repeat_of_tests(),
        tests_seen: draft.tests.len(),
        ending: draft.ending.as_deref(),
        is_size: vec![false; count],
        ranges: vec![Range::default(); count],
        names: vec![None; count],
        taken: HashSet::from(["i".to_owned()]),
        visible: Vec::new(),
    };
    describer.find_sizes(&draft.steps);
    // A later part can give an earlier one its name or its bound, so the first text is thrown away.
    describer.whole(&draft.steps);
    let sums = Vec::from_iter(facts.sums.iter().map(|(term, bound)| {
        format!("sum {} <= {}", describer.expr(term), describer.expr(&Expr::Constant(*bound)))
    }));
    describer.visible.clear();
    [lines(describer.whole(&draft.steps)), sums].concat().join("\n") + "\n"
}

/// A part of a shape, and how the samples lay it out.
#[derive(Clone)]
struct Piece {
    text: String,
    starts_line: bool,
    /// Whether it takes up several lines of the input.
    is_tall: bool,
}

fn lines(pieces: Vec<Piece>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if !piece.starts_line => *line = format!("{line}, {}", piece.text),
            _ => lines.push(piece.text),
        }
    }
    lines
}

/// Several pieces as one part: a row if they share a line of the input, and otherwise a block.
fn group(pieces: Vec<Piece>) -> String {
    let is_row =
        pieces.iter().all(|it| !it.is_tall) && pieces.iter().skip(1).all(|it| !it.starts_line);
    let comma = if pieces.len() == 1 { "," } else { "" };
    let text = lines(pieces).join("\n");
    if is_row {
        format!("({text}{comma})")
    } else {
        format!("{{\n    {}\n}}", text.replace('\n', "\n    "))
    }
}

struct Describer<'a> {
    fields: &'a [Field],
    facts: &'a Facts,
    tests: Option<&'a Repeat>,
    /// How many tests the samples have in all.
    tests_seen: usize,
    ending: Option<&'a [String]>,
    is_size: Vec<bool>,
    ranges: Vec<Range>,
    names: Vec<Option<String>>,
    taken: HashSet<String>,
    /// The fields that a bound may use here.
    visible: Vec<Slot>,
}

impl Describer<'_> {
    fn whole(&mut self, steps: &[Step]) -> Vec<Piece> {
        let mut pieces = self.pieces(steps, None);
        if self.tests.is_none() {
            pieces.extend(self.conditions());
        }
        pieces
    }

    fn find_sizes(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Read(slot) => {
                    let field = &self.fields[*slot];
                    self.names[*slot] = field
                        .name
                        .as_deref()
                        .or(field.counts_tests.then_some("t"))
                        .map(|it| self.unique(it));
                }
                Step::Repeat(repeat) => {
                    repeat.count.names().into_iter().for_each(|slot| self.make_size(slot));
                    self.find_sizes(&repeat.body);
                }
                Step::Branch { arms, .. } => {
                    arms.iter().for_each(|arm| self.find_sizes(&arm.steps))
                }
            }
        }
    }

    fn make_size(&mut self, slot: Slot) {
        if slot != ROUND && !self.is_size[slot] {
            self.is_size[slot] = true;
            self.ranges[slot] = numbers::size(&self.fields[slot]);
        }
    }

    fn pieces(&mut self, steps: &[Step], count: Option<&Expr>) -> Vec<Piece> {
        let (mut pieces, mut row) = (Vec::<Piece>::new(), Vec::new());
        // For each field read here, its piece. A branch takes back the pieces from its field on.
        let mut starts = Vec::new();
        for step in steps {
            match step {
                &Step::Read(slot) => {
                    let starts_line =
                        self.fields[slot].seen.first().is_some_and(|it| it.starts_line);
                    if starts_line || count.is_none() {
                        row.clear();
                    }
                    starts.push((slot, pieces.len()));
                    let text = self.field(slot, &row, count);
                    pieces.push(Piece { text, starts_line, is_tall: false });
                    row.push(slot);
                    self.visible.push(slot);
                }
                Step::Repeat(repeat) => pieces.push(self.repeat(repeat)),
                Step::Branch { on, arms } => {
                    let start = starts.iter().find(|it| it.0 == *on).map_or(0, |it| it.1);
                    let shared = pieces.split_off(start.min(pieces.len()));
                    pieces.extend(self.branch(*on, &shared, arms, count));
                    self.visible.retain(|slot| slot < on);
                }
            }
        }
        pieces
    }

    fn branch(
        &mut self,
        on: Slot,
        shared: &[Piece],
        arms: &[Arm],
        count: Option<&Expr>,
    ) -> Option<Piece> {
        let (first, rest) = shared.split_first()?;
        let mut options = Vec::new();
        for arm in arms {
            let visible = self.visible.clone();
            self.visible.retain(|&slot| slot != on);
            let own = self.pieces(&arm.steps, count);
            self.visible = visible;
            for token in &arm.tokens {
                let text = if self.fields[on].is_integer() {
                    token.clone()
                } else {
                    format!("\"{token}\"")
                };
                options.push(group([&[Piece { text, ..first.clone() }], rest, &own].concat()));
            }
        }
        Some(Piece { text: options.join(" | "), starts_line: first.starts_line, is_tall: true })
    }
}

fn once_rule(letters: &str) -> String {
    if letters.is_empty() { String::new() } else { format!(" once \"{letters}\"?") }
}
