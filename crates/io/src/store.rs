//! What the pipeline needs of a database.

use std::any::Any;
use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;

use plycheck_pgn::grammar::Encoding;
use plycheck_pgn::input::Chunk;

use crate::ReadError;

/// What the selector knows of the games that are wanted. The pipeline only carries it to the store.
pub type StoreHint = Arc<dyn Any + Send + Sync>;

/// A source of games other than PGN text.
pub trait GameStore: Debug + Sync {
    /// The blocks of the file at `path`, in order. `encoding` is the one that the user has named.
    fn open(
        &self,
        path: &Path,
        encoding: Option<Encoding>,
        threads: usize,
    ) -> Result<StoredBlocks, ReadError>;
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
