//! The game on the board: its tree, the cursor, and what has been done to it.

mod history;
mod location;
mod open_sheet;
mod rulings;
mod sheet;
mod snapshot;
mod typed;

use std::path::Path;
use std::sync::Arc;

use plycheck_chess::{Color, Outcome, Position};
use plycheck_pgn::finding::{Code, Finding};
use plycheck_pgn::game::{Game, NodeId};
use plycheck_pgn::internal::GameExt;
use plycheck_pgn::replay::Line;
use plycheck_query::openings;

use crate::reply::{BoardView, CommandError, CursorView, FileMessage, Reply, Termination};
pub(crate) use location::{FileLocation, Fingerprint, StoredVersion, as_saved, is_same_file};
pub(crate) use open_sheet::OpenSheet;
pub(crate) use snapshot::ChangeScope;
use snapshot::Snapshot;
use typed::PendingLine;
pub(crate) use typed::{read_move, read_moves};

pub(crate) struct CurrentGame {
    pub game: Game,
    pub cursor: NodeId,
    /// The side at the bottom of the board.
    pub side: Color,
    /// Who has offered a draw.
    pub offer: Option<Color>,
    /// The files that hold this game. A bare `save` writes to the first.
    pub locations: Vec<FileLocation>,
    /// The position in which a hint has named a piece.
    pub hinted: Option<Position>,
    /// Whether the game came with a result, and the user has not yet said that it may go on.
    pub is_closed: bool,
    /// Whether an exercise set it up, so that it does not belong in the open file.
    pub is_exercise: bool,
    /// What others have last done to its file, while that is worth showing.
    pub file_change: Option<FileMessage>,
    /// The scoresheet that it was read from.
    pub sheet: Option<Arc<OpenSheet>>,
    /// How the result came about, if that happened in this session.
    termination: Option<Termination>,
    /// The state before each change, the latest last.
    done: Vec<Snapshot>,
    /// What each undo took back.
    undone: Vec<Vec<Snapshot>>,
    /// The line that was last refused, until the game changes.
    pending: Option<PendingLine>,
    /// What the game printed as when it was last loaded or saved.
    saved: Option<String>,
}

/// Whether `node` is the end of the main line.
pub(crate) fn ends_game(game: &Game, node: NodeId) -> bool {
    game.next(node).is_none() && game.branch_of(node).is_none()
}

impl CurrentGame {
    /// The game counts as saved.
    pub fn new(game: Game, side: Color) -> CurrentGame {
        CurrentGame {
            saved: Some(as_saved(&game)),
            is_closed: game.result() != Outcome::Unknown,
            game,
            cursor: Game::START,
            side,
            offer: None,
            locations: Vec::new(),
            hinted: None,
            is_exercise: false,
            file_change: None,
            sheet: None,
            termination: None,
            done: Vec::new(),
            undone: Vec::new(),
            pending: None,
        }
    }

    pub fn of_exercise(game: Game, side: Color) -> CurrentGame {
        CurrentGame { is_exercise: true, ..CurrentGame::new(game, side) }
    }

    pub fn position(&self) -> &Position {
        self.game.position(self.cursor)
    }

    /// The moves up to the cursor.
    pub fn line(&self) -> Line {
        self.game.line_to(self.cursor)
    }

    pub fn is_unsaved(&self) -> bool {
        self.saved.as_ref().is_none_or(|saved| *saved != as_saved(&self.game))
    }

    pub fn mark_saved(&mut self) {
        self.saved = Some(as_saved(&self.game));
    }

    pub fn mark_unsaved(&mut self) {
        self.saved = None;
    }

    pub fn location_in(&self, path: &Path) -> Option<&FileLocation> {
        self.locations.iter().find(|location| is_same_file(&location.path, path))
    }

    /// Whether the cursor is at the end of the main line.
    pub fn is_at_end(&self) -> bool {
        ends_game(&self.game, self.cursor)
    }

    /// The game's findings that have one of these codes.
    pub fn findings_of(&self, codes: &[Code]) -> Vec<Finding> {
        let findings = self.game.check().findings.into_iter().map(|(_, finding)| finding);
        findings.filter(|finding| codes.contains(&finding.code)).collect()
    }

    pub fn require_position(&self) -> Result<(), CommandError> {
        if self.game.is_playable(self.cursor) { Ok(()) } else { Err(CommandError::NoPosition) }
    }

    /// The node before the cursor.
    pub fn require_move(&self) -> Result<NodeId, CommandError> {
        self.game.parent(self.cursor).ok_or(CommandError::NoMoveYet)
    }

    /// Moves the cursor to the main line's position after so many half-moves, or as near as it gets.
    pub fn go_to_ply(&mut self, ply: u32) {
        let line = self.game.played_line().take((ply as usize).saturating_add(1));
        self.cursor = line.last().unwrap_or(Game::START);
    }

    pub fn view(&self) -> BoardView {
        let last = self.game.move_at(self.cursor).filter(|mv| !mv.is_null());
        let marked = last.into_iter().flat_map(|mv| [mv.from(), mv.to()]).collect();
        BoardView { position: *self.position(), side: self.side, marked }
    }

    /// The move at the cursor with its glyphs; none at the start.
    pub fn label(&self) -> Option<String> {
        let (game, node) = (&self.game, self.cursor);
        (node != Game::START).then(|| game.label(node) + &game.glyphs(node))
    }

    /// The board and what there is to say about it, after the cursor has moved.
    pub fn show_cursor(&self) -> Reply {
        let (game, node) = (&self.game, self.cursor);
        Reply::of(CursorView {
            view: self.view(),
            label: self.label(),
            opening: openings::of(self.position()),
            comment: game.prose(node),
            evaluation: game.evaluation(node),
            variations: game.children(node).count().saturating_sub(1),
            announcements: self.announcements(),
        })
    }
}
