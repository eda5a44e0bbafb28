//! The `where` lines of a shape: comparisons of its numbers, and of what its arrays hold.
//!
//! A rule belongs to its block, and is looked at when that ends. By then the arrays are text, so
//! `table` reads their cells back from it. Reading an input only checks the rules. Drawing and
//! shrinking first let `mend` change cells until they hold.

mod mend;
mod table;

use std::ops::Range;
use std::rc::Rc;

pub use mend::{Mender, nearest_that};
pub use table::Table;

use crate::expr::{Expr, Slot};
use crate::state::State;
use crate::{Error, Place, Shape, visible};
use table::Cells;

/// One comparison. `2 <= count(g, 2) <= 5` is two of them.
#[derive(Clone, Debug)]
pub struct Rule {
    pub place: Place,
    /// Where the text of the shape has it, with the rest of its chain.
    pub span: Range<usize>,
    pub sides: [Expr; 2],
    pub sign: Sign,
    /// The sides have a name for each.
    pub probes: Vec<Probe>,
}

#[derive(Clone, Copy, Debug)]
pub enum Sign {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// A question about an array, whose answer is the value of the name in `slot`.
#[derive(Clone, Debug)]
pub struct Probe {
    pub slot: Slot,
    /// An index into [`Shape::tables`].
    pub table: usize,
    pub question: Question,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// One index, or a row and a column. They count from 1.
    Cell(Vec<Expr>),
    Count(Expr),
    Total,
    /// These two have many answers, and a rule must hold for each.
    Border,
    Diagonal,
}

impl Rule {
    /// Given the value of each name and probe. A rule that divides by zero does not hold.
    /// The value of the name in `slot` at which the two sides meet, if they are linear in it.
    pub fn root(&self, slot: Slot, names: &mut [i128]) -> Option<i128> {
        let [at_zero, at_one] = [0, 1].map(|value| {
            names[slot] = value;
            self.sides[0].value(names)?.checked_sub(self.sides[1].value(names)?)
        });
        at_zero?.checked_div(at_zero?.checked_sub(at_one?)?)
    }

    pub fn holds(&self, names: &[i128]) -> bool {
        let [Some(left), Some(right)] = self.sides.each_ref().map(|side| side.value(names)) else {
            return false;
        };
        match self.sign {
            Sign::Equal => left == right,
            Sign::Unequal => left != right,
            Sign::Less => left < right,
            Sign::AtMost => left <= right,
            Sign::Greater => left > right,
            Sign::AtLeast => left >= right,
        }
    }

    pub fn names(&self) -> Vec<Slot> {
        self.sides.iter().flat_map(Expr::names).collect()
    }

    /// `text` is the input so far.
    pub fn check(&self, shape: &Shape, state: &mut State, text: &[u8]) -> Result<(), Error> {
        if self.holds_from(0, shape, state, text) {
            return Ok(());
        }
        let rule = visible(&shape.text[self.span.clone()]);
        Err(self.place.error(format!("`{rule}` does not hold")))
    }

    /// Whether it holds for all the answers to the probes from `first` on.
    fn holds_from(&self, first: usize, shape: &Shape, state: &mut State, text: &[u8]) -> bool {
        let Some(probe) = self.probes.get(first) else { return self.holds(&state.names) };
        let cells = state.cells(shape, probe.table, text);
        let Some(answers) = cells.answers(&probe.question, &state.names) else { return false };
        answers.into_iter().all(|answer| {
            state.names[probe.slot] = answer;
            self.holds_from(first + 1, shape, state, text)
        })
    }
}

/// Where the latest instance of a [`Table`] stands in the input.
#[derive(Clone, Default)]
pub struct Instance {
    bytes: Range<usize>,
    /// Once they have been read.
    cells: Option<Rc<Cells>>,
}

impl State {
    /// Notes that the part at `place` has taken up these bytes.
    pub fn note_part(&mut self, shape: &Shape, place: Place, bytes: Range<usize>) {
        for (table, instance) in shape.tables.iter().zip(&mut self.tables) {
            if table.place == place {
                *instance = Instance { bytes: bytes.clone(), cells: None };
            }
        }
    }

    fn cells(&mut self, shape: &Shape, table: usize, text: &[u8]) -> Rc<Cells> {
        let Instance { bytes, cells } = &mut self.tables[table];
        let read = || shape.tables[table].read(&text[bytes.clone()], &self.names).into();
        Rc::clone(cells.get_or_insert_with(read))
    }
}
