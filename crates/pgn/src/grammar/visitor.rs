//! How the grammar shows what it has read.

use plycheck_chess::notation::WrittenMove;

use super::move_cache::{CacheIndex, WordTable};
use super::{Event, MoveNumber};
use crate::finding::Span;

/// Receives a game's movetext in order. Spans count from the start of the game.
pub trait Visitor {
    /// A move number.
    fn number(&mut self, _: MoveNumber, _: Span) {}
    /// A move.
    fn written(&mut self, _: &WrittenMove, _: Span) {}
    /// Anything else.
    fn event(&mut self, _: Event, _: Span) {}
    /// A stretch of numbers, moves and comments. A visitor may take it in a loop of its own.
    #[inline(always)]
    fn phrases(&mut self, mut phrases: Phrases<'_>) {
        while phrases.show_next(self) {}
    }
}

impl Visitor for () {}

/// Twice a move number, and one more if three dots follow it; zero for none. It rises by one with
/// each half-move.
pub(super) type NumberCode = u32;

#[derive(Clone, Copy, Default)]
pub(super) struct Phrase {
    pub start: u32,
    pub number: NumberCode,
    pub mv: CacheIndex,
    pub move_span: Span,
    /// Zero if there is none. A comment starts two bytes after the move.
    pub comment_end: u32,
}

/// Phrases that have been read, and wait to be visited.
pub struct Phrases<'a> {
    pub(super) phrases: std::slice::Iter<'a, Phrase>,
    pub(super) moves: WordTable<'a>,
}

impl Phrases<'_> {
    /// Whether all have been shown.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.phrases.len() == 0
    }

    /// Shows the next one to `visitor`, and says whether there was one.
    #[inline(always)]
    pub fn show_next(&mut self, visitor: &mut (impl Visitor + ?Sized)) -> bool {
        let Some(phrase) = self.phrases.next() else { return false };
        if phrase.number > 0 {
            let number = MoveNumber { number: phrase.number / 2, elided: phrase.number % 2 == 1 };
            let end = phrase.start + number.strict_length();
            visitor.number(number, Span { start: phrase.start, end });
        }
        visitor.written(self.moves.get(phrase.mv), phrase.move_span);
        if phrase.comment_end > 0 {
            let span = Span { start: phrase.move_span.end + 2, end: phrase.comment_end };
            visitor.event(Event::Comment, span);
        }
        true
    }
}
