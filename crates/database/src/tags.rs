//! A game's tags as they are stored: each name and each value as a string, free of escapes.

use plycheck_pgn::grammar::{Decoder, Tag};

use super::bytes::{Unread, push_string};

#[derive(Clone, Copy)]
pub(crate) struct StoredTags<'a>(pub(crate) &'a [u8]);

impl<'a> StoredTags<'a> {
    pub(crate) fn encode(tags: &[Tag], decoder: &Decoder<'_>) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(24 * tags.len());
        for tag in tags {
            push_string(&mut bytes, tag.name.of(decoder.text));
            push_string(&mut bytes, decoder.value(tag).as_bytes());
        }
        bytes
    }

    /// The names and values, in the order of the text.
    pub(crate) fn pairs(self) -> impl Iterator<Item = (&'a [u8], &'a [u8])> {
        let mut strings = Unread(self.0).strings();
        std::iter::from_fn(move || strings.next().zip(strings.next()))
    }

    /// The value of a tag, whose name may be in any letter case.
    pub fn get(self, name: &str) -> Option<&'a str> {
        let mut unread = Unread(self.0);
        loop {
            let (own, value) = (unread.string()?, unread.string()?);
            if own.len() == name.len() && own.eq_ignore_ascii_case(name.as_bytes()) {
                return str::from_utf8(value).ok();
            }
        }
    }
}
