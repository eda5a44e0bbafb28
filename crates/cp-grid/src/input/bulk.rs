//! The fast path: finds the tokens of 64 bytes at once, and converts each without a loop.
//!
//! It takes only what is plainly right: up to seven digits between ASCII blanks. It stops before
//! anything else, and the careful path reads or rejects that token.

/// A number is loaded as the eight bytes that end with it.
pub(super) const LOOK_BEHIND: usize = 8;
const BLOCK: usize = 64;

/// Reads numbers from `bytes[*at..]` into `out`, moves `at` past them and returns their count.
/// `at` is at least `LOOK_BEHIND`.
pub(super) fn read_short_numbers<T>(
    bytes: &[u8],
    at: &mut usize,
    out: &mut [T],
    admit: impl Fn(u32) -> Option<T>,
) -> usize {
    let (mut start, mut count) = (*at, 0);
    'blocks: while let Some(window) = bytes.get(start - LOOK_BEHIND..start + BLOCK) {
        let (digits, blanks) = classify(window[LOOK_BEHIND..].try_into().unwrap());
        let strange = !(digits | blanks);
        let before_strange = !strange & strange.wrapping_sub(1);
        let mut ends = blanks & digits << 1 & before_strange;
        if ends == 0 || blanks & 1 == 0 {
            break;
        }
        let mut read = 0;
        while ends != 0 {
            let end = ends.trailing_zeros() as usize;
            let word = u64::from_le_bytes(window[end..end + 8].try_into().unwrap());
            match (out.get_mut(count), last_number(word).and_then(&admit)) {
                (Some(slot), Some(value)) => *slot = value,
                _ => {
                    start += read;
                    break 'blocks;
                }
            }
            (read, count) = (end, count + 1);
            ends &= ends - 1;
        }
        start += read;
    }
    *at = start;
    count
}

/// The number that ends eight bytes of digits and blanks, unless it may be longer than they are.
#[inline]
fn last_number(word: u64) -> Option<u32> {
    // Bit 4 is set in every digit and in no blank.
    let last_blank = (!word & 0x1010_1010_1010_1010).checked_ilog2()?;
    let digits = word & 0x0F0F_0F0F_0F0F_0F0F & u64::MAX << last_blank;
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32)
}

/// One bit per byte: which are digits, and which are blanks.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)] // Measured in docs/performance.md.
#[inline]
fn classify(block: &[u8; BLOCK]) -> (u64, u64) {
    use std::arch::x86_64::*;

    let (mut digits, mut blanks) = (0, 0);
    for (index, part) in block.chunks_exact(16).enumerate() {
        // SAFETY: every x86-64 processor has SSE2, and the unaligned load reads exactly `part`.
        unsafe {
            let bytes = _mm_loadu_si128(part.as_ptr().cast());
            let between = |low: u8, high: u8| {
                let above_low = _mm_sub_epi8(bytes, _mm_set1_epi8(low as i8));
                let clamped = _mm_min_epu8(above_low, _mm_set1_epi8((high - low) as i8));
                _mm_cmpeq_epi8(above_low, clamped)
            };
            let blank = _mm_or_si128(between(b' ', b' '), between(b'\t', b'\r'));
            digits |= (_mm_movemask_epi8(between(b'0', b'9')) as u64) << (16 * index);
            blanks |= (_mm_movemask_epi8(blank) as u64) << (16 * index);
        }
    }
    (digits, blanks)
}

#[cfg(not(target_arch = "x86_64"))]
use classify_portably as classify;

#[cfg(any(test, not(target_arch = "x86_64")))]
fn classify_portably(block: &[u8; BLOCK]) -> (u64, u64) {
    block.iter().rev().fold((0, 0), |(digits, blanks), byte| {
        let blank = matches!(byte, b' ' | b'\t'..=b'\r');
        (digits << 1 | u64::from(byte.is_ascii_digit()), blanks << 1 | u64::from(blank))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn vector_and_portable_paths_agree_at_every_alignment(
            bytes in prop::collection::vec(prop_oneof![any::<u8>(), 0..b'A'], 2 * BLOCK),
        ) {
            for block in bytes.windows(BLOCK) {
                let block = block.try_into().unwrap();
                prop_assert_eq!(classify(block), classify_portably(block));
            }
        }
    }

    #[test]
    fn takes_plain_numbers_and_stops_before_anything_else() {
        for odd in ["12345678", "-1", "1x", "1.5", "7\u{a0}", "9999999"] {
            let text = format!("{:9}0 42\r\n1234567\t{odd} 5{:64}", "", "");
            let (mut at, mut out) = (LOOK_BEHIND, [0; 9]);
            let admit = |value| (value < 2_000_000).then_some(value);
            let count = read_short_numbers(text.as_bytes(), &mut at, &mut out, admit);
            assert_eq!(out[..count], [0, 42, 1_234_567], "before {odd}");
            assert!(text[at + 1..].starts_with(odd));
        }
    }
}
