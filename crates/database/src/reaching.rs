//! The games that reach a position.

use plycheck_chess::Position;
use rustc_hash::FxHashMap;

use crate::contents::{GameIndex, Segment};
use crate::database::Database;
use crate::error::{DatabaseError, DatabasePart};
use crate::facts::GameFacts;
use crate::line::{FirstVisit, StoredLine};
use crate::summary::{PositionSummary, Summariser};
use crate::tags::StoredTags;
use crate::threads::map_in_order;

/// Some of a database's games.
#[derive(Clone)]
pub(crate) struct GameSet(pub(crate) Vec<bool>);

impl GameSet {
    pub fn all(games: u64) -> GameSet {
        GameSet(vec![true; games as usize])
    }

    pub fn remove(&mut self, game: GameIndex) {
        self.0.get_mut(game as usize).into_iter().for_each(|is_in| *is_in = false);
    }

    /// These among `all` games.
    pub fn of(all: u64, games: Vec<GameIndex>) -> GameSet {
        let mut set = vec![false; all as usize];
        games.into_iter().for_each(|game| set[game as usize] = true);
        GameSet(set)
    }

    pub fn is_empty(&self) -> bool {
        !self.0.contains(&true)
    }

    pub fn contains(&self, game: GameIndex) -> bool {
        self.0.get(game as usize) == Some(&true)
    }
}

/// A game that reaches a position, with what a list of such games is sorted by.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ReachingGame {
    pub game: GameIndex,
    pub first_visit: FirstVisit,
    pub rating_sum: u32,
    pub year: Option<u16>,
    pub day: u16,
}

/// What a list says of a game that reaches a position.
pub(crate) struct GameHeading {
    pub game: GameIndex,
    pub first_visit: FirstVisit,
    pub facts: GameFacts,
    pub(crate) tags: Vec<u8>,
}

impl GameHeading {
    pub fn tag(&self, name: &str) -> Option<&str> {
        StoredTags(&self.tags).get(name)
    }
}

impl Database {
    /// The statistics of the games that reach `position`, or of those that are `chosen`.
    pub fn summary(
        &self,
        position: &Position,
        chosen: Option<&GameSet>,
        threads: usize,
    ) -> Result<PositionSummary, DatabaseError> {
        let of_segment = |segment: &Segment| {
            let ready = match chosen {
                None => self.ready_summary(segment, position)?,
                Some(_) => None,
            };
            let mut summariser = Summariser::default();
            self.each_reaching(
                segment,
                position,
                chosen,
                ready.is_some(),
                |game, facts, line, at| {
                    summariser.count(game, facts, line, at);
                },
            )?;
            Ok([ready.unwrap_or_default(), summariser.finish()])
        };
        // Without a filter there is too little to do for a second thread.
        let threads = if chosen.is_some() { threads } else { 1 };
        let mut summary = PositionSummary::default();
        for parts in map_in_order(threads, self.contents.segments.iter(), of_segment) {
            parts?.into_iter().for_each(|part| summary.add(part));
        }
        Ok(summary)
    }

    /// The games that reach `position`, or those that are `chosen`, in the database's order.
    pub fn games_reaching(
        &self,
        position: &Position,
        chosen: Option<&GameSet>,
    ) -> Result<Vec<ReachingGame>, DatabaseError> {
        let mut found = Vec::new();
        for segment in &self.contents.segments {
            self.each_reaching(segment, position, chosen, false, |game, facts, _, first_visit| {
                let (rating_sum, year, day) = (facts.rating_sum(), facts.year, facts.day);
                found.push(ReachingGame { game, first_visit, rating_sum, year, day });
            })?;
        }
        Ok(found)
    }

    /// With `only_late`, it leaves out the games that reach `position` within the indexed depth.
    #[inline]
    fn each_reaching(
        &self,
        segment: &Segment,
        position: &Position,
        chosen: Option<&GameSet>,
        only_late: bool,
        mut visit: impl FnMut(GameIndex, &GameFacts, &StoredLine<'_>, FirstVisit),
    ) -> Result<(), DatabaseError> {
        let mut candidates = self.candidates(segment, position, only_late)?;
        candidates.retain(|&game| chosen.is_none_or(|chosen| chosen.contains(game)));
        let least_ply = if only_late { u32::from(self.contents.depth) + 1 } else { 0 };
        self.each_of(candidates, |block, game| {
            let line = block.line(game)?;
            if let Some(first_visit) = line.first_visit(position).filter(|at| at.ply >= least_ply) {
                let facts = block.facts(game)?;
                if facts.is_counted {
                    visit(game, &facts, &line, first_visit);
                }
            }
            Ok(())
        })
    }

    /// The facts and tags of each of `games`, in their order, and where it reaches `position`.
    pub fn headings(
        &self,
        games: &[GameIndex],
        position: &Position,
    ) -> Result<Vec<GameHeading>, DatabaseError> {
        let mut sorted = games.to_vec();
        sorted.sort_unstable();
        let mut headings = FxHashMap::default();
        self.each_of(sorted, |block, game| {
            let first_visit = block.line(game)?.first_visit(position);
            let heading = GameHeading {
                game,
                first_visit: first_visit.ok_or_else(|| self.damaged(DatabasePart::Index))?,
                facts: block.facts(game)?,
                tags: block.tags(game)?.0.to_vec(),
            };
            headings.insert(game, heading);
            Ok(())
        })?;
        Ok(games.iter().filter_map(|game| headings.remove(game)).collect())
    }
}
