//! What the history keeps of the game before a change.

use std::sync::Arc;

use plycheck_chess::{Color, Outcome};
use plycheck_pgn::game::{Game, NodeId, Notes};

use super::location::FileLocation;
use super::open_sheet::OpenSheet;
use crate::reply::{Change, Termination};

/// What an edit may alter beside the result, the cursor and a draw offer. Only that is copied, so a
/// move or a comment costs the same in a repertoire as in a short game.
#[derive(Clone, Copy)]
pub(crate) enum ChangeScope {
    Result,
    NotesOf(NodeId),
    /// Which continuations the node has, and their order. New ones may have anything after them.
    ChildrenOf(NodeId),
    Game,
    /// Also which files hold the game.
    GameAndFiles,
}

pub(super) enum FormerContent {
    Unchanged,
    Notes(NodeId, Notes),
    Children(NodeId, Vec<NodeId>),
    Game(Box<Game>),
    GameAndFiles {
        game: Box<Game>,
        locations: Vec<FileLocation>,
        saved: Option<String>,
        is_closed: bool,
        is_exercise: bool,
    },
}

pub(super) struct Snapshot {
    pub change: Change,
    pub scope: ChangeScope,
    pub content: FormerContent,
    pub cursor: NodeId,
    pub offer: Option<Color>,
    pub result: Outcome,
    pub marker: Outcome,
    pub termination: Option<Termination>,
    pub sheet: Option<Arc<OpenSheet>>,
}
