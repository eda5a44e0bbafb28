//! When an item is needed although no path names it.

use crate::cargo::CrateId;
use crate::names::Names;
use crate::syntax::attribute::Attribute;
use crate::syntax::path::Path;
use crate::syntax::{Kind, Token, any_run};
use crate::tree::{Item, Namespace, NodeId, Tree};

/// Attributes by which the linker or the runtime finds an item.
const ENTRY_POINTS: [&str; 7] = [
    "global_allocator",
    "no_mangle",
    "export_name",
    "used",
    "link",
    "link_section",
    "panic_handler",
];

/// Whether the item is kept whatever else is.
pub fn is_root(tree: &Tree, id: NodeId) -> bool {
    let node = &tree[id];
    let in_module = tree.container(id) == Some(node.module);
    let is_entry_point = |attribute: Attribute| {
        attribute.is_any(&ENTRY_POINTS)
            || attribute.is("cfg_attr")
                && any_run(attribute.arguments(), &mut |run| run[0].is_any(&ENTRY_POINTS))
    };
    match node.item {
        _ if node.krate == CrateId::SOLUTION => true,
        Item::Opaque => in_module,
        Item::Value | Item::Member => {
            any_run(&node.tokens, &mut |run| Attribute::at(run).is_some_and(is_entry_point))
                || node.name() == "_"
                || has_outward_impl(&node.tokens)
        }
        // `#[macro_use]` on a crate of the judge's brings macros that we cannot see.
        Item::ExternCrate { .. } => node.attribute("macro_use").is_some(),
        _ => false,
    }
}

/// Whether a body holds an impl for nothing that it declares itself, which the whole program sees.
fn has_outward_impl(tokens: &[Token]) -> bool {
    let mut local = Vec::new();
    let mut headers = Vec::new();
    any_run(tokens, &mut |run| {
        match run {
            [keyword, name, ..] if keyword.is_any(&["struct", "enum", "union", "trait"]) => {
                local.push(name.text.clone())
            }
            [braces, ..] if braces.is("{") => {
                let starts = (0..braces.inner.len()).filter(|&index| {
                    braces.inner[index].is("impl")
                        && (index == 0
                            || braces.inner[index - 1].is_any(&[";", "{", "[", "unsafe"]))
                });
                headers.extend(starts.map(|start| {
                    Vec::from_iter(
                        braces.inner[start..].iter().take_while(|token| !token.is("{")).cloned(),
                    )
                }));
            }
            _ => {}
        }
        false
    });
    headers.iter().any(|header| !any_run(header, &mut |run| local.contains(&run[0].text)))
}

/// What an impl is about.
#[derive(Default)]
pub struct Header {
    /// The impl can apply only if the program has one node of each set: its trait, and every type
    /// that it is written for.
    pub subjects: Vec<Vec<NodeId>>,
    /// Its trait, under each `cfg`. Empty if the trait may be outside the tree, or there is none.
    pub traits: Vec<NodeId>,
}

pub fn header(tree: &Tree, names: &Names, id: NodeId) -> Header {
    let Item::Impl { of_trait, parameters } = &tree[id].item else { return Header::default() };
    let code = tree[id].code();
    let start = code.iter().position(|token| token.is("impl")).map_or(0, |at| at + 1);
    let end = code.iter().position(|token| token.is("where")).unwrap_or(code.len() - 1);
    let mut tokens = after_generics(&code[start..end]);

    let mut header = Header::default();
    if let Some((path, length)) = Path::at(tokens).filter(|_| *of_trait) {
        let found = names.resolve(id, &path, Namespace::Type).found;
        if !found.foreign && !found.nodes.is_empty() {
            header.traits = found.nodes;
            header.subjects.push(header.traits.clone());
            // A library's trait may take a marker type, which callers leave to inference.
            tokens = after_generics(&tokens[length..]);
        }
    }
    subjects(tree, names, id, tokens, parameters, &mut header.subjects);
    if !of_trait {
        // `Type::new()` may be all that chooses the type's arguments.
        header.subjects.truncate(1);
    }
    header
}

fn after_generics(tokens: &[Token]) -> &[Token] {
    if !tokens.first().is_some_and(|first| first.is("<")) {
        return tokens;
    }
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += match &*token.text {
            "<" => 1,
            "<<" => 2,
            ">" => -1,
            ">>" => -2,
            _ => 0,
        };
        depth <= 0
    });
    end.map_or(&[], |end| &tokens[end + 1..])
}

fn subjects(
    tree: &Tree,
    names: &Names,
    at: NodeId,
    mut tokens: &[Token],
    parameters: &[String],
    out: &mut Vec<Vec<NodeId>>,
) {
    // A projection or a macro may stand for a type that has nothing to do with its text.
    if any_run(tokens, &mut |run| run[0].is_any(&["as", "!"])) {
        return;
    }
    // After `;` comes an array's length, and braces hold a constant: neither is part of a type.
    while let Some(first) = tokens.first().filter(|token| !token.is(";")) {
        let Some((path, length)) = Path::at(tokens) else {
            if first.kind == Kind::Group && !first.is("{") {
                subjects(tree, names, at, &first.inner, parameters, out);
            }
            tokens = &tokens[1..];
            continue;
        };
        tokens = &tokens[length..];
        let resolution = names.resolve(at, &path, Namespace::Type);
        let is_parameter = parameters.iter().any(|name| name == path.segments[0].name());
        let is_binding = tokens.first().is_some_and(|next| next.is("="));
        if is_parameter
            || is_binding
            || resolution.found.foreign
            || resolution.length < path.segments.len()
        {
            continue;
        }
        let nodes = resolution.found.nodes;
        let is_subject = |&id: &NodeId| matches!(tree[id].item, Item::Type { .. } | Item::Trait);
        if let [alias] = nodes[..]
            && let Item::Alias { parameters } = &tree[alias].item
        {
            let target = after_generics(
                tree[alias]
                    .code()
                    .iter()
                    .position(|token| token.is("type"))
                    .map_or(&[], |at| &tree[alias].code()[at + 2..]),
            );
            if any_run(target, &mut |run| {
                run[0].is_any(&["as", "!"])
                    || parameters.iter().any(|name| name == run[0].name())
                        && run.get(1).is_some_and(|next| next.is("::"))
            }) {
                return;
            }
            subjects(tree, names, alias, target, parameters, out);
        } else if !nodes.is_empty() && nodes.iter().all(is_subject) {
            out.push(nodes);
        }
    }
}
