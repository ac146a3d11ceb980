//! Games that are offered more than once.

use plycheck_pgn::check::Status;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::database::Database;
use crate::error::DatabaseError;
use crate::keys::KeySet;
use crate::line::StoredLine;
use crate::record::GameRecord;

/// How much of a key is stored. A game that is taken for another is lost, so its key has enough to
/// rule that out; a line's only moves an estimate.
pub(crate) const GAME_KEY_BYTES: usize = 7;
pub(crate) const LINE_KEY_BYTES: usize = 4;
/// Games that share all their moves, and have this many half-moves, are nearly always one game.
const LONG_GAME: usize = 30;

/// What becomes of a game that is offered to a database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Admission {
    /// It is there already, and is left out.
    Known,
    /// It is stored and counted.
    New,
    /// A game that is there, with other annotations. It is stored, but not counted again.
    Version,
    /// It is stored, but the explorer has no use for it.
    Unplayable(Status),
}

impl GameRecord {
    fn annotated_key(&self) -> Option<u64> {
        let notes = Some(self.digest.notes).filter(|&notes| notes != 0)?;
        Some(xxh3_64_with_seed(&notes.to_le_bytes(), self.digest.game))
    }

    /// One for the game if it is counted, and one for this version of it if it has more to say.
    pub fn game_keys(&self) -> impl Iterator<Item = u64> + use<> {
        self.facts.is_counted.then_some(self.digest.game).into_iter().chain(self.annotated_key())
    }

    /// That of its moves alone, if it is counted and long.
    pub fn line_key(&self) -> Option<u64> {
        let moves = StoredLine::read(&self.line)?.packed;
        (self.facts.is_counted && moves.len() >= LONG_GAME).then(|| xxh3_64(moves.as_flattened()))
    }
}

/// The games that a database has.
#[derive(Default)]
pub(crate) struct GameRegister<'a> {
    games: KeySet<'a, GAME_KEY_BYTES>,
    long_lines: KeySet<'a, LINE_KEY_BYTES>,
    /// How many of the counted games are long and have all their moves in common with an earlier one.
    pub likely_copies: u64,
}

impl<'a> GameRegister<'a> {
    /// Of a database of the current format, of which it reads only what it is asked about.
    pub fn of(database: &'a Database) -> GameRegister<'a> {
        GameRegister {
            games: KeySet::of(database, |segment| &segment.game_keys),
            long_lines: KeySet::of(database, |segment| &segment.line_keys),
            likely_copies: database.contents.likely_copies,
        }
    }

    /// Takes note of a game that has been decided on.
    pub fn enter(&mut self, record: &GameRecord) -> Result<(), DatabaseError> {
        record.game_keys().for_each(|key| self.games.insert(key));
        if let Some(key) = record.line_key() {
            self.likely_copies += u64::from(self.long_lines.contains(key)?);
            self.long_lines.insert(key);
        }
        Ok(())
    }

    /// Decides on a game, and marks whether the explorer is to count it.
    pub fn admit(&mut self, record: &mut GameRecord) -> Result<Admission, DatabaseError> {
        let (is_there, status) = (self.games.contains(record.digest.game)?, record.facts.status);
        let admission = match record.annotated_key() {
            None if is_there => return Ok(Admission::Known),
            Some(key) if self.games.contains(key)? => return Ok(Admission::Known),
            _ if status != Status::Valid => Admission::Unplayable(status),
            _ if is_there => Admission::Version,
            _ => Admission::New,
        };
        record.facts.is_counted = admission == Admission::New;
        self.enter(record)?;
        Ok(admission)
    }
}
