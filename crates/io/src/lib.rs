//! Reading and writing many games: paths, packing, the one pipeline, and a run's output files.
//!
//! A [`Batch`] names the inputs, and [`Batch::run`] is the pipeline: ordered, bounded and parallel.
//! Each worker takes its turn at the input, cuts one chunk off it, and works on that chunk while it
//! is still in the core's cache. Meanwhile other threads unpack the next frames of a zstd file and
//! the next packed files. The calling thread receives the results in input order, and a [`Monitor`]
//! hears of all else. A database joins in as a [`GameStore`].
//!
//! An [`OutputSet`] owns the files that the run writes, and commits them together.

mod addition;
mod ahead;
mod archive;
mod batch;
mod epd;
mod error;
mod feed;
mod file_chunk;
mod findings;
mod frames;
mod given;
mod lock;
mod notice;
mod output;
mod output_set;
mod pace;
mod packing;
mod paths;
mod pipeline;
mod shard;
mod signature;
mod slice;
mod source;
mod spool;
mod store;
mod store_feed;

pub use addition::Addition;
pub use batch::{Batch, ChunkResult, GameNumbers, GamesBefore, LossFlag, skim};
pub use error::{NoSuchGameError, ReadError, ReadErrorKind, shown};
pub use findings::InputFindings;
pub use given::GivenInput;
pub use lock::FileLock;
pub use notice::{FileFinding, Monitor, Notice, Notices, one_line};
pub use output::{Output, abandon_outputs};
pub use output_set::{OutputSet, Protected, replace_file};
pub use packing::{Packing, Stream};
pub use paths::{FileVersion, files};
pub use shard::{Shard, ShardError};
pub use signature::{DATABASE_MAGIC, FileKind, is_database};
pub use source::{is_epd, open};
pub use spool::{Spool, SpoolError};
pub use store::{GameStore, StoreHint, StoredBlock, StoredBlocks};
