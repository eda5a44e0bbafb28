//! Choosing one number.

use fastrand::Rng;

use super::{Drawer, Plan, Progress, Reach, Stop, Values};
use crate::Place;
use crate::expr::Slot;
use crate::rules::{Rule, nearest_that};
use crate::syntax::{Bounds, Number};

/// Up to this reach, all sizes grow together. Beyond it, their product would soon be too much.
const MODEST_SIZE: usize = 12;
/// Large numbers stop here where a bound is open, as most statements do.
const OPEN_VALUE: i128 = 1_000_000_000;
/// A range that depends on a name and is no wider than this holds positions, which are all alike.
const POSITIONS: u128 = 1000;

/// A range with both ends included and known.
#[derive(Clone, Copy)]
pub struct Window {
    pub low: i128,
    pub high: i128,
}

impl Window {
    /// `width` neighbours from `start` on, moved and cut as it takes to lie within `bounds`.
    pub fn inside(bounds: Bounds, start: i128, width: usize) -> Self {
        let more = width.max(1) as i128 - 1;
        let high = bounds.nearest(bounds.nearest(start).saturating_add(more));
        Self { low: bounds.nearest(high.saturating_sub(more)), high }
    }

    /// All of `bounds`. An open end stops `reach` away from the simplest value.
    pub fn whole(bounds: Bounds, reach: usize) -> Self {
        let near = Self::near(bounds, reach);
        Self { low: bounds.low.unwrap_or(near.low), high: bounds.high.unwrap_or(near.high) }
    }

    /// What lies within `reach` of the simplest value, which is the one nearest to 0.
    pub fn near(bounds: Bounds, reach: usize) -> Self {
        let (simplest, reach) = (bounds.nearest(0), reach as i128);
        let low = bounds.nearest(simplest.saturating_sub(reach));
        Self { low, high: bounds.nearest(simplest.saturating_add(reach)) }
    }

    /// The values of `bounds` that lie within 2 to the power `bits` of the simplest. An open end
    /// stops at a round number, since the bound that the statement has is likely to be one.
    pub fn within_magnitude(bounds: Bounds, bits: u32) -> Self {
        let (simplest, most) = (bounds.nearest(0), 2_i128.saturating_pow(bits));
        let round = round_below(most.min(OPEN_VALUE));
        let low = bounds.low.unwrap_or(simplest.saturating_sub(round));
        let high = bounds.high.unwrap_or(if simplest < round {
            round
        } else {
            simplest.saturating_add(round)
        });
        Self {
            low: low.max(simplest.saturating_sub(most)),
            high: high.min(simplest.saturating_add(most)),
        }
    }

    /// One less than the number of values.
    pub fn span(self) -> u128 {
        self.high.abs_diff(self.low)
    }

    pub fn any(self, rng: &mut Rng) -> i128 {
        match u64::try_from(self.span()) {
            Ok(span) => self.low + i128::from(rng.u64(..=span)),
            Err(_) => rng.i128(self.low..=self.high),
        }
    }

    /// The highest value for which `holds`, if it holds for all below that. The lowest if it never does.
    pub fn highest_with(mut self, mut holds: impl FnMut(i128) -> bool) -> i128 {
        while self.low < self.high {
            let middle = self.high - (self.span() / 2) as i128;
            if holds(middle) { self.low = middle } else { self.high = middle - 1 }
        }
        self.low
    }

    /// The value that is `done` of `length` even steps on the way from `low` to `high`.
    fn step(self, done: usize, length: usize) -> i128 {
        let (done, steps) = (done as u128, length.max(2) as u128 - 1);
        let way = self.span() / steps * done + self.span() % steps * done / steps;
        self.low.saturating_add_unsigned(way)
    }
}

/// `value` with all digits but the first made 0: 262,144 gives 200,000.
fn round_below(value: i128) -> i128 {
    value - value % 10_i128.pow(value.ilog10())
}

/// Where the values of a small input come from. It holds for a whole input, or at least for one
/// part of the shape: ties and all-negative arrays would be rare if each value chose anew.
#[derive(Clone, Copy)]
pub enum Mood {
    /// `width` neighbours, starting `shift` from the simplest value.
    Neighbours {
        width: usize,
        shift: i128,
    },
    Spread,
    Ends,
    Anywhere,
    /// Each number of digits is as likely as any other.
    Magnitudes,
}

impl Mood {
    fn new(rng: &mut Rng, reach: Reach) -> Self {
        if reach.magnitude > 0 {
            return [Self::Ends, Self::Anywhere, Self::Magnitudes][usize::from(rng.u8(..3))];
        }
        let width = rng.u8(2..=5);
        let far = reach.size as i128;
        match rng.u8(..10) {
            0..=4 => Self::Neighbours { width: width.into(), shift: -i128::from(rng.u8(..=width)) },
            5 => Self::Neighbours { width: width.into(), shift: rng.i128(-far..=far) },
            _ => Self::Spread,
        }
    }
}

impl Drawer<'_> {
    /// Draws a number, and gives its name that value.
    pub(super) fn number(
        &mut self,
        number: &Number,
        is_size: bool,
        place: Place,
    ) -> Result<i128, Stop> {
        let mut bounds = self.bounds(number, place)?;
        if let Some(slot) = number.name {
            bounds = self.within_sums(slot, bounds);
        }
        let value = match self.plan {
            Plan::Small(reach) if self.is_a_batch(number.name) => {
                bounds.nearest(reach.tests as i128)
            }
            Plan::Small(reach) if is_size => self.size(number, bounds, reach, place),
            Plan::Small(_) => self.value(number, bounds, place),
            Plan::Largest(_) => self.largest(number, is_size, Window::whole(bounds, 0), place),
        };
        let value = number.name.map_or(value, |slot| self.steered(slot, value, bounds));
        self.state.assign(self.shape, number.name, value)?;
        Ok(value)
    }

    /// The value near `wanted` that keeps the relations in which the name in `slot` comes last.
    fn steered(&mut self, slot: Slot, mut wanted: i128, bounds: Bounds) -> i128 {
        let relations = self.relations.iter().filter(|rule| rule.names().contains(&slot));
        let (last, earlier): (Vec<&Rule>, Vec<&Rule>) =
            relations.partition(|rule| rule.names().into_iter().max() == Some(slot));
        // A size at its largest may have left the later names no value. So it is less each time.
        if !earlier.is_empty() && matches!(self.plan, Plan::Largest(_)) {
            wanted = bounds.nearest(wanted >> self.rng.u32(..=self.retries.min(64) as u32));
        }
        if last.is_empty() {
            return wanted;
        }
        let names = &mut self.state.names;
        let roots = Vec::from_iter(last.iter().filter_map(|rule| rule.root(slot, names)));
        let holds = |value| {
            names[slot] = value;
            last.iter().all(|rule| rule.holds(names))
        };
        nearest_that(bounds, wanted, &roots, holds).unwrap_or(wanted)
    }

    pub(super) fn bounds(&self, number: &Number, place: Place) -> Result<Bounds, Stop> {
        match number.bounds(&self.state.names, place)? {
            Bounds { low: Some(low), high: Some(high) } if low > high => {
                Err(place.error(format!("this range comes to {low}..={high}")).into())
            }
            bounds => Ok(bounds),
        }
    }

    fn size(
        &mut self,
        number: &Number,
        bounds: Bounds,
        Reach { mut size, .. }: Reach,
        place: Place,
    ) -> i128 {
        if size > MODEST_SIZE {
            // Many tests leave no room for a large one.
            let repeats_sizes = |slot| {
                self.shape.names.iter().any(|it| it.is_size && it.repeated_by.contains(&slot))
            };
            let is_alone = self.shape.names.iter().filter(|it| it.is_size).count() == 1;
            let chance = match number.name.is_some_and(repeats_sizes) {
                true => 1,
                false if is_alone => 8,
                false => 5,
            };
            if self.rng_for(place).u8(..8) >= chance {
                size = 3;
            }
        }
        let window = Window::inside(bounds, 0, size + self.retries / 4 + 1);
        // The larger of two, since the smallest inputs are few and soon all tried.
        window.any(&mut self.rng).max(window.any(&mut self.rng))
    }

    fn largest(&mut self, number: &Number, is_size: bool, window: Window, place: Place) -> i128 {
        let recipe = &self.recipe;
        let rival = number.name.filter(|slot| recipe.rivals.contains(slot));
        let wanted = match self.extreme() {
            _ if rival.is_some() && rival < recipe.winner => {
                return window.low.max(1).min(window.high);
            }
            _ if is_size || rival.is_some() => window.high,
            _ if self.retries == 0 && recipe.low.contains(&place) => window.low,
            _ if self.retries == 0 && recipe.high.contains(&place) => window.high,
            _ => self.extreme_value(window),
        };
        // Inside a long array, drawing the item again is cheaper than looking ahead for each.
        let is_worth_a_look = is_size || self.around.iter().all(|it| it.length <= 100);
        match number.name.filter(|_| is_worth_a_look && window.low < window.high) {
            Some(slot) if wanted == window.high => self.highest_that_fits(slot, window, place),
            Some(slot) if wanted == window.low => self.lowest_that_fits(slot, window, place),
            _ => wanted,
        }
    }

    /// Random choices that hold for one part of the shape, throughout one input.
    fn rng_for(&self, place: Place) -> Rng {
        Rng::with_seed(self.seed ^ ((place.line as u64) << 32) ^ place.column as u64)
    }

    pub(super) fn mood(&self, reach: Reach, place: Place) -> Mood {
        let mut rng = Rng::with_seed(self.seed ^ 0x5eed);
        if rng.u8(..3) == 0 {
            rng = self.rng_for(place).fork();
        }
        Mood::new(&mut rng, reach)
    }

    pub(super) fn value(&mut self, number: &Number, bounds: Bounds, place: Place) -> i128 {
        let Plan::Small(reach) = self.plan else {
            return self.extreme_value(Window::whole(bounds, 0));
        };
        let distance = reach.size + 4 + self.retries;
        let (whole, near) = (Window::whole(bounds, distance), Window::near(bounds, distance));
        let is_a_position =
            !number.is_open() && whole.span() <= POSITIONS && number.uses(&|_| true);
        if is_a_position && (whole.span() <= MODEST_SIZE as u128 || self.rng_for(place).bool()) {
            return whole.any(&mut self.rng);
        }
        let whole = Window::within_magnitude(bounds, reach.magnitude);
        let window = match self.mood(reach, place) {
            Mood::Neighbours { width, shift } => Window::inside(
                bounds,
                bounds.nearest(0).saturating_add(shift),
                width + self.retries,
            ),
            Mood::Spread => near,
            Mood::Ends => {
                let end = if self.rng.u8(..3) == 0 {
                    whole.low
                } else {
                    whole.high - 1.min(whole.span()) as i128
                };
                Window::inside(bounds, end, 2 + self.retries)
            }
            Mood::Anywhere => whole,
            Mood::Magnitudes => {
                let most = (whole.span() >> self.rng.u32(..=whole.span().max(1).ilog2())) as i128;
                let (simplest, most) = (bounds.nearest(0), most.max(1));
                Window {
                    low: whole.low.max(simplest.saturating_sub(most)),
                    high: whole.high.min(simplest.saturating_add(most)),
                }
            }
        };
        window.any(&mut self.rng)
    }

    pub(super) fn extreme_value(&mut self, window: Window) -> i128 {
        match (self.extreme(), self.around.last().filter(|around| around.length > 1)) {
            (Some(Values::Upper), _) => window.high,
            (Some(Values::Lower), _) => window.low,
            (Some(Values::Rising), Some(&Progress { done, length })) => window.step(done, length),
            (Some(Values::Falling), Some(&Progress { done, length })) => {
                window.step(length - 1 - done, length)
            }
            // Each of n positions points at the next. The last goes back to the first, or stays.
            (Some(kind @ (Values::Cycle | Values::Path)), Some(&Progress { done, length }))
                if window.span() == length as u128 - 1 =>
            {
                let last = if kind == Values::Cycle { 0 } else { done };
                window.low + if done + 1 < length { done + 1 } else { last } as i128
            }
            _ => window.any(&mut self.rng),
        }
    }
}
