//! Why a database cannot be used.

use std::io;
use std::path::{Path, PathBuf};

use plycheck_io::{ReadError, ReadErrorKind, SpoolError};
use plycheck_pgn::grammar::printable;

/// The format that is written.
pub const FORMAT: u32 = 3;

/// A database, and what is wrong with it.
#[derive(Debug, thiserror::Error)]
#[error("cannot use {}: {kind}", name(.path))]
pub struct DatabaseError {
    /// Empty for a temporary database.
    pub path: PathBuf,
    /// What is wrong.
    pub kind: DatabaseErrorKind,
}

impl From<DatabaseError> for ReadError {
    fn from(error: DatabaseError) -> ReadError {
        ReadError::new(error.path, ReadErrorKind::Database(Box::new(error.kind)))
    }
}

fn name(path: &Path) -> String {
    match path.as_os_str().is_empty() {
        true => "a temporary database".into(),
        false => printable(&path.to_string_lossy()).into_owned(),
    }
}

/// What can be wrong with a database.
#[derive(Debug, thiserror::Error)]
pub enum DatabaseErrorKind {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("it is not a database made by plycheck")]
    Foreign,
    /// It has no bytes at all, as after a copy that failed.
    #[error("it is empty; restore a copy, or index the games again")]
    Empty,
    /// It has a format that came after this program.
    #[error("it has format {0}, from a newer plycheck; this one reads formats up to {FORMAT}")]
    Newer(u32),
    /// Some of its bytes are not those that were written.
    #[error(
        "it is damaged in {0}; restore a copy, or index it into a new database to save the rest"
    )]
    Damaged(DatabasePart),
    /// SQLite cannot read a file of format 1.
    #[error("{0}")]
    Sqlite(#[from] rusqlite::Error),
}

/// Where a database is damaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DatabasePart {
    /// Its first bytes.
    #[error("its header")]
    Header,
    /// The list at its end that says where everything is.
    #[error("its table of contents, or is cut off")]
    Contents,
    /// Some games.
    #[error("games {first} to {last}")]
    Games {
        /// The number of the first, from 1.
        first: u64,
        /// The number of the last.
        last: u64,
    },
    /// The index of positions and players.
    #[error("its index")]
    Index,
}

impl DatabaseErrorKind {
    pub(crate) fn of(self, path: &Path) -> DatabaseError {
        DatabaseError { path: path.to_owned(), kind: self }
    }
}

/// Why indexing changed nothing.
#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    /// The database that is there cannot be read.
    #[error(transparent)]
    Database(#[from] DatabaseError),
    /// The new file cannot be written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The search for copies has no room for its work.
    #[error(transparent)]
    Spool(#[from] SpoolError),
    /// Its name is that of a packed file.
    #[error("a database cannot be packed as a whole; give it a name such as games.db")]
    PackedName,
    /// The database would be empty.
    #[error("there is no game to index")]
    NoGames,
}
