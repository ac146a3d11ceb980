//! Rising numbers in few bits, as the gaps between them.
//!
//! A gap is its width in bits, and its bits below the top one. Widths repeat and are packed with
//! zstd; the bits are as good as random. The record is the count, the bits and the widths.

use std::io;

use zstd::zstd_safe::CParameter;

use crate::bytes::{ByteReader, push_number, push_string};
use crate::container::MOST_UNPACKED_BYTES;

pub(crate) fn pack(rising: &[u32]) -> io::Result<Vec<u8>> {
    let (mut widths, mut bits) = (Vec::with_capacity(rising.len()), Vec::new());
    let (mut last, mut waiting, mut waiting_bits) = (0, 0u64, 0);
    for &number in rising {
        let gap = number - std::mem::replace(&mut last, number);
        widths.push((u32::BITS - gap.leading_zeros()) as u8);
        let top = gap.checked_ilog2().unwrap_or(0);
        waiting |= u64::from(gap & !(1 << top)) << waiting_bits;
        waiting_bits += top;
        if waiting_bits >= 32 {
            bits.extend((waiting as u32).to_le_bytes());
            (waiting, waiting_bits) = (waiting >> 32, waiting_bits - 32);
        }
    }
    bits.extend(&waiting.to_le_bytes()[..waiting_bits.div_ceil(8) as usize]);

    let mut packer = zstd::bulk::Compressor::new(1)?;
    // A short match is chance, and costs more than the widths that it stands for.
    packer.set_parameter(CParameter::MinMatch(7))?;
    let mut record = Vec::new();
    push_number(&mut record, rising.len() as u64);
    push_string(&mut record, &bits);
    record.extend(packer.compress(&widths)?);
    Ok(record)
}

/// The gaps between the numbers that were packed, from 0 on.
pub(crate) fn unpack(record: &[u8]) -> Option<impl Iterator<Item = u64>> {
    let mut reader = ByteReader(record);
    let count = reader.number().filter(|&count| count <= MOST_UNPACKED_BYTES)?;
    let (mut bits, mut waiting, mut waiting_bits) = (reader.string()?.iter(), 0u64, 0);
    let widths = zstd::bulk::decompress(reader.0, count).ok()?;
    Some(widths.into_iter().map(move |width| {
        let Some(top) = width.min(32).checked_sub(1) else { return 0 };
        while waiting_bits < top {
            waiting |= u64::from(*bits.next().unwrap_or(&0)) << waiting_bits;
            waiting_bits += 8;
        }
        let gap = (1 << top) | (waiting & ((1 << top) - 1));
        (waiting, waiting_bits) = (waiting >> top, waiting_bits - top);
        gap
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_of_every_width_come_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 0..200 {
            let number = |_| random.u32(..) >> random.u32(..32);
            let mut numbers: Vec<u32> = (0..count).map(number).collect();
            numbers.sort_unstable();
            let (record, mut sum) = (pack(&numbers).unwrap(), 0);
            let sums = unpack(&record).unwrap().map(|gap| {
                sum += gap;
                sum as u32
            });
            assert_eq!(sums.collect::<Vec<_>>(), numbers);
        }
    }
}
