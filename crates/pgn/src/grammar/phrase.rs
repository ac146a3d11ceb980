//! The production that is nearly all of movetext: `phrase = number? move comment?`.
//!
//! A stretch of phrases is read first and visited afterwards. In a short loop of their own the
//! look-ups in the cache wait for memory side by side; between the replay's steps they would wait in
//! turn.

use std::hint::cold_path;

use super::move_cache::{WordCache, WordTable, is_separator};
use super::token::{comment_body, move_number, short_comment_end};
use super::visitor::{NumberCode, Phrase, Phrases, Visitor};
use crate::finding::Span;
use plycheck_chess::with_best_instructions;

/// Few enough that their entries in the cache stay in the first-level cache.
const MOST_PHRASES: usize = 160;

/// Holds a number, a move and a short comment, so that reading them needs no checks of bounds.
const WINDOW: usize = 66;

/// How a number is written, as the first bytes of a phrase.
#[derive(Clone, Copy)]
struct NumberText {
    text: u64,
    mask: u64,
}

/// By code. Comparing with the number that is due takes fewer steps than parsing one.
static NUMBERS: [NumberText; 256] = {
    let (mut table, mut code) = ([NumberText { text: 1, mask: 0 }; 256], 2);
    while code < table.len() {
        let (mut text, mut number) =
            (if code % 2 == 1 { 0x2E_2E2E } else { 0x2E }, code as u64 / 2);
        while number > 0 {
            (text, number) = (text << 8 | (b'0' as u64 + number % 10), number / 10);
        }
        table[code] = NumberText { text, mask: u64::MAX >> (text.leading_zeros() / 8 * 8) };
        code += 1;
    }
    table
};

pub(super) struct PhraseBuffer(Box<[Phrase; MOST_PHRASES]>);

impl PhraseBuffer {
    pub fn new() -> PhraseBuffer {
        PhraseBuffer(Box::new([Phrase::default(); MOST_PHRASES]))
    }

    /// Visits the phrases from offset `at` on, as long as `words` knows their moves, and returns the
    /// offset after them.
    #[inline]
    pub fn read(
        &mut self,
        text: &[u8],
        mut at: usize,
        words: &WordCache,
        visitor: &mut impl Visitor,
    ) -> usize {
        loop {
            let count;
            (count, at) = with_best_instructions(
                #[inline(always)]
                || fill(&mut self.0, text, at, words.table()),
            );
            with_best_instructions(
                #[inline(always)]
                || {
                    visitor
                        .phrases(Phrases { phrases: self.0[..count].iter(), moves: words.table() })
                },
            );
            if count < MOST_PHRASES {
                return at;
            }
        }
    }
}

/// Returns how many phrases there are from offset `at` on, and the offset after them.
#[inline(always)]
fn fill(
    phrases: &mut [Phrase; MOST_PHRASES],
    text: &[u8],
    mut at: usize,
    moves: WordTable<'_>,
) -> (usize, usize) {
    let Some(last_window) = text.len().checked_sub(WINDOW) else { return (0, at) };
    let (mut slots, mut due) = (&mut phrases[..], 2);
    while at <= last_window
        && let Some(window) = text[at..].first_chunk()
        && let Some(slot) = slots.first_mut()
    {
        if let Some(end) = phrase(text, at, window, moves, &mut due, slot) {
            due = due.wrapping_add(1);
            (at, slots) = (end, &mut slots[1..]);
        } else if is_separator(window[0]) {
            cold_path();
            at += 1;
        } else {
            break;
        }
    }
    (MOST_PHRASES - slots.len(), at)
}

/// Reads the phrase at offset `start`, where `window` lies, and returns the offset after it.
#[inline(always)]
fn phrase(
    text: &[u8],
    start: usize,
    window: &[u8; WINDOW],
    moves: WordTable<'_>,
    due: &mut u8,
    phrase: &mut Phrase,
) -> Option<usize> {
    let mut skipped = 0;
    (phrase.start, phrase.number, phrase.comment_end) = (start as u32, 0, 0);
    if window[0] <= b'9' {
        (phrase.number, skipped) = number(window, due)?;
        if matches!(window[skipped], b' ' | b'\n') {
            skipped += 1;
        }
    }
    let word = &window[skipped..];
    let (mv, length) = moves.recall(word.first_chunk()?)?;
    let end = start + skipped + length;
    (phrase.mv, phrase.move_span) = (mv, Span::new(start + skipped, end));
    if word.get(length + 1) != Some(&b'{') {
        return Some(end + 1);
    }
    // A search from the start of the phrase need not wait for the length of the move.
    if let Some(length) = short_comment_end(window) {
        phrase.comment_end = (start + length) as u32;
        return Some(start + length + 2);
    }
    cold_path();
    let (_, (length, true)) = comment_body(&text[start..]) else { return Some(end + 1) };
    phrase.comment_end = (start + length) as u32;
    Some(start + length + 1)
}

/// The number that `window` starts with, and its length. `due` is the code that is expected.
#[inline(always)]
fn number(window: &[u8; WINDOW], due: &mut u8) -> Option<(NumberCode, usize)> {
    let NumberText { text, mask } = NUMBERS[usize::from(*due)];
    // If more dots follow, no move does, and the general path takes over.
    if u64::from_le_bytes(*window.first_chunk()?) & mask == text {
        return Some(((*due).into(), mask.count_ones() as usize / 8));
    }
    cold_path();
    let (rest, written) = move_number(window).ok()?;
    let code = 2 * written.number + u32::from(written.elided);
    *due = code as u8;
    Some((code, WINDOW - rest.len()))
}
