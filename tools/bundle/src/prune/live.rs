//! Marking everything that can be reached from the solution.

use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use super::rules::Header;
use super::uses::{Finding, Findings, Need, Rewrite};
use super::{Analysis, Condition, Plan};
use crate::graph::Role;
use crate::ids::{CrateId, NodeId};
use crate::names::Found;
use crate::tree::Item;

/// How many constants deep `const FAST: bool = WIDE;` is followed to a `cfg`.
const SWITCH_DEPTH: usize = 3;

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
            marker.mark_impls();
            marker.mark_members();
            marker.mark_inherited_defaults();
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
    /// Types that take another's place on another machine, so that any call may be theirs there.
    stand_ins: HashSet<NodeId>,
    /// Methods that a pinned statement calls, in a function that is not pinned. Its variables may be
    /// of any type.
    open_pins: HashSet<&'a str>,
    /// The [`Need::AnyNamed`] that are met already: by name, crate, and whether pinned.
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

    fn visit(&mut self, id: NodeId) {
        let (analysis, level) = (self.analysis, self.level(id));
        let node = &analysis.tree[id];
        node.parent.into_iter().for_each(|parent| self.mark(parent, Level::Used));
        match node.item {
            Item::Call(_) if !self.plan.as_calls.contains(&id) => return,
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
        let is_lean = self.plan.lean.is_some();
        let is_hollow = level == Level::Used && analysis.may_be_hollow(id, self.plan);
        if is_hollow {
            self.live.hollow.insert(id)
        } else {
            self.live.hollow.remove(&id)
        };
        if let Some(lean) = &self.plan.lean
            && !is_hollow
            && node.is_function()
            && analysis.depends_on_platform(id, lean, SWITCH_DEPTH)
        {
            // Another machine's branch may do anything with the function's variables.
            self.mark(id, Level::Pinned);
        }
        if is_lean && level == Level::Pinned && matches!(node.item, Item::Member) {
            let owner = analysis.tree.container(id).and_then(|owner| analysis.headers.get(&owner));
            let types = owner
                .iter()
                .flat_map(|header| &header.subjects[usize::from(!header.traits.is_empty())..])
                .flatten();
            types.for_each(|&id| self.mark(id, Level::Pinned));
        }
        if is_lean
            && self.is_unseen(id)
            && matches!(node.item, Item::Alias { .. })
            && !analysis.graph[node.krate].is_third_party()
        {
            self.bounds.extend(node.code().iter().map(|word| (word.name(), Level::Pinned)));
        }
        for usage in if is_hollow { analysis.signature_uses(id) } else { analysis.uses(id) } {
            if self.drops(usage.condition) && !matches!(usage.need, Need::Arm(..)) {
                continue;
            }
            if let Need::Branch(condition) = usage.need {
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
                Need::Path(found)
                    if self.is_unseen(id) && matches!(node.item, Item::Alias { .. }) =>
                {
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

fn raise(level: &mut Level, to: Level) {
    *level = to.max(*level);
}
