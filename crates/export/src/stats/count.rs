//! Counts the games of a run.

use std::convert::Infallible;

use rustc_hash::FxHashMap;

use plycheck_pgn::grammar::rating_value;

use super::overview::Overview;
use super::totals::Totals;
use plycheck_io::{Batch, GameNumbers, InputFindings, Monitor};
use plycheck_query::{Candidate, ChunkSelector, Field, Property, SelectedItem, Selection, Value};
use plycheck_query::{Preselection, absent_tag};

/// What the games of a group have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
#[serde(untagged)]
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
    Overview(Overview),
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
    /// Of no games yet, to be grouped `by` a field or tag or else given an overview.
    pub fn new(by: Option<&Property>) -> Statistics {
        let breakdown = match by {
            Some(by) => {
                Breakdown::Groups(Grouping { by: by.clone(), groups: FxHashMap::default() })
            }
            None => Breakdown::Overview(Overview::default()),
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
            let (mut counted, mut findings) = (Statistics::new(by), InputFindings::default());
            while let Some(pick) = selector.next() {
                match pick {
                    SelectedItem::Match(text, hit) => counted.add(&selector.game(&text, hit)),
                    SelectedItem::Passed(_) => {}
                    SelectedItem::Finding(finding) => findings.add(selector.walk.file, &finding),
                }
            }
            (counted, findings)
        };
        let mut statistics = Statistics::new(by);
        let is_by_number = by == Some(&Property::Field(Field::Game));
        let numbers = if is_by_number { GameNumbers::OnWorkers } else { GameNumbers::Unneeded };
        let batch = Batch { numbers, ..batch.clone() };
        let Ok(_) = selection.run(&batch, monitor, work, |done, monitor| {
            let (counted, findings) = done.output;
            statistics.is_partial |= !findings.report(monitor);
            statistics.merge(counted);
            Ok::<(), Infallible>(())
        });
        statistics
    }

    /// Counts a game whose moves have been read.
    pub fn add(&mut self, game: &dyn Candidate) {
        let game_summary = game.game_summary().unwrap_or_default();
        let rating = |tag| rating_value(game.tag(tag)?.as_bytes()).filter(|&rating| rating > 0);
        let ratings = ["WhiteElo", "BlackElo"].map(rating);
        let totals = Totals::of(&game_summary, ratings);
        self.totals += totals;
        match &mut self.breakdown {
            Breakdown::Overview(overview) => overview.add(game, &game_summary, ratings, totals),
            Breakdown::Groups(Grouping { by, groups }) => {
                *groups.entry(GroupKey::of(by, game)).or_default() += totals;
            }
        }
    }

    /// Adds the counts of other games, which were broken down in the same way.
    pub fn merge(&mut self, other: Statistics) {
        self.totals += other.totals;
        match (&mut self.breakdown, other.breakdown) {
            (Breakdown::Overview(ours), Breakdown::Overview(theirs)) => ours.merge(theirs),
            (Breakdown::Groups(ours), Breakdown::Groups(theirs)) => {
                for (key, totals) in theirs.groups {
                    *ours.groups.entry(key).or_default() += totals;
                }
            }
            _ => {}
        }
    }
}
