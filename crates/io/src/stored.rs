//! Deals out a database, a block at a time. The worker reads the block and makes its text.

use std::any::Any;
use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;

use plycheck_pgn::input::Chunk;

use super::feed::FileChunk;
use super::slice::BytesRead;
use super::{Batch, ReadError, ReadErrorKind, Shard};

/// What the selector knows of the games that are wanted. The pipeline only carries it to the store.
pub type StoreHint = Arc<dyn Any + Send + Sync>;

/// A source of games other than PGN text.
pub trait GameStore: Debug + Sync {
    /// The blocks of the file at `path`, in order.
    fn open(&self, path: &Path, threads: usize) -> Result<StoredBlocks, ReadError>;
}

/// The blocks of one file.
pub type StoredBlocks = Box<dyn Iterator<Item = Box<dyn StoredBlock>> + Send>;

/// Some stored games that are still to be read, by whichever thread.
pub trait StoredBlock: Send {
    /// Its share of the file's bytes.
    fn bytes(&self) -> u64;
    /// Its games as if all were ruled out, which takes no reading.
    fn without_text(&self) -> Chunk;
    /// Its games. Those that `hint` rules out may lack their text.
    fn chunks(&self, hint: Option<&StoreHint>) -> Result<Vec<Chunk>, ReadError>;
    /// Looks for damage in what its text does not need, so that a run that reads every game has
    /// checked the whole file.
    fn check_the_rest(&self) -> Result<(), ReadError>;
}

pub(crate) struct StoredFeed {
    open: Option<(Arc<str>, StoredBlocks)>,
    store: Option<&'static dyn GameStore>,
    /// Counts the blocks of the open database, from its place among the inputs.
    turn: u64,
    threads: usize,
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
        self.open = Some((path.to_string_lossy().into(), store.open(path, self.threads)?));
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
    pub fn parcels(self) -> Vec<Result<FileChunk, ReadError>> {
        let parcel = |chunk: Chunk, is_foreign| {
            Ok(FileChunk {
                file: self.file.clone(),
                restarts_count: chunk.is_first,
                chunk,
                is_foreign,
            })
        };
        // Games that are not read are still counted, so that the later ones keep their numbers.
        let unread = || parcel(self.block.without_text(), true);
        if self.is_foreign {
            return vec![unread()];
        }
        let mut parcels: Vec<_> = match self.block.chunks(self.preselection.as_ref()) {
            Ok(chunks) => chunks.into_iter().map(|chunk| parcel(chunk, false)).collect(),
            Err(error) => return vec![Err(error), unread()],
        };
        if self.preselection.is_none()
            && let Err(error) = self.block.check_the_rest()
        {
            parcels.push(Err(error));
        }
        parcels
    }
}
