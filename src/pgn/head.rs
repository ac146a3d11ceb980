//! The tag section of a game.

use super::gap::holds_moves;
use super::tag::{starts_tag, tag_pair};
use super::token::{comment_body, double_forfeit, split_line};
use super::{Event, Fault, MAX_TAGS, Parser, Quoting, Tag, TagName};
use crate::finding::Span;
use crate::notation::typography::skip_blanks;

/// Where the tags end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    pub end: usize,
    /// The Result tag says `0-0`, so an opening `0-0` in the movetext is not castling.
    pub(super) forfeited: bool,
}

impl Parser {
    /// Reads the tags of the game at the start of `text` into `tags`.
    #[inline]
    pub fn head(&mut self, text: &[u8], tags: &mut Vec<Tag>) -> Head {
        tags.clear();
        self.early_events.clear();
        self.names.clear();
        self.names.shrink_to(64);
        let (mut read, mut forfeited, mut too_many) = (text, false, false);
        loop {
            let rest = skip_blanks(read);
            if let Ok((after, (tag, digest))) = tag_pair(text, rest) {
                if tags.len() < MAX_TAGS {
                    if !self.names.insert(digest) {
                        break;
                    }
                    tags.push(tag);
                } else if self.names.contains(&digest) {
                    break;
                } else if !std::mem::replace(&mut too_many, true) {
                    self.early_events.push((Event::Fault(Fault::TooManyTags), tag.name));
                }
                forfeited |=
                    tag.known == TagName::Result && double_forfeit(tag.value.of(text)).is_ok();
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
        Head { end: text.len() - read.len(), forfeited }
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
        (!self.names.contains(&digest)).then(|| {
            self.early_events.append(&mut found);
            rest
        })
    }
}
