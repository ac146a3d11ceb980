//! Nearly all movetext: moves seen before, each with at most a plain number and a one-line comment.
//!
//! A stretch of them is split into words, then looked up, then visited. In a short loop of their own
//! the look-ups wait for memory side by side; between the replay's steps they would wait in turn.

use std::hint::cold_path;

use super::block::{find_byte, find_in_four};
use super::memo::{Memo, Recalled, is_separator, short_word};
use super::token::fixed_digits;
use super::{Event, MoveNumber, Visitor};
use crate::chess::with_best_instructions;
use crate::finding::Span;

/// Few enough that their entries in the memo stay in the first-level cache.
const MOST_PHRASES: usize = 160;

/// Holds a number, a word and a short comment, so that reading them needs no checks of bounds.
const WINDOW: usize = 66;

/// A word that may be a move, with what stands around it.
#[derive(Clone, Copy, Default)]
struct Phrase {
    word: u64,
    mv: Recalled,
    /// Zero if there is none.
    number: u16,
    elided: bool,
    /// With no number, it only says where the phrase starts.
    number_span: Span,
    move_span: Span,
    /// Zero if there is none. A comment starts two bytes after the move.
    comment_end: u32,
}

pub(super) struct Stretch {
    phrases: Box<[Phrase; MOST_PHRASES]>,
    /// How many phrases to split off next time. What follows an unknown word is split in vain, so
    /// this shrinks where those are common.
    reach: usize,
}

impl Stretch {
    pub fn new() -> Stretch {
        Stretch { phrases: Box::new([Phrase::default(); MOST_PHRASES]), reach: MOST_PHRASES }
    }

    /// Visits the usual tokens from offset `at` on, and returns the offset of the first other one.
    #[inline]
    pub fn read(
        &mut self,
        text: &[u8],
        mut at: usize,
        memo: &Memo,
        visitor: &mut impl Visitor,
    ) -> usize {
        loop {
            let room = &mut self.phrases[..self.reach];
            let (count, end) = with_best_instructions(
                #[inline(always)]
                || split(text, at, room),
            );
            if count == 0 {
                return end;
            }
            let phrases = &mut room[..count];
            let known = look_up(phrases, memo);
            with_best_instructions(
                #[inline(always)]
                || visit(&phrases[..known], memo, visitor),
            );
            if let Some(unknown) = phrases.get(known) {
                self.reach = (2 * known + 2).min(MOST_PHRASES);
                return unknown.number_span.start as usize;
            }
            if count < self.reach {
                return end;
            }
            (at, self.reach) = (end, (2 * count).min(MOST_PHRASES));
        }
    }
}

/// Fills `phrases` from offset `at` on, and returns how many there are and the offset after them.
#[inline(always)]
fn split(text: &[u8], mut at: usize, phrases: &mut [Phrase]) -> (usize, usize) {
    let Some(last_window) = text.len().checked_sub(WINDOW) else { return (0, at) };
    let (room, mut slots) = (phrases.len(), phrases);
    while at <= last_window
        && let Some(window) = text[at..].first_chunk()
        && let Some(slot) = slots.first_mut()
    {
        if let Some(end) = phrase(text, at, window, slot) {
            (at, slots) = (end, &mut slots[1..]);
        } else if is_separator(window[0]) {
            cold_path();
            at += 1;
        } else {
            break;
        }
    }
    (room - slots.len(), at)
}

/// Reads the phrase at offset `start`, where `window` lies, and returns the offset after it.
#[inline(always)]
fn phrase(text: &[u8], start: usize, window: &[u8; WINDOW], phrase: &mut Phrase) -> Option<usize> {
    phrase.number_span.start = start as u32;
    let skipped = if let b'A'..=b'z' = window[0] {
        phrase.number = 0;
        0
    } else if window[1] == b'.' {
        number::<1>(start, window, phrase)?
    } else if window[2] == b'.' {
        number::<2>(start, window, phrase)?
    } else if window[3] == b'.' {
        number::<3>(start, window, phrase)?
    } else {
        return None;
    };
    let (word, length) = short_word(window[skipped..].first_chunk()?);
    let end = start + skipped + length;
    (phrase.word, phrase.move_span) = (word, Span::new(start + skipped, end));
    let brace = skipped + length + 1;
    phrase.comment_end = 0;
    if window[brace] != b'{' {
        return Some(end + 1);
    }
    // A search from the start of the window need not wait for the length of the word.
    let stops = |byte| (byte == b'}') | (byte <= b'\r');
    let (stop, closing) = match find_in_four(window.first_chunk()?, stops) {
        Some(stop) if stop > brace => (start + stop, window[stop..].first_chunk()),
        _ => {
            cold_path();
            let stop = end + 1 + find_byte(&text[end + 1..], stops).unwrap_or(0);
            (stop, text[stop..].first_chunk())
        }
    };
    if closing != Some(b"} ") && !matches!(closing, Some([b'}', b'\n' | b'\r'])) {
        cold_path();
        return Some(end + 1);
    }
    phrase.comment_end = stop as u32;
    Some(stop + 2)
}

/// Reads a number whose digits a dot follows, and returns how far into `window` its move starts.
#[inline(always)]
fn number<const DIGITS: usize>(
    start: usize,
    window: &[u8; WINDOW],
    phrase: &mut Phrase,
) -> Option<usize> {
    phrase.number = fixed_digits::<DIGITS>(window.first_chunk()?)? as u16;
    let mut ends = |dots: usize, blanks: usize| {
        (phrase.elided, phrase.number_span.end) = (dots > 1, (start + DIGITS + dots) as u32);
        Some(DIGITS + dots + blanks)
    };
    match window[DIGITS..].first_chunk::<4>()? {
        [_, b' ', ..] => ends(1, 1),
        [_, b'A'..=b'z', ..] => ends(1, 0),
        b"... " => ends(3, 1),
        [_, b'\n' | b'\r', ..] => ends(1, 1),
        [_, b'.', b'.', b'\n' | b'\r'] => ends(3, 1),
        [_, b'.', b'.', b'A'..=b'z'] => ends(3, 0),
        _ => None,
    }
}

/// Finds the moves of the phrases up to the first unknown word, and returns how many those are.
#[inline(never)]
fn look_up(phrases: &mut [Phrase], memo: &Memo) -> usize {
    let recall = |phrase: &mut Phrase| memo.recall(phrase.word).map(|mv| phrase.mv = mv);
    phrases.iter_mut().map_while(recall).count()
}

#[inline(always)]
fn visit(phrases: &[Phrase], memo: &Memo, visitor: &mut impl Visitor) {
    for phrase in phrases {
        if phrase.number > 0 {
            let number = MoveNumber { number: u32::from(phrase.number), elided: phrase.elided };
            visitor.number(number, phrase.number_span);
        }
        visitor.written(memo.get(phrase.mv), phrase.move_span);
        if phrase.comment_end > 0 {
            let span = Span { start: phrase.move_span.end + 2, end: phrase.comment_end };
            visitor.event(Event::Comment, span);
        }
    }
}
