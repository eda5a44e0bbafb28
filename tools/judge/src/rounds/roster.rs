//! Noticing when problems come and go.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use cp_bundle::Workspace;
use cp_bundle::internal::modified;

use crate::project;

/// The workspace, opened again whenever its list of problems may have changed.
pub struct Roster {
    pub workspace: Workspace,
    /// Manifests, and the folders in which a new package or binary would appear.
    places: BTreeSet<PathBuf>,
    dates: Vec<Option<std::time::SystemTime>>,
}

impl Roster {
    pub fn new(workspace: Workspace) -> Roster {
        let root = project::root(&workspace);
        let mut places = BTreeSet::from([root.join("Cargo.toml"), root.join("crates")]);
        for package in &workspace.members().packages {
            let manifest = package.manifest_path.as_std_path();
            let siblings = manifest.ancestors().nth(2).filter(|above| above.starts_with(root));
            places.extend(
                [manifest.to_owned(), manifest.with_file_name("src/bin")]
                    .into_iter()
                    .chain(siblings.map(Into::into)),
            );
        }
        let dates = places.iter().map(|place| modified(place)).collect();
        Roster { workspace, places, dates }
    }

    /// Returns whether it was opened again. After an error it stays as it was, until the next change.
    pub fn refresh(&mut self) -> Result<bool> {
        let dates = Vec::from_iter(self.places.iter().map(|place| modified(place)));
        if std::mem::replace(&mut self.dates, dates) == self.dates {
            return Ok(false);
        }
        std::thread::sleep(super::SETTLE);
        self.dates = self.places.iter().map(|place| modified(place)).collect();
        let new = Roster::new(project::open()?);
        // Keeping the dates from before it was opened shows a change in between at the next look.
        let date_of = |place: &PathBuf| {
            self.places.iter().position(|known| known == place).map(|index| self.dates[index])
        };
        let dates = new
            .places
            .iter()
            .zip(&new.dates)
            .map(|(place, &date)| date_of(place).unwrap_or(date))
            .collect();
        *self = Roster { dates, ..new };
        Ok(true)
    }
}
