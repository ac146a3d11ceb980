//! The unit of work of the pipeline.

use std::sync::Arc;

use plycheck_pgn::input::Chunk;

/// A chunk on its way to a worker.
pub(crate) struct FileChunk {
    pub file: Arc<str>,
    pub chunk: Chunk,
    /// Whether the count of games in the file starts again.
    pub restarts_count: bool,
    /// Whether it is another shard's, so that its games are only counted.
    pub is_foreign: bool,
}
