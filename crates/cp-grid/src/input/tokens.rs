//! Splitting a stream into tokens, a chunk at a time, while keeping track of the place.

use std::io::{ErrorKind, Read};

use super::bulk::{Batch, LOOK_BEHIND};
use super::refuse;
use super::supply::Supply;
use crate::vectors::with_widest;

const CHUNK: usize = 32 << 10;
const MAX_TOKEN: usize = 16 << 20;

pub(super) struct Tokens<R> {
    pub supply: Supply<R>,
    /// `LOOK_BEHIND` spaces, then the chunk, of which `start..end` is unread.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The line on which the chunk begins, and how many tokens of it came before.
    place: (usize, usize),
    batch: Batch,
}

impl<R: Read> Tokens<R> {
    pub fn new(supply: Supply<R>) -> Self {
        // Zeroed memory costs nothing until it is used, which a small input never does.
        let mut buffer = vec![0; CHUNK];
        buffer[..LOOK_BEHIND].fill(b' ');
        Tokens {
            supply,
            buffer,
            start: LOOK_BEHIND,
            end: LOOK_BEHIND,
            place: (1, 0),
            batch: Batch::new(),
        }
    }

    /// The next token, which is empty at the end of the input. Reads no further than its end.
    pub fn peek(&mut self) -> &[u8] {
        if self.supply.is_taken_over() {
            refuse(
                "a plain `input!` has read ahead of the scanner; write `input! { from &mut scanner, … }`",
            );
        }
        let mut length = 0;
        loop {
            let rest = &self.buffer[self.start + length..self.end];
            if rest.is_empty() {
                if !self.refill() {
                    break;
                }
                // The chunk may have ended inside a separator of three bytes.
                length = length.saturating_sub(2);
                continue;
            }
            match separator_length(rest) {
                0 => length += 1,
                skipped if length == 0 => self.start += skipped,
                _ => break,
            }
        }
        &self.buffer[self.start..self.start + length]
    }

    /// Moves past the token that `peek` gave.
    pub fn take(&mut self, length: usize) -> &[u8] {
        self.start += length;
        self.supply.release(self.end - self.start);
        &self.buffer[self.start - length..self.start]
    }

    /// Fills the front of `out` on the fast path, and returns how much of it. If a number is not
    /// admitted, it takes none, and leaves the careful path to find which.
    pub fn take_short_numbers<T: Default + TryFrom<u32>>(
        &mut self,
        out: &mut [T],
        admits: impl Fn(u32) -> bool,
    ) -> usize {
        let (values, end) = self.batch.read(&self.buffer[..self.end], self.start, out.len());
        let (least, most) = with_widest(
            #[inline(always)]
            || {
                let (mut least, mut most) = (u32::MAX, 0);
                for (slot, &value) in out.iter_mut().zip(values) {
                    *slot = value.try_into().unwrap_or_default();
                    (least, most) = (least.min(value), most.max(value));
                }
                (least, most)
            },
        );
        if !admits(least) || !admits(most) || self.supply.is_taken_over() {
            return 0;
        }
        self.start = end;
        self.supply.release(self.end - end);
        values.len()
    }

    /// Whether a token can be had without waiting for more input.
    pub fn has_buffered_token(&self) -> bool {
        self.buffer[self.start..self.end].iter().any(u8::is_ascii_graphic)
    }

    /// Says that the next token is not the `expected` one, and where.
    #[cold]
    pub fn complaint(&mut self, expected: &str) -> String {
        let found = match std::str::from_utf8(self.peek()) {
            Ok("") => "the end of the input".to_owned(),
            Ok(token) => match token.char_indices().nth(40) {
                Some((cut, _)) => format!("{:?}...", &token[..cut]),
                None => format!("{token:?}"),
            },
            Err(_) => "text that is not UTF-8".to_owned(),
        };
        format!("{}: expected {expected}, found {found}", self.place())
    }

    fn place(&self) -> String {
        let (line, before) = self.place_of_start();
        format!("line {line}, token {}", before + 1)
    }

    fn place_of_start(&self) -> (usize, usize) {
        let ((line, before), used) = (self.place, &self.buffer[..self.start]);
        let last_line = used.rsplit(|&byte| byte == b'\n').next().unwrap_or(used);
        let lines = count_newlines(used);
        (line + lines, count_tokens(last_line) + if lines == 0 { before } else { 0 })
    }

    /// Moves what is unread to the front and reads once. Returns whether anything came.
    fn refill(&mut self) -> bool {
        self.place = self.place_of_start();
        self.buffer.copy_within(self.start..self.end, LOOK_BEHIND);
        self.end -= self.start - LOOK_BEHIND;
        self.start = LOOK_BEHIND;
        if self.end == self.buffer.len() {
            if self.end >= MAX_TOKEN {
                refuse(&format!("{}: expected a token under 16 MiB, found more", self.place()));
            }
            self.buffer.resize(self.end * 2, 0);
        }
        loop {
            match self.supply.read(&mut self.buffer[self.end..]) {
                Ok(count) => {
                    self.end += count;
                    return count > 0;
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => refuse(&format!("cannot read the input: {error}")),
            }
        }
    }
}

fn separator_length(bytes: &[u8]) -> usize {
    match bytes {
        [b' ' | b'\t'..=b'\r', ..] => 1,
        // What pasting brings along: no-break, ideographic and typographic spaces, and the BOM.
        [0xC2, 0xA0, ..] => 2,
        [0xE3, 0x80, 0x80, ..] | [0xE2, 0x80, 0x80..=0x8B, ..] | [0xEF, 0xBB, 0xBF, ..] => 3,
        _ => 0,
    }
}

fn count_tokens(mut bytes: &[u8]) -> usize {
    if bytes.is_ascii() {
        let ends = bytes
            .iter()
            .zip(&bytes[bytes.len().min(1)..])
            .map(|(&a, &b)| u32::from((a > b' ') & (b <= b' ')));
        return ends.sum::<u32>() as usize + usize::from(bytes.last() > Some(&b' '));
    }
    let (mut count, mut is_inside) = (0, false);
    while !bytes.is_empty() {
        let skipped = separator_length(bytes);
        count += usize::from(skipped == 0 && !is_inside);
        (is_inside, bytes) = (skipped == 0, &bytes[skipped.max(1)..]);
    }
    count
}

fn count_newlines(bytes: &[u8]) -> usize {
    // Counting in single bytes lets the compiler count sixteen at a time.
    let in_run = |run: &[u8]| run.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
    bytes.chunks(224).map(|run| usize::from(in_run(run))).sum()
}
