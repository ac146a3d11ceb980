//! What answers the user's moves: the computer, or exercises that judge each one.

mod daily;
mod drill;
mod exercises;

use plycheck_chess::{Color, Move, Position};
use plycheck_study::engine::Level;
use plycheck_study::training::CommentedMove;

use crate::current_game::CurrentGame;
use crate::explorer_state::ExplorerState;
use crate::reply::{Exercise, Reply, TrainingMessage, TrainingScore};
pub(crate) use daily::{DAY, DailyTraining};
pub(crate) use drill::DrillTraining;
pub(crate) use exercises::ExerciseTraining;

pub(crate) enum Activity {
    /// The computer's level and colour.
    Playing(Level, Color),
    Training(Box<dyn Training>),
}

/// The parts of a session that exercises work with.
pub(crate) struct TrainingContext<'a> {
    pub current: &'a mut CurrentGame,
    pub explorer_state: &'a mut ExplorerState,
    pub random: &'a mut fastrand::Rng,
}

impl TrainingContext<'_> {
    fn reborrow(&mut self) -> TrainingContext<'_> {
        TrainingContext {
            current: self.current,
            explorer_state: self.explorer_state,
            random: self.random,
        }
    }
}

/// A series of exercises.
pub(crate) trait Training: Send {
    /// Puts the first exercise on the board.
    fn present(&mut self, context: TrainingContext<'_>) -> Reply;

    /// Puts the next one there, once this one is answered.
    fn advance(&mut self, context: TrainingContext<'_>) -> Reply;

    /// Takes a legal move as the answer.
    fn judge(&mut self, context: TrainingContext<'_>, mv: Move) -> Reply;

    /// Plays the answer.
    fn skip(&mut self, context: TrainingContext<'_>) -> Reply;

    /// The move that is expected in `position`. Asking for it costs the point.
    fn reveal(&mut self, position: &Position) -> Option<Move>;

    /// The task that is waiting; `None` once there are no more.
    fn exercise(&self) -> Option<Exercise>;

    fn score(&self) -> TrainingScore;

    /// What is said when the user stops.
    fn summary(&mut self) -> Reply {
        Reply::of(TrainingMessage::Stopped(self.score()))
    }
}

/// Plays a move of an answer, with its author's comment.
fn play_commented(current: &mut CurrentGame, played: &CommentedMove) {
    current.play(played.mv);
    if !played.comment.is_empty() {
        current.game.add_comment(current.cursor, &played.comment);
    }
}

impl Activity {
    pub fn exercise(&self) -> Option<Exercise> {
        match self {
            Activity::Playing(..) => None,
            Activity::Training(training) => training.exercise(),
        }
    }
}
