//! Puts stored games to a query, without making their text.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use plycheck_chess::{Bitboard, Color, Position, Role, Variant, packed, with_best_instructions};
use plycheck_pgn::check::Status;

use crate::block::StoredBlock;
use crate::contents::{BLOCK_GAMES, GameIndex};
use crate::database::Database;
use crate::error::DatabaseError;
use crate::facts::GameFacts;
use crate::line::StoredLine;
use crate::players::PlayerMarks;
use crate::reaching::GameSet;
use crate::threads::map_in_order;
use plycheck_query::matching::Player;
use plycheck_query::openings::{self, Opening};
use plycheck_query::{
    Candidate, CodeSet, EarlyVerdict, GameSummary, Hit, LineBounds, Matcher, Query,
};
use plycheck_query::{Selection, Shortcuts};

/// A stored game as a query sees it.
pub(crate) struct StoredGame<'a> {
    block: &'a StoredBlock<'a>,
    pub(crate) game: GameIndex,
    facts: GameFacts,
    findings: CodeSet,
    opening: OnceCell<Option<Opening>>,
    /// A [`Candidate`] cannot fail, so damage that it meets waits here.
    error: &'a Cell<Option<DatabaseError>>,
}

impl StoredGame<'_> {
    fn or_note<T>(&self, result: Result<T, DatabaseError>) -> Option<T> {
        result.map_err(|met| self.error.set(Some(met))).ok()
    }

    fn hit(&self, matcher: &mut Matcher<'_>) -> Option<Hit> {
        let mut bounds = LineBounds::ANY;
        for (fewest, stored) in bounds.fewest.iter_mut().zip(self.facts.fewest) {
            fewest[..5].copy_from_slice(&stored);
        }
        let mut verdict = matcher.judge_early(self, Some(&bounds));
        if verdict == EarlyVerdict::NeedsMoves {
            let line = self.or_note(self.block.line(self.game))?;
            if let Some(start) = &line.start {
                bounds.squares = squares_visited(start, &line);
                verdict = matcher.judge_early(self, Some(&bounds));
                if verdict == EarlyVerdict::NeedsMoves {
                    replay(start, &line, matcher);
                }
            }
        }
        if verdict == EarlyVerdict::Rejected { None } else { matcher.decide(self) }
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
    let landings = packed::target_squares(line.packed);
    Color::ALL.map(|side| {
        let own = &landings[usize::from(side != start.turn())];
        std::array::from_fn(|kind| start.pieces(side, Role::ALL[kind]) | own[kind])
    })
}

impl Candidate for StoredGame<'_> {
    fn number(&self) -> u64 {
        self.game + 1
    }

    fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.or_note(self.block.tags(self.game))?.get(name).map(Cow::Borrowed)
    }

    fn variant(&self) -> Option<Variant> {
        (self.facts.status != Status::Skipped).then_some(self.facts.variant)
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
    /// Puts the games that are `asked` about to the query, and visits those that match.
    pub(crate) fn each_match(
        &self,
        query: &Query,
        asked: impl Fn(GameIndex) -> bool,
        mut visit: impl FnMut(&StoredGame<'_>),
    ) -> Result<(), DatabaseError> {
        let (mut matcher, sets, error) = (query.matcher(), self.finding_sets(), Cell::new(None));
        for game in self.games().filter(|&game| asked(game)) {
            let facts = self.facts(game)?;
            let stored = StoredGame {
                block: self,
                game,
                facts,
                findings: sets.get(usize::from(facts.findings)).copied().unwrap_or_default(),
                opening: OnceCell::new(),
                error: &error,
            };
            if stored.hit(&mut matcher).is_some() {
                visit(&stored);
            }
            error.take().map_or(Ok(()), Err)?;
        }
        Ok(())
    }
}

impl Database {
    /// The games of `selection`. Only those that its shortcuts leave open are put to its query.
    pub fn choose(&self, selection: &Selection, threads: usize) -> Result<GameSet, DatabaseError> {
        let shortcuts = selection.query.shortcuts();
        let names = if shortcuts.players.is_empty() { Vec::new() } else { self.players()? };
        let marks = |&(player, side): &(&Player, _)| {
            PlayerMarks::new(&names, side, |name| player.matches(name))
        };
        let players: Vec<PlayerMarks> = shortcuts.players.iter().map(marks).collect();
        let in_block = |index: usize| -> Result<Vec<bool>, DatabaseError> {
            let block = self.block(index)?;
            let mut truths = Vec::with_capacity(BLOCK_GAMES as usize);
            for game in block.games() {
                truths.push(by_facts(&shortcuts, &players, block.segment, &block.facts(game)?));
            }
            let mut chosen: Vec<bool> = truths.iter().map(|truth| *truth == Some(true)).collect();
            if truths.contains(&None) {
                let is_open = |game| truths[block.index(game)].is_none();
                block.each_match(&selection.query, is_open, |it| {
                    chosen[block.index(it.game)] = true
                })?;
            }
            Ok(chosen)
        };
        let blocks = map_in_order(threads, 0..self.contents.blocks.len(), in_block);
        let mut chosen = blocks.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
        if let Some(limit) = selection.limit {
            chosen
                .iter_mut()
                .filter(|is_in| **is_in)
                .skip(limit as usize)
                .for_each(|it| *it = false);
        }
        Ok(GameSet(chosen))
    }
}

/// Whether a game matches, if its facts say.
#[inline]
fn by_facts(
    shortcuts: &Shortcuts<'_>,
    players: &[PlayerMarks],
    segment: usize,
    facts: &GameFacts,
) -> Option<bool> {
    if !shortcuts.year.admit(facts.year) || !players.iter().all(|it| it.plays_in(segment, facts)) {
        return Some(false);
    }
    let mut is_certain = shortcuts.are_sufficient;
    for (bounds, rating) in shortcuts.ratings.iter().zip(facts.ratings) {
        match bounds.admit(rating) {
            true => {}
            false if rating.is_some() || facts.has_exact_ratings => return Some(false),
            false => is_certain = false,
        }
    }
    is_certain.then_some(true)
}
