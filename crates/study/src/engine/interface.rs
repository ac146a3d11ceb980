//! What every engine is asked, and what it answers.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use plycheck_chess::{Color, Move, Position};
use plycheck_pgn::comment::Evaluation;
use plycheck_pgn::replay::Line;

use super::{EngineError, OfferedOption};

/// When a search ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// After so many half-moves of depth.
    Depth(u8),
    /// After so many positions.
    Nodes(u64),
    /// After so long.
    Time(Duration),
}

/// Text that is no time for an engine.
#[derive(Debug, thiserror::Error)]
#[error("give seconds, as in 0.5 or 2s, or milliseconds, as in 200ms")]
pub struct ParseSecondsError;

/// A time from a millisecond to a day, as in `0.5`, `2s` or `200ms`.
pub fn parse_seconds(text: &str) -> Result<Duration, ParseSecondsError> {
    let (number, unit) =
        text.strip_suffix("ms").map_or((text.trim_end_matches('s'), 1.0), |number| (number, 0.001));
    let seconds = number.parse::<f64>().ok().map(|number| number * unit);
    let seconds = seconds.filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or(ParseSecondsError)
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Limit::Depth(depth) => write!(f, "depth {depth}"),
            Limit::Nodes(nodes) => write!(f, "{nodes} nodes a move"),
            Limit::Time(time) => write!(f, "{time:?} a move"),
        }
    }
}

/// One of an engine's best lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    /// From White's side.
    pub score: Evaluation,
    /// The winner, where the score comes from an endgame tablebase.
    pub tablebase_winner: Option<Color>,
    /// In half-moves.
    pub depth: u32,
    /// At least one, and all legal.
    pub moves: Vec<Move>,
}

impl Variation {
    /// The score as people read it: `+0.30`, `#3`, or a tablebase's winner.
    pub fn verdict(&self) -> String {
        match self.tablebase_winner {
            Some(winner) => format!("{winner} wins (tablebase)"),
            None => format!("{:+}", self.score),
        }
    }
}

/// What an engine makes of one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineLines {
    /// The engine's name.
    pub engine: String,
    /// The position.
    pub position: Position,
    /// Best first, and at least one.
    pub lines: Vec<Variation>,
}

/// A running engine.
pub trait Engine: Send {
    /// Safe to print.
    fn name(&self) -> &str;

    /// A depth that takes a fraction of a second.
    fn usual_depth(&self) -> u8;

    /// What can be set.
    fn options(&self) -> &[OfferedOption];

    /// Forgets all earlier searches, so that the next ones do not depend on them.
    fn new_game(&mut self) -> Result<(), EngineError>;

    /// The best lines at the end of `game`, which must have a legal move: at least one, best first.
    /// Setting `stop` ends the search with what it has.
    fn analyse(
        &mut self,
        game: &Line,
        limit: Limit,
        lines: usize,
        stop: &AtomicBool,
    ) -> Result<Vec<Variation>, EngineError>;
}
