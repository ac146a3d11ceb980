//! What `fix` did to a game, as data.

use plycheck_chess::{Outcome, Position};
use plycheck_pgn::finding::{Finding, Suggestion};
use plycheck_pgn::repair::Splice;

/// One change to a game. Text that is quoted from the game is safe for a terminal.
#[derive(Clone, Debug)]
pub enum Change {
    /// One edit of a repair: a move is replaced, put in or taken out.
    Repair(Box<Suggestion>),
    /// So many move numbers are put right. One slip puts all the later ones out of step.
    Renumbering(usize),
    /// A move is written as strict PGN has it.
    Spelling {
        /// Where it is played.
        position: Position,
        /// How it was written.
        old: String,
        /// Its SAN.
        new: String,
    },
    /// A sign or a result is written as strict PGN has it.
    Sign {
        /// How it was written.
        old: String,
        /// How it is written now.
        new: String,
    },
    /// A sign that says nothing is taken out.
    Filler(String),
    /// A sign that strict PGN lacks becomes a comment.
    Aside(String),
    /// The Result tag changes from the first to the second.
    ResultTag(Outcome, Outcome),
    /// The closing marker changes from the first to the second.
    Marker(Outcome, Outcome),
    /// The marker stays, and a comment before it holds the tag's old result.
    OldResultKept,
    /// The moves get the closing marker that they lacked.
    NewMarker(Outcome),
}

/// A change, and the splices that make it.
pub(super) struct TextEdit {
    pub change: Change,
    pub splices: Vec<Splice>,
}

/// What became of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixStatus {
    /// It had an error and has none now.
    Repaired,
    /// It had no error, but was changed.
    Tidied,
    /// It still has an error.
    Broken,
    /// It needed nothing.
    Sound,
    /// It is not standard chess or Chess960.
    OtherVariant,
}

/// What was done to one game, and what is left. Lines count from 0 for the game's first.
#[derive(Clone, Debug)]
pub struct GameFix {
    /// What became of it.
    pub status: FixStatus,
    /// The changes, each with its line.
    pub changes: Vec<(u64, Change)>,
    /// The error that is left, with its line. It holds any repairs that could be chosen.
    pub error_left: Option<(u64, Finding)>,
    /// A reason to leave the game or its numbers as they are, with its line: moves that seem to be
    /// missing, or an illegal move that may have stood.
    pub doubt: Option<(u64, Finding)>,
    /// The new text; `None` if the game stays as it is.
    pub(super) text: Option<Vec<u8>>,
}

impl GameFix {
    pub(super) fn untouched(status: FixStatus) -> GameFix {
        GameFix { status, changes: Vec::new(), error_left: None, doubt: None, text: None }
    }
}
