//! Marking what the text of one live item names.

use super::{Level, Marker, raise};
use crate::ids::{CrateId, NodeId};
use crate::prune::Condition;
use crate::prune::uses::{Finding, Need, Rewrite, Use};
use crate::tree::Item;

/// How many constants deep `const FAST: bool = WIDE;` is followed to a `cfg`.
const SWITCH_DEPTH: usize = 3;

impl<'a> Marker<'a> {
    pub(super) fn visit(&mut self, id: NodeId) {
        let (analysis, level) = (self.analysis, self.level(id));
        let node = &analysis.tree[id];
        node.parent.into_iter().for_each(|parent| self.mark(parent, Level::Used));
        if matches!(node.item, Item::Call(_)) && !self.plan.as_calls.contains(&id) {
            return;
        }
        self.mark_inseparable_parts(id, level);
        let is_hollow = level == Level::Used && analysis.may_be_hollow(id, self.plan);
        if is_hollow {
            self.live.hollow.insert(id);
        } else {
            self.live.hollow.remove(&id);
        }
        self.pin_for_other_machines(id, level, is_hollow);
        for usage in if is_hollow { analysis.signature_uses(id) } else { analysis.uses(id) } {
            self.follow(usage, id, level);
        }
    }

    /// What cannot be left out of the item `id`, or left behind by it.
    fn mark_inseparable_parts(&mut self, id: NodeId, level: Level) {
        let (analysis, node) = (self.analysis, &self.analysis.tree[id]);
        match node.item {
            Item::Call(_) => {
                let forced = if node.krate == CrateId::SOLUTION || self.plan.lean.is_some() {
                    Level::Used
                } else {
                    Level::Pinned
                };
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
    }

    /// A lean plan knows only what runs here, so it pins what `id` could run elsewhere.
    fn pin_for_other_machines(&mut self, id: NodeId, level: Level, is_hollow: bool) {
        let (analysis, node) = (self.analysis, &self.analysis.tree[id]);
        let Some(lean) = &self.plan.lean else { return };
        if !is_hollow && node.is_function() && analysis.depends_on_platform(id, lean, SWITCH_DEPTH)
        {
            // Another machine's branch may do anything with the function's variables.
            self.mark(id, Level::Pinned);
        }
        if level == Level::Pinned && matches!(node.item, Item::Member) {
            let owner = analysis.tree.container(id).and_then(|owner| analysis.headers.get(&owner));
            let types = owner
                .iter()
                .flat_map(|header| &header.subjects[usize::from(!header.traits.is_empty())..])
                .flatten();
            types.for_each(|&id| self.mark(id, Level::Pinned));
        }
        if self.is_unseen(id)
            && matches!(node.item, Item::Alias { .. })
            && !analysis.graph[node.krate].is_third_party()
        {
            self.bounds.extend(node.code().iter().map(|word| (word.name(), Level::Pinned)));
        }
    }

    /// Meets one need of the item `id`, at the level that the need's own `cfg` calls for.
    fn follow(&mut self, usage: &'a Use, id: NodeId, level: Level) {
        let (node, is_lean) = (&self.analysis.tree[id], self.plan.lean.is_some());
        if self.drops(usage.condition) && !matches!(usage.need, Need::Arm(..)) {
            return;
        }
        if let Need::Branch(condition) = usage.need {
            // The branch marks nothing, but that it is lost has to be noted.
            self.drops(condition);
        }
        let is_skipped = is_lean && usage.is_skipped;
        let is_dropped = is_skipped && usage.is_third_party && self.drops(Condition::Unlikely);
        let is_unseen = self.is_unseen_under(usage.condition) || is_skipped && !is_dropped;
        match &usage.need {
            // It is still type-checked.
            Need::Member(name) if is_dropped => _ = self.blind_mentions.insert(name),
            Need::Member(name) | Need::AnyNamed(name) if is_unseen && level == Level::Used => {
                _ = self.open_pins.insert(name)
            }
            Need::Path(found) if self.is_unseen(id) && matches!(node.item, Item::Alias { .. }) => {
                self.stand_ins.extend(&found.nodes)
            }
            _ => {}
        }
        let level = if is_unseen { Level::Pinned } else { level };
        if !matches!(node.item, Item::Module | Item::Import(_)) {
            raise(self.modules.entry(node.module).or_insert(level), level);
        }
        self.satisfy(&usage.need, id, level);
    }

    fn satisfy(&mut self, need: &'a Need, from: NodeId, level: Level) {
        let (analysis, tree) = (self.analysis, self.analysis.tree);
        match need {
            Need::Path(found)
                if !found.nodes.is_empty()
                    && found.nodes.iter().all(|&id| self.is_ruled_out(id, level)) => {}
            Need::Path(found) | Need::Imported(found) => self.mark_found(found, level),
            Need::Member(name) => self.mention(name, from, level),
            Need::OutsideConstructor => self.mention(
                "new",
                from,
                if self.plan.lean.is_some() { Level::Used } else { level },
            ),
            Need::Outside(name)
                if analysis.headers.get(&from).is_some_and(|header| header.trait_name == *name) => {
            }
            Need::Outside(name) => {
                let level = if tree[from].is_function() { level } else { Level::Used };
                raise(self.bounds.entry(name).or_insert(level), level);
            }
            Need::TraitMember(name) => {
                self.defined.insert(name);
            }
            Need::AnyNamed(name) => {
                self.mention(name, from, level);
                if self.named_anywhere.insert((name, tree[from].krate, level == Level::Pinned)) {
                    self.mark_any_named(name, from, level);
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
            Need::TooMuch { .. } | Need::Branch(_) => {}
        }
    }

    fn mark_any_named(&mut self, name: &str, from: NodeId, level: Level) {
        let (analysis, tree) = (self.analysis, self.analysis.tree);
        let visible = &analysis.visible[tree[from].krate.0];
        for &id in
            analysis.names.bindings_anywhere(name).filter(|&&id| visible.contains(&tree[id].krate))
        {
            self.mark(id, level);
        }
    }

    fn mention(&mut self, name: &'a str, from: NodeId, level: Level) {
        let module = self.analysis.tree[from].module;
        if self.plan.lean.as_ref().is_some_and(|lean| !lean.instantiated.contains(&from)) {
            self.blind_mentions.insert(name);
        }
        raise(self.mentions.entry(name).or_default().entry(module).or_insert(level), level);
    }
}
