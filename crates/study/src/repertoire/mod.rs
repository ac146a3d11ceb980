//! A repertoire: the lines of PGN files, merged by position, and what can be said about them.

mod deviations;
mod gaps;
mod graph;
mod lines;
mod merge;
mod read;
mod soundness;

pub use deviations::{Departure, Deviation, LeftBy};
pub use gaps::{Coverage, MOST_LOOKUPS, RepertoireGap};
pub use graph::PositionId;
pub use lines::{Conflict, GameOrigin, Repertoire};
#[cfg(test)]
pub(crate) use read::RepertoireReader;
pub use read::{Repertoires, SIDE_TAG};
pub use soundness::UnsoundMove;
