//! The moves of a game, and all that stands among them.

use super::forfeit::forfeit;
use plycheck_chess::notation::written::glued_novelty;
use std::ops::ControlFlow::{self, Break, Continue};

use super::gap::is_trailing_prose;
use super::tag::starts_tag;
use super::token::{self, comment_body, move_number, skip_word, split_line};
use super::{
    Event, Forfeit, MAX_DEPTH, NonstandardForm, Parser, SyntaxError, TagsEnd, Visitor,
    outcome_value,
};
use crate::finding::Span;
use plycheck_chess::Outcome;
use plycheck_chess::notation::WrittenMove;
use plycheck_chess::notation::typography::{blank, skip_blanks, skip_spaces};

/// A token that needed more than a glance.
enum ReadToken {
    Move(WrittenMove),
    Number(super::MoveNumber),
    Event(Event),
    Nothing,
}

impl ReadToken {
    fn number(found: (&[u8], super::MoveNumber)) -> (&[u8], ReadToken) {
        let (after, number) = token::with_later_dots(found);
        (after, ReadToken::Number(number))
    }
}

#[inline]
fn ends_movetext(rest: &[u8]) -> bool {
    rest.is_empty() || (rest[0] == b'[' && (starts_tag(rest) || token::wrapper(rest).is_ok()))
}

/// The state of one game's movetext.
pub(super) struct MovetextState<'a, 'v, V> {
    text: &'a [u8],
    head: TagsEnd,
    /// Where the movetext starts, after any blanks and comments.
    first_token: usize,
    depth: u32,
    pub visitor: &'v mut V,
}

impl Parser {
    /// Reads the rest of the game whose tags were just read, and returns the game's length.
    #[inline]
    pub fn movetext<V: Visitor>(&mut self, text: &[u8], head: TagsEnd, visitor: &mut V) -> usize {
        for &(event, span) in &self.early_events {
            visitor.event(event, span);
        }
        let mut reading = MovetextState::new(text, head, visitor);
        let mut rest = &text[head.end..];
        loop {
            let start = text.len() - rest.len();
            rest = &text[self.stretch.read(text, start, &self.words, reading.visitor)..];
            match self.any_token(&mut reading, rest) {
                Continue(after) => rest = after,
                Break(end) => return end,
            }
        }
    }

    /// Visits one token, or breaks with the game's length.
    #[inline(never)]
    pub(super) fn any_token<'a, V: Visitor>(
        &mut self,
        reading: &mut MovetextState<'a, '_, V>,
        rest: &'a [u8],
    ) -> ControlFlow<usize, &'a [u8]> {
        let text = reading.text;
        let read = &text[..text.len() - rest.len()];
        if ends_movetext(rest) {
            return Break(read.trim_ascii_end().len().max(reading.head.end));
        }
        let (after, token) = match rest {
            [b' ' | b'\n' | b'\r', after @ ..] => (after, ReadToken::Nothing),
            [b'{', body @ ..] => (reading.comment(body), ReadToken::Nothing),
            [b'1'..=b'9', ..] if let Ok(found) = move_number(rest) => ReadToken::number(found),
            [b'0' | b'1' | b'+' | b'-' | 0x80.., ..] if let Some(end) = reading.forfeit(rest) => {
                return end;
            }
            [b'*' | b'0' | b'1' | 0x80.., ..] if let Ok((after, outcome)) = token::marker(rest) => {
                return reading.close(outcome, rest, after);
            }
            [b'}', after @ ..] => (after, ReadToken::Event(Event::Error(SyntaxError::StrayBrace))),
            [b';', body @ ..] => {
                let (_, after) = split_line(body);
                reading.visitor.event(Event::Comment, Span::between(text, body, after));
                (after, ReadToken::Nothing)
            }
            [b'%', body @ ..] if matches!(read.last(), Some(b'\n' | b'\r')) => {
                let (_, after) = split_line(body);
                reading.visitor.event(Event::Escape, Span::between(text, body, after));
                (after, ReadToken::Nothing)
            }
            _ if let Ok((after, ())) = token::draw_offer(rest) => {
                reading.visitor.event(
                    Event::Nonstandard(NonstandardForm::Filler),
                    Span::between(text, rest, after),
                );
                (after, ReadToken::Event(Event::Comment))
            }
            [b'(', after @ ..] if token::filler(rest).is_err() => {
                reading.depth += 1;
                if reading.depth == MAX_DEPTH + 1 {
                    reading.visitor.event(
                        Event::Error(SyntaxError::TooDeep),
                        Span::between(text, rest, after),
                    );
                }
                (after, ReadToken::Event(Event::Open))
            }
            [b')', after @ ..] if reading.depth == 0 => {
                (after, ReadToken::Event(Event::Error(SyntaxError::StrayClose)))
            }
            [b')', after @ ..] => {
                reading.depth -= 1;
                (after, ReadToken::Event(Event::Close))
            }
            _ if let Ok((after, nag)) = token::nag(rest) => {
                (after, ReadToken::Event(Event::Nag(nag)))
            }
            _ if let Ok((after, mv)) = self.words.parse(self.language, rest) => {
                (after, ReadToken::Move(mv))
            }
            _ if let Ok(found) = token::loose_move_number(rest) => ReadToken::number(found),
            _ if let Ok((after, ())) = token::dots(rest).or_else(|_| blank(rest)) => {
                (after, ReadToken::Nothing)
            }
            _ if let Some((after, nag)) = symbol(read, rest) => {
                reading.visitor.event(
                    Event::Nonstandard(NonstandardForm::Symbol(nag)),
                    Span::between(text, rest, after),
                );
                (after, ReadToken::Event(Event::Nag(nag)))
            }
            _ if let Ok((after, ())) = token::filler(rest) => {
                (after, ReadToken::Event(Event::Nonstandard(NonstandardForm::Filler)))
            }
            _ => {
                if let Some(end) = reading.paragraph_start(read)
                    && is_trailing_prose(self.language, &text[end..])
                {
                    return Break(end);
                }
                (skip_word(rest), ReadToken::Event(Event::Error(SyntaxError::Unreadable)))
            }
        };
        let span = Span::between(text, rest, after);
        match token {
            ReadToken::Move(mv) => reading.visitor.written(&mv, span),
            ReadToken::Number(number) => reading.visitor.number(number, span),
            ReadToken::Event(event) => reading.visitor.event(event, span),
            ReadToken::Nothing => {}
        }
        Continue(after)
    }
}

#[inline]
fn skip_comments(input: &[u8]) -> &[u8] {
    let mut rest = skip_blanks(input);
    while let [b'{', body @ ..] = rest {
        rest = skip_blanks(comment_body(body).0);
    }
    rest
}

/// The glyph whose sign follows `read`.
fn symbol<'a>(read: &[u8], rest: &'a [u8]) -> Option<(&'a [u8], u8)> {
    let follows_move =
        matches!(read.last(), Some(b'0'..=b'8' | b'A'..=b'Z' | b'+' | b'#' | b'!' | b'?'));
    match glued_novelty(rest) {
        Ok((after, ())) if follows_move => Some((after, token::NOVELTY)),
        _ => token::symbol(rest).ok(),
    }
}

impl<'a, 'v, V: Visitor> MovetextState<'a, 'v, V> {
    #[inline]
    pub fn new(text: &'a [u8], head: TagsEnd, visitor: &'v mut V) -> Self {
        let first_token = text.len() - skip_comments(&text[head.end..]).len();
        MovetextState { text, head, first_token, depth: 0, visitor }
    }

    /// Visits the comment whose `{` came just before `body`.
    fn comment(&mut self, body: &'a [u8]) -> &'a [u8] {
        let (after, (length, closed)) = comment_body(body);
        let start = self.text.len() - body.len();
        self.visitor.event(Event::Comment, Span::new(start, start + length));
        if !closed {
            self.visitor
                .event(Event::Error(SyntaxError::UnclosedComment), Span::new(start - 1, start));
        }
        after
    }

    /// Visits a forfeit's score, if that is what stands at `rest`. Most are also glyphs or castling,
    /// so it must be the last thing in a game whose Result tag says so, or stand in place of moves.
    #[inline]
    fn forfeit(&mut self, rest: &'a [u8]) -> Option<ControlFlow<usize, &'a [u8]>> {
        let is_first = self.first_token == self.text.len() - rest.len();
        if !(is_first || self.head.forfeited) {
            return None;
        }
        let (after, forfeit) = forfeit(rest).ok()?;
        let next = skip_comments(after);
        let (is_last, span) = (ends_movetext(next), Span::between(self.text, rest, after));
        let is_castling = rest[0] == b'0' && forfeit == Forfeit::Double && !self.head.forfeited;
        let marker = token::marker(next).ok().map(|(_, outcome)| outcome);
        // Against a stated result, `+-` is what it is anywhere else.
        let stated = outcome_value(self.head.result.of(self.text)).or(marker);
        let is_assessment = matches!(token::symbol(rest), Ok((end, 16..=19)) if end.len() == after.len())
            && !self.head.forfeited
            && stated.is_some_and(|stated| stated != forfeit.outcome());
        if is_castling || is_assessment || !(is_last || (is_first && marker.is_some())) {
            return None;
        }
        if !self.head.forfeited {
            // No tag keeps it, and the export format has no other room for it.
            self.visitor.event(Event::Comment, span);
        }
        if is_last {
            return Some(self.close(forfeit.outcome(), rest, after));
        }
        self.visitor.event(Event::Nonstandard(NonstandardForm::Filler), span);
        Some(Continue(after))
    }

    /// Ends the game at its marker, unless that only says how a side line ended.
    fn close(
        &mut self,
        outcome: Outcome,
        at: &'a [u8],
        after: &'a [u8],
    ) -> ControlFlow<usize, &'a [u8]> {
        let span = Span::between(self.text, at, after);
        if self.depth > 0 && skip_comments(after).starts_with(b")") {
            self.visitor.event(Event::Nonstandard(NonstandardForm::Filler), span);
            self.visitor.event(Event::Comment, span);
            return Continue(after);
        }
        if span.of(self.text) != outcome.as_str().as_bytes() {
            self.visitor.event(Event::Nonstandard(NonstandardForm::Marker(outcome)), span);
        }
        self.visitor.event(Event::Marker(outcome), span);
        // A comment on the marker's line, such as `1-0 {on time}`, is still about this game.
        let mut rest = after;
        while let [b'{', body @ ..] = skip_spaces(rest) {
            rest = self.comment(body);
        }
        if let [b';', body @ ..] = skip_spaces(rest) {
            (_, rest) = split_line(body);
            self.visitor.event(Event::Comment, Span::between(self.text, body, rest));
        }
        Break(self.text[..self.text.len() - rest.len()].trim_ascii_end().len())
    }

    /// Where the game would end, if the word after `read` is on the first line of a paragraph and
    /// nothing but a number comes before it.
    fn paragraph_start(&self, read: &[u8]) -> Option<usize> {
        let prefix =
            read.iter().rev().take(16).take_while(|byte| b"0123456789. \t".contains(byte)).count();
        let before = &read[..read.len() - prefix];
        let end = before.trim_ascii_end().len().max(self.head.end);
        let after_tags = end == self.head.end;
        let breaks = super::line_breaks(before.get(end..)?);
        (end > 0 && self.depth == 0 && breaks >= if after_tags { 1 } else { 2 }).then_some(end)
    }
}
