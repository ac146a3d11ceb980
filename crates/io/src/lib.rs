//! The one pipeline behind every bulk command: ordered, bounded and parallel.
//!
//! Each worker takes its turn at the input, cuts one chunk off it, and works on that chunk while it
//! is still in the core's cache. Meanwhile other threads unpack the next frames of a zstd file and
//! the next packed files. The calling thread receives the results in input order.

mod ahead;
mod archive;
mod error;
mod faults;
mod feed;
mod frames;
mod lock;
mod notice;
mod output;
mod pace;
mod packing;
mod paths;
mod pipeline;
mod shard;
mod signature;
mod slice;
mod source;
mod spool;
mod stored;

use std::path::PathBuf;
use std::sync::Arc;

use plycheck_pgn::check::Options;
use plycheck_pgn::input::{CHUNK_BYTES, Chunk, Item, Walk};
use plycheck_pgn::reader::Record;

pub use error::{NoSuchGame, ReadError, ReadErrorKind, shown};
pub use faults::InputFindings;
pub use lock::FileLock;
pub use notice::LossMonitor;
pub use notice::{FileFinding, Monitor, Notice, Notices, one_line};
pub use output::{Finished, Output, Protected};
pub use packing::{Packing, Stream};
pub use paths::files;
pub use shard::{BadShard, Shard};
pub use signature::{DATABASE_MAGIC, FileKind, is_database};
pub use source::open;
pub use spool::{Spool, SpoolError};
pub use stored::{GameStore, StoreHint, StoredBlock, StoredBlocks};

/// Inputs, and how to read them.
#[derive(Clone, Debug)]
pub struct Batch {
    /// Files and folders; `-` is standard input.
    pub paths: Vec<PathBuf>,
    /// What `-` stands for in place of standard input.
    pub text: Option<Arc<[u8]>>,
    /// Language and encoding.
    pub options: Options,
    /// How many threads work.
    pub threads: usize,
    /// How much of a file one thread takes at a time.
    pub chunk_bytes: usize,
    /// The share of the games that this run works on.
    pub shard: Option<Shard>,
    /// How much trouble is taken over the games' numbers.
    pub numbers: GameNumbers,
    /// What opens an input that is a database. Without it, such an input is refused.
    pub store: Option<&'static dyn GameStore>,
    /// Lets a database leave out the text of games that will not be selected.
    pub preselection: Option<StoreHint>,
}

/// Where a run needs to know which game of the input it is looking at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameNumbers {
    /// Nowhere, so a shard passes over the games of the others without counting them.
    Unneeded,
    /// In the results.
    InResults,
    /// During the work too. That costs a quick extra pass over each chunk.
    OnWorkers,
}

/// How many games come before a chunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GamesBefore {
    /// In its own file.
    pub in_file: u64,
    /// In all the files of the run.
    pub in_input: u64,
}

/// What a worker made of one chunk.
pub struct ChunkResult<'a, T> {
    /// The name of its file.
    pub file: &'a str,
    /// The games' text.
    pub chunk: &'a Chunk,
    /// How many games of the same file came in earlier chunks.
    pub games_before: u64,
    /// How many games of all files did.
    pub games_before_in_input: u64,
    /// What the work gave.
    pub output: T,
}

impl<T> ChunkResult<'_, T> {
    /// Checks the game at `range` of the chunk again, for a closer look.
    pub fn record(&self, index: u64, range: std::ops::Range<usize>, options: Options) -> Record {
        let (bytes, encoding) = (self.chunk.bytes(), self.chunk.encoding);
        let place = self.chunk.start.after(&bytes[..range.start], encoding);
        Record::check(
            self.games_before + index + 1,
            place,
            &bytes[range],
            self.chunk.options(options),
        )
    }
}

/// Where the games of a chunk are, without checking them.
pub fn skim(walk: &mut Walk<'_>) -> (Vec<std::ops::Range<usize>>, InputFindings) {
    let (mut games, mut faults) = (Vec::new(), InputFindings::default());
    while let Some(item) = walk.skim() {
        match item {
            Item::Game(game) => games.push(game.range()),
            Item::Finding(finding) => faults.add(walk.file, &finding),
        }
    }
    (games, faults)
}

impl Batch {
    /// Reads the PGN files among `paths` on every core.
    pub fn new(paths: Vec<PathBuf>, options: Options) -> Batch {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Batch {
            paths,
            text: None,
            options,
            threads,
            chunk_bytes: CHUNK_BYTES,
            shard: None,
            numbers: GameNumbers::InResults,
            store: None,
            preselection: None,
        }
    }
}
