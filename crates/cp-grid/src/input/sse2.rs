//! The fast path's two steps in SSE2, which every x86-64 processor has. They mean what those in
//! `portable.rs` do; docs/performance.md says what they gain.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::bulk::BLOCK;

#[inline]
pub(super) fn classify(block: &[u8; BLOCK]) -> (u64, u64) {
    let (mut digits, mut blanks) = (0, 0);
    for (index, part) in block.chunks_exact(16).enumerate() {
        // SAFETY: SSE2 is there, and the unaligned load reads exactly `part`.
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

#[inline]
pub(super) fn convert(words: &[u64; 4]) -> [u32; 4] {
    // SAFETY: SSE2 is there, each load reads exactly two words, and any 16 bytes are four `u32`s.
    unsafe {
        let groups_of_four = |two: &[u64]| {
            let bytes = _mm_loadu_si128(two.as_ptr().cast());
            // Each blank wipes out all the bytes before it.
            let mut wiped = _mm_cmplt_epi8(bytes, _mm_set1_epi8(b'0' as i8));
            wiped = _mm_or_si128(wiped, _mm_srli_epi64(wiped, 8));
            wiped = _mm_or_si128(wiped, _mm_srli_epi64(wiped, 16));
            wiped = _mm_or_si128(wiped, _mm_srli_epi64(wiped, 32));
            let digits = _mm_andnot_si128(wiped, _mm_and_si128(bytes, _mm_set1_epi8(0x0F)));
            let pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
            _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100))
        };
        let groups = _mm_packs_epi32(groups_of_four(&words[..2]), groups_of_four(&words[2..]));
        std::mem::transmute(_mm_madd_epi16(groups, _mm_set1_epi32(1 << 16 | 10_000)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::portable;
    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn classifies_like_the_portable_path_at_every_alignment(
            bytes in prop::collection::vec(prop_oneof![any::<u8>(), 0..b'A'], 2 * BLOCK),
        ) {
            for block in bytes.windows(BLOCK) {
                let block = block.try_into().unwrap();
                prop_assert_eq!(classify(block), portable::classify(block));
            }
        }

        #[test]
        fn converts_like_the_portable_path(text in "([0-9]{1,9}[ \t\r\n]){20}") {
            for bytes in text.as_bytes().windows(32) {
                let words = [0, 8, 16, 24].map(|at| u64::from_le_bytes(bytes[at..at + 8].try_into().unwrap()));
                prop_assert_eq!(convert(&words), portable::convert(&words));
            }
        }
    }
}
