//! What a match between two players or engines says of their strength.

use std::collections::BTreeMap;

use plycheck_chess::Color;

use crate::encounter::{Encounter, RoundResult};
use crate::game::EventGame;
use crate::points::Points;

/// So many standard deviations hold 95% of a normal distribution.
const DEVIATIONS: f64 = 1.959_963_984_540_054;

/// A match in figures, from the side of the first game's White.
#[derive(Clone, Debug)]
pub struct MatchStatistics {
    /// Indices into [`Tournament::players`](super::Tournament::players).
    pub players: [usize; 2],
    /// Games won.
    pub wins: usize,
    /// Games drawn.
    pub draws: usize,
    /// Games lost.
    pub losses: usize,
    /// How many pairs of games, one with each colour, gave 0, ½, 1, 1½ and 2 points.
    pub pentanomial: [usize; 5],
    /// The difference in Elo. It is not finite where one side has all the points.
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub elo_error: f64,
    /// The likelihood of superiority, in percent.
    pub los: f64,
}

impl MatchStatistics {
    pub(crate) fn of(rows: &[Vec<Encounter>], games: &[EventGame]) -> Option<MatchStatistics> {
        let [first, _] = rows else { return None };
        let paired = || first.iter().filter(|met| met.opponent.is_some());
        let opener = paired().min_by_key(|met| met.game.unwrap_or(usize::MAX))?;
        let player = usize::from(opener.side == Some(Color::Black));
        let is_scored =
            |met: &&Encounter| met.opponent.is_some() && met.result != RoundResult::Open;
        let scored: Vec<&Encounter> = rows[player].iter().filter(is_scored).collect();
        let tally =
            |points| scored.iter().filter(|it| it.result.standard_points() == points).count();
        let [losses, draws, wins] = [Points::ZERO, Points::HALF, Points::ONE].map(tally);

        // Games end out of order, so a pair is known by its round, where that holds both.
        let in_pairs = |pentanomial: &[usize; 5]| 2 * pentanomial.iter().sum::<usize>();
        let pentanomial = Some(pairs(&scored, games, true))
            .filter(|found| 2 * in_pairs(found) > scored.len())
            .unwrap_or_else(|| pairs(&scored, games, false));
        let (score, deviation) = match 4 * in_pairs(&pentanomial) >= 3 * scored.len() {
            true => mean_and_error(&pentanomial),
            false => mean_and_error(&[losses, draws, wins]),
        };
        let elo = |score: f64| 400.0 * (score / (1.0 - score)).log10();
        let margin = DEVIATIONS * deviation;
        Some(MatchStatistics {
            players: [player, 1 - player],
            wins,
            draws,
            losses,
            pentanomial,
            elo: elo(score),
            elo_error: (elo(score + margin) - elo(score - margin)) / 2.0,
            los: 50.0 * (1.0 + libm::erf((score - 0.5) / deviation / std::f64::consts::SQRT_2)),
        })
    }
}

/// Each game pairs off with the next that has the same start and the other colours.
fn pairs(scored: &[&Encounter], games: &[EventGame], by_round: bool) -> [usize; 5] {
    let (mut waiting, mut pentanomial) = (BTreeMap::<_, Vec<&Encounter>>::new(), [0; 5]);
    for &met in scored {
        let key = (met.round.filter(|_| by_round), met.game.map(|game| games[game].start));
        let others = waiting.entry(key).or_default();
        match others.pop_if(|other| other.side != met.side) {
            Some(other) => {
                let points = met.result.standard_points() + other.result.standard_points();
                pentanomial[(points.hundredths() / 50) as usize] += 1;
            }
            None => others.push(met),
        }
    }
    pentanomial
}

/// The mean score and its standard error, where `counts` are of evenly spaced scores from 0 to 1.
fn mean_and_error(counts: &[usize]) -> (f64, f64) {
    let total = counts.iter().sum::<usize>() as f64;
    let shares = || {
        let step = 1.0 / (counts.len() - 1) as f64;
        counts.iter().enumerate().map(move |(at, &count)| (at as f64 * step, count as f64 / total))
    };
    let mean: f64 = shares().map(|(score, share)| score * share).sum();
    let variance: f64 = shares().map(|(score, share)| share * (score - mean).powi(2)).sum();
    (mean, (variance / total).sqrt())
}
