//! From a member of the workspace to its problem: the cases, limits and referee.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::Member;
use super::compete::{self, Suite};
use crate::run::Limits;
use crate::subject::cases::{Folder, Store};
use crate::support::bundler::Binary;
use crate::verdict::problem::{CaseRules, DEFAULT_LIMITS, Problem};

impl Member<'_> {
    /// Our own settings go before those of a suite.
    pub fn problem(&self, judge: Option<&str>) -> Result<Problem> {
        self.watch();
        let (settings, file) = (self.settings()?, self.suite_file()?);
        let suite = file
            .as_ref()
            .filter(|file| file.exists())
            .map(|file| Suite::read(file, &self.folder()));
        let Suite { is_interactive, rules, cases, folders } =
            suite.transpose()?.unwrap_or_default();

        let number = |value: Option<NonZeroU32>| value.map(|value| u64::from(value.get()));
        let own_time = number(settings.time_limit_ms).map(Duration::from_millis);
        let unless_set = |rules: CaseRules| CaseRules {
            time: rules.time.filter(|_| own_time.is_none()),
            referee: rules.referee.filter(|_| !settings.has_a_referee()),
        };
        let rules = unless_set(rules);
        let memory_kib =
            number(settings.memory_limit_mb).map_or(DEFAULT_LIMITS.memory_kib, |mb| mb << 10);
        let judges_stack = || self.binary.judge(self.workspace, judge).ok()?.stack_limit_mb();
        let own_stack = number(settings.stack_limit_mb).or_else(judges_stack);
        let limits = Limits {
            time: own_time.or(rules.time).unwrap_or(DEFAULT_LIMITS.time),
            memory_kib,
            // Most judges let the stack grow to the memory limit.
            stack_kib: own_stack.map_or(memory_kib, |mb| mb << 10),
        };
        let mut case_rules = BTreeMap::from_iter(
            cases.iter().map(|(case, rules)| (case.name.clone(), unless_set(rules.clone()))),
        );
        for (folder, rules) in
            folders.iter().filter(|(_, rules)| rules.time.is_some() || rules.referee.is_some())
        {
            case_rules.extend(
                folder
                    .find()?
                    .cases
                    .iter()
                    .map(|case| (case.name().to_owned(), unless_set(rules.clone()))),
            );
        }
        let mut folders = Vec::from_iter(folders.into_iter().map(|(folder, _)| folder));
        folders.extend(self.folder_beside_the_package());
        folders.push(Folder::Tree(self.samples_folder()));
        let suite = file.map(|file| (file, cases.into_iter().map(|(case, _)| case).collect()));
        Ok(Problem {
            name: self.name(),
            cases: Store { folders, suite },
            limits,
            referee: rules.referee.map_or_else(|| settings.referee(&self.folder()), Ok)?,
            case_rules,
            is_interactive: settings.interactive || is_interactive,
            has_several_answers: settings.several_answers,
            notes: Vec::from_iter(settings.note),
            has_own_stack: own_stack.is_some(),
            has_own_time_limit: own_time.or(rules.time).is_some(),
            settings_place: Some((self.manifest(), self.settings_table())),
            outputs: Some(self.cache().join("failed")),
        })
    }

    pub fn suite_file(&self) -> Result<Option<PathBuf>> {
        compete::suite_file(self.binary, super::root(self.workspace))
    }

    /// Where oj and atcoder-cli put cases, if it has none in `samples/`: `test/` or `tests/` in a
    /// folder that holds no other problem, or else `testcases/TASK/`.
    pub(super) fn folder_beside_the_package(&self) -> Option<Folder> {
        let has_cases =
            |folder: &Folder| folder.find().map_or(true, |found| !found.cases.is_empty());
        let (package, beside_the_source) = (self.folder(), self.source().with_file_name(""));
        let is_alone_in = |home: &PathBuf| {
            let problems = Binary::problems_of(self.binary.package);
            problems.iter().all(|it| {
                it.target.src_path == self.source() || !it.target.src_path.starts_with(home)
            })
        };
        let homes = [package.clone(), beside_the_source].into_iter().filter(is_alone_in);
        let by_task = (self.binary.in_cargo_compete().is_none())
            .then(|| package.join("testcases").join(&self.binary.target.name));
        let places =
            homes.flat_map(|home| ["test", "tests"].map(|name| home.join(name))).chain(by_task);
        let found = places.map(Folder::Flat).find(has_cases)?;
        (!has_cases(&Folder::Tree(self.samples_folder()))).then_some(found)
    }

    pub fn settings_table(&self) -> String {
        match self.name().split_once('/') {
            Some((_, binary)) => format!("package.metadata.judge.bin.{binary}"),
            None => "package.metadata.judge".to_owned(),
        }
    }
}
