//! Whether a bundle compiles to the same code as the crates that it was made from.
//!
//! Both programs are walked from `main` in step. Two functions or constants agree if their texts
//! are equal with the names taken out, and if the things that they name agree in turn.
//! `excuses` has the few things that may differ.

mod excuses;
mod ir;
mod program;
mod quoting;

use std::collections::VecDeque;
use std::hash::Hash;
use std::path::Path;

pub use excuses::{CRATE_MARK, FILE_NAME, PLACE_MARK, debug_prints};
use excuses::{
    differ_in_a_length, fails_an_assertion, is_a_place, is_type_name, lengths_of_type_names,
    pass_a_place, type_with_id,
};
pub use program::Program;
use program::Symbol;
pub use quoting::{
    BLANK_CRATE, BLANK_SOURCE, STRINGIFY, quoting_macros, with_paths_unmarked, with_quotes_blank,
};
use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use crate::core::prune::Instance;

/// A function and, if it is not the user's own, the last of theirs on the way to it.
#[derive(Debug)]
pub struct Site {
    pub function: String,
    pub own: Option<Instance>,
}

#[derive(Debug)]
pub enum Agreement {
    Whole,
    /// In all but the name of a type, which the user's code or std asks for here.
    ButForATypeName(Site),
}

#[derive(Debug)]
pub enum Difference {
    /// The first function that differs.
    In(Site),
    /// Only one of the two has this entry point.
    Root(String),
    NotUnderstood,
}

/// A symbol of each side, and how the walk came to them.
#[derive(Clone, Copy)]
struct Pair<'a> {
    cargo: Symbol<'a>,
    bundle: Symbol<'a>,
    /// The last function, which is `cargo` itself unless that is a constant.
    function: Symbol<'a>,
    own: Option<Symbol<'a>>,
    /// Who wrote `function`.
    author: Author,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    User,
    /// Such a crate asks for a type's name only to word an error, so the name may differ.
    ThirdParty,
    Std,
}

/// `author_of` tells who wrote a source file.
pub fn compare(
    cargo: &Program,
    bundle: &Program,
    author_of: &dyn Fn(&Path) -> Author,
) -> Result<Agreement, Difference> {
    let (left, right) = (cargo.roots(), bundle.roots());
    if !left.contains_key("main") {
        return Err(Difference::NotUnderstood);
    }
    let count = |roots: &std::collections::BTreeMap<_, Vec<_>>, name| roots.get(name).map(Vec::len);
    if let Some(name) =
        left.keys().chain(right.keys()).find(|&name| count(&left, name) != count(&right, name))
    {
        return Err(Difference::Root(name.clone()));
    }
    if cargo.assembly() != bundle.assembly() {
        return Err(Difference::Root("global_asm!".to_owned()));
    }
    let mut walk = Walk {
        cargo,
        bundle,
        names_a_type: None,
        pending: VecDeque::new(),
        seen: HashSet::default(),
        statics: Partners::default(),
        types: Partners::default(),
    };
    for (&cargo, &bundle) in left.values().flatten().zip(right.values().flatten()) {
        walk.pending.push_back(Pair {
            cargo,
            bundle,
            function: cargo,
            own: None,
            author: Author::Std,
        });
    }
    let mut met_the_source = false;
    while let Some(mut pair) = walk.pending.pop_front() {
        if let Some(instance) = cargo.instance(pair.cargo) {
            (pair.function, met_the_source) = (pair.cargo, true);
            pair.author = author_of(&instance.file);
            pair.own = (pair.author == Author::User).then_some(pair.cargo).or(pair.own);
        }
        if !walk.agrees(pair)? {
            return Err(Difference::In(walk.site(pair)));
        }
    }
    match walk.names_a_type {
        // Two texts in which we found nothing would agree too.
        _ if !met_the_source => Err(Difference::NotUnderstood),
        Some(pair) => Ok(Agreement::ButForATypeName(walk.site(pair))),
        None => Ok(Agreement::Whole),
    }
}

struct Walk<'a> {
    cargo: &'a Program<'a>,
    bundle: &'a Program<'a>,
    /// The first place where a type's name differs, and may be printed.
    names_a_type: Option<Pair<'a>>,
    pending: VecDeque<Pair<'a>>,
    seen: HashSet<(Symbol<'a>, Symbol<'a>)>,
    /// The mutable statics. One counter must not become two.
    statics: Partners<Symbol<'a>>,
    /// The types whose ids are taken. The ids may differ, as long as they tell the same types apart.
    types: Partners<String>,
}

/// Things of the two sides that must correspond one to one.
struct Partners<T>([HashMap<T, T>; 2]);

impl<T> Default for Partners<T> {
    fn default() -> Self {
        Partners(Default::default())
    }
}

impl<T: Clone + Eq + Hash> Partners<T> {
    /// Pairs them. Returns false if either has another partner already.
    fn join(&mut self, left: T, right: T) -> bool {
        *self.0[0].entry(left.clone()).or_insert(right.clone()) == right
            && *self.0[1].entry(right).or_insert(left.clone()) == left
    }
}

impl<'a> Walk<'a> {
    fn site(&self, pair: Pair) -> Site {
        let own = pair.own.and_then(|own| self.cargo.instance(own));
        Site { function: pair.function.path(), own }
    }

    /// Compares the two texts, and queues what they name.
    fn agrees(&mut self, pair: Pair<'a>) -> Result<bool, Difference> {
        let Pair { cargo, bundle, .. } = pair;
        let sides = [(self.cargo, cargo), (self.bundle, bundle)];
        let [Some(text), Some(_)] = sides.map(|(program, symbol)| program.text(symbol)) else {
            // It is std's or the judge's. One side may have its own copy of a generic function.
            let is_known = sides.iter().all(|&(program, symbol)| {
                program.text(symbol).is_some() || program.is_declared(symbol)
            });
            return if is_known {
                Ok(cargo.path() == bundle.path())
            } else {
                Err(Difference::NotUnderstood)
            };
        };
        if text.starts_with('@') && is_a_place(self.bundle, bundle) {
            return Ok(true);
        }
        let is_mutable = text.starts_with('@')
            && text.split('"').next().is_some_and(|start| start.contains(" global "));
        if is_mutable && !self.statics.join(cargo, bundle) {
            return Ok(false);
        }
        let [left, right] = sides.map(|(program, symbol)| program.lines(symbol));
        if left.len() != right.len() {
            return Ok(false);
        }
        let (mut name_lengths, mut unlike_lines) = (Vec::new(), Vec::new());
        for (left, right) in left.iter().zip(&right) {
            if fails_an_assertion(self.cargo, cargo, left)
                && fails_an_assertion(self.bundle, bundle, right)
            {
                continue;
            }
            if left.symbols.len() != right.symbols.len() {
                return Ok(false);
            }
            if left.shape != right.shape && !pass_a_place(self.bundle, bundle, [left, right]) {
                unlike_lines.push([left, right]);
            }
            for (&one, &other) in left.symbols.iter().zip(&right.symbols) {
                let (one, other) =
                    (self.cargo.resolve(cargo, one), self.bundle.resolve(bundle, other));
                match lengths_of_type_names([(self.cargo, one), (self.bundle, other)]) {
                    Some(lengths) => name_lengths.push(lengths),
                    None if self.follow(pair, one, other) => {}
                    None => return Ok(false),
                }
            }
        }
        if !name_lengths.is_empty() && pair.author != Author::ThirdParty {
            self.names_a_type.get_or_insert(pair);
        }
        Ok(unlike_lines.into_iter().all(|lines| differ_in_a_length(lines, &name_lengths)))
    }

    /// Queues two symbols that `caller` names, unless they are excused. Returns false if they
    /// already disagree.
    fn follow(&mut self, caller: Pair<'a>, cargo: Symbol<'a>, bundle: Symbol<'a>) -> bool {
        if cargo.may_be_about_types() {
            let exact_paths = [cargo.exact_path(), bundle.exact_path()];
            if let [Some(left), Some(right)] = exact_paths.each_ref().map(|path| type_with_id(path))
            {
                return self.types.join(left.to_owned(), right.to_owned());
            }
            let gives_a_name = [cargo, bundle].iter().all(|symbol| is_type_name(&symbol.path()));
            if gives_a_name && caller.author == Author::ThirdParty {
                return true;
            }
        }
        if self.seen.insert((cargo, bundle)) {
            self.pending.push_back(Pair { cargo, bundle, ..caller });
        }
        true
    }
}

#[cfg(test)]
mod tests;
