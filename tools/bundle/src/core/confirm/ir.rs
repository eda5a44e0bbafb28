//! Reading LLVM's IR, as little as will do.
//!
//! The text is no stable format. So we find where each definition begins and ends, and within it
//! only tell names from the rest, which stays opaque.

use std::fmt::Write;
use std::path::PathBuf;

use rustc_hash::FxHashMap as HashMap;

/// Words that say who may see a symbol, which is bound to differ between one crate and several.
const LINKAGE: [&str; 9] = [
    "internal",
    "private",
    "hidden",
    "protected",
    "dso_local",
    "unnamed_addr",
    "external",
    "available_externally",
    "dllimport",
];
/// What only a build with debug information has.
pub const DEBUGGER_HOOK: &str = "__rustc_debug_gdb_scripts_section__";

/// The IR of one crate.
#[derive(Default)]
pub struct Module<'a> {
    /// Functions and globals, with their whole text.
    pub definitions: HashMap<&'a str, &'a str>,
    /// What it takes from elsewhere.
    pub declarations: HashMap<&'a str, &'a str>,
    pub assembly: Vec<&'a str>,
    types: HashMap<&'a str, &'a str>,
    /// The files and functions of the debug information, by number.
    notes: HashMap<&'a str, &'a str>,
}

/// A line with the names taken out, and the symbols that it refers to, in order.
pub struct Line<'a> {
    pub shape: String,
    pub symbols: Vec<&'a str>,
}

impl<'a> Module<'a> {
    pub fn parse(text: &'a str) -> Module<'a> {
        let mut module = Module::default();
        let mut rest = text;
        while !rest.is_empty() {
            let end = if rest.starts_with("define ") { rest.find("\n}") } else { rest.find('\n') };
            let (entry, after) = rest.split_at(end.unwrap_or(rest.len()));
            rest = after.get(1..).unwrap_or_default();
            let symbol = || name_at(entry.split_once('@').unwrap_or_default().1);
            let (name, value) = match entry.as_bytes().first() {
                Some(b'%' | b'!' | b'@') => {
                    let name = name_at(&entry[1..]);
                    (name, entry[1 + name.len()..].trim_start_matches(" = "))
                }
                _ => ("", ""),
            };
            match entry.as_bytes().first() {
                Some(b'd') if entry.starts_with("define ") => {
                    module.definitions.insert(symbol(), entry)
                }
                Some(b'd') => module.declarations.insert(symbol(), entry),
                Some(b'@') if value.starts_with("extern") => {
                    module.declarations.insert(name, entry)
                }
                Some(b'@') => module.definitions.insert(name, entry),
                Some(b'%') => module.types.insert(name, value),
                Some(b'!')
                    if value.starts_with("distinct !DISubprogram")
                        || value.starts_with("!DIFile") =>
                {
                    module.notes.insert(name, value)
                }
                Some(b'm') => {
                    module.assembly.push(entry);
                    None
                }
                _ => None,
            };
        }
        module
    }

    /// Locals are numbered as they first appear, and named types are written out:
    ///
    /// ```text
    /// %sum = call i32 @add(ptr %pair), !dbg !7    becomes    %0 = call i32 @(ptr %1)
    /// ```
    pub fn lines(&self, definition: &'a str) -> Vec<Line<'a>> {
        let mut locals = HashMap::default();
        let mut lines = Vec::new();
        for (number, text) in definition.lines().enumerate() {
            let code = text.trim_start();
            if code.is_empty() || code.starts_with([';', '#']) || code.contains(DEBUGGER_HOOK) {
                continue;
            }
            let mut line = Line { shape: String::with_capacity(code.len()), symbols: Vec::new() };
            let label = name_at(text);
            if number > 0 && text[label.len()..].starts_with(':') {
                let next = locals.len();
                let _ = write!(line.shape, "%{}:", locals.entry(label).or_insert(next));
            } else {
                self.blank(code, &mut locals, &mut line);
            }
            if number == 0 {
                let words = line
                    .shape
                    .split(' ')
                    .filter(|word| !word.is_empty() && !LINKAGE.contains(word));
                // Spaces count inside a constant's bytes, so only what comes before is touched.
                line.shape = match line.shape.split_once('"') {
                    Some((start, bytes)) => {
                        let words = start.split(' ').filter(|word| !LINKAGE.contains(word));
                        format!("{}\"{bytes}", Vec::from_iter(words).join(" "))
                    }
                    None => Vec::from_iter(words).join(" "),
                };
                line.symbols.drain(..line.symbols.len().min(1));
            }
            lines.push(line);
        }
        lines
    }

    fn blank(&self, mut code: &'a str, locals: &mut HashMap<&'a str, usize>, line: &mut Line<'a>) {
        while let Some(at) = code.find(['"', '@', '%', '#', '!', ';']) {
            line.shape += &code[..at];
            let (sigil, rest) = (code.as_bytes()[at], &code[at + 1..]);
            let name = name_at(if sigil == b'"' { &code[at..] } else { rest });
            code = &code[at + usize::from(sigil != b'"') + name.len()..];
            match sigil {
                b'"' => line.shape += name,
                b'@' => {
                    line.shape.push('@');
                    line.symbols.push(name);
                }
                b'%' => match self.types.get(name) {
                    Some(layout) => self.blank(layout, locals, line),
                    None => {
                        let next = locals.len();
                        let _ = write!(line.shape, "%{}", locals.entry(name).or_insert(next));
                    }
                },
                // Hints for the optimiser.
                b'#' => line.shape.truncate(line.shape.trim_end().len()),
                // The rest of the line is a comment, debug information or more hints.
                _ => code = "",
            }
        }
        line.shape += code;
        line.shape.truncate(line.shape.trim_end_matches([' ', ',', '{']).len());
    }

    /// The name, file and line of a function in the source, if there is debug information.
    pub fn source_of(&self, definition: &str) -> Option<(&'a str, PathBuf, usize)> {
        let (_, number) = definition.lines().next()?.rsplit_once("!dbg !")?;
        let function = self.notes.get(name_at(number))?;
        let file = self.notes.get(field(function, " file: !")?)?;
        let [folder, name] =
            ["directory: ", "filename: "].map(|key| unescaped(field(file, key).unwrap_or("")));
        let path = PathBuf::from(folder).join(name);
        Some((
            field(function, "(name: ")?.trim_matches('"'),
            path,
            field(function, " line: ")?.parse().ok()?,
        ))
    }
}

fn field<'a>(note: &'a str, key: &str) -> Option<&'a str> {
    Some(name_at(note.split_once(key)?.1))
}

/// The name, number or quoted text that `text` begins with.
fn name_at(text: &str) -> &str {
    let end = match text.strip_prefix('"') {
        Some(rest) => rest.find('"').map(|at| at + 2),
        None => {
            text.bytes().position(|byte| !byte.is_ascii_alphanumeric() && !b"_.$-".contains(&byte))
        }
    };
    &text[..end.unwrap_or(text.len())]
}

pub fn unescaped(quoted: &str) -> String {
    String::from_utf8_lossy(&unescaped_bytes(quoted)).into_owned()
}

/// LLVM writes a backslash as two, and an odd byte as a backslash and two hexadecimal digits.
pub fn unescaped_bytes(quoted: &str) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::new(), quoted.trim_matches('"'));
    while let Some((plain, escape)) = rest.split_once('\\') {
        let code = escape.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.extend(plain.bytes().chain([code.unwrap_or(b'\\')]));
        rest = escape.get(if code.is_some() { 2 } else { 1 }..).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    bytes
}
