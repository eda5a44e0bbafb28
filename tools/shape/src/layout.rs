//! Writing tokens as the lines of an input.

use std::ops::Range;

/// The text of an input, as it is being written.
#[derive(Default)]
pub struct Layout {
    bytes: Vec<u8>,
    line: Line,
    /// How many `( )` are open. Inside them, no line ends.
    open_rows: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Line {
    #[default]
    NotBegun,
    /// An array of no numbers still has its line, as it has on a judge.
    Empty,
    HasTokens,
}

/// A point to go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    pub length: usize,
    line: Line,
    open_rows: usize,
}

impl Layout {
    pub fn token(&mut self, token: &[u8]) {
        // Doubling, as a `Vec` does by itself, would ask for 512 MiB to hold a little over 256.
        if self.bytes.capacity() - self.bytes.len() < token.len() + 2 {
            self.bytes.reserve_exact(token.len() + 256 + self.bytes.len() / 8);
        }
        if self.line == Line::HasTokens {
            self.bytes.push(b' ');
        }
        self.line = Line::HasTokens;
        self.bytes.extend_from_slice(token);
    }

    pub fn number(&mut self, value: i128, digits: u32) {
        match i64::try_from(value) {
            // Nearly every number takes this way, which is several times faster.
            Ok(value) if digits == 0 => self.token(itoa::Buffer::new().format(value).as_bytes()),
            _ => self.token(decimal(value, digits).as_bytes()),
        }
    }

    /// Writes tokens and line ends again that were written before.
    pub fn repeat(&mut self, text: &str) {
        for line in text.split_inclusive('\n') {
            self.begin_line();
            line.split_ascii_whitespace().for_each(|token| self.token(token.as_bytes()));
            if line.ends_with('\n') {
                self.end_line();
            }
        }
    }

    /// The closing tokens of an array with `until`.
    pub fn ending(&mut self, tokens: &[String]) {
        tokens.iter().for_each(|token| self.token(token.as_bytes()));
    }

    pub fn begin_line(&mut self) {
        if self.line == Line::NotBegun {
            self.line = Line::Empty;
        }
    }

    pub fn end_line(&mut self) {
        if self.open_rows == 0 && self.line != Line::NotBegun {
            self.bytes.push(b'\n');
            self.line = Line::NotBegun;
        }
    }

    pub fn open_row(&mut self) {
        self.open_rows += 1;
    }

    pub fn close_row(&mut self) {
        self.open_rows -= 1;
    }

    pub fn mark(&self) -> Mark {
        Mark { length: self.bytes.len(), line: self.line, open_rows: self.open_rows }
    }

    pub fn go_back(&mut self, mark: Mark) {
        self.bytes.truncate(mark.length);
        (self.line, self.open_rows) = (mark.line, mark.open_rows);
    }

    pub fn since(&mut self, mark: Mark) -> &mut [u8] {
        &mut self.bytes[mark.length..]
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A [`Mark`] after these bytes is no longer valid.
    pub fn replace(&mut self, old: Range<usize>, new: Vec<u8>) {
        let rest = self.bytes.split_off(old.end);
        self.bytes.truncate(old.start);
        self.bytes.extend_from_slice(&new);
        self.bytes.extend_from_slice(&rest);
    }

    pub fn length(&self) -> usize {
        self.bytes.len()
    }

    pub fn into_text(self) -> String {
        String::from_utf8(self.bytes).expect("tokens are whole strings or ASCII letters")
    }
}

/// `value` with a point before its last `digits` digits: −5 with 2 digits is `-0.05`.
pub fn decimal(value: i128, digits: u32) -> String {
    if digits == 0 {
        return value.to_string();
    }
    let (size, unit) = (value.unsigned_abs(), 10_u128.pow(digits));
    let sign = if value < 0 { "-" } else { "" };
    format!("{sign}{}.{:0width$}", size / unit, size % unit, width = digits as usize)
}

/// The reverse of [`decimal`]. The token may have fewer digits after its point, but not more.
pub fn scaled(token: &str, digits: u32) -> Option<i128> {
    if digits == 0 {
        return token.parse().ok();
    }
    let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
    let (fraction, width) = (fraction.trim_end_matches('0'), digits as usize);
    let is_decimal = whole.ends_with(|c: char| c.is_ascii_digit()) && fraction.len() <= width;
    is_decimal.then(|| format!("{whole}{fraction:0<width$}").parse().ok())?
}
