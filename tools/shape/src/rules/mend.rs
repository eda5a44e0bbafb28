//! Changing cells of an array until the rules about it hold.
//!
//! Take `where border(g) == 1` and `where count(g, 2) == 1`, and a grid that was drawn freely:
//!
//! ```text
//! 0 2 1 0        1 1 1 1        1 1 1 1
//! 2 2 2 1   →    1 2 2 1   →    1 0 2 1
//! 1 0 0 2        1 1 1 1        1 1 1 1
//! ```
//!
//! Named cells come first, and are then locked. Counts come next, and totals last. Each step keeps
//! off what the earlier ones have settled. It may fail, so the rules are checked afterwards.

use std::rc::Rc;

use fastrand::Rng;

use super::table::{Cells, Table};
use super::{Probe, Question, Rule};
use crate::Shape;
use crate::layout::Layout;
use crate::state::State;
use crate::syntax::{Bounds, Kind, Part};

/// So many neighbours of a value are tried one by one, which meets any likely remainder.
const NEIGHBOURS: i128 = 128;
/// An open range is searched this far.
const FAR: i128 = 1 << 100;

/// A value inside `bounds` that is near `wanted`, and for which `holds`. An equality holds for too
/// few values to stumble on, so the `roots` of the rules are looked at too.
pub fn nearest_that(
    bounds: Bounds,
    wanted: i128,
    roots: &[i128],
    mut holds: impl FnMut(i128) -> bool,
) -> Option<i128> {
    let wanted = bounds.nearest(wanted);
    let around = |middle: i128, holds: &mut dyn FnMut(i128) -> bool| {
        let both = |step| [middle.saturating_sub(step), middle.saturating_add(step)];
        (0..NEIGHBOURS).flat_map(both).find(|&it| bounds.contain(it) && holds(it))
    };
    if let Some(near) = around(wanted, &mut holds) {
        return Some(near);
    }
    // Further away, look in ever longer steps from either side, and then close in from there.
    let (low, high) = (bounds.low.unwrap_or(-FAR), bounds.high.unwrap_or(FAR));
    let steps = (0..FAR.ilog2()).map(|bits| 1 << bits);
    let away =
        |step| [wanted.saturating_sub(step), wanted.saturating_add(step), low.saturating_add(step)];
    let near_roots = roots.iter().flat_map(|root| [0, 1, -1].map(|it| root.saturating_add(it)));
    let mut far =
        near_roots.chain(steps.flat_map(away)).chain([low, high]).filter(|&it| bounds.contain(it));
    let (mut good, mut bad) = (far.find(|&it| holds(it))?, wanted);
    while good.abs_diff(bad) > 1 {
        let middle = good.midpoint(bad);
        *if holds(middle) { &mut good } else { &mut bad } = middle;
    }
    Some(good)
}

pub struct Mender<'a> {
    pub shape: &'a Shape,
    pub state: &'a mut State,
    pub layout: &'a mut Layout,
    pub rng: &'a mut Rng,
    /// Whether to change as little as will do. If not, a count may go anywhere that is allowed.
    pub is_sparing: bool,
}

/// The rules that ask one question.
struct Goal<'a> {
    probe: &'a Probe,
    rules: Vec<(&'a Rule, &'a Probe)>,
}

/// One table while it is changed.
struct Work<'a> {
    table: &'a Table,
    ranges: Vec<Bounds>,
    cells: Cells,
    is_locked: Vec<bool>,
    /// The values that are counted. A cell is not given one unless its count needs that.
    counted: Vec<i128>,
    /// Those of them whose count is right by now.
    settled: Vec<i128>,
    /// Of the rules that are being met.
    roots: Vec<i128>,
}

impl Mender<'_> {
    /// Only the arrays of the `block` itself are changed. Others may have served earlier rules.
    /// Returns false if that has cost a letter which `once` names its place.
    pub fn mend(&mut self, block: &Part) -> bool {
        for (index, table) in self.shape.tables.iter().enumerate() {
            let mut goals = goals(&block.rules, index);
            let mut own_parts = block.inner().iter().flat_map(Part::inner);
            if goals.is_empty() || !own_parts.any(|part| part.place == table.place) {
                continue;
            }
            goals.sort_by_key(|goal| match goal.probe.question {
                Question::Count(_) => 1,
                Question::Total => 2,
                _ => 0,
            });
            self.answer_probes(&goals);
            self.state.cells(self.shape, index, self.layout.bytes());
            let cells = self.state.tables[index].cells.take().map(Rc::unwrap_or_clone);
            let Some(cells) = self.mended(table, cells.unwrap_or_default(), &goals) else {
                return false;
            };
            self.write_back(index, cells);
        }
        true
    }

    /// A rule that asks two questions is met by changing the answer to the last.
    fn answer_probes(&mut self, goals: &[Goal]) {
        let rules = goals.iter().flat_map(|goal| &goal.rules);
        for probe in rules.flat_map(|(rule, _)| &rule.probes[..rule.probes.len() - 1]) {
            let cells = self.state.cells(self.shape, probe.table, self.layout.bytes());
            let answers = cells.answers(&probe.question, &self.state.names);
            self.state.names[probe.slot] = answers.and_then(|it| it.first().copied()).unwrap_or(0);
        }
    }

    fn mended(&mut self, table: &Table, cells: Cells, goals: &[Goal]) -> Option<Cells> {
        let names = self.state.names.clone();
        let counted_by = |goal: &Goal| match &goal.probe.question {
            Question::Count(value) => value.value(&names),
            _ => None,
        };
        let once = if let Kind::Word(word) = &table.cell.kind { &word.rare[..] } else { &[] };
        let once =
            Vec::from_iter(once.iter().map(|&letter| (letter.into(), cells.count(letter.into()))));
        let mut work = Work {
            table,
            ranges: table.ranges(&names),
            is_locked: vec![false; cells.values.len()],
            cells,
            counted: goals.iter().filter_map(counted_by).collect(),
            settled: Vec::new(),
            roots: Vec::new(),
        };
        for goal in goals {
            let mut names = names.clone();
            let roots =
                goal.rules.iter().filter_map(|(rule, probe)| rule.root(probe.slot, &mut names));
            work.roots = roots.collect();
            let (question, named) =
                (&goal.probe.question, work.cells.named_by(&goal.probe.question, &names));
            let holds = &mut |answer| {
                goal.rules.iter().all(|(rule, probe)| {
                    names[probe.slot] = answer;
                    rule.holds(&names)
                })
            };
            match (question, counted_by(goal)) {
                (Question::Total, _) => work.meet_total(holds, self.rng),
                (_, Some(value)) => {
                    let is_free = !self.is_sparing && self.rng.bool();
                    let near = is_free.then(|| self.rng.i128(0..6));
                    work.meet_count(value, near, holds, self.rng);
                }
                _ => named
                    .into_iter()
                    .flatten()
                    .for_each(|cell| work.meet_cell(cell, holds, self.rng)),
            }
        }
        for &(letter, count) in &once {
            work.ranges.push(Bounds { low: Some(letter), high: Some(letter) });
            work.meet_count(letter, None, &mut |answer| answer == count as i128, self.rng);
        }
        once.iter().all(|&(letter, count)| work.cells.count(letter) == count).then_some(work.cells)
    }

    fn write_back(&mut self, table: usize, cells: Cells) {
        let old = self.state.tables[table].bytes.clone();
        let new =
            self.shape.tables[table].rewritten(&self.layout.bytes()[old.clone()], &cells.values);
        let moved = |at: usize| if at >= old.end { at - old.len() + new.len() } else { at };
        for instance in &mut self.state.tables {
            instance.bytes = moved(instance.bytes.start)..moved(instance.bytes.end);
        }
        self.layout.replace(old, new);
        self.state.tables[table].cells = Some(cells.into());
    }
}

fn goals(rules: &[Rule], table: usize) -> Vec<Goal<'_>> {
    let mut goals: Vec<Goal> = Vec::new();
    for rule in rules {
        let Some(probe) = rule.probes.last().filter(|it| it.table == table) else { continue };
        match goals.iter_mut().find(|goal| goal.probe.question == probe.question) {
            Some(goal) => goal.rules.push((rule, probe)),
            None => goals.push(Goal { probe, rules: vec![(rule, probe)] }),
        }
    }
    goals
}

impl Work<'_> {
    /// Gives the cell that value, unless the array would no longer be sorted or distinct.
    fn set(&mut self, cell: usize, value: i128) -> bool {
        let values = &mut self.cells.values;
        let neighbours = [
            &values[cell.saturating_sub(1)..cell],
            &[value],
            values.get(cell + 1..cell + 2).unwrap_or(&[]),
        ];
        let is_refused = self.table.is_sorted && !neighbours.concat().is_sorted()
            || self.table.is_distinct && values.contains(&value);
        if !is_refused {
            values[cell] = value;
        }
        !is_refused
    }

    /// A value of a cell near `wanted` for which `holds`.
    fn value_near(
        &self,
        wanted: i128,
        holds: &mut dyn FnMut(i128) -> bool,
        rng: &mut Rng,
    ) -> Option<i128> {
        let (before, after) = self.ranges.split_at(rng.u32(..=self.ranges.len() as u32) as usize);
        after
            .iter()
            .chain(before)
            .find_map(|&range| nearest_that(range, wanted, &self.roots, &mut *holds))
    }

    fn meet_cell(&mut self, cell: usize, holds: &mut dyn FnMut(i128) -> bool, rng: &mut Rng) {
        let old = self.cells.values[cell];
        if std::mem::replace(&mut self.is_locked[cell], true) || holds(old) {
            return;
        }
        let may_swap = self.table.is_distinct && !self.table.is_sorted && !self.table.is_fixed;
        let mut others = (0..self.cells.values.len()).filter(|&it| may_swap && !self.is_locked[it]);
        if let Some(other) = others.find(|&other| holds(self.cells.values[other])) {
            self.cells.values.swap(cell, other);
        } else if let Some(value) = self.value_near(old, holds, rng) {
            self.set(cell, value);
        }
    }

    /// The new count is near `near`, or else near the old one.
    fn meet_count(
        &mut self,
        value: i128,
        near: Option<i128>,
        holds: &mut dyn FnMut(i128) -> bool,
        rng: &mut Rng,
    ) {
        let count = self.cells.count(value) as i128;
        let can_be_set = self.ranges.iter().any(|range| range.contain(value));
        let most = if can_be_set { self.cells.values.len() as i128 } else { count };
        let possible = Bounds { low: Some(0), high: Some(most) };
        let wanted = if holds(count) {
            None
        } else {
            nearest_that(possible, near.unwrap_or(count), &self.roots, holds)
        };
        let (settled, counted) = (self.settled.clone(), self.counted.clone());
        self.settled.push(value);
        let Some(wanted) = wanted else { return };

        let is_changeable = |it: i128| {
            if wanted < count { it == value } else { it != value && !settled.contains(&it) }
        };
        let substitute = |rng: &mut Rng| {
            let wanted = value.saturating_add(rng.i128(-3..=3));
            self.value_near(wanted, &mut |it| !counted.contains(&it) && it != value, rng).or_else(
                || self.value_near(wanted, &mut |it| !settled.contains(&it) && it != value, rng),
            )
        };
        // A handful of values to choose from is variety enough, and a million searches would be slow.
        let new_values: Vec<i128> = match wanted < count {
            true => (0..16).filter_map(|_| substitute(rng)).collect(),
            false => vec![value],
        };
        let mut changeable = self
            .cells
            .values
            .iter()
            .zip(&self.is_locked)
            .filter(|(it, is_locked)| is_changeable(**it) && !**is_locked)
            .count() as u64;
        let mut to_change = if new_values.is_empty() { 0 } else { wanted.abs_diff(count) as u64 };
        for cell in 0..self.cells.values.len() {
            if to_change > 0 && is_changeable(self.cells.values[cell]) && !self.is_locked[cell] {
                // Each of those that are left is as likely to be chosen as any other.
                let is_chosen = rng.u64(..changeable) < to_change;
                let new = new_values[cell % new_values.len()];
                to_change -= u64::from(is_chosen && self.set(cell, new));
                changeable -= 1;
            }
        }
    }

    fn meet_total(&mut self, holds: &mut dyn FnMut(i128) -> bool, rng: &mut Rng) {
        let Some(total) = self.cells.total().filter(|&total| !holds(total)) else { return };
        let wanted =
            nearest_that(Bounds { low: None, high: None }, total, &self.roots, &mut *holds);
        let Some(mut missing) = wanted.and_then(|wanted| wanted.checked_sub(total)) else { return };
        let length = self.cells.values.len();
        let start = if self.table.is_sorted { 0 } else { rng.u64(..=length as u64) as usize };
        // The first round shares it out evenly, and the second puts the rest wherever there is room.
        for (step, cell) in (start..start + 2 * length).enumerate() {
            let (cell, sharers) = (cell % length, length.saturating_sub(step).max(1));
            let old = self.cells.values[cell];
            let own_range = self.ranges.iter().find(|range| range.contain(old));
            let new = own_range
                .map_or(old, |it| it.nearest(old.saturating_add(missing / sharers as i128)));
            let keeps_counts = !self.counted.contains(&old) && !self.counted.contains(&new);
            // Looking for an equal value takes a pass over the array, so only a few may be changed.
            let is_affordable = !self.table.is_distinct
                || sharers <= NEIGHBOURS as usize && step < length + NEIGHBOURS as usize;
            if new != old
                && keeps_counts
                && is_affordable
                && !self.is_locked[cell]
                && self.set(cell, new)
            {
                missing -= new - old;
            }
        }
    }
}
