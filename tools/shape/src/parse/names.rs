//! The names of a shape: which are in scope, and what each is for.

use std::iter::successors;
use std::ops::Range;

use crate::expr::{Expr, Slot};
use crate::syntax::Name;
use crate::{Error, Place};

#[derive(Default)]
pub struct Names {
    pub all: Vec<Name>,
    /// The newest name in scope. The others are found through [`Name::outer`].
    pub scope: Option<Slot>,
    /// A `sum` comes after the array whose names it uses, so it may use any.
    pub ignores_scope: bool,
    /// The names of the earlier options of the choice that is being read. A later option shares
    /// them, so that a `sum` counts the values in every option.
    pub shared: Range<Slot>,
}

impl Names {
    pub fn declare(
        &mut self,
        text: &str,
        is_integer: bool,
        [low, high]: [Option<&Expr>; 2],
    ) -> Slot {
        let mosts = Vec::from_iter(self.all.iter().map(|name| name.most.unwrap_or(name.least)));
        let new = Name {
            text: text.to_owned(),
            is_integer,
            is_size: false,
            least: low.and_then(|low| low.value(&self.least())).unwrap_or(0),
            most: high.and_then(|high| high.value(&mosts)),
            rests_on: low.map(Expr::names).unwrap_or_default(),
            repeated_by: Vec::new(),
            outer: self.scope,
        };
        let is_a_twin = |&slot: &Slot| {
            let is_taken = self.visible_from(self.scope).any(|it| it == slot);
            is_integer
                && self.all[slot].is_integer
                && self.all[slot].text == text
                && text != "i"
                && !is_taken
        };
        let slot = self.shared.clone().find(is_a_twin).unwrap_or(self.all.len());
        match self.all.get_mut(slot) {
            Some(twin) => {
                twin.most = twin.most.zip(new.most).map(|(one, other)| one.max(other));
                (twin.least, twin.outer) = (twin.least.min(new.least), new.outer);
            }
            None => self.all.push(new),
        }
        self.scope = Some(slot);
        slot
    }

    /// A name that the text of the shape cannot use.
    pub fn declare_hidden(&mut self, description: &str) -> Slot {
        let (scope, shared) = (self.scope, std::mem::take(&mut self.shared));
        let slot = self.declare(description, true, [Some(&Expr::Constant(1)), None]);
        (self.scope, self.shared) = (scope, shared);
        slot
    }

    fn least(&self) -> Vec<i128> {
        self.all.iter().map(|name| name.least).collect()
    }

    /// `newest` and the names that are in scope where it stands.
    pub fn visible_from(&self, newest: Option<Slot>) -> impl Iterator<Item = Slot> {
        successors(newest, |&slot| self.all[slot].outer)
    }

    pub fn integer(&self, text: &str, place: Place) -> Result<Slot, Error> {
        let anywhere = self.all.iter().rposition(|name| name.text == text);
        let in_scope = self.visible_from(self.scope).find(|&slot| self.all[slot].text == text);
        let found = if self.ignores_scope { anywhere } else { in_scope };
        let message = match found {
            Some(slot) if self.all[slot].is_integer => return Ok(slot),
            Some(_) => format!("expected the name of an integer, and `{text}` is not one"),
            None if anywhere.is_some() => format!("`{text}` is only known inside its brackets"),
            None => format!("`{text}` is not known: expected `{text}: ...` before this"),
        };
        Err(place.error(message))
    }

    /// Notes that the input grows with the names in `count`.
    pub fn count_with(&mut self, count: &Expr) {
        for slot in count.names() {
            self.all[slot].is_size = true;
        }
    }

    /// With `m: n..`, an input with a small `m` needs a small `n`, so `n` is a size if `m` is.
    pub fn finish(mut self) -> Vec<Name> {
        for slot in (0..self.all.len()).rev() {
            if self.all[slot].is_size {
                for below in self.all[slot].rests_on.clone() {
                    self.all[below].is_size = true;
                }
            }
        }
        self.all
    }
}
