//! The fast path: finds the tokens of 64 bytes at once, and converts them four at a time.
//!
//! It takes only what is plainly right: up to eight digits between ASCII blanks. It stops before
//! anything else, and the careful path reads or rejects that token.

#[cfg(not(target_arch = "x86_64"))]
use super::portable::{classify, convert};
#[cfg(target_arch = "x86_64")]
use super::sse2::{classify, convert};

/// A number is loaded as the eight bytes that end with it.
pub(super) const LOOK_BEHIND: usize = 8;
pub(super) const BLOCK: usize = 64;
const BATCH: usize = 256;

/// Room for one batch of numbers, before and after they are converted.
pub(super) struct Batch {
    words: [u64; BATCH],
    values: [u32; BATCH],
}

impl Batch {
    pub fn new() -> Self {
        Batch { words: [0; BATCH], values: [0; BATCH] }
    }

    /// Up to `wanted` numbers from `bytes[start..]`, and where the last of them ends. `start` is at
    /// least `LOOK_BEHIND`.
    pub fn read(&mut self, bytes: &[u8], mut start: usize, wanted: usize) -> (&[u32], usize) {
        let words = &mut self.words[..wanted.min(BATCH)];
        let mut count = 0;
        while let Some(window) = bytes.get(start - LOOK_BEHIND..start + BLOCK) {
            let mut ends = number_ends(window[LOOK_BEHIND..].try_into().unwrap());
            let mut end = 0;
            while ends != 0 && count < words.len() {
                end = ends.trailing_zeros() as usize;
                words[count] = u64::from_le_bytes(window[end..end + 8].try_into().unwrap());
                count += 1;
                ends &= ends - 1;
            }
            if end == 0 {
                break;
            }
            start += end;
        }
        let fours = self.words.chunks_exact(4).zip(self.values.chunks_exact_mut(4));
        for (words, values) in fours.take((count + 3) / 4) {
            values.copy_from_slice(&convert(words.try_into().unwrap()));
        }
        (&self.values[..count], start)
    }
}

/// A bit for the blank after each number, as far as the block has only blanks and short numbers.
#[inline]
fn number_ends(block: &[u8; BLOCK]) -> u64 {
    let (digits, blanks) = classify(block);
    let pairs = digits & digits << 1;
    let fours = pairs & pairs << 2;
    let nines = fours & fours << 4 & digits << 8;
    // Unless the block begins with a blank, its first token may have begun before it.
    let strange = !(digits | blanks) | nines | digits & 1;
    blanks & digits << 1 & !strange & strange.wrapping_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_plain_numbers_and_stops_before_anything_else() {
        for odd in ["123456789", "-1", "1x", "1.5", "7\u{a0}"] {
            let text = format!("{:9}0 42\r\n12345678\t{odd} 5{:64}", "", "");
            let mut batch = Batch::new();
            let (values, end) = batch.read(text.as_bytes(), LOOK_BEHIND, 9);
            assert_eq!(values, [0, 42, 12_345_678], "before {odd}");
            assert!(text[end + 1..].starts_with(odd));
        }
    }
}
