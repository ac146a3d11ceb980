//! Lessons, puzzles and drills, and the progress that outlasts them.
//!
//! Nothing here reads a clock or a board: the time is a parameter, and each answer is a value that
//! a front end shows.

mod drill;
mod exercise;
mod exercise_session;
mod mistakes;
mod progress;
mod puzzle_set;
mod revision;
mod schedule;
mod store;
mod weaknesses;

pub use crate::error::ProgressError;
pub use drill::{Drill, DrillAnswer};
pub use exercise::{Attempt, CommentedMove, ExerciseState, WrongMoveReason};
pub use exercise_session::{ExerciseSession, PuzzleResult};
pub use mistakes::KeptMistakes;
pub use progress::{DueCounts, RepertoireFile, Tally, TrainingProgress, Workload};
pub use puzzle_set::PuzzleSet;
pub use revision::Revision;
pub use store::ProgressStore;
pub use weaknesses::Weaknesses;
