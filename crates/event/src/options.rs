//! What the arbiter may say about an event, and why one is refused.

use plycheck_chess::notation::{count, list};

use crate::report::TournamentReport;
use crate::system::PairingSystem;
use crate::tiebreak::{TieBreak, TieBreakError};

/// So many games are held in memory. The largest events have a fifth of them.
pub(crate) const MOST_GAMES: usize = 50_000;

/// A week's magazine has about so many events.
const MOST_NAMED: usize = 40;

/// What is known of an event beyond its games.
#[derive(Clone, Debug, Default)]
pub struct EventOptions {
    /// Its results count, and the games are held against it.
    pub report: Option<TournamentReport>,
    /// Overrules the report and the guess.
    pub system: Option<PairingSystem>,
    /// Overrule the report's and the recommended ones.
    pub tie_breaks: Option<Vec<TieBreak>>,
    /// Later rounds are left out.
    pub last_round: Option<u32>,
    /// Everybody's K, in place of the one that rating and age suggest.
    pub k_factor: Option<u8>,
    /// Whether the games are one event, whatever their tags say.
    pub is_one_event: bool,
}

impl EventOptions {
    pub(crate) fn includes(&self, round: Option<u32>) -> bool {
        self.last_round.is_none() || round <= self.last_round
    }
}

/// Why the input makes no event.
#[derive(Debug, thiserror::Error)]
pub enum EventError {
    /// It has more games than any tournament.
    #[error("an event has at most {}", count(MOST_GAMES, "game"))]
    TooManyGames,
    /// Its games are of several, each here with its name and its number of games.
    #[error("the games are of {}: {}", count(.0.len(), "event"), events(.0))]
    SeveralEvents(Vec<(String, usize)>),
    /// The report names a tie-break that is not known.
    #[error("{file}:{line}: {cause}")]
    ReportTieBreak {
        /// The report's file.
        file: String,
        /// The line in it.
        line: u64,
        /// What is not known.
        cause: TieBreakError,
    },
    /// This tie-break needs teams.
    #[error("{0} is a tie-break for teams, and this is no team event")]
    NoTeams(String),
}

fn events(events: &[(String, usize)]) -> String {
    let named = events.iter().map(|(name, games)| format!("`{name}` ({})", count(*games, "game")));
    let more = (events.len() > MOST_NAMED).then(|| format!("{} more", events.len() - MOST_NAMED));
    list(named.take(MOST_NAMED).chain(more), "and")
}
