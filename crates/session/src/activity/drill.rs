//! A drill on the session's board.

use std::time::SystemTime;

use plycheck_chess::{Move, Position};
use plycheck_pgn::game::Game;
use plycheck_study::training::{CommentedMove, Drill, DrillAnswer};

use super::{Desk, Training};
use crate::reply::{Exercise, ExerciseKind, Judgement, Objection, Refusal, Reply, TrainingScore};
use crate::sheet::Scoresheet;

pub(crate) struct DrillRun {
    drill: Drill,
    task: Option<Exercise>,
}

impl DrillRun {
    pub fn new(drill: Drill) -> DrillRun {
        DrillRun { drill, task: None }
    }

    /// Puts the line that is asked on the board, with the comment on the opponent's last move.
    fn lay_out(&mut self, sheet: &mut Scoresheet) -> Reply {
        let (line, side) = (self.drill.line(), self.drill.side());
        let mut game = Game::new(line.start);
        let end = line.moves().fold(Game::START, |node, mv| game.follow(node, mv));
        if let Some(reply) = self.drill.last_reply().filter(|reply| !reply.comment.is_empty()) {
            game.add_comment(end, &reply.comment);
        }
        *sheet = Scoresheet::new(game, side);
        sheet.cursor = end;
        self.task = Some(Exercise {
            kind: ExerciseKind::Drill,
            number: self.drill.score().1 + 1,
            total: None,
            view: sheet.view(),
            side,
            mate_in: None,
            title: String::new(),
            text: String::new(),
        });
        sheet.arrive()
    }

    fn next_line(&mut self, sheet: &mut Scoresheet) -> Reply {
        if !self.drill.next_line() {
            self.task = None;
            let workload = self.drill.workload(SystemTime::now());
            return Reply::of(Judgement::Finished(self.score())).and(Judgement::Due(workload));
        }
        let line = self.drill.line();
        let way =
            (line.plies() > 1).then(|| Judgement::After(line.start.numbered_line(line.moves())));
        let is_start = line.plies() == 0 && self.task.is_some();
        let reply =
            Reply::default().and_each(way).and_each(is_start.then_some(Judgement::FromTheStart));
        reply.then(self.lay_out(sheet))
    }

    fn trouble(&mut self) -> Reply {
        Reply::default().and_each(self.drill.take_save_error().map(Refusal::from))
    }
}

fn commented(told: &CommentedMove) -> Option<Judgement> {
    (!told.comment.is_empty()).then(|| Judgement::from(told))
}

impl Training for DrillRun {
    fn present(&mut self, desk: Desk<'_>) -> Reply {
        let (workload, first) =
            (self.drill.workload(SystemTime::now()), self.next_line(desk.sheet));
        let reply = Reply::default().and_each(self.exercise()).and(Judgement::Due(workload));
        reply.and_each((workload.due == 0).then_some(Judgement::Practising)).then(first)
    }

    fn judge(&mut self, desk: Desk<'_>, mv: Move) -> Reply {
        let position = *desk.sheet.position();
        if position != self.drill.line().end {
            return Reply::of(Judgement::Strayed).then(self.lay_out(desk.sheet));
        }
        // Each reply comes as often as the explorer has it, and one that it lacks still comes.
        let choose = |position: &Position, replies: &[Move]| {
            let played = desk.exploring.explorer.continuations(position).unwrap_or_default();
            let weight = |mv: Move| {
                1 + played.iter().find(|row| row.mv == mv).map_or(0, |row| row.tally.games)
            };
            let mut lot =
                desk.random.u64(..replies.iter().map(|&mv| weight(mv)).sum::<u64>().max(1));
            replies
                .iter()
                .copied()
                .find(|&mv| lot.checked_sub(weight(mv)).map(|left| lot = left).is_none())
        };
        let reply = match self.drill.answer(mv, SystemTime::now(), choose) {
            DrillAnswer::Wrong { prepared, comment } => {
                let prepared = prepared.iter().map(|&mv| position.san(mv)).collect();
                Reply::of(Judgement::Wrong(
                    position.san(mv),
                    Objection::NotPrepared(prepared, comment),
                ))
            }
            DrillAnswer::Continues { own } => {
                Reply::default().and_each(commented(&own)).then(self.lay_out(desk.sheet))
            }
            DrillAnswer::Ends { own, is_cut_short } => {
                desk.sheet.play(mv);
                let end = match is_cut_short {
                    true => Judgement::RestIsKnown(position.numbered(mv), self.score()),
                    false => Judgement::EndOfLine(position.numbered(mv), self.score()),
                };
                Reply::default().and_each(commented(&own)).and(end).then(self.next_line(desk.sheet))
            }
        };
        self.trouble().then(reply)
    }

    fn skip(&mut self, desk: Desk<'_>) -> Reply {
        let answer = self.drill.skip(SystemTime::now());
        let shown = answer.map(|told| Judgement::revealed(&[told]));
        self.trouble().and_each(shown).then(self.next_line(desk.sheet))
    }

    fn reveal(&mut self, position: &Position) -> Option<Move> {
        let is_asked = *position == self.drill.line().end;
        is_asked.then(|| self.drill.reveal(SystemTime::now())).flatten().map(|told| told.mv)
    }

    fn exercise(&self) -> Option<Exercise> {
        self.task.clone()
    }

    fn score(&self) -> TrainingScore {
        let (right, done) = self.drill.score();
        TrainingScore { kind: ExerciseKind::Drill, right, done }
    }
}
