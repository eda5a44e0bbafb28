//! Marking everything that can be reached from the solution.

mod named;
mod unnamed;

use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use super::uses::Findings;
use super::{Analysis, Condition, Plan};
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
    /// The functions that stay without their bodies.
    pub hollow: HashSet<NodeId>,
    /// Whether something was left out that an unlikely machine would need.
    pub has_dropped_unlikely: bool,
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
            hollow: HashSet::default(),
            has_dropped_unlikely: false,
        };
        let mut marker = Marker {
            analysis: self,
            plan,
            live,
            pending: Vec::new(),
            mentions: HashMap::default(),
            modules: HashMap::default(),
            defined: HashSet::default(),
            blind_mentions: HashSet::default(),
            bounds: HashMap::default(),
            stand_ins: HashSet::default(),
            open_pins: HashSet::default(),
            named_anywhere: HashSet::default(),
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
        let instantiated = plan.lean.iter().flat_map(|lean| &lean.instantiated);
        instantiated.for_each(|&id| marker.mark(id, Level::Used));
        while !marker.pending.is_empty() {
            while let Some(id) = marker.pending.pop() {
                marker.visit(id);
            }
            marker.mark_unnamed();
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
    /// Types that take another's place on another machine, so that any call may be theirs there.
    stand_ins: HashSet<NodeId>,
    /// Methods that a pinned statement calls, in a function that is not pinned. Its variables may be
    /// of any type.
    open_pins: HashSet<&'a str>,
    /// The needs of kind `AnyNamed` that are met already: by name, crate, and whether pinned.
    named_anywhere: HashSet<(&'a str, CrateId, bool)>,
    /// Names that impls inside functions define.
    defined: HashSet<&'a str>,
    /// Names mentioned by code that stays but is not instantiated, so that only names can tell
    /// what it needs.
    blind_mentions: HashSet<&'a str>,
    /// The outside traits that bounds name, and the types that another machine's aliases stand for.
    bounds: HashMap<&'a str, Level>,
}

impl<'a> Marker<'a> {
    fn level(&self, id: NodeId) -> Level {
        self.live.levels[id.0]
    }

    /// Whether rustc's word on what is unused or never instantiated does not cover `id`.
    fn is_unseen(&self, id: NodeId) -> bool {
        self.is_unseen_under(self.analysis.conditions[id.0])
    }

    fn is_unseen_under(&self, condition: Condition) -> bool {
        condition > if self.plan.lean.is_some() { Condition::HoldsHere } else { Condition::Always }
    }

    /// Whether a lean plan leaves `id` out, though names alone would keep it at `level`.
    fn is_idle(&self, id: NodeId, level: Level) -> bool {
        self.plan.lean.is_some() && level == Level::Used && !self.is_unseen(id)
    }

    /// Whether code under `condition` is to be left out, which is then noted.
    fn drops(&mut self, condition: Condition) -> bool {
        let drops = condition == Condition::Unlikely
            && self.plan.lean.as_ref().is_some_and(|lean| lean.drops_unlikely);
        self.live.has_dropped_unlikely |= drops;
        drops
    }

    fn mark(&mut self, id: NodeId, level: Level) {
        if level == Level::Dead || self.drops(self.analysis.conditions[id.0]) {
            return;
        }
        let level = if self.is_unseen(id) { Level::Pinned } else { level };
        if level > self.level(id) {
            self.live.levels[id.0] = level;
            self.pending.push(id);
        }
    }

    fn is_ruled_out(&self, id: NodeId, level: Level) -> bool {
        level != Level::Pinned && self.plan.unused.contains(&id) && !self.is_unseen(id)
    }

    fn mark_if_used(&mut self, id: NodeId, level: Level) {
        if !self.is_ruled_out(id, level) {
            self.mark(id, level);
        }
    }

    fn mark_found(&mut self, found: &Found, level: Level) {
        let Analysis { tree, conditions, .. } = self.analysis;
        // What is in an unseen module is pinned anyway. An unseen import can lead to anything.
        let counts =
            |id: NodeId| self.plan.lean.is_none() || !matches!(tree[id].item, Item::Module);
        let via = Vec::from_iter(found.via.iter().copied().filter(|&id| counts(id)));
        let under_cfg = via.iter().any(|&id| !self.drops(conditions[id.0]) && self.is_unseen(id));
        let level = if under_cfg { Level::Pinned } else { level };
        self.stand_ins.extend(found.nodes.iter().filter(|_| under_cfg));
        found.nodes.iter().for_each(|&id| self.mark(id, level));
        // One import can bring in several things of one name, and the path means only one:
        //
        //     use lib::input;               // a macro, and also a large module
        //     #[cfg(windows)] input!(n);    // needs the import and the macro
        //
        // Pinning the import would pin the module too, so the import is merely used.
        found.via.iter().for_each(|&id| self.mark(id, Level::Used));
    }
}

fn raise(level: &mut Level, to: Level) {
    *level = to.max(*level);
}
