//! The questions about a scoresheet.

use plycheck_chess::notation::{count, list, move_label};
use plycheck_session::{SheetQuestion, SheetReply};

use super::Screen;
use crate::transcribe::percent;

impl Screen {
    pub(super) fn sheet(self, reply: &SheetReply) -> String {
        match reply {
            SheetReply::Read(reading) => {
                let disputed =
                    (0..reading.moves.len()).filter(|&ply| reading.moves[ply].is_disputed);
                let disputed = disputed.map(|ply| {
                    let label = self.language.spell(&reading.label(ply));
                    self.text(format!(
                        "The sheets differ at {label}: {}",
                        reading.moves[ply].as_written()
                    ))
                });
                let notes = reading.notes.iter().map(|note| self.notice(format!("Note: {note}.")));
                self.text(format!("Read {}.", reading.summary()))
                    + &notes.chain(disputed).collect::<String>()
            }
            SheetReply::AlsoChanged(labels) => self.text(format!(
                "That also gives {}.",
                self.language.spell(&SheetReply::brief_list(labels))
            )),
            SheetReply::Question(question) => self.sheet_question(question),
            SheetReply::Settled => self.text("No move is left to check; `save` keeps the game."),
        }
    }

    fn sheet_question(self, question: &SheetQuestion) -> String {
        let SheetQuestion { read, dropped, doubts } = question;
        let passed = match &dropped[..] {
            [] => String::new(),
            [one] => format!(", after {one} was passed over"),
            _ => format!(", after {} were passed over", list(dropped, "and")),
        };
        let label =
            move_label(&read.position, format!("is written: {}{passed}", read.as_written()));
        let choices = question.choices().into_iter().zip(1..).map(|(choice, number)| {
            let san = self.language.spell(&read.position.san(choice.mv));
            format!("{number}) {san} {}", percent(choice.confidence))
        });
        let left = count(*doubts, "move");
        self.notice(format!("Move {label}"))
            + &self.text(format!("  {}", choices.collect::<Vec<_>>().join("   ")))
            + &self.hint(format!(
                "Type a number, the move, or 0 for none. {left} to check; `doubt` goes on."
            ))
    }
}
