//! An open file, and its table of contents.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::bytes::Strings;
use crate::container::{Container, Extent};
use crate::contents::{Contents, Segment};
use crate::error::{DatabaseError, DatabaseErrorKind, DatabasePart, FORMAT};

/// How many blocks' facts and moves are kept in memory at most: some 250 MB of usual games.
const MOST_KEPT_BLOCKS: usize = 5000;

/// The columns that every query of the explorer reads, and that are worth keeping in memory.
pub(crate) struct BlockCore {
    pub facts: Vec<u8>,
    pub moves: OnceLock<Strings>,
}

/// An open database.
pub(crate) struct Database {
    path: PathBuf,
    /// That of the file which was named. One of format 1 has been converted into a temporary file.
    pub format: u32,
    pub container: Container,
    pub contents: Contents,
    /// Blocks that have been read, once that is worth the memory.
    pub kept: OnceLock<Vec<OnceLock<Arc<BlockCore>>>>,
}

impl Database {
    /// `path` is the name that errors give.
    pub fn of_file(file: File, path: &Path) -> Result<Database, DatabaseError> {
        let (container, contents) = Container::open(file).map_err(|kind| kind.of(path))?;
        let contents = Contents::read(&contents, &container).map_err(|kind| kind.of(path))?;
        Ok(Database {
            path: path.to_owned(),
            format: container.format,
            container,
            contents,
            kept: OnceLock::new(),
        })
    }

    pub fn games(&self) -> u64 {
        self.contents.games()
    }

    /// Whether its segments are as they would be written now, for this `depth`.
    pub fn is_indexed_to(&self, depth: u8) -> bool {
        self.format == FORMAT && self.contents.depth == depth
    }

    /// From now on, keeps the facts and moves that are read, for a series of questions.
    pub fn keep_blocks(&self) {
        let blocks = self.contents.blocks.len().min(MOST_KEPT_BLOCKS);
        self.kept.get_or_init(|| vec![OnceLock::new(); blocks]);
    }

    /// For each segment, the names of its players in the order of their numbers.
    pub fn players(&self) -> Result<Vec<Vec<String>>, DatabaseError> {
        let names = |segment: &Segment| {
            let most = 2 * (segment.games.end - segment.games.start) as usize;
            let names = Strings::new(self.unpack(segment.players, DatabasePart::Index)?, most)
                .ok_or_else(|| self.damaged(DatabasePart::Index))?;
            Ok(names.iter().map(|name| String::from_utf8_lossy(name).into_owned()).collect())
        };
        self.contents.segments.iter().map(names).collect()
    }

    pub fn read(&self, extent: Extent, part: DatabasePart) -> Result<Vec<u8>, DatabaseError> {
        self.container.read(extent, part).map_err(|kind| kind.of(&self.path))
    }

    pub fn unpack(&self, extent: Extent, part: DatabasePart) -> Result<Vec<u8>, DatabaseError> {
        self.container.unpack(extent, part).map_err(|kind| kind.of(&self.path))
    }

    pub fn damaged(&self, part: DatabasePart) -> DatabaseError {
        DatabaseErrorKind::Damaged(part).of(&self.path)
    }
}
