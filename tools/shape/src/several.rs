//! Inputs that hold several tests: a count, and then as many of them.

use std::ops::Range;

use crate::Shape;
use crate::edit::Edit;
use crate::expr::{Expr, Slot};
use crate::read::{self, Token};
use crate::syntax::{Kind, Part};

impl Shape {
    /// The name that counts the tests. A count of single rows does so only if it is called like `t`.
    pub(crate) fn count_of_tests(&self) -> Option<Slot> {
        let parts = Vec::from_iter(self.whole.inner().iter().flat_map(Part::inner));
        let [count, Part { kind: Kind::Array(tests), .. }] = parts[..] else { return None };
        let slot = count.range()?.name.filter(|&slot| tests.count == Expr::Name(slot))?;
        let are_tests =
            matches!(tests.item.kind, Kind::Block(_)) || self.names[slot].text.starts_with('t');
        (are_tests && !tests.item.uses(slot)).then_some(slot)
    }

    /// Whether an input is a count of tests, and then those.
    pub fn has_tests(&self) -> bool {
        self.count_of_tests().is_some()
    }

    /// The input that has only those tests of `input`, counted from 0.
    pub fn only_tests(&self, input: &str, wanted: Range<usize>) -> Option<String> {
        let without = |input: &str, tests: Range<usize>| {
            let reading = read::input(self, input).ok().filter(|_| self.has_tests())?;
            let Token::Number { value: count, .. } = reading.tokens[0] else { return None };
            let amount = tests.end.min(count as usize).checked_sub(tests.start)?;
            if amount == 0 {
                return Some(input.to_owned());
            }
            Edit::Drop { token: 0, at: tests.start, amount }.apply(self, &reading)
        };
        without(&without(input, wanted.end..usize::MAX)?, 0..wanted.start)
    }
}
