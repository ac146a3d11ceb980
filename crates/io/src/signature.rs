//! Tells a database from other files by its first bytes, so that it is neither read as PGN nor
//! written over.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// How a database starts. Either half marks one, so that damage to the other is named as damage.
pub const DATABASE_MAGIC: [&[u8; 8]; 2] = [b"\x89Plyc\r\n\0", b"\0games\x1A\n"];
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";

/// What a file's first bytes say that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A database of format 2 or later.
    Database,
    /// An SQLite file, as a database of format 1 is.
    Sqlite,
    /// Anything else.
    Other,
}

impl FileKind {
    /// Looks at the file at `path`.
    pub fn of(path: &Path) -> io::Result<FileKind> {
        // Reading from a pipe would take its first bytes away.
        if !std::fs::metadata(path)?.is_file() {
            return Ok(FileKind::Other);
        }
        let mut start = Vec::new();
        File::open(path)?.take(16).read_to_end(&mut start)?;
        // Only its name tells a database that is cut off this early from PGN with no games.
        let is_cut_off = DATABASE_MAGIC[0].starts_with(&start)
            && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("db"));
        let has_magic = start.starts_with(DATABASE_MAGIC[0]) || start.ends_with(DATABASE_MAGIC[1]);
        Ok(match has_magic || is_cut_off {
            true => FileKind::Database,
            false if start == SQLITE_MAGIC => FileKind::Sqlite,
            false => FileKind::Other,
        })
    }
}

/// Whether the file at `path` starts like a database of any format, rather than like PGN.
pub fn is_database(path: &Path) -> bool {
    FileKind::of(path).is_ok_and(|kind| kind != FileKind::Other)
}
