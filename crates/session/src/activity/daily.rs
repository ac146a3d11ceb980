//! One sitting with all that is due: missed puzzles, one's own mistakes, and then the repertoires.

use std::time::{Duration, SystemTime};

use plycheck_chess::{Move, Position};
use plycheck_study::training::{ProgressStore, Tally};

use super::{DrillTraining, ExerciseTraining, Training, TrainingContext};
use crate::reply::{
    CommandError, Exercise, ExerciseKind, Reply, ReplyPart, SittingSummary, StudyMessage,
    TrainingMessage, TrainingScore,
};

pub(crate) const DAY: Duration = Duration::from_secs(24 * 60 * 60);

pub(crate) struct DailyTraining {
    exercises: ExerciseTraining,
    /// `None` if there is no repertoire.
    drill: Option<DrillTraining>,
    is_drilling: bool,
    store: ProgressStore,
}

impl DailyTraining {
    pub fn new(
        exercises: ExerciseTraining,
        drill: Option<DrillTraining>,
        store: ProgressStore,
    ) -> DailyTraining {
        DailyTraining { exercises, drill, is_drilling: false, store }
    }

    fn part(&mut self) -> &mut dyn Training {
        match self.drill.as_mut().filter(|_| self.is_drilling) {
            Some(drill) => drill,
            None => &mut self.exercises,
        }
    }

    /// Adds the next part or the summary to `reply`, if the part that gave it is over.
    fn go_on(&mut self, mut reply: Reply, context: TrainingContext<'_>) -> Reply {
        reply =
            reply.and_each(self.exercises.exercises.take_engine_error().map(CommandError::from));
        let is_due = |it: &&mut DrillTraining| it.drill.workload(SystemTime::now()).due > 0;
        if self.exercise().is_none()
            && !self.is_drilling
            && let Some(drill) = self.drill.as_mut().filter(is_due)
        {
            self.is_drilling = true;
            reply = reply.then(drill.present(context));
        }
        // The sitting has one heading and one summary in the place of each part's own.
        reply.parts.retain(|part| {
            !matches!(
                part,
                ReplyPart::TrainingMessage(TrainingMessage::Finished(_) | TrainingMessage::Due(_))
            )
        });
        if self.exercise().is_none() { reply.then(self.summary()) } else { reply }
    }

    fn tallies(&self) -> [Tally; 2] {
        let (right, tried) = self.exercises.exercises.score();
        let moves = self.drill.as_ref().map(|it| it.drill.first_tries());
        [Tally { right, tried }, moves.unwrap_or_default()]
    }
}

impl Training for DailyTraining {
    fn present(&mut self, mut context: TrainingContext<'_>) -> Reply {
        let reply = self.exercises.present(context.reborrow());
        self.go_on(reply, context)
    }

    fn advance(&mut self, mut context: TrainingContext<'_>) -> Reply {
        let reply = self.part().advance(context.reborrow());
        self.go_on(reply, context)
    }

    fn judge(&mut self, context: TrainingContext<'_>, mv: Move) -> Reply {
        self.part().judge(context, mv)
    }

    fn skip(&mut self, context: TrainingContext<'_>) -> Reply {
        self.part().skip(context)
    }

    fn reveal(&mut self, position: &Position) -> Option<Move> {
        self.part().reveal(position)
    }

    fn exercise(&self) -> Option<Exercise> {
        match self.drill.as_ref().filter(|_| self.is_drilling) {
            Some(drill) => drill.exercise(),
            None => self.exercises.exercise(),
        }
    }

    fn score(&self) -> TrainingScore {
        let [exercises, moves] = self.tallies();
        let (right, done) = (exercises.right + moves.right, exercises.tried + moves.tried);
        TrainingScore { kind: ExerciseKind::Drill, right, done }
    }

    fn summary(&mut self) -> Reply {
        self.store.reload();
        let (drill, [exercises, moves]) = (self.drill.as_ref().map(|it| &it.drill), self.tallies());
        let repertoires = drill.map_or(&[][..], |drill| drill.repertoires());
        let wrong =
            [self.exercises.exercises.missed(), drill.map_or(&[][..], |it| it.missed())].concat();
        let tomorrow = self.store.progress().due(repertoires, SystemTime::now() + DAY);
        Reply::of(StudyMessage::Sitting(SittingSummary { exercises, moves, wrong, tomorrow }))
    }
}
