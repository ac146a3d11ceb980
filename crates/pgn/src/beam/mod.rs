//! The one search of repairs and scoresheets: a beam over legal games.
//!
//! It takes the written [`Entry`]s in turn, and keeps the likeliest games that could have been written
//! so far (`search`). Those that reach the same position are merged. To see early which of them will
//! fail, each is held against the next entries on a rough board (`lookahead`). What comes out is a
//! [`Lattice`] of all the games that were kept, with the likeliest and the share of each move.

mod entry;
mod frontier;
mod lattice;
mod lookahead;
mod search;

pub use entry::{Answer, Entry};
pub(crate) use entry::{Surplus, mark_doubled};
pub use lattice::Step;
pub(crate) use lattice::{Lattice, Path};
pub use search::BeamSettings;
pub(crate) use search::Search;
