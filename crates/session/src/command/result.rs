//! Results and forfeits.

use plycheck_chess::Outcome;
use plycheck_pgn::game::Game;
use plycheck_pgn::grammar::{Forfeit, outcome_value};

/// A result as an arbiter enters it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnteredResult {
    /// That of a game that was played, or `*`.
    Played(Outcome),
    /// That of a game that was not.
    Forfeit(Forfeit),
}

impl EnteredResult {
    /// A forfeit is no result in PGN, so this tag keeps it.
    const FORFEIT_TAG: &str = "OriginalResult";

    /// Reads `1-0`, `1/2`, `+/-` and their kin.
    pub fn parse(text: &str) -> Option<EnteredResult> {
        match text.to_ascii_lowercase().as_str() {
            "1/2" | "½" | "=" | "draw" | "0.5" => Some(EnteredResult::Played(Outcome::Draw)),
            _ => Forfeit::parse(text.as_bytes())
                .map(EnteredResult::Forfeit)
                .or_else(|| outcome_value(text.as_bytes()).map(EnteredResult::Played)),
        }
    }

    pub(crate) fn record(self, game: &mut Game) {
        if game.forfeit().is_some() {
            game.retain_tags(|name| name != EnteredResult::FORFEIT_TAG);
        }
        game.set_result(self.outcome());
        if let EnteredResult::Forfeit(forfeit) = self {
            game.set_tag(EnteredResult::FORFEIT_TAG, forfeit.as_str());
        }
    }

    /// The nearest result that PGN has.
    pub fn outcome(self) -> Outcome {
        match self {
            EnteredResult::Played(outcome) => outcome,
            EnteredResult::Forfeit(forfeit) => forfeit.outcome(),
        }
    }
}
