//! When an item is needed although no path names it.

use crate::ids::NodeId;
use crate::names::Names;
use crate::syntax::attribute::{self, Attribute};
use crate::syntax::path::Path;
use crate::syntax::{Kind, Token, Tokens, any_run, macro_call_at};
use crate::tree::{Item, Namespace, Node, Tree};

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

/// Whether the linker or the runtime finds the item, or something inside it, by itself.
pub fn is_entry_point(node: &Node) -> bool {
    let marks_one = |attribute: Attribute| {
        attribute.is_any(&ENTRY_POINTS)
            || attribute.is("cfg_attr")
                && any_run(attribute.arguments(), &mut |run| run[0].is_any(&ENTRY_POINTS))
    };
    node.rules().is_none()
        && any_run(&node.tokens, &mut |run| Attribute::at(run).is_some_and(marks_one))
}

/// The ways in which an item can take effect unnamed. It does if all subjects of one way are used.
pub fn effects(tree: &Tree, names: &Names, id: NodeId) -> Vec<Subjects> {
    let node = &tree[id];
    // By the orphan rule, a crate's impls matter only if something of that crate is used.
    let with_its_crate = vec![vec![tree.root(node.krate)]];
    let is_assertion = |name: &Token| {
        name.name().contains("assert") || name.is_any(&["concat", "panic", "stringify"])
    };
    let may_hide_impls = || {
        any_run(&node.tokens, &mut |run| {
            macro_call_at(run).is_some_and(|(name, _)| !is_assertion(name))
        })
    };
    match node.item {
        Item::Impl { of_trait, .. } if of_trait || attribute_macro(tree, names, id).is_some() => {
            vec![header(tree, names, id).subjects]
        }
        Item::Opaque if tree.container(id) == Some(node.module) => vec![with_its_crate],
        // `#[macro_use]` on a crate of the judge's brings macros that we cannot see.
        Item::ExternCrate { .. } if node.attribute("macro_use").is_some() => vec![with_its_crate],
        Item::Value if node.name() == "_" && may_hide_impls() => vec![with_its_crate],
        Item::Value | Item::Member => {
            let subjects_of = |code: Tokens| {
                let generics = code.len() - after_generics(&code).len();
                let parameters: Vec<_> =
                    code[..generics].iter().map(|token| token.name().to_owned()).collect();
                let of_trait = code.iter().any(|token| token.is("for"));
                [
                    with_its_crate.clone(),
                    parse_header(tree, names, id, &code, of_trait, &parameters).subjects,
                ]
                .concat()
            };
            outward_impls(&node.tokens).map(subjects_of).collect()
        }
        _ => Vec::new(),
    }
}

/// The procedural macro that is an attribute of the item, if any. It may write anything at all.
pub fn attribute_macro(tree: &Tree, names: &Names, id: NodeId) -> Option<NodeId> {
    let paths = attribute::leading(&tree[id].tokens).filter_map(|found| Path::at(found.content()));
    paths
        .flat_map(|(path, _)| names.resolve(id, &path, Namespace::Macro).found.nodes)
        .find(|&found| matches!(tree[found].item, Item::ProcMacro))
}

/// The headers of the impls in a body that are for nothing declared there. The whole program sees them.
fn outward_impls(tokens: &[Token]) -> impl Iterator<Item = Tokens> {
    let (mut local, mut headers) = (Vec::new(), Vec::<Tokens>::new());
    any_run(tokens, &mut |run| {
        match run {
            [keyword, name, ..] if keyword.is_any(&["struct", "enum", "union", "trait"]) => {
                local.push(name.text.clone())
            }
            [braces, ..] if braces.is("{") => {
                let body = &braces.inner;
                let begins_item =
                    |index: usize| index == 0 || body[index - 1].is_any(&[";", "{", "[", "unsafe"]);
                let starts =
                    (0..body.len()).filter(|&index| body[index].is("impl") && begins_item(index));
                headers.extend(starts.map(|start| {
                    body[start + 1..].iter().take_while(|token| !token.is("{")).cloned().collect()
                }));
            }
            _ => {}
        }
        false
    });
    headers
        .into_iter()
        .filter(move |header| !any_run(header, &mut |run| local.contains(&run[0].text)))
}

/// An impl can apply only if the program has one node of each set: its trait, and every type that
/// it is written for.
pub type Subjects = Vec<Vec<NodeId>>;

/// What an impl is about.
#[derive(Default)]
pub struct Header {
    pub subjects: Subjects,
    /// Its trait, under each `cfg`. Empty if the trait may be outside the tree, or there is none.
    pub traits: Vec<NodeId>,
}

pub fn header(tree: &Tree, names: &Names, id: NodeId) -> Header {
    let Item::Impl { of_trait, parameters } = &tree[id].item else { return Header::default() };
    let code = tree[id].code();
    let start = code.iter().position(|token| token.is("impl")).map_or(0, |at| at + 1);
    parse_header(tree, names, id, &code[start..code.len() - 1], *of_trait, parameters)
}

/// `code` is what stands between `impl` and the braces.
fn parse_header(
    tree: &Tree,
    names: &Names,
    id: NodeId,
    code: &[Token],
    of_trait: bool,
    parameters: &[String],
) -> Header {
    let end = code.iter().position(|token| token.is("where")).unwrap_or(code.len());
    let mut tokens = after_generics(&code[..end]);

    let mut header = Header::default();
    if let Some((path, length)) = Path::at(tokens).filter(|_| of_trait) {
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

/// Leaves out each `<Type as Trait>::Name<…>` that is not inside a group.
fn without_projections(tokens: &[Token]) -> Tokens {
    let single_brackets = tokens.iter().flat_map(|token| match &*token.text {
        "<<" | ">>" => vec![Token { text: token.text[1..].into(), ..token.clone() }; 2],
        _ => vec![token.clone()],
    });
    let tokens: Tokens = single_brackets.collect();
    let (mut plain, mut rest) = (Tokens::new(), &tokens[..]);
    while let Some(first) = rest.first() {
        let (mut depth, brackets) = (0, &rest[..rest.len() - after_generics(rest).len()]);
        let is_projection = brackets.iter().any(|token| {
            depth += i32::from(token.is("<")) - i32::from(token.is(">"));
            depth == 1 && token.is("as")
        });
        if !is_projection {
            plain.push(first.clone());
        }
        rest = &rest[if is_projection { brackets.len() } else { 1 }..];
        while is_projection && rest.first().is_some_and(|token| token.is("::")) {
            rest =
                after_generics(&rest[1 + usize::from(rest.get(1).is_some_and(Token::is_name))..]);
        }
    }
    plain
}

fn subjects(
    tree: &Tree,
    names: &Names,
    at: NodeId,
    tokens: &[Token],
    parameters: &[String],
    out: &mut Subjects,
) {
    // A projection or a macro may stand for a type that has nothing to do with its text.
    let plain = without_projections(tokens);
    let mut tokens = &plain[..];
    if tokens.iter().any(|token| token.is_any(&["as", "!"])) {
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
