//! Finding the file of each module, by rustc's rules.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::items::Container;
use super::{Loader, Location};
use crate::core::ids::{CrateId, NodeId};
use crate::core::limits::{self, Excessive};
use crate::core::settle::Context as Settling;
use crate::core::syntax::attribute::{self, Attribute, comma_separated};
use crate::core::syntax::{FileId, Origin, Text, Token, Tokens, any_run, quote};
use crate::core::tree::{Item, Namespace, Node};

impl Loader<'_, '_, '_> {
    pub(super) fn crate_root(&mut self, krate: CrateId) -> Result<()> {
        let path = self.environment.graph[krate].root.as_path();
        let (file, mut tokens, end) = self.sources.read_code(path, krate, Self::docs(krate))?;
        let root = self.add_root(krate, file);
        if let Some(condition) = &self.environment.graph[krate].systems.condition {
            let origin = Origin { file, offset: 0 };
            tokens.splice(..0, quote(&format!("\n#![cfg({condition})]"), origin));
        }
        self.fill(root, &tokens, &end, &self.entering(file, None))
    }

    pub(super) fn add_root(&mut self, krate: CrateId, file: FileId) -> NodeId {
        let id = NodeId(self.tree.nodes.len());
        self.tree.roots[krate.0] = Some(id);
        self.tree.nodes.push(Node {
            krate,
            parent: None,
            module: id,
            item: Item::Module,
            tokens: vec![Token::group("{", Tokens::new(), Origin { file, offset: 0 })],
            children: Vec::new(),
            names: Vec::new(),
            conditional: false,
        });
        id
    }

    /// The top of `file`, for a file whose modules are beside it.
    pub(super) fn entering(&self, file: FileId, from: Option<&Location>) -> Location {
        let folder = self.sources.path(file).with_file_name("");
        let mut open_files = from.map_or(Vec::new(), |from| from.open_files.clone());
        open_files.push(self.sources.canonical(file).to_owned());
        let macro_depth = from.map_or(0, |from| from.macro_depth);
        Location {
            container: Container::Module,
            file,
            module_folder: folder.clone(),
            path_folder: folder,
            open_files,
            macro_depth,
        }
    }

    pub(super) fn module(
        &mut self,
        parent: NodeId,
        names: Vec<(String, Namespace)>,
        tokens: Tokens,
        location: &Location,
    ) -> Result<()> {
        if let Some(variants) = split_by_path(&tokens) {
            return variants
                .into_iter()
                .try_for_each(|tokens| self.module(parent, names.clone(), tokens, location));
        }
        let path = attribute::leading(&tokens).find(|attribute| attribute.is("path"));
        let path = path.and_then(|attribute| attribute.content().last()?.string());
        let path = path.map(|path| location.path_folder.join(path));
        let folder = location.module_folder.join(&names[0].0);
        let end = tokens[tokens.len() - 1].clone();
        let place = self.sources.place(end.origin);

        let mut tokens = attribute::without(&tokens, |attribute| attribute.is("path"));
        if end.is(";") {
            // The same `;` can end many declarations, if a macro writes them. The name is unique.
            let origin = tokens[tokens.len() - 2].origin;
            tokens.pop();
            tokens.push(Token::group("{", Tokens::new(), origin).after(" "));
        }
        let id = self.add(parent, Item::Module, names, tokens);
        if self.tree.ancestors(id).filter(|&above| self.tree[above].call().is_none()).count()
            > limits::NESTING
        {
            bail!(Excessive(format!(
                "{place}: modules are nested more than {} deep",
                limits::NESTING
            )));
        }
        if end.is("{") {
            let folder = path.unwrap_or(folder);
            let inside =
                Location { module_folder: folder.clone(), path_folder: folder, ..location.clone() };
            return self.fill(id, &end.inner, &end.before_close, &inside);
        }

        self.tree.require_expansion(id);
        let candidates = path.map_or_else(
            || vec![folder.with_extension("rs"), folder.join("mod.rs")],
            |path| vec![path],
        );
        let Some(path) = candidates.iter().find(|path| self.sources.disk.exists(path)) else {
            if self.tree[id].conditional {
                let error =
                    quote(r#" compile_error!("the file of this module is missing");"#, end.origin);
                return self.fill(id, &error, &" ".into(), location);
            }
            bail!(
                "{place}: there is no file {} for this module",
                self.sources.show(&candidates[0])
            );
        };
        let owns_folder = candidates.len() == 2 && *path == candidates[0];
        self.module_file(id, path, owns_folder.then_some(folder), location).context(place)
    }

    fn module_file(
        &mut self,
        id: NodeId,
        path: &Path,
        own_folder: Option<PathBuf>,
        from: &Location,
    ) -> Result<()> {
        let krate = self.tree[id].krate;
        let (tokens, end, mut inside) = self.open_module(path, krate, from)?;
        inside.module_folder = own_folder.unwrap_or(inside.module_folder);
        self.fill(id, &tokens, &end, &inside)
    }

    /// The file's tokens, the comments after them, and the place at its top.
    fn open_module(
        &mut self,
        path: &Path,
        krate: CrateId,
        from: &Location,
    ) -> Result<(Tokens, Text, Location)> {
        let (file, mut tokens, end) = self.sources.read_code(path, krate, Self::docs(krate))?;
        let canonical = self.sources.canonical(file);
        if from.open_files.iter().any(|open| open == canonical) {
            bail!(Excessive(format!(
                "module cycle: {} is already being read",
                self.sources.show(canonical)
            )));
        }
        if let Some(first) = tokens.first_mut() {
            first.before = format!("\n{}", first.before).into();
        }
        Ok((tokens, end, self.entering(file, Some(from))))
    }

    /// Fills in each `#[path = "…"] mod name;` that stands inside a function.
    pub(super) fn with_module_files(
        &mut self,
        code: &[Token],
        krate: CrateId,
        location: &Location,
    ) -> Result<Tokens> {
        if !any_run(code, &mut |run| Attribute::at(run).is_some_and(|found| found.is("path"))) {
            return Ok(code.to_vec());
        }
        let (mut out, mut path) = (Tokens::new(), None);
        for (index, token) in code.iter().enumerate() {
            if let Some(found) = Attribute::at(&code[index..]).filter(|found| found.is("path")) {
                path = found.content().last().and_then(Token::string);
            }
            let ends_module = index >= 2 && code[index - 2].is("mod");
            out.push(match path.take_if(|_| ends_module) {
                Some(path) if token.is(";") => {
                    let place = self.sources.place(token.origin);
                    let (tokens, before_close, inside) = self
                        .open_module(&location.path_folder.join(path), krate, location)
                        .context(place)?;
                    let tokens = self.settler(krate, &inside).settle(&tokens, Settling::Code)?;
                    let tokens = self.with_module_files(&tokens, krate, &inside)?;
                    Token { before_close, ..Token::group("{", tokens, token.origin).after(" ") }
                }
                _ => token.with_inner(self.with_module_files(&token.inner, krate, location)?),
            });
        }
        Ok(out)
    }
}

/// A module whose file depends on the judge's machine becomes two: one for each answer.
fn split_by_path(tokens: &[Token]) -> Option<[Tokens; 2]> {
    fn path_of(attribute: Attribute<'_>) -> Option<&[Token]> {
        comma_separated(attribute.arguments())
            .skip(1)
            .find(|part| attribute.is("cfg_attr") && part[0].is("path"))
    }
    let (choice, path) =
        attribute::leading(tokens).find_map(|attribute| Some((attribute, path_of(attribute)?)))?;
    let origin = choice.tokens[0].origin;
    let predicate = comma_separated(choice.arguments()).next()?.to_vec();
    let call = |name, inner| [quote(name, origin), vec![Token::group("(", inner, origin)]].concat();
    let chosen = [
        choice.with_content(call("cfg", predicate.clone())),
        choice.with_content(path.to_vec()),
        attribute::without(tokens, |attribute| path_of(attribute).is_some()),
    ];
    let mut otherwise = choice.with_content(call("cfg", call("not", predicate)));
    otherwise[0].before = "\n".into();
    otherwise.extend(attribute::without(tokens, |attribute| {
        attribute.tokens[0].origin == origin && attribute.is("cfg_attr")
    }));
    Some([chosen.concat(), otherwise])
}
