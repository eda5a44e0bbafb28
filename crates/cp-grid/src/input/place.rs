//! Lines and tokens so far, for messages. Few runs need one, so most of the counting is put off.

use super::supply::PIECE;

#[derive(Clone, Default)]
pub(super) struct Place {
    line_breaks: usize,
    /// The last text that had a line break.
    broken: Vec<u8>,
    tokens_since: usize,
}

impl Place {
    /// Moves past `text`, which cuts no token in two.
    pub fn pass(&mut self, text: &[u8]) {
        // Counting in single bytes lets the compiler count sixteen at a time.
        let in_run = |run: &[u8]| run.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
        let line_breaks: usize = text.chunks(224).map(|run| usize::from(in_run(run))).sum();
        if line_breaks == 0 {
            self.tokens_since += count_tokens(text);
        } else {
            self.broken.clear();
            text.chunks(PIECE).for_each(|piece| self.broken.extend_from_slice(piece));
            (self.line_breaks, self.tokens_since) = (self.line_breaks + line_breaks, 0);
        }
    }

    /// Where the next token is.
    pub fn describe(&self) -> String {
        let line = self.broken.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let before = count_tokens(line) + self.tokens_since;
        format!("line {}, token {}", self.line_breaks + 1, before + 1)
    }
}

pub(super) fn separator_length(bytes: &[u8]) -> usize {
    match bytes {
        [b' ' | b'\t'..=b'\r', ..] => 1,
        // What pasting brings along: no-break, ideographic and typographic spaces, and the BOM.
        [0xC2, 0xA0, ..] => 2,
        [0xE3, 0x80, 0x80, ..] | [0xE2, 0x80, 0x80..=0x8B, ..] | [0xEF, 0xBB, 0xBF, ..] => 3,
        _ => 0,
    }
}

fn count_tokens(mut bytes: &[u8]) -> usize {
    if bytes.is_ascii() && !bytes.is_empty() {
        let starts =
            bytes.iter().zip(&bytes[1..]).map(|(&a, &b)| u32::from((a <= b' ') & (b > b' ')));
        return starts.sum::<u32>() as usize + usize::from(bytes[0] > b' ');
    }
    let (mut count, mut is_inside) = (0, false);
    while !bytes.is_empty() {
        let skipped = separator_length(bytes);
        count += usize::from(skipped == 0 && !is_inside);
        (is_inside, bytes) = (skipped == 0, &bytes[skipped.max(1)..]);
    }
    count
}
