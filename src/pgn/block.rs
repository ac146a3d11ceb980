//! Looks at sixteen bytes at once. Tags and comments are too short to repay a call of `memchr`.

pub(super) const WIDTH: usize = 16;

/// Each method gives one bit for each byte, the first byte's lowest.
#[derive(Clone, Copy)]
pub(super) struct Block<'a>(pub &'a [u8; WIDTH]);

impl Block<'_> {
    /// The bytes that are ASCII letters.
    #[inline(always)]
    pub fn letters(self) -> u32 {
        self.marks(|byte| (byte | 0x20).wrapping_sub(b'a') < 26)
    }

    /// The compiler turns the tests into vector instructions, but needs help to gather the results.
    #[inline(always)]
    fn marks(self, test: impl Fn(u8) -> bool) -> u32 {
        let mut flags = [0; WIDTH];
        for (flag, &byte) in flags.iter_mut().zip(self.0) {
            *flag = if test(byte) { 0xFF } else { 0 };
        }
        gather(flags)
    }
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline(always)]
#[expect(unsafe_code, reason = "the standard library has no safe form of this instruction")]
fn gather(flags: [u8; WIDTH]) -> u32 {
    use std::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8};
    // SAFETY: SSE2 is enabled, and the load reads the sixteen bytes of `flags` at any alignment.
    unsafe { _mm_movemask_epi8(_mm_loadu_si128(flags.as_ptr().cast())) as u32 }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
use gather_portably as gather;

#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
#[inline(always)]
fn gather_portably(flags: [u8; WIDTH]) -> u32 {
    // The product adds the eight bytes up in the highest.
    let eight = |half: u64| {
        ((half & 0x8040_2010_0804_0201).wrapping_mul(0x0101_0101_0101_0101) >> 56) as u32
    };
    let flags = u128::from_le_bytes(flags);
    eight(flags as u64) | eight((flags >> 64) as u64) << 8
}

#[inline(always)]
fn marks_of_pair(pair: &[u8], test: impl Fn(u8) -> bool + Copy) -> Option<u32> {
    Some(Block(pair.first_chunk()?).marks(test) | Block(pair.last_chunk()?).marks(test) << WIDTH)
}

/// [`find_byte`] in two blocks.
#[inline(always)]
pub(super) fn find_in_pair(
    pair: &[u8; 2 * WIDTH],
    test: impl Fn(u8) -> bool + Copy,
) -> Option<usize> {
    let marks = marks_of_pair(pair, test)?;
    (marks != 0).then(|| marks.trailing_zeros() as usize)
}

/// [`find_byte`] in four blocks, with no branch between them.
#[inline(always)]
pub(super) fn find_in_four(
    four: &[u8; 4 * WIDTH],
    test: impl Fn(u8) -> bool + Copy,
) -> Option<usize> {
    let (first, second) = four.split_at(2 * WIDTH);
    let marks =
        u64::from(marks_of_pair(first, test)?) | u64::from(marks_of_pair(second, test)?) << 32;
    (marks != 0).then(|| marks.trailing_zeros() as usize)
}

/// The offset of the first byte that passes `test`, which should not branch.
#[inline(always)]
pub(crate) fn find_byte(input: &[u8], test: impl Fn(u8) -> bool + Copy) -> Option<usize> {
    let mut rest = input;
    while let Some((pair, after)) = rest.split_first_chunk() {
        if let Some(found) = find_in_pair(pair, test) {
            return Some(input.len() - rest.len() + found);
        }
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
            let bytes: Vec<u8> = (0..random.usize(..100)).map(|_| random.u8(8..)).collect();
            let plain = bytes.iter().position(|&byte| byte == b'}' || byte <= b'\r');
            assert_eq!(find_byte(&bytes, |byte| byte == b'}' || byte <= b'\r'), plain);
            if let Some(block) = bytes.first_chunk() {
                let flags = block.map(|byte| 0xFF * u8::from(byte.is_ascii_alphabetic()));
                assert_eq!(Block(block).letters(), gather_portably(flags));
            }
        }
    }
}
