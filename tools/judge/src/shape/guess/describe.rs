//! Writing a draft and what was seen in it as the text of a shape.

use std::collections::HashSet;

use super::draft::{Arm, Draft, Field, FieldKind, Repeat, Step};
use super::numbers::{self, ROUND, Range, Setting, plus};
use super::{rules, words};
use crate::shape::expr::{Expr, Operator, Slot};

/// Names for fields that have none in the solution, when a bound has to refer to them.
const SPARE_NAMES: [&str; 6] = ["x", "y", "z", "u", "v", "w"];

pub fn shape(draft: &Draft) -> String {
    let count = draft.fields.len();
    let mut describer = Describer {
        fields: &draft.fields,
        is_size: vec![false; count],
        ranges: vec![Range::default(); count],
        names: vec![None; count],
        taken: HashSet::from(["i".to_owned()]),
        visible: Vec::new(),
    };
    describer.find_sizes(&draft.steps);
    // A later part can give an earlier one its name or its bound, so the first text is thrown away.
    describer.pieces(&draft.steps, None);
    describer.visible.clear();
    lines(describer.pieces(&draft.steps, None)).join("\n") + "\n"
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
    is_size: Vec<bool>,
    ranges: Vec<Range>,
    names: Vec<Option<String>>,
    taken: HashSet<String>,
    /// The fields that a bound may use here.
    visible: Vec<Slot>,
}

impl Describer<'_> {
    fn find_sizes(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Read(slot) => {
                    self.names[*slot] =
                        self.fields[*slot].name.as_deref().map(|it| self.unique(it));
                }
                Step::Repeat(repeat) => {
                    for slot in repeat.count.names() {
                        // With `n - 1` things to read, the statement mostly says that n ≥ 2.
                        let least = if repeat.count == plus(slot, -1) { 2 } else { 1 };
                        if !self.is_size[slot] || least == 2 {
                            self.ranges[slot] = numbers::size(&self.fields[slot], least);
                        }
                        self.is_size[slot] = true;
                    }
                    self.find_sizes(&repeat.body);
                }
                Step::Branch { arms, .. } => {
                    arms.iter().for_each(|arm| self.find_sizes(&arm.steps))
                }
            }
        }
    }

    fn unique(&mut self, wanted: &str) -> String {
        let plain: String =
            wanted.chars().filter(|it| it.is_ascii_alphanumeric() || *it == '_').collect();
        let plain = plain.trim_start_matches(|it: char| !it.is_ascii_alphabetic());
        let plain = if plain.is_empty() { SPARE_NAMES[0] } else { plain };
        let numbered = (2..).map(|number| format!("{plain}{number}"));
        let mut candidates = std::iter::once(plain.to_owned()).chain(numbered);
        candidates.find(|name| self.taken.insert(name.clone())).expect("there is no last number")
    }

    fn name(&mut self, slot: Slot) -> String {
        if slot == ROUND {
            return "i".to_owned();
        }
        if self.names[slot].is_none() {
            let spare = SPARE_NAMES.into_iter().find(|name| !self.taken.contains(*name));
            self.names[slot] = Some(self.unique(spare.unwrap_or_default()));
        }
        self.names[slot].clone().unwrap_or_default()
    }

    fn expr(&mut self, expr: &Expr) -> String {
        let (operator, left, right) = match expr {
            Expr::Constant(value) => return value.to_string(),
            Expr::Name(slot) => return self.name(*slot),
            Expr::Binary(operator, left, right) => (*operator, left, right),
        };
        let sign = match operator {
            Operator::Min => return format!("min({}, {})", self.expr(left), self.expr(right)),
            Operator::Max => return format!("max({}, {})", self.expr(left), self.expr(right)),
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::Divide => "/",
            Operator::Power => "^",
        };
        let [left, right] = [left, right].map(|side| match **side {
            Expr::Binary(..) => format!("({})", self.expr(side)),
            _ => self.expr(side),
        });
        format!("{left} {sign} {right}")
    }

    fn range(&mut self, range: &Range) -> String {
        let low = range.low.as_ref().map(|low| self.expr(low)).unwrap_or_default();
        match &range.high {
            Some(high) => format!("{low}..={}", self.expr(high)),
            None => format!("{low}.."),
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

    fn field(&mut self, slot: Slot, row: &[Slot], count: Option<&Expr>) -> String {
        let field = &self.fields[slot];
        let text = match field.kind {
            _ if field.is_integer() => self.integer(slot, row, count),
            FieldKind::Float => numbers::decimals(field),
            _ => return self.word(slot, count.is_some()),
        };
        self.names[slot].as_ref().map_or_else(|| text.clone(), |name| format!("{name}: {text}"))
    }

    fn visible_integers(&self) -> Vec<Slot> {
        self.visible.iter().copied().filter(|&slot| self.fields[slot].is_integer()).collect()
    }

    fn integer(&mut self, slot: Slot, row: &[Slot], count: Option<&Expr>) -> String {
        let (field, visible) = (&self.fields[slot], self.visible_integers());
        if self.is_size[slot] {
            return self.range(&self.ranges[slot].clone());
        }
        let at =
            Setting { fields: self.fields, is_size: &self.is_size, visible: &visible, row, count };
        let mut range = numbers::integer(field, at);
        self.ranges[slot] = range.clone();
        // `l` and `r` stand side by side, and `x1` and `x2` may have a `y1` between them.
        let near = if count.is_some() { row } else { &visible[visible.len().saturating_sub(1)..] };
        let is_alike = |&&it: &&Slot| {
            !self.is_size[it] && visible.contains(&it) && self.ranges[it].high == range.high
        };
        let partners: Vec<Slot> = near.iter().rev().take(2).filter(is_alike).copied().collect();
        if let Some(low) = partners.iter().find_map(|&partner| numbers::at_least(field, partner)) {
            range.low = Some(low);
        } else if let Some(&partner) = partners.first()
            && range.high.is_some()
            && numbers::always_differs(field, partner)
        {
            let below = Range { high: Some(plus(partner, -1)), ..range.clone() };
            let above = Range { low: Some(plus(partner, 1)), ..range };
            return format!("{} | {}", self.range(&below), self.range(&above));
        }
        self.range(&range)
    }

    fn word(&mut self, slot: Slot, is_repeated: bool) -> String {
        let field = &self.fields[slot];
        // A word that is referred to has a name for its length, so it must be a plain one.
        let is_plain = |&it: &Slot| !self.fields[it].is_integer() && self.ranges[it].low.is_some();
        let earlier_words: Vec<Slot> = self.visible.iter().copied().filter(is_plain).collect();
        let same_length =
            words::length(field, &earlier_words).filter(|it| matches!(it, Expr::Name(_)));
        let length = words::length(field, &self.visible_integers()).or(same_length);
        if let (None | Some(Expr::Constant(_)), Some(words)) = (&length, words::vocabulary(field)) {
            return Vec::from_iter(words.iter().map(|word| format!("\"{word}\""))).join(" | ");
        }
        let length = match length {
            Some(length) => {
                for size in length.names().into_iter().filter(|&it| self.fields[it].is_integer()) {
                    if !std::mem::replace(&mut self.is_size[size], true) {
                        self.ranges[size] = numbers::size(&self.fields[size], 1);
                    }
                }
                self.expr(&length)
            }
            None => {
                self.ranges[slot].low = Some(Expr::Constant(1));
                self.names[slot].as_ref().map_or("1..".to_owned(), |name| format!("{name}: 1.."))
            }
        };
        let once = if is_repeated { String::new() } else { words::once_in_word(field) };
        format!("\"{}\"{{{length}}}{}", words::alphabet(field), once_rule(&once))
    }

    fn repeat(&mut self, repeat: &Repeat) -> Piece {
        let (visible, count) = (self.visible.len(), self.expr(&repeat.count));
        let mut body = self.pieces(&repeat.body, Some(&repeat.count));
        self.visible.truncate(visible);
        let starts_line = body.first().is_none_or(|it| it.starts_line);
        let columns = repeat.columns().unwrap_or_default();
        let is_flat = matches!(columns[..], [only] if self.shares_lines(only));

        let text = if let Some(graph) = self.graph(repeat, &columns, &body) {
            graph
        } else if is_flat
            && self.fields[columns[0]].is_integer()
            && rules::is_permutation(&self.fields[columns[0]], repeat)
        {
            format!("permutation({count})")
        } else {
            let is_number = |only: Slot| {
                self.fields[only].is_integer() || self.fields[only].kind == FieldKind::Float
            };
            let item = match columns[..] {
                [only] if is_number(only) && !is_flat => group(body),
                _ if body.len() == 1 => body.remove(0).text,
                _ => group(body),
            };
            let array = format!("[{item}; {count}]{}", self.rules(repeat, &columns));
            if is_flat && !is_number(columns[0]) { format!("({array},)") } else { array }
        };
        Piece { text, starts_line, is_tall: !is_flat }
    }

    /// Whether the values of the one field of a repeat stand side by side.
    fn shares_lines(&self, slot: Slot) -> bool {
        let field = &self.fields[slot];
        let second = field.seen.iter().find(|seen| seen.round == 2);
        second.map_or(field.kind != FieldKind::Word, |seen| !seen.starts_line)
    }

    fn rules(&self, repeat: &Repeat, columns: &[Slot]) -> String {
        let Some(&first) = columns.first() else { return String::new() };
        let (field, is_alone) = (&self.fields[first], columns.len() == 1);
        if !field.is_integer() {
            let is_grid =
                is_alone && field.kind != FieldKind::Float && words::vocabulary(field).is_none();
            return if is_grid {
                once_rule(&words::once_in_grid(field, repeat))
            } else {
                String::new()
            };
        }
        let uses_round = columns.iter().any(|&it| self.ranges[it].high == Some(Expr::Name(ROUND)));
        let is_sorted = is_alone && !uses_round && rules::is_sorted(field, repeat);
        let has_evidence = if is_alone {
            is_sorted || rules::would_show_ties(field, repeat)
        } else {
            !self.counts_queries(repeat)
        };
        let is_distinct = has_evidence && rules::has_distinct_rows(self.fields, columns, repeat);
        [(is_sorted, " sorted"), (is_distinct, " distinct")]
            .iter()
            .filter(|it| it.0)
            .map(|it| it.1)
            .collect()
    }

    fn counts_queries(&self, repeat: &Repeat) -> bool {
        matches!(repeat.count, Expr::Name(slot) if self.fields[slot].is_named(&["q", "t"]))
    }

    /// Rows that start with two different positions among the same `n` things are edges.
    fn graph(&mut self, repeat: &Repeat, columns: &[Slot], body: &[Piece]) -> Option<String> {
        let [from, to, ..] = *columns else { return None };
        let ends = [from, to].map(|it| &self.fields[it]);
        let is_vertex_count = |&slot: &Slot| {
            let is_bound = |end: Slot| {
                self.ranges[end]
                    .high
                    .as_ref()
                    .is_some_and(|it| it.names().contains(&slot) || it.names() == [ROUND])
            };
            let fits = |end: &Field| {
                end.is_integer()
                    && end.seen.iter().all(|it| (1..=it.values[slot]).contains(&it.value))
            };
            repeat.count == plus(slot, -1) && ends.into_iter().all(fits)
                || is_bound(from) && is_bound(to) && ends.into_iter().all(fits)
        };
        let vertices = self.visible_integers().into_iter().find(is_vertex_count)?;
        let found = rules::graph(ends[0], ends[1], vertices, repeat)?;
        if self.counts_queries(repeat)
            || ends[0].seen.is_empty() && repeat.count != plus(vertices, -1)
        {
            return None;
        }
        if !std::mem::replace(&mut self.is_size[vertices], true) {
            self.ranges[vertices] = numbers::size(&self.fields[vertices], 2);
        }
        // A label may not refer to the ends, which have no names here.
        let labels: Vec<Piece> = (columns.iter().zip(body).skip(2))
            .map(|(&slot, piece)| Piece {
                text: self.field(slot, &[], Some(&Expr::Constant(0))),
                ..piece.clone()
            })
            .collect();
        let label = match &labels[..] {
            [] => String::new(),
            [only] => format!(", {}", only.text),
            _ => format!(", {}", group(labels)),
        };
        let name = self.name(vertices);
        if found.is_connected && !found.is_directed && repeat.count == plus(vertices, -1) {
            return Some(format!("tree({name}{label})"));
        }
        if let (true, &Expr::Name(edges)) = (found.is_connected, &repeat.count)
            && edges > vertices
        {
            self.ranges[edges].low = Some(plus(vertices, -1));
        }
        let connected = if found.is_connected { " connected" } else { "" };
        let directed = if found.is_directed { " directed" } else { "" };
        Some(format!("graph({name}, {}{label}){connected}{directed}", self.expr(&repeat.count)))
    }
}

fn once_rule(letters: &str) -> String {
    if letters.is_empty() { String::new() } else { format!(" once \"{letters}\"") }
}
