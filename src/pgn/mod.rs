//! The one grammar: bytes in, borrowed and spanned events out.
//!
//! A game is read in three steps: [`Parser::gap`] finds its start, [`Parser::head`] reads its tags,
//! and [`Parser::movetext`] hands the rest to a [`Visitor`]. Nothing is decoded or allocated on the
//! way, and nothing is passed over: text that is no token becomes a [`Fault`].
//!
//! A file repeats its words and its tag names, so what the parsers made of each is remembered.

mod block;
mod gap;
mod head;
mod memo;
mod movetext;
mod names;
mod phrase;
mod place;
mod tag;
mod text;
pub(crate) mod token;

mod value;

pub(crate) use block::find_byte;
pub(crate) use gap::{LOOKAHEAD, first_move};
pub(crate) use head::Head;
pub(crate) use place::{Locator, Place, line_breaks};
pub(crate) use tag::{Quoting, Tag, TagName, unescape};
pub(crate) use text::{Decoder, quote};
pub use text::{Encoding, printable};
pub(crate) use token::MoveNumber;
pub(crate) use value::{Date, is_placeholder, outcome_value, rating_value, strict_date, title};

use crate::chess::Outcome;
use crate::finding::Span;
use crate::notation::{Language, Written};

pub(crate) const MAX_GAME_BYTES: usize = 32 << 20;
pub(crate) const MAX_DEPTH: u32 = 1_000;
pub(crate) const MAX_TAGS: usize = 10_000;

/// Anything in a game other than a tag, a move number or a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// Its span is the text, without the delimiters.
    Comment,
    Nag(u8),
    Open,
    Close,
    Marker(Outcome),
    /// Understood, but strict PGN would write it differently.
    Oddity(Oddity),
    Fault(Fault),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Oddity {
    Symbol(u8),
    Marker(Outcome),
    /// Carries nothing that the moves do not, like a comma.
    Filler,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// A word among the moves. It may have been one, so its line cannot go on.
    Unreadable,
    AmongTags,
    UnclosedComment,
    UnclosedVariation,
    StrayClose,
    VariationWithoutMove,
    CutTag,
    TooDeep,
    TooManyTags,
}

/// Receives a game's movetext in order. Spans count from the start of the game.
pub(crate) trait Visitor {
    fn number(&mut self, _: MoveNumber, _: Span) {}
    fn written(&mut self, _: &Written, _: Span) {}
    fn event(&mut self, _: Event, _: Span) {}
}

impl Visitor for () {}

/// The grammar, with the buffers that it keeps from game to game.
pub(crate) struct Parser {
    language: Language,
    memo: memo::Memo,
    stretch: phrase::Stretch,

    names: names::Names,
    /// Comments and faults among the tags, held until there is a visitor.
    early_events: Vec<(Event, Span)>,
}

impl Parser {
    pub fn new(language: Language) -> Parser {
        Parser {
            language,
            memo: memo::Memo::new(),
            stretch: phrase::Stretch::new(),

            names: names::Names::new(),
            early_events: Vec::new(),
        }
    }

    /// Reads the game at the start of `text` and returns its length.
    pub fn game(&mut self, text: &[u8], visitor: &mut impl Visitor) -> usize {
        let head = self.head(text, &mut Vec::new());
        self.movetext(text, head, visitor)
    }
}
