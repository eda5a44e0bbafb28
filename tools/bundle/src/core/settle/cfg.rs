//! Evaluating `cfg` predicates as far as the Cargo build decides them.

use std::collections::{BTreeMap, BTreeSet};

use crate::core::macros::flatten_all;
use crate::core::syntax::attribute::comma_separated;
use crate::core::syntax::{Kind, Origin, Token, Tokens, quote};

/// Options that depend on the judge's machine and flags, besides all that begin with `target_`.
const LEFT_TO_THE_JUDGE: [&str; 6] =
    ["unix", "windows", "debug_assertions", "overflow_checks", "panic", "ONLINE_JUDGE"];

/// The values that these options have on any machine that a judge or a contestant uses.
const PLAUSIBLE: [(&str, &[&str]); 7] = [
    ("target_arch", &["x86", "x86_64", "aarch64", std::env::consts::ARCH]),
    ("target_os", &["linux", "windows", "macos", std::env::consts::OS]),
    ("target_family", &["unix", "windows"]),
    ("target_env", &["", "gnu", "msvc", "musl"]),
    ("target_vendor", &["unknown", "pc", "apple", "alpine", "conda"]),
    ("target_pointer_width", &["32", "64"]),
    ("target_abi", &["", "llvm"]),
];

pub enum Truth {
    Known(bool),
    /// What is left of the predicate.
    Open(Tokens),
}

impl Truth {
    /// As a predicate that every compiler reads the same way.
    pub fn tokens(self, origin: Origin) -> Tokens {
        match self {
            Truth::Known(value) => quote(if value { "all()" } else { "any()" }, origin),
            Truth::Open(tokens) => tokens,
        }
    }
}

pub struct Cfgs<'a> {
    /// As `name` or `name="value"`.
    pub set: &'a BTreeSet<String>,
    pub set_by_judge: &'a BTreeSet<String>,
    /// The options that only some systems have, each with a predicate for those systems.
    pub set_by_system: &'a BTreeMap<String, String>,
    /// Third-party crates support dozens of platforms, which would multiply the bundle.
    pub drops_exotic_targets: bool,
}

impl Cfgs<'_> {
    pub fn evaluate(&self, predicate: &[Token]) -> Truth {
        let mut predicate = flatten_all(predicate);
        predicate.pop_if(|last| last.is(","));
        let truth = match predicate.as_slice() {
            [operator, group] if operator.is_any(&["all", "any", "not"]) => {
                self.combine(operator, group)
            }
            [value] if value.is_any(&["true", "false"]) => Some(Truth::Known(value.is("true"))),
            [name] if name.kind == Kind::Ident => self.option(name, name.name().to_owned()),
            [name, _, value] if self.is_exotic(name, value) => Some(Truth::Known(false)),
            [name, equals, value] if equals.is("=") => value
                .string()
                .and_then(|value| self.option(name, format!("{}={value:?}", name.name()))),
            _ => None,
        };
        truth.unwrap_or(Truth::Open(predicate))
    }

    fn is_exotic(&self, name: &Token, value: &Token) -> bool {
        let plausible =
            PLAUSIBLE.iter().find(|(option, _)| self.drops_exotic_targets && name.is(option));
        plausible
            .zip(value.string())
            .is_some_and(|((_, values), value)| !values.contains(&value.as_str()))
    }

    fn option(&self, name: &Token, option: String) -> Option<Truth> {
        if let Some(predicate) = self.set_by_system.get(&option) {
            return Some(Truth::Open(quote(predicate, name.origin)));
        }
        let is_theirs = name.is_any(&LEFT_TO_THE_JUDGE)
            || name.name().starts_with("target_")
            || self.set_by_judge.contains(&option);
        (!is_theirs).then(|| Truth::Known(self.set.contains(&option)))
    }

    fn combine(&self, operator: &Token, group: &Token) -> Option<Truth> {
        let decisive = operator.is("any");
        let mut open = Tokens::new();
        let mut count = 0;
        for operand in comma_separated(&group.inner) {
            match self.evaluate(operand) {
                Truth::Known(value) if operator.is("not") => return Some(Truth::Known(!value)),
                Truth::Known(value) if value == decisive => return Some(Truth::Known(value)),
                Truth::Known(_) => {}
                Truth::Open(mut tokens) => {
                    tokens[0].before = if count == 0 { "" } else { " " }.into();
                    open.extend((count > 0).then(|| Token::new(Kind::Punct, ",", group.origin)));
                    open.extend(tokens);
                    count += 1;
                }
            }
        }
        // A macro's repetition is no list of operands yet.
        let repeats = group.inner.iter().any(|token| token.is("$"));
        Some(match count {
            0 => Truth::Known(!decisive),
            1 if !operator.is("not") && !repeats => Truth::Open(open),
            _ if repeats => return None,
            _ => Truth::Open(vec![operator.clone(), group.with_inner(open)]),
        })
    }
}
