//! Programs in memory, for testing the core without Cargo or a disk.
//!
//! A line `//- NAME [DEPENDENCY…]` begins the root file of a crate, and `//- NAME/FILE` another
//! file. The first crate is the solution. Every crate has the feature `on`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use crate::core::files::Files;
use crate::core::graph::{Crate, Edition, Graph, Package, Role};
use crate::core::ids::CrateId;
use crate::core::link::{Linker, ModuleNames};
use crate::core::load::load;
use crate::core::machines::{Machine, Machines, System};
use crate::core::print::{Style, print};
use crate::core::prune::{Analysis, Plan};
use crate::core::settle::Environment;
use crate::core::syntax::Sources;

#[derive(Default)]
struct Memory(BTreeMap<PathBuf, String>);

impl Files for Memory {
    fn size(&self, path: &Path) -> io::Result<Option<u64>> {
        Ok(Some(self.read(path)?.len() as u64))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(self.0.get(path).ok_or(io::ErrorKind::NotFound)?.clone().into_bytes())
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.0.keys().filter(|path| path.parent() == Some(folder)).cloned().collect()
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }
}

fn parse(text: &str) -> (Graph, Memory) {
    let (mut memory, mut file, mut headers) = (Memory::default(), PathBuf::new(), Vec::new());
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        match line.strip_prefix("//- ") {
            Some(path) if path.contains('/') => file = path.into(),
            Some(header) => {
                let words = Vec::from_iter(header.split(' '));
                file = Path::new(words[0]).join("lib.rs");
                headers.push(words);
            }
            None => *memory.0.entry(file.clone()).or_default() += &format!("{line}\n"),
        }
    }
    let id = |name: &str| CrateId(headers.iter().position(|words| words[0] == name).unwrap());
    let crates = headers.iter().map(|words| Crate {
        name: words[0].to_owned(),
        package: Package { name: words[0].into(), folder: words[0].into(), ..Package::default() },
        root: Path::new(words[0]).join("lib.rs"),
        edition: Edition::E2021,
        role: if id(words[0]) == CrateId::SOLUTION { Role::Solution } else { Role::Inlined },
        dependencies: words[1..].iter().map(|&name| (name.to_owned(), id(name))).collect(),
        is_proc_macro: false,
        macro_dependencies: Vec::new(),
        cfgs: BTreeSet::from([r#"feature="on""#.to_owned()]),
        env: BTreeMap::new(),
        systems: Default::default(),
    });
    (Graph { crates: crates.collect() }, memory)
}

/// Loads the program, and hands it to `look`.
pub fn analyzed<T>(text: &str, look: impl FnOnce(&Analysis, &Environment, &mut Sources) -> T) -> T {
    let ((graph, memory), edits) = (parse(text), HashMap::new());
    let mut environment = Environment::new(&graph, BTreeSet::new());
    let mut sources = Sources::new(Path::new(""), &memory, &edits);
    let tree = load(&mut environment, &mut sources, &Default::default(), |_| true).unwrap();
    let here = Machine { cfgs: BTreeSet::from(["unix".to_owned()]), ..Machine::default() };
    look(
        &Analysis::new(&tree, &graph, Machines::new(here, &[System::Windows])),
        &environment,
        &mut sources,
    )
}

/// The bundle that `plan` makes, on one line and without the attributes that silence lints.
pub fn bundled_by(text: &str, plan: impl FnOnce(&Analysis, &Sources) -> Plan) -> String {
    let text = analyzed(text, |analysis, environment, sources| {
        let (plan, modules) = (plan(analysis, sources), ModuleNames::new(analysis));
        let live = analysis.live(&plan);
        let linked = Linker::new(analysis, environment, sources, &modules, &plan, &live).link();
        let style = Style { minify: false, library_lints: "", allowed: &[] };
        print(&linked.unwrap(), &style, analysis.graph, sources).text
    });
    one_line(&text.replace("#[]", "").replace("#[allow(unused_imports)]", ""))
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Checks the portable bundle.
#[track_caller]
pub fn assert_bundles_to(text: &str, expected: &str) {
    assert_eq!(bundled_by(text, |analysis, _| analysis.first_plan()), one_line(expected));
}
