//! Results and forfeits.

use plycheck_chess::Outcome;
use plycheck_pgn::game::Game;
use plycheck_pgn::grammar::{Forfeit, outcome_value};

/// A result as an arbiter enters it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// That of a game that was played, or `*`.
    Played(Outcome),
    /// That of a game that was not.
    Forfeit(Forfeit),
}

impl Score {
    /// A forfeit is no result in PGN, so this tag keeps it.
    const FORFEIT_TAG: &str = "OriginalResult";

    /// Reads `1-0`, `1/2`, `+/-` and their kin.
    pub fn parse(text: &str) -> Option<Score> {
        match text.to_ascii_lowercase().as_str() {
            "1/2" | "½" | "=" | "draw" | "0.5" => Some(Score::Played(Outcome::Draw)),
            _ => Forfeit::parse(text.as_bytes())
                .map(Score::Forfeit)
                .or_else(|| outcome_value(text.as_bytes()).map(Score::Played)),
        }
    }

    pub(crate) fn record(self, game: &mut Game) {
        if game.forfeit().is_some() {
            game.retain_tags(|name| name != Score::FORFEIT_TAG);
        }
        game.set_result(self.outcome());
        if let Score::Forfeit(forfeit) = self {
            game.set_tag(Score::FORFEIT_TAG, forfeit.as_str());
        }
    }

    /// The nearest result that PGN has.
    pub fn outcome(self) -> Outcome {
        match self {
            Score::Played(outcome) => outcome,
            Score::Forfeit(forfeit) => forfeit.outcome(),
        }
    }
}
