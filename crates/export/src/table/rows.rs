//! The rows of some games, and how a game is added to them.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use plycheck_chess::Move;
use plycheck_pgn::comment::MoveFacts;
use plycheck_pgn::time_control::TimeControl;
use plycheck_pgn::write::FlatGame;

use super::cells::{CellType, Cells};
use super::column::{ColumnSource, ColumnSpec, RowKind};
use super::layout::TableLayout;
use super::move_cells::{KeptMoves, MoveLookup};
use super::parts::RowParts;
use plycheck_query::openings::{self, Opening};
use plycheck_query::{Candidate, GameId, GameSummary, Hit};

/// A game that is to become rows.
#[derive(Clone, Copy)]
pub struct RowSource<'a> {
    /// Its tags and moves, after any changes.
    pub flat_game: &'a FlatGame,
    /// The file that it came from.
    pub file: &'a str,
    /// Its number, and where it met the query.
    pub hit: Hit,
    /// What checking it found.
    pub game_summary: GameSummary,
    /// The time control by which its clocks are read.
    pub control: Option<TimeControl>,
}

/// A game's rows would take too much memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the game's rows would take over {} MiB, and are not written", RowsTooLargeError::BYTES >> 20)]
pub struct RowsTooLargeError;

impl RowsTooLargeError {
    const BYTES: usize = 64 << 20;
}

/// The rows of some games.
///
/// A column about moves has a cell for each row. A column about games has a cell for each game
/// whatever the rows are, so in a table of moves it is Arrow's run-end encoded array over
/// [`run_ends`](RowBatch::run_ends).
#[derive(Clone, Debug)]
pub struct RowBatch<'l> {
    pub(super) layout: &'l TableLayout,
    /// The cells, in the order of the layout's columns.
    pub columns: Vec<Cells>,
    /// For each game, how many rows there are up to its end. A game without rows is left out.
    pub run_ends: Vec<i64>,
    /// What the comments of the last game say.
    facts: Vec<MoveFacts>,
}

impl TableLayout {
    /// No rows yet.
    pub fn batch(&self) -> RowBatch<'_> {
        let columns = self.columns.iter().map(|column| Cells::new(column.cell_type())).collect();
        RowBatch { layout: self, columns, run_ends: Vec::new(), facts: Vec::new() }
    }
}

impl RowBatch<'_> {
    /// The table that it is a part of.
    pub fn layout(&self) -> &TableLayout {
        self.layout
    }

    /// Empties it, but keeps its memory.
    pub fn clear(&mut self) {
        self.columns.iter_mut().for_each(|cells| cells.truncate(0));
        self.run_ends.clear();
    }

    /// Each game's place, with its rows.
    pub(super) fn games(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let starts = [0].into_iter().chain(self.run_ends.iter().copied());
        starts.zip(&self.run_ends).map(|(start, &end)| start as usize..end as usize).enumerate()
    }

    /// Adds the rows of a game.
    ///
    /// # Errors
    /// If they are too large, as when a huge tag is repeated for every move. None is added then.
    pub fn add(&mut self, source: &RowSource<'_>) -> Result<(), RowsTooLargeError> {
        let RowSource { flat_game, file, hit, control, .. } = *source;
        let mut moves = Vec::with_capacity(256);
        flat_game.visit_main_moves(|mv| moves.push(mv));
        self.add_parts(&RowParts {
            game: &TranscribedGame { source, moves: &moves, opening: OnceCell::new() },
            file,
            match_ply: hit.ply,
            ends: flat_game.start().zip(flat_game.end()).map(Into::into),
            moves: &moves,
            flat_game,
            control,
        })
    }

    pub(super) fn add_parts(&mut self, parts: &RowParts<'_>) -> Result<(), RowsTooLargeError> {
        // About what a cell takes beside a game's text, on the average.
        const CELL_BYTES: usize = 32;
        if self.layout.used_columns().any(ColumnSpec::needs_comments_read) {
            parts.read_comments(&mut self.facts);
        }
        let lookup = MoveLookup { facts: &self.facts, tablebases: &self.layout.tablebases };
        let kept = self.layout.filter.kept(parts, lookup);
        let rows = match &kept {
            Some(kept) => kept.iter().filter(|&&is_kept| is_kept).count(),
            None if self.layout.rows == RowKind::Games => 1,
            None => parts.moves.len(),
        };
        if rows == 0 {
            return Ok(());
        }
        let mut row_bytes = CELL_BYTES * self.columns.len();
        for (column, cells) in self.layout.columns.iter().zip(&mut self.columns) {
            if let ColumnSource::Game(source) = &column.source {
                let before = cells.text_bytes();
                parts.fill_game(source, column.cell_type(), cells);
                row_bytes += cells.text_bytes() - before;
            } else if let CellType::Bytes(width) = column.cell_type() {
                row_bytes += width;
            }
        }
        if rows > 1 && rows.saturating_mul(row_bytes) > RowsTooLargeError::BYTES {
            let columns = self.layout.columns.iter().zip(&mut self.columns);
            let of_games = columns.filter(|(column, _)| !column.is_about_moves());
            of_games.for_each(|(_, cells)| cells.truncate(self.run_ends.len()));
            return Err(RowsTooLargeError);
        }
        for (column, cells) in self.layout.columns.iter().zip(&mut self.columns) {
            if let ColumnSource::Move(column) = column.source {
                parts.fill_moves(column, lookup, KeptMoves(kept.as_deref()), cells);
            }
        }
        self.run_ends.push(self.run_ends.last().unwrap_or(&0) + rows as i64);
        Ok(())
    }
}

struct TranscribedGame<'a> {
    source: &'a RowSource<'a>,
    moves: &'a [Move],
    opening: OnceCell<Option<Opening>>,
}

impl Candidate for TranscribedGame<'_> {
    fn number(&self) -> u64 {
        self.source.hit.number
    }

    fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.source.flat_game.tag(name).map(Cow::from)
    }

    fn game_summary(&self) -> Option<GameSummary> {
        Some(self.source.game_summary)
    }

    fn opening(&self) -> Option<Opening> {
        *self.opening.get_or_init(|| {
            openings::in_bulk(self.source.flat_game.start()?, self.moves.iter().copied())
        })
    }

    fn id(&self) -> Option<GameId> {
        let game = self.source.flat_game;
        Some(GameId::new(game.tags(), game.result(), game.start(), self.moves.iter().copied()))
    }
}
