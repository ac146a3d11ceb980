//! `fix`: copies a collection, fixing what can be fixed for certain.
//!
//! The workers fix the games of each chunk. The calling thread asks about those that are left,
//! tells a [`FixListener`] of the changes, and writes the chunk with the fixed games in their
//! places.

mod change;
mod game;
mod notation;
mod options;
mod results;
mod run;
mod sink;

pub use change::{Change, FixStatus, GameFix};
pub use options::Fix;
pub use run::{FixError, FixListener, FixSummary, GameInFile};
