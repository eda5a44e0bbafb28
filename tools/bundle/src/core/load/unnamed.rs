//! Leaving out the dependencies that the workspace's code never names.
//!
//! A contest template may list dozens. rustc does not link them, and reading them would be slow.

use std::collections::{BTreeSet, HashSet};

use crate::core::graph::Graph;
use crate::core::ids::CrateId;
use crate::core::syntax::any_run;
use crate::core::tree::Tree;

/// Every word that could name a dependency of the workspace's crates: those in their own code, as
/// far as it is compiled, and those in any macro that they might call. A crate that is itself never
/// named adds none.
pub fn words(tree: &Tree, graph: &Graph) -> HashSet<String> {
    let (mut words, mut reached) = (HashSet::new(), BTreeSet::new());
    let mut pending = BTreeSet::from([CrateId::SOLUTION]);
    while !pending.is_empty() {
        add_words_of(&pending, tree, graph, &mut words);
        reached.append(&mut pending);
        for krate in reached.iter().map(|&id| &graph[id]) {
            let is_kept = |name: &String| krate.is_third_party() || words.contains(name);
            let named = krate.dependencies.iter().filter(|(name, _)| is_kept(name));
            pending.extend(named.map(|(_, id)| id).filter(|id| !reached.contains(id)));
        }
    }
    words
}

fn add_words_of(
    crates: &BTreeSet<CrateId>,
    tree: &Tree,
    graph: &Graph,
    words: &mut HashSet<String>,
) {
    let nodes = tree.nodes.iter().filter(|node| crates.contains(&node.krate));
    for node in nodes.clone().filter(|node| !graph[node.krate].is_third_party()) {
        any_run(&node.tokens, &mut |run| {
            if run[0].is_name() && !words.contains(run[0].name()) {
                words.insert(run[0].name().to_owned());
            }
            false
        });
    }
    for node in nodes.filter(|node| node.rules().is_some()) {
        any_run(node.code(), &mut |run| {
            match run {
                [name, next, ..] if next.is("::") => words.insert(name.name().to_owned()),
                [before, name, ..] if before.is_any(&["use", "crate"]) => {
                    words.insert(name.name().to_owned())
                }
                _ => false,
            };
            false
        });
    }
}

impl Graph {
    /// Drops the dependencies of the workspace's crates that are not among `words`, and returns
    /// their names.
    pub fn keep_only_named(&mut self, words: &HashSet<String>) -> BTreeSet<String> {
        let mut dropped = BTreeSet::new();
        for krate in self.crates.iter_mut().filter(|krate| !krate.is_third_party()) {
            let unnamed = krate.dependencies.extract_if(.., |name, _| !words.contains(name));
            dropped.extend(unnamed.map(|(name, _)| name));
        }
        self.drop_unreachable();
        dropped
    }
}
