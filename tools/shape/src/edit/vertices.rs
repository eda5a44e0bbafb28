//! Taking vertices out of a graph without tearing it apart.

use std::collections::HashSet;
use std::ops::Range;

use crate::graphs::{Edge, Groups};
use crate::syntax::GraphRules;

/// The edges, each with its label, after the vertices in `gone` have merged into a neighbour and
/// the higher ones have moved down. The path 1–2–3–4 without 2 is 1–2–3.
pub fn without<L: Copy>(
    gone: &Range<usize>,
    edges: &[(Edge, L)],
    rules: GraphRules,
) -> Vec<(Edge, L)> {
    let (mut groups, mut rest) = (Groups::default(), Vec::new());
    for &((from, to), label) in edges {
        // A group is led by its one vertex that stays, as soon as it has one.
        let is_merged = if gone.contains(&groups.leader(from)) {
            groups.join(from, to)
        } else {
            gone.contains(&groups.leader(to)) && groups.join(to, from)
        };
        if !is_merged {
            rest.push(((from, to), label));
        }
    }

    let mut renamed = |vertex| match groups.leader(vertex) {
        leader if leader < gone.start => Some(leader),
        leader => (leader >= gone.end).then(|| leader - gone.len()),
    };
    let (mut seen, mut kept) = (HashSet::new(), Vec::new());
    for ((old_from, old_to), label) in rest {
        let Some(mut edge) = renamed(old_from).zip(renamed(old_to)) else { continue };
        if old_from < old_to {
            edge = rules.identity(edge);
        }
        if rules.is_multi || (edge.0 != edge.1 && seen.insert(rules.identity(edge))) {
            kept.push((edge, label));
        }
    }
    kept
}
