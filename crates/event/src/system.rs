//! How an event was paired, and the matches of a knockout.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::encounter::{Encounter, RoundResult};
use crate::points::Points;

/// How the players, or the teams, were paired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairingSystem {
    /// Each met only some of the others.
    Swiss,
    /// Each met all the others, once or more.
    AllPlayAll,
    /// Who lost a match was out.
    Knockout,
    /// There are only two.
    Match,
}

impl PairingSystem {
    /// The stable name: `swiss`, `all-play-all`, `knockout` or `match`.
    pub fn name(self) -> &'static str {
        ["swiss", "all-play-all", "knockout", "match"][self as usize]
    }

    /// From each side's encounters. It is all-play-all if three quarters of the pairs have met.
    pub(crate) fn guess(rows: &[Vec<Encounter>]) -> PairingSystem {
        let opponents = |row: &Vec<Encounter>| {
            row.iter().filter_map(|met| met.opponent).collect::<FxHashSet<_>>().len()
        };
        let met: usize = rows.iter().map(opponents).sum();
        match rows.len() {
            ..=1 => PairingSystem::Swiss,
            2 => PairingSystem::Match,
            sides if 4 * met >= 3 * sides * (sides - 1) => PairingSystem::AllPlayAll,
            _ if is_knockout(rows) => PairingSystem::Knockout,
            _ => PairingSystem::Swiss,
        }
    }
}

/// The games that two players, or two teams, play against each other at one stage.
#[derive(Clone, Debug)]
pub struct Match {
    /// The round in which it starts.
    pub round: Option<u32>,
    /// Indices among the players, or the teams.
    pub sides: [usize; 2],
    /// What each has scored.
    pub points: [Points; 2],
    /// The games or the boards in order, as the first side sees them.
    pub games: Vec<Encounter>,
}

impl Match {
    fn is_lost(&self) -> bool {
        self.points[0] < self.points[1]
            && self.games.iter().all(|it| it.result != RoundResult::Open)
    }
}

/// One side's runs of games against one opponent.
fn matches_of(rows: &[Vec<Encounter>], side: usize) -> Vec<Match> {
    let paired: Vec<Encounter> =
        rows[side].iter().filter(|it| it.opponent.is_some()).copied().collect();
    let stage = |games: &[Encounter]| {
        let (opponent, rounds) = (games[0].opponent?, games[0].round..=games.last()?.round);
        let is_theirs =
            |met: &&Encounter| met.opponent == Some(side) && rounds.contains(&met.round);
        let theirs = rows[opponent].iter().filter(is_theirs).map(|met| met.points).sum();
        let points = [games.iter().map(|met| met.points).sum(), theirs];
        Some(Match {
            round: games[0].round,
            sides: [side, opponent],
            points,
            games: games.to_vec(),
        })
    };
    paired.chunk_by(|a, b| a.opponent == b.opponent).filter_map(stage).collect()
}

fn all_matches(rows: &[Vec<Encounter>]) -> Vec<Vec<Match>> {
    (0..rows.len()).map(|side| matches_of(rows, side)).collect()
}

/// Each match once, by round, and with the side that is ahead first.
pub(crate) fn knockout_matches(rows: &[Vec<Encounter>]) -> Vec<Match> {
    let mut matches: Vec<Match> = all_matches(rows).into_iter().flatten().collect();
    matches.retain(|it| (it.points[0], it.sides[1]) > (it.points[1], it.sides[0]));
    matches.sort_by_key(|it| (it.round, it.games[0].game));
    matches
}

/// Whether the losers leave. With single games the winners must also stay, since a broadcast of a
/// Swiss drops the losers too.
fn is_knockout(rows: &[Vec<Encounter>]) -> bool {
    /// No knockout has more stages, and looking at each costs time.
    const MOST_STAGES: usize = 16;
    let stages = |row: &Vec<Encounter>| row.chunk_by(|a, b| a.opponent == b.opponent).count();
    if rows.len() < 4 || rows.iter().any(|row| stages(row) > MOST_STAGES) {
        return false;
    }
    let matches = all_matches(rows);
    let every = || matches.iter().flatten();
    let earlier = || matches.iter().flat_map(|own| own.iter().rev().skip(1));
    if 2 * every().filter(|it| it.games.len() > 1).count() > every().count() {
        // The losers of the semi-finals may play for third place.
        let last = every().map(|it| it.round).max();
        let finalists = every().filter(|it| Some(it.round) == last).count();
        let stayed = earlier().filter(|it| it.is_lost()).count();
        let all_stay = earlier().count() > 0 && finalists == rows.len() && finalists > 4;
        return stayed <= 2 && !all_stay;
    }
    let last = every().filter_map(|it| it.round).max();
    let mut lasts = matches.iter().filter_map(|own| own.last());
    earlier().count() > 1
        && earlier().all(|it| it.points[0] > it.points[1])
        && lasts.all(|it| it.round == last || it.is_lost())
}

/// How far each side came in a knockout, the furthest greatest: the stage at which it went out,
/// and whether it won a match for a place after that.
pub(crate) fn knockout_progress(rows: &[Vec<Encounter>]) -> Vec<(Reverse<usize>, bool)> {
    let matches = all_matches(rows);
    let mut starts: Vec<Option<u32>> = matches.iter().flatten().map(|it| it.round).collect();
    starts.sort_unstable();
    starts.dedup();
    let stages_after =
        |stage: &Match| starts.len() - starts.partition_point(|&it| it < stage.round);
    // After a level match, such as one that Armageddon settles, only the next round tells.
    let is_outlasted = |stage: &&Match| {
        matches[stage.sides[1]].last().is_some_and(|theirs| theirs.round > stage.round)
    };
    let progress = |own: &Vec<Match>| {
        let exit = own.iter().find(|it| it.is_lost()).or(own.last().filter(is_outlasted));
        let won_place = own.last().is_some_and(|it| it.points[0] > it.points[1]);
        let remaining = if own.is_empty() { usize::MAX } else { exit.map_or(0, stages_after) };
        (Reverse(remaining), exit.is_some() && won_place)
    };
    matches.iter().map(progress).collect()
}
