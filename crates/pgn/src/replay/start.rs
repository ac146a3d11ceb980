//! Which rules and which position a game's tags ask for.

use super::labels::{Rules, RulesError};
use crate::grammar::{Tag, TagName, is_placeholder};
use plycheck_chess::notation::{Fen, FenError};
use plycheck_chess::{Position, Variant};

/// What a game starts from.
pub enum Start {
    /// A position.
    Playable(Fen),
    /// A FEN tag that cannot be played from.
    InvalidFen(Tag, FenError),
    /// A Variant tag that names rules which are not played here.
    OtherVariant(Tag, RulesError),
}

impl Start {
    /// What the `tags` of the game `text` ask for.
    #[inline]
    pub fn of(text: &[u8], tags: &[Tag]) -> Start {
        let (mut variant, mut fen) = (None, None);
        for tag in tags.iter().filter(|tag| matches!(tag.known, TagName::Variant | TagName::Fen)) {
            let given = Some(tag).filter(|tag| !is_placeholder(tag.value.of(text)));
            *if tag.known == TagName::Fen { &mut fen } else { &mut variant } = given;
        }
        let site = || Tag::find(tags, TagName::Site).map(|tag| tag.value.of(text));
        let Rules { variant, is_chess960 } = match variant {
            None => Rules::default(),
            Some(tag) => match Rules::of(tag.value.of(text), fen.is_some(), site) {
                Ok(rules) => rules,
                Err(error) => return Start::OtherVariant(*tag, error),
            },
        };
        let Some(tag) = fen else {
            let position = match variant {
                Variant::Standard if is_chess960 => Position::chess960(518).unwrap_or_default(),
                Variant::Standard => Position::default(),
                _ => Position::start_of(variant),
            };
            return Start::Playable(Fen { position, numbered: true, void_castling: false });
        };
        let read = match variant {
            Variant::Standard => Fen::parse(tag.value.of(text), is_chess960),
            // The label has no room to say Chess960 as well.
            _ => Fen::parse_unlabelled(tag.value.of(text), variant),
        };
        read.map_or_else(|error| Start::InvalidFen(*tag, error), Start::Playable)
    }

    /// The position, if there is one to play from.
    pub fn position(&self) -> Option<&Position> {
        match self {
            Start::Playable(fen) => Some(&fen.position),
            Start::InvalidFen(..) | Start::OtherVariant(..) => None,
        }
    }
}
