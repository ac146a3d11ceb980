//! The database: one file that holds games, gives them back, and finds them by position.
//!
//! Games lie in blocks of a few hundred, and a block keeps their facts, moves, tags and remaining
//! text apart, so a question reads only what it is about. A run of blocks is a segment, which has an
//! index of its positions and players. The file is never changed in place: [`Indexing`] writes a new
//! one that takes its name, so a reader always has a whole database and waits for nobody.

pub mod explorer;

mod block;
mod bytes;
mod container;
mod contents;
mod copies;
mod error;
mod facts;
mod format1;
mod index;
mod input;
mod line;
mod numbered;
mod positions;
mod preselection;
mod reaching;
mod record;
mod search;
mod skeleton;
mod summary;
mod tags;
#[cfg(test)]
mod tests;
mod thinning;
mod threads;
mod writer;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use plycheck_io::{Batch, FileKind};
use plycheck_pgn::check::Options;

pub use error::{DatabaseError, DatabaseErrorKind, DatabasePart};
pub use index::{IndexError, IndexReport, Indexing};
pub use numbered::NumberedGames;
pub use preselection::tally;
pub use summary::GameTally;

pub(crate) use contents::GameId;
pub(crate) use facts::GameFacts;
pub(crate) use format1::OldDatabase;
pub(crate) use index::DEFAULT_PLIES;
pub(crate) use line::FirstVisit;
pub(crate) use reaching::{GameHeading, GameSet, ReachingGame};
pub(crate) use summary::{PositionSummary, decode_move};

use block::BlockCore;
use bytes::Strings;
use container::{Container, Extent};
use contents::Contents;

/// How many blocks' facts and moves are kept in memory at most: some 250 MB of usual games.
const MOST_KEPT_BLOCKS: usize = 5000;

/// Reads `paths` on every core, whether they are PGN files or databases.
pub fn batch(paths: Vec<PathBuf>, options: Options) -> Batch {
    Batch { store: Some(&input::DatabaseStore), ..Batch::new(paths, options) }
}

/// A database of either format.
#[derive(Clone)]
pub(crate) enum DatabaseFile {
    Current(Arc<Database>),
    Old(Arc<OldDatabase>),
}

impl DatabaseFile {
    pub fn open(path: &Path) -> Result<DatabaseFile, DatabaseError> {
        let unreadable = |error| DatabaseErrorKind::Io(error).of(path);
        Ok(match FileKind::of(path).map_err(unreadable)? {
            FileKind::Database => {
                let file = File::open(path).map_err(unreadable)?;
                DatabaseFile::Current(Arc::new(Database::of_file(file, path)?))
            }
            FileKind::Sqlite => DatabaseFile::Old(Arc::new(OldDatabase::open(path)?)),
            FileKind::Other => return Err(DatabaseErrorKind::Foreign.of(path)),
        })
    }

    pub fn depth(&self) -> u8 {
        match self {
            DatabaseFile::Current(database) => database.contents.depth,
            DatabaseFile::Old(old) => old.depth,
        }
    }

    /// Its games in the current format. If they have to be converted, they are indexed to `depth`.
    pub fn current(&self, depth: u8, threads: usize) -> Result<Arc<Database>, DatabaseError> {
        match self {
            DatabaseFile::Current(database) => Ok(database.clone()),
            DatabaseFile::Old(old) => old.convert(depth, threads).map(Arc::new),
        }
    }
}

/// An open database of the current format.
pub(crate) struct Database {
    path: PathBuf,
    container: Container,
    contents: Contents,
    /// Blocks that have been read, once that is worth the memory.
    kept: OnceLock<Vec<OnceLock<Arc<BlockCore>>>>,
}

impl Database {
    /// `path` is the name that errors give.
    fn of_file(file: File, path: &Path) -> Result<Database, DatabaseError> {
        let (container, contents) = Container::open(file).map_err(|fault| fault.of(path))?;
        let contents = Contents::read(&contents)
            .ok_or_else(|| DatabaseErrorKind::Damaged(DatabasePart::Contents).of(path))?;
        Ok(Database { path: path.to_owned(), container, contents, kept: OnceLock::new() })
    }

    pub fn games(&self) -> u64 {
        self.contents.games()
    }

    /// From now on, keeps the facts and moves that are read, for a series of questions.
    pub fn keep_blocks(&self) {
        let blocks = self.contents.blocks.len().min(MOST_KEPT_BLOCKS);
        self.kept.get_or_init(|| vec![OnceLock::new(); blocks]);
    }

    /// For each segment, the names of its players in the order of their numbers.
    pub fn players(&self) -> Result<Vec<Vec<String>>, DatabaseError> {
        let names = |segment: &contents::Segment| {
            let names = Strings::new(self.unpack(segment.players, DatabasePart::Index)?)
                .ok_or_else(|| self.damaged(DatabasePart::Index))?;
            Ok(names.iter().map(|name| String::from_utf8_lossy(name).into_owned()).collect())
        };
        self.contents.segments.iter().map(names).collect()
    }

    fn read(&self, extent: Extent, part: DatabasePart) -> Result<Vec<u8>, DatabaseError> {
        self.container.read(extent, part).map_err(|fault| fault.of(&self.path))
    }

    fn unpack(&self, extent: Extent, part: DatabasePart) -> Result<Vec<u8>, DatabaseError> {
        self.container.unpack(extent, part).map_err(|fault| fault.of(&self.path))
    }

    fn damaged(&self, part: DatabasePart) -> DatabaseError {
        DatabaseErrorKind::Damaged(part).of(&self.path)
    }
}
