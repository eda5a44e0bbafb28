//! Limits on the input, far above real use, so that nothing can exhaust time or stack.

use std::fmt;

use crate::syntax::Token;

pub const FILE_BYTES: u64 = 8 << 20;
pub const TOTAL_BYTES: u64 = 64 << 20;
pub const FILES: usize = 10_000;
/// Of brackets in a file, and of modules.
pub const NESTING: usize = 256;
/// Tokens in a row with no comma, semicolon or block between them: `a + a + …` nests too.
pub const EXPRESSION_TOKENS: usize = 10_000;
/// Each `else if` nests in the one before, and rustc crashes on a long enough chain.
pub const ELSE_BRANCHES: usize = 2000;
const MACRO_DEPTH: usize = 1024;
/// Tokens that one macro call may write.
const CALL_TOKENS: usize = 250_000;
// For all the macros among one crate's items, or in one item's body.
const MACRO_CALLS: usize = 50_000;
const EXPANDED_TOKENS: usize = 4_000_000;
/// Enough for the parser at the limits above.
pub const STACK_BYTES: usize = 512 << 20;

/// The work that macros have made so far.
#[derive(Default)]
pub struct Expansions {
    calls: usize,
    tokens: usize,
}

impl Expansions {
    /// Counts a call inside `depth` others. `Err` names the limit that it broke.
    pub fn count(&mut self, written: &[Token], depth: usize) -> Result<(), String> {
        let tokens = written.iter().map(Token::count).sum();
        self.calls += 1;
        self.tokens += tokens;
        let measures = [
            (depth, MACRO_DEPTH, "levels of nesting"),
            (tokens, CALL_TOKENS, "tokens at once"),
            (self.calls, MACRO_CALLS, "calls"),
            (self.tokens, EXPANDED_TOKENS, "tokens"),
        ];
        match measures.iter().find(|(used, limit, _)| used > limit) {
            Some((_, limit, unit)) => {
                Err(format!("this macro expands to more than {limit} {unit}"))
            }
            None => Ok(()),
        }
    }
}

/// Input past a limit, or a cycle. It is refused before Cargo runs, as rustc may hang or crash.
#[derive(Debug)]
pub struct Excessive(pub String);

impl fmt::Display for Excessive {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Excessive {}
