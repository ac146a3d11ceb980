//! The tag section of a game.

use super::gap::holds_moves;
use super::tag::{plain_tag_pair, starts_tag, tag_pair};
use super::token::{comment_body, double_forfeit, split_line};
use super::{Event, Fault, MAX_TAGS, Parser, Quoting, Tag, TagName};
use crate::chess::with_best_instructions;
use crate::finding::Span;
use crate::notation::typography::skip_blanks;

/// Where the tags end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    pub end: usize,
    /// The Result tag says `0-0`, so an opening `0-0` in the movetext is not castling.
    pub(super) forfeited: bool,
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
    pub fn head(&mut self, text: &[u8], tags: &mut Vec<Tag>) -> Head {
        tags.clear();
        self.early_events.clear();
        self.names.clear();
        let (mut read, mut too_many) = (text, false);
        loop {
            read = with_best_instructions(
                #[inline(always)]
                || self.plain_tags(text, read, tags),
            );
            let rest = skip_blanks(read);
            if let Ok((after, (tag, digest))) = tag_pair(text, rest) {
                if tags.len() < MAX_TAGS {
                    if !self.names.insert(digest) {
                        break;
                    }
                    tags.push(tag);
                } else if self.names.contains(digest) {
                    break;
                } else if !std::mem::replace(&mut too_many, true) {
                    self.early_events.push((Event::Fault(Fault::TooManyTags), tag.name));
                }
                if tag.quoting == Quoting::Unclosed && after.is_empty() && !text.ends_with(b"]") {
                    self.early_events
                        .push((Event::Fault(Fault::CutTag), Span::between(text, rest, after)));
                }
                read = after;
            } else if rest.starts_with(b"1.") || tags.is_empty() {
                break;
            } else if let Some(after) = self.interlude(text, rest) {
                read = after;
            } else {
                break;
            }
        }
        let forfeited = Tag::find(tags, TagName::Result)
            .is_some_and(|tag| double_forfeit(tag.value.of(text)).is_ok());
        Head { end: text.len() - read.len(), forfeited }
    }

    /// Reads on for as long as each line is a new tag in the export format.
    #[inline(always)]
    fn plain_tags<'a>(&mut self, text: &[u8], mut read: &'a [u8], tags: &mut Vec<Tag>) -> &'a [u8] {
        while let Ok((after, (tag, digest))) = plain_tag_pair(text, skip_break(read))
            && tags.len() < MAX_TAGS
            && self.names.insert(digest)
        {
            tags.push(tag);
            read = after;
        }
        read
    }

    /// Passes a comment or an unreadable line if more of this game's tags follow it.
    #[cold]
    fn interlude<'a>(&mut self, text: &[u8], input: &'a [u8]) -> Option<&'a [u8]> {
        let mut found = Vec::new();
        let mut rest = input;
        while !starts_tag(rest) {
            let (line, after_line) = split_line(rest);
            let (event, span, after) = match rest {
                [b'{', body @ ..] => {
                    let (after, (length, true)) = comment_body(body) else { return None };
                    (Event::Comment, Span::between(text, body, &body[length..]), after)
                }
                [b';' | b'%', body @ ..] => {
                    (Event::Comment, Span::between(text, body, after_line), after_line)
                }
                _ if line.is_empty() || holds_moves(self.language, line) || found.len() > 8 => {
                    return None;
                }
                _ => (
                    Event::Fault(Fault::AmongTags),
                    Span::between(text, rest, after_line),
                    after_line,
                ),
            };
            if !rest.starts_with(b"%") {
                found.push((event, span));
            }
            rest = skip_blanks(after);
        }
        let (_, (_, digest)) = tag_pair(text, rest).ok()?;
        (!self.names.contains(digest)).then(|| {
            self.early_events.append(&mut found);
            rest
        })
    }
}
