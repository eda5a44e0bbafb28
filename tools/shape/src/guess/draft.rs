//! The order in which an input is read, and what the samples hold in each of those places.

use std::ops::Range;

use crate::expr::{Expr, Slot};

/// Stands for `i` in a count or a bound.
pub const ROUND: Slot = Slot::MAX;
/// Repeats of nothing cost no token, so they need a bound of their own.
const MOST_REPEATS: usize = 2_000_000;

#[derive(Clone, Default)]
pub struct Draft {
    pub steps: Vec<Step>,
    /// A [`Slot`] in a count is an index into these.
    pub fields: Vec<Field>,
    /// If it is one repeat that no number counts: the tokens that close it. With none, the file does.
    pub ending: Option<Vec<String>>,
    /// Those of the samples. An input that is not made of several is one test.
    pub tests: Vec<Test>,
    /// The same for each round of a repeat that may turn out to be that of the tests.
    rounds: Vec<Test>,
}

/// The end of one test of a sample.
#[derive(Clone)]
pub struct Test {
    pub values: Vec<i128>,
    /// For each field, how many of its tokens have been seen by then.
    pub seen: Vec<usize>,
}

#[derive(Clone)]
pub enum Step {
    Read(Slot),
    Repeat(Repeat),
    /// What is read next depends on the token that the field `on` had.
    Branch {
        on: Slot,
        arms: Vec<Arm>,
    },
}

/// An array in `input!`, or a loop around one.
#[derive(Clone)]
pub struct Repeat {
    pub count: Expr,
    pub body: Vec<Step>,
    pub runs: Vec<Run>,
}

/// One time that a sample went through a [`Repeat`].
#[derive(Clone)]
pub struct Run {
    /// The value of every field at its start.
    pub values: Vec<i128>,
    /// Its rounds, as indices into [`Field::seen`] of any field that stands directly in its body.
    pub rounds: Range<usize>,
}

#[derive(Clone)]
pub struct Arm {
    /// The tokens that lead here.
    pub tokens: Vec<String>,
    /// An `else` or a `_` takes its tokens from the samples.
    pub takes_the_rest: bool,
    pub steps: Vec<Step>,
}

/// One token in the reading code.
#[derive(Clone)]
pub struct Field {
    pub name: Option<String>,
    pub kind: FieldKind,
    pub seen: Vec<Seen>,
    /// The variable that holds it in the solution, and its type there.
    pub declared: Option<(String, String)>,
    pub counts_tests: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FieldKind {
    Integer,
    /// `Usize1`, which is nearly always a position.
    Ordinal,
    Float,
    Char,
    Word,
    /// A type of the user's, such as a modular integer. The samples decide.
    Unknown,
}

#[derive(Clone)]
pub struct Seen {
    pub token: String,
    /// The integer, or the length of a word.
    pub value: i128,
    /// The value of every field just then.
    pub values: Vec<i128>,
    /// The `i` of the nearest repeat, or 0 outside any.
    pub round: usize,
    pub starts_line: bool,
}

impl Field {
    pub fn new(name: Option<String>, kind: FieldKind) -> Field {
        Field { name, kind, seen: Vec::new(), declared: None, counts_tests: false }
    }

    /// The reverse of [`Field::make_word`], if every token is a number.
    pub fn make_number(&mut self) {
        if self.seen.iter().all(|seen| seen.token.parse::<i128>().is_ok()) {
            self.kind = FieldKind::Integer;
            self.seen.iter_mut().for_each(|seen| seen.value = seen.token.parse().unwrap_or(0));
        }
    }

    /// From now on its tokens count as words, even where they are all digits.
    pub fn make_word(&mut self) {
        self.kind = FieldKind::Word;
        self.seen.iter_mut().for_each(|seen| seen.value = seen.token.len() as i128);
    }

    pub fn is_integer(&self) -> bool {
        match self.kind {
            FieldKind::Integer | FieldKind::Ordinal => true,
            FieldKind::Float | FieldKind::Unknown => {
                self.seen.iter().all(|seen| seen.token.parse::<i128>().is_ok())
            }
            FieldKind::Char | FieldKind::Word => false,
        }
    }

    pub fn is_named(&self, names: &[&str]) -> bool {
        self.name.as_ref().is_some_and(|name| names.contains(&name.to_lowercase().as_str()))
    }

    /// Statements nearly always call the number of tests T, and that of queries Q.
    pub fn counts_queries(&self) -> bool {
        self.counts_tests || self.is_named(&["q", "t"])
    }

    pub fn values(&self) -> impl Iterator<Item = i128> {
        self.seen.iter().map(|seen| seen.value)
    }
}

impl Repeat {
    pub fn new(count: Expr, body: Vec<Step>) -> Self {
        Self { count, body, runs: Vec::new() }
    }

    /// The fields of one round, if it has no repeat or branch of its own.
    pub fn columns(&self) -> Option<Vec<Slot>> {
        self.body
            .iter()
            .map(|step| if let Step::Read(slot) = step { Some(*slot) } else { None })
            .collect()
    }
}

/// The value of `expr` in that round of the nearest repeat.
pub fn value_in(expr: &Expr, values: &[i128], round: usize) -> Option<i128> {
    expr.value_by(&|slot| {
        if slot == ROUND { Some(round as i128) } else { values.get(slot).copied() }
    })
}

/// Where a field stands in a draft.
#[derive(Clone, Default)]
pub struct Position<'a> {
    /// The repeats around it, the outermost first.
    pub around: Vec<&'a Repeat>,
    /// The earlier fields that a bound may use.
    pub visible: Vec<Slot>,
    /// Whether it tells the kind of a query.
    pub is_tag: bool,
    /// The kind of query that it belongs to, its place in that, and the number of fields there.
    pub arm: Option<(&'a str, usize, usize)>,
}

fn note_positions<'a>(steps: &'a [Step], mut here: Position<'a>, all: &mut [Position<'a>]) {
    for step in steps {
        match step {
            &Step::Read(slot) => {
                all[slot] = here.clone();
                here.visible.push(slot);
                here.arm = here.arm.map(|(tag, index, count)| (tag, index + 1, count));
            }
            Step::Repeat(repeat) => {
                let around = [&here.around[..], &[repeat]].concat();
                note_positions(&repeat.body, Position { around, arm: None, ..here.clone() }, all);
            }
            Step::Branch { on, arms } => {
                all[*on].is_tag = true;
                here.visible.retain(|slot| slot != on);
                for arm in arms {
                    let place = arm.tokens.first().map(|tag| (tag.as_str(), 0, arm.steps.len()));
                    note_positions(&arm.steps, Position { arm: place, ..here.clone() }, all);
                }
                here.visible.retain(|slot| slot < on);
            }
        }
    }
}

impl Draft {
    pub fn new(steps: Vec<Step>, fields: Vec<Field>) -> Draft {
        Draft { steps, fields, ..Draft::default() }
    }

    pub fn repeat_of_tests(&self) -> Option<&Repeat> {
        match &self.steps[..] {
            [Step::Repeat(all)] if self.ending.is_some() => Some(all),
            [_, Step::Repeat(all)]
                if self.has_the_form_of_tests() && self.fields[0].counts_tests =>
            {
                Some(all)
            }
            _ => None,
        }
    }

    /// Call it once it is known whether the first field counts tests.
    pub fn settle_tests(&mut self) {
        if self.repeat_of_tests().is_some() {
            self.tests = std::mem::take(&mut self.rounds);
        }
    }

    /// Whether it is a count, and then as many of something, which is how several tests come.
    pub fn has_the_form_of_tests(&self) -> bool {
        matches!(&self.steps[..], [Step::Read(first), Step::Repeat(all)] if all.count == Expr::Name(*first))
    }

    /// Whether its first field also counts something inside a repeat, which a number of tests never does.
    pub fn reuses_its_first_count(&self) -> bool {
        self.positions()
            .iter()
            .any(|it| it.around.iter().skip(1).any(|inner| inner.count.names().contains(&0)))
    }

    /// One for each field.
    pub fn positions(&self) -> Vec<Position<'_>> {
        let mut all = vec![Position::default(); self.fields.len()];
        note_positions(&self.steps, Position::default(), &mut all);
        all
    }

    /// The draft after it has read `samples`, or why it cannot.
    pub fn observed(&self, samples: &[&str]) -> Result<Draft, String> {
        let mut draft = self.clone();
        samples.iter().try_for_each(|sample| draft.observe(sample))?;
        if let [Step::Read(first), Step::Repeat(all)] = &draft.steps[..] {
            let lines = all.body.iter().filter(|step| match step {
                Step::Read(slot) => {
                    draft.fields[*slot].seen.first().is_some_and(|it| it.starts_line)
                }
                _ => false,
            });
            let has_rows_or_lines = all.body.iter().skip(1).any(|it| matches!(it, Step::Repeat(_)));
            let is_tests = lines.count() > 1
                || has_rows_or_lines
                || (samples.len() == 1 && all.body.len() > 1);
            let is_called_n = draft.fields[*first].is_named(&["n"]);
            draft.fields[*first].counts_tests = is_tests
                && draft.has_the_form_of_tests()
                && !draft.reuses_its_first_count()
                && !is_called_n;
        }
        Ok(draft)
    }

    fn observe(&mut self, sample: &str) -> Result<(), String> {
        let numbered = sample.lines().flat_map(|line| line.split_ascii_whitespace().enumerate());
        let mut tokens = Vec::from_iter(numbered);
        let ending = self.ending.as_deref().unwrap_or_default();
        let closing = tokens.split_off(tokens.len().saturating_sub(ending.len()));
        if !closing.iter().map(|(_, token)| token).eq(ending) {
            return Err("it has no closing line".to_owned());
        }
        let mut observer = Observer {
            tokens: tokens.into_iter(),
            values: vec![0; self.fields.len()],
            rounds: (self.ending.is_some() || self.has_the_form_of_tests())
                .then_some(&mut self.rounds),
            is_open_ended: self.ending.is_some(),
            fields: &mut self.fields,
            repeats: 0,
        };
        observer.steps(&mut self.steps, 0)?;
        self.tests.push(observer.end_of_a_test());
        observer.tokens.next().map_or(Ok(()), |(_, token)| Err(format!("`{token}` is left over")))
    }
}

struct Observer<'a> {
    /// Each with its position in its line.
    tokens: std::vec::IntoIter<(usize, &'a str)>,
    fields: &'a mut [Field],
    values: Vec<i128>,
    repeats: usize,
    /// Where the rounds of the outermost repeat are noted, if they may be tests.
    rounds: Option<&'a mut Vec<Test>>,
    is_open_ended: bool,
}

impl Observer<'_> {
    fn end_of_a_test(&self) -> Test {
        Test {
            values: self.values.clone(),
            seen: self.fields.iter().map(|it| it.seen.len()).collect(),
        }
    }

    fn steps(&mut self, steps: &mut [Step], round: usize) -> Result<(), String> {
        steps.iter_mut().try_for_each(|step| match step {
            Step::Read(slot) => self.field(*slot, round),
            Step::Repeat(repeat) => self.repeat(repeat, round),
            Step::Branch { on, arms } => {
                let token = self.fields[*on].seen.last().map(|seen| seen.token.clone());
                let token = token.unwrap_or_default();
                let chosen = arms.iter().position(|arm| arm.tokens.contains(&token));
                let Some(arm) = chosen.or_else(|| arms.iter().position(|arm| arm.takes_the_rest))
                else {
                    return Err(format!("no branch takes `{token}`"));
                };
                arms[arm].tokens.extend(chosen.is_none().then_some(token));
                self.steps(&mut arms[arm].steps, round)
            }
        })
    }

    fn field(&mut self, slot: Slot, round: usize) -> Result<(), String> {
        let (position, token) = self.tokens.next().ok_or("it ends too soon")?;
        let field = &mut self.fields[slot];
        let value = match (field.kind, token.parse()) {
            (FieldKind::Integer | FieldKind::Ordinal, Err(_)) => {
                return Err(format!("`{token}` is not an integer"));
            }
            (FieldKind::Char | FieldKind::Word, _) | (_, Err(_)) => token.len() as i128,
            (_, Ok(value)) => value,
        };
        self.values[slot] = value;
        let (token, values) = (token.to_owned(), self.values.clone());
        field.seen.push(Seen { token, value, values, round, starts_line: position == 0 });
        Ok(())
    }

    fn repeat(&mut self, repeat: &mut Repeat, round: usize) -> Result<(), String> {
        let is_outermost = round == 0;
        let count =
            value_in(&repeat.count, &self.values, round).and_then(|it| usize::try_from(it).ok());
        let count = count.filter(|&count| count < MOST_REPEATS - self.repeats);
        let count = count.ok_or("a count in it is negative or huge")?;
        self.repeats += count;
        let (values, mut done) = (self.values.clone(), 0);
        while if is_outermost && self.is_open_ended { self.tokens.len() > 0 } else { done < count }
        {
            done += 1;
            self.steps(&mut repeat.body, done)?;
            if is_outermost && self.rounds.is_some() {
                let end = self.end_of_a_test();
                self.rounds.iter_mut().for_each(|rounds| rounds.push(end.clone()));
            }
        }
        let first = repeat.runs.last().map_or(0, |run| run.rounds.end);
        repeat.runs.push(Run { values, rounds: first..first + done });
        Ok(())
    }
}
