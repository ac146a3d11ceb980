//! Games that are offered more than once.

use plycheck_pgn::check::Status;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::database::Database;
use crate::error::DatabaseError;
use crate::line::PackedMove;
use crate::record::{GameDigest, GameRecord};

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

/// The games that a database has.
#[derive(Default)]
pub(crate) struct GameRegister {
    counted: FxHashSet<u64>,
    annotated: FxHashSet<GameDigest>,
    long_lines: FxHashSet<u64>,
    /// How many of the counted games are long and have all their moves in common with an earlier one.
    pub likely_copies: u64,
}

impl GameRegister {
    /// Without the games that are still to be replayed, whose digests will change.
    pub fn of(database: &Database) -> Result<GameRegister, DatabaseError> {
        let mut register = GameRegister::default();
        for block in 0..database.contents.blocks.len() {
            let block = database.block(block)?;
            for (game, digest) in block.games().zip(block.digests()?) {
                if !block.is_unreplayed(game)? {
                    register.enter(digest, block.facts(game)?.is_counted, block.line(game)?.packed);
                }
            }
        }
        Ok(register)
    }

    fn enter(&mut self, digest: GameDigest, is_counted: bool, moves: &[PackedMove]) {
        if digest.notes != 0 {
            self.annotated.insert(digest);
        }
        if is_counted {
            self.counted.insert(digest.game);
            let is_long = moves.len() >= LONG_GAME;
            let is_repeated = is_long && !self.long_lines.insert(xxh3_64(moves.as_flattened()));
            self.likely_copies += u64::from(is_repeated);
        }
    }

    /// Decides on a game, and marks whether the explorer is to count it.
    pub fn admit(&mut self, record: &mut GameRecord) -> Admission {
        let (digest, status) = (record.digest, record.facts.status);
        let is_there = self.counted.contains(&digest.game);
        let admission = match digest.notes {
            0 if is_there => return Admission::Known,
            _ if self.annotated.contains(&digest) => return Admission::Known,
            _ if status != Status::Valid => Admission::Unplayable(status),
            _ if is_there => Admission::Version,
            _ => Admission::New,
        };
        record.facts.is_counted = admission == Admission::New;
        let moves = super::line::StoredLine::read(&record.line).map_or(&[][..], |line| line.packed);
        self.enter(digest, record.facts.is_counted, moves);
        admission
    }
}
