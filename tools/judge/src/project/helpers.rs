//! The files that help to test a problem, which are found by their names.

use std::path::PathBuf;

use super::Member;
use super::programs::ENDINGS;
use crate::support::watchlist;

/// A program in `examples/`.
#[derive(Clone, Copy, PartialEq)]
pub enum Helper {
    Brute,
    Generator,
    Checker,
    Interactor,
}

impl Helper {
    /// How the name of its file ends.
    pub fn role(self) -> &'static str {
        match self {
            Helper::Brute => "brute",
            Helper::Generator => "gen",
            Helper::Checker => "checker",
            Helper::Interactor => "interactor",
        }
    }
}

impl Member<'_> {
    /// Its name without its package's.
    pub fn short_name(&self) -> String {
        self.name().rsplit('/').next().unwrap_or_default().to_owned()
    }

    /// What its files may be named after. cargo-compete gives a problem an alias too, such as `a`.
    fn stems(&self) -> Vec<String> {
        let alias = self.binary.in_cargo_compete().map(|problem| problem.alias);
        let is_a_file_name = |alias: &&str| !alias.contains(['/', '\\', '.']);
        [self.short_name()]
            .into_iter()
            .chain(alias.filter(is_a_file_name).map(str::to_owned))
            .collect()
    }

    fn shape_paths(&self) -> Vec<PathBuf> {
        self.stems().iter().map(|stem| self.folder().join(format!("{stem}.shape"))).collect()
    }

    /// Where its shape is, or would be.
    pub fn shape_path(&self) -> PathBuf {
        let mut paths = self.shape_paths();
        paths.remove(paths.iter().position(|path| path.exists()).unwrap_or(0))
    }

    /// Where that helper may be. A new one goes to the first.
    pub fn helper_paths(&self, helper: Helper) -> Vec<PathBuf> {
        let role = helper.role();
        let mut names = Vec::from_iter(self.stems().iter().map(|stem| format!("{stem}-{role}")));
        names.extend((!self.name().contains('/')).then(|| role.to_owned()));
        let files =
            ENDINGS.iter().flat_map(|end| names.iter().map(move |name| format!("{name}{end}")));
        files.map(|file| self.folder().join("examples").join(file)).collect()
    }

    pub fn helper(&self, helper: Helper) -> Option<PathBuf> {
        self.helper_paths(helper).into_iter().find(|path| path.is_file())
    }

    /// Puts the files that describe the problem on the watchlist. That includes the helpers which it
    /// lacks: the workspace would not know one that comes later, so the judging must start again.
    pub(super) fn watch(&self) {
        let own = [self.manifest(), self.source().to_owned()];
        let helpers = [Helper::Brute, Helper::Generator].map(|it| self.helper_paths(it)).concat();
        let suite = self.suite_file().ok().flatten();
        watchlist::add(own.into_iter().chain(suite).chain(self.shape_paths()).chain(helpers));
    }
}
