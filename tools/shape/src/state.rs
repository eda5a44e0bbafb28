//! What the tokens so far have settled, on the way through one input.

use super::expr::Slot;
use super::rules::Instance;
use super::syntax::value;
use super::{Error, Shape};

#[derive(Clone)]
pub struct State {
    /// The latest value of each name.
    pub names: Vec<i128>,
    /// The total so far of each `sum`.
    pub totals: Vec<i128>,
    /// One for each of [`Shape::tables`].
    pub tables: Vec<Instance>,
}

impl State {
    pub fn new(shape: &Shape) -> Self {
        let tables = vec![Instance::default(); shape.tables.len()];
        Self { names: shape.least_names(), totals: vec![0; shape.sums.len()], tables }
    }

    /// Gives a number's name, if it has one, its value. Fails if that breaks a `sum`.
    pub fn assign(&mut self, shape: &Shape, name: Option<Slot>, to: i128) -> Result<(), Error> {
        let Some(slot) = name else { return Ok(()) };
        self.names[slot] = to;
        for (sum, total) in shape.sums.iter().zip(&mut self.totals) {
            if sum.last == slot {
                *total = total.saturating_add(value(&sum.term, &self.names, sum.place)?);
                if *total > sum.bound {
                    return Err(sum.place.error(format!("the total is over {}", sum.bound)));
                }
            }
        }
        Ok(())
    }
}
