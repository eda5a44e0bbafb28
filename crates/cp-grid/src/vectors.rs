//! Letting plain loops use wider vectors than `rustc -O` may assume.

/// Runs `job`, compiled for AVX2 if the processor has it. Only what is inlined into `job` gains, so
/// mark it `#[inline(always)]`. docs/performance.md says what this saves.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn with_widest<R>(job: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        unsafe fn with_avx2<R>(job: impl FnOnce() -> R) -> R {
            job()
        }
        // SAFETY: the processor has just said that it has AVX2.
        return unsafe { with_avx2(job) };
    }
    job()
}
