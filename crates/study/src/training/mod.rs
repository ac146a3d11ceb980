//! Lessons, puzzles and drills, and the progress that outlasts them.
//!
//! Nothing here reads a clock or a board: the time is a parameter, and each answer is a value that
//! a front end shows.

mod drill;
mod exercise;
mod exercise_session;
mod progress;
mod puzzle_set;
mod schedule;

pub use crate::error::ProgressError;
pub use drill::{Drill, DrillAnswer};
pub use exercise::{Attempt, CommentedMove, ExerciseState, WrongMoveReason};
pub use exercise_session::{ExerciseSession, PuzzleResult};
pub use progress::{ProgressStore, TrainingProgress, Workload};
pub use puzzle_set::PuzzleSet;
