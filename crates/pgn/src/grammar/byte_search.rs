//! Looks at many bytes at once. Words, tags and comments are too short to repay a call of `memchr`.

const BLOCK: usize = 32;

const LANES: usize = 16;

/// One bit for each byte of `block` that passes `test` with the byte of `other` in the same place,
/// the first byte's lowest. `test` should not branch.
#[inline(always)]
pub(crate) fn marks<const N: usize>(
    block: &[u8; N],
    other: &[u8; N],
    test: impl Fn(u8, u8) -> bool,
) -> u64 {
    let blocks = block.as_chunks().0.iter().zip(other.as_chunks().0);
    let mut marks = 0;
    for (nth, (block, other)) in blocks.enumerate() {
        marks |= u64::from(block_marks(block, other, &test)) << (nth * BLOCK);
    }
    marks
}

/// [`marks`] for as many bytes as AVX2 takes at once.
#[inline(always)]
fn block_marks(block: &[u8; BLOCK], other: &[u8; BLOCK], test: &impl Fn(u8, u8) -> bool) -> u32 {
    let mut marks = 0;
    for nth in 0..BLOCK / LANES {
        // The compiler turns the tests into vector instructions, but needs help to gather them.
        let mut flags = [0; LANES];
        for (lane, flag) in flags.iter_mut().enumerate() {
            let at = nth * LANES + lane;
            *flag = if test(block[at], other[at]) { 0xFF } else { 0 };
        }
        marks |= u32::from(gather(flags)) << (nth * LANES);
    }
    marks
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline(always)]
#[expect(unsafe_code, reason = "the standard library has no safe form of this instruction")]
fn gather(flags: [u8; LANES]) -> u16 {
    use std::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8};
    // SAFETY: SSE2 is enabled, and the load reads the sixteen bytes of `flags` at any alignment.
    unsafe { _mm_movemask_epi8(_mm_loadu_si128(flags.as_ptr().cast())) as u16 }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
use gather_portably as gather;

#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
#[inline(always)]
fn gather_portably(flags: [u8; LANES]) -> u16 {
    // The product adds the eight bytes up in the highest.
    let eight = |half: u64| {
        ((half & 0x8040_2010_0804_0201).wrapping_mul(0x0101_0101_0101_0101) >> 56) as u16
    };
    let flags = u128::from_le_bytes(flags);
    eight(flags as u64) | eight((flags >> 64) as u64) << 8
}

/// The offset of the first byte that passes `test`, which should not branch.
#[inline(always)]
pub fn find_byte(input: &[u8], test: impl Fn(u8) -> bool + Copy) -> Option<usize> {
    let mut rest = input;
    while let Some((block, after)) = rest.split_first_chunk::<BLOCK>() {
        let marks = block_marks(block, block, &|byte, _| test(byte));
        if marks != 0 {
            return Some(input.len() - rest.len() + marks.trailing_zeros() as usize);
        }
        std::hint::cold_path();
        rest = after;
    }
    std::hint::cold_path();
    let found = rest.iter().position(|&byte| test(byte))?;
    Some(input.len() - rest.len() + found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_agree_with_a_plain_search() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let bytes: Vec<u8> = (0..random.usize(..200)).map(|_| random.u8(8..)).collect();
            let plain = bytes.iter().position(|&byte| byte == b'}' || byte <= b'\r');
            assert_eq!(find_byte(&bytes, |byte| byte == b'}' || byte <= b'\r'), plain);
            if let Some(lanes) = bytes.first_chunk() {
                let flags = lanes.map(|byte| 0xFF * u8::from(byte.is_ascii_alphabetic()));
                assert_eq!(gather(flags), gather_portably(flags));
            }
        }
    }
}
