//! One change to an input, and writing the input anew so that the rest follows it.
//!
//! Take `n: 1..=9, k: 1..=n` and `[0..=9; n]`, with the input `4 3` and `7 8 9 6`. Dropping one at
//! position 1 of `n` gives `3 2` and `7 9 6`: the array loses its 8, and `k` still points at the 9.

mod vertices;

use std::ops::Range;

use fastrand::Rng;

use crate::Shape;
use crate::expr::{Expr, Slot};
use crate::layout::Layout;
use crate::read::{Reading, Token, Value};
use crate::rules::Mender;
use crate::state::State;
use crate::syntax::{Array, Graph, Kind, Number, Part, Word, count};

/// One more of something may double a count such as `2^n`, so growth has a limit.
const MOST_REPEATED: usize = 2000;

pub enum Edit {
    /// Takes `amount` things from position `at` on, out of those that the token counts or, in a
    /// word, out of its letters.
    Drop {
        token: usize,
        at: usize,
        amount: usize,
    },
    /// Adds `amount` copies after position `at`: of the thing there, then of the next, and so on.
    Repeat {
        token: usize,
        at: usize,
        amount: usize,
    },
    /// Lets two of the things change places.
    Swap {
        token: usize,
        at: usize,
        with: usize,
    },
    /// Writes `letters` over those of a word from position `at` on, as far as it may grow.
    Write {
        token: usize,
        at: usize,
        letters: Vec<u8>,
    },
    Set {
        token: usize,
        to: i128,
    },
    /// Sets every number of that value, apart from sizes.
    Replace {
        from: i128,
        to: i128,
    },
    /// Brings numbers to 0 and letters to the first, apart from sizes.
    Simplest {
        tokens: Range<usize>,
    },
    /// Lowers letters to the one of that rank in their alphabet.
    Letters {
        token: usize,
        letters: Range<usize>,
        rank: usize,
    },
}

impl Edit {
    /// The changed input, if there is one. It may still break a rule such as `distinct`.
    pub fn apply(&self, shape: &Shape, old: &Reading) -> Option<String> {
        let mut writer = Writer::new(shape, old, self, None);
        if writer.part(&shape.whole, &old.whole).is_none() {
            // A graph lost edges with its vertices, but its count of edges was written by then.
            writer = Writer::new(shape, old, self, Some(writer.correction?));
            writer.part(&shape.whole, &old.whole)?;
        }
        Some(writer.layout.into_text())
    }

    /// The positions that go when `old` things become `new` ones. If the count is `2 * n`, twice
    /// as many go as the edit names, and from twice as far on.
    fn dropped(&self, old: usize, new: usize) -> Option<Range<usize>> {
        let lost = old.checked_sub(new)?;
        let start = match *self {
            Self::Drop { at, amount, .. } => at.saturating_mul((lost / amount).max(1)).min(new),
            _ => new,
        };
        Some(start..start + lost)
    }

    /// For each of `new` things, which of the `old` ones it is. `is_counted_by` tells whether a
    /// token counts these things.
    fn sources(
        &self,
        old: usize,
        new: usize,
        is_counted_by: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        let mut sources = Vec::from_iter(0..old);
        match *self {
            Self::Repeat { at, .. } if old < new && new <= MOST_REPEATED => {
                let at = at.min(old.checked_sub(1)?);
                sources.splice(at + 1..at + 1, (at..at + new - old).map(|it| it % old));
            }
            Self::Swap { token, at, with } if old == new && is_counted_by(token) => {
                sources.swap(at.checked_rem(old)?, with % old);
            }
            _ => drop(sources.drain(self.dropped(old, new)?)),
        }
        Some(sources)
    }
}

struct Writer<'a> {
    shape: &'a Shape,
    old: &'a [Token],
    edit: &'a Edit,
    layout: Layout,
    state: State,
    /// The names as they were before the edit.
    old_names: Vec<i128>,
    /// The token that last gave each name its value.
    givers: Vec<usize>,
    /// A token, and the value that it must have for the edit to work.
    correction: Option<(usize, i128)>,
}

impl<'a> Writer<'a> {
    fn new(
        shape: &'a Shape,
        old: &'a Reading,
        edit: &'a Edit,
        correction: Option<(usize, i128)>,
    ) -> Self {
        let state = State::new(shape);
        Self {
            shape,
            old: &old.tokens,
            edit,
            layout: Layout::default(),
            old_names: state.names.clone(),
            givers: vec![usize::MAX; state.names.len()],
            state,
            correction,
        }
    }

    fn part(&mut self, part: &Part, value: &Value) -> Option<()> {
        let start = self.layout.length();
        match (&part.kind, value) {
            (Kind::Number(number), &Value::Token(token)) => self.number(part, number, token)?,
            (Kind::Token(text), _) => self.layout.token(text.as_bytes()),
            (Kind::Word(word), &Value::Token(token)) => self.word(part, word, token)?,
            (Kind::Choice(options), Value::Chosen(index, value)) => {
                self.part(&options[*index], value)?;
            }
            (Kind::Line(parts), Value::List(values)) => {
                self.parts(parts, values)?;
                self.layout.end_line();
            }
            (Kind::Row(parts), Value::List(values)) => {
                self.layout.open_row();
                self.parts(parts, values)?;
                self.layout.close_row();
            }
            (Kind::Block(lines), Value::List(values)) => self.parts(lines, values)?,
            (Kind::Array(array), Value::List(items)) => self.array(part, array, items)?,
            (Kind::Permutation(length), Value::List(items)) => {
                self.permutation(part, length, items)?;
            }
            (Kind::Graph(graph), Value::List(edges)) => self.graph(part, graph, edges)?,
            _ => unreachable!("the value was read by this shape"),
        }
        self.state.note_part(self.shape, part.place, start..self.layout.length());
        // A dropped row may have had the only start, or a part of the border. Other edits are not
        // mended, since that could undo them, and shrinking would never end.
        if !part.rules.is_empty() && matches!(self.edit, Edit::Drop { .. } | Edit::Repeat { .. }) {
            let Writer { shape, state, layout, .. } = self;
            Mender { shape, state, layout, rng: &mut Rng::with_seed(0), is_sparing: true }
                .mend(part);
        }
        Some(())
    }

    fn parts(&mut self, parts: &[Part], values: &[Value]) -> Option<()> {
        parts.iter().zip(values).try_for_each(|(part, value)| self.part(part, value))
    }

    fn count(&self, expr: &Expr, part: &Part) -> Option<usize> {
        count(expr, &self.state.names, part.place).ok()
    }

    fn sources(&self, old: usize, count: &Expr, part: &Part) -> Option<Vec<usize>> {
        let is_counted_by = |token| count.uses(&|slot| self.givers[slot] == token);
        self.edit.sources(old, self.count(count, part)?, is_counted_by)
    }

    fn assign(&mut self, name: Option<Slot>, token: usize, old: i128, new: i128) -> Option<()> {
        if let Some(slot) = name {
            (self.old_names[slot], self.givers[slot]) = (old, token);
        }
        self.state.assign(self.shape, name, new).ok()
    }

    fn number(&mut self, part: &Part, number: &Number, token: usize) -> Option<()> {
        let Token::Number { value: old, is_size } = self.old[token] else { return None };
        let wanted = match (self.edit, self.correction) {
            (_, Some((corrected, to))) if corrected == token => to,
            (&Edit::Drop { token: it, amount, .. }, _) if it == token => old - amount as i128,
            (&Edit::Repeat { token: it, amount, .. }, _) if it == token => old + amount as i128,
            _ if is_size => old,
            (&Edit::Drop { token: counter, at, amount }, _)
                if self.points_into(number, counter) =>
            {
                let first = i128::from(number.low != Some(Expr::Constant(0)));
                let (start, end) = (first + at as i128, first + (at + amount) as i128);
                if old >= end { old - amount as i128 } else { old.min(start) }
            }
            (&Edit::Set { token: it, to }, _) if it == token => to,
            (&Edit::Replace { from, to }, _) if from == old => to,
            (Edit::Simplest { tokens }, _) if tokens.contains(&token) => 0,
            _ => old,
        };
        let new = number.bounds(&self.state.names, part.place).ok()?.nearest(wanted);
        self.layout.number(new, number.digits);
        self.assign(number.name, token, old, new)
    }

    /// Whether the number is a position among the things that the token `counter` counts.
    fn points_into(&self, number: &Number, counter: usize) -> bool {
        number.high.as_ref().is_some_and(|high| high.uses(&|slot| self.givers[slot] == counter))
    }

    fn word(&mut self, part: &Part, word: &Word, token: usize) -> Option<()> {
        let Token::Word(old) = &self.old[token] else { return None };
        let wanted = match *self.edit {
            Edit::Drop { token: it, amount, .. } if it == token => old.len() - amount,
            Edit::Repeat { token: it, amount, .. } if it == token => old.len() + amount,
            _ => old.len(),
        };
        let bounds = word.length.bounds(&self.state.names, part.place).ok()?;
        let length = usize::try_from(bounds.nearest(wanted as i128)).ok()?;
        let is_counted_by = |it| it == token || word.length.uses(&|slot| self.givers[slot] == it);
        let sources = self.edit.sources(old.len(), length, is_counted_by)?;
        let mut letters = Vec::from_iter(sources.into_iter().map(|at| old.as_bytes()[at]));
        if let Edit::Write { token: it, at, letters: new } = self.edit
            && *it == token
        {
            letters.splice(*at..length.min(at + new.len()), new.iter().copied());
            letters.truncate(bounds.nearest(letters.len() as i128) as usize);
        }

        let (lowered, rank) = match self.edit {
            Edit::Simplest { tokens } if tokens.contains(&token) => (0..letters.len(), 0),
            Edit::Letters { token: it, letters, rank } if *it == token => (letters.clone(), *rank),
            _ => (0..0, 0),
        };
        for letter in letters.iter_mut().take(lowered.end).skip(lowered.start) {
            if word.letters.iter().skip(rank).any(|other| other == letter) {
                *letter = word.letters[rank];
            }
        }
        self.layout.token(&letters);
        self.assign(word.length.name, token, old.len() as i128, letters.len() as i128)
    }

    fn array(&mut self, part: &Part, array: &Array, mut items: &[Value]) -> Option<()> {
        if let Some(slot) = array.hidden_count() {
            let &Value::Token(counter) = items.split_off_first()? else { return None };
            let length = match *self.edit {
                Edit::Drop { token, amount, .. } if token == counter => items.len() - amount,
                _ => items.len(),
            };
            self.state.names[slot] = length.max(1) as i128;
        }
        let sources = self.sources(items.len(), &array.count, part)?;
        let shares_a_line = array.item.is_number();
        if shares_a_line {
            self.layout.begin_line();
        } else if !sources.is_empty() {
            self.layout.end_line();
        }
        for (index, source) in sources.into_iter().enumerate() {
            self.state.names[array.index] = index as i128 + 1;
            self.part(&array.item, &items[source])?;
            if !shares_a_line {
                self.layout.end_line();
            }
        }
        array.ending.iter().for_each(|ending| self.layout.ending(ending));
        Some(())
    }

    fn ordinal(&self, value: &Value) -> Option<usize> {
        let Value::Token(token) = *value else { return None };
        let Token::Number { value, .. } = self.old[token] else { return None };
        usize::try_from(value).ok()
    }

    /// What is left keeps its order: `4 1 3 2` without the 1 is `3 2 1`.
    fn permutation(&mut self, part: &Part, length: &Expr, items: &[Value]) -> Option<()> {
        let sources = self.sources(items.len(), length, part)?.into_iter().enumerate();
        // Of two copies of a number, the later one becomes the larger.
        let numbers = sources.map(|(index, source)| Some((self.ordinal(&items[source])?, index)));
        let numbers: Vec<_> = numbers.collect::<Option<_>>()?;
        let mut sorted = numbers.clone();
        sorted.sort_unstable();
        self.layout.begin_line();
        for number in numbers {
            self.layout.number(sorted.partition_point(|&other| other <= number) as i128, 0);
        }
        Some(())
    }

    fn graph<'v>(&mut self, part: &Part, graph: &Graph, items: &'v [Value]) -> Option<()> {
        let read_edge = |item: &'v Value| match item {
            Value::List(item) => {
                Some(((self.ordinal(&item[0])?, self.ordinal(&item[1])?), item.get(2)))
            }
            _ => None,
        };
        let mut edges: Vec<_> = items.iter().map(read_edge).collect::<Option<_>>()?;
        let old_vertices = count(&graph.vertices, &self.old_names, part.place).ok()?;
        let gone = self.edit.dropped(old_vertices, self.count(&graph.vertices, part)?);
        let gone = gone.unwrap_or_default();
        let length = self.count(&graph.edges, part)?;
        if !gone.is_empty() {
            edges = vertices::without(&(gone.start + 1..gone.end + 1), &edges, graph.rules);
            if let (&Expr::Name(slot), true) = (&graph.edges, edges.len() < length) {
                self.correction = Some((self.givers[slot], edges.len() as i128));
            }
        }
        let sources = self.sources(edges.len(), &graph.edges, part)?;

        if length > 0 {
            self.layout.end_line();
        }
        for ((from, to), label) in sources.into_iter().map(|source| edges[source]) {
            self.layout.number(from as i128, 0);
            self.layout.number(to as i128, 0);
            if let Some((part, value)) = graph.label.as_ref().zip(label) {
                self.layout.open_row();
                self.part(part, value)?;
                self.layout.close_row();
            }
            self.layout.end_line();
        }
        Some(())
    }
}
