//! The answers of the tablebases and the opening book.

use plycheck_session::{LookupReply, TablebaseDetail};
use plycheck_tablebase::{MoveResult, TablebaseAnswer};

use super::Screen;
use crate::openings::book;

impl Screen {
    pub(super) fn looked_up(self, reply: &LookupReply) -> String {
        match reply {
            LookupReply::Tablebase(_, TablebaseDetail::ResultOnly) => self.hint(reply),
            LookupReply::Tablebase(answer, TablebaseDetail::Following) => {
                self.hint(reply) + &self.move_results(answer, false)
            }
            LookupReply::Tablebase(answer, TablebaseDetail::Asked) => {
                let mut text = self.notice(reply) + &self.move_results(answer, true);
                if answer.moves.iter().any(|it| it.dtz.is_some()) {
                    text +=
                        &self.hint("In brackets: half-moves to a capture, a pawn move or mate.");
                }
                text.extend(
                    answer.gap.iter().map(|gap| self.text(format!("Unknown, because {gap}."))),
                );
                text
            }
            LookupReply::Book(found, opening) => book::text(found, *opening, self.theme),
            _ => self.text(reply),
        }
    }

    /// A row for each result, with the moves that have it.
    fn move_results(self, answer: &TablebaseAnswer, has_distances: bool) -> String {
        let written = |it: &MoveResult| {
            let distance = it.dtz.filter(|_| has_distances).map(|dtz| format!("({dtz})"));
            answer.position.san(it.mv) + &distance.unwrap_or_default()
        };
        let groups = answer.moves.chunk_by(|a, b| a.label() == b.label());
        self.pairs(groups.map(|moves| {
            (moves[0].label(), moves.iter().map(written).collect::<Vec<_>>().join(" "))
        }))
    }
}
