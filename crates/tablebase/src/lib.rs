//! Syzygy endgame tablebases, for standard chess and Chess960.
//!
//! [`Tablebases`] finds the files (`folder`) and opens each when a position first needs it. A file
//! (`table`) is held against its checksum and its name. A position then becomes a number (`index`),
//! and that number a stored value (`values`). The tables leave out whatever a capture settles, so
//! `probe` searches those, and `results` adds the fifty-move count and ranks the moves.
//!
//! The format is read here because the probing crates with a fitting licence trust their files,
//! print, allow one folder a process, and either need a C compiler or cut a Windows path at its colon.

mod checksum;
mod error;
mod folder;
mod index;
mod king_and_pawn;
mod material;
mod probe;
mod results;
mod table;
#[cfg(test)]
mod tests;
mod values;
mod wdl;

pub use error::{ProbeError, TableError, TableErrorKind};
pub use folder::Tablebases;
pub use king_and_pawn::lone_pawn_wins;
pub use results::{MoveResult, TablebaseAnswer};
pub use wdl::{ForcedResult, Wdl};
