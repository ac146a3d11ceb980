//! The board, the rules of movement, and moves and positions as text. It knows no files and no PGN.

pub mod attacks;
mod bitboard;
mod castling;
mod cpu_features;
mod movegen;
mod moves;
pub mod notation;
mod outcome;
pub mod packed;
mod piece;
mod play;
mod position;
mod setup;
mod square;
mod variant;
mod variant_rules;
mod wing;

pub use bitboard::Bitboard;
pub(crate) use castling::CastlingError;
pub use cpu_features::with_best_instructions;
pub use movegen::quick_move;
pub use moves::Move;
pub use outcome::{DrawRule, Ending, Outcome};
pub use piece::{Color, Piece, Role};
pub(crate) use play::PlainMove;
pub use position::{Key, Position};
pub use setup::Setup;
pub(crate) use setup::SetupError;
pub use square::{File, Rank, Square};
pub use variant::{Pocket, Variant, WINNING_CHECKS};
pub(crate) use variant_rules::VariantMoveError;
pub use wing::Wing;
