//! The database: one file that holds games, gives them back, and finds them by position.
//!
//! Games lie in blocks of a few hundred, and a block keeps their facts, moves, tags and remaining
//! text apart, so a question reads only what it is about. A run of blocks is a segment, which has an
//! index of its positions and players. [`Indexing`] adds segments at the end of the file and changes no
//! record that is there, so a reader always has a whole database and waits for nobody.

pub mod explorer;

#[cfg(test)]
mod addition_tests;
mod block;
mod bytes;
mod compaction;
mod container;
mod contents;
mod copies;
mod database;
mod duplicates;
mod error;
mod facts;
mod format1;
mod gaps;
mod index;
mod input;
mod keys;
mod line;
mod numbered;
mod open;
mod players;
mod positions;
mod preselection;
mod reaching;
mod record;
mod rows;
mod search;
mod skeleton;
mod summary;
mod tags;
#[cfg(test)]
mod tests;
mod threads;
mod writer;

pub use error::{DatabaseError, DatabaseErrorKind, DatabasePart, FORMAT, IndexError};
pub use index::{IndexReport, Indexing};
pub use input::batch;
pub use numbered::NumberedGames;
pub use preselection::tally;
pub use summary::GameTally;
