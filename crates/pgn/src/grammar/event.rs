//! What the grammar finds beside tags, move numbers and moves.

use plycheck_chess::Outcome;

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
    Nonstandard(NonstandardForm),
    /// Not understood, or out of place.
    Error(SyntaxError),
}

/// A form that strict PGN lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NonstandardForm {
    /// A sign for this glyph, such as `±`.
    Symbol(u8),
    /// Another spelling of this result.
    Marker(Outcome),
    /// Carries nothing that the moves do not, like a comma.
    Filler,
}

/// What can be wrong with a game's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxError {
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
