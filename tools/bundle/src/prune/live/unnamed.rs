//! Marking what is used though no path names it: impls, methods, and the imports of traits.

use super::{Level, Marker};
use crate::ids::NodeId;
use crate::prune::rules::Header;
use crate::tree::Item;

impl Marker<'_> {
    /// Marks all that the code which is live so far can use unnamed.
    pub(super) fn mark_unnamed(&mut self) {
        self.mark_impls();
        self.mark_members();
        self.mark_inherited_defaults();
        self.mark_traits_in_scope();
    }

    /// A trait's impl is used without being named, once its trait and its types are.
    fn mark_impls(&mut self) {
        for (id, header) in &self.analysis.effects {
            let level = self.level_of_subjects(&header.subjects);
            self.mark(
                *id,
                if self.is_idle(*id, level) { self.level_of_idle_impl(*id, header) } else { level },
            );
        }
    }

    fn level_of_idle_impl(&self, id: NodeId, header: &Header) -> Level {
        let analysis = self.analysis;
        let Some(lean) = self.plan.lean.as_ref().filter(|_| !header.trait_name.is_empty()) else {
            return Level::Used;
        };
        let is_pinned = |name: &String| self.bounds.get(name.as_str()) == Some(&Level::Pinned);
        let mut declared = header.traits.iter().flat_map(|&owner| &analysis.tree[owner].children);
        if is_pinned(&header.trait_name)
            || !header.traits.is_empty() && header.certain_words.iter().any(is_pinned)
        {
            Level::Pinned
        } else if lean.may_need(analysis, id, header, |name| self.bounds.contains_key(name))
            || declared.any(|&member| {
                analysis.tree[member].is_function() && self.level(member) == Level::Pinned
            })
        {
            Level::Used
        } else {
            Level::Dead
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
                    let owner = header.map_or("", |header| &header.trait_name);
                    let is_required =
                        self.plan.lean.as_ref().is_none_or(|lean| lean.requires(owner, &tree[id]));
                    if is_required || !self.is_idle(id, self.level(container)) {
                        self.mark(id, self.level(container));
                    }
                }
                (Item::Impl { of_trait: true, .. }, _) => {
                    let declared = analysis
                        .declarations(id, container)
                        .map(|declaration| self.level(declaration))
                        .max();
                    if let Some(level) = declared.filter(|&level| level > Level::Dead) {
                        let level = level.max(self.level(container));
                        let has_default = analysis
                            .declarations(id, container)
                            .all(|declaration| tree[declaration].has_body());
                        if !(has_default && self.is_idle(id, level)) {
                            self.mark(id, level);
                        }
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
                    let level = level.map_or(Level::Dead, |level| {
                        if self.plan.lean.is_some() {
                            self.lean_level(id, container, level, of_type)
                        } else {
                            level.max(of_type)
                        }
                    });
                    if self.is_wanted(id) || !self.is_idle(id, level) {
                        self.mark_if_used(id, level);
                    }
                }
            }
        }
    }

    /// Whether a mention is enough to keep the member, though it is not instantiated.
    fn is_wanted(&self, id: NodeId) -> bool {
        let (node, lean) = (&self.analysis.tree[id], self.plan.lean.as_ref());
        !node.is_function()
            || self.blind_mentions.contains(node.name())
            || lean.is_some_and(|lean| lean.wanted_names.contains(node.name()))
    }

    /// The level of a member that is `mentioned`, in a lean plan. Pinned code gets its values from
    /// what it names, so a call there means a type that is pinned too, or a trait that it can see.
    fn lean_level(&self, id: NodeId, container: NodeId, mentioned: Level, of_type: Level) -> Level {
        let (analysis, name) = (self.analysis, self.analysis.tree[id].name());
        let is_within_reach = match analysis.headers.get(&container) {
            Some(header)
                if header
                    .subjects
                    .iter()
                    .flatten()
                    .any(|&id| self.is_unseen(id) || self.stand_ins.contains(&id)) =>
            {
                return Level::Pinned;
            }
            Some(header) => of_type == Level::Pinned || header.subjects.is_empty(),
            None => {
                let mut pinning =
                    self.mentions[name].iter().filter(|&(_, &level)| level == Level::Pinned);
                let sees_it = |module| {
                    analysis
                        .in_scope(module)
                        .iter()
                        .any(|entry| entry.known_trait == Some(container))
                };
                self.level(container) == Level::Pinned
                    || pinning.any(|(&module, _)| sees_it(module))
            }
        };
        if is_within_reach || self.open_pins.contains(name) { mentioned } else { Level::Used }
    }

    /// Another machine's type may run a default method that every type here overrides.
    fn mark_inherited_defaults(&mut self) {
        let (analysis, tree) = (self.analysis, self.analysis.tree);
        for (&id, header) in &analysis.headers {
            if self.level(id) == Level::Pinned {
                let overrides =
                    |name| tree.members(id).into_iter().any(|member| tree[member].name() == name);
                for member in header.traits.iter().flat_map(|&owner| tree.members(owner)) {
                    if self.live.hollow.contains(&member) && !overrides(tree[member].name()) {
                        self.mark(member, Level::Pinned);
                    }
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
                            let is_gone = self.is_idle(member, level)
                                && !self.live.has(member)
                                && !self.is_wanted(member);
                            (!is_gone && !self.is_ruled_out(member, level)).then_some(level)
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
