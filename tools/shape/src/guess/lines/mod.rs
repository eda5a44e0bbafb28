//! Finding the layout of an input from the lines of its samples alone.
//!
//! We look for the simplest layouts that read every sample, a line or a repeat at a time and the
//! cheapest first. With the samples `2 / 7 7` and `3 / 1 5 4`, the second line can only be `n`
//! numbers. With the first alone it could as well be a pair, which is why several layouts come back.
//!
//! The body of a repeat of several lines, such as one test, is worked out on its first round. Each
//! start of a body is then tried on all the other rounds, which few wrong ones survive.

mod layout;
mod rows;

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, HashSet};

use layout::{Cursor, Item};
use rows::{Context, Seen};

use super::costs::{CLOSING_LINE, Cost, END_OF_THE_FILE};
use super::draft::Draft;
use crate::expr::{Expr, Slot};

const MOST_LAYOUTS: usize = 24;
const MOST_OPEN_ENDED: usize = 4;
const MOST_ITEMS_BEFORE_A_BLOCK: usize = 4;
/// A layout that costs this much more than the best is not worth a look.
const MARGIN: Cost = 70;

/// What all searches for one problem's layout may do together. It is counted and not timed, so that
/// a busy machine gets the same shape.
pub struct Work {
    left: Cell<usize>,
}

impl Work {
    /// About a second's worth.
    pub fn usual() -> Work {
        Work { left: Cell::new(3_000_000) }
    }

    pub fn has_run_out(&self) -> bool {
        self.left.get() == 0
    }

    /// A step may read the rest of the samples once for each count that it could use.
    fn spend_on(&self, partial: &Partial) -> bool {
        let words: usize = partial.cursors.iter().flat_map(|it| it.lines).map(Vec::len).sum();
        self.left.set(self.left.get().saturating_sub((words + 30) * (partial.next_slot + 1)));
        !self.has_run_out()
    }
}

/// How far one search goes.
#[derive(Clone, Copy)]
struct Effort {
    steps: usize,
    items: usize,
    /// How many layouts may go on from the same lines.
    per_position: usize,
    /// The most that a count may cost.
    dearest: Cost,
}

const WHOLE: Effort = Effort { steps: 400, items: 14, per_position: 8, dearest: 30 };
const TEST: Effort = Effort { steps: 3000, items: 8, per_position: 60, dearest: 23 };
/// Nearly every sample could be tests up to the end of the file, so that gets little of the work.
const OPEN_TEST: Effort = Effort { steps: 60, items: 4, per_position: 6, dearest: 23 };
const BLOCK: Effort = Effort { steps: 12, items: 3, per_position: 4, dearest: 7 };

/// The start of a layout, and how far it reads each sample.
#[derive(Clone)]
struct Partial<'a> {
    cost: Cost,
    items: Vec<Item>,
    cursors: Vec<Cursor<'a>>,
    next_slot: Slot,
    used: Vec<Slot>,
    dearest: Cost,
}

/// Drafts that read all `samples`, the simplest first.
pub fn drafts(samples: &[&str], work: &Work) -> Vec<(Cost, Draft)> {
    let samples = Vec::from_iter(samples.iter().map(|sample| lines(sample)));
    let start = Partial::at_the_start(samples.iter().map(Vec::as_slice), WHOLE);
    let mut found = Vec::<(Cost, Vec<Item>)>::new();
    // Blocks are slow to find, so the layouts without any come first and set the price to beat.
    for with_blocks in [false, true] {
        let (mut tries, most) = (HashSet::new(), found.len() + MOST_LAYOUTS);
        explore(start.clone(), WHOLE, work, |partial| {
            let best = found.iter().map(|(cost, _)| cost + MARGIN).min().unwrap_or(Cost::MAX);
            let budget = best.checked_sub(partial.cost).filter(|_| found.len() < most)?;
            if partial.is_at_the_end() && found.iter().all(|(_, known)| *known != partial.items) {
                found.push((partial.cost, partial.items.clone()));
            }
            let is_first_here = tries.insert(partial.position());
            let is_worth_it =
                with_blocks && is_first_here && partial.items.len() <= MOST_ITEMS_BEFORE_A_BLOCK;
            Some(if is_worth_it {
                partial.blocks(budget.saturating_sub(MARGIN / 2), work)
            } else {
                Vec::new()
            })
        });
    }
    found.sort_by_key(|(cost, _)| *cost);
    found
        .into_iter()
        .take(MOST_LAYOUTS)
        .map(|(cost, items)| (cost, layout::draft(&items)))
        .collect()
}

/// Drafts of tests that no number counts. They go on to a closing line such as `0 0` or, if the
/// samples have none, to the end of the file.
pub fn open_ended(samples: &[&str]) -> Vec<(Cost, Draft)> {
    let samples = Vec::from_iter(samples.iter().map(|sample| lines(sample)));
    let is_closing = |line: &&Vec<&str>| {
        let is_a_mark =
            |token: &&str| matches!(*token, "0" | "-1" | "#" | "." | "*" | "END" | "end");
        line.iter().all(is_a_mark)
            && samples.iter().all(|it| it.len() > 2 && it.last() == Some(line))
    };
    let closing = samples[0].last().filter(is_closing);
    let ending = Vec::from_iter(closing.into_iter().flatten().map(|token| token.to_string()));
    let bodies = samples.iter().map(|lines| &lines[..lines.len() - usize::from(closing.is_some())]);
    let effort = if closing.is_some() { TEST } else { OPEN_TEST };
    let (start, mut drafts) = (Partial::at_the_start(bodies, effort), Vec::new());
    explore(start.clone(), effort, &Work::usual(), |test| {
        let rounds = |cursor: &Cursor| {
            let (mut cursor, mut rounds) = (cursor.clone(), 0);
            while let Some(first) = cursor.lines.first() {
                // A test that starts like the closing line would have ended the input.
                let left = Some(cursor.lines.len())
                    .filter(|_| closing.is_none_or(|it| !first.starts_with(it)))?;
                test.items.iter().try_for_each(|item| cursor.read(item))?;
                rounds += Some(1).filter(|_| cursor.lines.len() < left)?;
            }
            Some(rounds)
        };
        let rounds: Option<Vec<usize>> = start.cursors.iter().map(rounds).collect();
        // A closing line stands where a test would start, and has as many tokens.
        let fits = closing
            .is_none_or(|it| matches!(&test.items[0], Item::Row(row) if row.singles >= it.len()));
        if fits && rounds.is_some_and(|rounds| closing.is_some() || rounds.iter().any(|&it| it > 1))
        {
            let mut draft = layout::draft(&[Item::Repeat(Expr::Constant(1), test.items.clone())]);
            draft.ending = Some(ending.clone());
            drafts.push((
                test.cost + if closing.is_some() { CLOSING_LINE } else { END_OF_THE_FILE },
                draft,
            ));
        }
        (drafts.len() < MOST_OPEN_ENDED).then(Vec::new)
    });
    drafts
}

fn lines(sample: &str) -> Vec<Vec<&str>> {
    let all = sample.lines().map(|line| Vec::from_iter(line.split_ascii_whitespace()));
    all.filter(|line| !line.is_empty()).collect()
}

/// Hands `visit` ever dearer layouts that go on from `start`. It returns more items to try after
/// each, or nothing to end the search.
fn explore<'a>(
    start: Partial<'a>,
    effort: Effort,
    work: &Work,
    mut visit: impl FnMut(&Partial<'a>) -> Option<Vec<(Cost, Item)>>,
) {
    let (mut queue, mut visits, mut added) = (BTreeMap::from([((0, 0), start)]), HashMap::new(), 0);
    let mut steps = 0;
    while let Some((_, partial)) = queue.pop_first()
        && steps < effort.steps
    {
        let count = visits.entry(partial.position()).or_insert(0);
        *count += 1;
        if *count > effort.per_position && !partial.is_at_the_end() {
            continue;
        }
        if !work.spend_on(&partial) {
            return;
        }
        steps += 1;
        let more = if partial.items.is_empty() { Some(Vec::new()) } else { visit(&partial) };
        let Some(more) = more else { return };
        if partial.items.len() < effort.items && !partial.is_at_the_end() {
            for longer in
                partial.next_items().into_iter().chain(more).filter_map(|it| partial.with(it))
            {
                added += 1;
                queue.insert((longer.cost, added), longer);
            }
        }
    }
}

impl<'a> Partial<'a> {
    fn at_the_start(samples: impl Iterator<Item = &'a [Vec<&'a str>]>, effort: Effort) -> Self {
        let cursors =
            samples.map(|lines| Cursor { lines, counts: Default::default(), round: 0 }).collect();
        Partial {
            cost: 0,
            items: Vec::new(),
            cursors,
            next_slot: 0,
            used: Vec::new(),
            dearest: effort.dearest,
        }
    }

    fn position(&self) -> Vec<usize> {
        self.cursors.iter().map(|cursor| cursor.lines.len()).collect()
    }

    fn is_at_the_end(&self) -> bool {
        self.cursors.iter().all(|cursor| cursor.lines.is_empty())
    }

    fn context(&self) -> Context<'_> {
        Context {
            first: self.next_slot,
            used: &self.used,
            is_repeated: false,
            dearest: self.dearest,
        }
    }

    fn with(&self, (cost, item): (Cost, Item)) -> Option<Partial<'a>> {
        let mut cursors = self.cursors.clone();
        cursors.iter_mut().try_for_each(|cursor| cursor.read(&item))?;
        let (next_slot, used) = (item.end(), [self.used.clone(), item.counted_by()].concat());
        Some(Partial {
            cost: self.cost + cost,
            items: [&self.items[..], &[item]].concat(),
            cursors,
            next_slot,
            used,
            dearest: self.dearest,
        })
    }

    /// Whether all that is read so far is one number, which may well count tests.
    fn is_after_a_leading_count(&self) -> bool {
        self.next_slot == 1 && self.cursors.iter().all(|cursor| cursor.round == 0)
    }

    /// The counts of lines that can come next.
    fn counts(&self) -> Vec<(Cost, Expr)> {
        let cursor = &self.cursors[0];
        rows::counts(cursor, self.context(), |count| count <= cursor.lines.len())
    }

    /// One more line, or one line several times.
    fn next_items(&self) -> Vec<(Cost, Item)> {
        let next_line = |cursor: &Cursor<'a>| -> Seen<'a> {
            (cursor.lines.first().map_or(&[], Vec::as_slice), cursor.clone())
        };
        let lines = Vec::from_iter(self.cursors.iter().map(next_line));
        let mut items = Vec::from_iter(
            rows::plain(&lines, self.context())
                .into_iter()
                .map(|(cost, row)| (cost, Item::Row(row))),
        );

        let mut counts = self.counts();
        if let [left, ref others @ ..] = self.position()[..]
            && left > 2
            && others.iter().all(|&it| it == left)
        {
            counts.push((70, Expr::Constant(left as i128)));
        }
        for (cost, count) in counts {
            let Some(lines) = self.repeated_lines(&count) else { continue };
            // Twice `t` lines are far more often `t` tests of two lines.
            let is_doubtful =
                cost > 10 && self.is_after_a_leading_count() && self.cursors.len() == 1;
            // After `n m`, rows of pairs are mostly `m` edges.
            let is_passed_over = count == Expr::Name(0)
                && self.items.len() == 1
                && self.next_slot > 1
                && (2..=3).contains(&lines[0].0.len());
            let cost = 12 + cost + 40 * usize::from(is_doubtful) + usize::from(is_passed_over);
            let used = &[self.used.clone(), count.names()].concat();
            let context = Context { used, is_repeated: true, ..self.context() };
            let plain =
                rows::plain(&lines, context).into_iter().map(|(cost, row)| (cost, Item::Row(row)));
            let bodies = plain.chain(rows::tagged(&lines, context));
            items.extend(bodies.map(|(own, body)| {
                (cost + own + mixture(&lines, &body), Item::Repeat(count.clone(), vec![body]))
            }));
        }
        items
    }

    /// The next `count` lines of every sample, if it has that many.
    fn repeated_lines(&self, count: &Expr) -> Option<Vec<Seen<'a>>> {
        let all: Option<Vec<_>> =
            self.cursors.iter().map(|it| Some((it.lines.get(..it.count(count)?)?, it))).collect();
        let mut seen = Vec::new();
        for (lines, cursor) in all? {
            seen.extend(
                (1..)
                    .zip(lines)
                    .map(|(round, line)| (line.as_slice(), Cursor { round, ..cursor.clone() })),
            );
        }
        (!seen.is_empty()).then_some(seen)
    }

    /// Repeats of several lines, whose body costs no more than `budget`.
    fn blocks(&self, budget: Cost, work: &Work) -> Vec<(Cost, Item)> {
        let (mut blocks, is_tests) = (Vec::new(), self.is_after_a_leading_count());
        let counts = self.counts();
        for (cost, count) in counts.into_iter().filter(|(_, count)| matches!(count, Expr::Name(_)))
        {
            if self.repeated_lines(&count).is_none() {
                continue;
            }
            let repeating = self.cursors.iter().filter(|cursor| cursor.count(&count) > Some(0));
            let cursors = repeating.map(|cursor| Cursor { round: 1, ..cursor.clone() }).collect();
            // The number of tests counts nothing else, but `n` people may each have `n` things.
            let effort = if is_tests { TEST } else { BLOCK };
            let start = Partial {
                cost: 0,
                items: Vec::new(),
                cursors,
                next_slot: self.next_slot,
                used: count.names(),
                dearest: effort.dearest,
            };
            let mut best = None;
            explore(start, effort, work, |body| {
                if body.cost > budget || best.is_some_and(|best| body.cost > best + MARGIN / 2) {
                    return None;
                }
                let reuse = 12 * usize::from(!is_tests)
                    + 25 * usize::from(
                        body.used[1..].iter().any(|slot| count.names().contains(slot)),
                    );
                let block = (
                    17 + cost + body.cost + reuse,
                    Item::Repeat(count.clone(), body.items.clone()),
                );
                let is_several_lines = !matches!(body.items[..], [Item::Row(_)]);
                if is_several_lines && let Some(after) = self.with(block.clone()) {
                    best = best.or(after.is_at_the_end().then_some(body.cost + reuse));
                    blocks.push(block);
                }
                Some(Vec::new())
            });
        }
        blocks
    }
}

/// The cost of a first column that has both numbers and words.
fn mixture(lines: &[Seen], body: &Item) -> Cost {
    let is_number = |(line, _): &Seen| line[0].parse::<f64>().is_ok();
    let is_mixed = lines.iter().any(is_number) && !lines.iter().all(is_number);
    if is_mixed && matches!(body, Item::Row(_)) { 40 } else { 0 }
}
