//! A lesson or puzzles on the session's board.

use plycheck_chess::{Move, Position};
use plycheck_pgn::game::Game;
use plycheck_study::training::{Attempt, CommentedMove, ExerciseSession, WrongMoveReason};

use super::{Desk, Training};
use crate::reply::{
    Exercise, ExerciseKind, Judgement, Objection, Refusal, Reply, ReplyPart, TrainingScore,
};
use crate::sheet::Scoresheet;

pub(crate) struct CourseRun {
    workout: ExerciseSession,
    task: Option<Exercise>,
}

impl CourseRun {
    pub fn new(workout: ExerciseSession) -> CourseRun {
        CourseRun { workout, task: None }
    }

    /// Puts the exercise on the board as it stands.
    fn lay_out(&mut self, sheet: &mut Scoresheet) -> Reply {
        let (kind, (number, total)) = (self.score().kind, self.workout.place());
        self.task = self.workout.current().map(|solving| {
            let (source, side) = (solving.source(), solving.position().turn());
            *sheet = Scoresheet::new(Game::new(*solving.position()), side);
            Exercise {
                kind,
                number,
                total,
                view: sheet.view(),
                side,
                mate_in: solving.mate_in(),
                title: source.known_tag("Event").unwrap_or_default().to_owned(),
                text: source.prose(Game::START),
            }
        });
        self.exercise().map_or_else(|| Reply::of(Judgement::Finished(self.score())), Reply::of)
    }

    /// Counts the exercise, and tells what there is to tell about it.
    fn conclude(&mut self) -> Reply {
        let result =
            self.workout.conclude().filter(|it| !it.themes.is_empty() || it.rating.is_some());
        let trouble = self.workout.take_save_error().map(Refusal::from);
        Reply::default().and_each(result.map(Judgement::Rated)).and_each(trouble)
    }
}

fn play(sheet: &mut Scoresheet, moves: &[CommentedMove]) -> Reply {
    moves.iter().for_each(|told| sheet.play(told.mv));
    Reply::default().and_each(moves.iter().map(Judgement::from))
}

fn objection(reason: WrongMoveReason, after: &Position) -> Objection {
    match reason {
        WrongMoveReason::Written(text) => Objection::Written(text),
        WrongMoveReason::Stalemate => Objection::Stalemate,
        WrongMoveReason::NoMate { moves, reply } => {
            Objection::Escapes(moves, after.turn(), after.san(reply))
        }
        WrongMoveReason::Other => Objection::Other,
    }
}

impl Training for CourseRun {
    fn present(&mut self, desk: Desk<'_>) -> Reply {
        self.workout.advance();
        let left_out = Some(self.workout.take_unplayable()).filter(|&games| games > 0);
        Reply::default().and_each(left_out.map(Judgement::LeftOut)).then(self.lay_out(desk.sheet))
    }

    fn judge(&mut self, desk: Desk<'_>, mv: Move) -> Reply {
        let position = *desk.sheet.position();
        let Some(solving) = self.workout.current().filter(|it| *it.position() == position) else {
            return Reply::of(Judgement::Strayed).then(self.lay_out(desk.sheet));
        };
        match solving.attempt(mv) {
            Attempt::Wrong(reason) => Reply::of(Judgement::Wrong(
                position.san(mv),
                objection(reason, &position.after(mv)),
            )),
            Attempt::Continues(moves) => {
                let played = play(desk.sheet, &moves);
                Reply::of(ReplyPart::Redraw(desk.sheet.view()))
                    .then(played)
                    .and(Judgement::RightSoFar)
            }
            Attempt::Solved(moves) => {
                let (played, result) = (play(desk.sheet, &moves), self.conclude());
                played.and(Judgement::Solved(self.score())).then(result).then(self.present(desk))
            }
        }
    }

    fn skip(&mut self, desk: Desk<'_>) -> Reply {
        let solution = self.workout.current().map(|it| Judgement::revealed(&it.give_up()));
        Reply::default().and_each(solution).then(self.conclude()).then(self.present(desk))
    }

    fn reveal(&mut self, position: &Position) -> Option<Move> {
        self.workout.current().filter(|solving| solving.position() == position)?.reveal()
    }

    fn exercise(&self) -> Option<Exercise> {
        self.task.clone()
    }

    fn score(&self) -> TrainingScore {
        let kind =
            if self.workout.is_lesson() { ExerciseKind::Lesson } else { ExerciseKind::Puzzles };
        let (right, done) = self.workout.score();
        TrainingScore { kind, right, done }
    }
}
