//! Settling what the Cargo build decides and a lone file cannot: features and other `cfg` options,
//! `env!`, and the `include!` family.

mod builtin;
mod cfg;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use syn::parse::Parse;

pub use builtin::builtin_name;
use cfg::{Cfgs, Truth};

use crate::core::graph::Graph;
use crate::core::ids::CrateId;
use crate::core::syntax::attribute::{self, Attribute, comma_separated};
use crate::core::syntax::path::Path;
use crate::core::syntax::{
    FileId, Gap, Kind, Sources, Token, Tokens, any_run, macro_call_at, macro_definition_at, parse,
};

/// What settling needs to know, whichever crate it is done for.
pub struct Environment<'a> {
    pub graph: &'a Graph,
    pub judge_cfgs: BTreeSet<String>,
    /// Macros of the program that are named like built-in ones, by crate.
    pub shadowed_builtins: HashSet<(CrateId, String)>,
    /// Macros that put their arguments into a `cfg`.
    pub cfg_forwarders: HashSet<String>,
}

impl<'a> Environment<'a> {
    pub fn new(graph: &'a Graph, judge_cfgs: BTreeSet<String>) -> Self {
        let (shadowed_builtins, cfg_forwarders) = Default::default();
        Environment { graph, judge_cfgs, shadowed_builtins, cfg_forwarders }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Code,
    /// A macro's arguments or rules, whose shape must not change.
    MacroInput,
}

pub struct Settler<'a, 's> {
    pub environment: &'a Environment<'a>,
    pub sources: &'a mut Sources<'s>,
    /// The crate that the code is compiled in, which for a macro is the one that calls it.
    pub krate: CrateId,
    /// The file that included paths are relative to, if there is just one.
    pub file: Option<FileId>,
    /// The files being included, to catch a cycle.
    pub including: Vec<PathBuf>,
}

impl Settler<'_, '_> {
    /// Settles the attributes that `item` begins with. Returns nothing if they turn it off.
    pub fn attributes(&mut self, item: &[Token]) -> Result<Option<Tokens>> {
        let (mut kept, mut gap) = (Tokens::new(), Gap::default());
        let mut pending: Vec<Tokens> =
            attribute::leading(item).map(|found| found.tokens.to_vec()).collect();
        pending.reverse();
        while let Some(tokens) = pending.pop() {
            let attribute = Attribute { tokens: &tokens };
            if matches!(attribute.content(), [only] if only.is_any(&["test", "bench"])) {
                return Ok(None);
            }
            let mut parts = comma_separated(attribute.arguments());
            let predicate = parts.next().filter(|_| attribute.is_any(&["cfg", "cfg_attr"]));
            match predicate.map(|predicate| self.cfgs().evaluate(predicate)) {
                Some(Truth::Known(false)) if attribute.is("cfg") => return Ok(None),
                Some(Truth::Known(value)) => {
                    gap.skip_attribute(attribute);
                    let unwrapped = parts.filter(|_| value).map(|part| {
                        let mut content = part.to_vec();
                        content[0].before = Default::default();
                        let mut tokens = attribute.with_content(content);
                        tokens[0].before = " ".into();
                        tokens
                    });
                    pending.extend(unwrapped.collect::<Vec<_>>().into_iter().rev());
                }
                None if attribute.is("doc") && attribute.content().len() > 3 => {
                    gap.skip_attribute(attribute)
                }
                None if attribute.is("doc") => gap.extend(&mut kept, tokens.clone()),
                _ => gap.extend(
                    &mut kept,
                    attribute.with_content(self.settle(attribute.content(), Context::MacroInput)?),
                ),
            }
        }
        gap.extend(&mut kept, attribute::split(item).1.iter().cloned());
        Ok(Some(kept))
    }

    pub fn settle(&mut self, tokens: &[Token], context: Context) -> Result<Tokens> {
        let (mut out, mut gap) = (Tokens::new(), Gap::default());
        let mut rest = tokens;
        while let Some(first) = rest.first() {
            let (settled, length) = match self.attributed(rest, context)? {
                Some((settled, length)) if settled.is_empty() => {
                    gap.skip_item(first);
                    (settled, length)
                }
                Some(found) => found,
                None => self.next(rest, out.last(), context)?,
            };
            gap.extend(&mut out, settled);
            rest = &rest[length..];
        }
        Ok(out)
    }

    /// Removes attributes that are on, and statements that are off.
    fn attributed(
        &mut self,
        tokens: &[Token],
        context: Context,
    ) -> Result<Option<(Tokens, usize)>> {
        let (attributes, rest) = attribute::split(tokens);
        let has_cfg =
            attribute::leading(attributes).any(|found| found.is_any(&["cfg", "cfg_attr"]));
        if context != Context::Code || !has_cfg || rest.is_empty() || tokens[1].is("!") {
            return Ok(None);
        }
        if let Some(mut kept) = self.attributes(&tokens[..=attributes.len()])? {
            // The token after the attributes came along only to inherit their comments.
            let heir = kept.pop().expect("it was passed in");
            let (mut settled, length) = self.next(rest, None, context)?;
            settled[0].before = heir.before;
            kept.extend(settled);
            return Ok(Some((kept, attributes.len() + length)));
        }
        let end = rest.iter().position(|token| token.is(";")).map_or(rest.len(), |at| at + 1);
        let statement = parse::prefix(&rest[..end], syn::Stmt::parse).map(|(_, length)| length);
        // Fields, arms and elements are not statements. They stay, under a `cfg` that is never on.
        let stands_alone =
            |&length: &usize| rest.get(length).is_none_or(|next| !next.is_any(&[",", "=>"]));
        Ok(statement.filter(stands_alone).map(|length| (Tokens::new(), attributes.len() + length)))
    }

    /// Settles the first token, or the construct that it begins. Returns how many tokens that was.
    fn next(
        &mut self,
        tokens: &[Token],
        previous: Option<&Token>,
        context: Context,
    ) -> Result<(Tokens, usize)> {
        let first = &tokens[0];
        let is_member = previous.is_some_and(|token| token.is_any(&["::", ".", "$", "fn"]));
        if !is_member
            && let Some((path, length)) = Path::at(tokens)
            && let Some((_, arguments)) = macro_call_at(&tokens[length - 1..])
            && let Some(mut value) = self.builtin(&path, arguments, context)?
        {
            value[0].before = first.before.clone();
            // The `;` after a call that makes items goes with the call.
            let has_end = tokens.get(length + 2).is_some_and(|next| next.is(";"));
            let extra = usize::from(has_end && builtin::are_items(&value));
            return Ok((value, length + 2 + extra));
        }
        if !is_member
            && context == Context::Code
            && let Some((path, length)) =
                Path::at(tokens).filter(|(path, _)| path.last().is("cfg_select"))
            && let Some((_, arms)) = macro_call_at(&tokens[length - 1..])
            && let Some(arm) = self.selected_arm(&arms.inner)
        {
            let mut arm = self.settle(&arm, context)?;
            // Statements count in the block around the call, so they get no braces of their own.
            let begins_statement = previous.is_none_or(|token| token.is_any(&[";", "{"]));
            let declares = arm.iter().any(|token| token.is_any(&[";", "fn", "struct", "impl"]));
            if !(begins_statement && declares) {
                arm = vec![Token {
                    before_close: " ".into(),
                    ..Token::group("{", arm, path.last().origin)
                }];
            }
            arm[0].before = first.before.clone();
            return Ok((arm, length + 2));
        }
        if let Some((_, rules)) = macro_definition_at(tokens) {
            let rules = rules.with_inner(self.settle(&rules.inner, Context::MacroInput)?);
            return Ok(([&tokens[..3], &[rules]].concat(), 4));
        }
        if let Some((name, arguments)) = macro_call_at(tokens) {
            let inner = match () {
                () if name.is("stringify") => arguments.inner.to_vec(),
                () if self.environment.cfg_forwarders.contains(name.name()) => {
                    self.settle(&self.bare_features(&arguments.inner), Context::MacroInput)?
                }
                // It may hand a feature on to a `cfg` in ways that we do not follow.
                () if self.names_a_feature(&arguments.inner) => {
                    self.settle(&self.bare_features(&arguments.inner), Context::MacroInput)?
                }
                () => self.settle(&arguments.inner, Context::MacroInput)?,
            };
            return Ok(([&tokens[..2], &[arguments.with_inner(inner)]].concat(), 3));
        }
        // In an attribute, or on its way into one as a macro's argument.
        if let [name, group, ..] = tokens
            && name.is_any(&["cfg", "cfg_attr"])
            && group.is("(")
            && !is_member
            && context == Context::MacroInput
        {
            let end =
                group.inner.iter().position(|token| token.is(",")).unwrap_or(group.inner.len());
            let mut inner = self.predicate(&group.inner[..end], group);
            inner.extend(self.settle(&group.inner[end..], Context::MacroInput)?);
            return Ok((vec![name.clone(), group.with_inner(inner)], 2));
        }
        let in_attribute =
            previous.is_some_and(|token| token.is("#") || token.is("!") && first.is("["));
        let context = if in_attribute { Context::MacroInput } else { context };
        // Most groups have nothing to settle, and are shared rather than copied.
        let has_work = any_run(&first.inner, &mut |run| run[0].is_any(&["!", "cfg", "cfg_attr"]));
        let settled = if has_work {
            first.with_inner(self.settle(&first.inner, context)?)
        } else {
            first.clone()
        };
        Ok((vec![settled], 1))
    }

    /// Whether a macro's arguments have `feature = "name"` for one that is on, and that is not a
    /// named argument after a format string.
    fn names_a_feature(&self, arguments: &[Token]) -> bool {
        let is_format_string =
            |token: &Token| token.kind == Kind::Literal && token.text.contains("{feature");
        !arguments.iter().any(is_format_string)
            && any_run(arguments, &mut |run| {
                run[0].is("feature")
                    && run.len() >= 3
                    && matches!(self.cfgs().evaluate(&run[..3]), Truth::Known(true))
            })
    }

    /// What is inside the arm that a `cfg_select!` takes, if the Cargo build decides that.
    pub fn selected_arm(&self, mut arms: &[Token]) -> Option<Tokens> {
        loop {
            let arrow = arms.iter().position(|token| token.is("=>"))?;
            let (predicate, rest) = (&arms[..arrow], &arms[arrow + 1..]);
            let is_block = rest.first()?.is("{");
            let length = if is_block { 1 } else { parse::prefix(rest, syn::Expr::parse)?.1 };
            let truth = if matches!(predicate, [only] if only.is("_")) {
                Truth::Known(true)
            } else {
                self.cfgs().evaluate(predicate)
            };
            match truth {
                Truth::Known(true) => {
                    return Some(if is_block {
                        rest[0].inner.to_vec()
                    } else {
                        rest[..length].to_vec()
                    });
                }
                Truth::Known(false) => {}
                Truth::Open(_) => return None,
            }
            arms = &rest[length + usize::from(rest.get(length).is_some_and(|next| next.is(",")))..];
        }
    }

    fn predicate(&self, predicate: &[Token], at: &Token) -> Tokens {
        self.bare_features(&self.cfgs().evaluate(predicate).tokens(at.origin))
    }

    /// Settles each `feature = "name"`, where it is not yet part of a whole predicate.
    fn bare_features(&self, mut tokens: &[Token]) -> Tokens {
        let mut out = Tokens::new();
        while let [first, rest @ ..] = tokens {
            if let [equals, name, after @ ..] = rest
                && first.is("feature")
                && equals.is("=")
                && name.string().is_some()
            {
                let mut truth = self.cfgs().evaluate(&tokens[..3]).tokens(first.origin);
                truth[0].before = first.before.clone();
                out.extend(truth);
                tokens = after;
            } else {
                out.push(first.with_inner(self.bare_features(&first.inner)));
                tokens = rest;
            }
        }
        out
    }

    fn cfgs(&self) -> Cfgs<'_> {
        let krate = &self.environment.graph[self.krate];
        Cfgs {
            set: &krate.cfgs,
            set_by_system: &krate.systems.features,
            drops_exotic_targets: krate.is_third_party(),
            set_by_judge: &self.environment.judge_cfgs,
        }
    }
}

/// The first `cfg(…)`, `cfg_attr(…)` or `cfg!(…)` whose predicate has a run that passes `test`.
pub fn find_cfg(tokens: &[Token], test: impl Fn(&[Token]) -> bool) -> Option<Token> {
    let mut found = None;
    any_run(tokens, &mut |run| {
        if run[0].is_any(&["cfg", "cfg_attr"])
            && let Some(group) = run[1..].iter().find(|token| !token.is("!"))
            && let Some(predicate) = comma_separated(&group.inner).next()
            && any_run(predicate, &mut |run| test(run))
        {
            found = Some(run[0].clone());
        }
        found.is_some()
    });
    found
}
