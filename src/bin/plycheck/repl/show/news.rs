//! News, with what to type next.

use std::fmt::Display;

use plycheck_session::{FileNews, News};

use super::Screen;

/// A sentence that goes on with `advice` in place of its full stop.
pub fn advised(sentence: impl Display, advice: &str) -> String {
    let sentence = sentence.to_string();
    format!("{}{advice}", sentence.strip_suffix('.').unwrap_or(&sentence))
}

impl Screen {
    pub(super) fn news(self, news: &News) -> String {
        let with = |advice| advised(news, advice);
        match news {
            News::Opened(Some(_), ..) => {
                let keys = if self.is_interactive {
                    "The arrow keys, or `prev` and `next`,"
                } else {
                    "`first`, `prev` and `next`"
                };
                self.text(news) + &self.hint(format!("{keys} step through it."))
            }
            News::SameEvent(_) => self.hint(with("; `new blank` starts without them.")),
            News::NewName(_) => self.hint(news),
            News::Kept(_) if self.is_interactive => String::new(),
            News::InVariation => {
                self.hint(with(": `promote` makes it the main line, `back` leaves it."))
            }
            News::Deleted(..) => self.text(with("; `undo` restores that.")),
            News::Repaired(_) => self.text(with(". `undo` takes that back.")),
            News::Exploring(_) => {
                self.text(with(": `explore` shows a position, and `explore on` follows the game."))
            }
            News::AddedLine { varies_last_move: true, .. } => {
                self.text(news)
                    + &self.hint(
                        "It is a variation of the last move: `prev` and `variations` lead there.",
                    )
            }
            News::HintPiece(..) => self.text(news) + &self.hint("`hint` again gives the move."),
            News::Playing(..) => {
                self.prose(with(". `undo` takes back, `hint` helps, `stop` ends."))
            }
            News::Prospect(..) => self.prose(news),
            News::Recovered(None) => self.text(with(": `save FILE` does that.")),
            News::Recovered(Some(_)) => self.text(with(": `save` does that.")),
            _ => self.text(news),
        }
    }

    pub(super) fn file_news(self, news: &FileNews) -> String {
        let with = |advice| advised(news, advice);
        match news {
            FileNews::Loaded(_) => self.hint(with(": `games` lists them, and `game N` opens one.")),
            FileNews::Begun(_) => {
                self.text(news)
                    + &self.hint("`tag Event NAME` and `pairing` head a game, and `save` adds it.")
            }
            FileNews::TwoResults(..) => self.notice(with("; `result` sets both.")),
            FileNews::InEnglish(_) => self.hint(news),
            FileNews::ChangedOnBothSides(_) if !self.is_interactive => {
                self.notice(with("; `reload` takes the file's version."))
            }
            FileNews::Saved { .. }
            | FileNews::Unchanged(..)
            | FileNews::Wrote(_)
            | FileNews::WroteGames(..) => self.text(news),
            _ => self.notice(news),
        }
    }
}
