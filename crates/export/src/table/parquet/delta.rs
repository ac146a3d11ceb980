//! Parquet's `DELTA_BYTE_ARRAY`: each text as how much it shares with the one before, and the rest.
//!
//! It spares zstd a third of the bytes of FENs, and of the matches that it would have to find.

use super::hybrid::push_varint;

/// How many lengths share a width.
const BLOCK: usize = 128;

/// Texts are compared and copied at this size, which spares a branch on where they differ or end.
const WINDOW: usize = 80;

/// Appends the texts between `offsets`: what each shares, how long each rest is, and the rests.
pub(super) fn stage_prefixed(offsets: &[i64], text: &[u8], out: &mut Vec<u8>) {
    let (count, start) = (offsets.len() - 1, out.len());
    out.resize(start + 8 * count + (offsets[count] - offsets[0]) as usize + WINDOW, 0);
    let (lengths, rests) = out[start..].split_at_mut(8 * count);
    let (shares, sizes) = lengths.as_chunks_mut().0.split_at_mut(count);
    let (mut before, mut before_size, mut at) = (text, 0, 0);
    for ((&[from, to], share), size) in offsets.array_windows().zip(shares).zip(sizes) {
        let (this, this_size) = (&text[from as usize..], (to - from) as usize);
        let shared = shared_length(before, this).min(before_size).min(this_size);
        let (rest, rest_size) = (&this[shared..], this_size - shared);
        match rest.first_chunk::<WINDOW>() {
            Some(window) if rest_size <= WINDOW => rests[at..][..WINDOW].copy_from_slice(window),
            _ => rests[at..][..rest_size].copy_from_slice(&rest[..rest_size]),
        }
        (*share, *size) = ((shared as u32).to_le_bytes(), (rest_size as u32).to_le_bytes());
        (before, before_size, at) = (this, this_size, at + rest_size);
    }
    out.truncate(start + 8 * count + at);
}

/// How many bytes both start with, up to 48. It is 0 if either is shorter than that.
#[inline(always)]
fn shared_length(one: &[u8], other: &[u8]) -> usize {
    let (Some(one), Some(other)) = (one.first_chunk::<48>(), other.first_chunk::<48>()) else {
        return 0;
    };
    let words = one.as_chunks().0.iter().zip(other.as_chunks().0).rev();
    let bits = words.fold(0, |later, (&a, &b)| {
        let differences = u64::from_le_bytes(a) ^ u64::from_le_bytes(b);
        differences.trailing_zeros() + later * u32::from(differences == 0)
    });
    bits as usize / 8
}

/// The lengths of the texts of one page: what each shares, and its rest.
#[derive(Default)]
pub(super) struct PrefixLengths([Vec<u32>; 2]);

impl PrefixLengths {
    /// Takes the lengths of so many staged texts, and returns their rests.
    pub fn take<'a>(&mut self, count: usize, mut staged: &'a [u8]) -> &'a [u8] {
        for lengths in &mut self.0 {
            let bytes = staged.split_off(..4 * count).unwrap_or_default();
            lengths.extend(bytes.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)));
        }
        staged
    }

    /// Appends what stands before the rests in a page, and starts the next page.
    pub fn finish_page(&mut self, out: &mut Vec<u8>) {
        for lengths in &mut self.0 {
            push_deltas(lengths, out);
            lengths.clear();
        }
    }
}

/// Appends lengths below 32,768 as `DELTA_BINARY_PACKED`, with one miniblock to a block. Whole bytes
/// are quicker to write than fewer bits, and zstd packs them as well.
fn push_deltas(lengths: &[u32], out: &mut Vec<u8>) {
    let (&first, later) = lengths.split_first().unwrap_or((&0, &[]));
    // A signed number is doubled, and is one less than that if it is negative.
    [BLOCK, 1, lengths.len(), 2 * first as usize].into_iter().for_each(|it| push_varint(it, out));
    let width = if lengths.iter().fold(0, |bits, length| bits | length) < 128 { 8 } else { 16 };
    for (block, before) in later.chunks(BLOCK).zip(lengths.chunks(BLOCK)) {
        push_varint((1 << width) - 1, out);
        out.push(width as u8);
        let end = out.len() + BLOCK * width / 8;
        let above_least = |(this, before): (&u32, &u32)| this + (1 << (width - 1)) - before;
        let deltas = block.iter().zip(before).map(above_least);
        match width {
            8 => out.extend(deltas.map(|delta| delta as u8)),
            _ => out.extend(deltas.flat_map(|delta| (delta as u16).to_le_bytes())),
        }
        out.resize(end, 0);
    }
}
