//! A worker's view of one chunk: its games, each marked as selected or not.

use plycheck_pgn::check::Verifier;
use plycheck_pgn::finding::Finding;
use plycheck_pgn::input::{Content, GameText, Item, Walk};
use plycheck_pgn::internal::ReportExt;
use plycheck_pgn::replay::Observer;

use crate::checked::CheckedGame;
use crate::checked::MatchOutcome;
use crate::matcher::{Hit, Matcher};
use crate::selection::Selection;

/// What comes next in a chunk.
pub enum SelectedItem<'a> {
    /// A selected game. The walk holds the report on it.
    Match(GameText<'a>, Hit),
    /// A game that is not selected, and may not have been replayed. If it is a database's, its
    /// text may be missing.
    Passed(GameText<'a>),
    /// A finding that belongs to no game.
    Finding(Box<Finding>),
}

/// What a chunk adds to the counts of a run.
pub(crate) struct ChunkCounts {
    /// How many matches it may have.
    pub room: u64,
    pub read: u64,
    pub matched: u64,
    /// The query's tags that none of its games has.
    pub absent: Vec<String>,
}

/// Goes through the games of a chunk, and checks those that are selected.
pub struct ChunkSelector<'s, 'w> {
    /// The walk through the chunk, for the report on the last match and for places.
    pub walk: &'s mut Walk<'w>,
    /// `None` if every game matches.
    matcher: Option<Matcher<'s>>,
    /// How many games of the input come before the chunk.
    games_before: u64,
    last_game: u64,
    pub(crate) counts: ChunkCounts,
}

impl<'s, 'w> ChunkSelector<'s, 'w> {
    pub(crate) fn new(
        walk: &'s mut Walk<'w>,
        selection: &'s Selection,
        games_before: u64,
        last_game: Option<u64>,
        room: u64,
    ) -> ChunkSelector<'s, 'w> {
        let query = &selection.query;
        let absent = selection.tags().into_iter().map(str::to_owned).collect();
        ChunkSelector {
            walk,
            matcher: (!query.is_empty()).then(|| query.matcher()),
            games_before,
            last_game: last_game.unwrap_or(u64::MAX),
            counts: ChunkCounts { room, read: 0, matched: 0, absent },
        }
    }

    /// The next game or finding.
    #[expect(clippy::should_implement_trait, reason = "a match is looked at through the selector")]
    #[inline]
    pub fn next(&mut self) -> Option<SelectedItem<'w>> {
        self.next_item(&mut (), false)
    }

    /// Like [`ChunkSelector::next`], but shows `observer` the replay of a game that matches, and of no other.
    #[inline]
    pub fn next_observed(&mut self, observer: &mut impl Observer) -> Option<SelectedItem<'w>> {
        self.next_item(observer, true)
    }

    /// Takes the last match back, so that it does not count towards the limit.
    pub fn decline(&mut self) {
        self.counts.matched = self.counts.matched.saturating_sub(1);
    }

    /// The last match, to be asked for its fields and tags.
    pub fn game<'g>(&'g mut self, text: &GameText<'g>, hit: Hit) -> CheckedGame<'g> {
        CheckedGame::new(self.walk.verifier, text.text, hit.number)
    }

    #[inline]
    fn next_item(
        &mut self,
        observer: &mut impl Observer,
        is_observed: bool,
    ) -> Option<SelectedItem<'w>> {
        let number = self.games_before + self.walk.games + 1;
        if self.counts.matched == self.counts.room || number > self.last_game {
            return None;
        }
        if let Some(text) = self.walk.pass_ruled_out() {
            self.counts.read += 1;
            return Some(SelectedItem::Passed(text));
        }
        let (mut hit, matcher) = (Some(Hit { number, ply: None }), self.matcher.as_mut());
        let item = self.walk.next_by(|verifier: &mut Verifier, text| {
            let head = verifier.read_tags(text);
            match matcher.map(|matcher| matcher.try_game(verifier, text, head, number)) {
                None => {}
                Some(MatchOutcome::ByTags(found)) => hit = found,
                Some(MatchOutcome::Replayed(found, length)) => {
                    hit = found;
                    if hit.is_none() || !is_observed {
                        return length;
                    }
                }
            }
            match hit {
                Some(_) => verifier.check_moves(text, head, observer),
                None => verifier.pass_over(text, head),
            }
        })?;
        let text = match item {
            Item::Finding(finding) => return Some(SelectedItem::Finding(finding)),
            Item::Game(text) => text,
        };
        if self.walk.chunk.content == Content::Oversized
            && let Some(matcher) = &mut self.matcher
        {
            hit = matcher.try_oversized(self.walk.verifier, text.text, number);
        }
        if !self.counts.absent.is_empty() {
            let (decoder, tags) = (self.walk.decoder(&text), self.walk.verifier.report.tags());
            self.counts.absent.retain(|name| decoder.named(tags, name).is_none());
        }
        self.counts.read += 1;
        self.counts.matched += u64::from(hit.is_some());
        Some(hit.map_or(SelectedItem::Passed(text), |hit| SelectedItem::Match(text, hit)))
    }
}
