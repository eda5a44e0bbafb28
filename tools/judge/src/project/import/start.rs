//! The code that a problem starts with. It is ours to write again for as long as nobody has touched it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cp_shape::Shape;
use serde::{Deserialize, Serialize};

use super::Scaffold;
use super::template::Template;
use crate::project::{self, Member};
use crate::subject::cases::fingerprint;
use crate::support::bundler::{atomic, read_json};
use crate::support::text;

const RECORD: &str = ".start.json";
const MANIFEST: &str = "Cargo.toml";

/// What a template has written, apart from the manifest.
#[derive(Serialize, Deserialize)]
struct Start {
    template: String,
    /// A hash of each.
    files: BTreeMap<PathBuf, String>,
}

impl Start {
    fn untouched(folder: &Path) -> Option<Start> {
        let is_as_written = |(path, hash): (&PathBuf, &String)| {
            fs::read(folder.join(path)).is_ok_and(|bytes| fingerprint(bytes) == *hash)
        };
        read_json::<Start>(&folder.join(RECORD))
            .filter(|start| start.files.iter().all(is_as_written))
    }
}

/// Notes that `template` has put these `files` in `folder`.
pub(super) fn record(folder: &Path, template: &str, files: &[(PathBuf, String)]) -> Result<()> {
    let sources = files.iter().filter(|(path, _)| path != MANIFEST);
    let files = sources.map(|(path, text)| (path.clone(), fingerprint(text))).collect();
    let start = Start { template: template.to_owned(), files };
    atomic::replace(&folder.join(RECORD), serde_json::to_string_pretty(&start)?)
}

/// Whether its source is still, byte for byte, what a template wrote.
pub fn is_untouched(member: &Member) -> bool {
    let (folder, source) = (member.folder(), member.source());
    Start::untouched(&folder)
        .is_some_and(|start| start.files.keys().any(|it| folder.join(it) == source))
}

/// Writes it again, to read that `shape`, from `template` or else from the one that it had.
/// Returns whether anything has changed.
pub fn again(member: &Member, template: Option<&str>, shape: Option<&Shape>) -> Result<bool> {
    let (folder, settings) = (member.folder(), member.settings()?);
    let Some(old) = Start::untouched(&folder).filter(|_| is_untouched(member)) else {
        anyhow::bail!("{} has been edited, and is left alone", text::path(member.source()));
    };
    let (name, problem) = (template.unwrap_or(&old.template), member.name());
    let new = Template::named(project::root(member.workspace), name)?.reading(shape);
    let (title, url) = (settings.title.as_deref().unwrap_or(&problem), settings.url.as_deref());
    let files = new.render(&problem, &[("title", title), ("url", url.unwrap_or(""))]);
    let (manifests, sources): (Vec<_>, Vec<_>) =
        files.iter().partition(|(path, _)| path == MANIFEST);
    for (path, _) in &sources {
        let is_free = old.files.contains_key(path) || !folder.join(path).exists();
        ensure!(is_free, "{} exists already, and is left alone", text::path(&folder.join(path)));
    }
    if template.is_some() {
        let manifest = manifests.first().map_or("", |(_, text)| text);
        Scaffold::new(member.workspace, &problem)?
            .add_dependencies_of(manifest, new.is_built_in)?;
    }
    let mut has_changed = false;
    for (path, text) in
        sources.into_iter().filter(|(path, text)| old.files.get(path) != Some(&fingerprint(text)))
    {
        fs::create_dir_all(folder.join(path).with_file_name(""))?;
        atomic::replace(&folder.join(path), text)?;
        has_changed = true;
    }
    record(&folder, name, &files).map(|()| has_changed)
}
