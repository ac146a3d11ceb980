//! Lets a hot loop use instructions that not every processor has.

/// Runs `work`, compiled for BMI2 and AVX2 if this processor has them. Only what is inlined into
/// `work` gains, and `work` itself must be marked `#[inline(always)]`.
#[inline(always)]
pub fn with_best_instructions<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        use std::sync::LazyLock;

        static MODERN: LazyLock<bool> =
            LazyLock::new(|| has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt"));

        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn modern<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        if *MODERN {
            // SAFETY: the processor has every feature that `modern` is compiled for.
            #[expect(unsafe_code, reason = "the only way to choose instructions at run time")]
            return unsafe { modern(work) };
        }
    }
    portable(work)
}

#[inline(never)]
fn portable<R>(work: impl FnOnce() -> R) -> R {
    work()
}
