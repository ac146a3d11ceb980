//! What a command may have to ask.

use std::path::PathBuf;

use plycheck_chess::notation::count;
use plycheck_chess::{Color, Ending, Outcome};

use crate::command::Consent;

/// What the user has to decide before a command goes ahead. It prints as the question.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Question {
    /// The game on the board would be lost.
    #[error("This game has unsaved changes. Discard them?")]
    Discard,
    /// The unsaved game that this describes would be lost.
    #[error("Delete the unsaved game ({0}) for good?")]
    DiscardRecoverable(String),
    /// So would the one that waits while one of the explorer's is on the board.
    #[error("Your own game, which is set aside, has unsaved changes. Discard them?")]
    DiscardSetAside,
    /// This file would be lost.
    #[error("{} exists. Replace all that is in it?", .0.display())]
    ReplaceFile(PathBuf),
    /// The Laws ended the game at this moment, which the players may not have noticed.
    #[error("The game was drawn {} by {}. Record further moves anyway?", .0, .1.describe())]
    PlayOn(String, Ending),
    /// The game came with this result, and a move would join its main line.
    #[error("This game ended {0}. Add to its moves?")]
    Extend(Outcome),
    /// The game has this result already.
    #[error("This game's result is {0}. Replace it?")]
    ReplaceResult(Outcome),
    /// The history is at its end, so this last move of the line would go, and any result with it.
    #[error(
        "There is no change left to undo. Take back the last move of the line, {0}{with}?",
        with = .1.map(|result| format!(", and the result {result}")).unwrap_or_default()
    )]
    TakeBackLast(String, Option<Outcome>),
    /// The game of this number in the open file is that of the same round and board.
    #[error("Game {0} of the file is already that of this round and board. Enter another?")]
    SecondSheet(usize),
    /// The same, and the game on the board would be lost.
    #[error(
        "Game {0} of the file is already that of this round and board. Discard this game's unsaved changes, and enter another?"
    )]
    SecondSheetAndDiscard(usize),
    /// This move and what follows it, so many half-moves in all, would leave this side's files.
    #[error("Take {0} and all that follows it out of your files for {1}? That is {plies}, with any comments.", plies = count(*.2, "half-move"))]
    RemoveLine(String, Color, usize),
    /// All that is kept about this pupil would be lost.
    #[error("Delete all the progress of {0}?")]
    RemovePupil(String),
    /// The game has changed both here and in its file.
    #[error("Take the file's version, and lose the changes made here?")]
    Reload,
    /// The game has changed in this file since it was opened. A no is passed on as
    /// [`Consent::Withheld`].
    #[error("This game has changed in {} too. Replace that version? If not, both are kept.", .0.display())]
    Overwrite(PathBuf),
}

impl Question {
    /// The answer that a script is taken to give; `None` where it has to give one itself.
    pub fn in_script(&self) -> Option<Consent> {
        match self {
            Question::ReplaceFile(_)
            | Question::DiscardRecoverable(_)
            | Question::PlayOn(..)
            | Question::RemovePupil(_)
            | Question::SecondSheet(_)
            | Question::SecondSheetAndDiscard(_) => None,
            Question::Reload | Question::Overwrite(_) => Some(Consent::Withheld),
            Question::Discard
            | Question::DiscardSetAside
            | Question::Extend(_)
            | Question::RemoveLine(..)
            | Question::ReplaceResult(_)
            | Question::TakeBackLast(..) => Some(Consent::Given),
        }
    }

    /// Whether the command is to be run again after a no, to take another way.
    pub fn has_other_way(&self) -> bool {
        matches!(self, Question::Overwrite(_))
    }
}
