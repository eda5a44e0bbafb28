//! Reading an input while checking the statement's bounds.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::{FromStr, SplitWhitespace};

use cp_grid::{Grid, Shape};

use crate::Kit;

/// The tokens of an input. A value out of bounds is noted and still returned, since real test data
/// sometimes breaks its own statement. Only what cannot be read at all is an error.
pub struct Reader<'a> {
    tokens: SplitWhitespace<'a>,
    violation: Option<String>,
}

impl Reader<'_> {
    /// The input, and the first bound that it breaks.
    pub(crate) fn parse<K: Kit>(text: &str) -> Result<(K, Option<String>), String> {
        let tokens = text.trim_start_matches('\u{feff}').split_whitespace();
        let mut reader = Reader { tokens, violation: None };
        let input = K::read(&mut reader)?;
        let is_finished = reader.tokens.next().is_none();
        reader.require(is_finished, "tokens are left over");
        Ok((input, reader.violation))
    }

    /// The next token, such as a row of a character map.
    pub fn word(&mut self, name: &str) -> Result<&str, String> {
        self.tokens.next().ok_or_else(|| format!("the input ends before {name}"))
    }

    /// The next value, which the statement puts in `bounds`.
    pub fn value<T: FromStr + PartialOrd + Display>(
        &mut self,
        name: &str,
        bounds: RangeInclusive<T>,
    ) -> Result<T, String> {
        let token = self.word(name)?;
        let value: T = token.parse().map_err(|_| format!("{name} cannot be {token:?}"))?;
        if !bounds.contains(&value) {
            self.require(
                false,
                &format!("{name} is {value}, outside {}..={}", bounds.start(), bounds.end()),
            );
        }
        Ok(value)
    }

    /// The next values, as a grid with at least one cell.
    pub fn grid<T: FromStr + PartialOrd + Display + Clone>(
        &mut self,
        shape: Shape,
        name: &str,
        bounds: RangeInclusive<T>,
    ) -> Result<Grid<T>, String> {
        let area = shape.height.checked_mul(shape.width).filter(|&area| area > 0);
        let area = area.ok_or("the grid has no cells, or too many")?;
        let cells = (0..area).map(|_| self.value(name, bounds.clone()));
        Ok(Grid::from_vec(shape, cells.collect::<Result<_, _>>()?))
    }

    /// Notes `violation` unless the statement's `promise` holds.
    pub fn require(&mut self, promise: bool, violation: &str) {
        if !promise {
            self.violation.get_or_insert_with(|| violation.to_owned());
        }
    }
}
