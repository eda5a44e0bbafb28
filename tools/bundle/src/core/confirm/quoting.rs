//! std's macros that quote the source. One file gives them other values than several crates do.

use super::excuses::FILE_NAME;
use crate::core::syntax::path::Path;
use crate::core::syntax::{
    Edit, Edits, Token, any_run, lex_alone, macro_call_at, macro_definition_at,
};

/// The name and the source of a crate with one macro, which takes anything and gives an empty text.
/// It stands in for `stringify!`, whose arguments must stay: they may drive a repetition.
pub const BLANK_CRATE: &str = "cp_bundle_blank";
pub const BLANK_SOURCE: &str = r#"#[macro_export] macro_rules! text { ($($any:tt)*) => { "" } }"#;

pub const STRINGIFY: &str = "stringify";
/// Those that take no arguments, with a constant of the right type for each.
const PLACE_MACROS: [(&str, &str); 4] =
    [("file", "\"\""), ("module_path", "\"\""), ("line", "0u32"), ("column", "0u32")];

/// What takes the place of a macro call.
enum Replacement {
    Value(String),
    OtherMacro(String),
}

/// The bundle `text`, with a literal for each call of std's `file!` and `module_path!`.
pub fn with_paths_unmarked(text: &str) -> String {
    let literals = [("file", FILE_NAME), ("module_path", "a module of the bundle")];
    let tokens = tokens_if_it_has(text, &literals.map(|(name, _)| name));
    let redefined = literals.map(|(name, _)| defines_macro(&tokens, name));
    with_calls_replaced(text, &tokens, |name, is_from_std| {
        let index = literals.iter().position(|(known, _)| *known == name)?;
        let literal = format!("{:?}", literals[index].1);
        (is_from_std || !redefined[index]).then_some(Replacement::Value(literal))
    })
}

/// Those of the macros whose names the bundle `text` gives to no macro of its own.
pub fn quoting_macros(text: &str) -> Vec<&'static str> {
    let tokens = lex_alone(text).unwrap_or_default();
    let stringify = text.contains(STRINGIFY).then_some(STRINGIFY);
    let names = PLACE_MACROS.into_iter().map(|(name, _)| name).chain(stringify);
    names.filter(|name| !defines_macro(&tokens, name)).collect()
}

/// `text`, with a constant for each call of one of the [`quoting_macros`] in `blanked`.
pub fn with_quotes_blank(text: &str, blanked: &[&str]) -> String {
    with_calls_replaced(text, &tokens_if_it_has(text, blanked), |name, _| {
        let replacement = match PLACE_MACROS.iter().find(|(known, _)| *known == name) {
            Some((_, constant)) => Replacement::Value(constant.to_string()),
            None => Replacement::OtherMacro(format!("::{BLANK_CRATE}::text")),
        };
        blanked.contains(&name).then_some(replacement)
    })
}

/// Most texts have none of the `names`, and need not be cut into tokens.
fn tokens_if_it_has(text: &str, names: &[&str]) -> Vec<Token> {
    let has_any = names.iter().any(|name| text.contains(name));
    has_any.then(|| lex_alone(text)).flatten().unwrap_or_default()
}

fn defines_macro(tokens: &[Token], name: &str) -> bool {
    any_run(tokens, &mut |run| macro_definition_at(run).is_some_and(|(own, _)| own.is(name)))
}

/// `replace` gets the name of each macro that is called, and whether its path begins with `std` or
/// `core`.
fn with_calls_replaced(
    text: &str,
    tokens: &[Token],
    replace: impl Fn(&str, bool) -> Option<Replacement>,
) -> String {
    let mut edits = Edits::default();
    any_run(tokens, &mut |run| {
        if let Some((path, length)) = Path::at(run)
            && let Some((name, arguments)) = macro_call_at(&run[length - 1..])
        {
            let (end, replacement) =
                match replace(name.name(), path.segments[0].is_any(&["std", "core"])) {
                    Some(Replacement::Value(value)) if arguments.inner.is_empty() => {
                        (arguments.origin.offset + arguments.before_close.len() + 2, value)
                    }
                    Some(Replacement::OtherMacro(other)) => {
                        (name.origin.offset + name.text.len(), other)
                    }
                    _ => return false,
                };
            // The tail of a longer path overlaps that path's edit, and is not adopted.
            edits.adopt(vec![Edit { bytes: run[0].origin.offset..end, replacement }]);
        }
        false
    });
    edits.apply(text).map_or_else(|| text.to_owned(), |(settled, _)| settled)
}
