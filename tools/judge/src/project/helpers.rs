//! The files that help to test a problem, which are found by their names.

use std::path::PathBuf;

use super::Member;

/// A program in `examples/`.
#[derive(Clone, Copy)]
pub enum Helper {
    Brute,
    Generator,
}

impl Member<'_> {
    /// Its name without its package's.
    pub fn short_name(&self) -> String {
        self.name().rsplit('/').next().unwrap_or_default().to_owned()
    }

    /// Where its shape is, or would be.
    pub fn shape_path(&self) -> PathBuf {
        self.folder().join(format!("{}.shape", self.short_name()))
    }

    /// Where that helper may be. A new one goes to the first.
    pub fn helper_paths(&self, helper: Helper) -> Vec<PathBuf> {
        let role = match helper {
            Helper::Brute => "brute",
            Helper::Generator => "gen",
        };
        let mut names = vec![format!("{}-{role}.rs", self.short_name())];
        names.extend((!self.name().contains('/')).then(|| format!("{role}.rs")));
        names.iter().map(|name| self.folder().join("examples").join(name)).collect()
    }

    pub fn helper(&self, helper: Helper) -> Option<PathBuf> {
        self.helper_paths(helper).into_iter().find(|path| path.is_file())
    }
}
