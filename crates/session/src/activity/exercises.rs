//! A lesson or puzzles on the session's board.

use plycheck_chess::{Move, Position};
use plycheck_pgn::game::Game;
use plycheck_study::training::{Attempt, CommentedMove, ExerciseSession, WrongMoveReason};

use super::{Training, TrainingContext, play_commented};
use crate::current_game::CurrentGame;
use crate::reply::{
    CommandError, Exercise, ExerciseKind, Reply, ReplyPart, TrainingMessage, TrainingScore,
    WrongAnswer,
};

pub(crate) struct ExerciseTraining {
    pub(super) exercises: ExerciseSession,
    task: Option<Exercise>,
}

impl ExerciseTraining {
    pub fn new(exercises: ExerciseSession) -> ExerciseTraining {
        ExerciseTraining { exercises, task: None }
    }

    /// Puts the exercise on the board as it stands.
    fn set_up_board(&mut self, current: &mut CurrentGame) -> Reply {
        let (kind, (number, total)) = (self.score().kind, self.exercises.place());
        self.task = self.exercises.current().map(|solving| {
            let (source, side) = (solving.source(), solving.position().turn());
            *current = CurrentGame::of_exercise(Game::new(*solving.position()), side);
            Exercise {
                kind,
                number,
                total,
                view: current.view(),
                side,
                mate_in: solving.mate_in(),
                title: source.known_tag("Event").unwrap_or_default().to_owned(),
                text: source.prose(Game::START),
                is_answered: false,
            }
        });
        self.exercise()
            .map_or_else(|| Reply::of(TrainingMessage::Finished(self.score())), Reply::of)
    }

    /// Counts the exercise, and tells what there is to tell about it.
    fn conclude(&mut self) -> Reply {
        self.task.iter_mut().for_each(|task| task.is_answered = true);
        let result =
            self.exercises.conclude().filter(|it| !it.themes.is_empty() || it.rating.is_some());
        let save_error = self.exercises.take_save_error().map(CommandError::from);
        Reply::default().and_each(result.map(TrainingMessage::Rated)).and_each(save_error)
    }
}

fn play(current: &mut CurrentGame, moves: &[CommentedMove]) -> Reply {
    moves.iter().for_each(|played| play_commented(current, played));
    Reply::default().and_each(moves.iter().map(TrainingMessage::from))
}

fn wrong_answer(reason: WrongMoveReason, after: &Position) -> WrongAnswer {
    match reason {
        WrongMoveReason::Written(text) => WrongAnswer::Written(text),
        WrongMoveReason::Stalemate => WrongAnswer::Stalemate,
        WrongMoveReason::NoMate { moves, reply } => {
            WrongAnswer::Escapes(moves, after.turn(), after.san(reply))
        }
        WrongMoveReason::Other => WrongAnswer::Other,
    }
}

impl Training for ExerciseTraining {
    fn present(&mut self, context: TrainingContext<'_>) -> Reply {
        let (step, _) = self.exercises.place();
        Reply::default()
            .and_each((step > 1).then_some(TrainingMessage::Resumed(step)))
            .then(self.advance(context))
    }

    fn advance(&mut self, context: TrainingContext<'_>) -> Reply {
        self.exercises.advance();
        let left_out = Some(self.exercises.take_unplayable()).filter(|&games| games > 0);
        Reply::default()
            .and_each(left_out.map(TrainingMessage::LeftOut))
            .then(self.set_up_board(context.current))
    }

    fn judge(&mut self, context: TrainingContext<'_>, mv: Move) -> Reply {
        let position = *context.current.position();
        let Some(solving) = self.exercises.current().filter(|it| *it.position() == position) else {
            return Reply::of(TrainingMessage::Strayed).then(self.set_up_board(context.current));
        };
        match solving.attempt(mv) {
            Attempt::Wrong(reason) => Reply::of(TrainingMessage::Wrong(
                position.san(mv),
                wrong_answer(reason, &position.after(mv)),
            )),
            Attempt::Continues(moves) => {
                let (played, [_, defence]) = (play(context.current, &moves), moves);
                if let Some(task) = self.task.as_mut().filter(|_| !defence.comment.is_empty()) {
                    task.text = defence.comment;
                }
                Reply::of(ReplyPart::Redraw(context.current.view()))
                    .then(played)
                    .and(TrainingMessage::RightSoFar)
            }
            Attempt::Solved(moves) => {
                let (played, result) = (play(context.current, &moves), self.conclude());
                played.and(TrainingMessage::Solved(self.score())).then(result)
            }
        }
    }

    fn skip(&mut self, context: TrainingContext<'_>) -> Reply {
        if self.exercises.current().is_some_and(|it| it.position() != context.current.position()) {
            self.set_up_board(context.current);
        }
        let solution = self.exercises.current().map(|it| it.give_up()).unwrap_or_default();
        solution.iter().for_each(|played| play_commented(context.current, played));
        Reply::of(TrainingMessage::revealed(&solution)).then(self.conclude())
    }

    fn reveal(&mut self, position: &Position) -> Option<Move> {
        self.exercises.current().filter(|solving| solving.position() == position)?.reveal()
    }

    fn exercise(&self) -> Option<Exercise> {
        self.task.clone()
    }

    fn score(&self) -> TrainingScore {
        let kind =
            if self.exercises.is_lesson() { ExerciseKind::Lesson } else { ExerciseKind::Puzzles };
        let (right, done) = self.exercises.score();
        TrainingScore { kind, right, done }
    }
}
