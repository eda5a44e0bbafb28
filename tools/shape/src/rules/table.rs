//! An array, a word or one column of an array, seen as cells in rows.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Question;
use crate::Place;
use crate::expr::Expr;
use crate::syntax::{Bounds, Kind, Part};

#[derive(Clone, Debug)]
pub struct Table {
    /// That of the whole array.
    pub place: Place,
    /// A number, a word, a choice of single tokens or a permutation.
    pub cell: Part,
    /// Its position among the tokens of an item, and their number.
    column: usize,
    columns: usize,
    /// The count of the inner array, if there is one.
    width: Option<Expr>,
    /// Whether it has rows and columns, and not just cells.
    pub is_a_grid: bool,
    pub is_sorted: bool,
    pub is_distinct: bool,
    /// Whether a cell cannot change by itself, since its bounds vary or something depends on it.
    pub is_fixed: bool,
}

/// The value of a letter is its code.
#[derive(Clone, Default)]
pub struct Cells {
    pub values: Vec<i128>,
    /// The index after each row. A plain array is one row.
    row_ends: Vec<usize>,
}

impl Table {
    /// The table of the part at `cell` inside `whole` or, with none, of all that it holds.
    pub fn of(whole: &Part, cell: Option<Place>) -> Option<Table> {
        let (mut arrays, mut item) = (Vec::new(), whole);
        loop {
            item = match &item.kind {
                Kind::Array(array) if array.ending.is_none() => {
                    arrays.push(&**array);
                    &array.item
                }
                Kind::Row(parts) if parts.len() == 1 => &parts[0],
                _ => break,
            };
        }
        let parts =
            if let Kind::Row(parts) = &item.kind { parts } else { std::slice::from_ref(item) };
        let only = || (parts.len() == 1).then_some(0);
        let column = parts.iter().position(|it| Some(it.place) == cell).or_else(only)?;
        let cell = parts[column].clone();
        let is_a_permutation = matches!(cell.kind, Kind::Permutation(_)) && arrays.is_empty();
        let is_a_word = matches!(cell.kind, Kind::Word(_));
        let has_cells = is_a_word || !arrays.is_empty() && parts.iter().all(Part::is_one_token);
        if !(is_a_permutation || has_cells && (is_a_word || cell.is_number()) && is_whole(&cell)) {
            return None;
        }
        let uses_an_index = arrays.iter().any(|array| whole.uses(array.index));
        let own_names = parts.iter().filter_map(|it| it.range()?.name).filter(|_| !is_a_word);
        let has_a_rule = arrays.iter().any(|it| it.is_sorted || it.is_distinct);
        let is_plain = arrays.len() == 1 && parts.len() == 1 && !is_a_word;
        Some(Table {
            place: whole.place,
            column,
            columns: parts.len(),
            width: arrays.get(1).map(|inner| inner.count.clone()),
            is_a_grid: !uses_an_index && (arrays.len() == 2 || arrays.len() == 1 && is_a_word),
            is_sorted: is_plain && arrays[0].is_sorted,
            is_distinct: is_a_permutation || is_plain && arrays[0].is_distinct,
            is_fixed: uses_an_index
                || has_a_rule && !is_plain
                || own_names.into_iter().any(|name| whole.uses(name)),
            cell,
        })
    }

    fn has_letters(&self) -> bool {
        matches!(self.cell.kind, Kind::Word(_))
    }

    /// The values that a cell may be given. A letter that stands once is not among them.
    pub fn ranges(&self, names: &[i128]) -> Vec<Bounds> {
        let only =
            |letter: &u8| Bounds { low: Some((*letter).into()), high: Some((*letter).into()) };
        let of = |part: &Part| part.range()?.bounds(names, part.place).ok();
        match &self.cell.kind {
            _ if self.is_fixed => Vec::new(),
            Kind::Word(word) => word.letters.iter().map(only).collect(),
            Kind::Choice(options) => options.iter().filter_map(of).collect(),
            _ => Vec::from_iter(of(&self.cell)),
        }
    }

    /// Hands `visit` the bytes of each of its tokens in the `text` of the whole array.
    fn each_token(&self, text: &[u8], mut visit: impl FnMut(Range<usize>)) {
        let (mut start, mut column) = (0, 0);
        for token in text.split(u8::is_ascii_whitespace) {
            if !token.is_empty() {
                if column == self.column {
                    visit(start..start + token.len());
                }
                column = if column + 1 == self.columns { 0 } else { column + 1 };
            }
            start += token.len() + 1;
        }
    }

    pub fn read(&self, text: &[u8], names: &[i128]) -> Cells {
        let (mut values, mut row_ends) = (Vec::with_capacity(text.len() / 2 + 1), Vec::new());
        let has_letters = self.has_letters();
        self.each_token(text, |bytes| match &text[bytes] {
            word if has_letters => {
                values.extend(word.iter().map(|&letter| i128::from(letter)));
                row_ends.push(values.len());
            }
            [digit] => values.push((digit - b'0').into()),
            token => {
                values.extend(str::from_utf8(token).ok().and_then(|it| it.parse::<i128>().ok()))
            }
        });
        let width = self.width.as_ref().and_then(|it| usize::try_from(it.value(names)?).ok());
        if !has_letters || width.is_some() {
            let width = width.unwrap_or(values.len()).max(1);
            row_ends = (width..=values.len()).step_by(width).collect();
        }
        Cells { values, row_ends }
    }

    /// The `text` of the whole array, with these values in its cells.
    pub fn rewritten(&self, text: &[u8], mut values: &[i128]) -> Vec<u8> {
        let (mut new, mut copied) = (Vec::with_capacity(text.len()), 0);
        let has_letters = self.has_letters();
        self.each_token(text, |bytes| {
            let own = values.split_off(..if has_letters { bytes.len() } else { 1 }).unwrap_or_default();
            let is_unchanged = matches!((own, &text[bytes.clone()]), ([value], [digit]) if *value == i128::from(*digit) - 48);
            if is_unchanged && !has_letters {
                return;
            }
            new.extend_from_slice(&text[std::mem::replace(&mut copied, bytes.end)..bytes.start]);
            match own {
                [digit @ 0..=9] if !has_letters => new.push(b'0' + *digit as u8),
                [value] if !has_letters => new.extend(itoa::Buffer::new().format(*value).bytes()),
                letters => new.extend(letters.iter().map(|&letter| letter as u8)),
            }
        });
        new.extend_from_slice(&text[copied..]);
        new
    }
}

fn is_whole(cell: &Part) -> bool {
    cell.all().into_iter().filter_map(Part::range).all(|range| range.digits == 0)
}

impl Cells {
    fn row(&self, index: usize) -> Option<Range<usize>> {
        let start = index.checked_sub(1).map_or(Some(&0), |before| self.row_ends.get(before))?;
        Some(*start..*self.row_ends.get(index)?)
    }

    /// The cells that a question names. Nothing if one lies outside.
    pub fn named_by(&self, question: &Question, names: &[i128]) -> Option<Vec<usize>> {
        let from_0 = |index: &Expr| usize::try_from(index.value(names)?).ok()?.checked_sub(1);
        let rows = (0..self.row_ends.len()).filter_map(|index| Some((index, self.row(index)?)));
        Some(match question {
            Question::Cell(indices) => match &indices[..] {
                [row, column] => vec![self.row(from_0(row)?)?.nth(from_0(column)?)?],
                _ => vec![(0..self.values.len()).nth(from_0(&indices[0])?)?],
            },
            Question::Border => {
                let on_the_border = |(index, row): (usize, Range<usize>)| {
                    let is_outer = index == 0 || index + 1 == self.row_ends.len();
                    let step = if is_outer { 1 } else { row.len().max(2) - 1 };
                    row.step_by(step)
                };
                rows.flat_map(on_the_border).collect()
            }
            Question::Diagonal => rows.filter_map(|(index, mut row)| row.nth(index)).collect(),
            Question::Count(_) | Question::Total => Vec::new(),
        })
    }

    /// Nothing if there is no such cell, or the total overflows.
    pub fn answers(&self, question: &Question, names: &[i128]) -> Option<BTreeSet<i128>> {
        Some(match question {
            Question::Count(value) => [self.count(value.value(names)?) as i128].into(),
            Question::Total => [self.total()?].into(),
            _ => self.named_by(question, names)?.into_iter().map(|it| self.values[it]).collect(),
        })
    }

    pub fn count(&self, value: i128) -> usize {
        self.values.iter().filter(|&&it| it == value).count()
    }

    pub fn total(&self) -> Option<i128> {
        self.values.iter().try_fold(0_i128, |total, &value| total.checked_add(value))
    }
}
