//! Puts stored games to a query, without making their text.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use plycheck_chess::{Bitboard, Color, Position, Role, packed, with_best_instructions};

use super::block::StoredBlock;
use super::contents::GameId;
use super::facts::GameFacts;
use super::line::StoredLine;
use super::threads::map_in_order;
use super::{Database, DatabaseError, GameSet};
use plycheck_query::openings::{self, Opening};
use plycheck_query::{Candidate, CodeSet, GameSummary, Hit, Matcher, Outline, Query, Screening};

/// A stored game as a query sees it.
pub(crate) struct StoredGame<'a> {
    block: &'a StoredBlock<'a>,
    pub(crate) game: GameId,
    number: u64,
    facts: GameFacts,
    findings: CodeSet,
    opening: OnceCell<Option<Opening>>,
    /// A [`Candidate`] cannot fail, so damage that it meets waits here.
    failure: &'a Cell<Option<DatabaseError>>,
}

impl StoredGame<'_> {
    fn or_note<T>(&self, result: Result<T, DatabaseError>) -> Option<T> {
        result.map_err(|error| self.failure.set(Some(error))).ok()
    }

    fn hit(&self, matcher: &mut Matcher<'_>) -> Option<Hit> {
        let mut outline = Outline::ANY;
        for (fewest, stored) in outline.fewest.iter_mut().zip(self.facts.fewest) {
            fewest[..5].copy_from_slice(&stored);
        }
        let mut screening = matcher.screen(self, Some(&outline));
        if screening == Screening::NeedsMoves {
            let line = self.or_note(self.block.line(self.game))?;
            if let Some(start) = &line.start {
                outline.squares = squares_visited(start, &line);
                screening = matcher.screen(self, Some(&outline));
                if screening == Screening::NeedsMoves {
                    replay(start, &line, matcher);
                }
            }
        }
        if screening == Screening::Rejected { None } else { matcher.decide(self) }
    }
}

fn replay(start: &Position, line: &StoredLine<'_>, matcher: &mut Matcher<'_>) {
    with_best_instructions(
        #[inline(always)]
        || {
            matcher.start(start);
            for &bytes in line.packed {
                if !matcher.push(u16::from_le_bytes(bytes)) {
                    break;
                }
            }
        },
    );
}

/// Where each kind of piece ever stands. The moves alone say so, at a fraction of a replay's cost.
fn squares_visited(start: &Position, line: &StoredLine<'_>) -> [[Bitboard; 6]; 2] {
    let landings = packed::landings(line.packed);
    Color::ALL.map(|side| {
        let own = &landings[usize::from(side != start.turn())];
        std::array::from_fn(|kind| start.pieces(side, Role::ALL[kind]) | own[kind])
    })
}

impl Candidate for StoredGame<'_> {
    fn number(&self) -> u64 {
        self.number
    }

    fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.or_note(self.block.tags(self.game))?.get(name).map(Cow::Borrowed)
    }

    fn game_summary(&self) -> Option<GameSummary> {
        let GameFacts { result, plies, status, ending, annotations, .. } = self.facts;
        let ([clocks, evals, comments, variations], findings) = (annotations, self.findings);
        Some(GameSummary {
            result,
            plies,
            status,
            ending,
            findings,
            clocks,
            evals,
            comments,
            variations,
        })
    }

    fn opening(&self) -> Option<Opening> {
        *self.opening.get_or_init(|| {
            let line = self.or_note(self.block.line(self.game))?;
            let ply =
                if self.block.knows_openings { self.facts.named_ply } else { line.named_ply() };
            openings::of(&line.position(ply?.into())?)
        })
    }

    fn id(&self) -> Option<plycheck_query::GameId> {
        let line = self.or_note(self.block.line(self.game))?;
        let tags = self.or_note(self.block.tags(self.game))?.pairs();
        let text = String::from_utf8_lossy;
        let tags = tags.map(|(name, value)| (text(name), text(value)));
        let start = line.start.as_ref();
        Some(plycheck_query::GameId::new(tags, self.facts.result, start, line.moves()))
    }
}

impl StoredBlock<'_> {
    /// Puts the games that `number_of` gives a number to the query, and visits those that match.
    pub(crate) fn each_match(
        &self,
        query: &Query,
        number_of: impl Fn(GameId) -> Option<u64>,
        mut visit: impl FnMut(&StoredGame<'_>, Hit),
    ) -> Result<(), DatabaseError> {
        let (mut matcher, sets, failure) = (query.matcher(), self.finding_sets(), Cell::new(None));
        for (game, number) in self.games().filter_map(|game| Some((game, number_of(game)?))) {
            let facts = self.facts(game)?;
            let stored = StoredGame {
                block: self,
                game,
                number,
                facts,
                findings: sets.get(usize::from(facts.findings)).copied().unwrap_or_default(),
                opening: OnceCell::new(),
                failure: &failure,
            };
            if let Some(hit) = stored.hit(&mut matcher) {
                visit(&stored, hit);
            }
            failure.take().map_or(Ok(()), Err)?;
        }
        Ok(())
    }
}

impl Database {
    /// The games whose facts `wanted` accepts and that meet `query`. `wanted` is also told the
    /// number of their segment.
    pub fn choose(
        &self,
        wanted: impl Fn(usize, &GameFacts) -> bool + Sync,
        query: Option<&Query>,
        threads: usize,
    ) -> Result<GameSet, DatabaseError> {
        let in_block = |index: usize| -> Result<Vec<bool>, DatabaseError> {
            let segment = self.contents.segments.partition_point(|it| it.blocks.end <= index);
            let block = self.block(index)?;
            let passes = |game| Ok(wanted(segment, &block.facts(game)?));
            let passing = block.games().map(passes).collect::<Result<Vec<bool>, _>>()?;
            let Some(query) = query else { return Ok(passing) };
            let mut matching = vec![false; passing.len()];
            let number_of = |game| passing[block.index(game)].then_some(game + 1);
            block.each_match(query, number_of, |it, _| matching[block.index(it.game)] = true)?;
            Ok(matching)
        };
        let blocks = map_in_order(threads, 0..self.contents.blocks.len(), in_block);
        Ok(GameSet(blocks.into_iter().collect::<Result<Vec<_>, _>>()?.concat()))
    }
}
