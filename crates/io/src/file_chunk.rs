//! The unit of work of the pipeline.

use std::sync::Arc;

use plycheck_pgn::input::Chunk;

/// What a file is called.
#[derive(Clone)]
pub(crate) struct FileName {
    pub plain: Arc<str>,
    /// It says so if lines are not counted from the file's start.
    pub in_messages: Arc<str>,
}

impl From<&str> for FileName {
    fn from(name: &str) -> FileName {
        let plain = Arc::<str>::from(name);
        FileName { in_messages: plain.clone(), plain }
    }
}

/// A chunk on its way to a worker.
pub(crate) struct FileChunk {
    pub file: FileName,
    pub chunk: Chunk,
    /// Whether the count of games in the file starts again.
    pub restarts_count: bool,
    /// Whether it is another shard's, so that its games are only counted.
    pub is_foreign: bool,
}
