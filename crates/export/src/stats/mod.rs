//! `stats`: counts of the selected games, as a whole or in groups.
//!
//! Each worker counts its own chunk, and the counts are merged. They are all whole numbers, so the
//! result does not depend on how the games were dealt out.

mod count;
mod json;
mod overview;
mod totals;

pub use count::{Breakdown, GroupKey, Grouping, Statistics};
pub use json::StatisticsJson;
pub use overview::{Overview, PlayerScore};
pub use totals::Totals;
