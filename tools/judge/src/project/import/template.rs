//! The files that a new problem starts with: the workspace's `templates/NAME`, or our own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use cp_shape::Shape;
use cp_shape::guess::{Code, Evidence, Reader};

use super::helpers;
use crate::subject::cases;

macro_rules! built_in {
    ($($name:literal: $($path:literal),+;)+) => {
        &[$(($name, &[$(($path, include_str!(concat!("../../../templates/", $name, "/", $path, ".in")))),+])),+]
    };
}

/// Each template's files, with their paths.
const BUILT_IN: &[(&str, &[(&str, &str)])] = built_in! {
    "problem": "Cargo.toml", "src/main.rs";
    "grid": "Cargo.toml", "src/main.rs";
    "interactive": "Cargo.toml", "src/main.rs";
    "kit": "examples/{{name}}-kit.rs";
};

const INPUT: &str = "{{input}}";
/// What stands for it where the layout is not known.
const USUAL_INPUT: &str = "input! {\n    n: usize,\n}\ntodo!(\"solve for {n}\");";
/// What takes the place of our own templates' `main.rs` where it is known.
const READING: [(&str, &str); 2] = [
    ("problem", include_str!("../../../templates/reading/problem.rs.in")),
    ("grid", include_str!("../../../templates/reading/grid.rs.in")),
];

pub struct Template {
    pub is_built_in: bool,
    /// The lines that read the input.
    input: String,
    reading: Option<&'static str>,
    files: Vec<(String, String)>,
}

impl Template {
    /// The workspace's own template of this name, or else ours.
    pub fn named(root: &Path, name: &str) -> Result<Template> {
        let folder = root.join("templates").join(name);
        if name.contains(['/', '\\', '.']) || name.is_empty() || !folder.is_dir() {
            let (_, files) = BUILT_IN.iter().find(|&&(known, _)| known == name).with_context(|| {
                format!("there is no template {name:?}; there are problem, grid, interactive, and the folders in templates/")
            })?;
            let files =
                files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect();
            let reading = READING.into_iter().find(|&(known, _)| known == name).map(|it| it.1);
            return Ok(Template {
                is_built_in: true,
                input: USUAL_INPUT.to_owned(),
                reading,
                files,
            });
        }
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(&folder).sort_by_file_name() {
            let path = entry?.into_path();
            if let Some(inside) = path.strip_prefix(&folder)?.to_string_lossy().strip_suffix(".in")
            {
                files.push((inside.to_owned(), cases::read(&path)?));
            }
        }
        Ok(Template { is_built_in: false, input: USUAL_INPUT.to_owned(), reading: None, files })
    }

    /// The same, with code that reads an input of that shape.
    pub fn reading(mut self, shape: Option<&Shape>) -> Template {
        let Some(shape) = shape else { return self };
        let has_proconio =
            |(path, text): &(String, String)| path == "Cargo.toml" && text.contains("proconio");
        let reader =
            if self.files.iter().any(has_proconio) { Reader::Proconio } else { Reader::Closure };
        let main = self.files.iter_mut().find(|(path, _)| path == "src/main.rs");
        if let Some(((_, text), reading)) = main.zip(self.reading) {
            reading.clone_into(text);
        }
        let code = Code::reading(shape, reader, Evidence::default());
        Template { input: helpers::reading_lines(code, reader, "todo!();").join("\n"), ..self }
    }

    /// Each file's path and text, with `{{key}}` replaced. A path takes only the name.
    pub fn render(&self, name: &str, values: &[(&str, &str)]) -> Vec<(PathBuf, String)> {
        let fill_in = |(path, text): &(String, String)| {
            let text = String::from_iter(text.lines().map(|line| self.with_input(line) + "\n"));
            let text = text.replace("{{name}}", name);
            // The manifest gets its values as TOML, never as text.
            let values = if path == "Cargo.toml" { &[] } else { values };
            (
                path.replace("{{name}}", name).into(),
                text.lines().filter_map(|line| fill_line(line, values)).collect(),
            )
        };
        self.files.iter().map(fill_in).collect()
    }

    /// Each line of the code is indented like the line that asks for it.
    fn with_input(&self, line: &str) -> String {
        let indentation = &line[..line.len() - line.trim_start().len()];
        line.replace(INPUT, &self.input.replace('\n', &format!("\n{indentation}")))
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
