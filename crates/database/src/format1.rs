//! Reads format 1, an SQLite file, and changes none of its contents.
//!
//! It holds valid games only, in UTF-8 with English piece letters, and has no checksums. Only their
//! text is read, to be converted.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use plycheck_pgn::check::{Options, Verifier};
use plycheck_pgn::grammar::Decoder;
use rusqlite::{Connection, OpenFlags};

use crate::container::MOST_UNPACKED_BYTES;
use crate::contents::GameIndex;
use crate::database::Database;
use crate::error::{DatabaseError, DatabaseErrorKind, DatabasePart};
use crate::record::GameRecord;
use crate::threads::map_in_order;
use crate::writer::{DatabaseWriter, WriteError};

/// `Plyc` in ASCII.
const APPLICATION_ID: u32 = 0x506C_7963;
const FACTS_BYTES: u32 = 23;
const BLOCK_GAMES: u64 = 64;

pub(crate) struct Format1Database {
    connection: Mutex<Connection>,
    path: PathBuf,
    pub depth: u8,
    /// The number of each block's first game, and then that of all games.
    firsts: Vec<GameIndex>,
}

impl Format1Database {
    pub fn open(path: &Path) -> Result<Format1Database, DatabaseError> {
        Format1Database::connect(path).map_err(|kind| kind.of(path))
    }

    fn connect(path: &Path) -> Result<Format1Database, DatabaseErrorKind> {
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
            firsts.push(firsts[firsts.len() - 1] + GameIndex::from(bytes? / FACTS_BYTES));
        }
        if firsts.last() != Some(&games.into()) {
            return Err(DatabaseErrorKind::Damaged(DatabasePart::Contents));
        }
        Ok(Format1Database {
            connection: Mutex::new(connection),
            path: path.to_owned(),
            depth,
            firsts,
        })
    }

    /// The games of a block.
    fn texts(&self, block: usize) -> Result<Vec<Vec<u8>>, DatabaseErrorKind> {
        let (first, last) = (self.firsts[block], self.firsts[block + 1]);
        let damaged = || DatabaseErrorKind::Damaged(DatabasePart::Games { first: first + 1, last });
        let sql = "SELECT pgn FROM texts WHERE id = ?1";
        let connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let packed: Vec<u8> = connection.query_row(sql, [block as u32], |row| row.get(0))?;
        drop(connection);
        let mut bytes = Vec::new();
        let mut unpacked = zstd::Decoder::new(&packed[..])?.take(MOST_UNPACKED_BYTES as u64);
        unpacked.read_to_end(&mut bytes).map_err(|_| damaged())?;
        // 0xFF never occurs in UTF-8, so it ends each game.
        let ended = bytes.strip_suffix(&[0xFF]).ok_or_else(damaged)?;
        let texts = ended.split(|&byte| byte == 0xFF).take(BLOCK_GAMES as usize + 1);
        let texts: Vec<Vec<u8>> = texts.map(Vec::from).collect();
        if texts.len() as u64 == last - first { Ok(texts) } else { Err(damaged()) }
    }

    /// All its games in a temporary database of the current format, indexed to `depth`.
    pub fn convert(&self, depth: u8, threads: usize) -> Result<Database, DatabaseError> {
        let blocks: Vec<usize> = (0..self.firsts.len() - 1).collect();
        let records = |&block: &usize| -> Result<Vec<GameRecord>, DatabaseError> {
            let mut verifier = Verifier::new(Options::utf8());
            let texts = self.texts(block).map_err(|kind| kind.of(&self.path))?;
            Ok(texts.iter().map(|text| record(text, &mut verifier)).collect())
        };
        let write = || -> Result<File, WriteError> {
            let mut writer = DatabaseWriter::temporary(None, depth, threads)?;
            for some in blocks.chunks(16 * threads.max(1)) {
                for block in map_in_order(threads, some.iter(), records) {
                    block?.into_iter().try_for_each(|record| writer.add(record))?;
                }
            }
            Ok(writer.into_file()?)
        };
        Database::of_file(write().map_err(WriteError::of_temporary)?, &self.path)
    }
}

fn record(text: &[u8], verifier: &mut Verifier) -> GameRecord {
    verifier.game(text, &mut ());
    GameRecord::of(&Decoder::new(text, Options::utf8().encoding), verifier)
}
