//! Remembers what the move grammar made of each short word.
//!
//! A collection uses a few thousand spellings over and over. Parsing one branches on every byte in
//! an order that no processor can predict; looking it up does not branch at all.

use plycheck_chess::notation::written::written;
use plycheck_chess::notation::{Language, Parsed, Shape, WrittenMove};

const SLOT_BITS: u32 = 14;
const SLOTS: usize = 1 << SLOT_BITS;
const ONES: u64 = u64::from_ne_bytes([1; 8]);

/// One cache line.
#[repr(align(64))]
struct CachedWord {
    word: u64,
    mv: WrittenMove,
}

/// Names an entry, until the next word is parsed.
#[derive(Clone, Copy, Default)]
pub(super) struct CacheIndex(u32);

/// A hash table with linear probing. The common words come early, so they get their own slots and
/// their entries lie close together.
pub(super) struct WordCache {
    /// Indices of entries; a free slot has one that is out of range.
    slots: Box<[u16; SLOTS]>,
    entries: Vec<CachedWord>,
}

/// The bytes through the first blank as one number, and how many come before it. Without a blank
/// that is all eight.
#[inline(always)]
fn short_word(input: &[u8; 8]) -> (u64, usize) {
    let bytes = u64::from_le_bytes(*input);
    let blanks = bytes.wrapping_sub(ONES * 0x21) & !bytes & (ONES * 0x80);
    (bytes & (blanks.wrapping_sub(1) ^ blanks), blanks.trailing_zeros() as usize / 8)
}

/// Only words that end in one of these are remembered.
#[inline(always)]
pub(super) fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r')
}

#[inline(always)]
fn slot_of(word: u64) -> usize {
    (word.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize
}

/// A cache, borrowed in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct WordTable<'a> {
    slots: &'a [u16; SLOTS],
    entries: &'a [CachedWord],
}

impl<'a> WordTable<'a> {
    /// The move that `input` starts with and its length, if that word was parsed before. A
    /// separator follows it.
    #[inline(always)]
    pub fn recall(self, input: &[u8; 8]) -> Option<(CacheIndex, usize)> {
        let (word, length) = short_word(input);
        let mut slot = slot_of(word);
        loop {
            let index = self.slots[slot];
            if self.entries.get(usize::from(index))?.word == word {
                return Some((CacheIndex(index.into()), length));
            }
            std::hint::cold_path();
            slot = (slot + 1) % SLOTS;
        }
    }

    #[inline(always)]
    pub fn get(self, recalled: CacheIndex) -> &'a WrittenMove {
        &self.entries[recalled.0 as usize].mv
    }
}

impl WordCache {
    pub fn new() -> WordCache {
        WordCache { slots: Box::new([u16::MAX; SLOTS]), entries: Vec::new() }
    }

    #[inline(always)]
    pub fn table(&self) -> WordTable<'_> {
        WordTable { slots: &self.slots, entries: &self.entries }
    }

    pub fn parse<'a>(&mut self, language: Language, input: &'a [u8]) -> Parsed<'a, WrittenMove> {
        // `0-0` is a result in some games, so the grammar must see it each time.
        let short = input.first_chunk().filter(|_| input[0] != b'0');
        let Some(start) = short else { return written(language, input) };
        if let Some((recalled, length)) = self.table().recall(start) {
            return Ok((&input[length..], *self.table().get(recalled)));
        }
        let (word, length) = short_word(start);
        let (rest, mv) = written(language, input)?;
        // A described move may go on after a space, as in `BxP ch`.
        let is_whole = length == input.len() - rest.len() && mv.shape != Shape::Described;
        if is_whole && length < 8 && is_separator(input[length]) {
            self.remember(word, mv);
        }
        Ok((rest, mv))
    }

    fn remember(&mut self, word: u64, mv: WrittenMove) {
        if self.entries.len() == SLOTS * 3 / 4 {
            *self = WordCache::new();
        }
        let mut slot = slot_of(word);
        while self.slots[slot] != u16::MAX {
            slot = (slot + 1) % SLOTS;
        }
        self.slots[slot] = self.entries.len() as u16;
        self.entries.push(CachedWord { word, mv });
    }
}
