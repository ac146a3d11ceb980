//! What tie-breaks are worked out from, and what they come to.

use super::code::TeamScore;
use crate::encounter::{Encounter, RoundResult};
use crate::points::{Points, Scoring};
use crate::special_points::SpecialPoints;

/// An edition of C.07.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TieBreakRules {
    /// In force from 1 August 2024. It also serves for earlier events.
    August2024,
    /// In force from 1 March 2026. It caps what a player's own unplayed rounds are worth.
    March2026,
}

impl TieBreakRules {
    /// For a first day like 20240309. Without one, the latest.
    pub(crate) fn on(first_day: Option<u32>) -> TieBreakRules {
        match first_day {
            Some(..20260301) => TieBreakRules::August2024,
            _ => TieBreakRules::March2026,
        }
    }

    /// The day on which it came into force, as `2024-08-01`.
    pub fn date(self) -> &'static str {
        ["2024-08-01", "2026-03-01"][self as usize]
    }
}

/// One side's value of one tie-break, and how it comes about.
#[derive(Clone, Debug, Default)]
pub struct TieBreakValue {
    /// `None` where there is nothing to work it out from.
    pub total: Option<Points>,
    /// What each round adds to the sum or the average.
    pub terms: Vec<Term>,
}

/// What one round gives to a tie-break.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// An index into the side's encounters.
    pub encounter: usize,
    /// What it gives.
    pub value: Points,
    /// Whether it is left out.
    pub is_cut: bool,
    /// What stands in for the opponent's score, if anything does.
    pub basis: Option<TermBasis>,
}

/// A score that Article 16 puts in the place of an opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermBasis {
    /// The opponent's, with the rounds missed at the end as draws (16.3).
    Adjusted(Points),
    /// The round was not played, so the player's own (16.4).
    OwnScore(Points),
    /// The same, but cut to the paired opponent's score or to a draw in each round (16.4).
    CappedOwnScore(Points),
}

impl TermBasis {
    /// A word for it, and what that means.
    pub fn note(self) -> (&'static str, &'static str) {
        match self {
            TermBasis::Adjusted(_) => (
                "adjusted",
                "the rounds that this opponent missed at the end count as draws (16.3)",
            ),
            TermBasis::OwnScore(_) => {
                ("dummy", "no game was played, so one's own score stands in (16.4)")
            }
            TermBasis::CappedOwnScore(_) => (
                "capped",
                "no game was played, and one's own score stands in only up to the paired opponent's, or to a draw in each round (16.4)",
            ),
        }
    }
}

/// Every side's results under one way of scoring.
pub(crate) struct Scoretable<'a> {
    pub rows: &'a [Vec<Encounter>],
    pub scoring: Scoring,
    /// With the adjustments.
    pub points: Vec<Points>,
    /// Penalties and bonuses.
    pub adjustments: Vec<Points>,
    /// The last round in which a game has a result. Byes that are booked for later do not count yet.
    pub last_round: Option<u32>,
    /// How many rounds there are up to that one.
    pub rounds: usize,
}

/// All that the tie-breaks of one list of standings need.
pub(crate) struct Scores<'a> {
    /// The score that ranks.
    pub main: Scoretable<'a>,
    /// A team's other score.
    pub other: Option<(TeamScore, Scoretable<'a>)>,
    pub rules: TieBreakRules,
    pub is_all_play_all: bool,
    pub numbers: Vec<u32>,
    pub ratings: Vec<Option<u16>>,
    /// Each team's game points on each board.
    pub board_points: &'a [Vec<Points>],
}

impl<'a> Scoretable<'a> {
    pub fn new(
        rows: &'a [Vec<Encounter>],
        scoring: Scoring,
        special: &SpecialPoints,
    ) -> Scoretable<'a> {
        let is_scored =
            |met: &&Encounter| met.opponent.is_some() && met.result != RoundResult::Open;
        let last_round = rows.iter().flatten().filter(is_scored).filter_map(|met| met.round).max();
        let adjustments =
            (0..rows.len()).map(|side| special.adjustment(side, last_round)).collect();
        let mut table =
            Scoretable { rows, scoring, points: Vec::new(), adjustments, last_round, rounds: 0 };
        let earned = |side| table.counted(side).map(|(_, met)| met.points).sum::<Points>();
        let score = |side| earned(side) + table.adjustments[side];
        table.points = (0..rows.len()).map(score).collect();
        // The median, since a wrong pairing may give someone a game too many.
        let length = |row: &Vec<Encounter>| row.iter().filter(|met| table.is_due(met)).count();
        let mut lengths: Vec<usize> = rows.iter().map(length).collect();
        lengths.sort_unstable();
        table.rounds = lengths.get(lengths.len() / 2).copied().unwrap_or(0);
        table
    }

    fn is_due(&self, met: &Encounter) -> bool {
        self.last_round.is_none() || met.round <= self.last_round
    }

    /// A side's rounds that have a result, each with its index.
    pub fn counted(&self, side: usize) -> impl Iterator<Item = (usize, &'a Encounter)> {
        let rounds = self.rows[side].iter().enumerate();
        rounds.filter(|(_, met)| met.result != RoundResult::Open && self.is_due(met))
    }
}

impl<'a> Scores<'a> {
    pub fn table(&self, score: Option<TeamScore>) -> &Scoretable<'a> {
        match &self.other {
            Some((other, table)) if score == Some(*other) => table,
            _ => &self.main,
        }
    }
}

impl Term {
    pub(super) fn new(encounter: usize, value: Points) -> Term {
        Term { encounter, value, is_cut: false, basis: None }
    }
}
