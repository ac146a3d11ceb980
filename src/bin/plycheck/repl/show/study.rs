//! A report's rows, a daily sitting, pupils, and a position that is being set up.

use plycheck_chess::Color;
use plycheck_chess::notation::count;
use plycheck_pgn::grammar::printable;
use plycheck_session::{PositionDraft, RepertoireMessage, StudyMessage};
use plycheck_study::ReportRow;
use plycheck_study::training::{Tally, Weaknesses};

use super::Screen;
use super::message::advised;
use crate::openings::show::percent;
use crate::study::show::moves;
use crate::terminal::{Table, pieces_text};

const OPEN: &str = "`open N` puts a row on the board.";

fn share(tally: Tally) -> String {
    format!("{} of {}", tally.right, tally.tried)
}

/// The first `most` themes that were missed, and kinds of mistakes that were made.
fn weak_spots(of: &Weaknesses, most: usize) -> [String; 2] {
    let missed = |(theme, it): &(String, Tally)| {
        format!("{theme} (missed {} of {})", it.tried - it.right, it.tried)
    };
    let made = |(kind, times): &(String, usize)| format!("{kind} ({times})");
    let themes: Vec<String> = of.themes.iter().take(most).map(missed).collect();
    [themes, of.mistakes.iter().take(most).map(made).collect()].map(|parts| parts.join(", "))
}

impl Screen {
    pub(super) fn study_message(self, message: &StudyMessage) -> String {
        match message {
            StudyMessage::Due(_) => self.notice(message),
            StudyMessage::NothingDue(_) => {
                self.text(message)
                    + &self.hint(
                        "For extra practice there are `drill white`, `drill black` and `solve`.",
                    )
            }
            StudyMessage::Sitting(summary) => {
                let wrong = self.rows_table("Wrong", &summary.wrong);
                format!(
                    "\n{}{wrong}{}",
                    self.notice(summary.right()),
                    self.notice(summary.outlook())
                )
            }
            StudyMessage::Row(_) => self.prose(message)
                + &self.hint(
                    "`play LEVEL` plays on from here; after your move, `repertoire add` keeps it.",
                ),
            StudyMessage::Gaps(first, gaps) if !gaps.is_empty() => {
                let mut table = Table::new(&[">Row", ">Chance", "Unanswered reply"]).wrapping();
                for (number, (chance, row)) in (*first..).zip(gaps) {
                    table.row([number.to_string(), percent(*chance), moves(&row.line)]);
                }
                self.text(message) + &table.render(self.theme) + &self.hint(OPEN)
            }
            StudyMessage::Class(pupils) if pupils.is_empty() => {
                self.text(advised(message, "; `pupil NAME` starts one."))
            }
            StudyMessage::NewPupil(_) => {
                self.notice(advised(message, "; `pupil` lists the class."))
            }
            StudyMessage::Class(pupils) => self.class(pupils),
            StudyMessage::Learner(_, weaknesses) => {
                self.notice(message) + &self.learner(weaknesses)
            }
            StudyMessage::GameSetAside => self.hint(advised(
                message,
                ": `back` returns to it, and `add` takes this one along as a line.",
            )),
            _ => self.text(message),
        }
    }

    pub(super) fn repertoire_message(self, message: &RepertoireMessage) -> String {
        match message {
            RepertoireMessage::Listed(_) => {
                self.hint(advised(message, ", which a bare `drill` asks."))
            }
            RepertoireMessage::NoneListed => {
                self.text(advised(message, "; `repertoire add FILE` adds one."))
            }
            _ => self.prose(message),
        }
    }

    fn rows_table(self, heading: &str, rows: &[ReportRow]) -> String {
        let mut table = Table::new(&[">Row", heading]).wrapping();
        for (number, row) in (1_usize..).zip(rows) {
            table.row([number.to_string(), printable(&row.note).into_owned()]);
        }
        if rows.is_empty() { String::new() } else { table.render(self.theme) + &self.hint(OPEN) }
    }

    fn class(self, pupils: &[(String, Weaknesses)]) -> String {
        let mut table = Table::new(&["Pupil", ">Level", ">Solved", "Goes wrong"]).wrapping();
        for (name, of) in pupils {
            let spots = Vec::from_iter(weak_spots(of, 2).into_iter().filter(|it| !it.is_empty()));
            table.row([
                printable(name).into_owned(),
                of.level.map_or("-".into(), |level| level.to_string()),
                share(of.puzzles),
                printable(&spots.join("; ")).into_owned(),
            ]);
        }
        table.render(self.theme)
            + &self.hint("`pupil NAME` shows more, and keeps progress for that pupil.")
    }

    fn learner(self, of: &Weaknesses) -> String {
        let [themes, mistakes] = weak_spots(of, 6);
        let solved = format!("{} of {}", of.puzzles.right, count(of.puzzles.tried, "puzzle"));
        let facts = [
            ("Level", of.level.map(|level| level.to_string()).unwrap_or_default()),
            ("Solved", if of.puzzles.tried > 0 { solved } else { String::new() }),
            ("Themes", themes),
            ("In games", mistakes),
        ];
        self.pairs(facts.into_iter().filter(|(_, value)| !value.is_empty()))
            + &self.rows_table("Goes wrong", &of.positions)
    }

    pub(super) fn draft(self, draft: &PositionDraft, side: Color, is_new: bool) -> String {
        const WORDS: &str = "Ke1 places White's king and pe7 a black pawn; -e2 clears a square and `clear` all; \
            `black` gives Black the move. `done` starts the game, and `stop` leaves it as it was.";
        let hint = if is_new { self.hint(WORDS) } else { String::new() };
        pieces_text(&draft.board, side, self.theme) + &self.text(draft) + &hint
    }
}
