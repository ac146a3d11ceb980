//! A block's rows of facts, without the bytes that are the same in all of them.
//!
//! The record is the first row, a bit for each byte in which some row differs from it, and then each
//! of those bytes for every row. zstd would save twice as much, but every search reads this record.

use crate::bytes::ByteReader;
use crate::facts::GameFacts;

const WIDTH: usize = GameFacts::BYTES;

fn marked(bits: u32) -> impl Iterator<Item = usize> {
    (0..WIDTH).filter(move |at| bits >> at & 1 == 1)
}

pub(crate) fn pack(rows: &[[u8; WIDTH]]) -> Vec<u8> {
    let first = rows.first().unwrap_or(&[0; WIDTH]);
    let varies = |at: &usize| rows.iter().any(|row| row[*at] != first[*at]);
    let bits: u32 = (0..WIDTH).filter(varies).map(|at| 1 << at).sum();
    let varying = marked(bits).flat_map(|at| rows.iter().map(move |row| row[at]));
    first.iter().copied().chain(bits.to_le_bytes()).chain(varying).collect()
}

/// The `count` rows that `record` starts with, and then the rest of it.
pub(crate) fn unpack(record: &[u8], count: usize) -> Option<Vec<u8>> {
    let mut reader = ByteReader(record);
    let (first, bits) = (reader.array::<WIDTH>()?, u32::from_le_bytes(reader.array()?));
    let (varying, rest) = reader.0.split_at_checked(count * bits.count_ones() as usize)?;
    let mut rows = Vec::with_capacity(count + rest.len().div_ceil(WIDTH));
    rows.resize(count, first);
    for (at, bytes) in marked(bits).zip(varying.chunks(count.max(1))) {
        rows.iter_mut().zip(bytes).for_each(|(row, &byte)| row[at] = byte);
    }
    let mut bytes = rows.into_flattened();
    bytes.extend_from_slice(rest);
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bytes_that_vary_are_stored_for_each_row() {
        let row = |number: u8| std::array::from_fn(|at| if at % 31 == 0 { number } else { 7 });
        let rows: Vec<[u8; WIDTH]> = (0..100).map(row).collect();
        let record = [pack(&rows), b"rest".to_vec()].concat();
        assert_eq!(record.len(), WIDTH + 4 + 2 * 100 + 4);
        assert_eq!(unpack(&record, 100).unwrap(), [rows.as_flattened(), b"rest"].concat());
        assert_eq!(unpack(&record[..200], 100), None);
    }
}
