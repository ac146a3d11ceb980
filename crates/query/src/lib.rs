//! The query language, and the one way in which games are selected.
//!
//! A query's text is parsed into a tree (`syntax`) and given its meaning (`meaning`), which is a
//! condition on a game. [`Selection::parse`] builds the same value from [`CRITERIA`]. A [`Matcher`] puts games to
//! it in three-valued logic: a test that needs the moves is "not known" while only the tags are, so
//! a game whose tags settle the question is never replayed. Tests on positions are compiled into
//! closures that turn 64 positions at a time into a bit mask (`scan`).
//!
//! [`Selection::run`] is the pipeline with a query and a limit in front of it.

pub mod dedupe;
pub mod matching;
pub mod openings;

mod candidate;
mod checked;
mod condition;
mod criteria;
mod error;
mod game_id;
mod line_bounds;
mod logic;
mod matcher;
mod meaning;
mod move_condition;
mod move_test;
mod pattern;
mod position_test;
mod preselection;
mod property;
mod query;
mod run;
mod sample;
mod scan;
mod selection;
mod selector;
mod shortcuts;
mod shorthand;
mod syntax;
mod tablebases;
mod tag_condition;
mod term;
#[cfg(test)]
mod tests;
mod text_pattern;
mod variants;

pub use candidate::{Candidate, CodeSet, GameSummary};
pub use checked::CheckedGame;
pub use criteria::{CRITERIA, Criterion, SYZYGY, SelectionError, SelectionErrorKind};
pub use error::{QueryError, QueryErrorKind};
pub use game_id::GameId;
pub use line_bounds::LineBounds;
pub use matcher::{EarlyVerdict, Hit, Matcher};
pub use move_condition::MoveCondition;
pub use move_test::MoveField;
pub use preselection::{Preselection, absent_tag};
pub use property::{Field, Property, RATING_TAGS};
pub use query::Query;
pub use run::SelectionCounts;
pub use sample::{Sample, Share};
pub use selection::Selection;
pub use selector::{ChunkSelector, SelectedItem};
pub use shortcuts::{NumberBounds, Shortcuts};
pub use tablebases::{NoTablebasesError, report_table_errors};
pub use term::Value;
