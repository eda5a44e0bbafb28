//! Marking everything that can be reached from the solution.

use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use super::uses::{Finding, Findings, Need, Rewrite};
use super::{Analysis, Plan};
use crate::graph::Role;
use crate::ids::{CrateId, NodeId};
use crate::names::Found;
use crate::tree::Item;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Dead,
    Used,
    /// Stays even if rustc calls it unused. It is reached from code that rustc does not look at
    /// here, such as a `#[cfg(windows)]` function on Linux, so rustc cannot know that it is needed.
    Pinned,
}

pub struct Live {
    levels: Vec<Level>,
    pub arms: HashSet<(NodeId, usize)>,
    pub findings: Findings,
}

impl Live {
    pub fn has(&self, id: NodeId) -> bool {
        self.levels[id.0] != Level::Dead
    }
}

impl Analysis<'_> {
    pub fn live(&self, plan: &Plan) -> Live {
        let live = Live {
            levels: vec![Level::Dead; self.tree.nodes.len()],
            arms: HashSet::default(),
            findings: Findings::default(),
        };
        let mut marker = Marker {
            analysis: self,
            plan,
            live,
            pending: Vec::new(),
            mentions: HashMap::default(),
            modules: HashMap::default(),
            defined: HashSet::default(),
        };
        if plan.keep_everything {
            for id in self
                .tree
                .ids()
                .filter(|&id| self.graph[self.tree[id].krate].role != Role::ProcMacro)
            {
                marker.mark(id, Level::Pinned);
                marker.live.arms.extend(
                    self.tree[id]
                        .rules()
                        .into_iter()
                        .flat_map(|rules| 0..rules.arms.len())
                        .map(|arm| (id, arm)),
                );
            }
        }
        self.roots.iter().for_each(|&root| marker.mark(root, Level::Used));
        while !marker.pending.is_empty() {
            while let Some(id) = marker.pending.pop() {
                marker.visit(id);
            }
            marker.mark_impls();
            marker.mark_members();
            marker.mark_traits_in_scope();
        }
        marker.live
    }
}

struct Marker<'a> {
    analysis: &'a Analysis<'a>,
    plan: &'a Plan,
    live: Live,
    pending: Vec<NodeId>,
    /// Names of methods and associated constants, with the modules that mention them.
    mentions: HashMap<&'a str, HashMap<NodeId, Level>>,
    /// The modules that have live code.
    modules: HashMap<NodeId, Level>,
    /// Names that impls inside functions define.
    defined: HashSet<&'a str>,
}

impl<'a> Marker<'a> {
    fn level(&self, id: NodeId) -> Level {
        self.live.levels[id.0]
    }

    fn mark(&mut self, id: NodeId, level: Level) {
        let level = if level > Level::Dead && self.analysis.tree[id].conditional {
            Level::Pinned
        } else {
            level
        };
        if level > self.level(id) {
            self.live.levels[id.0] = level;
            self.pending.push(id);
        }
    }

    fn is_ruled_out(&self, id: NodeId, level: Level) -> bool {
        level != Level::Pinned
            && self.plan.unused.contains(&id)
            && !self.analysis.tree[id].conditional
    }

    fn mark_if_used(&mut self, id: NodeId, level: Level) {
        if !self.is_ruled_out(id, level) {
            self.mark(id, level);
        }
    }

    fn mark_found(&mut self, found: &Found, level: Level) {
        let tree = self.analysis.tree;
        let under_cfg = found.via.iter().any(|&id| tree[id].conditional);
        let level = if under_cfg { Level::Pinned } else { level };
        found.nodes.iter().for_each(|&id| self.mark(id, level));
        // One import can bring in several things of one name, and the path means only one:
        //
        //     use lib::input;               // a macro, and also a large module
        //     #[cfg(windows)] input!(n);    // needs the import and the macro
        //
        // Pinning the import would pin the module too, so the import is merely used.
        found.via.iter().for_each(|&id| self.mark(id, Level::Used));
    }

    fn visit(&mut self, id: NodeId) {
        let (analysis, level) = (self.analysis, self.level(id));
        let node = &analysis.tree[id];
        node.parent.into_iter().for_each(|parent| self.mark(parent, Level::Used));
        match node.item {
            Item::Call(_) if !self.plan.as_calls.contains(&id) => return,
            Item::Call(_) => {
                let forced =
                    if node.krate == CrateId::SOLUTION { Level::Used } else { Level::Pinned };
                analysis
                    .tree
                    .subtree(id)
                    .into_iter()
                    .skip(1)
                    .for_each(|part| self.mark(part, forced));
            }
            Item::Trait | Item::Impl { .. } | Item::ExternBlock => {
                let always = |&part: &NodeId| {
                    matches!(analysis.tree[part].item, Item::AssociatedType | Item::Opaque)
                };
                analysis
                    .tree
                    .members(id)
                    .into_iter()
                    .filter(always)
                    .for_each(|part| self.mark(part, level));
            }
            Item::Member => {
                let container =
                    analysis.tree.container(id).expect("a member is in a trait or an impl");
                analysis
                    .declarations(id, container)
                    .for_each(|declaration| self.mark(declaration, Level::Used));
            }
            _ => {}
        }
        for usage in analysis.uses(id) {
            let level = if usage.conditional { Level::Pinned } else { level };
            if !matches!(node.item, Item::Module | Item::Import(_)) {
                raise(self.modules.entry(node.module).or_insert(level), level);
            }
            self.satisfy(&usage.need, id, level);
        }
    }

    fn satisfy(&mut self, need: &'a Need, from: NodeId, level: Level) {
        let (analysis, tree) = (self.analysis, self.analysis.tree);
        match need {
            Need::Path(found)
                if !found.nodes.is_empty()
                    && found.nodes.iter().all(|&id| self.is_ruled_out(id, level)) => {}
            Need::Path(found) | Need::Imported(found) => self.mark_found(found, level),
            Need::Member(name) => self.mention(name, tree[from].module, level),
            Need::TraitMember(name) => {
                self.defined.insert(name);
            }
            Need::AnyNamed(name) => {
                self.mention(name, tree[from].module, level);
                let visible = &analysis.visible[tree[from].krate.0];
                let modules = tree.ids().filter(|&id| {
                    matches!(tree[id].item, Item::Module) && visible.contains(&tree[id].krate)
                });
                for module in modules {
                    analysis
                        .names
                        .bindings(module, name)
                        .iter()
                        .for_each(|&id| self.mark(id, level));
                }
            }
            &Need::TraitsOf(module) => {
                for entry in analysis.in_scope(module) {
                    entry
                        .via
                        .iter()
                        .chain(&entry.known_trait)
                        .for_each(|&id| self.mark(id, Level::Used));
                }
            }
            &Need::Arm(definition, arm) => {
                self.live.arms.insert((definition, arm));
            }
            Need::Note(finding) => {
                if let Finding::Rewrite(
                    Rewrite::Crate { target, .. } | Rewrite::Absolute { target, .. },
                ) = finding
                {
                    self.mark_found(&target.found(tree), Level::Used);
                }
                self.live.findings.add(finding.clone());
            }
            Need::TooMuch { .. } => {}
        }
    }

    fn mention(&mut self, name: &'a str, module: NodeId, level: Level) {
        raise(self.mentions.entry(name).or_default().entry(module).or_insert(level), level);
    }

    /// A trait's impl is used without being named, once its trait and its types are.
    fn mark_impls(&mut self) {
        for (id, subjects) in &self.analysis.effects {
            self.mark(*id, self.level_of_subjects(subjects));
        }
    }

    fn level_of_subjects(&self, subjects: &[Vec<NodeId>]) -> Level {
        let levels = || {
            subjects
                .iter()
                .map(|set| set.iter().map(|&id| self.level(id)).max().unwrap_or(Level::Dead))
        };
        if levels().any(|level| level == Level::Dead) {
            Level::Dead
        } else {
            levels().max().unwrap_or(Level::Used)
        }
    }

    fn mark_members(&mut self) {
        let (analysis, tree) = (self.analysis, self.analysis.tree);
        for &(id, container) in &analysis.members {
            let (name, header) = (tree[id].name(), analysis.headers.get(&container));
            if self.level(id) == Level::Pinned {
                continue;
            }
            match (&tree[container].item, header) {
                (Item::Impl { of_trait: true, .. }, _) if !self.live.has(container) => {}
                // Code outside the tree may call any member of its trait, overrides included.
                (Item::Impl { of_trait: true, .. }, _)
                    if analysis.declarations(id, container).next().is_none() =>
                {
                    self.mark(id, self.level(container));
                }
                (Item::Impl { of_trait: true, .. }, _) => {
                    let declared = analysis
                        .declarations(id, container)
                        .map(|declaration| self.level(declaration))
                        .max();
                    if let Some(level) = declared.filter(|&level| level > Level::Dead) {
                        self.mark(id, level.max(self.level(container)));
                    }
                }
                (_, Some(header)) if self.level_of_subjects(&header.subjects) == Level::Dead => {}
                (_, None) if !self.live.has(container) => {}
                (_, None) if self.defined.contains(name) && !self.live.has(id) => {
                    self.mark(id, Level::Used)
                }
                _ => {
                    let sees_it = |module: NodeId| {
                        analysis.visible[tree[module].krate.0].contains(&tree[id].krate)
                    };
                    let mentions = self.mentions.get(name).into_iter().flatten();
                    let level = mentions
                        .filter(|&(&module, _)| sees_it(module))
                        .map(|(_, &level)| level)
                        .max();
                    // On another machine, the same call may mean a type that only a `cfg` brings in.
                    let of_type = header
                        .map_or(Level::Used, |header| self.level_of_subjects(&header.subjects));
                    self.mark_if_used(id, level.map_or(Level::Dead, |level| level.max(of_type)));
                }
            }
        }
    }

    /// An import of a trait is used by calling a method, which does not name it.
    fn mark_traits_in_scope(&mut self) {
        let analysis = self.analysis;
        for (module, level) in self.modules.clone() {
            for entry in analysis.in_scope(module) {
                let level = match entry.known_trait {
                    None => level,
                    Some(id) => {
                        let mentioned = |member: NodeId| {
                            let level =
                                *self.mentions.get(analysis.tree[member].name())?.get(&module)?;
                            (!self.is_ruled_out(member, level)).then_some(level)
                        };
                        analysis
                            .tree
                            .members(id)
                            .into_iter()
                            .filter_map(mentioned)
                            .max()
                            .unwrap_or(Level::Dead)
                    }
                };
                if level > Level::Dead && !entry.via.iter().any(|&id| self.is_ruled_out(id, level))
                {
                    entry
                        .via
                        .iter()
                        .chain(&entry.known_trait)
                        .for_each(|&id| self.mark(id, Level::Used));
                }
            }
        }
    }
}

fn raise(level: &mut Level, to: Level) {
    *level = to.max(*level);
}
