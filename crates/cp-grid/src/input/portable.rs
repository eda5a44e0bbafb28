//! The fast path's two steps, for any processor.

use super::bulk::BLOCK;

/// One bit per byte: which are digits, and which are blanks.
pub(super) fn classify(block: &[u8; BLOCK]) -> (u64, u64) {
    block.iter().rev().fold((0, 0), |(digits, blanks), byte| {
        let blank = matches!(byte, b' ' | b'\t'..=b'\r');
        (digits << 1 | u64::from(byte.is_ascii_digit()), blanks << 1 | u64::from(blank))
    })
}

/// The number that each word ends with: all its digits after the last blank.
pub(super) fn convert(words: &[u64; 4]) -> [u32; 4] {
    let push = |value: u32, byte: u8| {
        byte.checked_sub(b'0').map_or(0, |digit| value.wrapping_mul(10).wrapping_add(digit.into()))
    };
    words.map(|word| word.to_le_bytes().into_iter().fold(0, push))
}
