//! The judge's modules point one way. See ARCHITECTURE.md.

use std::fs;
use std::path::Path;

/// Each module may use only those before it.
const ORDER: &str = "support run subject verdict project judging search score round commands";

/// The modules that `code` names after `crate::`, also in braces.
fn modules_used(code: &str) -> Vec<&str> {
    let first_word =
        |text| str::split(text, |symbol: char| !symbol.is_alphanumeric() && symbol != '_').next();
    let mut used = Vec::new();
    for path in code.split("crate::").skip(1) {
        match path.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
            Some((list, _)) => {
                used.extend(list.split(',').filter_map(|name| first_word(name.trim())))
            }
            None => used.extend(first_word(path)),
        }
    }
    used.retain(|name| !name.is_empty());
    used
}

/// Each file's module, path and code.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let inside = path.strip_prefix(&root).unwrap().to_str()?.replace('\\', "/");
        let module = inside.strip_suffix(".rs")?.split('/').next()?.to_owned();
        (module != "lib" && module != "main")
            .then(|| (module, inside, fs::read_to_string(&path).unwrap()))
    };
    files.filter_map(read).collect()
}

#[test]
fn every_module_uses_only_earlier_ones() {
    let rank = |module: &str| ORDER.split(' ').position(|known| known == module);
    assert_eq!(modules_used("use crate::{a, b::C};\nuse crate::d::E;"), ["a", "b", "d"]);
    for (module, path, code) in sources() {
        assert!(rank(&module).is_some(), "{module} has no place in the order");
        for used in modules_used(&code) {
            assert!(rank(used).is_some() && rank(used) <= rank(&module), "{path} uses {used}");
        }
    }
}

#[test]
fn judging_searching_and_scoring_print_nothing_themselves() {
    for (module, path, code) in sources() {
        let is_silent = ["verdict", "judging", "search", "score"].contains(&&*module)
            && !path.contains("report/");
        assert!(
            !(is_silent && code.split("#[cfg(test)]").next().unwrap().contains("println!")),
            "{path}"
        );
    }
}

#[test]
fn one_file_knows_the_bundlers_insides() {
    let knowing = sources().into_iter().filter(|(.., code)| code.contains("cp_bundle::internal"));
    assert_eq!(Vec::from_iter(knowing.map(|(_, path, _)| path)), ["support/bundler.rs"]);
}

#[test]
fn only_what_reads_a_problems_files_keeps_the_watchlist() {
    for (module, path, code) in sources() {
        let may_keep_it = ["support", "subject", "project", "round"].contains(&&*module);
        assert!(may_keep_it || !code.contains("watchlist"), "{path}");
    }
}
