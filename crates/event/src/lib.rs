//! A tournament as a whole: its players and standings, and what is wrong across its games.
//!
//! Workers check each game and boil it down to an [`EventGame`]. Then the names are sorted into
//! players (`roster`), copies of a game are set aside (`pairings`), the points are added up
//! (`standings`), and the rounds are held against each other for what is missing (`coverage`).

pub mod watch;

mod checks;
mod coverage;
mod game;
mod pairings;
mod read;
mod roster;
mod standings;

#[cfg(test)]
mod tests;

use checks::check_game;
pub(crate) use checks::excuse_forfeit;
pub(crate) use game::known_tag;
pub use game::{EventGame, EventSeat, GameScore};
pub use plycheck_query::matching::RoundLabel;
pub use read::TooManyGames;
pub use roster::Entrant;
pub(crate) use roster::name_key;
pub use standings::{Encounter, Points, StandingsLine};

use plycheck_pgn::finding::{Code, Finding};

/// How the players were paired, as far as the games show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairingSystem {
    /// Each player met only some of the others.
    Swiss,
    /// Each player met all the others, or nearly.
    AllPlayAll,
}

impl PairingSystem {
    /// The stable name: `swiss` or `all-play-all`.
    pub fn name(self) -> &'static str {
        match self {
            PairingSystem::Swiss => "swiss",
            PairingSystem::AllPlayAll => "all-play-all",
        }
    }
}

/// Something that is wrong with an event, one of its games or one of its files.
#[derive(Clone, Debug)]
pub struct EventFinding {
    /// Its code, severity and message; where there is a `file`, also its place.
    pub finding: Finding,
    /// The file, if it has one place.
    pub file: Option<String>,
    /// The games that it is about, as indices into [`Tournament::games`].
    pub games: Vec<usize>,
    /// The player that it is about, as an index into [`Tournament::players`].
    pub player: Option<usize>,
}

impl EventFinding {
    fn across(code: Code, games: Vec<usize>, message: String) -> EventFinding {
        let finding = Finding::new(code, Default::default(), message);
        EventFinding { finding, file: None, games, player: None }
    }
}

/// A set of games, taken as one tournament.
#[derive(Clone, Debug)]
pub struct Tournament {
    /// In the order of the input.
    pub games: Vec<EventGame>,
    /// In the order in which they first appear.
    pub players: Vec<Entrant>,
    /// Best first.
    pub standings: Vec<StandingsLine>,
    /// Which crosstable suits it.
    pub system: PairingSystem,
    /// Those on files and single games in the order of the input, then those across games.
    pub findings: Vec<EventFinding>,
    /// Whether games seem to be missing or have no result, so that the standings are not final.
    pub is_partial: bool,
}

impl Tournament {
    /// Works out the event. `findings` are those that the games and their files have on their own.
    fn new(mut games: Vec<EventGame>, mut findings: Vec<EventFinding>) -> Tournament {
        let players = roster::identify(&mut games, &mut findings);
        pairings::check(&mut games, &players, &mut findings);
        let system = coverage::system(&games, players.len());
        let missing = coverage::missing_games(&games, &players, system);
        let is_unfinished = |game: &EventGame| game.counts && game.score == GameScore::Open;
        let is_partial = !missing.is_empty() || games.iter().any(is_unfinished);
        findings.extend(missing);
        let standings = standings::standings(&games, &players, system);
        Tournament { games, players, standings, system, findings, is_partial }
    }

    /// The Event tag that most of the games have.
    pub fn name(&self) -> Option<&str> {
        let names = self.games.iter().filter_map(|game| game.event.as_deref());
        let (name, games) = roster::by_frequency(names).into_iter().next()?;
        (2 * games > self.games.len()).then_some(name)
    }

    /// The games that count, by round and board. Those without a round come last.
    pub fn rounds(&self) -> Vec<(Option<u32>, Vec<usize>)> {
        let mut order: Vec<usize> =
            (0..self.games.len()).filter(|&at| self.games[at].counts).collect();
        order.sort_by_key(|&at| self.games[at].round.order());
        let number = |&at: &usize| self.games[at].round.number;
        let rounds = order.chunk_by(|a, b| number(a) == number(b));
        rounds.map(|games| (number(&games[0]), games.to_vec())).collect()
    }
}
