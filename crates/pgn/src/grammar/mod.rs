//! The one grammar: bytes in, borrowed and spanned events out.
//!
//! A game is read in three steps: [`Parser::gap`] finds its start, [`Parser::head`] reads its tags,
//! and [`Parser::movetext`] hands the rest to a [`Visitor`]. Nothing is decoded or allocated on the
//! way, and nothing is passed over: text that is no token becomes a [`Fault`].
//!
//! A file repeats its words and its tag names, so what the parsers made of each is remembered.

mod block;
mod forfeit;
mod gap;
mod head;
mod movetext;
mod names;
mod pass;
mod phrase;
mod place;
mod tag;
#[cfg(test)]
mod tests;
mod text;
pub mod token;
mod words;

mod value;

pub use block::find_byte;
pub(crate) use block::marks;
pub use forfeit::Forfeit;
pub(crate) use gap::LOOKAHEAD;
pub use gap::first_move;
pub use head::Head;
pub use phrase::Phrases;
pub use place::{Locator, Place, line_breaks};
pub(crate) use tag::{Quoting, unescape};
pub use tag::{Tag, TagName, meant_tag_name, without_tags};
pub use text::{Decoder, quote};
pub use text::{Encoding, EncodingGuess, Unencodable, printable};
pub use token::MoveNumber;
pub(crate) use value::strict_date;
pub use value::{Date, is_known, is_placeholder, outcome_value, rating_value, title};

use crate::finding::Span;
use plycheck_chess::Outcome;
use plycheck_chess::notation::{Language, WrittenMove};

/// A longer game is refused.
pub const MAX_GAME_BYTES: usize = 32 << 20;
pub(crate) const MAX_DEPTH: u32 = 1_000;
pub(crate) const MAX_TAGS: usize = 10_000;

/// Anything in a game other than a tag, a move number or a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Its span is the text, without the delimiters.
    Comment,
    /// A line that starts with `%`. Its span is the rest of the line.
    Escape,
    /// A numeric annotation glyph, or a sign for one.
    Nag(u8),
    /// A variation starts.
    Open,
    /// A variation ends.
    Close,
    /// The result that closes the game.
    Marker(Outcome),
    /// Understood, but strict PGN would write it differently.
    Oddity(Oddity),
    /// Not understood, or out of place.
    Fault(Fault),
}

/// A form that strict PGN lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Oddity {
    /// A sign for this glyph, such as `±`.
    Symbol(u8),
    /// Another spelling of this result.
    Marker(Outcome),
    /// Carries nothing that the moves do not, like a comma.
    Filler,
}

/// What can be wrong with a game's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A word among the moves. It may have been one, so its line cannot go on.
    Unreadable,
    /// A line among the tags that is none.
    AmongTags,
    /// A `{` without its `}`.
    UnclosedComment,
    /// A `(` without its `)`.
    UnclosedVariation,
    /// A `)` that closes no variation.
    StrayClose,
    /// A `}` that closes no comment. It cannot have been a move, so its line goes on.
    StrayBrace,
    /// A variation before the first move of its line.
    VariationWithoutMove,
    /// A tag that the header has had. The span is the whole of it; the first value counts.
    RepeatedTag,
    /// The text ends inside a tag.
    CutTag,
    /// Variations are nested past the limit.
    TooDeep,
    /// The tags are past the limit.
    TooManyTags,
}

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

/// The grammar, with the buffers that it keeps from game to game.
pub struct Parser {
    language: Language,
    words: words::WordCache,
    stretch: phrase::PhraseBuffer,

    names: names::TagNames,
    /// Comments and faults among the tags, held until there is a visitor.
    early_events: Vec<(Event, Span)>,
}

impl Parser {
    /// For the piece letters of `language`.
    pub fn new(language: Language) -> Parser {
        Parser {
            language,
            words: words::WordCache::new(),
            stretch: phrase::PhraseBuffer::new(),

            names: names::TagNames::new(),
            early_events: Vec::new(),
        }
    }

    /// Reads the game at the start of `text` and returns its length.
    pub fn game(&mut self, text: &[u8], visitor: &mut impl Visitor) -> usize {
        let head = self.head(text, &mut Vec::new());
        self.movetext(text, head, visitor)
    }
}
