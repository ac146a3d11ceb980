//! Lessons, puzzles and drills, and the progress that outlasts them.
//!
//! Nothing here reads a clock or a board: the time is a parameter, and each answer is a value that
//! a front end shows.

mod drill;
mod exercise_session;
mod progress;
mod schedule;
mod solving;

use plycheck_chess::{Move, Position};

pub use drill::{Drill, DrillAnswer};
pub use exercise_session::{ExerciseSession, PuzzleResult};
pub use progress::{ProgressError, ProgressStore, TrainingProgress, Workload};
pub use solving::{Flaw, Solving, Try};

/// A move, and what its file says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToldMove {
    /// Where it is played.
    pub position: Position,
    /// The move.
    pub mv: Move,
    /// Empty if there is none.
    pub comment: String,
}
