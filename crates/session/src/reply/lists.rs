//! Replies about many games.

use plycheck_chess::Outcome;
use plycheck_database::explorer::{Exploration, ListedGame};
use plycheck_query::openings::Opening;
use plycheck_study::novelty::Novelty;
use plycheck_study::opening_tree::OpeningTree;
use plycheck_study::prepare::Preparation;

/// A page of a list of games.
#[derive(Clone, Debug, Default)]
pub struct GamePage {
    /// The games on this page.
    pub rows: Vec<GameRow>,
    /// How many came on earlier pages.
    pub skipped: usize,
    /// How many the whole list has.
    pub total: usize,
    /// Whether the list answers a query.
    pub is_found: bool,
}

/// A game in a list. A tag that the game lacks is empty.
#[derive(Clone, Debug)]
pub struct GameRow {
    /// Its place in the collection, from 1, by which it is opened.
    pub number: usize,
    /// The Round tag.
    pub round: String,
    /// White's name and Black's.
    pub players: [String; 2],
    /// The result.
    pub result: Outcome,
    /// The Date tag.
    pub date: String,
    /// The Event tag.
    pub event: String,
    /// The move at which it met the query, if that was about positions.
    pub at: Option<String>,
}

/// Where the game on the board stands in the open collection.
#[derive(Clone, Copy, Debug)]
pub struct CollectionPlace {
    /// Its number, from 1, if it is one of the collection's games.
    pub number: Option<usize>,
    /// How many games the collection has.
    pub total: usize,
    /// Whether there is a [previous](crate::GameChoice::Previous) game.
    pub has_previous: bool,
    /// Whether there is a [next](crate::GameChoice::Next) one.
    pub has_next: bool,
}

/// What the explorer found.
pub enum ExplorerReply {
    /// All that is known of the position, which was asked for.
    Position(Exploration),
    /// The same, unasked, since the explorer follows the game.
    Following(Exploration),
    /// The main lines from the position.
    Tree(OpeningTree),
    /// Named lines. The first is on the board.
    Openings(Vec<Opening>),
    /// The report on a player.
    Player(Preparation),
    /// Where the game leaves the database.
    Novelty(Novelty),
    /// A page of the games that reach the position. They are opened by their place in the list.
    Games {
        /// The games on this page.
        rows: Vec<ListedGame>,
        /// How many came on earlier pages.
        skipped: usize,
        /// How many the whole list has.
        total: usize,
    },
}
