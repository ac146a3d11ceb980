//! The board and the rules of movement. No text and no I/O.

pub(crate) mod attacks;
mod bitboard;
mod castling;
mod movegen;
mod moves;
mod outcome;
mod piece;
mod play;
mod position;
mod processor;
mod setup;
mod square;

pub(crate) use bitboard::Bitboard;
pub(crate) use castling::{CastlingFault, Wing};
pub use moves::Move;
pub use outcome::{DrawRule, Ending, Outcome};
pub use piece::{Color, Piece, Role};
pub(crate) use play::Landing;
pub(crate) use position::Key;
pub use position::Position;
pub(crate) use processor::with_best_instructions;
pub(crate) use setup::{Setup, SetupError};
pub use square::{File, Rank, Square};
