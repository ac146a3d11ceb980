//! Moves and positions as text: SAN, UCI and FEN, and why a written move cannot be played.

mod fen;
mod language;
mod reason;
mod refusal;
mod resolve;
mod san;
pub(crate) mod typography;
mod words;
pub(crate) mod written;

pub(crate) use fen::Fen;
pub use fen::FenError;
pub use language::Language;
pub use reason::Reason;
pub use refusal::MoveError;
pub use words::{count, list};
pub(crate) use words::{move_label, piece_on};
pub(crate) use written::{CheckMark, Shape, Written};

/// Why a text is not the name of a square, a side, a language, an encoding or a code. It prints as a
/// sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);

/// What every parser returns. A failure carries nothing: its caller knows the place, and the cause
/// is worked out afterwards, off the hot path.
pub(crate) type Parsed<'a, T> = nom::IResult<&'a [u8], T, ()>;

/// The failure of a parser.
pub(crate) const NO_MATCH: nom::Err<()> = nom::Err::Error(());
