//! Parquet's hybrid of run-length encoding and bit-packing, for numbers of `width` bits, up to 28.

/// Appends `count` times the same number.
pub(super) fn push_run(number: u32, count: usize, width: u32, out: &mut Vec<u8>) {
    push_varint(count << 1, out);
    out.extend_from_slice(&number.to_le_bytes()[..width.div_ceil(8) as usize]);
}

/// Appends numbers, padded to a multiple of eight. Nothing may follow them.
pub(super) fn push_packed(numbers: &[impl Into<u32> + Copy], width: u32, out: &mut Vec<u8>) {
    if numbers.is_empty() {
        return;
    }
    let groups = numbers.len().div_ceil(8);
    push_varint(groups << 1 | 1, out);
    let (mut at, end) = (out.len(), out.len() + groups * width as usize);
    out.resize(end + 8, 0);
    let (room, mut waiting, mut bits) = (&mut out[..], 0_u64, 0);
    let (pairs, odd) = numbers.as_chunks();
    let pairs =
        pairs.iter().map(|&[low, high]| u64::from(low.into()) | u64::from(high.into()) << width);
    pairs.chain(odd.iter().map(|&last| u64::from(last.into()))).for_each(|pair| {
        waiting |= pair << bits;
        room[at..at + 8].copy_from_slice(&waiting.to_le_bytes());
        bits += 2 * width;
        (at, waiting, bits) = (at + bits as usize / 8, waiting >> (bits & !7), bits % 8);
    });
    out.truncate(end);
}

pub(super) fn push_varint(mut number: usize, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bits_lie_as_in_the_formats_example() {
        let mut out = Vec::new();
        push_run(0x1FF, 100, 9, &mut out);
        assert_eq!(out.split_off(0), [0xC8, 1, 0xFF, 1]);
        push_packed(&[0_u8, 1, 2, 3, 4, 5, 6, 7, 5], 3, &mut out);
        assert_eq!(out, [5, 0b1000_1000, 0b1100_0110, 0b1111_1010, 5, 0, 0]);
    }
}
