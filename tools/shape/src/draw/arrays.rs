//! Drawing arrays and permutations.

use std::collections::HashSet;

use super::numbers::{Mood, Window};
use super::{Drawer, MOST_WASTE, Plan, Progress, Stop, Values, WASTE_PER_RETRY, rows};
use crate::Place;
use crate::layout::decimal;
use crate::read::{self, Token};
use crate::syntax::{Array, Bounds, Kind, Number, count};

/// An item is drawn this often, and once more for each item of its array, before giving up.
const ITEM_ATTEMPTS: usize = 40;
/// An array of more numbers is first judged by a few of them, to refuse it before the memory is taken.
const MANY: usize = 1 << 22;
const PROBES: usize = 16;
/// An array with `until` gets this many items beyond its first, at most.
const MOST_UNCOUNTED: usize = 4;

/// An item of a `sorted` or `distinct` array: what is compared, and what was written.
type Drawn = (Vec<Token>, String);

impl Drawer<'_> {
    pub(super) fn array(&mut self, array: &Array, place: Place) -> Result<(), Stop> {
        if let Some(slot) = array.hidden_count() {
            // Nothing says how many tests there may be, but one is surely allowed.
            let most =
                if let Plan::Small(reach) = self.plan { reach.size.min(MOST_UNCOUNTED) } else { 0 };
            self.state.names[slot] = 1 + self.below(most + 1) as i128;
        }
        let length = count(&array.count, &self.state.names, place)?;
        self.make_room(length, place)?;
        if array.item.is_number() {
            self.layout.begin_line();
        } else if length > 0 {
            self.layout.end_line();
        }
        let (start, depth) = (self.layout.mark(), self.around.len());
        self.around.push(Progress { done: 0, length });
        let drawn = match &array.item.kind {
            _ if length == 0 => Ok(()),
            Kind::Number(number) if self.is_alike_throughout(number, array) => {
                self.numbers(number, array, length)
            }
            _ => match self.scarce_rows(array, length) {
                Some(columns) => self.rows_from_all(&columns, array, length),
                None => self.items(array, length, place),
            },
        };
        self.around.truncate(depth);
        drawn?;
        array.ending.iter().for_each(|ending| self.layout.ending(ending));
        self.place_once(&array.once, start, place)
    }

    fn is_alike_throughout(&self, number: &Number, array: &Array) -> bool {
        !array.item.uses(array.index)
            && !self.is_summed(number)
            && array.ending.is_none()
            && !self.is_a_batch(array.count.names().pop())
    }

    fn is_summed(&self, number: &Number) -> bool {
        self.shape.sums.iter().any(|sum| sum.term.uses(&|slot| Some(slot) == number.name))
    }

    /// The columns of a `distinct` array that takes over half of all the rows that there are.
    fn scarce_rows<'s>(&self, array: &'s Array, length: usize) -> Option<Vec<&'s Number>> {
        let columns = array.is_distinct.then(|| rows::columns(array))??;
        let plenty = 2 * length as u128;
        let is_scarce = rows::count_up_to(&columns, &self.state.names, plenty)? < plenty;
        (is_scarce && !columns.iter().any(|it| self.is_summed(it))).then_some(columns)
    }

    fn rows_from_all(
        &mut self,
        columns: &[&Number],
        array: &Array,
        length: usize,
    ) -> Result<(), Stop> {
        // A row takes several times the memory here that it takes as text.
        self.make_room(length.saturating_mul(32), array.item.place)?;
        let mut rows = rows::all(columns, &self.state.names);
        if rows.len() < length {
            return Err(array
                .item
                .place
                .error(format!("there are only {} distinct items", rows.len()))
                .into());
        }
        self.rng.shuffle(&mut rows);
        rows.truncate(length);
        if array.is_sorted || self.extreme() == Some(Values::Rising) {
            rows.sort_unstable();
        }
        for row in rows {
            row.into_iter()
                .zip(columns)
                .for_each(|(value, it)| self.layout.number(value, it.digits));
            self.layout.end_line();
        }
        Ok(())
    }

    fn go_to_item(&mut self, done: usize) {
        self.around.last_mut().expect("an array is being drawn").done = done;
    }

    /// Numbers that all have the same bounds. Most of a large input is drawn here.
    fn numbers(&mut self, number: &Number, array: &Array, length: usize) -> Result<(), Stop> {
        let place = array.item.place;
        let bounds = self.bounds(number, place)?;
        self.make_room(length.saturating_mul(2), place)?;
        let whole = Window::whole(bounds, 0);
        let next = |drawer: &mut Self, index| {
            drawer.go_to_item(index);
            match drawer.plan {
                Plan::Largest(_) => drawer.extreme_value(whole),
                Plan::Small(_) => drawer.value(number, bounds, place),
            }
        };
        if length > MANY {
            let probes = (0..PROBES).map(|probe| next(self, length / PROBES * probe));
            let bytes: usize = probes.map(|value| decimal(value, number.digits).len() + 1).sum();
            self.make_room((length / PROBES).saturating_mul(bytes), place)?;
        }
        if !array.is_sorted && !array.is_distinct {
            return (0..length).try_for_each(|index| {
                let value = next(self, index);
                self.layout.number(value, number.digits);
                self.make_room(0, place)
            });
        }
        let mut values = if array.is_distinct {
            self.distinct_numbers(bounds, length, place)?
        } else {
            (0..length).map(|index| next(self, index)).collect()
        };
        if array.is_sorted {
            values.sort_unstable();
        }
        values.into_iter().try_for_each(|value| {
            self.layout.number(value, number.digits);
            self.make_room(0, place)
        })
    }

    fn distinct_numbers(
        &mut self,
        bounds: Bounds,
        length: usize,
        place: Place,
    ) -> Result<Vec<i128>, Stop> {
        let whole = Window::whole(bounds, 2 * length);
        if whole.span() < length as u128 - 1 {
            let message = format!("this range has no {length} distinct values");
            return Err(place.error(message).into());
        }
        // Distinct numbers take this many bytes each, nearly all of them.
        self.make_room(length.saturating_mul(length.ilog10() as usize), place)?;
        let around_simplest = |width: usize| {
            Window::inside(bounds, bounds.nearest(0).saturating_sub(width as i128 / 2), width)
        };
        let window = match self.plan {
            Plan::Largest(Values::Upper) => Window::inside(bounds, whole.high, length),
            Plan::Largest(Values::Lower) => Window::inside(bounds, whole.low, length),
            Plan::Largest(_) => whole,
            Plan::Small(reach) => match self.mood(reach, place) {
                Mood::Neighbours { width, .. } => around_simplest(length + width - 2),
                Mood::Spread => around_simplest(2 * length + reach.size),
                Mood::Ends => Window::inside(
                    bounds,
                    Window::within_magnitude(bounds, reach.magnitude).high,
                    length + 2,
                ),
                Mood::Anywhere | Mood::Magnitudes => {
                    let large = Window::within_magnitude(bounds, reach.magnitude);
                    if large.span() < length as u128 { around_simplest(2 * length) } else { large }
                }
            },
        };
        let mut values = Vec::with_capacity(length);
        if window.span() < 2 * length as u128 {
            values.extend(window.low..=window.high);
            self.rng.shuffle(&mut values);
            values.truncate(length);
        }
        let mut seen = HashSet::new();
        while values.len() < length {
            values.extend(Some(window.any(&mut self.rng)).filter(|&value| seen.insert(value)));
        }
        self.put_in_order(&mut values);
        Ok(values)
    }

    fn put_in_order(&self, values: &mut [i128]) {
        match self.extreme() {
            Some(Values::Rising) => values.sort_unstable(),
            Some(Values::Falling) => values.sort_unstable_by(|a, b| b.cmp(a)),
            Some(Values::Cycle) if !values.is_empty() => {
                values.sort_unstable();
                values.rotate_left(1);
            }
            _ => {}
        }
    }

    pub(super) fn permutation(&mut self, length: usize, place: Place) -> Result<(), Stop> {
        self.make_room(length.saturating_mul(length.max(1).ilog10() as usize + 1), place)?;
        let mut values: Vec<i128> = (1..=length as i128).collect();
        self.rng.shuffle(&mut values);
        self.put_in_order(&mut values);
        self.layout.begin_line();
        values.into_iter().for_each(|value| self.layout.number(value, 0));
        Ok(())
    }

    fn items(&mut self, array: &Array, length: usize, place: Place) -> Result<(), Stop> {
        let (start, items_before) = (self.layout.mark(), self.items);
        let (mut seen, mut kept) = (HashSet::new(), Vec::new());
        let is_a_batch = self.is_a_batch(array.count.names().pop());
        for index in 0..length {
            // Each test makes anew the choices that otherwise hold for a whole input.
            if is_a_batch {
                self.seed = self.rng.u64(..);
            }
            self.go_to_item(index);
            self.state.names[array.index] = index as i128 + 1;
            self.items += 1;
            let before = self.layout.length();
            let drawn = self.item_with_retries(array, length, &mut seen)?;
            kept.extend(drawn.filter(|_| array.is_sorted));
            // Seeing from the first items that the rest cannot fit saves drawing 256 MiB.
            let bytes = self.layout.length() - before;
            if index + 1 == PROBES || (index < PROBES && index > 0 && bytes > MANY) {
                let mean = (self.layout.length() - start.length) / (index + 1);
                let each = mean.min(bytes).max((self.items - items_before) / (index + 1));
                self.make_room(each.saturating_mul(length - index - 1) / 10 * 9, place)?;
            }
        }
        if array.is_sorted {
            kept.sort_by(|left, right| left.0.cmp(&right.0));
            self.layout.go_back(start);
            kept.iter().for_each(|(_, text)| self.layout.repeat(text));
        }
        Ok(())
    }

    fn item_with_retries(
        &mut self,
        array: &Array,
        length: usize,
        seen: &mut HashSet<Vec<Token>>,
    ) -> Result<Option<Drawn>, Stop> {
        let (start, totals, retries) =
            (self.layout.mark(), self.state.totals.clone(), self.retries);
        loop {
            let drawn = self.item(array, seen);
            let may_retry =
                self.retries < retries + ITEM_ATTEMPTS + length && self.waste < MOST_WASTE;
            if !(matches!(drawn, Err(Stop::DeadEnd(_))) && may_retry) {
                self.retries = retries;
                return drawn;
            }
            self.waste += self.layout.length() - start.length + WASTE_PER_RETRY;
            self.layout.go_back(start);
            self.state.totals.clone_from(&totals);
            self.retries += 1;
        }
    }

    fn item(
        &mut self,
        array: &Array,
        seen: &mut HashSet<Vec<Token>>,
    ) -> Result<Option<Drawn>, Stop> {
        let (start, place) = (self.layout.mark(), array.item.place);
        self.part(&array.item)?;
        if !array.item.is_number() {
            self.layout.end_line();
        }
        if let Some(ending) = array.ending.as_ref().filter(|ending| !ending.is_empty()) {
            let tokens =
                self.layout.since(start).split(u8::is_ascii_whitespace).filter(|it| !it.is_empty());
            if tokens.zip(ending).all(|(token, closing)| token == closing.as_bytes()) {
                return Err(place.error("each item starts like the closing line").into());
            }
        }
        if !array.is_sorted && !array.is_distinct {
            return Ok(None);
        }
        let text = String::from_utf8_lossy(self.layout.since(start)).into_owned();
        let tokens = read::item(self.shape, &array.item, &text, &self.state.names)
            .ok_or_else(|| place.error("an item was read as another choice than was drawn"))?;
        let key = |columns| read::key(columns, &tokens, &self.state.names).into_owned();
        if array.is_distinct && !seen.insert(key(&array.distinct_by)) {
            return Err(place
                .error(format!("there are only {} distinct items", seen.len()))
                .into());
        }
        Ok(Some((key(&array.sorted_by), text)))
    }
}
