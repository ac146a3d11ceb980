//! Engines and exercises.

use plycheck_pgn::grammar::printable;
use plycheck_session::{
    EngineLines, EngineOverview, Exercise, ExerciseKind, ReviewedGame, TrainingMessage, WrongAnswer,
};
use plycheck_study::review::Grade;

use super::Screen;
use crate::study::show::game_review;
use crate::terminal::Table;

impl Screen {
    pub(super) fn engine_lines(self, found: &EngineLines) -> String {
        let depth = found.lines.first().map_or(0, |line| line.depth);
        self.text(format!("By {}, at depth {depth}:", found.engine))
            + &self.lines_table(found, Table::wrapping)
            + &self.hint("`add N` puts a line in the game.")
    }

    /// These come after every move, so they keep to a row each.
    pub(super) fn live_lines(self, found: &EngineLines) -> String {
        self.lines_table(found, |table| table)
    }

    fn lines_table(self, found: &EngineLines, style: fn(Table) -> Table) -> String {
        let mut table = style(Table::new(&[">", ">", ""]));
        for (number, line) in (1_usize..).zip(&found.lines) {
            let moves = found.position.numbered_line(line.moves.iter().copied());
            table.row([number.to_string(), line.verdict(), moves]);
        }
        table.render(self.theme)
    }

    pub(super) fn engine_overview(self, overview: &EngineOverview) -> String {
        let mut table = Table::new(&["Option", "Value", "Takes"]);
        for (option, value) in &overview.options {
            let value = match value {
                Some(value) => self.theme.bold(printable(value)),
                None => printable(&option.default).into_owned(),
            };
            let [name, kind] =
                [&option.name, &option.kind.to_string()].map(|it| printable(it).into_owned());
            table.row([name, value, kind]);
        }
        self.text(format!("The engine is {}.", overview.engine))
            + &table.render(self.theme)
            + &self.hint(
                "`engine NAME=VALUE` sets an option, and `engine use PATH` takes another engine.",
            )
    }

    pub(super) fn reviewed_game(
        self,
        ReviewedGame { engine, game, review }: &ReviewedGame,
    ) -> String {
        let mut table = Table::new(&["", ""]).wrapping();
        for reviewed in review.moves.iter().chain(&review.variations) {
            if let Some(verdict) = reviewed.verdict.as_ref().filter(|it| it.grade >= Grade::Mistake)
            {
                table.row([
                    reviewed.position.numbered_san(reviewed.mv),
                    verdict.sentence(&reviewed.position),
                ]);
            }
        }
        self.text(format!("Annotated by {engine}."))
            + &game_review(game, review, self.theme)
            + &table.render(self.theme)
            + &self.hint(
                "`goto N` shows a move, `save` keeps the verdicts, and `undo` takes them out.",
            )
    }

    pub(super) fn exercise(self, exercise: &Exercise) -> String {
        if exercise.kind == ExerciseKind::Drill {
            return self
                .text(format!("{exercise} `hint` helps, `skip` shows the answer, `stop` ends."));
        }
        let text = format!(
            "\n{}{}{}",
            self.notice(exercise),
            self.board(exercise.view),
            self.prose(&exercise.text)
        );
        match exercise.number {
            1 => text + &self.hint("Type your move. `hint` helps, `skip` goes on, `stop` ends."),
            _ => text,
        }
    }

    pub(super) fn training_message(self, training_message: &TrainingMessage) -> String {
        match training_message {
            TrainingMessage::Wrong(_, WrongAnswer::NotPrepared(..))
            | TrainingMessage::Solved(_)
            | TrainingMessage::EndOfLine(..)
            | TrainingMessage::RestIsKnown(..) => self.notice(training_message),
            TrainingMessage::RightSoFar
            | TrainingMessage::LeftOut(_)
            | TrainingMessage::Rated(_) => self.hint(training_message),
            TrainingMessage::Finished(score) => {
                let onward = match score.kind {
                    ExerciseKind::Lesson => "Now try `play easy`, or `solve`.",
                    ExerciseKind::Puzzles => "`new` starts a game.",
                    ExerciseKind::Drill => "A bare `drill` asks all that is due.",
                };
                self.notice(training_message) + &self.hint(onward)
            }
            _ => self.prose(training_message),
        }
    }
}
