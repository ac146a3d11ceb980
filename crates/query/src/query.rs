//! A condition on games, however it was asked for.

use plycheck_chess::notation::Language;
use plycheck_chess::{Color, Position, Variant};

use crate::condition::{self, GameTest, plays};
use crate::error::QueryError;
use crate::logic::Logic;
use crate::matcher::Matcher;
use crate::matching::{Player, Range, fold};
use crate::pattern::Notation;
use crate::property::{Field, Property};
use crate::{meaning, pattern, shorthand, syntax, variants};

/// A condition on games. The default is met by every game.
#[derive(Clone, Debug, Default)]
pub struct Query(pub(crate) Logic<GameTest>);

impl Query {
    /// Reads a query whose moves are written in `language`.
    ///
    /// # Errors
    /// At the first mistake, with its place.
    pub fn parse(text: &str, language: Language) -> Result<Query, QueryError> {
        Query::read(text, Notation { language, variant: Variant::Standard })
    }

    pub(crate) fn read(text: &str, notation: Notation) -> Result<Query, QueryError> {
        let condition = syntax::parse(text).and_then(|tree| meaning::condition(&tree, notation));
        condition.map(Query).map_err(|(span, mistake)| QueryError::new(text, span, mistake))
    }

    /// The games whose main line has `position`, by any order of moves.
    pub fn reaching(position: &Position) -> Query {
        Query(shorthand::reaches(pattern::same_as(position)))
    }

    /// The games with these numbers; with none, every game.
    pub fn numbered(numbers: impl IntoIterator<Item = Range<u64>>) -> Query {
        let among = |range| shorthand::between(&Property::Field(Field::Game), &range);
        let ranges: Vec<_> = numbers.into_iter().map(among).collect();
        if ranges.is_empty() { Query::default() } else { Query(Logic::any(ranges)) }
    }

    /// The games whose players, result, date, event, round and site hold every word of `text`,
    /// whatever its case and accents. `5.12` is a round and a board.
    pub fn of_words(text: &str) -> Query {
        // Four digits are a year.
        let numbers = text.trim().split_once('.').filter(|(round, _)| round.len() < 4);
        match numbers.and_then(|(round, board)| round.parse().ok().zip(board.parse().ok())) {
            Some((round, board)) => Query(Logic::Test(GameTest::AtBoard { round, board })),
            None if text.is_empty() => Query::default(),
            None => Query(Logic::Test(GameTest::Words(fold(text)))),
        }
    }

    /// The variant that it names, if it names just one; else standard chess.
    pub fn variant(&self) -> Variant {
        variants::sole(condition::named_variants(&self.0))
    }

    /// The player whom every match has, if there is one, and their colour if that is fixed too.
    pub fn player(&self) -> Option<(&Player, Option<Color>)> {
        let mut players = self.0.conjuncts().iter().filter_map(condition::player_of);
        let (first, side) = players.next()?;
        Some((first, side.or_else(|| players.find(|other| other.0 == first)?.1)))
    }

    /// The same conditions on the games of `player`, in place of [`Query::player`].
    pub fn for_player(&self, player: &Player, side: Option<Color>) -> Query {
        let former = self.player().map(|(former, _)| former);
        let others = self.0.conjuncts().iter().filter(|part| {
            condition::player_of(part).is_none_or(|(named, _)| Some(named) != former)
        });
        Query(Logic::all([plays(player, side)].into_iter().chain(others.cloned())))
    }

    /// The games that meet both.
    pub fn and(self, other: Query) -> Query {
        Query(Logic::all([self.0, other.0]))
    }

    /// Whether it asks nothing of a game.
    pub fn is_empty(&self) -> bool {
        self.0.conjuncts().is_empty()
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
