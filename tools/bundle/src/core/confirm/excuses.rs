//! The few things that may differ between the two programs: texts that quote the source, and the
//! ids and names of types.
//!
//! A text is excused for where it comes from, and not for how it looks. For the comparison the
//! bundle is compiled as the crate [`CRATE_MARK`], in a folder called [`PLACE_MARK`]. Each `file!()`
//! and `module_path!()` in its code is first replaced by a text with no mark. So only a text that
//! the compiler or std wrote has one:
//!
//! ```text
//! dbg!(x)                                    "[cp-bundle-place/Main.rs:4:5] x = "   a place
//! type_name::<Mint>()                        "cp_bundle_crate::Mint"                a type's name
//! println!("[{}:{}] x = ", file!(), line!()) "[Main.rs:4] x = "                     compared
//! ```

use super::ir::{Line, unescaped_bytes};
use super::program::{Program, Symbol};

/// What a bundle is called when it is compiled, and so in its panics.
pub const FILE_NAME: &str = "Main.rs";
pub const PLACE_MARK: &str = "cp-bundle-place";
pub const CRATE_MARK: &str = "cp_bundle_crate";

/// Whether a constant of the bundle is the place of a panic, or a text of `dbg!`.
pub fn is_a_place<'a>(bundle: &Program<'a>, symbol: Symbol<'a>) -> bool {
    let Some(text) = constant(bundle, symbol) else { return false };
    let lines = bundle.lines(symbol);
    let first_part = lines.iter().flat_map(|line| &line.symbols).next();
    let first_part = first_part.and_then(|name| constant(bundle, bundle.resolve(symbol, name)));
    let is_location = text.contains("<{ ptr, [16 x i8] }>")
        && first_part.is_some_and(|file| file.contains(PLACE_MARK));
    // Some compilers make a list of a format string's pieces, with the length of each.
    is_location || is_from_dbg(text) || first_part.is_some_and(is_from_dbg)
}

fn constant<'a>(program: &Program<'a>, symbol: Symbol) -> Option<&'a str> {
    program.text(symbol).filter(|text| text.starts_with('@'))
}

/// The lengths of two constants, if the bundle's is the name of a type of the program.
pub fn lengths_of_type_names(sides: [(&Program, Symbol); 2]) -> Option<[usize; 2]> {
    let [cargo, bundle] = sides.map(|(program, symbol)| lone_text(constant(program, symbol)?));
    // The mark must be in the text itself, since the name of every static has it too.
    let bundle = bundle.filter(|text| text.contains(CRATE_MARK))?;
    Some([cargo?, bundle].map(|text| unescaped_bytes(text).len()))
}

/// What stands between the quotes of `@name = constant [3 x i8] c"abc"`, if it holds nothing else.
fn lone_text(constant: &str) -> Option<&str> {
    let (before, rest) = constant.split_once(" = ")?.1.split_once(" x i8] c\"")?;
    let (text, after) = rest.split_once('"')?;
    let holds_more = [before, after].iter().any(|it| it.contains("ptr")) || after.contains("i8]");
    (!holds_more).then_some(text)
}

/// Whether two lines differ only in that each gives the length of its own side's text.
///
/// Code has such a length as a number, as in `i64 9`. A constant has it as eight bytes.
pub fn differ_in_a_length([left, right]: [&Line; 2], lengths: &[[usize; 2]]) -> bool {
    let is_pair = |words: [&str; 2]| lengths.contains(&words.map(|word| number(word).unwrap_or(0)));
    let [left, right] = [left, right].map(|line| Vec::from_iter(split_at_numbers(&line.shape)));
    left.len() == right.len()
        && left.into_iter().zip(right).all(|(one, other)| one == other || is_pair([one, other]))
}

/// Each quoted run of bytes is one part, and the rest is cut at spaces.
fn split_at_numbers(shape: &str) -> impl Iterator<Item = &str> {
    let is_outside_quotes = |index: usize| index.is_multiple_of(2);
    let parts = shape.split('"').enumerate();
    parts.flat_map(move |(index, part)| part.split(move |it| it == ' ' && is_outside_quotes(index)))
}

fn number(word: &str) -> Option<usize> {
    let in_digits = word.trim_end_matches([',', ')']).parse().ok();
    in_digits.or_else(|| Some(usize::from_le_bytes(unescaped_bytes(word).try_into().ok()?)))
}

fn is_from_dbg(constant: &str) -> bool {
    constant.contains(&format!("[{PLACE_MARK}"))
}

/// The line and column of each `dbg!` in the IR of a bundle.
pub fn debug_prints(ir: &str) -> Vec<(usize, usize)> {
    let place_in = |rest: &str| {
        let (_, numbers) = rest.split(']').next()?.split_once(':')?;
        let (line, column) = numbers.split_once(':').unwrap_or((numbers, "1"));
        Some((line.parse().ok()?, column.parse().ok()?))
    };
    let mut places =
        Vec::from_iter(ir.split(&format!("[{PLACE_MARK}")).skip(1).filter_map(place_in));
    places.sort_unstable();
    places
}

/// Whether two lines differ only in the length of a `dbg!`'s text.
pub fn pass_a_place(bundle: &Program, from: Symbol, [left, right]: [&Line; 2]) -> bool {
    let without_numbers =
        |line: &Line| line.shape.replace(|symbol: char| symbol.is_ascii_digit(), "");
    let mut constants =
        right.symbols.iter().filter_map(|name| constant(bundle, bundle.resolve(from, name)));
    constants.any(is_from_dbg) && without_numbers(left) == without_numbers(right)
}

/// Whether the line panics with the condition of an `assert!`, whose paths are longer in a bundle.
pub fn fails_an_assertion(program: &Program, from: Symbol, line: &Line) -> bool {
    let [callee, message, _] = line.symbols[..] else { return false };
    let message = constant(program, program.resolve(from, message));
    message.is_some_and(|text| text.contains(" c\"assertion failed: "))
        && program.resolve(from, callee).path() == "core::panicking::panic"
}

/// The type whose id the function of std at `path` holds as a number. Ids depend on the crate.
pub fn type_with_id(path: &str) -> Option<&str> {
    const AS_ARGUMENT: [&str; 3] = [
        "<core::any::TypeId>::of::<",
        "<dyn core::any::Any>::is::<",
        "<dyn core::error::Error>::is::<",
    ];
    const AS_SELF: [&str; 2] = [" as core::any::Any>::type_id", " as core::error::Error>::type_id"];
    let as_argument =
        AS_ARGUMENT.iter().find_map(|start| path.strip_prefix(start)?.strip_suffix('>'));
    as_argument.or_else(|| AS_SELF.iter().find_map(|end| path.strip_suffix(end)?.strip_prefix('<')))
}

pub fn is_type_name(path: &str) -> bool {
    path.starts_with("core::any::type_name")
}
