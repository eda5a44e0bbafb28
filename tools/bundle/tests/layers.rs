//! The stages point one way, and the core knows nothing of the machine. See ARCHITECTURE.md.

use std::fs;
use std::path::Path;

/// Each module may use only those before it.
const CORE: &str = "ids limits files machines graph strategy syntax novelties macros tree settle names load prune link print confirm";
const SHELL: &str = "pending progress spinner disk cache judge rustc edition cargo reference request output clipboard attempt job";
const MACHINE: [&str; 7] = [
    "cargo_metadata",
    "std::fs",
    "std::process",
    "env::var",
    ".exists()",
    ".canonicalize()",
    "tempfile",
];

/// Each file's module, path and code, without its tests.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let inside = path.strip_prefix(&root).unwrap().to_str()?.replace('\\', "/");
        let module = inside.strip_suffix(".rs")?.split('/').nth(1)?.to_owned();
        let is_stage = !["mod", "fixture"].contains(&&*module) && !path.ends_with("tests.rs");
        let text = fs::read_to_string(&path).unwrap();
        is_stage.then_some((
            module,
            inside,
            text.split("#[cfg(test)]\nmod tests {").next()?.to_owned(),
        ))
    };
    files.filter_map(read).collect()
}

#[test]
fn every_module_uses_only_earlier_ones() {
    let order = Vec::from_iter(CORE.split(' ').chain(SHELL.split(' ')));
    let rank = |module: &str| order.iter().position(|known| *known == module);
    for (module, path, code) in sources() {
        assert!(rank(&module).is_some(), "{module} has no place in the order");
        for import in code.lines().filter_map(|line| line.strip_prefix("use crate::")) {
            let used = import.split([':', ';']).nth(2).unwrap();
            assert!(rank(used).is_some() && rank(used) <= rank(&module), "{path} uses {used}");
        }
    }
}

#[test]
fn the_core_touches_no_disk_process_or_variable() {
    for (module, path, code) in sources() {
        let found = MACHINE.into_iter().find(|word| code.contains(word));
        assert!(
            found.is_none() || !CORE.split(' ').any(|core| core == module),
            "{path}: {found:?}"
        );
    }
}
