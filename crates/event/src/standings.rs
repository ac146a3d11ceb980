//! Ranks players or teams by their points, and then by one tie-break after another.

use std::cmp::Reverse;

use crate::encounter::{Encounter, RoundResult};
use crate::points::Points;
use crate::system::{self, PairingSystem};
use crate::tiebreak::{self, Scores, TieBreak, TieBreakValue};

/// One player's or team's line in the standings.
#[derive(Clone, Debug)]
pub struct StandingsLine {
    /// An index among the players, or the teams.
    pub index: usize,
    /// From 1. Those whom no tie-break parts share one.
    pub rank: usize,
    /// The score.
    pub points: Points,
    /// What penalties and bonuses have added to that.
    pub adjustment: Points,
    /// One for each of the tie-breaks.
    pub tie_breaks: Vec<TieBreakValue>,
    /// By round.
    pub encounters: Vec<Encounter>,
    /// How many rounds were won, forfeits and byes included.
    pub wins: usize,
    /// How many were drawn.
    pub draws: usize,
    /// How many were lost. An absence is no loss.
    pub losses: usize,
}

impl StandingsLine {
    /// How many rounds have a result, forfeits and byes included.
    pub fn games(&self) -> usize {
        self.wins + self.draws + self.losses
    }
}

/// Divides each group by `key`, the least first.
fn refine<K: Ord>(groups: Vec<Vec<usize>>, key: impl Fn(usize) -> K) -> Vec<Vec<usize>> {
    let divide = |mut group: Vec<usize>| {
        group.sort_by_key(|&side| key(side));
        group.chunk_by(|&a, &b| key(a) == key(b)).map(<[usize]>::to_vec).collect::<Vec<_>>()
    };
    groups.into_iter().flat_map(divide).collect()
}

/// The best first. In a knockout, how far a side came takes the place of its points.
pub(crate) fn rank(
    scores: &Scores<'_>,
    system: PairingSystem,
    order: &[TieBreak],
) -> Vec<StandingsLine> {
    let table = &scores.main;
    let mut all: Vec<usize> = (0..table.rows.len()).collect();
    all.sort_by_key(|&side| (Reverse(table.points[side]), scores.numbers[side]));
    let mut tied = if system == PairingSystem::Knockout {
        let progress = system::knockout_progress(table.rows);
        refine(vec![all], |side| Reverse(progress[side]))
    } else {
        refine(vec![all], |side| Reverse(table.points[side]))
    };
    let mut columns = Vec::new();
    for by in order {
        let values = tiebreak::values(scores, by, &tied);
        tied = refine(tied, |side| {
            let total = values[side].total;
            (
                total.is_none(),
                total.map(|it| if by.is_lower_better() { it } else { Points::ZERO - it }),
            )
        });
        columns.push(values);
    }
    let mut lines = Vec::new();
    for group in tied {
        let rank = lines.len() + 1;
        for index in group {
            let results = || table.counted(index).map(|(_, met)| met.result);
            let [wins, draws, losses] = [Points::ONE, Points::HALF, Points::ZERO].map(|worth| {
                results()
                    .filter(|&it| it != RoundResult::Absent && it.standard_points() == worth)
                    .count()
            });
            lines.push(StandingsLine {
                index,
                rank,
                points: table.points[index],
                adjustment: table.adjustments[index],
                tie_breaks: columns.iter_mut().map(|it| std::mem::take(&mut it[index])).collect(),
                encounters: table.rows[index].clone(),
                wins,
                draws,
                losses,
            });
        }
    }
    lines
}
