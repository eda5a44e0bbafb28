//! What the user should know about a bundle, even if it is confirmed. Confirming speaks of this
//! machine and compiler, and the judge has others.

mod settings;
mod systems;
mod versions;

pub use systems::ensure_dependencies;
pub use versions::older_edition;

use crate::core::graph::Crate;
use crate::core::prune::Plan;
use crate::core::strategy::Pruning;
use crate::core::syntax::words_in;
use crate::shell::attempt::assemble::{Assembler, Draft};
use crate::shell::cargo::LocalSettings;
use crate::shell::disk::Disk;
use crate::shell::judge::Judge;

/// A bundle, with what it was made from.
pub struct Subject<'a, 's> {
    pub assembler: &'a Assembler<'a, 's>,
    pub draft: &'a Draft,
    pub pruning: Pruning,
    /// Whether the user cares which system the bundle will run on.
    pub is_for_a_system: bool,
    /// Whether the judge's own version of Rust has accepted it.
    pub is_compiled_as_on_the_judge: bool,
    pub settings: &'a LocalSettings,
    pub judge: &'a Judge,
    pub disk: &'a Disk<'a>,
}

pub fn about(subject: &Subject) -> Vec<String> {
    let mut warnings = Vec::from_iter(subject.pruning());
    if subject.is_for_a_system {
        warnings.extend(systems::build_scripts(subject));
        warnings.extend(systems::entry_points(subject));
        warnings.extend(systems::unchecked_edition_move(subject));
    }
    warnings.extend(settings::cfgs(subject));
    warnings.extend(settings::variables(subject));
    warnings.extend(settings::profile(subject));
    warnings.extend(versions::newer_than_provided(subject));
    if !subject.is_compiled_as_on_the_judge {
        warnings.extend(versions::newer_crates(subject));
    }
    warnings
}

impl Subject<'_, '_> {
    /// A condition can travel as a value or a type, which no analysis follows to the end. So there
    /// is a warning whenever rustc's evidence has removed anything.
    fn pruning(&self) -> Option<String> {
        let (analysis, live) = (self.assembler.analysis, &self.draft.live);
        let portable = || analysis.live(&Plan::default());
        let warning = match self.pruning {
            Pruning::Portable => return None,
            Pruning::Nothing => "no pruned bundle would do, so nothing is pruned",
            _ if live.hollow.is_empty() && live.covers(&portable()) => return None,
            Pruning::Tight | Pruning::TightWithImpls => {
                "to make it small, the libraries are pruned to what runs on this machine; code \
                 that takes another way on the judge's system or with its flags may fail there"
            }
        };
        Some(warning.to_owned())
    }

    /// The crates that have code in the bundle.
    fn crates(&self) -> impl Iterator<Item = &Crate> {
        self.draft.printed.shares.iter().map(|&(id, _)| &self.assembler.analysis.graph[id])
    }

    /// Whether the bundle's code has `word`, outside comments and strings.
    fn has_word(&self, word: &str) -> bool {
        let printed = &self.draft.printed;
        let mut tokens =
            printed.marks_in(0..usize::MAX).iter().map(|mark| &printed.text[mark.offset..]);
        tokens.any(|rest| words_in(rest).next() == Some(word))
    }
}
