//! Remembers what the move grammar made of each short word.
//!
//! A collection uses a few thousand spellings over and over. Parsing one branches on every byte in
//! an order that no processor can predict; looking it up does not branch at all.

use crate::notation::written::written;
use crate::notation::{Language, Parsed, Written};

const SLOT_BITS: u32 = 13;
const ONES: u64 = u64::from_ne_bytes([1; 8]);

pub(super) struct Memo {
    slots: Box<[(u64, Written)]>,
}

/// The bytes before the first blank as one number, and how many they are, if under eight.
#[inline(always)]
fn short_word(input: &[u8]) -> Option<(u64, usize)> {
    let bytes = u64::from_le_bytes(*input.first_chunk()?);
    let blanks = bytes.wrapping_sub(ONES * 0x21) & !bytes & (ONES * 0x80);
    let below_first_blank = blanks.wrapping_sub(1) & !blanks;
    (blanks != 0).then(|| (bytes & (below_first_blank >> 7), blanks.trailing_zeros() as usize / 8))
}

#[inline(always)]
fn slot_of(word: u64) -> usize {
    (word.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize
}

impl Memo {
    pub fn new() -> Memo {
        // No word fills all eight bytes.
        Memo { slots: vec![(u64::MAX, Written::NULL); 1 << SLOT_BITS].into() }
    }

    /// The move at the start of `input` and its length, if that word was parsed before.
    #[inline(always)]
    pub fn recall(&self, input: &[u8]) -> Option<(Written, usize)> {
        let (word, length) = short_word(input)?;
        let &(known, mv) = self.slots.get(slot_of(word))?;
        (known == word).then_some((mv, length))
    }

    pub fn parse<'a>(&mut self, language: Language, input: &'a [u8]) -> Parsed<'a, Written> {
        let (rest, mv) = written(language, input)?;
        // A move that a detached `e.p.` may follow does not end with its word.
        if let Some((word, length)) = short_word(input)
            && length == input.len() - rest.len()
            && !mv.may_be_en_passant()
            && !input.starts_with(b"0")
        {
            self.slots[slot_of(word)] = (word, mv);
        }
        Ok((rest, mv))
    }
}
