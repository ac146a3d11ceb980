//! Remembers what the move grammar made of each short word.
//!
//! A collection uses a few thousand spellings over and over. Parsing one branches on every byte in
//! an order that no processor can predict; looking it up does not branch at all.

use crate::notation::written::written;
use crate::notation::{Language, Parsed, Written};

const SLOT_BITS: u32 = 13;
const ONES: u64 = u64::from_ne_bytes([1; 8]);

pub(super) struct Memo {
    slots: Box<[(u64, Written); 1 << SLOT_BITS]>,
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
        Memo { slots: Box::new([(u64::MAX, Written::NULL); 1 << SLOT_BITS]) }
    }

    /// The move at the start of `input` and its length, if that word was parsed before.
    #[inline(always)]
    pub fn recall(&self, input: &[u8]) -> Option<(&Written, usize)> {
        let (word, length) = short_word(input)?;
        let (known, mv) = &self.slots[slot_of(word)];
        (*known == word).then_some((mv, length))
    }

    pub fn parse<'a>(&mut self, language: Language, input: &'a [u8]) -> Parsed<'a, Written> {
        // `0-0` is a result in some games, so the grammar must see it each time.
        let Some((word, length)) = short_word(input).filter(|_| !input.starts_with(b"0")) else {
            return written(language, input);
        };
        // A word that loses its slot waits in the next one, so two that collide are parsed once.
        let slot = slot_of(word);
        if self.slots[slot ^ 1].0 != word {
            let (rest, mv) = written(language, input)?;
            if input.len() - rest.len() != length {
                return Ok((rest, mv));
            }
            self.slots[slot ^ 1] = (word, mv);
        }
        self.slots.swap(slot, slot ^ 1);
        Ok((&input[length..], self.slots[slot].1))
    }
}
