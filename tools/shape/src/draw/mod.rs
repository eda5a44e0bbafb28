//! Drawing inputs: small ones to search with, and the largest ones.
//!
//! Tokens are drawn in order and written at once. An earlier choice can leave no legal way on, as
//! `u = n` does in `u: 1..=n, u + 1..=n`. Such a dead end is met by drawing the item again, and
//! then the whole input, for as long as a fixed amount of wasted work allows.

mod arrays;
mod fit;
mod graphs;
mod largest;
mod numbers;
mod rows;
mod sums;
mod words;

use fastrand::Rng;
pub use largest::Extreme;
use largest::{Recipe, Tests, Values};

use super::expr::Slot;
use super::layout::Layout;
use super::rules::{Mender, Rule};
use super::state::State;
use super::syntax::{Kind, Part, count};
use super::{Error, Place, Shape};

/// No input is larger than this.
const MOST_BYTES: usize = 256 << 20;
/// A small input is drawn again, smaller, if it passes this.
const MOST_SMALL_BYTES: usize = 64 << 10;
/// How many bytes may be drawn in vain before a shape counts as one that nothing fits.
const MOST_WASTE: usize = 30_000_000;
/// What starting anew costs, in the same unit.
const WASTE_PER_RETRY: usize = 30;
const SMALL_ATTEMPTS: usize = 2000;
const LARGEST_ATTEMPTS: usize = 20;

/// How far a small input may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// How far a count may lie above its lower bound.
    pub size: usize,
    /// How many bits a number may have, where its range allows them. With 0, all are near 0.
    pub magnitude: u32,
    /// How many tests to put in an input that has several. With 0, that is a count like any other.
    pub tests: usize,
}

#[derive(Clone, Copy)]
enum Plan {
    Small(Reach),
    Largest(Values),
}

enum Stop {
    DeadEnd(Error),
    TooLarge(Place),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::DeadEnd(error)
    }
}

impl Stop {
    fn into_error(self, nothing_fits: &str) -> Error {
        match self {
            Self::DeadEnd(error) => error.place.error(format!("{nothing_fits}: {}", error.message)),
            Self::TooLarge(place) => place.error(format!(
                "this makes an input of over {} MiB: lower a bound, or add a `sum` line",
                MOST_BYTES >> 20
            )),
        }
    }
}

impl Shape {
    /// The same input for the same `seed` and `reach`, on every machine.
    pub fn draw_small(&self, seed: u64, mut reach: Reach) -> Result<String, Error> {
        let (mut rng, mut waste, mut attempt) = (Rng::with_seed(seed), 0, 0);
        loop {
            // At the smallest sizes nothing may fit: a graph of one vertex has no edge.
            let size = reach.size + attempt / 8;
            let most_bytes = if reach.size == 0 { MOST_BYTES } else { MOST_SMALL_BYTES };
            let plan = Plan::Small(Reach { size, ..reach });
            match Drawer::new(self, plan, rng.u64(..), most_bytes).input(&mut waste) {
                Ok(text) => return Ok(text),
                Err(Stop::TooLarge(_)) if reach.tests > 0 => reach.tests /= 2,
                Err(Stop::TooLarge(_)) if reach.size > 0 => reach.size /= 2,
                Err(Stop::DeadEnd(_)) if attempt < SMALL_ATTEMPTS && waste < MOST_WASTE => {
                    attempt += 1;
                }
                Err(stop) => return Err(stop.into_error("no input was found that fits")),
            }
        }
    }

    /// The same input every time.
    pub fn draw_largest(&self, extreme: &Extreme) -> Result<String, Error> {
        let (mut waste, mut attempt) = (0, 0);
        loop {
            let mut drawer =
                Drawer::new(self, Plan::Largest(extreme.values), attempt as u64, MOST_BYTES);
            drawer.retries = attempt;
            drawer.recipe = extreme.recipe.clone();
            match drawer.input(&mut waste) {
                Ok(text) => return Ok(text),
                Err(Stop::DeadEnd(_)) if attempt < LARGEST_ATTEMPTS && waste < MOST_WASTE => {
                    attempt += 1
                }
                Err(stop) => return Err(stop.into_error("no input fits at the largest sizes")),
            }
        }
    }
}

/// How far an array has got.
#[derive(Clone, Copy)]
struct Progress {
    done: usize,
    length: usize,
}

struct Drawer<'a> {
    shape: &'a Shape,
    plan: Plan,
    recipe: Recipe,
    seed: u64,
    rng: Rng,
    layout: Layout,
    state: State,
    most_bytes: usize,
    /// The arrays around the part being drawn, the outermost first.
    around: Vec<Progress>,
    /// How often the item being drawn has met a dead end. Each time, values vary more.
    retries: usize,
    /// Items are counted as well as bytes, since an item may have no token.
    items: usize,
    waste: usize,
    /// The `where` lines that ask nothing of an array. They steer the numbers that they are about.
    relations: Vec<&'a Rule>,
    count_of_tests: Option<Slot>,
}

impl<'a> Drawer<'a> {
    fn new(shape: &'a Shape, plan: Plan, seed: u64, most_bytes: usize) -> Self {
        let rules = shape.whole.all().into_iter().flat_map(|part| &part.rules);
        Self {
            relations: rules.filter(|rule| rule.probes.is_empty()).collect(),
            count_of_tests: shape.count_of_tests(),
            shape,
            plan,
            recipe: Recipe::default(),
            seed,
            rng: Rng::with_seed(seed),
            layout: Layout::default(),
            state: State::new(shape),
            most_bytes,
            around: Vec::new(),
            retries: 0,
            items: 0,
            waste: 0,
        }
    }

    fn input(mut self, waste: &mut usize) -> Result<String, Stop> {
        self.waste = *waste;
        let drawn = self.part(&self.shape.whole);
        *waste = self.waste + self.layout.length() + self.items + WASTE_PER_RETRY;
        drawn.map(|()| self.layout.into_text())
    }

    fn part(&mut self, part: &Part) -> Result<(), Stop> {
        let (place, start) = (part.place, self.layout.length());
        match &part.kind {
            Kind::Number(number) => {
                let is_size = number.name.is_some_and(|slot| self.shape.names[slot].is_size);
                let value = self.number(number, is_size, place)?;
                self.layout.number(value, number.digits);
            }
            Kind::Token(token) => self.layout.token(token.as_bytes()),
            Kind::Word(word) => self.word(word, place)?,
            Kind::Choice(options) => {
                let index = self.option(part, options);
                self.part(&options[index])?;
            }
            Kind::Line(parts) => {
                parts.iter().try_for_each(|part| self.part(part))?;
                self.layout.end_line();
            }
            Kind::Row(parts) => {
                self.layout.open_row();
                parts.iter().try_for_each(|part| self.part(part))?;
                self.layout.close_row();
            }
            Kind::Block(lines) => lines.iter().try_for_each(|line| self.part(line))?,
            Kind::Array(array) => self.array(array, place)?,
            Kind::Permutation(length) => {
                self.permutation(count(length, &self.state.names, place)?, place)?;
            }
            Kind::Graph(graph) => self.graph(graph, place)?,
        }
        self.state.note_part(self.shape, place, start..self.layout.length());
        if !part.rules.is_empty() {
            self.keep_rules(part)?;
        }
        self.make_room(0, place)
    }

    fn keep_rules(&mut self, block: &Part) -> Result<(), Error> {
        let Drawer { shape, state, layout, rng, plan, .. } = self;
        let is_sparing = matches!(plan, Plan::Largest(_));
        if !(Mender { shape, state, layout, rng, is_sparing }).mend(block) {
            return Err(block.rules[0].place.error("this leaves no room for a letter of `once`"));
        }
        block.rules.iter().try_for_each(|rule| rule.check(shape, state, layout.bytes()))
    }

    fn option(&mut self, choice: &Part, options: &[Part]) -> usize {
        let last = options.len() - 1;
        let size =
            options[0].range().and_then(|it| it.name).filter(|&it| self.shape.names[it].is_size);
        let high = |index: &usize| options[*index].range()?.high.as_ref()?.value(&self.state.names);
        match (self.extreme(), self.recipe.option) {
            (Some(_), Some(only)) if self.retries < 3 => only.min(last),
            (Some(_), _) if size.is_some() => (0..=last).max_by_key(high).unwrap_or(last),
            (Some(Values::Lower), _) if choice.is_one_token() => 0,
            (Some(Values::Upper), _) if choice.is_one_token() => last,
            _ => self.below(options.len()),
        }
    }

    /// The extreme that values keep to. After a dead end they are random.
    fn extreme(&self) -> Option<Values> {
        let is_a_cell = !self.shape.tables.is_empty()
            && self.around.len() > usize::from(self.count_of_tests.is_some());
        match self.plan {
            Plan::Largest(extreme) if self.retries == 0 => Some(extreme),
            // Cells are mended to keep their rules, so the fault lay with a number, such as a start
            // that was put on the border.
            Plan::Largest(extreme) if is_a_cell && self.retries < LARGEST_ATTEMPTS / 2 => {
                Some(extreme)
            }
            Plan::Largest(_) => Some(Values::Random),
            Plan::Small(_) => None,
        }
    }

    /// Whether `count` is the number of tests, and many small ones are wanted.
    fn is_a_batch(&self, count: Option<Slot>) -> bool {
        let is_wanted = matches!(self.plan, Plan::Small(reach) if reach.tests > 0);
        is_wanted && count.is_some() && count == self.count_of_tests
    }

    /// Refuses before `bytes` more are drawn, if they would be too many.
    fn make_room(&self, bytes: usize, place: Place) -> Result<(), Stop> {
        let used = self.layout.length().max(self.items);
        if used.saturating_add(bytes) > self.most_bytes {
            Err(Stop::TooLarge(place))
        } else {
            Ok(())
        }
    }

    /// A number below `limit`. [`Rng::usize`] would give another one on a 32-bit machine.
    fn below(&mut self, limit: usize) -> usize {
        self.rng.u64(..limit as u64) as usize
    }
}
