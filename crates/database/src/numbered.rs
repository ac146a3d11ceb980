//! A database's games by their numbers.

use std::path::Path;
use std::sync::Arc;

use plycheck_pgn::grammar::{Encoding, Place};
use plycheck_pgn::internal::RecordExt;
use plycheck_pgn::reader::Record;

use crate::contents::GameIndex;
use crate::database::Database;
use crate::error::DatabaseError;
use crate::open::Purpose;
use crate::writer::lines_of;

/// The games that a database had when it was opened. They are read one at a time.
#[derive(Clone)]
pub struct NumberedGames(Arc<Database>, Option<Encoding>);

impl NumberedGames {
    /// Opens a database. One of format 1 is converted in passing, on `threads` threads. An
    /// `encoding` takes the place of those that the games were indexed in.
    pub fn open(
        path: &Path,
        encoding: Option<Encoding>,
        threads: usize,
    ) -> Result<NumberedGames, DatabaseError> {
        Ok(NumberedGames(Arc::new(Database::open(path, Purpose::Reading, threads)?), encoding))
    }

    /// How many there are, valid or not.
    pub fn count(&self) -> u64 {
        self.0.games()
    }

    /// The game with this number, from 1, if there is one: its text and the report on it.
    pub fn record(&self, number: u64) -> Result<Option<Record>, DatabaseError> {
        let game = number.checked_sub(1).filter(|&game| game < self.count());
        game.map(|game| self.0.record(game, self.1)).transpose()
    }
}

impl Database {
    pub fn record(
        &self,
        game: GameIndex,
        named: Option<Encoding>,
    ) -> Result<Record, DatabaseError> {
        let (block, mut text) = (self.block_of(game)?, Vec::new());
        block.push_text(game, &mut text)?;
        let mut place = Place { line: block.entry.lines.start + 1, column: 1 };
        for earlier in block.games().start..game {
            place.line += lines_of(block.skeleton(earlier)?);
        }
        Ok(Record::check(game + 1, place, &text, block.options(game, named)?))
    }
}
