//! A layout says how an input falls into lines. It reads samples, and becomes a draft.

use std::rc::Rc;

use crate::expr::{Expr, Slot};
use crate::guess::draft::{Arm, Draft, Field, FieldKind, ROUND, Repeat, Step};

/// A longer number counts nothing.
const MOST_DIGITS: usize = 6;

pub type Line<'a> = [&'a str];

/// One line: some single tokens, and then perhaps an array. Its fields start at `first`.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub first: Slot,
    pub singles: usize,
    pub array: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Row(Row),
    Repeat(Expr, Vec<Item>),
    /// A line whose first token, the field in the slot, says what follows it.
    Tagged(Slot, Vec<(String, Row)>),
}

/// A point in one sample.
#[derive(Clone)]
pub struct Cursor<'a> {
    /// The lines that are left.
    pub lines: &'a [Vec<&'a str>],
    /// The latest value of each field, if that can be a count.
    pub counts: Rc<Vec<Option<i128>>>,
    pub round: usize,
}

impl Row {
    pub fn end(&self) -> Slot {
        self.first + self.singles + usize::from(self.array.is_some())
    }

    fn steps(&self) -> Vec<Step> {
        let after = self.first + self.singles;
        let array = self
            .array
            .clone()
            .map(|count| Step::Repeat(Repeat::new(count, vec![Step::Read(after)])));
        (self.first..after).map(Step::Read).chain(array).collect()
    }
}

impl Item {
    /// The first slot after its own.
    pub fn end(&self) -> Slot {
        match self {
            Item::Row(row) => row.end(),
            Item::Repeat(_, body) => body.last().map_or(0, Item::end),
            Item::Tagged(tag, arms) => arms.last().map_or(tag + 1, |(_, row)| row.end()),
        }
    }

    /// The fields that its counts use.
    pub fn counted_by(&self) -> Vec<Slot> {
        let of_row = |row: &Row| row.array.as_ref().map(Expr::names).unwrap_or_default();
        match self {
            Item::Row(row) => of_row(row),
            Item::Repeat(count, body) => {
                count.names().into_iter().chain(body.iter().flat_map(Item::counted_by)).collect()
            }
            Item::Tagged(_, arms) => arms.iter().flat_map(|(_, row)| of_row(row)).collect(),
        }
    }

    fn steps(&self) -> Vec<Step> {
        match self {
            Item::Row(row) => row.steps(),
            Item::Repeat(count, body) => vec![Step::Repeat(Repeat::new(
                count.clone(),
                body.iter().flat_map(Item::steps).collect(),
            ))],
            Item::Tagged(on, arms) => {
                let arm = |(tag, row): &(String, Row)| Arm {
                    tokens: vec![tag.clone()],
                    takes_the_rest: false,
                    steps: row.steps(),
                };
                vec![
                    Step::Read(*on),
                    Step::Branch { on: *on, arms: arms.iter().map(arm).collect() },
                ]
            }
        }
    }
}

pub fn draft(items: &[Item]) -> Draft {
    let fields = vec![Field::new(None, FieldKind::Unknown); items.last().map_or(0, Item::end)];
    Draft::new(items.iter().flat_map(Item::steps).collect(), fields)
}

impl Cursor<'_> {
    pub fn count(&self, expr: &Expr) -> Option<usize> {
        let value = expr.value_by(&|slot| {
            if slot == ROUND { Some(self.round as i128) } else { *self.counts.get(slot)? }
        });
        usize::try_from(value?).ok()
    }

    /// Takes `tokens` as the values of the fields from `first` on. The later fields are out of sight.
    pub fn bind(&mut self, first: Slot, tokens: &Line) {
        let counts = Rc::make_mut(&mut self.counts);
        counts.resize(first, None);
        let can_count = |token: &&&str| {
            token.len() <= MOST_DIGITS && (token.len() == 1 || !token.starts_with(['0', '-', '+']))
        };
        counts.extend(tokens.iter().map(|token| Some(token).filter(can_count)?.parse().ok()));
    }

    /// Moves past `item`. Nothing if the lines do not fit it.
    pub fn read(&mut self, item: &Item) -> Option<()> {
        match item {
            // An empty array has no line of its own.
            Item::Row(Row { singles: 0, array: Some(count), .. })
                if self.count(count) == Some(0) =>
            {
                Some(())
            }
            Item::Row(row) => self.read_row(row, 0),
            Item::Tagged(_, arms) => {
                let tag = self.lines.first()?[0];
                self.read_row(&arms.iter().find(|arm| arm.0 == tag)?.1, 1)
            }
            Item::Repeat(count, body) => {
                let (outer, count) =
                    (self.clone(), self.count(count).filter(|&it| it <= self.lines.len() + 1)?);
                for round in 1..=count {
                    self.round = round;
                    body.iter().try_for_each(|item| self.read(item))?;
                }
                *self = Cursor { lines: self.lines, ..outer };
                Some(())
            }
        }
    }

    fn read_row(&mut self, row: &Row, skipped: usize) -> Option<()> {
        let (line, rest) = self.lines.split_first()?;
        let (singles, array) = line[skipped..].split_at_checked(row.singles)?;
        self.bind(row.first, singles);
        self.lines = rest;
        (array.len() == row.array.as_ref().map_or(Some(0), |count| self.count(count))?)
            .then_some(())
    }
}
