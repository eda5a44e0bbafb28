//! Which packages a binary is built from, with which features, here and on the judge's systems.
//!
//! They come from `cargo tree`. `cargo metadata` cannot tell: it merges the features of all
//! members, tests and build scripts.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use super::packages::Label;
use super::workspace::output_of;
use super::{Binary, Workspace};
use crate::core::graph::Systems;
use crate::core::machines::System;

pub struct Tree {
    pub root: Label,
    pub nodes: BTreeMap<Label, Node>,
}

/// A package in one build.
#[derive(Clone, Default)]
pub struct Node {
    pub features: BTreeSet<String>,
    pub children: BTreeSet<Label>,
    /// If not, only procedural macros use it.
    pub is_in_program: bool,
    pub systems: Systems,
}

impl Tree {
    pub fn ask(
        workspace: &Workspace,
        binary: Binary,
        features: &[String],
        target: &str,
    ) -> Result<Tree> {
        let mut tree = workspace.cargo();
        tree.args(["tree", "--prefix=depth", "--format= {f} {p}", "--color=never"]);
        tree.arg(if binary.target.is_example() { "--edges=normal,dev" } else { "--edges=normal" });
        tree.args(["--target", target, "--package", &binary.package.id.repr]);
        if target != workspace.host() {
            // The bundle may well not need what is missing, so a bad network must not hold it up.
            tree.args(["--config=net.retry=0", "--config=http.timeout=10"]);
        }
        let tree = output_of(tree.args(features))?;

        let mut nodes: BTreeMap<Label, Node> = BTreeMap::new();
        // From the root down to the current line, each with whether it is a procedural macro.
        let mut path: Vec<(Label, bool)> = Vec::new();
        for line in tree.lines().filter(|line| !line.starts_with('[')) {
            let mut words = line.trim_end_matches(" (*)").splitn(5, ' ');
            let [depth, enabled, name, version, rest] =
                [(); 5].map(|()| words.next().unwrap_or(""));
            path.truncate(
                depth
                    .parse()
                    .with_context(|| format!("unexpected line from `cargo tree`: {line}"))?,
            );
            let source = rest.trim_start_matches("(proc-macro)").trim_start();
            let source =
                source.strip_prefix('(').and_then(|source| source.strip_suffix(')')).unwrap_or("");
            let [name, version, source] =
                [name, version.trim_start_matches('v'), source].map(str::to_owned);
            let label = Label { name, version, source };
            if let Some((parent, _)) = path.last() {
                nodes.entry(parent.clone()).or_default().children.insert(label.clone());
            }
            let node = nodes.entry(label.clone()).or_default();
            // What a procedural macro depends on is built apart, for the compiler.
            if !path.iter().any(|&(_, is_macro)| is_macro) {
                node.features = enabled.split_terminator(',').map(str::to_owned).collect();
                node.is_in_program = true;
            }
            path.push((label, rest.starts_with("(proc-macro)")));
        }
        Ok(Tree { root: path.first().context("`cargo tree` printed nothing")?.0.clone(), nodes })
    }

    /// The packages of the program.
    pub fn used(&self) -> impl Iterator<Item = (&Label, &Node)> {
        self.nodes.iter().filter(|(_, node)| node.is_in_program)
    }

    fn used_node(&self, label: &Label) -> Option<&Node> {
        self.nodes.get(label).filter(|node| node.is_in_program)
    }

    /// This machine's tree with all that the `others` add, and a note of what is not everywhere.
    pub fn joined(&self, host: &str, others: &[(System, Tree)]) -> Tree {
        let mut nodes = self.nodes.clone();
        for (system, other) in others {
            for (label, theirs) in &other.nodes {
                let node = nodes.entry(label.clone()).or_default();
                node.children.extend(theirs.children.iter().cloned());
                if theirs.is_in_program && !node.is_in_program {
                    (node.is_in_program, node.systems.only_on) = (true, Some(*system));
                    node.features = theirs.features.clone();
                }
            }
        }
        for (label, node) in nodes.iter_mut().filter(|(_, node)| node.is_in_program) {
            let here = self.used_node(label);
            let theirs = others.iter().map(|(system, tree)| (*system, tree.used_node(label)));
            let is_built = theirs.clone().map(|(system, node)| (system, node.is_some()));
            node.systems.condition = predicate(host, here.is_some(), is_built);

            let builds = theirs.filter_map(|(system, node)| Some((system, node?)));
            let all_features = builds.clone().flat_map(|(_, node)| &node.features);
            for feature in all_features.chain(&node.features) {
                let is_on =
                    builds.clone().map(|(system, node)| (system, node.features.contains(feature)));
                let condition = predicate(host, node.features.contains(feature), is_on);
                node.systems
                    .features
                    .extend(condition.map(|it| (format!("feature={feature:?}"), it)));
            }
        }
        Tree { root: self.root.clone(), nodes }
    }
}

/// A `cfg` predicate that is `here` on this machine, and has the given value on each other system.
/// There is none if all agree. For something that is on here and off on Windows, it is `not(windows)`.
fn predicate(
    host: &str,
    here: bool,
    others: impl Iterator<Item = (System, bool)>,
) -> Option<String> {
    let unlike = others.filter(|&(_, there)| there != here);
    let unlike = match &Vec::from_iter(unlike.map(|(system, _)| system.told_from(host)))[..] {
        [] => return None,
        [only] => only.clone(),
        several => format!("any({})", several.join(", ")),
    };
    Some(if here { format!("not({unlike})") } else { unlike })
}

#[test]
fn a_predicate_tells_the_judges_systems_from_this_machine() {
    let on = |host, here, linux, windows| {
        predicate(host, here, [(System::Linux, linux), (System::Windows, windows)].into_iter())
    };
    assert_eq!(on("aarch64-apple-darwin", true, true, true), None);
    assert_eq!(on("aarch64-apple-darwin", true, true, false).unwrap(), "not(windows)");
    assert_eq!(
        on("aarch64-unknown-linux-gnu", false, true, true).unwrap(),
        r#"any(all(target_os = "linux", target_arch = "x86_64"), windows)"#
    );
}
