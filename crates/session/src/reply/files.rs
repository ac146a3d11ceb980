//! What has happened to a file.

use std::fmt::{self, Display};
use std::path::PathBuf;

use plycheck_chess::Outcome;
use plycheck_chess::notation::count;
use plycheck_pgn::grammar::Encoding;

/// Something that has happened to a file. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileMessage {
    /// The collection that was opened has so many games.
    Loaded(usize),
    /// This file is open, and has no games yet.
    Begun(PathBuf),
    /// This file has English piece letters, whatever the session's language.
    InEnglish(PathBuf),
    /// The game was written to a file.
    Saved {
        /// The file.
        path: PathBuf,
        /// The game's place there, from 1.
        number: usize,
        /// How many games the file has.
        total: usize,
    },
    /// The game of this number in this file was as on the board already.
    Unchanged(usize, PathBuf),
    /// The file no longer held the game as it had been, so it has both versions.
    AddedAtEnd,
    /// The game was saved with this Result tag and this closing marker, as it came.
    TwoResults(Outcome, Outcome),
    /// The copy is in another encoding than the original, which was taken to be in this one.
    CopiedFromGuess(Encoding),
    /// This file is as it was, and its copy in UTF-8 is the one that is open.
    Converted(PathBuf),
    /// This file was written.
    Wrote(PathBuf),
    /// So many games were written to this file.
    WroteGames(u64, PathBuf),
    /// This file has changed, and the board shows the game as it is there now.
    Reloaded(PathBuf),
    /// The game has changed in this file, and on the board too.
    ChangedOnBothSides(PathBuf),
    /// This file has changed, and no longer holds the game.
    Gone(PathBuf),
    /// This file has changed, and now has so many games.
    Recounted(PathBuf, usize),
}

impl FileMessage {
    /// Whether it says that the board and the file disagree, which holds until a save or a reload.
    pub fn is_conflict(&self) -> bool {
        matches!(self, FileMessage::ChangedOnBothSides(_) | FileMessage::Gone(_))
    }
}

impl Display for FileMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FileMessage::Loaded(games) => write!(f, "{} in the file.", count(*games, "game")),
            FileMessage::Begun(path) => {
                write!(f, "{} is a new file, with no games yet.", path.display())
            }
            FileMessage::InEnglish(path) => {
                write!(f, "{} has English piece letters, and keeps them.", path.display())
            }
            FileMessage::Saved { path, total: 1, .. } => write!(f, "Saved {}.", path.display()),
            FileMessage::Saved { path, number, total } => {
                let (number, total) = (count(*number, ""), count(*total, ""));
                write!(f, "Saved as game {number} of {total} in {}.", path.display())
            }
            FileMessage::Unchanged(number, path) => {
                write!(f, "Game {number} of {} has not changed.", path.display())
            }
            FileMessage::AddedAtEnd => {
                write!(
                    f,
                    "The file no longer held this game as it was, so it was added at the end."
                )
            }
            FileMessage::TwoResults(tag, marker) => {
                write!(f, "Its Result tag still says {tag}, and its moves close with {marker}.")
            }
            FileMessage::CopiedFromGuess(guess) => write!(
                f,
                "This copy rests on the guess that the original is in {}; check the names.",
                guess.name()
            ),
            FileMessage::Converted(path) => {
                write!(f, "That copy in UTF-8 is open now, and {} is as it was.", path.display())
            }
            FileMessage::Wrote(path) => write!(f, "Wrote {}.", path.display()),
            FileMessage::WroteGames(games, path) => {
                write!(f, "Wrote {} to {}.", count(*games, "game"), path.display())
            }
            FileMessage::Reloaded(path) => {
                write!(f, "{} has changed; this is the game as it is there now.", path.display())
            }
            FileMessage::ChangedOnBothSides(path) => write!(
                f,
                "This game has changed in {}, and has unsaved changes here too.",
                path.display()
            ),
            FileMessage::Gone(path) => {
                write!(f, "{} has changed, and no longer holds this game.", path.display())
            }
            FileMessage::Recounted(path, games) => {
                write!(f, "{} has changed, and now has {}.", path.display(), count(*games, "game"))
            }
        }
    }
}
