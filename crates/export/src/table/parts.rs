//! A game as its cells see it.

use plycheck_chess::{Move, Position};
use plycheck_pgn::time_control::TimeControl;
use plycheck_pgn::write::FlatGame;
use plycheck_query::Candidate;

/// What the cells of one game are made from.
pub(super) struct RowParts<'a> {
    pub game: &'a dyn Candidate,
    pub file: &'a str,
    pub match_ply: Option<u32>,
    /// The first and the last known position of the main line.
    pub ends: Option<[&'a Position; 2]>,
    /// The main line.
    pub moves: &'a [Move],
    /// It may be empty unless a column [needs text](super::ColumnSpec::needs_text).
    pub flat_game: &'a FlatGame,
    pub control: Option<TimeControl>,
}
