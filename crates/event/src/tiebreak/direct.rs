//! The direct encounter (6).

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::code::{TieBreak, TieBreakKind};
use super::scoretable::{Scores, Scoretable, Term, TieBreakValue};
use crate::encounter::Encounter;
use crate::points::Points;

/// Each side's place within its group of `tied` sides, or 0 if the group stays whole.
pub(super) fn places(
    scores: &Scores<'_>,
    by: &TieBreak,
    tied: &[Vec<usize>],
) -> Vec<TieBreakValue> {
    let mut tables = vec![scores.table(by.score)];
    if by.kind == TieBreakKind::ExtendedDirectEncounter {
        tables.extend(scores.other.as_ref().map(|(_, table)| table));
    }
    let counts =
        |met: &Encounter| met.result.is_played() || by.counts_forfeits || scores.is_all_play_all;
    let mut values = vec![TieBreakValue::default(); scores.numbers.len()];
    for group in tied {
        // Those whom one pass leaves level are compared again, by the games among themselves.
        let (mut pending, mut place) = (vec![group.clone()], 1);
        while let Some(level) = pending.pop() {
            let mut splits =
                tables.iter().map(|it| split(it, &level, scores.is_all_play_all, counts));
            if let Some(parts) = splits.find(|parts| parts.len() > 1) {
                pending.extend(parts.into_iter().rev());
                continue;
            }
            let shown = if level.len() == group.len() { 0 } else { place };
            level.iter().for_each(|&side| values[side].total = Some(Points::whole(shown)));
            place += level.len();
        }
        let members: BTreeSet<usize> = group.iter().copied().collect();
        for &side in group {
            let is_direct = |met: &Encounter| met.opponent.is_some_and(|it| members.contains(&it));
            let games = tables[0].counted(side).filter(|(_, met)| counts(met) && is_direct(met));
            values[side].terms = games.map(|(at, met)| Term::new(at, met.points)).collect();
        }
    }
    values
}

/// The parts into which the games among `level` divide it, the best first.
fn split(
    table: &Scoretable<'_>,
    level: &[usize],
    is_all_play_all: bool,
    counts: impl Fn(&Encounter) -> bool,
) -> Vec<Vec<usize>> {
    /// Any number of meetings up to 16 divides this, so their averages are exact.
    const SCALE: i64 = 720_720;
    let members: BTreeSet<usize> = level.iter().copied().collect();
    // A side, what it has scored, and what it would have with a win in each game that is lacking.
    let tally = |&side: &usize| {
        let mut meetings = BTreeMap::<usize, (i64, i64)>::new();
        for (_, met) in table.counted(side).filter(|(_, met)| counts(met)) {
            let Some(opponent) = met.opponent.filter(|it| members.contains(it)) else { continue };
            let (points, games) = meetings.entry(opponent).or_default();
            (*points, *games) = (*points + met.points.hundredths(), *games + 1);
        }
        let scored: i64 = meetings.values().map(|(points, games)| points * SCALE / games).sum();
        let lacking = if is_all_play_all { 0 } else { level.len() - 1 - meetings.len() };
        (side, scored, scored + lacking as i64 * table.scoring.win.hundredths() * SCALE)
    };
    let mut tallies: Vec<(usize, i64, i64)> = level.iter().map(tally).collect();
    tallies.sort_by_key(|&(_, scored, possible)| Reverse((scored, possible)));
    let sides = |part: &[(usize, i64, i64)]| part.iter().map(|&(side, ..)| side).collect();
    if tallies.iter().all(|&(_, scored, possible)| scored == possible) {
        return tallies.chunk_by(|a, b| a.1 == b.1).map(sides).collect();
    }
    // Where not all have met, a side goes first only if nobody could catch it (6.3).
    let is_clear = |&at: &usize| tallies[at + 1..].iter().all(|other| tallies[at].1 > other.2);
    let (clear, rest) = tallies.split_at((0..tallies.len() - 1).take_while(is_clear).count());
    clear.chunks(1).chain([rest]).map(sides).collect()
}
