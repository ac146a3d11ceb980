//! Reads format 1, an SQLite file, and changes none of its contents.
//!
//! It holds valid games only, in UTF-8 with English piece letters, and has no checksums. Its own
//! index answers the explorer's plain questions; for all else its games are converted.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use plycheck_chess::Position;
use plycheck_pgn::check::{Options, Verifier};
use plycheck_pgn::game::Game;
use plycheck_pgn::grammar::Decoder;
use rusqlite::{Connection, OpenFlags, Params, Row};
use serde::Deserialize;

use super::bytes::Unread;
use super::contents::GameId;
use super::facts::{GameFacts, PlayerId, RESULTS};
use super::line::{FirstVisit, PackedMove, StoredLine};
use super::record::GameRecord;
use super::summary::{GameTally, MoveCode, PositionSummary, Summariser, TopGame};
use super::threads::map_in_order;
use super::writer::{DatabaseWriter, StoreFault};
use super::{Database, DatabaseError, DatabaseErrorKind, DatabasePart, GameHeading};

/// `Plyc` in ASCII.
const APPLICATION_ID: u32 = 0x506C_7963;
/// Games are stored in blocks of this many places. Each run of `index` started a new block.
const BLOCK_PLACES: u32 = 64;
const FACTS_BYTES: usize = 23;

/// A game's place: its block times [`BLOCK_PLACES`], plus its index there.
type GamePlace = u32;

/// The statistics of a common position, as its JSON has them.
#[derive(Deserialize)]
struct OldSummary {
    moves: Vec<(MoveCode, GameTally)>,
    top: Vec<(u32, Option<u16>, GamePlace, u8)>,
    orders: Vec<(u64, Vec<MoveCode>)>,
}

pub(crate) struct OldDatabase {
    connection: Mutex<Connection>,
    path: PathBuf,
    pub depth: u8,
    /// The number of each block's first game, and then that of all games.
    firsts: Vec<GameId>,
}

impl OldDatabase {
    pub fn open(path: &Path) -> Result<OldDatabase, DatabaseError> {
        OldDatabase::connect(path).map_err(|fault| fault.of(path))
    }

    fn connect(path: &Path) -> Result<OldDatabase, DatabaseErrorKind> {
        // SQLite might write to a file that is not ours.
        let mut header = [0; 72];
        File::open(path)?.read_exact(&mut header).map_err(|_| DatabaseErrorKind::Foreign)?;
        let numbers = header.as_chunks::<4>().0;
        match (u32::from_be_bytes(numbers[17]), u32::from_be_bytes(numbers[15])) {
            (APPLICATION_ID, 1) => {}
            (APPLICATION_ID, _) => return Err(DatabaseErrorKind::Damaged(DatabasePart::Header)),
            _ => return Err(DatabaseErrorKind::Foreign),
        }
        // Even a reader may have to roll back a run that was killed. An absolute path cannot be
        // taken for `:memory:` or a URI.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE;
        let connection = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
        connection.busy_timeout(Duration::from_secs(2))?;
        let (depth, games): (u8, u32) =
            connection.query_row("SELECT plies, games FROM settings", [], |row| row.try_into())?;
        let mut firsts = vec![0];
        let sizes = "SELECT length(facts) FROM blocks ORDER BY id";
        for bytes in connection.prepare(sizes)?.query_map([], |row| row.get::<_, u32>(0))? {
            firsts.push(firsts[firsts.len() - 1] + GameId::from(bytes? / FACTS_BYTES as u32));
        }
        if firsts.last() != Some(&games.into()) {
            return Err(DatabaseErrorKind::Damaged(DatabasePart::Contents));
        }
        Ok(OldDatabase { connection: Mutex::new(connection), path: path.to_owned(), depth, firsts })
    }

    fn rows<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, DatabaseError> {
        let connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let rows = connection
            .prepare_cached(sql)
            .and_then(|mut statement| statement.query_map(values, read)?.collect());
        rows.map_err(|error| DatabaseErrorKind::Sqlite(error).of(&self.path))
    }

    fn damaged(&self, part: DatabasePart) -> DatabaseError {
        DatabaseErrorKind::Damaged(part).of(&self.path)
    }

    fn game_at(&self, slot: GamePlace) -> Result<GameId, DatabaseError> {
        let first = self.firsts.get((slot / BLOCK_PLACES) as usize);
        let game = first.map(|first| first + GameId::from(slot % BLOCK_PLACES));
        game.ok_or_else(|| self.damaged(DatabasePart::Index))
    }

    /// The names, in the order of their numbers.
    pub fn players(&self) -> Result<Vec<String>, DatabaseError> {
        self.rows("SELECT name FROM players ORDER BY id", [], |row| row.get(0))
    }

    /// The statistics of the games that reach `position` within the indexed depth and that
    /// `wanted`, if given, accepts.
    pub fn summary(
        &self,
        position: &Position,
        wanted: Option<&dyn Fn(&GameFacts) -> bool>,
    ) -> Result<PositionSummary, DatabaseError> {
        let key = position.key().0;
        let bucket = (key >> 48 << 32).cast_signed();
        let sql = "SELECT visits FROM rare WHERE id BETWEEN ?1 AND ?1 + 4294967295";
        let rare = self.rows(sql, [bucket], |row| row.get::<_, Vec<u8>>(0))?.concat();
        let rare =
            rare.chunks_exact(13).filter_map(|row| row.strip_prefix(&key.to_le_bytes()[..6]));
        let mut visits: Vec<u8> = rare.flatten().copied().collect();
        if wanted.is_some() {
            let sql = "SELECT visits FROM common WHERE key = ?1";
            let common = self.rows(sql, [key.cast_signed()], |row| row.get::<_, Vec<u8>>(0))?;
            visits.extend(common.concat());
        }
        let mut summary = self.summarise(position, &visits, wanted)?;
        if wanted.is_none() {
            let sql = "SELECT summary FROM common WHERE key = ?1";
            for json in self.rows(sql, [key.cast_signed()], |row| row.get::<_, String>(0))? {
                summary.add(self.ready_summary(&json)?);
            }
        }
        Ok(summary)
    }

    fn ready_summary(&self, json: &str) -> Result<PositionSummary, DatabaseError> {
        let OldSummary { moves, top, orders } =
            serde_json::from_str(json).map_err(|_| self.damaged(DatabasePart::Index))?;
        let top_game = |(rating_sum, year, slot, ply): (_, _, _, u8)| {
            let game = self.game_at(slot)?;
            Ok(TopGame { rating_sum, year, game, ply: ply.into(), likeness: slot })
        };
        let top = top.into_iter().map(top_game).collect::<Result<_, _>>()?;
        Ok(PositionSummary { moves, top, orders })
    }

    /// A visit is a game's slot, the code of its next move, and its ply.
    fn summarise(
        &self,
        position: &Position,
        visits: &[u8],
        wanted: Option<&dyn Fn(&GameFacts) -> bool>,
    ) -> Result<PositionSummary, DatabaseError> {
        let visit = |&[a, b, c, d, e, f, ply]: &[u8; 7]| {
            (GamePlace::from_le_bytes([a, b, c, d]), MoveCode::from_le_bytes([e, f]), ply)
        };
        let mut visits: Vec<_> = visits.as_chunks().0.iter().map(visit).collect();
        visits.sort_unstable();
        let (mut summariser, legal) = (Summariser::of_codes(), position.legal_moves());
        for same_block in visits.chunk_by(|a, b| a.0 / BLOCK_PLACES == b.0 / BLOCK_PLACES) {
            let sql = "SELECT facts, lines FROM blocks WHERE id = ?1";
            let block = same_block[0].0 / BLOCK_PLACES;
            let (facts, lines): (Vec<u8>, Vec<u8>) =
                self.rows(sql, [block], |row| row.try_into())?.pop().unwrap_or_default();
            let lines = first_moves(&lines);
            for &(slot, next, ply) in same_block {
                let index = (slot % BLOCK_PLACES) as usize;
                let facts = facts.chunks_exact(FACTS_BYTES).nth(index).and_then(old_facts);
                let (facts, &packed) =
                    facts.zip(lines.get(index)).ok_or_else(|| self.damaged(DatabasePart::Index))?;
                if wanted.is_none_or(|wanted| wanted(&facts)) {
                    let is_standard = packed.len() >= ply.into();
                    let line = StoredLine { start: None, is_standard, packed };
                    let next = legal.iter().copied().find(|mv| mv.code() == next);
                    let arrival = FirstVisit { ply: ply.into(), next };
                    summariser.count(self.game_at(slot)?, &facts, &line, arrival);
                }
            }
        }
        Ok(summariser.finish())
    }

    /// The games of a block.
    fn texts(&self, block: usize) -> Result<Vec<Vec<u8>>, DatabaseError> {
        let (first, last) = (self.firsts[block], self.firsts[block + 1]);
        let damaged = || self.damaged(DatabasePart::Games { first: first + 1, last });
        let sql = "SELECT pgn FROM texts WHERE id = ?1";
        let packed = self.rows(sql, [block as u32], |row| row.get::<_, Vec<u8>>(0))?.concat();
        let bytes = zstd::decode_all(&packed[..]).map_err(|_| damaged())?;
        // 0xFF never occurs in UTF-8, so it ends each game.
        let mut texts: Vec<Vec<u8>> = bytes.split(|&byte| byte == 0xFF).map(Vec::from).collect();
        texts.pop();
        if texts.len() as u64 == last - first { Ok(texts) } else { Err(damaged()) }
    }

    fn text(&self, game: GameId) -> Result<Vec<u8>, DatabaseError> {
        let block = self.firsts.partition_point(|&first| first <= game) - 1;
        if block + 1 == self.firsts.len() {
            return Err(self.damaged(DatabasePart::Index));
        }
        Ok(self.texts(block)?.swap_remove((game - self.firsts[block]) as usize))
    }

    pub fn game(&self, game: GameId) -> Result<Game, DatabaseError> {
        Ok(Game::read(&self.text(game)?, &mut Verifier::new(Options::utf8())))
    }

    /// Like [`Database::headings`].
    pub fn headings(
        &self,
        games: &[GameId],
        position: &Position,
    ) -> Result<Vec<GameHeading>, DatabaseError> {
        let mut verifier = Verifier::new(Options::utf8());
        let heading = |&game: &GameId| {
            let GameRecord { facts, line, tags, .. } = record(&self.text(game)?, &mut verifier);
            let arrival = StoredLine::read(&line).and_then(|line| line.arrival(position));
            let arrival = arrival.ok_or_else(|| self.damaged(DatabasePart::Index))?;
            Ok(GameHeading { game, arrival, facts, tags })
        };
        games.iter().map(heading).collect()
    }

    /// All its games in a temporary database of the current format, indexed to `depth`.
    pub fn convert(&self, depth: u8, threads: usize) -> Result<Database, DatabaseError> {
        let blocks: Vec<usize> = (0..self.firsts.len() - 1).collect();
        let records = |&block: &usize| -> Result<Vec<GameRecord>, DatabaseError> {
            let mut verifier = Verifier::new(Options::utf8());
            Ok(self.texts(block)?.iter().map(|text| record(text, &mut verifier)).collect())
        };
        let write = || -> Result<File, StoreFault> {
            let mut writer = DatabaseWriter::temporary(None, depth, threads)?;
            for some in blocks.chunks(16 * threads.max(1)) {
                for block in map_in_order(threads, some.iter(), records) {
                    block?.into_iter().try_for_each(|record| writer.add(record))?;
                }
            }
            Ok(writer.into_file()?)
        };
        Database::of_file(write().map_err(StoreFault::of_temporary)?, &self.path)
    }
}

fn record(text: &[u8], verifier: &mut Verifier) -> GameRecord {
    verifier.game(text, &mut ());
    GameRecord::of(&Decoder::new(text, Options::utf8().encoding), verifier)
}

fn old_facts(row: &[u8]) -> Option<GameFacts> {
    let mut unread = Unread(row.get(8..)?);
    let players = [unread.array()?, unread.array()?].map(PlayerId::from_le_bytes);
    let mut known = || unread.array().map(u16::from_le_bytes).filter(|&number| number > 0);
    let (ratings, year) = ([known(), known()], known());
    let result = RESULTS[usize::from(row.last()? % 4)];
    Some(GameFacts { players, ratings, year, result, ..GameFacts::default() })
}

/// For each game, the number of its first moves and then their codes.
fn first_moves(mut bytes: &[u8]) -> Vec<&[PackedMove]> {
    let next = || {
        let plies = usize::from(*bytes.split_off_first()?);
        Some(bytes.split_off(..2 * plies)?.as_chunks().0)
    };
    std::iter::from_fn(next).collect()
}
