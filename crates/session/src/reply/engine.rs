//! Replies from engines.

use plycheck_pgn::game::Game;
use plycheck_study::engine::OfferedOption;
use plycheck_study::review::GameReview;

/// An engine, and how it is set.
#[derive(Clone, Debug)]
pub struct EngineOverview {
    /// Its name.
    pub engine: String,
    /// Each of its options, with the value that the user has given it.
    pub options: Vec<(OfferedOption, Option<String>)>,
}

/// The game on the board, which has just been annotated.
#[derive(Clone, Debug)]
pub struct ReviewedGame {
    /// The engine and its limit.
    pub engine: String,
    /// The game with the verdicts.
    pub game: Game,
    /// The verdicts.
    pub review: GameReview,
}
