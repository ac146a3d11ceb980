//! A game laid out flat, and the ways to read it.

use plycheck_chess::{Color, Move, Outcome, Position};

use crate::finding::Span;

/// A game's tags, moves, glyphs and comments in the order of PGN. One is reused from game to game.
#[derive(Debug, Default)]
pub struct FlatGame {
    /// All that the spans point into.
    pub(super) text: String,
    /// Names and values in the order of the export format.
    pub(super) tags: Vec<(Span, Span)>,
    pub(super) result: Outcome,
    /// The first and the last known position of the main line.
    pub(super) ends: Option<[Position; 2]>,
    pub(super) plies_cut: u32,
    pub(super) slots: Vec<StoredToken>,
    pub(super) nags: Vec<u8>,
    pub(super) notes: Vec<Note>,
    /// The closing marker that the replay showed.
    pub(super) marker: Outcome,
    /// The replay showed something that only a tree puts in order.
    pub(super) needs_tree: bool,
    pub(super) skips_tags: bool,
}

/// What an [`AnnotatedToken`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    /// The position before the first move. It comes first, and once.
    Start,
    /// A move that was played.
    Move(Ply),
    /// A word that could not be played.
    Unplayed {
        /// Its place in its line, from 1.
        count: u32,
        /// Whether it has the form of a move.
        is_move: bool,
    },
    /// The start of a variation.
    Open,
    /// The end of a variation.
    Close,
}

/// A move, and where it stands in its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    /// The move.
    pub mv: Move,
    /// Its place in its line, from 1.
    pub count: u32,
    /// Its move number.
    pub number: u32,
    /// Who made it.
    pub side: Color,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct StoredToken {
    pub token: Token,
    pub text: Span,
    /// Where its glyphs and notes start. They end where those of the next slot start.
    pub nags: u32,
    pub notes: u32,
}

/// Text that stands beside a move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    pub kind: NoteKind,
    pub text: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NoteKind {
    CommentBefore,
    CommentAfter,
    /// A line that starts with `%`.
    Escape,
}

/// A token with its glyphs and comments.
#[derive(Clone, Copy, Debug)]
pub struct AnnotatedToken<'a> {
    /// What it is about.
    pub token: Token,
    /// Its numeric annotation glyphs.
    pub nags: &'a [u8],
    pub(super) span: Span,
    pub(super) notes: &'a [Note],
    pub(super) source: &'a str,
}

impl FlatGame {
    /// The tags in the order of the export format.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|&(name, value)| (slice(&self.text, name), slice(&self.text, value)))
    }

    /// The value of a tag, whose name may be in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let (text, name) = (self.text.as_bytes(), name.as_bytes());
        let is_named = |known: &[u8]| known == name || known.eq_ignore_ascii_case(name);
        let mut alike = self.tags.iter().filter(|(it, _)| it.end - it.start == name.len() as u32);
        let &(_, value) = alike.find(|(known, _)| is_named(known.of(text)))?;
        Some(slice(&self.text, value))
    }

    /// The result.
    pub fn result(&self) -> Outcome {
        self.result
    }

    /// How many half-moves were cut off before its start.
    pub fn plies_cut(&self) -> u32 {
        self.plies_cut
    }

    /// The position before the first move, if the tags name one that can be played from.
    pub fn start(&self) -> Option<&Position> {
        self.ends.as_ref().map(|[start, _]| start)
    }

    /// The last position that the main line is known to reach.
    pub fn end(&self) -> Option<&Position> {
        self.ends.as_ref().map(|[_, end]| end)
    }

    /// The start, and then every move with the brackets of the variations.
    #[inline]
    pub fn annotated_tokens(&self) -> impl Iterator<Item = AnnotatedToken<'_>> {
        (0..self.slots.len()).map(|index| self.annotated(index))
    }

    #[inline(always)]
    fn annotated(&self, index: usize) -> AnnotatedToken<'_> {
        let slot = &self.slots[index];
        let (nags_end, notes_end) = match self.slots.get(index + 1) {
            Some(next) => (next.nags as usize, next.notes as usize),
            None => (self.nags.len(), self.notes.len()),
        };
        AnnotatedToken {
            token: slot.token,
            nags: &self.nags[slot.nags as usize..nags_end],
            span: slot.text,
            notes: &self.notes[slot.notes as usize..notes_end],
            source: &self.text,
        }
    }

    /// The moves of the main line, as far as they were played.
    #[inline]
    pub fn main_line(&self) -> impl Iterator<Item = (Ply, AnnotatedToken<'_>)> {
        self.main_slots().map(|(ply, index)| (ply, self.annotated(index)))
    }

    /// Like [`FlatGame::main_line`], for a hot loop, which an iterator would not be inlined into.
    #[inline(always)]
    pub fn visit_main_line(&self, mut visit: impl FnMut(Ply, AnnotatedToken<'_>)) {
        for (ply, index) in self.main_slots() {
            visit(ply, self.annotated(index));
        }
    }

    /// The same for the moves alone.
    #[inline(always)]
    pub fn visit_main_moves(&self, mut visit: impl FnMut(Move)) {
        for (ply, _) in self.main_slots() {
            visit(ply.mv);
        }
    }

    /// The same moves with their SAN alone, for a caller that has no use for comments.
    #[inline]
    pub fn main_moves(&self) -> impl Iterator<Item = (Ply, &str)> + Clone {
        self.main_spans().map(|(ply, span)| (ply, slice(&self.text, span)))
    }

    #[inline]
    pub(super) fn main_spans(&self) -> impl Iterator<Item = (Ply, Span)> + Clone {
        self.main_slots().map(|(ply, index)| (ply, self.slots[index].text))
    }

    #[inline(always)]
    fn main_slots(&self) -> impl Iterator<Item = (Ply, usize)> + Clone {
        let (mut slots, mut depth) = (self.slots.iter().enumerate(), 0);
        std::iter::from_fn(
            #[inline(always)]
            move || loop {
                let (index, slot) = slots.next()?;
                // A `match` would cost an indirect jump for every move.
                if let (Token::Move(ply), 0) = (slot.token, depth) {
                    return Some((ply, index));
                }
                std::hint::cold_path();
                if depth == 0 && matches!(slot.token, Token::Unplayed { .. }) {
                    return None;
                }
                depth +=
                    i32::from(slot.token == Token::Open) - i32::from(slot.token == Token::Close);
            },
        )
    }

    /// Leaves out every glyph.
    pub fn drop_nags(&mut self) {
        self.nags.clear();
        self.slots.iter_mut().for_each(|slot| slot.nags = 0);
    }

    /// Replaces each comment by what `rewrite` appends for it, and drops it if that is nothing.
    pub fn rewrite_comments(&mut self, mut rewrite: impl FnMut(&str, &mut String)) {
        let (mut rewritten, offset) = (String::new(), self.text.len());
        let mut kept = 0;
        for index in 0..self.slots.len() {
            let next = self.slots.get(index + 1);
            let end = next.map_or(self.notes.len(), |next| next.notes as usize);
            let start = std::mem::replace(&mut self.slots[index].notes, kept as u32);
            for place in start as usize..end {
                let mut note = self.notes[place];
                if note.kind != NoteKind::Escape {
                    let from = rewritten.len();
                    rewrite(slice(&self.text, note.text).trim(), &mut rewritten);
                    if rewritten.len() == from {
                        continue;
                    }
                    note.text = Span::new(offset + from, offset + rewritten.len());
                }
                self.notes[kept] = note;
                kept += 1;
            }
        }
        self.notes.truncate(kept);
        self.text.push_str(&rewritten);
    }
}

impl<'a> AnnotatedToken<'a> {
    /// A move in strict SAN, or the text of one that could not be played.
    #[inline]
    pub fn text(&self) -> &'a str {
        slice(self.source, self.span)
    }

    /// The comments before the move, as at the start of a variation.
    #[inline]
    pub fn comments_before(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.notes(NoteKind::CommentBefore).map(trimmed)
    }

    /// The comments after the move.
    #[inline]
    pub fn comments_after(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.notes(NoteKind::CommentAfter).map(trimmed)
    }

    /// The comments before the move and after it.
    #[inline]
    pub fn comments(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let source = self.source;
        let comments = self.notes.iter().filter(|note| note.kind != NoteKind::Escape);
        comments.map(
            #[inline(always)]
            move |note| trimmed(slice(source, note.text)),
        )
    }

    #[inline]
    pub(super) fn notes(&self, kind: NoteKind) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let source = self.source;
        self.spans(kind).map(move |span| slice(source, span))
    }

    #[inline(always)]
    pub(super) fn spans(&self, kind: NoteKind) -> impl Iterator<Item = Span> + Clone + use<'a> {
        self.notes.iter().filter(move |note| note.kind == kind).map(|note| note.text)
    }
}

/// Like [`str::trim`], but it decodes nothing where the ends are plain.
#[inline(always)]
fn trimmed(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] => text,
        [b' ', b'!'..=b'~', .., b'!'..=b'~', b' '] => &text[1..text.len() - 1],
        _ => text.trim(),
    }
}

#[inline]
pub(super) fn slice(text: &str, span: Span) -> &str {
    text.get(span.range()).unwrap_or_default()
}
