//! The `where` lines of a guess, and whether the samples keep them.

use super::draft::{Draft, Position, Test};
use super::words;
use crate::expr::{Expr, Slot};

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub subject: Subject,
    pub demand: Demand,
    /// If not, it is an assumption.
    pub is_a_fact: bool,
}

/// A [`Slot`] here is the field that an array holds. The value of a letter is its code.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Value(Expr),
    /// One index, or a row and a column. They count from 1.
    Cell(Slot, Vec<Expr>),
    Count(Slot, i128),
    Total(Slot),
    Border(Slot),
    Diagonal(Slot),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Demand {
    /// Both ends are included.
    Within(Option<Expr>, Option<Expr>),
    Differs(Expr),
    Remainder {
        divisor: i128,
        rest: i128,
    },
}

/// What one test has of an array or a word.
pub struct Grid<'a> {
    pub rows: Vec<Vec<i128>>,
    /// The value of every field at the end of that test.
    pub values: &'a [i128],
}

impl Demand {
    pub fn equal_to(value: i128) -> Demand {
        Demand::Within(Some(Expr::Constant(value)), Some(Expr::Constant(value)))
    }

    fn is_met(&self, answer: i128, values: &[i128]) -> bool {
        let is_beyond = |bound: &Option<Expr>, is_beyond: fn(&i128, &i128) -> bool| {
            bound
                .as_ref()
                .is_some_and(|it| it.value(values).is_none_or(|it| is_beyond(&answer, &it)))
        };
        match self {
            Demand::Within(low, high) => !is_beyond(low, i128::lt) && !is_beyond(high, i128::gt),
            Demand::Differs(other) => other.value(values).is_some_and(|other| other != answer),
            Demand::Remainder { divisor, rest } => answer.rem_euclid(*divisor) == *rest,
        }
    }
}

impl Subject {
    pub fn array(&self) -> Option<Slot> {
        match *self {
            Subject::Value(_) => None,
            Subject::Cell(slot, _) | Subject::Count(slot, _) => Some(slot),
            Subject::Total(slot) | Subject::Border(slot) | Subject::Diagonal(slot) => Some(slot),
        }
    }

    /// Its values in one test. Nothing if there is no such cell.
    pub fn answers(&self, Grid { rows, values }: &Grid) -> Option<Vec<i128>> {
        let from_0 = |index: &Expr| usize::try_from(index.value(values)?).ok()?.checked_sub(1);
        let mut cells = rows.iter().flatten().copied();
        Some(match self {
            Subject::Value(expr) => vec![expr.value(values)?],
            Subject::Cell(_, indices) => vec![match &indices[..] {
                [row, column] => *rows.get(from_0(row)?)?.get(from_0(column)?)?,
                _ => cells.nth(from_0(&indices[0])?)?,
            }],
            Subject::Count(_, value) => vec![cells.filter(|it| it == value).count() as i128],
            Subject::Total(_) => vec![cells.try_fold(0, i128::checked_add)?],
            Subject::Border(_) => {
                let inner = rows.get(1..rows.len().checked_sub(1)?).unwrap_or_default();
                let sides = inner.iter().flat_map(|row| [row.first(), row.last()]).flatten();
                rows.first()?.iter().chain(rows.last()?).chain(sides).copied().collect()
            }
            Subject::Diagonal(_) => {
                (0..).zip(rows).filter_map(|(at, row)| row.get(at).copied()).collect()
            }
        })
    }
}

impl Draft {
    /// What each test of the samples has of the field. With none, there are only the tests' values.
    pub fn grids(&self, slot: Option<Slot>) -> Vec<Grid<'_>> {
        let rows = |slot: Slot, first: usize, test: &Test| {
            let (field, seen) =
                (&self.fields[slot], &self.fields[slot].seen[first..test.seen[slot]]);
            match field.is_integer() {
                true => seen
                    .chunk_by(|_, next| next.round > 1)
                    .map(|row| row.iter().map(|it| it.value).collect())
                    .collect(),
                false => {
                    seen.iter().map(|word| word.token.bytes().map(i128::from).collect()).collect()
                }
            }
        };
        let before = std::iter::once(None).chain(self.tests.iter().map(Some));
        let grid = |(before, test): (Option<&Test>, &'_ Test)| {
            let first = |slot: Slot| before.map_or(0, |it| it.seen[slot]);
            slot.map_or(Vec::new(), |slot| rows(slot, first(slot), test))
        };
        let grids = before.zip(&self.tests).map(grid).zip(&self.tests);
        grids.map(|(rows, test)| Grid { rows, values: &test.values }).collect()
    }

    /// Whether a shape can say it at the end of a test, and every test of the samples keeps it.
    pub fn keeps(&self, Condition { subject, demand, .. }: &Condition) -> bool {
        let of_subject = match subject {
            Subject::Value(expr) => std::slice::from_ref(expr),
            Subject::Cell(_, indices) => indices,
            _ => &[],
        };
        let of_demand = match demand {
            Demand::Within(low, high) => [low.as_ref(), high.as_ref()],
            Demand::Differs(other) => [Some(other), None],
            Demand::Remainder { .. } => [None, None],
        };
        let singles = self.singles();
        let mut names =
            of_subject.iter().chain(of_demand.into_iter().flatten()).flat_map(Expr::names);
        let is_kept = |grid: &Grid| {
            subject
                .answers(grid)
                .is_some_and(|all| all.into_iter().all(|it| demand.is_met(it, grid.values)))
        };
        names.all(|slot| singles.contains(&slot))
            && subject.array().is_none_or(|slot| self.arrays().iter().any(|it| it.slot == slot))
            && self.grids(subject.array()).iter().all(is_kept)
    }

    /// The integers that stand once in a test.
    pub fn singles(&self) -> Vec<Slot> {
        let (positions, depth) = (self.positions(), usize::from(self.repeat_of_tests().is_some()));
        let is_single = |&slot: &Slot| {
            let position = &positions[slot];
            position.around.len() == depth && position.arm.is_none() && !position.is_tag
        };
        (0..self.fields.len())
            .filter(is_single)
            .filter(|&it| self.fields[it].is_integer())
            .collect()
    }

    /// The arrays and words of a test whose items are single tokens.
    pub fn arrays(&self) -> Vec<Array> {
        let (singles, depth) = (self.singles(), usize::from(self.repeat_of_tests().is_some()));
        let array = |(slot, position): (Slot, Position)| {
            let (field, around) = (&self.fields[slot], position.around.get(depth..)?);
            let is_known = |count: &Expr| count.names().iter().all(|it| singles.contains(it));
            let is_plain = around.iter().all(|it| it.body.len() == 1 && is_known(&it.count));
            let mut sides = Vec::from_iter(around.iter().map(|it| it.count.clone()));
            if !field.is_integer() {
                let is_text =
                    field.seen.iter().all(|it| it.token.is_ascii() && !it.token.contains('"'));
                let is_a_word =
                    is_text && !words::are_decimals(field) && words::vocabulary(field).is_none();
                let own_length = around.is_empty().then_some(Expr::Name(slot));
                sides.push(words::length(field, &singles).or(own_length).filter(|_| is_a_word)?);
            }
            let is_in_no_branch = position.arm.is_none() && !position.is_tag;
            (is_plain && is_in_no_branch && matches!(sides.len(), 1 | 2))
                .then_some(Array { slot, sides })
        };
        self.positions().into_iter().enumerate().filter_map(array).collect()
    }
}

pub struct Array {
    pub slot: Slot,
    /// Its length, or its height and its width.
    pub sides: Vec<Expr>,
}

impl Array {
    pub fn is_a_grid(&self) -> bool {
        self.sides.len() == 2
    }

    pub fn first_cell(&self) -> Subject {
        Subject::Cell(self.slot, vec![Expr::Constant(1); self.sides.len()])
    }

    pub fn last_cell(&self) -> Subject {
        Subject::Cell(self.slot, self.sides.clone())
    }
}
