//! Describing a repeat: an array, a permutation, a tree or a graph.

use super::{Describer, Piece, group, once_rule};
use crate::expr::{Expr, Slot};
use crate::guess::draft::{FieldKind, ROUND, Repeat};
use crate::guess::facts::Rule;
use crate::guess::numbers::plus;
use crate::guess::{rules, words};

impl Describer<'_> {
    pub(super) fn repeat(&mut self, repeat: &Repeat) -> Piece {
        let (visible, count) = (self.visible.len(), self.expr(&repeat.count));
        let mut body = self.pieces(&repeat.body, Some(&repeat.count));
        self.visible.truncate(visible);
        if self.tests.is_some_and(|tests| std::ptr::eq(tests, repeat)) {
            body.extend(self.conditions());
            if let Some(ending) = self.ending {
                let text = format!("[{}; until {}]", group(body), closing_part(ending));
                return Piece { text, starts_line: true, is_tall: true };
            }
        }
        let starts_line = body.first().is_none_or(|it| it.starts_line);
        let columns = repeat.columns().unwrap_or_default();
        let is_flat = matches!(columns[..], [only] if self.shares_lines(only, repeat));

        let text = if let Some(graph) = self.graph(repeat, &columns) {
            graph
        } else if self.facts.rule(Rule::Permutation, &columns).is_some() {
            let label = self.is_probed(columns[0]).then(|| self.name(columns[0]) + ": ");
            format!("{}permutation({count})", label.unwrap_or_default())
        } else if is_flat
            && !self.is_probed(columns[0])
            && self.may_be_a_permutation(columns[0], repeat)
        {
            format!("permutation({count})?")
        } else {
            let is_number = |only: Slot| {
                self.fields[only].is_integer() || self.fields[only].kind == FieldKind::Float
            };
            let item = match columns[..] {
                [only] if is_number(only) && !is_flat => group(body),
                _ if body.len() == 1 => body.remove(0).text,
                _ => group(body),
            };
            let array = format!("[{item}; {count}]{}", self.rules(repeat, &columns));
            if is_flat && !is_number(columns[0]) { format!("({array},)") } else { array }
        };
        Piece { text, starts_line, is_tall: !is_flat }
    }

    /// Whether the values of the one field of a repeat stand side by side.
    fn shares_lines(&self, slot: Slot, repeat: &Repeat) -> bool {
        let field = &self.fields[slot];
        let second = field.seen.iter().find(|seen| seen.round == 2);
        second.map_or(field.kind != FieldKind::Word && !self.counts_tests(repeat), |seen| {
            !seen.starts_line
        })
    }

    /// Prose may promise it in the story, where we do not look.
    fn may_be_a_permutation(&self, slot: Slot, repeat: &Repeat) -> bool {
        let (field, stated) = (&self.fields[slot], &self.facts.fields[slot].high);
        let is_possible =
            !self.facts.are_complete && stated.as_ref().is_none_or(|high| *high == repeat.count);
        is_possible && field.is_integer() && rules::is_permutation(field, repeat)
    }

    /// Those of the statement. Others are assumed only where it may say more than we have understood.
    fn rules(&mut self, repeat: &Repeat, columns: &[Slot]) -> String {
        let mut stated = String::new();
        for (rule, word) in [(Rule::Sorted, "sorted"), (Rule::Distinct, "distinct")] {
            match self.facts.rule(rule, columns) {
                Some(some) if some.len() < columns.len() => {
                    let names = Vec::from_iter(some.iter().map(|&slot| self.name(slot)));
                    stated += &format!(" {word}({})", names.join(", "));
                }
                Some(_) => stated += &format!(" {word}"),
                None => {}
            }
        }
        let is_known = self.facts.unread.is_empty()
            && columns.iter().all(|&it| self.facts.fields[it].is_named);
        let is_a_grid =
            columns.len() == 1 && !self.fields[columns[0]].is_integer() && !self.facts.are_complete;
        if stated.is_empty() && !self.counts_tests(repeat) && (!is_known || is_a_grid) {
            self.assumed_rules(repeat, columns)
        } else {
            stated
        }
    }

    fn assumed_rules(&self, repeat: &Repeat, columns: &[Slot]) -> String {
        let Some(&first) = columns.first() else { return String::new() };
        let (field, is_alone) = (&self.fields[first], columns.len() == 1);
        if !field.is_integer() {
            let is_grid =
                is_alone && field.kind != FieldKind::Float && words::vocabulary(field).is_none();
            let mut once = if is_grid { words::once_in_grid(field, repeat) } else { String::new() };
            once.retain(|letter| !self.is_counted(first, letter));
            // Rows of a grid differ by chance, but names and labels are mostly meant to.
            let are_names = field.kind == FieldKind::Char || self.ranges[first].low.is_some();
            let is_distinct = are_names && rules::has_distinct_rows(self.fields, columns, repeat);
            return once_rule(&once) + if is_distinct { " distinct?" } else { "" };
        }
        // The rows of a grid are short, so they are often sorted or distinct by chance.
        if self.is_probed(first) || repeat.runs.len() > self.tests_seen {
            return String::new();
        }
        let uses_round = columns
            .iter()
            .any(|&it| self.ranges[it].high.as_ref().is_some_and(|it| it.names().contains(&ROUND)));
        let is_sorted = is_alone && !uses_round && rules::is_sorted(field, repeat);
        let has_evidence = if is_alone {
            is_sorted || rules::would_show_ties(field, repeat)
        } else {
            !self.counts_queries(repeat)
        };
        let is_distinct = has_evidence && rules::has_distinct_rows(self.fields, columns, repeat);
        [(is_sorted, " sorted?"), (is_distinct, " distinct?")]
            .iter()
            .filter(|it| it.0)
            .map(|it| it.1)
            .collect()
    }

    fn counts_tests(&self, repeat: &Repeat) -> bool {
        matches!(repeat.count, Expr::Name(slot) if self.fields.get(slot).is_some_and(|it| it.counts_tests))
    }

    fn counts_queries(&self, repeat: &Repeat) -> bool {
        matches!(repeat.count, Expr::Name(slot) if self.fields.get(slot).is_some_and(|it| it.counts_queries()))
    }

    /// Whether the field `end` of an edge can be a vertex from 1 to the field `vertices`.
    fn is_vertex(&self, end: Slot, vertices: Slot, repeat: &Repeat) -> bool {
        let field = &self.fields[end];
        let is_bound =
            self.ranges[end].high.as_ref().is_some_and(|it| it.names().contains(&vertices));
        let fits = field.seen.iter().all(|it| (1..=it.values[vertices]).contains(&it.value));
        let is_stated = self.facts.fields[end].high.is_some();
        field.is_integer()
            && fits
            && (is_bound || (!is_stated && repeat.count == plus(vertices, -1)))
    }

    /// Rows that start with two different positions among the same `n` things are edges.
    fn graph(&mut self, repeat: &Repeat, columns: &[Slot]) -> Option<String> {
        let [from, to, ref others @ ..] = *columns else { return None };
        let counts_vertices =
            |&slot: &Slot| [from, to].iter().all(|&end| self.is_vertex(end, slot, repeat));
        let vertices = self.visible_integers().into_iter().find(counts_vertices)?;
        let found = rules::graph(&self.fields[from], &self.fields[to], vertices, repeat)?;
        let is_tree =
            found.is_connected && !found.is_directed && repeat.count == plus(vertices, -1);
        let says = |rule| self.facts.rule(rule, columns).is_some();
        let is_ordered =
            self.facts.fields[to].low.as_ref().is_some_and(|low| low.names() == [from]);
        // Different pairs of different vertices are a graph, whatever the statement calls them.
        let are_pairs_distinct = self.facts.rule(Rule::Distinct, columns) == Some(&[from, to]);
        let are_arcs =
            are_pairs_distinct && self.facts.fields[to].differs_from == Some(Expr::Name(from));
        let are_edges = are_pairs_distinct && self.facts.fields[to].low == Some(plus(from, 1));
        let is_stated = are_arcs
            || are_edges
            || [Rule::Tree, Rule::Connected, Rule::Simple].into_iter().any(says);
        let are_ends_known = self.facts.fields[to].high.is_some();
        // Only the story may say that the n - 1 pairs are a tree.
        let is_left_out =
            !is_tree && (self.facts.are_complete || are_ends_known && self.facts.unread.is_empty());
        // The number of vertices comes before that of the edges, and any pairs at all are a multigraph.
        let is_far_fetched = repeat.count.uses(&|slot| slot < vertices)
            || (found.is_multi && self.fields[from].kind != FieldKind::Ordinal);
        let lacks_evidence = is_far_fetched
            || self.counts_queries(repeat)
            || (self.fields[from].seen.is_empty() && !is_tree);
        let uses_an_end = others
            .iter()
            .flat_map(|&it| [&self.facts.fields[it].low, &self.facts.fields[it].high])
            .flatten()
            .any(|it| it.uses(&|slot| slot == from || slot == to || slot == ROUND));
        if uses_an_end || (!is_stated && (is_left_out || lacks_evidence || says(Rule::Cells))) {
            return None;
        }
        // Each rule is a fact, an assumption, or not there.
        let word = |word: &str, is_fact: bool, is_seen: bool| match (
            is_fact,
            is_seen && !self.facts.are_complete,
        ) {
            (true, _) => word.to_owned(),
            (false, true) => format!("{word}?"),
            (false, false) => String::new(),
        };
        let ordered = word(" ordered", is_ordered, found.is_ordered && !are_ends_known);
        let connected = word(" connected", says(Rule::Connected), found.is_connected);
        let directed =
            if found.is_directed || says(Rule::Directed) || (are_arcs && !says(Rule::Simple)) {
                " directed"
            } else {
                ""
            };
        let (is_sure, is_simple) =
            (says(Rule::Tree) || says(Rule::Connected), says(Rule::Simple) || says(Rule::Distinct));
        self.make_size(vertices);
        self.take_back_spare_name(from);
        let (name, label) = (self.name(vertices), self.label(others, &repeat.count));
        if is_tree {
            return Some(format!("tree({name}{label}){}{ordered}", if is_sure { "" } else { "?" }));
        }
        if let Expr::Name(edges) = repeat.count
            && found.is_connected
            && edges > vertices
            && edges != ROUND
        {
            self.ranges[edges].low = Some(plus(vertices, -1));
        }
        let simple = if found.is_multi {
            " multi"
        } else if is_simple {
            ""
        } else {
            "?"
        };
        Some(format!(
            "graph({name}, {}{label}){simple}{connected}{directed}{ordered}",
            self.expr(&repeat.count)
        ))
    }

    /// What follows the ends of an edge. It is described anew, since the ends have no names here.
    fn label(&mut self, columns: &[Slot], count: &Expr) -> String {
        let texts = Vec::from_iter(columns.iter().map(|&slot| self.field(slot, &[], Some(count))));
        match &texts[..] {
            [] => String::new(),
            [only] => format!(", {only}"),
            several => format!(", ({})", several.join(", ")),
        }
    }
}

fn closing_part(tokens: &[String]) -> String {
    let part = |token: &String| {
        if token.parse::<i128>().is_ok() { token.clone() } else { format!("\"{token}\"") }
    };
    match tokens {
        [] => "end".to_owned(),
        [only] => part(only),
        _ => format!("({})", Vec::from_iter(tokens.iter().map(part)).join(", ")),
    }
}
