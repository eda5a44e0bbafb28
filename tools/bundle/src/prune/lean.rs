//! Pruning by the compiler's own list of the functions that it instantiates.
//!
//! Those functions stay. Any other goes or, where the text would not compile without it, stays
//! *hollow*, with `unreachable!()` for a body:
//!
//! ```text
//! impl Ord for Job        { fn cmp(…) { … } }                       // a heap calls it
//! impl PartialOrd for Job { fn partial_cmp(…) { unreachable!() } }  // `Ord` requires it
//! impl Display for Job    { fn fmt(…) { … } }                       // goes
//! ```
//!
//! Which impls only a bound needs is a guess, which rustc's errors correct. A wrong guess that
//! compiles is caught when the bundle is compared with the Cargo build.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use super::rules::Header;
use super::{Analysis, Condition, Live, Need, Plan};
use crate::ids::{CrateId, NodeId};
use crate::syntax::{Sources, any_run, words_in};
use crate::tree::{Item, Node, Tree};

/// What a bundle may spend on machines that no known judge is like.
const UNLIKELY_BYTES: usize = 8 << 10;

/// Traits that others of std build on, or whose mere presence changes what a type does.
const BASIC: [&str; 12] = [
    "Clone",
    "Copy",
    "Deref",
    "Drop",
    "Eq",
    "Index",
    "Iterator",
    "PartialEq",
    "PartialOrd",
    "Send",
    "Sync",
    "Unpin",
];

/// The required methods of those traits of std that also have provided ones.
const REQUIRED: [(&str, &[&str]); 15] = [
    ("BufRead", &["fill_buf", "consume"]),
    ("BuildHasher", &["build_hasher"]),
    ("Clone", &["clone"]),
    ("DoubleEndedIterator", &["next_back"]),
    ("Error", &[]),
    ("ExactSizeIterator", &[]),
    ("Extend", &["extend"]),
    ("Hash", &["hash"]),
    ("Hasher", &["finish", "write"]),
    ("Iterator", &["next"]),
    ("Ord", &["cmp"]),
    ("PartialEq", &["eq"]),
    ("PartialOrd", &["partial_cmp"]),
    ("Read", &["read"]),
    ("Write", &["write", "flush", "write_str"]),
];

/// A function that the Cargo build can run.
#[derive(Clone, Debug)]
pub struct Instance {
    pub name: String,
    pub file: PathBuf,
    pub line: usize,
    /// With its types, as in `<Grid<u8> as Index<Pos>>::index`.
    pub path: String,
}

#[derive(Clone, Default)]
pub struct Lean {
    pub(super) instantiated: HashSet<NodeId>,
    /// The types that those functions are instantiated with, as [`type_words`].
    types: HashSet<String>,
    /// Methods and impls that the compiler has asked for after all.
    pub(super) wanted_names: HashSet<String>,
    wanted_impls: HashSet<NodeId>,
    /// Whether every impl stays that the cautious rules would keep, if only hollow.
    pub keeps_impls: bool,
    /// Whether third-party code goes that is for machines unlike this one and the known judges.
    pub(super) drops_unlikely: bool,
}

impl Lean {
    pub fn new(analysis: &Analysis, sources: &Sources, instances: &[Instance]) -> Lean {
        let files = HashSet::from_iter(
            sources.paths().filter_map(|path| Some((path.parent()?.file_name(), path.file_name()))),
        );
        let is_ours = |instance: &&Instance| {
            let (folder, file) = (
                instance.file.parent().and_then(|folder| folder.file_name()),
                instance.file.file_name(),
            );
            files.contains(&(folder, file)) && !instance.file.starts_with("/rustc")
        };
        let types = instances
            .iter()
            .filter(is_ours)
            .flat_map(|instance| type_words(&instance.path))
            .collect();
        let mut lean = Lean { types, ..Lean::default() };
        let mut written_at: HashMap<(&str, usize), Vec<(NodeId, &Path)>> = HashMap::default();
        for id in analysis.tree.ids() {
            let node = &analysis.tree[id];
            for token in node.function_name_at().iter().flat_map(|&end| &node.code()[..=end]) {
                let nodes =
                    written_at.entry((node.name(), sources.line(token.origin))).or_default();
                nodes.push((id, sources.path(token.origin.file)));
                nodes.dedup();
            }
        }
        for instance in instances.iter().filter(is_ours) {
            let nodes = written_at.get(&(&instance.name, instance.line)).into_iter().flatten();
            // The compiler may spell a path otherwise than we do, so the closest file counts.
            let likeness = |file: &Path| {
                let pairs = file.components().rev().zip(instance.file.components().rev());
                pairs.take_while(|(ours, theirs)| ours == theirs).count()
            };
            let closest = nodes.clone().map(|(_, file)| likeness(file)).fold(1, usize::max);
            let nodes = nodes.filter(|(_, file)| likeness(file) == closest).map(|&(id, _)| id);
            // One line of a macro may write the function for a dozen types, which the instance's
            // path tells apart. That leaves out default arguments, so the best fit counts.
            let words = type_words(&instance.path);
            let misses = |&id: &NodeId| {
                let header =
                    analysis.tree.container(id).and_then(|owner| analysis.headers.get(&owner));
                header.map_or(0, |header| {
                    header.certain_words.iter().filter(|&word| !words.contains(word)).count()
                })
            };
            let fewest = nodes.clone().map(|id| misses(&id)).min();
            lean.instantiated.extend(nodes.filter(|id| Some(misses(id)) == fewest));
        }
        lean
    }

    /// Whether one of the items that rustc's lint calls `dead` is a trait's method that is compiled
    /// all the same, as a vtable holds it. The lint is then wrong about all that this method names,
    /// and no error need say so: a pattern whose constant is gone becomes a variable.
    pub fn has_in_a_vtable(&self, tree: &Tree, dead: &[NodeId]) -> bool {
        let compiled = HashSet::from_iter(self.instantiated.iter().map(|&id| tree[id].name()));
        dead.iter().any(|&id| {
            tree.container(id).is_some_and(|owner| matches!(tree[owner].item, Item::Trait))
                && compiled.contains(tree[id].name())
        })
    }

    /// Whether `condition` is that of another machine, on which the bundle is to work.
    fn provides_for(&self, condition: Condition) -> bool {
        condition == Condition::OtherPlatform
            || condition == Condition::Unlikely && !self.drops_unlikely
    }

    /// Whether a bound may need the impl `id`, none of whose functions runs. `is_named` tells
    /// whether a bound that stays names a trait from outside the tree.
    pub(super) fn may_need(
        &self,
        analysis: &Analysis,
        id: NodeId,
        header: &Header,
        is_named: impl Fn(&str) -> bool,
    ) -> bool {
        let tree = analysis.tree;
        let members = tree.members(id);
        let only_states_facts =
            !members.is_empty() && members.iter().all(|&member| !tree[member].is_function());
        let is_asked_for = !header.traits.is_empty()
            || BASIC.contains(&&*header.trait_name)
            || is_named(&header.trait_name) && header.is_for_own_values;
        let suits_the_program = header.outside_words.iter().all(|word| self.types.contains(word));
        self.keeps_impls
            || self.wanted_impls.contains(&id)
            || (only_states_facts || is_asked_for) && suits_the_program
    }

    /// Whether an impl of the outside trait `owner` is incomplete without `member`.
    pub(super) fn requires(&self, owner: &str, member: &Node) -> bool {
        let known = REQUIRED.iter().find(|(name, _)| *name == owner);
        known.is_none_or(|(_, required)| required.contains(&member.name()))
            || self.wanted_names.contains(member.name())
    }

    /// Brings back what the compiler's errors speak of: the `names` that they point at, and the
    /// impls that fit all the `texts` of one. Returns whether there was anything to bring.
    pub fn restore(
        &mut self,
        analysis: &Analysis,
        live: &Live,
        names: &HashSet<&str>,
        texts: &[String],
    ) -> bool {
        let before = (self.wanted_names.len(), self.wanted_impls.len(), self.keeps_impls);
        let is_missing = |&&(id, _): &&(NodeId, NodeId)| {
            !live.has(id) && names.contains(analysis.tree[id].name())
        };
        self.wanted_names.extend(
            analysis
                .members
                .iter()
                .filter(is_missing)
                .map(|&(id, _)| analysis.tree[id].name().to_owned()),
        );
        let has_missing_member = |id: NodeId, words: &HashSet<String>| {
            let mut members =
                analysis.tree[id].children.iter().map(|&member| analysis.tree[member].name());
            members.any(|name| names.contains(name) && words.contains(name))
        };
        for text in texts {
            let words = type_words(text);
            let could_apply = |subjects: &[Vec<NodeId>]| {
                subjects.iter().all(|set| set.iter().any(|&id| live.has(id)))
            };
            let missing = analysis.effects.iter().filter(|&&(id, ref header)| {
                !live.has(id)
                    && (words.contains(&header.trait_name) || has_missing_member(id, &words))
                    && could_apply(&header.subjects)
            });
            let fitting = missing.clone().filter(|(_, header)| {
                header
                    .certain_words
                    .iter()
                    .chain(&header.outside_words)
                    .all(|word| words.contains(word))
            });
            match Vec::from_iter(fitting.map(|&(id, _)| id)) {
                none if none.is_empty() => self.wanted_impls.extend(
                    missing
                        .filter(|(_, header)| words.contains(&header.trait_name))
                        .map(|&(id, _)| id),
                ),
                some => self.wanted_impls.extend(some),
            }
        }
        self.keeps_impls |= before == (self.wanted_names.len(), self.wanted_impls.len(), false);
        before != (self.wanted_names.len(), self.wanted_impls.len(), self.keeps_impls)
    }
}

/// The names in a type or a path, and for each tuple its length: `Vec<(u8, u8)>` gives `Vec`, `u8`
/// and `(2)`.
pub(super) fn type_words(text: &str) -> HashSet<String> {
    let mut words = HashSet::from_iter(words_in(text).map(str::to_owned));
    let mut commas = Vec::new();
    for symbol in text.replace("->", "").replace(",)", ")").chars() {
        match symbol {
            '(' | '<' | '[' => commas.push(0),
            ',' => commas.last_mut().into_iter().for_each(|count| *count += 1),
            ')' => words.extend(commas.pop().map(|count| format!("({})", count + 1))),
            '>' | ']' => _ = commas.pop(),
            _ => {}
        }
    }
    words
}

impl Analysis<'_> {
    /// Adds `lean` to `plan`. Code for unlikely machines stays, as long as it is cheap.
    pub fn made_lean(&self, plan: Plan, lean: Lean) -> Plan {
        let [broad, narrow] = [false, true].map(|drops_unlikely| Plan {
            lean: Some(Lean { drops_unlikely, ..lean.clone() }),
            ..plan.clone()
        });
        let live = self.live(&narrow);
        let is_worth_it =
            || self.size(&narrow, &live) + UNLIKELY_BYTES < self.size(&broad, &self.live(&broad));
        if live.has_dropped_unlikely && is_worth_it() { narrow } else { broad }
    }

    /// Whether nothing is lost with the body of `id`, as long as it never runs.
    pub(super) fn may_be_hollow(&self, id: NodeId, plan: &Plan) -> bool {
        let node = &self.tree[id];
        let Some(name) = node.function_name_at() else { return false };
        let (code, is_off) = (node.code(), |lean: &Lean| !lean.instantiated.contains(&id));
        // The body of a `const fn` may run while compiling, and `-> impl Trait` takes its type from it.
        let mut result = code[name..code.len() - 1].iter().skip_while(|token| !token.is("->"));
        plan.lean.as_ref().is_some_and(is_off)
            && node.krate != CrateId::SOLUTION
            && node.has_body()
            && !code[..name].iter().any(|token| token.is_any(&["const", "async"]))
            && !result
                .any(|token| any_run(std::slice::from_ref(token), &mut |run| run[0].is("impl")))
            && !self.takes_effect.contains(&id)
            && !self.tree.ancestors(id).any(|above| plan.as_calls.contains(&above))
    }

    /// Whether `id` is a `const NAME: bool` that differs between machines. rustc does not
    /// instantiate the branch that such a constant turns off.
    fn is_platform_switch(&self, id: NodeId, lean: &Lean, depth: usize) -> bool {
        let node = &self.tree[id];
        matches!(node.item, Item::Value | Item::Member)
            && node.code().windows(2).any(|pair| pair[0].is(":") && pair[1].is("bool"))
            && (lean.provides_for(self.conditions[id.0])
                || self.depends_on_platform(id, lean, depth))
    }

    /// Whether the code of `id` takes another way on another machine. Constants are followed
    /// `depth` deep.
    pub(super) fn depends_on_platform(&self, id: NodeId, lean: &Lean, depth: usize) -> bool {
        self.uses(id).iter().any(|usage| match &usage.need {
            &Need::Branch(condition) => lean.provides_for(condition.max(usage.condition)),
            Need::Path(found) => found
                .nodes
                .iter()
                .any(|&other| depth > 0 && self.is_platform_switch(other, lean, depth - 1)),
            _ => false,
        })
    }
}
