//! The files that a new problem starts with: the workspace's `templates/`, or the built-in copy.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cases;

pub struct Template {
    folder: &'static str,
    built_in: &'static [(&'static str, &'static str)],
}

pub const PROBLEM: Template = Template {
    folder: "problem",
    built_in: &[
        ("Cargo.toml", include_str!("../../../../templates/problem/Cargo.toml.in")),
        ("src/main.rs", include_str!("../../../../templates/problem/src/main.rs.in")),
    ],
};

pub const KIT: Template = Template {
    folder: "kit",
    built_in: &[(
        "examples/{{name}}-kit.rs",
        include_str!("../../../../templates/kit/examples/{{name}}-kit.rs.in"),
    )],
};

impl Template {
    /// Each file's path and text, with `{{key}}` replaced. A path takes only the name.
    pub fn render(
        &self,
        root: &Path,
        name: &str,
        values: &[(&str, &str)],
    ) -> Result<Vec<(PathBuf, String)>> {
        let folder = root.join("templates").join(self.folder);
        let mut files = Vec::new();
        if folder.is_dir() {
            for entry in walkdir::WalkDir::new(&folder).sort_by_file_name() {
                let path = entry?.into_path();
                if let Some(inside) =
                    path.strip_prefix(&folder)?.to_string_lossy().strip_suffix(".in")
                {
                    files.push((inside.to_owned(), cases::read(&path)?));
                }
            }
        } else {
            files.extend(
                self.built_in.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())),
            );
        }
        let fill_in = |(path, text): (String, String)| {
            let text = text.replace("{{name}}", name);
            // The manifest gets its values as TOML, never as text.
            let values = if path == "Cargo.toml" { &[] } else { values };
            (
                path.replace("{{name}}", name).into(),
                text.lines().filter_map(|line| fill_line(line, values)).collect(),
            )
        };
        Ok(files.into_iter().map(fill_in).collect())
    }
}

/// A line whose value is empty is left out.
fn fill_line(line: &str, values: &[(&str, &str)]) -> Option<String> {
    let mut line = format!("{line}\n");
    for (key, value) in values {
        let hole = format!("{{{{{key}}}}}");
        if value.is_empty() && line.contains(&hole) {
            return None;
        }
        line = line.replace(&hole, &inert(value));
    }
    Some(line)
}

/// Text that cannot end a comment or a string, start a doctest, or change how a line is shown.
fn inert(text: &str) -> String {
    let plain = |symbol: char| match symbol {
        '"' | '`' => '\'',
        '\'' => symbol,
        '~' => '-',
        _ if symbol.escape_debug().len() > 1 => ' ',
        _ => symbol,
    };
    let text: String = text.chars().map(plain).collect();
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    words.replace("*/", "* /").replace("/*", "/ *").replace("{{", "{ {")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_stays_on_its_line_and_in_its_comment() {
        let line =
            fill_line("//! {{title}}", &[("title", "판다\n fn main() {} \"*/\\\r\u{202e}x")]);
        assert_eq!(line.unwrap(), "//! 판다 fn main() {} '* / x\n");
    }
}
