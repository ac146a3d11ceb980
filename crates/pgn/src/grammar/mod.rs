//! The one grammar: bytes in, borrowed and spanned events out.
//!
//! A game is read in three steps: [`Parser::gap`] finds its start, [`Parser::head`] reads its tags,
//! and [`Parser::movetext`] hands the rest to a [`Visitor`]. Nothing is decoded or allocated on the
//! way, and nothing is passed over: text that is no token becomes a [`SyntaxError`].
//!
//! A file repeats its words and its tag names, so what the parsers made of each is remembered.

mod byte_search;
mod event;
mod forfeit;
mod gap;
mod head;
mod limits;
mod move_cache;
mod move_source;
mod movetext;
mod phrase;
mod place;
mod skip_game;
mod tag;
mod tag_cache;
#[cfg(test)]
mod tests;
mod text;
pub mod token;
mod value;
mod visitor;

pub use byte_search::find_byte;
pub(crate) use byte_search::marks;
pub use event::{Event, NonstandardForm, SyntaxError};
pub use forfeit::Forfeit;
pub(crate) use gap::LOOKAHEAD;
pub use gap::first_move;
pub use head::TagsEnd;
pub use limits::MAX_GAME_BYTES;
pub(crate) use limits::{MAX_DEPTH, MAX_TAGS};
pub(crate) use move_source::MoveSource;
pub use place::{Locator, Place, line_breaks};
pub(crate) use tag::{Quoting, unescape};
pub use tag::{Tag, TagName, meant_tag_name, without_tags};
pub use text::{Decoder, EncodeError, Encoding, EncodingGuess, decode_file, printable, quote};
pub use token::MoveNumber;
pub(crate) use value::strict_date;
pub use value::{Date, is_known, is_placeholder, outcome_value, rating_value, title};
pub use visitor::{Phrases, Visitor};

use crate::finding::Span;
use plycheck_chess::notation::Language;

/// The grammar, with the buffers that it keeps from game to game.
pub struct Parser {
    language: Language,
    words: move_cache::WordCache,
    stretch: phrase::PhraseBuffer,

    names: tag_cache::TagNames,
    /// Comments and faults among the tags, held until there is a visitor.
    early_events: Vec<(Event, Span)>,
}

impl Parser {
    /// For the piece letters of `language`.
    pub fn new(language: Language) -> Parser {
        Parser {
            language,
            words: move_cache::WordCache::new(),
            stretch: phrase::PhraseBuffer::new(),

            names: tag_cache::TagNames::new(),
            early_events: Vec::new(),
        }
    }

    /// Reads the game at the start of `text` and returns its length.
    pub fn game(&mut self, text: &[u8], visitor: &mut impl Visitor) -> usize {
        let head = self.head(text, &mut Vec::new());
        self.movetext(text, head, visitor)
    }
}
