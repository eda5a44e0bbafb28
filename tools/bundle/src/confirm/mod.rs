//! Whether a bundle compiles to the same code as the crates that it was made from.
//!
//! Both programs are walked from `main` in step. Two functions or constants agree if their texts
//! are equal with the names taken out, and if the things that they name agree in turn.
//! docs/bundler.md lists the few texts that may differ.

mod ir;
mod program;

use std::collections::VecDeque;
use std::path::Path;

use ir::Line;
pub use program::Program;
use program::Symbol;
use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use crate::prune::Instance;

#[derive(Debug)]
pub enum Difference {
    /// The first function that differs and, if that is not the user's own, the last of theirs on
    /// the way to it.
    In {
        function: String,
        own: Option<Instance>,
    },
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
}

/// `is_own` tells the user's own source files.
pub fn compare(
    cargo: &Program,
    bundle: &Program,
    is_own: &dyn Fn(&Path) -> bool,
) -> Result<(), Difference> {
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
        pending: VecDeque::new(),
        seen: HashSet::default(),
        statics: Default::default(),
    };
    for (&cargo, &bundle) in left.values().flatten().zip(right.values().flatten()) {
        walk.pending.push_back(Pair { cargo, bundle, function: cargo, own: None });
    }
    let mut met_the_source = false;
    while let Some(mut pair) = walk.pending.pop_front() {
        if let Some(instance) = cargo.instance(pair.cargo) {
            (pair.function, met_the_source) = (pair.cargo, true);
            pair.own = is_own(&instance.file).then_some(pair.cargo).or(pair.own);
        }
        if !walk.agrees(pair)? {
            let own = pair.own.and_then(|own| cargo.instance(own));
            return Err(Difference::In { function: pair.function.path(), own });
        }
    }
    // Two texts in which we found nothing would agree too.
    if met_the_source { Ok(()) } else { Err(Difference::NotUnderstood) }
}

struct Walk<'a> {
    cargo: &'a Program<'a>,
    bundle: &'a Program<'a>,
    pending: VecDeque<Pair<'a>>,
    seen: HashSet<(Symbol<'a>, Symbol<'a>)>,
    /// Each side's mutable statics, with their partners. One counter must not become two.
    statics: [HashMap<Symbol<'a>, Symbol<'a>>; 2],
}

impl<'a> Walk<'a> {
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
        if sides.iter().all(|&(program, symbol)| is_a_place(program, symbol)) {
            return Ok(true);
        }
        let is_mutable = text.starts_with('@')
            && text.split('"').next().is_some_and(|start| start.contains(" global "));
        if is_mutable
            && (*self.statics[0].entry(cargo).or_insert(bundle) != bundle
                || *self.statics[1].entry(bundle).or_insert(cargo) != cargo)
        {
            return Ok(false);
        }
        let [left, right] = sides.map(|(program, symbol)| program.lines(symbol));
        if left.len() != right.len() {
            return Ok(false);
        }
        for (left, right) in left.iter().zip(&right) {
            if left.shape != right.shape || left.symbols.len() != right.symbols.len() {
                if fails_an_assertion(self.cargo, cargo, left)
                    && fails_an_assertion(self.bundle, bundle, right)
                {
                    continue;
                }
                return Ok(false);
            }
            for (&one, &other) in left.symbols.iter().zip(&right.symbols) {
                let next = (self.cargo.resolve(cargo, one), self.bundle.resolve(bundle, other));
                if !(may_differ(pair, one, next.0) && may_differ(pair, other, next.1))
                    && self.seen.insert(next)
                {
                    self.pending.push_back(Pair { cargo: next.0, bundle: next.1, ..pair });
                }
            }
        }
        Ok(true)
    }
}

/// Whether it is a constant that quotes the source: the place of a panic, the `[main.rs:4:5]` of
/// `dbg!`, or the condition of an `assert!`.
fn is_a_place(program: &Program, symbol: Symbol) -> bool {
    let Some(text) = program.text(symbol).filter(|text| text.starts_with('@')) else {
        return false;
    };
    let names_a_file = |line: &Line| {
        let file =
            line.symbols.first().and_then(|name| program.text(program.resolve(symbol, name)));
        file.is_some_and(|file| file.contains(".rs\\00\"") || file.contains(".rs\""))
    };
    let is_from_dbg = || {
        let place = text.split_once(".rs:").and_then(|(_, rest)| rest.split_once("] "));
        place.is_some_and(|(numbers, rest)| {
            numbers.split(':').all(|number| number.parse::<u32>().is_ok()) && rest.contains(" = ")
        })
    };
    text.contains("<{ ptr, [16 x i8] }>") && program.lines(symbol).iter().any(names_a_file)
        || text.contains(" c\"assertion failed: ")
        || is_from_dbg()
}

/// The call has the length of the quoted condition, which grows with the paths in it.
fn fails_an_assertion(program: &Program, from: Symbol, line: &Line) -> bool {
    let [callee, message, _] = line.symbols[..] else { return false };
    program.resolve(from, callee).path() == "core::panicking::panic"
        && is_a_place(program, program.resolve(from, message))
}

/// A type's id and name depend on its crate. Only the user's own code is taken to print a name.
fn may_differ(caller: Pair, mangled: &str, callee: Symbol) -> bool {
    const NAME: &str = "core::any::type_name";
    let is_own = || caller.own == Some(caller.function) || caller.function.path().starts_with(NAME);
    let is_id = || {
        callee.path().ends_with(" as core::error::Error>::type_id")
            || callee.path().ends_with(" as core::any::Any>::type_id")
    };
    mangled.contains("7type_id") && is_id()
        || mangled.contains("3any")
            && (callee.path().starts_with("<core::any::TypeId>::of::")
                || callee.path().starts_with(NAME) && !is_own())
}

#[cfg(test)]
mod tests;
