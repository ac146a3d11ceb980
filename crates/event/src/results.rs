//! The results as each player has them and as each round lists them, from the games or a report.

use plycheck_chess::Color;
use plycheck_query::matching::RoundLabel;

use crate::encounter::{Encounter, RoundResult};
use crate::entrant::Entrant;
use crate::game::{EventGame, GameScore};
use crate::points::{Points, Scoring};

/// One line of a round's results.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// Its round, and its board if a game gives one.
    pub label: RoundLabel,
    /// White and Black, as indices into [`Tournament::players`](super::Tournament::players).
    pub players: [Option<usize>; 2],
    /// The result that counts.
    pub score: GameScore,
    /// Its moves, as an index into [`Tournament::games`](super::Tournament::games).
    pub game: Option<usize>,
}

/// The games that count, by round and board.
pub(crate) fn pairings_of_games(games: &[EventGame]) -> Vec<Pairing> {
    let pairing = |(at, game): (usize, &EventGame)| Pairing {
        label: game.round.clone(),
        players: game.players(),
        score: game.score,
        game: Some(at),
    };
    let mut pairings: Vec<Pairing> =
        games.iter().enumerate().filter(|(_, game)| game.counts).map(pairing).collect();
    pairings.sort_by(|a, b| a.label.order().cmp(&b.label.order()));
    pairings
}

/// For each player. A game against oneself gives nothing.
pub(crate) fn encounters(pairings: &[Pairing], players: usize) -> Vec<Vec<Encounter>> {
    let mut rows = vec![Vec::new(); players];
    for pairing in pairings {
        for side in Color::ALL {
            let [player, opponent] = [side, !side].map(|side| pairing.players[side as usize]);
            let Some(player) = player.filter(|_| player != opponent) else { continue };
            let result = match pairing.score.result(side) {
                result if opponent.is_some() || result == RoundResult::Open => result,
                result if result.standard_points() == Points::ONE => RoundResult::PairingBye,
                RoundResult::Draw => RoundResult::HalfBye,
                _ => RoundResult::Absent,
            };
            let encounter = Encounter::new(pairing.label.number, result, &Scoring::GAMES);
            rows[player].push(Encounter {
                game: pairing.game,
                side: Some(side),
                opponent,
                ..encounter
            });
        }
    }
    rows
}

/// By round and board. A report has no boards, so those without a game go by start number.
pub(crate) fn pairings_of_report(
    rows: &[Vec<Encounter>],
    players: &[Entrant],
    games: &[EventGame],
) -> Vec<Pairing> {
    let mut pairings = Vec::new();
    for (player, row) in rows.iter().enumerate() {
        for (at, met) in row.iter().enumerate().filter(|(_, met)| met.result != RoundResult::Absent)
        {
            let theirs = met.opponent.map(|opponent| &rows[opponent][at]);
            // Where a forfeit has no colours, the earlier line stands first.
            let order = |met: &Encounter| met.side.map_or(1, |side| side.pick(0, 2));
            if theirs.is_some_and(|it| (order(it), met.opponent) < (order(met), Some(player))) {
                continue;
            }
            let label = met.game.map(|game| &games[game].round).filter(|it| it.number == met.round);
            pairings.push(Pairing {
                label: label
                    .cloned()
                    .unwrap_or(RoundLabel { number: met.round, board: Vec::new() }),
                players: [Some(player), met.opponent],
                score: GameScore::between(
                    met.result,
                    theirs.map_or(RoundResult::Absent, |it| it.result),
                ),
                game: met.game,
            });
        }
    }
    pairings.sort_by_cached_key(|Pairing { label, players: seats, .. }| {
        let best = seats.iter().flatten().map(|&player| players[player].number).min();
        (label.number, seats[1].is_none(), label.board.is_empty(), label.board.clone(), best)
    });
    pairings
}
