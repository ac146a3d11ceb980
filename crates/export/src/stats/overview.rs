//! Who played, when, how strong, how long and which openings.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use plycheck_chess::Color;
use rustc_hash::FxHashMap;

use super::totals::Totals;
use plycheck_query::{Candidate, Field, GameSummary, Property, Value};

/// How one player has done, with either colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct PlayerScore {
    /// All their games, finished or not.
    pub games: u64,
    /// Those that they won.
    pub wins: u64,
    /// Those that they drew.
    pub draws: u64,
    /// Those that they lost.
    pub losses: u64,
}

impl PlayerScore {
    /// Their share of the points in finished games, from 0 to 1.
    pub fn share(&self) -> Option<f64> {
        let finished = self.wins + self.draws + self.losses;
        (finished > 0).then(|| (2 * self.wins + self.draws) as f64 / (2 * finished) as f64)
    }
}

impl std::ops::AddAssign for PlayerScore {
    fn add_assign(&mut self, other: PlayerScore) {
        self.games += other.games;
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
    }
}

/// An overview of some games.
#[derive(Clone, Debug, Default)]
pub struct Overview {
    /// By year, where that is known.
    pub years: BTreeMap<u32, Totals>,
    /// By the mean of the two ratings, where both are known. A key is the lowest of its band.
    pub ratings: BTreeMap<u32, Totals>,
    /// By length in half-moves. A key is the shortest of its band.
    pub lengths: BTreeMap<u32, Totals>,
    openings: FxHashMap<&'static str, Totals>,
    players: FxHashMap<Box<str>, PlayerScore>,
}

impl Overview {
    /// How many players and openings are listed by default.
    pub const TOP: usize = 10;
    /// How many points a band of ratings spans.
    pub const RATING_BAND: u32 = 100;
    /// How many half-moves a band of lengths spans.
    pub const LENGTH_BAND: u32 = 20;

    /// Each name as it is spelled, those with most games first.
    pub fn players(&self) -> Vec<(&str, PlayerScore)> {
        let mut all: Vec<_> = self.players.iter().map(|(name, score)| (&**name, *score)).collect();
        all.sort_unstable_by_key(|&(name, score)| (Reverse(score.games), name));
        all
    }

    /// The families of openings, such as the Sicilian Defense, those with most games first.
    pub fn openings(&self) -> Vec<(&'static str, Totals)> {
        let mut all: Vec<_> = self.openings.iter().map(|(name, totals)| (*name, *totals)).collect();
        all.sort_unstable_by_key(|&(name, totals)| (Reverse(totals.games), name));
        all
    }

    pub(super) fn add(
        &mut self,
        game: &dyn Candidate,
        game_summary: &GameSummary,
        ratings: [Option<u16>; 2],
        totals: Totals,
    ) {
        let band = |value: u32, width: u32| value / width * width;
        *self.lengths.entry(band(game_summary.plies, Overview::LENGTH_BAND)).or_default() += totals;
        if let [Some(white), Some(black)] = ratings {
            let mean = u32::from(white.midpoint(black));
            *self.ratings.entry(band(mean, Overview::RATING_BAND)).or_default() += totals;
        }
        if let Some(Value::Number(year)) = Property::Field(Field::Year).value(game) {
            *self.years.entry(year as u32).or_default() += totals;
        }
        if let Some(opening) = game.opening() {
            let family = opening.name.split([':', ',']).next().unwrap_or(opening.name);
            *self.openings.entry(family).or_default() += totals;
        }
        for side in Color::ALL {
            let name = game.tag(side.pick("White", "Black")).map_or(Value::Missing, Value::Tag);
            if let Some(name) = name.known().text() {
                let (wins, losses) =
                    side.pick((totals.white, totals.black), (totals.black, totals.white));
                self.credit(
                    name.trim(),
                    PlayerScore { games: 1, wins, draws: totals.draws, losses },
                );
            }
        }
    }

    fn credit(&mut self, name: &str, score: PlayerScore) {
        match self.players.get_mut(name) {
            Some(so_far) => *so_far += score,
            None => _ = self.players.insert(name.into(), score),
        }
    }

    pub(super) fn merge(&mut self, other: Overview) {
        let bands = [&mut self.years, &mut self.ratings, &mut self.lengths];
        for (ours, theirs) in bands.into_iter().zip([other.years, other.ratings, other.lengths]) {
            for (band, totals) in theirs {
                *ours.entry(band).or_default() += totals;
            }
        }
        for (name, totals) in other.openings {
            *self.openings.entry(name).or_default() += totals;
        }
        for (name, score) in other.players {
            *self.players.entry(name).or_default() += score;
        }
    }
}
