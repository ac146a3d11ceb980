//! An event, worked out from its games.

use super::{
    Entrant, EventFinding, EventGame, GameScore, PairingSystem, StandingsLine, coverage, pairings,
    roster, standings,
};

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
    pub(crate) fn new(mut games: Vec<EventGame>, mut findings: Vec<EventFinding>) -> Tournament {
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
