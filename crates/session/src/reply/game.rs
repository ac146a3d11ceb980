//! Replies about the game on the board.

use std::path::PathBuf;

use plycheck_chess::{Bitboard, Color, Outcome, Position};
use plycheck_pgn::comment::Evaluation;
use plycheck_pgn::game::NodeId;
use plycheck_query::openings::Opening;

use super::Announcement;

/// A position, and how to show it.
#[derive(Clone, Copy, Debug)]
pub struct BoardView {
    /// The position.
    pub position: Position,
    /// The side at the bottom.
    pub side: Color,
    /// The squares of the last move, or those to which a piece can go.
    pub marked: Bitboard,
}

/// The place to which the cursor has come.
#[derive(Clone, Debug)]
pub struct CursorView {
    /// The board there.
    pub view: BoardView,
    /// The move that led there, with its number and glyphs; none at the start.
    pub label: Option<String>,
    /// The name of this very position.
    pub opening: Option<Opening>,
    /// The comments that are meant for people.
    pub comment: String,
    /// The evaluation that the comments record.
    pub evaluation: Option<Evaluation>,
    /// How many side lines start here.
    pub variations: usize,
    /// What the players need to be told.
    pub announcements: Vec<Announcement>,
}

/// A move in a scoresheet's column.
#[derive(Clone, Debug)]
pub struct HistoryMove {
    /// The move's number.
    pub number: u32,
    /// Who made it.
    pub side: Color,
    /// Its SAN and glyphs.
    pub text: String,
    /// Whether the cursor is on it.
    pub is_current: bool,
}

/// A continuation at the cursor.
#[derive(Clone, Debug)]
pub struct VariationSummary {
    /// Its first move.
    pub node: NodeId,
    /// Its first few moves, numbered.
    pub moves: String,
}

/// The game at a glance.
#[derive(Clone, Debug)]
pub struct GameOverview {
    /// The players, or the event.
    pub title: String,
    /// The result.
    pub result: Outcome,
    /// The move at the cursor; none at the start.
    pub label: Option<String>,
    /// The last named position on the way there.
    pub opening: Option<Opening>,
    /// How many pawns' worth White is ahead.
    pub material: i32,
    /// Half-moves since the last capture or pawn move.
    pub quiet_plies: u32,
    /// The file that holds the game.
    pub file: Option<PathBuf>,
    /// Whether the game differs from the one there.
    pub is_changed: bool,
}
