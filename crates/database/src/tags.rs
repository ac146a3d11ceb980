//! A game's tags as they are stored: each name and each value as a string, free of escapes.

use plycheck_pgn::grammar::{Decoder, Tag};
use plycheck_query::{RATING_TAGS, Value};

use crate::bytes::{ByteReader, push_string};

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
        let mut strings = ByteReader(self.0).strings();
        std::iter::from_fn(move || strings.next().zip(strings.next()))
    }

    /// White's rating and Black's as a query reads them, and whether that leaves no number out.
    pub fn ratings(self) -> ([Option<u16>; 2], bool) {
        const HIGHEST: f64 = 4500.0;
        let numbers = RATING_TAGS.map(|name| Value::Tag(self.get(name)?.into()).number());
        let is_rating = |number: &f64| number.fract() == 0.0 && (1.0..=HIGHEST).contains(number);
        let ratings = numbers.map(|number| number.filter(is_rating).map(|rating| rating as u16));
        (ratings, numbers.iter().flatten().all(is_rating))
    }

    /// The value of a tag, whose name may be in any letter case.
    pub fn get(self, name: &str) -> Option<&'a str> {
        let mut reader = ByteReader(self.0);
        loop {
            let (own, value) = (reader.string()?, reader.string()?);
            if own.len() == name.len() && own.eq_ignore_ascii_case(name.as_bytes()) {
                return str::from_utf8(value).ok();
            }
        }
    }
}
