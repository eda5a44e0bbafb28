//! What all samples have in common, though nothing that we have read says so.
//!
//! No table of phrases reads all prose, but the samples show most rules in any language. A habit is
//! kept only if random arrays of those sizes would seldom show it. Two mazes of two kinds of cell
//! both have their two corners free once in 16 times, so that is a habit. One maze is too few.

use std::collections::BTreeSet;

use super::conditions::{Array, Condition, Demand, Grid, Subject};
use super::draft::Draft;
use super::facts::Facts;
use super::words;
use crate::expr::Expr;

const MOST_CHANCE: f64 = 0.1;
/// With more different values than this, they are amounts and not kinds of cell.
const MOST_KINDS: usize = 10;
const FEW_KINDS: usize = 5;
/// A value that no sample has more often than this may mark something, such as a start.
const FEW: i128 = 10;

struct Finder<'a> {
    draft: &'a Draft,
    array: Array,
    grids: Vec<Grid<'a>>,
    kinds: BTreeSet<i128>,
    habits: Vec<(Subject, Demand)>,
}

/// Adds them to `facts` as assumptions. A list of constraints that was understood leaves no room
/// for any, and prose that was understood leaves room only on a grid, whose story may have a rule.
pub fn add(draft: &Draft, facts: &mut Facts) {
    let is_unknown = |array: &Array| {
        let is_described = facts.fields[array.slot].is_named && facts.unread.is_empty();
        !facts.are_complete
            && array.sides != [Expr::Name(array.slot)]
            && (array.is_a_grid() || !is_described)
    };
    for array in Vec::from_iter(draft.arrays().into_iter().filter(is_unknown)) {
        let (slot, grids) = (array.slot, draft.grids(Some(array.slot)));
        let kinds = grids.iter().flat_map(|grid| grid.rows.concat()).collect();
        let mut finder = Finder { draft, array, grids, kinds, habits: Vec::new() };
        if finder.kinds.len() < 2 {
            continue;
        }
        finder.find_ends();
        if finder.array.is_a_grid() {
            finder.find_lines();
            finder.find_pointed_cell();
            finder.find_counts();
            finder.find_kinds(facts);
        } else if draft.fields[slot].is_integer() {
            finder.find_total();
        }
        for (subject, demand) in finder.habits {
            if facts.conditions.iter().all(|known| known.subject != subject) {
                facts.conditions.push(Condition { subject, demand, is_a_fact: false });
            }
        }
    }
}

impl Finder<'_> {
    /// How likely it is that so many cells each have one given value.
    fn chance_of_cells(&self, cells: usize) -> f64 {
        (self.kinds.len() as f64).powf(-(cells as f64))
    }

    /// The one value that `subject` always has, and how many cells show it.
    fn constant(&self, subject: &Subject) -> Option<(i128, usize)> {
        let answers = self
            .grids
            .iter()
            .map(|grid| subject.answers(grid))
            .collect::<Option<Vec<_>>>()?
            .concat();
        let &first = answers.first()?;
        answers.iter().all(|&it| it == first).then_some((first, answers.len()))
    }

    fn keep_if_rare(&mut self, subject: Subject, chance: impl Fn(&Self, usize) -> f64) {
        if let Some((value, _)) =
            self.constant(&subject).filter(|it| chance(self, it.1) < MOST_CHANCE)
        {
            self.habits.push((subject, Demand::equal_to(value)));
        }
    }

    /// Two corners that are both constant and alike are one habit, with the evidence of both. One end
    /// alone is set against how common its value is, and the first sample proves nothing about it.
    fn find_ends(&mut self) {
        let ends = [self.array.first_cell(), self.array.last_cell()];
        let [first, last] = ends.each_ref().map(|end| self.constant(end));
        let are_alike = self.array.is_a_grid() && self.grids.len() > 1 && first == last;
        let cells = Vec::from_iter(self.grids.iter().flat_map(|grid| grid.rows.concat()));
        for (end, constant) in ends.into_iter().zip([first, last]) {
            let Some((value, _)) = constant else { continue };
            let share = cells.iter().filter(|&&it| it == value).count() as f64 / cells.len() as f64;
            self.keep_if_rare(end, |finder, tests| match are_alike {
                true => finder.chance_of_cells(2 * tests),
                false => share.powf((tests - 1) as f64),
            });
        }
    }

    fn find_lines(&mut self) {
        let (slot, known) = (self.array.slot, self.habits.len());
        let has_an_inside = |grid: &Grid| grid.rows.len() > 2 && grid.rows[0].len() > 2;
        if self.grids.iter().all(has_an_inside) {
            self.keep_if_rare(Subject::Border(slot), |it, cells| it.chance_of_cells(cells - 1));
        }
        if self.array.sides[0] == self.array.sides[1] {
            self.keep_if_rare(Subject::Diagonal(slot), |it, cells| it.chance_of_cells(cells - 1));
        }
        // Either of them has the corners in it.
        if self.habits.len() > known {
            self.habits.drain(..known);
        }
    }

    /// Two numbers side by side may be a row and a column, counted from 1 or from 0.
    fn find_pointed_cell(&mut self) {
        let sizes = Vec::from_iter(self.array.sides.iter().flat_map(Expr::names));
        let singles =
            Vec::from_iter(self.draft.singles().into_iter().filter(|it| !sizes.contains(it)));
        for pair in singles.windows(2).filter(|pair| pair[0] + 1 == pair[1]) {
            let cell = |shift| {
                Subject::Cell(
                    self.array.slot,
                    pair.iter().map(|&it| Expr::Name(it).plus(shift)).collect(),
                )
            };
            let constant = Vec::from_iter(
                [0, 1].map(cell).into_iter().filter(|it| self.constant(it).is_some()),
            );
            if let [only] = &constant[..] {
                self.keep_if_rare(only.clone(), Self::chance_of_cells);
            }
        }
    }

    /// Walls are sparse in most samples and mean nothing by it. So a count is a habit only if it is
    /// small, and either never changes or is that of one kind of cell among several.
    fn find_counts(&mut self) {
        let (slot, kinds) = (self.array.slot, self.kinds.len());
        let as_text = |grid: &Grid| grid.rows.concat().iter().map(|&it| it as u8 as char).collect();
        let once = words::once(self.grids.iter().map(as_text).collect());
        let is_said_by_once =
            |it| !self.draft.fields[slot].is_integer() && once.contains(it as u8 as char);
        let is_floor = |it: i128| {
            if self.draft.fields[slot].is_integer() { it == 0 } else { b".0".contains(&(it as u8)) }
        };
        let may_mark = |&&it: &&i128| kinds <= MOST_KINDS && !is_said_by_once(it) && !is_floor(it);
        for &value in self.kinds.iter().filter(may_mark) {
            let subject = Subject::Count(slot, value);
            let counts = self.grids.iter().flat_map(|grid| subject.answers(grid)).flatten();
            let (Some(least @ 1..), Some(most @ ..=FEW)) = (counts.clone().min(), counts.max())
            else {
                continue;
            };
            let is_telling = match self.grids.len() {
                1 => most == 1,
                _ => least == most || (3..=FEW_KINDS).contains(&kinds),
            };
            // Any of the kinds might have shown it. And four walls in every grid is a surprise only
            // from the second grid on, while one or two marks are one from the start.
            let telling = self.grids.iter().skip(usize::from(least > 2));
            let chances = telling.map(|grid| self.chance_of_a_count(grid, least, most));
            if is_telling && chances.product::<f64>() * (kinds as f64) < MOST_CHANCE {
                let [least, most] = [least, most].map(|it| Some(Expr::Constant(it)));
                self.habits.push((subject, Demand::Within(least, most)));
            }
        }
    }

    /// How likely a random grid of that size has one value from `least` to `most` times.
    fn chance_of_a_count(&self, grid: &Grid, least: i128, most: i128) -> f64 {
        let (cells, share) =
            (grid.rows.iter().map(Vec::len).sum::<usize>() as f64, self.chance_of_cells(1));
        let (mut chance, mut sum) = ((1.0 - share).powf(cells), 0.0);
        for count in 0..=most {
            sum += if count >= least { chance } else { 0.0 };
            chance *= (cells - count as f64).max(0.0) / (count + 1) as f64 * share / (1.0 - share);
        }
        sum
    }

    /// A grid of numbers that keeps to a few kinds has no others, unless its bounds are known.
    fn find_kinds(&mut self, facts: &mut Facts) {
        let (slot, kinds) = (self.array.slot, self.kinds.len());
        let (Some(&least), Some(&most)) = (self.kinds.first(), self.kinds.last()) else { return };
        let cells = self.draft.fields[slot].seen.len() as f64;
        let chance = (kinds as f64 / (kinds + 1) as f64).powf(cells);
        let are_kinds = kinds <= MOST_KINDS && least >= -1 && most < MOST_KINDS as i128;
        if self.draft.fields[slot].is_integer()
            && facts.fields[slot].high.is_none()
            && are_kinds
            && chance < MOST_CHANCE
        {
            facts.fields[slot].kinds = Some(least..=most);
            let gaps = (least..most).filter(|it| !self.kinds.contains(it));
            self.habits.extend(gaps.map(|gap| (Subject::Count(slot, gap), Demand::equal_to(0))));
        }
    }

    fn find_total(&mut self) {
        let (subject, tests) = (Subject::Total(self.array.slot), self.grids.len());
        let is_kept = |demand: &Demand| {
            self.draft.keeps(&Condition {
                subject: subject.clone(),
                demand: demand.clone(),
                is_a_fact: false,
            })
        };
        let equal_to = |slot| Demand::Within(Some(Expr::Name(slot)), Some(Expr::Name(slot)));
        let of_a_number = self.draft.singles().into_iter().map(equal_to).filter(|_| tests > 1);
        let is_telling = 0.5_f64.powi(tests.min(99) as i32 - 1) < MOST_CHANCE;
        let parities = [0, 1]
            .map(|rest| Demand::Remainder { divisor: 2, rest })
            .into_iter()
            .filter(|_| is_telling);
        if let Some(demand) = of_a_number.chain(parities).find(is_kept) {
            self.habits.push((subject, demand));
        }
    }
}
