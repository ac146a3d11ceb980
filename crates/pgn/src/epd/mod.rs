//! EPD. A line is a game with no moves: its position is the FEN tag, and each operation a tag such
//! as `EPD_bm`. So a suite is checked, selected and stored like any games, and loses nothing as PGN.

mod moves;
mod operations;
mod reader;
#[cfg(test)]
mod tests;

pub use moves::playable_moves;
pub(crate) use moves::{MOVE_OPCODES, OperandError, read_moves};
pub(crate) use operations::operation;
pub use operations::{REST_TAG, opcode_of, push_line, tag_of};
pub use reader::{EpdReader, looks_like_epd};
