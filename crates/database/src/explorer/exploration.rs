//! What the explorer answers.

use plycheck_chess::{Move, Outcome, Position};
use plycheck_pgn::grammar::is_known;

use crate::reaching::GameHeading;
use crate::summary::GameTally;
use plycheck_query::openings::Opening;

/// All that is known of one position.
#[derive(Clone, Debug)]
pub struct Exploration {
    /// The position.
    pub position: Position,
    /// Its name, or the last one on the way to it.
    pub opening: Option<Opening>,
    /// What the figures rest on.
    pub counted: Counted,
    /// The games that reach it.
    pub total: GameTally,
    /// The moves played in it, commonest first.
    pub moves: Vec<Continuation>,
    /// The games with the highest ratings.
    pub top: Vec<ListedGame>,
    /// The commonest ways to it from the usual start.
    pub orders: Vec<MoveOrder>,
}

/// What an [`Exploration`] rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counted {
    /// No games: the moves are those of the named lines.
    Names,
    /// Every valid game.
    AllGames,
    /// The games that pass a filter.
    FilteredGames,
}

/// A move that has been played in a position.
#[derive(Clone, Copy, Debug)]
pub struct Continuation {
    /// The move.
    pub mv: Move,
    /// The name of the position after it; without games, the nearest name that it leads to.
    pub opening: Option<Opening>,
    /// The games in which it was played.
    pub tally: GameTally,
}

/// One way from the usual start to another.
#[derive(Clone, Debug)]
pub struct MoveOrder {
    /// How many games went this way.
    pub games: u64,
    /// The moves.
    pub moves: Vec<Move>,
}

/// A game that reaches a position, as a list shows it.
#[derive(Clone, Debug)]
pub struct ListedGame {
    /// Which game of the database it is, from 1.
    pub number: u64,
    /// The position.
    pub position: Position,
    /// After how many half-moves it first stands in the game.
    pub ply: u32,
    /// The move played then, unless the game ends there.
    pub next: Option<Move>,
    /// White's name and Black's.
    pub players: [String; 2],
    /// White's rating and Black's.
    pub ratings: [Option<u16>; 2],
    /// The result.
    pub result: Outcome,
    /// The year, if all its digits are known.
    pub year: Option<u16>,
    /// The date as it is written.
    pub date: Option<String>,
    /// The event.
    pub event: Option<String>,
}

impl ListedGame {
    pub(super) fn of(heading: &GameHeading, position: &Position) -> ListedGame {
        let known = |name| {
            let value = heading.tag(name)?;
            is_known(value).then(|| value.into())
        };
        ListedGame {
            number: heading.game + 1,
            position: *position,
            ply: heading.first_visit.ply,
            next: heading.first_visit.next,
            players: ["White", "Black"].map(|name| heading.tag(name).unwrap_or("?").into()),
            ratings: heading.facts.ratings,
            result: heading.facts.result,
            year: heading.facts.year,
            date: known("Date").or_else(|| known("UTCDate")),
            event: known("Event"),
        }
    }
}

/// How a list of games is sorted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GameOrder {
    /// The highest sum of both ratings first.
    #[default]
    Rating,
    /// The newest first.
    Date,
}
