//! Standing in for the preludes, and printing `use` statements.
//!
//! A module that names a dependency gets an import of it. Paths can then stay as they are written,
//! and rustc itself still decides when a local name hides the crate.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::rewrite::Place;
use super::{Linker, ModuleNames, exports};
use crate::core::graph::Role;
use crate::core::ids::{CrateId, NodeId};
use crate::core::names::Extern;
use crate::core::prune::{Analysis, Live, Rewrite};
use crate::core::syntax::path::{Import, ImportForm};
use crate::core::syntax::{Kind, Origin, Token, Tokens, attribute, quote};
use crate::core::tree::{Item, Namespace};

#[derive(Default)]
pub struct Imports {
    /// By the origin of a module's braces.
    added: HashMap<Origin, BTreeSet<String>>,
    /// What replaces a crate's name at the start of a path.
    absolute: HashMap<(Origin, String), String>,
    void: HashSet<Origin>,
}

impl Imports {
    pub fn new(analysis: &Analysis, modules: &ModuleNames, live: &Live) -> Self {
        let Analysis { tree, graph, .. } = analysis;
        let top = tree[tree.root(CrateId::SOLUTION)].braces().origin;
        let mut imports = Imports::default();
        let mut add = |module: Origin, statement: String| {
            imports.added.entry(module).or_default().insert(statement)
        };
        let renamed = |real: &str, name: &str| {
            if real.rsplit("::").next() == Some(name) {
                real.to_owned()
            } else {
                format!("{real} as {name}")
            }
        };
        for rewrite in &live.findings.rewrites {
            match rewrite {
                Rewrite::Crate { target: Extern::Loaded(krate), .. }
                    if graph[*krate].role != Role::Inlined => {}
                Rewrite::Crate { module, name, target: Extern::Loaded(krate) }
                    if *module != top || modules.of(*krate) != name =>
                {
                    let path = renamed(&modules.path(*krate), name);
                    let cfg = under(&graph[*krate].systems.condition);
                    add(*module, format!("{cfg}#[allow(unused_imports)] use {path};"));
                }
                Rewrite::Crate { module, name, target: Extern::Outside(real) } => {
                    add(*module, format!("extern crate {};", renamed(real, name)));
                }
                Rewrite::MacroUse { module, name, definition, condition }
                    if tree[*definition].rules().is_some() =>
                {
                    let path = format!(
                        "{}::{}",
                        modules.path(tree[*definition].krate),
                        exports::path_of(analysis, modules, *definition)
                    );
                    let cfg = under(condition);
                    add(
                        *module,
                        format!("{cfg}#[allow(unused_imports)] use {};", renamed(&path, name)),
                    );
                }
                Rewrite::Absolute { at, name, target } => {
                    let path = match target {
                        Extern::Loaded(krate) => modules.path(*krate),
                        Extern::Outside(real) if real == "alloc" => "::std".to_owned(),
                        Extern::Outside(real) => format!("::{real}"),
                    };
                    imports.absolute.insert((*at, name.clone()), path);
                }
                Rewrite::VoidImport(origin) => {
                    imports.void.insert(*origin);
                }
                _ => {}
            }
        }
        // Only the root may say `#[macro_use]`, which the crates of the judge still need.
        for node in tree
            .nodes
            .iter()
            .filter(|node| node.krate != CrateId::SOLUTION && node.attribute("macro_use").is_some())
        {
            if let Item::ExternCrate { krate } = &node.item
                && let Some(&id) = graph[node.krate].dependencies.get(krate)
                && graph[id].role == Role::Provided
            {
                add(
                    top,
                    format!(
                        "#[allow(unused_imports)] #[macro_use] extern crate {} as _;",
                        graph[id].name
                    ),
                );
            }
        }
        imports
    }

    pub fn added_to(&self, module: Origin) -> Tokens {
        self.added
            .get(&module)
            .into_iter()
            .flatten()
            .flat_map(|statement| quote(&format!("\n{statement}"), module))
            .collect()
    }

    pub fn absolute(&self, name: &Token) -> Option<Tokens> {
        Some(quote(self.absolute.get(&(name.origin, name.name().to_owned()))?, name.origin))
    }

    fn is_void(&self, import: &Import) -> bool {
        self.void.contains(&import.path.last().origin)
    }

    /// Whether the statement's own text can stand, with no more than its paths rewritten.
    pub fn can_stand(&self, import: &Import) -> bool {
        !self.is_void(import) && self.absolute(&import.path.segments[0]).is_none()
    }
}

/// The attribute for an item that exists only under `condition`.
fn under(condition: &Option<String>) -> String {
    condition.as_ref().map_or(String::new(), |predicate| format!("#[cfg({predicate})] "))
}

impl Linker<'_, '_> {
    pub(super) fn use_statement(&self, id: NodeId) -> Tokens {
        let tree = self.analysis.tree;
        let node = &tree[id];
        let live = node.children.iter().copied().filter(|&child| self.live.has(child));
        let imports: Vec<_> =
            live.filter_map(|child| Some((tree[child].import()?.clone(), Some(child)))).collect();

        let keyword = node.tokens.iter().position(|token| token.is("use")).expect("it is a `use`");
        let mut tokens = self.rewrite(&node.tokens[..=keyword], node.krate, Place::Code);
        let is_crate_wide = |&child: &NodeId| {
            let found =
                |namespace| self.analysis.names.resolve_import(child, namespace).found.nodes;
            let is_named = tree[child].import().is_some_and(|import| import.name().is_some());
            is_named
                && (found(Namespace::Macro)
                    .iter()
                    .any(|&id| tree[id].rules().is_some() && tree[id].krate != CrateId::SOLUTION)
                    || found(Namespace::Type).iter().any(|&id| tree[id].parent.is_none()))
        };
        if node.children.iter().filter(|&&child| self.live.has(child)).any(is_crate_wide) {
            narrow_to_crate(&mut tokens);
        }
        if node.krate == CrateId::SOLUTION
            && imports.iter().all(|(import, _)| self.imports.can_stand(import))
        {
            tokens.extend(self.rewrite(&node.tokens[keyword + 1..], node.krate, Place::Code));
            return tokens;
        }
        self.import_tree(imports, node.krate).map_or(Tokens::new(), |rest| [tokens, rest].concat())
    }

    /// What follows `use` to import all of `imports`, or nothing if none is left.
    pub(super) fn import_tree(
        &self,
        imports: Vec<(Import, Option<NodeId>)>,
        krate: CrateId,
    ) -> Option<Tokens> {
        let mut leaves = Vec::new();
        for (import, tag) in imports.into_iter().filter(|(import, _)| !self.imports.is_void(import))
        {
            let (first, last) = (&import.path.segments[0], import.path.last());
            let word = |text: &str| quote(text, last.origin);
            let start = self.imports.absolute(first);
            let alias = import
                .alias
                .as_ref()
                .or((start.is_some() && import.path.segments.len() == 1).then_some(first));
            let global = word(if import.path.global { "::" } else { "" });
            let start = start.unwrap_or_else(|| {
                [global, self.rewrite(&[first.clone().after("")], krate, Place::Code)].concat()
            });

            let mut segments = vec![start];
            segments.extend(
                import.path.segments[1..].iter().map(|segment| vec![segment.clone().after("")]),
            );
            match import.form {
                ImportForm::Plain => {}
                ImportForm::TypeOnly => segments.push(word("self")),
                ImportForm::Glob => segments.push(word("*")),
            }
            let end = segments.last_mut().expect("a path has a segment");
            if let Some(alias) = alias.filter(|_| import.form != ImportForm::Glob) {
                end.extend(word(&format!(" as {}", alias.text)));
            }
            end.last_mut().expect("a segment has a token").tag = tag;
            leaves.push(segments);
        }
        let origin = leaves.first()?[0][0].origin;
        let mut tokens = merged(&leaves.iter().map(Vec::as_slice).collect::<Vec<_>>());
        tokens[0].before = " ".into();
        tokens.push(Token::new(Kind::Punct, ";", origin));
        Some(tokens)
    }
}

/// Libraries and their macros are now visible in this crate only, so no import of them can be `pub`.
/// `tokens` end with `use`.
pub(super) fn narrow_to_crate(tokens: &mut Tokens) {
    if let [visibility, _] = attribute::split(tokens).1 {
        let (keyword, restriction) = (tokens.len() - 1, quote("(crate)", visibility.origin));
        tokens.splice(keyword..keyword, restriction);
    }
}

/// One tree for `paths`, each a list of segments, with their common start written once.
fn merged(paths: &[&[Tokens]]) -> Tokens {
    let origin = paths[0][0][0].origin;
    let same_start = |a: &&[Tokens], b: &&[Tokens]| {
        a.len() > 1
            && b.len() > 1
            && a[0].iter().map(|token| &token.text).eq(b[0].iter().map(|token| &token.text))
    };
    let mut branches = Vec::new();
    for group in paths.chunk_by(same_start) {
        let mut branch = group[0][0].clone();
        if group[0].len() > 1 {
            branch.extend(quote("::", origin));
            let rests: Vec<_> = group.iter().map(|path| &path[1..]).collect();
            let rest = merged(&rests);
            let is_lone_self = rest[0].is("self");
            branch.extend(if is_lone_self { vec![Token::group("{", rest, origin)] } else { rest });
        }
        if !branches.is_empty() {
            branch[0].before = " ".into();
        }
        branches.push(branch);
    }
    match &branches[..] {
        [only] => only.clone(),
        _ => vec![Token::group("{", branches.join(&Token::new(Kind::Punct, ",", origin)), origin)],
    }
}
