//! `[package.metadata.judge]`.

use std::num::NonZeroU32;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Member;
use crate::run::program::Program;
use crate::subject::cases;
use crate::support::bundler::{Binary, atomic};
use crate::support::text;
use crate::verdict::referee::{Comparison, Convention, Opponent, Referee, Tolerance};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    /// A command that sends the bundle to the judge, in place of the browser.
    pub submit: Option<String>,
    // These are for the bundler.
    judge: Option<String>,
    bin: Option<IgnoredAny>,
    features: Option<IgnoredAny>,
    default_features: Option<IgnoredAny>,
    pub time_limit_ms: Option<NonZeroU32>,
    pub memory_limit_mb: Option<NonZeroU32>,
    pub stack_limit_mb: Option<NonZeroU32>,
    compare: Option<Compare>,
    /// Short for `compare = { checker = … }`.
    checker: Option<String>,
    /// Those in the table `compare`, from which they are moved here.
    #[serde(skip)]
    checker_flags: String,
    interactor: Option<Interactor>,
    /// The problem cannot be judged without an interactor.
    pub interactive: bool,
    /// Shown before the verdicts: what the local judge cannot do for this problem, say.
    pub note: Option<String>,
    /// The statement accepts any of several answers, so a WA may be none.
    pub several_answers: bool,
    pub score: ScoreSettings,
}

/// `[package.metadata.judge.score]`
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ScoreSettings {
    pub best: Option<Best>,
    pub scorer: Option<String>,
    pub tester: Option<String>,
    /// A regular expression whose first group is the score.
    pub pattern: Option<String>,
    /// Where lower is better, a 0 otherwise marks an illegal output.
    pub zero_is_legal: bool,
}

/// Which score is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Best {
    Max,
    Min,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Compare {
    Lines,
    Tokens,
    Caseless,
    Float(f64),
    Absolute(f64),
    Relative(f64),
    Checker(String),
    Kattis(String),
}

#[derive(Debug, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = r#"`interactor` must be "PROGRAM" or { kattis = "PROGRAM" }"#
)]
enum Interactor {
    Testlib(String),
    Kattis {
        kattis: String,
        #[serde(default)]
        flags: String,
    },
}

impl Settings {
    /// The package's, with the binary's own on top.
    pub fn of(binary: Binary) -> Result<Settings> {
        let (package, mut table) = (binary.package, binary.package.metadata["judge"].clone());
        let mut read = || {
            for name in table["bin"].as_object().into_iter().flat_map(|binaries| binaries.keys()) {
                ensure!(
                    package.targets.iter().any(|target| target.name == *name),
                    "there is no binary {name:?}"
                );
            }
            if let (Value::Object(own), Some(all)) =
                (table["bin"][&binary.target.name].clone(), table.as_object_mut())
            {
                all.extend(own);
            }
            let kattis = table.get_mut("compare").and_then(Value::as_object_mut);
            let flags = kattis
                .filter(|compare| compare.contains_key("kattis"))
                .and_then(|compare| compare.remove("flags"));
            let checker_flags = flags.map(String::deserialize).transpose()?.unwrap_or_default();
            anyhow::Ok(Settings {
                checker_flags,
                ..Option::deserialize(&table)?.unwrap_or_default()
            })
        };
        read().with_context(|| format!("in [package.metadata.judge] of {}", package.manifest_path))
    }

    pub fn has_a_referee(&self) -> bool {
        self.compare.is_some() || self.checker.is_some() || self.interactor.is_some()
    }

    /// Its programs run in `folder`.
    pub fn referee(&self, folder: &Path) -> Result<Referee> {
        let opponent = |line: &str, convention| {
            anyhow::Ok(Some(Opponent { program: Program::from_setting(line, folder)?, convention }))
        };
        let as_kattis = |flags: &str| {
            shlex::split(flags)
                .map(Convention::Kattis)
                .with_context(|| format!("{flags:?} has an unclosed quote"))
        };
        let mut referee = Referee::default();
        match self.compare.as_ref().unwrap_or(&Compare::Lines) {
            Compare::Lines => {}
            Compare::Tokens => referee.comparison = Comparison::Tokens,
            Compare::Caseless => referee.comparison = Comparison::Caseless,
            &Compare::Float(tolerance) => {
                referee.comparison = Comparison::Float(Tolerance::both(tolerance))
            }
            &Compare::Absolute(absolute) => {
                referee.comparison = Comparison::Float(Tolerance { absolute, relative: 0.0 })
            }
            &Compare::Relative(relative) => {
                referee.comparison = Comparison::Float(Tolerance { absolute: 0.0, relative })
            }
            Compare::Checker(line) => referee.checker = opponent(line, Convention::Testlib)?,
            Compare::Kattis(line) => {
                referee.checker = opponent(line, as_kattis(&self.checker_flags)?)?
            }
        }
        if let Some(line) = &self.checker {
            ensure!(
                self.compare.is_none(),
                "the settings have both `checker` and `compare`; keep one"
            );
            referee.checker = opponent(line, Convention::Testlib)?;
        }
        referee.interactor = match &self.interactor {
            None => None,
            Some(Interactor::Testlib(line)) => opponent(line, Convention::Testlib)?,
            Some(Interactor::Kattis { kattis, flags }) => opponent(kattis, as_kattis(flags)?)?,
        };
        Ok(referee)
    }
}

impl Member<'_> {
    /// Writes one of its settings, and leaves the rest of the manifest as it is.
    pub fn set(&self, key: &str, setting: toml_edit::Item) -> Result<()> {
        let path = self.manifest();
        let mut manifest: toml_edit::DocumentMut =
            cases::read(&path)?.parse().with_context(|| format!("in {}", text::path(&path)))?;
        let mut table = manifest.as_item_mut();
        for step in self.settings_table().split('.') {
            let mut implicit = toml_edit::Table::new();
            implicit.set_implicit(true);
            table = table[step].or_insert(implicit.into());
        }
        table[key] = setting;
        atomic::replace(&path, manifest.to_string())
    }
}
