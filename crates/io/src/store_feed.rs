//! Deals out a database, a block at a time. The worker reads the block and makes its text.

use std::path::Path;
use std::sync::Arc;

use plycheck_pgn::grammar::Encoding;
use plycheck_pgn::input::Chunk;

use super::file_chunk::FileChunk;
use super::slice::BytesRead;
use super::{
    Batch, GameStore, ReadError, ReadErrorKind, Shard, StoreHint, StoredBlock, StoredBlocks,
};

pub(crate) struct StoredFeed {
    open: Option<(Arc<str>, StoredBlocks)>,
    store: Option<&'static dyn GameStore>,
    /// Counts the blocks of the open database, from its place among the inputs.
    turn: u64,
    threads: usize,
    encoding: Option<Encoding>,
    shard: Option<Shard>,
    preselection: Option<StoreHint>,
    read: BytesRead,
}

pub(crate) struct StoredTask {
    file: Arc<str>,
    block: Box<dyn StoredBlock>,
    is_foreign: bool,
    preselection: Option<StoreHint>,
}

impl StoredFeed {
    pub fn new(batch: &Batch, read: BytesRead) -> StoredFeed {
        let (Batch { threads, shard, store, .. }, preselection) =
            (batch, batch.preselection.clone());
        StoredFeed {
            open: None,
            store: *store,
            turn: 0,
            threads: *threads,
            encoding: batch.options.encoding,
            shard: *shard,
            preselection,
            read,
        }
    }

    /// One with the same settings and nothing open.
    pub fn closed(&self) -> StoredFeed {
        let (preselection, read) = (self.preselection.clone(), self.read.clone());
        StoredFeed { open: None, preselection, read, ..*self }
    }

    pub fn open(&mut self, path: &Path, index: u64) -> Result<(), ReadError> {
        let store = self.store.ok_or_else(|| ReadError::new(path, ReadErrorKind::NeedsPgn))?;
        self.open =
            Some((path.to_string_lossy().into(), store.open(path, self.encoding, self.threads)?));
        self.turn = index;
        Ok(())
    }

    pub fn next(&mut self) -> Option<StoredTask> {
        let (file, blocks) = self.open.as_mut()?;
        let block = blocks.next()?;
        self.read.add(block.bytes());
        let is_foreign = self.shard.is_some_and(|shard| !shard.has_turn(self.turn));
        self.turn += 1;
        let (file, preselection) = (file.clone(), self.preselection.clone());
        Some(StoredTask { file, block, is_foreign, preselection })
    }
}

impl StoredTask {
    pub fn file_chunks(self) -> Vec<Result<FileChunk, ReadError>> {
        let file_chunk = |chunk: Chunk, is_foreign| {
            Ok(FileChunk {
                file: (*self.file).into(),
                restarts_count: chunk.is_first,
                chunk,
                is_foreign,
            })
        };
        // Games that are not read are still counted, so that the later ones keep their numbers.
        let unread = || file_chunk(self.block.without_text(), true);
        if self.is_foreign {
            return vec![unread()];
        }
        let mut file_chunks: Vec<_> = match self.block.chunks(self.preselection.as_ref()) {
            Ok(chunks) => chunks.into_iter().map(|chunk| file_chunk(chunk, false)).collect(),
            Err(error) => return vec![Err(error), unread()],
        };
        if self.preselection.is_none()
            && let Err(error) = self.block.check_the_rest()
        {
            file_chunks.push(Err(error));
        }
        file_chunks
    }
}
