//! The query language, and the one way in which games are selected.
//!
//! A query's text is parsed into a tree (`syntax`) and given its meaning (`meaning`), which is a
//! condition on a game. A [`Filter`] builds the same value from flags. A [`Matcher`] puts games to
//! it in three-valued logic: a test that needs the moves is "not known" while only the tags are, so
//! a game whose tags settle the question is never replayed. Tests on positions are compiled into
//! closures that turn 64 positions at a time into a bit mask (`scan`).
//!
//! [`Selection::run`] is the pipeline with a query, a sample and a limit in front of it.

pub mod dedupe;
pub mod matching;
pub mod openings;

mod candidate;
mod checked;
mod condition;
mod error;
mod filter;
mod game_id;
mod logic;
mod matcher;
mod meaning;
mod outline;
mod pattern;
mod position_test;
mod preselection;
mod property;
mod scan;
mod selection;
mod selector;
mod sought;
mod syntax;
mod term;
#[cfg(test)]
mod tests;

pub use candidate::{Candidate, CodeSet, GameSummary};
pub use checked::CheckedGame;
pub use error::{QueryError, QueryErrorKind};
pub use filter::{ClockWanted, EcoPrefix, Filter, TagCondition};
pub use game_id::GameId;
pub use matcher::{Hit, Matcher, Screening};
pub use outline::Outline;
pub use pattern::Material;
pub use preselection::{Preselection, absent_tag};
pub use property::{Field, Property};
pub use selection::{Sample, Selection, SelectionCounts};
pub use selector::{ChunkSelector, SelectedItem};
pub use term::Value;

use error::nearest;

use plycheck_chess::Position;
use plycheck_chess::notation::Language;

use condition::GameTest;
use logic::Logic;
use position_test::SpellSeries;

/// The longest query, in bytes.
pub const LONGEST_QUERY: usize = 1 << 16;
/// How deep brackets, calls and `not` may nest.
pub const DEEPEST_NESTING: usize = 32;
/// How deep `either` may nest. Each level doubles the tests inside it.
pub const DEEPEST_EITHER: usize = 3;

/// A condition on games. The default is met by every game.
#[derive(Clone, Debug, Default)]
pub struct Query(Logic<GameTest>);

impl Query {
    /// Reads a query whose moves are written in `language`.
    ///
    /// # Errors
    /// At the first mistake, with its place.
    pub fn parse(text: &str, language: Language) -> Result<Query, QueryError> {
        let condition = syntax::parse(text).and_then(|tree| meaning::of(&tree, language));
        condition.map(Query).map_err(|(span, mistake)| QueryError::new(text, span, mistake))
    }

    /// The games whose main line has `position`, by any order of moves.
    pub fn reaching(position: &Position) -> Query {
        Query(Logic::Test(GameTest::Reaches(SpellSeries::single(pattern::same_as(position)))))
    }

    /// The games that meet both.
    pub fn and(self, other: Query) -> Query {
        Query(Logic::all([self.0, other.0]))
    }

    /// Whether it asks nothing of a game.
    pub fn is_empty(&self) -> bool {
        self.0.tests().is_empty()
    }

    /// The state with which one thread puts games to this query.
    pub fn matcher(&self) -> Matcher<'_> {
        Matcher::new(&self.0)
    }

    /// Whether it asks for a game's number.
    pub fn needs_numbers(&self) -> bool {
        self.properties().contains(&&Property::Field(Field::Game))
    }

    /// The number after which no game can match, if there is one.
    pub fn last_game(&self) -> Option<u64> {
        condition::last_game(&self.0)
    }

    /// The tags that it names, each once.
    pub(crate) fn tags(&self) -> Vec<&str> {
        let mut names: Vec<&str> =
            self.properties().into_iter().filter_map(Property::tag_name).collect();
        names.sort_by_key(|name| name.to_ascii_lowercase());
        names.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        names
    }

    fn properties(&self) -> Vec<&Property> {
        self.0.tests().into_iter().flat_map(GameTest::properties).collect()
    }
}
