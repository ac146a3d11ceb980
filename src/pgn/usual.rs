//! Nearly all movetext: moves seen before, each with at most a plain number and a one-line comment.
//!
//! A stretch of them is split into words, then looked up, then visited. In a short loop of their own
//! the look-ups wait for memory side by side; between the replay's steps they would wait in turn.

use std::hint::cold_path;

use super::block::find_byte;
use super::memo::{Memo, Recalled, short_word};
use super::token::short_move_number;
use super::{Event, MoveNumber, Visitor};
use crate::chess::with_best_instructions;
use crate::finding::Span;

/// Few enough that their entries in the memo stay in the first-level cache.
const MOST_PHRASES: usize = 160;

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
    let mut count = 0;
    while let Some(slot) = phrases.get_mut(count)
        && let Some(window) = text.get(at..).and_then(<[u8]>::first_chunk)
    {
        if let Some(end) = phrase(text, at, window, slot) {
            (at, count) = (end, count + 1);
        } else if is_separator(window[0]) {
            at += 1;
        } else {
            break;
        }
    }
    (count, at)
}

/// Reads the phrase at offset `start`, where `window` lies, and returns the offset after it.
#[inline(always)]
fn phrase(text: &[u8], start: usize, window: &[u8; 16], phrase: &mut Phrase) -> Option<usize> {
    let mut skipped = 0;
    (phrase.number, phrase.number_span.start) = (0, start as u32);
    if let b'1'..=b'9' = window[0] {
        let (after, number) = short_move_number(window.first_chunk()?).ok()?;
        skipped = 8 - after.len();
        (phrase.number, phrase.elided) = (number.number as u16, number.elided);
        phrase.number_span.end = (start + skipped) as u32;
        if is_separator(window[skipped]) {
            // The hint makes this a branch, which a file's habit predicts and nothing waits for.
            cold_path();
            skipped += 1;
        }
    }
    let bytes @ [b'A'..=b'z', ..] = window[skipped..].first_chunk::<8>()? else { return None };
    let (word, length) = short_word(bytes).filter(|&(_, length)| is_separator(bytes[length]))?;
    let end = start + skipped + length;
    (phrase.word, phrase.move_span) = (word, Span::new(start + skipped, end));
    phrase.comment_end = 0;
    if window[skipped + length + 1] == b'{'
        && let body = &text[end + 2..]
        && let Some(length) = find_byte(body, |byte| (byte == b'}') | (byte <= b'\r'))
        && let Some(&[b'}', next]) = body.get(length..length + 2)
        && is_separator(next)
    {
        phrase.comment_end = (end + 2 + length) as u32;
        return Some(end + length + 4);
    }
    Some(end + 1)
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

/// A table, because a branch on which of them follows a move would often be mispredicted.
#[inline(always)]
fn is_separator(byte: u8) -> bool {
    static SEPARATORS: [bool; 256] = {
        let mut table = [false; 256];
        (table[b' ' as usize], table[b'\n' as usize], table[b'\r' as usize]) = (true, true, true);
        table
    };
    SEPARATORS[usize::from(byte)]
}
