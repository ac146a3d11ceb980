//! Messages, with what to type next.

use std::fmt::Display;

use plycheck_session::{FileMessage, Message};

use super::Screen;

/// A sentence that goes on with `advice` in place of its full stop.
pub fn advised(sentence: impl Display, advice: &str) -> String {
    let sentence = sentence.to_string();
    format!("{}{advice}", sentence.strip_suffix('.').unwrap_or(&sentence))
}

impl Screen {
    pub(super) fn message(self, message: &Message) -> String {
        let with = |advice| advised(message, advice);
        match message {
            Message::Opened(Some(_), ..) => {
                let keys = if self.is_interactive {
                    "The arrow keys, or `prev` and `next`,"
                } else {
                    "`first`, `prev` and `next`"
                };
                self.text(message) + &self.hint(format!("{keys} step through it."))
            }
            Message::SameEvent(_) => self.hint(with("; `new blank` starts without them.")),
            Message::NewName(_) => self.hint(message),
            Message::Kept(_) if self.is_interactive => String::new(),
            Message::InVariation => {
                self.hint(with(": `promote` makes it the main line, `back` leaves it."))
            }
            Message::Deleted(..) => self.text(with("; `undo` restores that.")),
            Message::Repaired(_) => self.text(with(". `undo` takes that back.")),
            Message::ExplorerSource(_) => {
                self.text(with(": `explore` shows a position, and `explore on` follows the game."))
            }
            Message::AddedLine { varies_last_move: true, .. } => {
                self.text(message)
                    + &self.hint(
                        "It is a variation of the last move: `prev` and `variations` lead there.",
                    )
            }
            Message::HintPiece(..) => {
                self.text(message) + &self.hint("`hint` again gives the move.")
            }
            Message::Playing(..) => {
                self.prose(with(". `undo` takes back, `hint` helps, `stop` ends."))
            }
            Message::Prospect(..) => self.prose(message),
            Message::Recovered(None) => self.text(with(": `save FILE` does that.")),
            Message::Recovered(Some(_)) => self.text(with(": `save` does that.")),
            _ => self.text(message),
        }
    }

    pub(super) fn file_message(self, message: &FileMessage) -> String {
        let with = |advice| advised(message, advice);
        match message {
            FileMessage::Loaded(_) => {
                self.hint(with(": `games` lists them, and `game N` opens one."))
            }
            FileMessage::Begun(_) => {
                self.text(message)
                    + &self.hint("`tag Event NAME` and `pairing` head a game, and `save` adds it.")
            }
            FileMessage::TwoResults(..) => self.notice(with("; `result` sets both.")),
            FileMessage::InEnglish(_) => self.hint(message),
            FileMessage::ChangedOnBothSides(_) if !self.is_interactive => {
                self.notice(with("; `reload` takes the file's version."))
            }
            FileMessage::Saved { .. }
            | FileMessage::Unchanged(..)
            | FileMessage::Wrote(_)
            | FileMessage::WroteGames(..) => self.text(message),
            _ => self.notice(message),
        }
    }
}
