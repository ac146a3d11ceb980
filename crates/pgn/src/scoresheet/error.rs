//! Why no game can be read.

use plycheck_chess::notation::{Language, count};

/// The longest text that is read as a sheet.
pub const MAX_SHEET_BYTES: usize = 256 << 10;
pub(super) const MAX_CELLS: usize = 600;

/// Why a text is no scoresheet, or two are not of one game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SheetError {
    /// It has no cell with anything in it.
    #[error("the sheet has no moves")]
    NoMoves,
    /// Most of its words are nothing like a move.
    #[error("this is not a scoresheet: of its {}, only {moves} could be moves", count(*words, "word"))]
    NotMoves {
        /// How many words it has.
        words: usize,
        /// How many of them read as moves.
        moves: usize,
    },
    /// Its piece letters are those of this language.
    #[error("the piece letters seem to be those of another language, {0}")]
    OtherLanguage(Language),
    /// It is over a limit.
    #[error("the sheet is too long: one may have {MAX_CELLS} cells and {} KiB", MAX_SHEET_BYTES >> 10)]
    TooLong,
    /// Another game starts on this line.
    #[error("a second game starts on line {0}; a sheet holds one")]
    SecondGame(usize),
    /// This line starts as a tag does, and is none.
    #[error("line {0} is no tag like [Round \"3.1\"]")]
    Tag(usize),
    /// The likelihood in this cell is no number from 0 to 1.
    #[error("line {0}: the likelihood in `{1}` is not a number from 0 to 1")]
    Likelihood(usize, String),
    /// Its tags name a variant, or a position that cannot be played from.
    #[error("the FEN or Variant tag gives no position of standard chess or Chess960 to start from")]
    NoStart,
    /// Two sheets have too little in common.
    #[error("the two sheets are not of one game: they agree in only {0}% of their moves")]
    DifferentGames(u32),
    /// Two sheets start from different positions.
    #[error("the two sheets are not of one game: they start from different positions")]
    DifferentStarts,
}
