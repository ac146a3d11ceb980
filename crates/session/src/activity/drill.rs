//! A drill on the session's board.

use std::time::SystemTime;

use plycheck_chess::{Move, Position};
use plycheck_pgn::game::Game;
use plycheck_study::training::{CommentedMove, Drill, DrillAnswer};

use super::{Training, TrainingContext, play_commented};
use crate::current_game::CurrentGame;
use crate::reply::{
    CommandError, Exercise, ExerciseKind, Reply, TrainingMessage, TrainingScore, WrongAnswer,
};

pub(crate) struct DrillTraining {
    pub(super) drill: Drill,
    task: Option<Exercise>,
}

impl DrillTraining {
    pub fn new(drill: Drill) -> DrillTraining {
        DrillTraining { drill, task: None }
    }

    /// Puts the line that is asked on the board, with its comments.
    fn set_up_board(&mut self, current: &mut CurrentGame) -> Reply {
        let (mut game, side) = (Game::new(self.drill.line().start), self.drill.side());
        let end = self.drill.commented_line().fold(Game::START, |parent, played| {
            let node = game.follow(parent, played.mv);
            if !played.comment.is_empty() {
                game.add_comment(node, &played.comment);
            }
            node
        });
        *current = CurrentGame::of_exercise(game, side);
        current.cursor = end;
        self.task = Some(Exercise {
            kind: ExerciseKind::Drill,
            number: self.drill.score().1 + 1,
            total: None,
            view: current.view(),
            side,
            mate_in: None,
            title: String::new(),
            text: self.drill.last_reply().map(|reply| reply.comment).unwrap_or_default(),
            is_answered: false,
        });
        current.show_cursor()
    }

    fn next_line(&mut self, current: &mut CurrentGame) -> Reply {
        if !self.drill.next_line() {
            self.task = None;
            let workload = self.drill.workload(SystemTime::now());
            return Reply::of(TrainingMessage::Finished(self.score()))
                .and(TrainingMessage::Due(workload));
        }
        let line = self.drill.line();
        let way = (line.plies() > 1)
            .then(|| TrainingMessage::After(line.start.numbered_line(line.moves())));
        let is_start = line.plies() == 0 && self.task.is_some();
        let side = self.drill.side();
        let is_other_side = self.task.as_ref().is_some_and(|task| task.side != side);
        let reply = Reply::default()
            .and_each(is_other_side.then_some(TrainingMessage::OtherSide(side)))
            .and_each(way)
            .and_each(is_start.then_some(TrainingMessage::FromTheStart));
        reply.then(self.set_up_board(current))
    }

    /// Plays the last move that is asked of this line.
    fn end_line(&mut self, current: &mut CurrentGame, answer: &CommentedMove) {
        play_commented(current, answer);
        self.task.iter_mut().for_each(|task| task.is_answered = true);
    }

    fn save_error(&mut self) -> Reply {
        Reply::default().and_each(self.drill.take_save_error().map(CommandError::from))
    }
}

fn commented(commented_move: &CommentedMove) -> Option<TrainingMessage> {
    (!commented_move.comment.is_empty()).then(|| TrainingMessage::from(commented_move))
}

impl Training for DrillTraining {
    fn present(&mut self, context: TrainingContext<'_>) -> Reply {
        let (workload, first) =
            (self.drill.workload(SystemTime::now()), self.next_line(context.current));
        let reply = Reply::default().and_each(self.exercise()).and(TrainingMessage::Due(workload));
        reply.and_each((workload.due == 0).then_some(TrainingMessage::Practising)).then(first)
    }

    fn advance(&mut self, context: TrainingContext<'_>) -> Reply {
        self.next_line(context.current)
    }

    fn judge(&mut self, context: TrainingContext<'_>, mv: Move) -> Reply {
        let position = *context.current.position();
        if position != self.drill.line().end {
            return Reply::of(TrainingMessage::Strayed).then(self.set_up_board(context.current));
        }
        // Each reply comes as often as the explorer has it, and one that it lacks still comes.
        let choose = |position: &Position, replies: &[Move]| {
            let played =
                context.explorer_state.explorer.continuations(position).unwrap_or_default();
            let weight = |mv: Move| {
                1 + played.iter().find(|row| row.mv == mv).map_or(0, |row| row.tally.games)
            };
            let mut lot =
                context.random.u64(..replies.iter().map(|&mv| weight(mv)).sum::<u64>().max(1));
            replies
                .iter()
                .copied()
                .find(|&mv| lot.checked_sub(weight(mv)).map(|left| lot = left).is_none())
        };
        let reply = match self.drill.answer(mv, SystemTime::now(), choose) {
            DrillAnswer::Wrong { prepared, comment } => {
                let prepared = prepared.iter().map(|&mv| position.san(mv)).collect();
                Reply::of(TrainingMessage::Wrong(
                    position.san(mv),
                    WrongAnswer::NotPrepared(prepared, comment),
                ))
            }
            DrillAnswer::Continues { own } => Reply::default()
                .and_each(commented(&own))
                .and(TrainingMessage::RightSoFar)
                .then(self.set_up_board(context.current)),
            DrillAnswer::Ends { own, is_cut_short } => {
                self.end_line(context.current, &own);
                let end = match is_cut_short {
                    true => TrainingMessage::RestIsKnown(position.numbered_san(mv), self.score()),
                    false => TrainingMessage::EndOfLine(position.numbered_san(mv), self.score()),
                };
                Reply::default().and_each(commented(&own)).and(end)
            }
        };
        self.save_error().then(reply)
    }

    fn skip(&mut self, context: TrainingContext<'_>) -> Reply {
        self.set_up_board(context.current);
        let answer = self.drill.skip(SystemTime::now());
        answer.iter().for_each(|answer| self.end_line(context.current, answer));
        let shown = answer.map(|commented_move| TrainingMessage::revealed(&[commented_move]));
        self.save_error().and_each(shown)
    }

    fn reveal(&mut self, position: &Position) -> Option<Move> {
        let is_asked = *position == self.drill.line().end;
        is_asked
            .then(|| self.drill.reveal(SystemTime::now()))
            .flatten()
            .map(|commented_move| commented_move.mv)
    }

    fn exercise(&self) -> Option<Exercise> {
        self.task.clone()
    }

    fn score(&self) -> TrainingScore {
        let (right, done) = self.drill.score();
        TrainingScore { kind: ExerciseKind::Drill, right, done }
    }
}
