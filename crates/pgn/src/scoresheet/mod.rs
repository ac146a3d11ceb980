//! Turns one scoresheet, or both of a game, into a legal game, and says which moves to check.
//!
//! A [`Sheet`] is read from text (`table`, `head`, `sheet`, `tokens`). A [`Transcriber`] sets two side by side
//! (`align`), has the beam read them, and gives each move a calibrated confidence (`confidence`). It
//! also holds the user's answers. The [`Transcription`] is the outcome, and makes the game.

mod align;
mod confidence;
mod error;
mod head;
mod labels;
mod sheet;
mod table;
#[cfg(test)]
mod tests;
mod tokens;
mod transcriber;
mod transcription;

pub use align::are_of_one_game;
pub use confidence::SURE;
pub use error::{MAX_SHEET_BYTES, SheetError};
pub use sheet::Sheet;
pub use transcriber::{SHEET_SEARCH, Transcriber};
pub use transcription::{Alternative, DroppedCells, ReadMove, SheetNote, Transcription};
