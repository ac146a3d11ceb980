//! `stats`: counts of the selected games, as a whole or in groups.
//!
//! Each worker counts its own chunk, and the counts are merged. They are all whole numbers, so the
//! result does not depend on how the games were dealt out.

mod spread;

use std::convert::Infallible;

use rustc_hash::FxHashMap;

use plycheck_chess::{Color, Outcome};
use plycheck_pgn::check::Status;
use plycheck_pgn::grammar::rating_value;

pub use spread::{PlayerScore, Spread};

use plycheck_io::{Batch, GameNumbers, InputFindings, Monitor};
use plycheck_query::{
    Candidate, ChunkSelector, Field, GameSummary, Property, SelectedItem, Selection, Value,
};
use plycheck_query::{Preselection, absent_tag};

/// The results, ratings and lengths of some games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// All of them, finished or not.
    pub games: u64,
    /// Those that White won.
    pub white: u64,
    /// Those that were drawn.
    pub draws: u64,
    /// Those that Black won.
    pub black: u64,
    /// Those with an error.
    pub invalid: u64,
    /// Those of another variant.
    pub skipped: u64,
    ratings: u64,
    rating_sum: u64,
    plies: u64,
}

impl Totals {
    fn of(game_summary: &GameSummary, ratings: [Option<u16>; 2]) -> Totals {
        Totals {
            games: 1,
            white: u64::from(game_summary.result == Outcome::Win(Color::White)),
            draws: u64::from(game_summary.result == Outcome::Draw),
            black: u64::from(game_summary.result == Outcome::Win(Color::Black)),
            invalid: u64::from(game_summary.status == Status::Invalid),
            skipped: u64::from(game_summary.status == Status::Skipped),
            ratings: ratings.iter().flatten().count() as u64,
            rating_sum: ratings.into_iter().flatten().map(u64::from).sum(),
            plies: game_summary.plies.into(),
        }
    }

    /// The games with the result `*`.
    pub fn unfinished(&self) -> u64 {
        self.games - self.white - self.draws - self.black
    }

    /// The mean of the ratings that are known, of both sides.
    pub fn average_rating(&self) -> Option<u64> {
        (self.rating_sum + self.ratings / 2).checked_div(self.ratings)
    }

    /// The mean length in half-moves.
    pub fn average_plies(&self) -> Option<f64> {
        (self.games > 0).then(|| self.plies as f64 / self.games as f64)
    }
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Totals) {
        self.games += other.games;
        self.white += other.white;
        self.draws += other.draws;
        self.black += other.black;
        self.invalid += other.invalid;
        self.skipped += other.skipped;
        self.ratings += other.ratings;
        self.rating_sum += other.rating_sum;
        self.plies += other.plies;
    }
}

/// What the games of a group have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum GroupKey {
    /// A field or a tag that is known to be a number.
    Number(i64),
    /// Any other value.
    Text(String),
    /// The games have no value.
    Unknown,
}

impl GroupKey {
    fn of(property: &Property, game: &dyn Candidate) -> GroupKey {
        let value = property.value(game).map_or(Value::Missing, Value::known);
        match (value.integer().filter(|_| property.is_number()), value.text()) {
            (Some(number), _) => GroupKey::Number(number),
            (None, Some(text)) => GroupKey::Text(text.trim().to_owned()),
            (None, None) => GroupKey::Unknown,
        }
    }
}

/// What is counted beside the totals.
#[derive(Clone, Debug)]
pub enum Breakdown {
    /// Players, years, ratings, lengths and openings.
    Spread(Spread),
    /// The totals for each value of a field or tag.
    Groups(Grouping),
}

/// The totals for each value of a field or tag.
#[derive(Clone, Debug)]
pub struct Grouping {
    /// The field or tag.
    pub by: Property,
    groups: FxHashMap<GroupKey, Totals>,
}

impl Grouping {
    /// Numbers in rising order, then text with the largest group first, then the unknown.
    pub fn groups(&self) -> Vec<(&GroupKey, Totals)> {
        let mut groups: Vec<_> = self.groups.iter().map(|(key, totals)| (key, *totals)).collect();
        groups.sort_by(|(a, of_a), (b, of_b)| match (a, b) {
            (GroupKey::Text(_), GroupKey::Text(_)) => of_b.games.cmp(&of_a.games).then(a.cmp(b)),
            _ => a.cmp(b),
        });
        groups
    }
}

/// The counts of some games.
#[derive(Clone, Debug)]
pub struct Statistics {
    /// Of all of them.
    pub totals: Totals,
    /// Of parts of them.
    pub breakdown: Breakdown,
    /// Whether games were lost to a fault in a file.
    pub is_partial: bool,
}

impl Statistics {
    /// Of no games yet, to be grouped `by` a field or tag or else given their spread.
    pub fn new(by: Option<&Property>) -> Statistics {
        let breakdown = match by {
            Some(by) => {
                Breakdown::Groups(Grouping { by: by.clone(), groups: FxHashMap::default() })
            }
            None => Breakdown::Spread(Spread::default()),
        };
        Statistics { totals: Totals::default(), breakdown, is_partial: false }
    }

    /// Counts the selected games of `batch`.
    pub fn of(
        batch: &Batch,
        selection: &Selection,
        by: Option<&Property>,
        monitor: &mut dyn Monitor,
    ) -> Statistics {
        let selection = &selection.showing(by.into_iter());
        if let Some(stored) = Preselection::of(selection, batch)
            && let Some(statistics) = plycheck_database::tally(
                &stored,
                batch,
                || Statistics::new(by),
                Statistics::add,
                Statistics::merge,
            )
        {
            stored.absent_tags().for_each(|name| monitor.notice(absent_tag(name)));
            return statistics;
        }
        let work = |selector: &mut ChunkSelector<'_, '_>| {
            let (mut counted, mut faults) = (Statistics::new(by), InputFindings::default());
            while let Some(pick) = selector.next() {
                match pick {
                    SelectedItem::Match(text, hit) => counted.add(&selector.game(&text, hit)),
                    SelectedItem::Passed(_) => {}
                    SelectedItem::Finding(finding) => faults.add(selector.walk.file, &finding),
                }
            }
            (counted, faults)
        };
        let mut statistics = Statistics::new(by);
        let is_by_number = by == Some(&Property::Field(Field::Game));
        let numbers = if is_by_number { GameNumbers::OnWorkers } else { GameNumbers::Unneeded };
        let batch = Batch { numbers, ..batch.clone() };
        let Ok(_) = selection.run(&batch, monitor, work, |done, monitor| {
            let (counted, faults) = done.output;
            statistics.is_partial |= !faults.report(monitor);
            statistics.merge(counted);
            Ok::<(), Infallible>(())
        });
        statistics
    }

    /// Counts a game whose course is known.
    pub fn add(&mut self, game: &dyn Candidate) {
        let game_summary = game.game_summary().unwrap_or_default();
        let rating = |tag| rating_value(game.tag(tag)?.as_bytes()).filter(|&rating| rating > 0);
        let ratings = ["WhiteElo", "BlackElo"].map(rating);
        let totals = Totals::of(&game_summary, ratings);
        self.totals += totals;
        match &mut self.breakdown {
            Breakdown::Spread(spread) => spread.add(game, &game_summary, ratings, totals),
            Breakdown::Groups(Grouping { by, groups }) => {
                *groups.entry(GroupKey::of(by, game)).or_default() += totals;
            }
        }
    }

    /// Adds the counts of other games, which were broken down in the same way.
    pub fn merge(&mut self, other: Statistics) {
        self.totals += other.totals;
        match (&mut self.breakdown, other.breakdown) {
            (Breakdown::Spread(ours), Breakdown::Spread(theirs)) => ours.merge(theirs),
            (Breakdown::Groups(ours), Breakdown::Groups(theirs)) => {
                for (key, totals) in theirs.groups {
                    *ours.groups.entry(key).or_default() += totals;
                }
            }
            _ => {}
        }
    }
}
