//! A database's games by their numbers.

use std::path::Path;
use std::sync::Arc;

use plycheck_pgn::check::Options;
use plycheck_pgn::grammar::Place;
use plycheck_pgn::reader::Record;

use crate::contents::GameId;
use crate::database::Database;
use crate::error::DatabaseError;
use crate::open::Purpose;
use crate::writer::lines_of;

/// The games that a database had when it was opened. They are read one at a time.
#[derive(Clone)]
pub struct NumberedGames(Arc<Database>);

impl NumberedGames {
    /// Opens a database. One of format 1 is converted in passing, on `threads` threads.
    pub fn open(path: &Path, threads: usize) -> Result<NumberedGames, DatabaseError> {
        Database::open(path, Purpose::Reading, threads).map(Arc::new).map(NumberedGames)
    }

    /// How many there are, valid or not.
    pub fn count(&self) -> u64 {
        self.0.games()
    }

    /// The game with this number, from 1, if there is one: its text and the report on it.
    pub fn record(&self, number: u64) -> Result<Option<Record>, DatabaseError> {
        let game = number.checked_sub(1).filter(|&game| game < self.count());
        game.map(|game| self.0.record(game)).transpose()
    }
}

impl Database {
    pub fn record(&self, game: GameId) -> Result<Record, DatabaseError> {
        let (block, mut text) = (self.block_of(game)?, Vec::new());
        block.push_text(game, &mut text)?;
        let mut place = Place { line: block.entry.lines.start + 1, column: 1 };
        for earlier in block.games().start..game {
            place.line += lines_of(block.skeleton(earlier)?);
        }
        let mut options = Options::utf8();
        options.language = block.facts(game)?.language;
        Ok(Record::check(game + 1, place, &text, options))
    }
}
