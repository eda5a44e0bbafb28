//! Names that are declared inside a function.

use std::rc::Rc;

use super::{Need, Walker};
use crate::macros::Rules;
use crate::syntax::Token;
use crate::syntax::path::{Import, Path};

/// How many imports inside one function a name is followed through.
const IMPORT_CHAIN: usize = 4;

#[derive(Default)]
pub struct Block {
    imports: Vec<Import>,
    modules: Vec<String>,
    is_module: bool,
    pub macros: Vec<(Token, Rc<Rules>)>,
}

impl Walker<'_> {
    pub(super) fn block(&mut self, braces: &Token, is_module: bool) {
        let outer = self.module;
        if is_module {
            self.module = braces.origin;
        }
        self.blocks.push(Block { is_module, ..Block::default() });
        self.walk(&braces.inner);
        self.blocks.pop();
        self.module = outer;
    }

    pub(super) fn in_local_module(&self) -> bool {
        self.blocks.iter().any(|block| block.is_module)
    }

    /// The innermost block. A macro that could not be expanded may declare names outside any.
    pub(super) fn current_block(&mut self) -> &mut Block {
        if self.blocks.is_empty() {
            self.blocks.push(Block::default());
        }
        self.blocks.last_mut().expect("there is one now")
    }

    /// Imports and modules count from the start of their block.
    pub(super) fn declare_imports(&mut self, tokens: &[Token]) {
        let mut imports = Vec::new();
        for start in 0..tokens.len() {
            match &tokens[start..] {
                [keyword, name, ..] if keyword.is("mod") && !self.blocks.is_empty() => {
                    self.current_block().modules.push(name.name().to_owned());
                }
                rest => imports
                    .extend(Import::statement_at(rest).into_iter().flat_map(|(found, _)| found)),
            }
        }
        for import in &imports {
            self.current_block().imports.push(import.clone());
        }
        for import in &imports {
            self.import(import, false);
        }
    }

    /// `path` itself, then all that it could stand for, given the imports of the enclosing blocks.
    pub(super) fn meanings(&mut self, path: &Path) -> Vec<Path> {
        let mut meanings = vec![path.clone()];
        if path.global {
            return meanings;
        }
        let first = &path.segments[0];
        if first.is("super") && self.in_local_module() && path.segments.len() > 1 {
            meanings.push(Path { global: false, segments: path.segments[1..].to_vec() });
        }
        if self.blocks.iter().flat_map(|block| &block.modules).any(|name| name == first.name()) {
            // The module may pass on anything that it imports.
            path.segments[1..]
                .iter()
                .for_each(|segment| self.need(Need::AnyNamed(segment.name().to_owned())));
        }
        let imports = || self.blocks.iter().flat_map(|block| &block.imports);
        let globs = imports().filter(|import| import.name().is_none());
        meanings.extend(globs.map(|glob| glob.path.join(&path.segments)));

        let mut done = 0;
        for _ in 0..IMPORT_CHAIN {
            let newest = std::mem::replace(&mut done, meanings.len())..meanings.len();
            for index in newest {
                let known = meanings[index].segments.clone();
                let named = imports().filter(|import| import.name() == Some(known[0].name()));
                meanings.extend(named.map(|import| import.path.join(&known[1..])));
            }
        }
        meanings
    }
}
