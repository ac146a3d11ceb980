//! The tag section of a game.

use super::gap::holds_moves;
use super::tag::{plain_value_end, starts_tag, tag_pair};
use super::token::{comment_body, split_line};
use super::{
    Event, Forfeit, MAX_TAGS, Parser, Quoting, SyntaxError, Tag, TagName, is_placeholder,
    line_breaks,
};
use crate::finding::Span;
use plycheck_chess::notation::typography::skip_blanks;
use plycheck_chess::with_best_instructions;

/// Where the tags end.
#[derive(Clone, Copy, Debug)]
pub struct TagsEnd {
    /// The offset after the last of them.
    pub end: usize,
    /// The Result tag gives a forfeit, so its like in the movetext is no castling and no glyph.
    pub(super) forfeited: bool,
    /// The value of the Result tag; empty without one.
    pub(super) result: Span,
}

impl TagsEnd {
    /// Of movetext that comes without tags.
    pub(crate) const NONE: TagsEnd =
        TagsEnd { end: 0, forfeited: false, result: Span { start: 0, end: 0 } };
}

#[inline(always)]
fn skip_break(input: &[u8]) -> &[u8] {
    match input {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => rest,
        _ => input,
    }
}

impl Parser {
    /// Reads the tags of the game at the start of `text` into `tags`.
    pub fn head(&mut self, text: &[u8], tags: &mut Vec<Tag>) -> TagsEnd {
        tags.clear();
        self.early_events.clear();
        self.names.begin_game();
        let (mut read, mut repeats, mut too_many) = (text, 0, false);
        loop {
            read = with_best_instructions(
                #[inline(always)]
                || self.known_tags(text, read, tags, MAX_TAGS - repeats),
            );
            let rest = skip_blanks(read);
            if let Ok((after, tag)) = tag_pair(text, rest) {
                let is_repeated = self.names.has_met(tag.name.of(text));
                if is_repeated && starts_next_header(text, tags, read, &tag) {
                    break;
                } else if tags.len() + repeats < MAX_TAGS && is_repeated {
                    repeats += 1;
                    self.repeat(text, tags, tag, Span::between(text, rest, after));
                } else if tags.len() + repeats < MAX_TAGS {
                    self.names.meet(&tag, text, rest);
                    tags.push(tag);
                } else if !std::mem::replace(&mut too_many, true) {
                    self.early_events.push((Event::Error(SyntaxError::TooManyTags), tag.name));
                }
                if tag.quoting == Quoting::Unclosed && after.is_empty() && !text.ends_with(b"]") {
                    self.early_events.push((
                        Event::Error(SyntaxError::CutTag),
                        Span::between(text, rest, after),
                    ));
                }
                read = after;
            } else if rest.starts_with(b"1.") || tags.is_empty() {
                break;
            } else if let Some(after) = self.text_among_tags(text, rest) {
                read = after;
            } else {
                break;
            }
        }
        let result = Tag::find(tags, TagName::Result).map_or(Span::default(), |tag| tag.value);
        let forfeited = Forfeit::parse(result.of(text)).is_some();
        TagsEnd { end: text.len() - read.len(), forfeited, result }
    }

    /// Reads on for as long as each line opens like an earlier game's tag and has a plain value.
    #[inline(always)]
    fn known_tags<'a>(
        &mut self,
        text: &[u8],
        mut read: &'a [u8],
        tags: &mut Vec<Tag>,
        most: usize,
    ) -> &'a [u8] {
        loop {
            let line = skip_break(read);
            // Within a window of fixed size, nothing needs a check of bounds.
            let Some(window) = line.first_chunk::<130>() else { return read };
            let Some((body, opening)) = self.names.recall(window) else { return read };
            let Some(end) = plain_value_end(window) else { return read };
            if tags.len() >= most || !self.names.meet_again(opening) {
                return read;
            }
            let (start, opened) = (text.len() - line.len(), window.len() - body.len());
            let value = start + opened;
            let (name, value) = (Span::new(start + 1, value - 2), Span::new(value, start + end));
            tags.push(Tag { known: opening.known, quoting: Quoting::Sound, name, value });
            read = &line[end + 2..];
        }
    }

    /// Notes a tag that the header has had. Its first known value counts; another becomes a comment.
    #[cold]
    fn repeat(&mut self, text: &[u8], tags: &mut [Tag], again: Tag, whole: Span) {
        self.early_events.push((Event::Error(SyntaxError::RepeatedTag), whole));
        let Some(first) = tags.iter_mut().find(|first| same_name(text, first, &again)) else {
            return;
        };
        let (old, new) = (first.value.of(text), again.value.of(text));
        if is_placeholder(old) {
            *first = again;
        } else if old != new && !is_placeholder(new) {
            self.early_events.push((Event::Comment, whole));
        }
    }

    /// Passes a comment or an unreadable line if more of this game's tags follow it.
    #[cold]
    fn text_among_tags<'a>(&mut self, text: &[u8], input: &'a [u8]) -> Option<&'a [u8]> {
        let mut found = Vec::new();
        let mut rest = input;
        while !starts_tag(rest) {
            // A line may hold any number of comments, and is not searched again for each.
            let (line, after_line) = split_line(if rest.starts_with(b"{") { &[] } else { rest });
            let (event, span, after) = match rest {
                [b'{', body @ ..] => {
                    let (after, (length, true)) = comment_body(body) else { return None };
                    (Event::Comment, Span::between(text, body, &body[length..]), after)
                }
                [b'%', body @ ..] => {
                    (Event::Escape, Span::between(text, body, after_line), after_line)
                }
                [b';', body @ ..] => {
                    (Event::Comment, Span::between(text, body, after_line), after_line)
                }
                _ if line.is_empty() || holds_moves(self.language, line) || found.len() > 8 => {
                    return None;
                }
                _ => (
                    Event::Error(SyntaxError::AmongTags),
                    Span::between(text, rest, after_line),
                    after_line,
                ),
            };
            found.push((event, span));
            rest = skip_blanks(after);
        }
        let (_, tag) = tag_pair(text, rest).ok()?;
        (!self.names.has_met(tag.name.of(text))).then(|| {
            self.early_events.append(&mut found);
            rest
        })
    }
}

fn same_name(text: &[u8], one: &Tag, other: &Tag) -> bool {
    one.name.of(text).eq_ignore_ascii_case(other.name.of(text))
}

/// Whether the repeated tag `again`, with which `input` starts after its blanks, is the next game's:
/// a blank line comes before it, or with it the header's roster starts over.
#[cold]
fn starts_next_header(text: &[u8], tags: &[Tag], input: &[u8], again: &Tag) -> bool {
    /// No header of a game without moves is longer.
    const MOST_TAGS_AHEAD: usize = 64;
    let mut rest = skip_blanks(input);
    if line_breaks(&input[..input.len() - rest.len()]) >= 2 {
        return true;
    }
    let (Some(first), Some(last)) = (tags.first(), tags.last()) else { return false };
    // One bit for each tag of the roster, and one for whatever other tag came first.
    let bit = |tag: &Tag| match tag.known {
        known if TagName::ROSTER.contains(&known) => 1u32 << known as u32,
        _ => u32::from(same_name(text, tag, first)) << TagName::Other as u32,
    };
    if bit(again) == 0 || same_name(text, again, last) {
        return false;
    }
    let roster = tags.iter().fold(0, |bits, tag| bits | bit(tag)) & !(1 << TagName::Other as u32);
    let mut seen = 0;
    for _ in 0..MOST_TAGS_AHEAD {
        let Ok((after, tag)) = tag_pair(text, rest) else { break };
        rest = skip_blanks(after);
        // A chunk may end where yet another header starts, so no decision looks past that.
        if seen & bit(&tag) != 0 {
            break;
        }
        seen |= bit(&tag);
        if seen & roster == roster {
            return roster.count_ones() >= 2;
        }
        if line_breaks(&after[..after.len() - rest.len()]) >= 2 {
            break;
        }
    }
    false
}
