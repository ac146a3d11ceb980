//! PGN: the grammar, the replay and its checks, repairs, the game tree and its writer. It knows no
//! threads and no paths.
//!
//! Each module uses only those before it: `finding`, `grammar`, `epd`, `time_control`, `comment`,
//! `replay`, `model`, `beam`, `repair`, `check`, then `game` and `write` for trees, `scoresheet`, and
//! `input` and `reader` for streams.

pub mod beam;
pub mod check;
pub mod comment;
pub mod epd;
pub mod finding;
pub mod game;
pub mod grammar;
pub mod input;
pub mod model;
mod options;
pub mod reader;
pub mod repair;
pub mod replay;
mod report;
pub mod scoresheet;
pub mod time_control;
pub mod write;

/// What plycheck's own crates need of the promised types. The root library exports none of it.
pub mod internal {
    pub use crate::finding::{FindingExt, SuggestionExt};
    pub use crate::game::{FromMovetext, GameExt};
    pub use crate::reader::RecordExt;
    pub use crate::report::ReportExt;
}
