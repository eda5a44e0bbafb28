//! The ways in which some lines can all be one kind of row, each with its cost.
//!
//! A cost is a rough length of the description, in tenths. The figures were tuned on real problems.

use std::collections::BTreeSet;

use super::layout::{Cursor, Item, Line, Row};
use crate::expr::Operator::{Add, Divide, Multiply, Power, Subtract};
use crate::expr::{Expr, Slot};
use crate::guess::costs::Cost;
use crate::guess::draft::ROUND;

/// Only the latest fields are tried as counts.
const MOST_COUNTERS: usize = 7;
const MOST_TAGS: usize = 10;

/// A line of a sample, and what is known there. After the last line, it is empty.
pub type Seen<'a> = (&'a Line<'a>, Cursor<'a>);

/// Where a row or a count is looked for.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub first: Slot,
    /// The fields that count something already.
    pub used: &'a [Slot],
    /// Whether the row is the whole body of a repeat.
    pub is_repeated: bool,
    /// No count that costs more is tried.
    pub dearest: Cost,
}

/// A way to make a count of a field `n`, a second field `m` and the round `i`.
struct Form {
    cost: Cost,
    value: fn(i128, i128, i128) -> i128,
    expr: fn(Expr, Expr) -> Expr,
}

fn times(factor: i128, n: Expr) -> Expr {
    Expr::binary(Multiply, Expr::Constant(factor), n)
}

fn less_the_round(n: Expr) -> Expr {
    Expr::binary(Subtract, n, Expr::Name(ROUND))
}

fn two_to(n: Expr) -> Expr {
    Expr::binary(Power, Expr::Constant(2), n)
}

fn half(n: Expr) -> Expr {
    Expr::binary(Divide, n, Expr::Constant(2))
}

#[rustfmt::skip]
const OF_ONE_FIELD: [Form; 13] = [
    Form { cost: 0, value: |n, _, _| n, expr: |n, _| n },
    Form { cost: 7, value: |n, _, _| n - 1, expr: |n, _| n.plus(-1) },
    Form { cost: 13, value: |n, _, _| n + 1, expr: |n, _| n.plus(1) },
    Form { cost: 13, value: |n, _, _| 2 * n, expr: |n, _| times(2, n) },
    Form { cost: 18, value: |n, _, _| 1 << n.min(40), expr: |n, _| two_to(n) },
    Form { cost: 20, value: |n, _, _| 3 * n, expr: |n, _| times(3, n) },
    Form { cost: 23, value: |n, _, _| 2 * n - 1, expr: |n, _| times(2, n).plus(-1) },
    Form { cost: 23, value: |n, _, _| n - 2, expr: |n, _| n.plus(-2) },
    Form { cost: 23, value: |n, _, _| n * n, expr: |n, _| Expr::binary(Multiply, n.clone(), n) },
    Form { cost: 25, value: |n, _, _| n * (n - 1) / 2, expr: |n, _| half(Expr::binary(Multiply, n.clone(), n.plus(-1))) },
    Form { cost: 25, value: |n, _, _| n / 2, expr: |n, _| half(n) },
    Form { cost: 27, value: |n, _, _| (1 << n.min(40)) - 1, expr: |n, _| two_to(n).plus(-1) },
    Form { cost: 27, value: |n, _, _| 2 * n - 2, expr: |n, _| times(2, n).plus(-2) },
];
#[rustfmt::skip]
const OF_THE_ROUND: [Form; 4] = [
    Form { cost: 10, value: |_, _, i| i, expr: |_, _| Expr::Name(ROUND) },
    Form { cost: 10, value: |n, _, i| n - i, expr: |n, _| less_the_round(n) },
    Form { cost: 15, value: |n, _, i| n + 1 - i, expr: |n, _| less_the_round(n.plus(1)) },
    Form { cost: 20, value: |n, _, i| 2 * n - i, expr: |n, _| less_the_round(times(2, n)) },
];
#[rustfmt::skip]
const OF_TWO_FIELDS: [Form; 2] = [
    Form { cost: 23, value: |n, m, _| m * n, expr: |n, m| Expr::binary(Multiply, m, n) },
    Form { cost: 23, value: |n, m, _| m + n, expr: |n, m| Expr::binary(Add, m, n) },
];

/// The counts that statements use, in terms of the fields at `cursor`, whose value there `may_fit`.
/// Most do not, so the value is worked out before the expression is built.
pub fn counts(
    cursor: &Cursor,
    context: Context,
    may_fit: impl Fn(usize) -> bool,
) -> Vec<(Cost, Expr)> {
    let mut fields = Vec::from_iter(
        cursor.counts.iter().enumerate().filter_map(|(slot, value)| Some((slot, (*value)?))),
    );
    fields.drain(..fields.len().saturating_sub(MOST_COUNTERS));
    let mut counts = Vec::new();
    for (rank, &field) in fields.iter().enumerate() {
        let by_round =
            if context.is_repeated { &OF_THE_ROUND[usize::from(rank > 0)..] } else { &[] };
        let alone = OF_ONE_FIELD.iter().chain(by_round).map(|form| (form, field));
        let paired = fields[rank.saturating_sub(2)..rank]
            .iter()
            .flat_map(|&other| OF_TWO_FIELDS.iter().map(move |form| (form, other)));
        for (form, other) in alone.chain(paired).filter(|(form, _)| form.cost <= context.dearest) {
            if usize::try_from((form.value)(field.1, other.1, cursor.round as i128))
                .is_ok_and(&may_fit)
            {
                // `n - 1` edges and `q` queries are likelier than `n` and `q - 1`.
                let lateness = if form.cost > 0 { 2 * rank } else { rank / 2 };
                let cost = form.cost + lateness + 2 * usize::from(context.used.contains(&field.0));
                counts.push((cost, (form.expr)(Expr::Name(field.0), Expr::Name(other.0))));
            }
        }
    }
    counts
}

pub fn plain(lines: &[Seen], context: Context) -> Vec<(Cost, Row)> {
    let widths = BTreeSet::from_iter(lines.iter().map(|(line, _)| line.len()));
    let (narrowest, is_even, first) =
        (widths.first().copied().unwrap_or(0), widths.len() == 1, context.first);
    let mut rows = Vec::new();
    if is_even && narrowest > 0 {
        let each = if context.is_repeated { 5 } else { 8 };
        let cost = 10 + each * narrowest.min(4) + 3 * narrowest.saturating_sub(4);
        rows.push(match narrowest {
            ..=8 => (cost, Row { first, singles: narrowest, array: None }),
            _ => (60, Row { first, singles: 0, array: Some(Expr::Constant(narrowest as i128)) }),
        });
    }
    // A row that gives its own length has no reason to be equally long many times.
    let most_singles = if is_even && lines.len() > 3 { 0 } else { narrowest.min(3) };
    for singles in 0..=most_singles {
        let after_singles = |(line, cursor): &Seen| {
            let mut cursor =
                Cursor { lines: &[], counts: cursor.counts.clone(), round: cursor.round };
            if singles > 0 {
                cursor.bind(first, &line[..singles]);
            }
            cursor
        };
        let context = Context {
            dearest: if singles > 0 { context.dearest.min(13) } else { context.dearest },
            ..context
        };
        let is_right = |length, (line, _): &Seen| {
            length == line.len() - singles || (singles == 0 && length == 0)
        };
        for (cost, count) in
            counts(&after_singles(&lines[0]), context, |length| is_right(length, &lines[0]))
        {
            let length = |seen: &Seen| after_singles(seen).count(&count);
            if lines.iter().all(|seen| length(seen).is_some_and(|it| is_right(it, seen)))
                && lines.iter().any(|seen| length(seen) > Some(0))
            {
                // Where all lines are equally long, a count may fit by chance.
                let is_reused =
                    context.is_repeated && count.uses(&|slot| context.used.contains(&slot));
                let chance = if is_even {
                    cost + 4 * usize::from(is_reused)
                        + 5 * usize::from(context.is_repeated)
                        + 15 * usize::from(singles > 0 && lines.len() > 1)
                } else {
                    0
                };
                let is_foreign = singles > 0 && !count.uses(&|slot| slot >= first && slot != ROUND);
                rows.push((
                    22 + cost + chance + 8 * singles + 15 * usize::from(is_foreign),
                    Row { first, singles, array: Some(count) },
                ));
            }
        }
    }
    rows
}

/// Queries of a few kinds, each kind with its own row after the first token.
pub fn tagged(lines: &[Seen], context: Context) -> Option<(Cost, Item)> {
    let tags = BTreeSet::from_iter(lines.iter().filter_map(|(line, _)| line.first().copied()));
    let is_tag = |tag: &&str| {
        tag.parse::<f64>().map_or(!tag.contains('"'), |_| matches!(tag.as_bytes(), [b'0'..=b'6']))
    };
    if !(2..=MOST_TAGS).contains(&tags.len())
        || !tags.iter().all(is_tag)
        || lines.iter().all(|(line, _)| line.len() < 2)
    {
        return None;
    }
    let (mut cost, mut first, mut arms) = (55, context.first + 1, Vec::new());
    for tag in tags {
        let own = lines.iter().filter(|(line, _)| line.first() == Some(&tag));
        let rests = Vec::from_iter(own.map(|(line, cursor)| (&line[1..], cursor.clone())));
        let rows = plain(&rests, Context { first, ..context }).into_iter();
        let best = rows
            .min_by_key(|(cost, row)| cost + 20 * usize::from(row.array.is_some()))
            .map(|(_, row)| row);
        let bare = rests.iter().all(|(rest, _)| rest.is_empty()).then_some(Row {
            first,
            singles: 0,
            array: None,
        });
        let row = best.or(bare)?;
        cost += 15 * usize::from(row.array.is_some())
            + 20 * usize::from(row.singles == 0 && rests.len() == 1);
        first = row.end();
        arms.push((tag.to_owned(), row));
    }
    Some((cost, Item::Tagged(context.first, arms)))
}
