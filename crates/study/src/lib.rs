//! Engines, reviews and training.
//!
//! - [`engine`] runs UCI programs and the built-in search.
//! - [`review`] judges the moves of a game, or of all of a player's games.
//! - [`repertoire`] merges prepared lines and holds them against a database, games and an engine.
//! - [`opening_tree`], [`prepare`] and [`novelty`] report on a database's openings.
//! - [`puzzles`] finds puzzles in games, and reads Lichess's.
//! - [`training`] asks questions about both, and remembers the answers.

pub mod engine;
mod error;
mod games;
mod material;
pub mod novelty;
pub mod opening_tree;
mod phase;
pub mod prepare;
pub mod puzzles;
pub mod repertoire;
mod report_rows;
pub mod review;
mod score;
#[cfg(test)]
mod testing;
pub mod training;

pub use error::{PuzzleTableError, StudyError};
pub use material::{MaterialGain, lead as material_lead};
pub use phase::GamePhase;
pub use report_rows::{ReportRow, ReportRowsError};

/// The built-in lesson as PGN, which `learn --print` hands to a coach to change.
pub const LESSON: &str = include_str!("../data/lesson.pgn");
/// The built-in puzzles as PGN.
pub const PUZZLES: &str = include_str!("../data/puzzles.pgn");
