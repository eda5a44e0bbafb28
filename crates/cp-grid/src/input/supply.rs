//! Where a scanner's bytes come from.

use std::io::{self, BufRead, Read};

/// Input is copied this many bytes at a time. For much more, the C library uses an instruction
/// (`rep movsb`) that is several times slower on AMD's Zen 3.
pub(super) const PIECE: usize = 1024;

pub(super) enum Supply<R> {
    Reader(R),
    /// Standard input, which a plain `input!` may read after us. So we copy from std's buffer, and
    /// let go of its bytes only once they are used. This many of them are copied but still there.
    Stdin {
        held: usize,
    },
}

impl<R: Read> Supply<R> {
    pub fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.release(0);
        match self {
            Supply::Reader(reader) => reader.read(out),
            Supply::Stdin { held } => {
                let mut stdin = io::stdin().lock();
                let mut bytes = stdin.fill_buf()?;
                for piece in out.chunks_mut(PIECE) {
                    *held += bytes.read(piece)?;
                }
                Ok(*held)
            }
        }
    }

    /// Says that all is used but the last `unread` bytes.
    pub fn release(&mut self, unread: usize) {
        if let Supply::Stdin { held } = self {
            io::stdin().lock().consume(held.saturating_sub(unread));
            *held = unread.min(*held);
        }
    }

    /// Whether something else has read since we did. A plain `input!` reads ahead, so the rest of
    /// the input is then its own.
    pub fn is_taken_over(&self) -> bool {
        let Supply::Stdin { held: held @ 1.. } = *self else { return false };
        io::stdin().lock().fill_buf().map_or(true, |rest| rest.len() != held)
    }
}
