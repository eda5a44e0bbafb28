//! Splitting a stream into tokens, a chunk at a time, while keeping track of the place.

use std::io::{ErrorKind, Read};

use super::bulk::{Batch, LOOK_BEHIND};
use super::place::{Place, separator_length};
use super::refuse;
use super::supply::Supply;
use crate::vectors::with_widest;

const CHUNK: usize = 32 << 10;
const MAX_TOKEN: usize = 16 << 20;

pub(super) struct Tokens<R> {
    pub supply: Supply<R>,
    /// `LOOK_BEHIND` spaces, then the chunk, of which `start..end` is unread. A zero follows it,
    /// which stops the fast path.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// Where the chunk begins.
    place: Place,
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
            place: Place::default(),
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
        let (values, end) = self.batch.read(&self.buffer, self.start, out.len());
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
        let mut place = self.place.clone();
        place.pass(&self.buffer[..self.start]);
        place.describe()
    }

    /// Moves what is unread to the front and reads once. Returns whether anything came.
    fn refill(&mut self) -> bool {
        self.place.pass(&self.buffer[..self.start]);
        self.buffer.copy_within(self.start..self.end, LOOK_BEHIND);
        self.end -= self.start - LOOK_BEHIND;
        self.start = LOOK_BEHIND;
        if self.end + 1 == self.buffer.len() {
            if self.buffer.len() >= MAX_TOKEN {
                refuse(&format!("{}: expected a token under 16 MiB, found more", self.place()));
            }
            self.buffer.resize(self.buffer.len() * 2, 0);
        }
        let last = self.buffer.len() - 1;
        loop {
            match self.supply.read(&mut self.buffer[self.end..last]) {
                Ok(count) => {
                    self.end += count;
                    self.buffer[self.end] = 0;
                    return count > 0;
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => refuse(&format!("cannot read the input: {error}")),
            }
        }
    }
}
