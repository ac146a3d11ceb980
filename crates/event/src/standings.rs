//! Points and tie-breaks.

use std::cmp::Reverse;

use plycheck_chess::Color;

use super::{Entrant, EventGame, PairingSystem, Points};

/// One game, as one of its players sees it.
#[derive(Clone, Copy, Debug)]
pub struct Encounter {
    /// An index into [`Tournament::games`](super::Tournament::games).
    pub game: usize,
    /// The player's colour.
    pub side: Color,
    /// An index into [`Tournament::players`](super::Tournament::players); `None` for a bye.
    pub opponent: Option<usize>,
    /// `None` while it has no result.
    pub points: Option<Points>,
}

/// One player's line in the standings.
#[derive(Clone, Debug)]
pub struct StandingsLine {
    /// An index into [`Tournament::players`](super::Tournament::players).
    pub player: usize,
    /// From 1. Players whom no tie-break parts share one.
    pub rank: usize,
    /// The score.
    pub points: Points,
    /// The sum of the opponents' scores.
    pub buchholz: Points,
    /// The sum of the opponents' scores, each times the points taken from that opponent.
    pub sonneborn_berger: Points,
    /// The games that count, by round.
    pub encounters: Vec<Encounter>,
}

impl StandingsLine {
    /// How many games have a result, forfeits and byes included.
    pub fn games(&self) -> usize {
        self.encounters.iter().filter(|encounter| encounter.points.is_some()).count()
    }

    /// How many games gave the player exactly `points`.
    pub fn games_worth(&self, points: Points) -> usize {
        self.encounters.iter().filter(|encounter| encounter.points == Some(points)).count()
    }

    /// Buchholz says nothing where all have met all.
    fn merit(&self, system: PairingSystem) -> impl Ord + use<> {
        let buchholz = (system == PairingSystem::Swiss).then_some(self.buchholz);
        Reverse((self.points, buchholz, self.sonneborn_berger, self.games_worth(Points::WIN)))
    }
}

pub(crate) fn standings(
    games: &[EventGame],
    players: &[Entrant],
    system: PairingSystem,
) -> Vec<StandingsLine> {
    let all = encounters(games, players.len());
    let score = |met: &Vec<Encounter>| met.iter().filter_map(|encounter| encounter.points).sum();
    let scores: Vec<Points> = all.iter().map(score).collect();
    let standing = |(player, encounters): (usize, Vec<Encounter>)| {
        let scored =
            || encounters.iter().filter_map(|met| Some((scores[met.opponent?], met.points?)));
        StandingsLine {
            player,
            rank: 0,
            points: scores[player],
            buchholz: scored().map(|(theirs, _)| theirs).sum(),
            sonneborn_berger: scored().map(|(theirs, taken)| theirs.times(taken)).sum(),
            encounters,
        }
    };
    let mut standings: Vec<StandingsLine> = all.into_iter().enumerate().map(standing).collect();
    standings.sort_by_cached_key(|line| (line.merit(system), &players[line.player].name));
    for at in 0..standings.len() {
        let is_tied = at > 0 && standings[at].merit(system) == standings[at - 1].merit(system);
        standings[at].rank = if is_tied { standings[at - 1].rank } else { at + 1 };
    }
    standings
}

/// For each player. A game against oneself gives nothing.
fn encounters(games: &[EventGame], players: usize) -> Vec<Vec<Encounter>> {
    let mut all = vec![Vec::new(); players];
    for (index, game) in games.iter().enumerate().filter(|(_, game)| game.counts) {
        let [white, black] = game.players();
        for (side, player, opponent) in [(Color::White, white, black), (Color::Black, black, white)]
        {
            let Some(player) = player.filter(|_| white != black) else { continue };
            all[player].push(Encounter {
                game: index,
                side,
                opponent,
                points: game.score.points(side),
            });
        }
    }
    for encounters in &mut all {
        encounters.sort_by_key(|encounter| games[encounter.game].round.order());
    }
    all
}
