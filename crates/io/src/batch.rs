//! The inputs of a run, and what a worker makes of one chunk of them.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use plycheck_pgn::check::Options;
use plycheck_pgn::input::{CHUNK_BYTES, Chunk, Item, Walk};
use plycheck_pgn::internal::RecordExt;
use plycheck_pgn::reader::Record;

use crate::{GameStore, GivenInput, InputFindings, Shard, StoreHint};

/// Inputs, and how to read them.
#[derive(Clone, Debug)]
pub struct Batch {
    /// Files and folders; `-` is standard input.
    pub paths: Vec<PathBuf>,
    /// What `-` stands for in place of standard input, unless there are none.
    pub given: Vec<Arc<dyn GivenInput>>,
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
    /// Is set once a run of this batch, or of a clone, has lost some of its input.
    pub loss: LossFlag,
}

/// Whether some input was missing, unreadable, cut off or changed. Clones share the answer.
#[derive(Clone, Debug, Default)]
pub struct LossFlag(Arc<AtomicBool>);

impl LossFlag {
    /// Whether input was lost.
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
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
            given: Vec::new(),
            options,
            threads,
            chunk_bytes: CHUNK_BYTES,
            shard: None,
            numbers: GameNumbers::InResults,
            store: None,
            preselection: None,
            loss: LossFlag::default(),
        }
    }
}
