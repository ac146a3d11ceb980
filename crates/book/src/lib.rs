//! Polyglot opening books, for standard chess and Chess960.
//!
//! A book is a list of 16-byte entries, sorted by [`polyglot_key`]: a key, a move, a weight and four
//! unused bytes, all big-endian. A [`Book`] seeks in such a file. A [`BookBuilder`] adds up any
//! number of [`WeightedMove`]s in bounded memory, and writes one.

mod builder;
mod entry;
mod key;
mod numbers;
mod reader;
#[cfg(test)]
mod tests;

pub use builder::BookBuilder;
pub use entry::WeightedMove;
pub use key::polyglot_key;
pub use reader::{Book, BookError, BookErrorKind, BookMove, BookMoves};
