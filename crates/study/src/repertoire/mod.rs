//! A repertoire: the lines of PGN files, merged by position, and what can be said about them.

mod book;
mod deviations;
mod editing;
mod gaps;
mod graph;
mod lines;
mod merge;
mod read;
mod soundness;

pub use crate::games::SIDE_TAG;
pub use book::write_book;
pub use deviations::{Departure, Departures, Deviation, LeftBy};
pub use editing::remove_move;
pub use gaps::{Coverage, MOST_LOOKUPS, RepertoireGap};
pub use graph::PositionId;
pub use lines::{Conflict, GameOrigin, Repertoire};
#[cfg(test)]
pub(crate) use read::RepertoireReader;
pub use read::Repertoires;
pub use soundness::UnsoundMove;
