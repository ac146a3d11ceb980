//! Moves and positions as text: SAN, UCI and FEN, and why a written move cannot be played.

mod described_moves;
mod description;
mod descriptive;
mod fen;
mod fen_writer;
mod language;
mod messages;
mod move_error;
mod pseudo_legal;
mod reason;
mod resolve;
mod san;
pub mod typography;
mod variant_fen;
mod variant_refusal;
pub mod written;
mod written_move;

pub use fen::{Fen, FenError};
pub use language::Language;
pub use messages::{count, list, move_label, piece_on};
pub use move_error::MoveError;
pub use reason::Reason;
pub use variant_fen::implied_variant;
pub use written_move::{CheckMark, Shape, WrittenMove};

/// Why a text is not the name of a square, a side, a language, an encoding or a code. It prints as a
/// sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(String);

/// The error that prints as `sentence`.
pub fn parse_error(sentence: String) -> ParseError {
    ParseError(sentence)
}

/// What every parser returns. A failure carries nothing: its caller knows the place, and the cause
/// is worked out afterwards, off the hot path.
pub type Parsed<'a, T> = nom::IResult<&'a [u8], T, ()>;

/// The failure of a parser.
pub const NO_MATCH: nom::Err<()> = nom::Err::Error(());
