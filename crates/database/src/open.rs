//! Opens a database of any format.

use std::fs::File;
use std::path::Path;

use plycheck_io::FileKind;

use crate::database::Database;
use crate::error::{DatabaseError, DatabaseErrorKind};
use crate::format1::Format1Database;

/// Whether a database is opened to find positions in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Reading,
    Exploring,
}

impl Database {
    /// One of format 1 is converted in passing, on `threads` threads.
    pub fn open(path: &Path, purpose: Purpose, threads: usize) -> Result<Database, DatabaseError> {
        let unreadable = |error| DatabaseErrorKind::Io(error).of(path);
        match FileKind::of(path).map_err(unreadable)? {
            FileKind::Database => Database::of_file(File::open(path).map_err(unreadable)?, path),
            FileKind::Sqlite => {
                let old = Format1Database::open(path)?;
                let depth = if purpose == Purpose::Exploring { old.depth } else { 0 };
                let mut converted = old.convert(depth, threads)?;
                (converted.format, converted.contents.depth) = (1, old.depth);
                Ok(converted)
            }
            FileKind::Other => Err(DatabaseErrorKind::Foreign.of(path)),
        }
    }
}
