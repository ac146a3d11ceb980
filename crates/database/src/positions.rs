//! A segment's index of positions.
//!
//! A game is filed under each of its positions up to the indexed depth, and from there on under each
//! of its pawn structures with their material, of which it has far fewer. So the games that reach a
//! position at any ply are among those filed under two keys. Only some bits of a key are stored:
//! every game that is found is replayed to see whether it belongs. A position with many games also
//! has its statistics ready, which keeps a query as quick for the start as for any other.

use std::io::{self, Write};

use plycheck_chess::{Color, Key, Position, Role};
use xxhash_rust::xxh3::xxh3_64;

use crate::bytes::{ByteReader, push_number, push_string};
use crate::container::Appender;
use crate::contents::{GameIndex, Segment};
use crate::database::Database;
use crate::error::{DatabaseError, DatabasePart};
use crate::facts::GameFacts;
use crate::line::{FirstVisit, StoredLine, unpack};
use crate::summary::{PositionSummary, Summariser};
use crate::threads::map_in_order;

/// A position with this many games in a segment has its statistics stored.
const COMMON: usize = 32;
const SUMMARIES_A_PAGE: usize = 32;
/// Keys are scaled to slots. With this many to a page, most postings take three bytes and half a
/// game is replayed in vain for a key.
const SLOTS_A_PAGE: u64 = 8192;
const POSTINGS_A_PAGE: usize = 4096;
/// Postings are sorted in this many parts by the top bits of their keys, on all threads.
const PARTS: usize = 64;

/// The key for a position past the indexed depth. Only a capture, a pawn move or a drop changes it.
fn structure_key(position: &Position) -> Key {
    let words = Color::ALL.map(|side| {
        let pieces = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];
        let counts = pieces.map(|role| position.pieces(side, role).len() as u8);
        [position.pieces(side, Role::Pawn).0, u32::from_le_bytes(counts).into()]
            .map(u64::to_le_bytes)
    });
    Key(xxh3_64(words.as_flattened().as_flattened()))
}

/// Which of `parts` equal shares of all keys holds `key`.
fn share_of(key: Key, parts: u64) -> u64 {
    ((u128::from(key.0) * u128::from(parts)) >> 64) as u64
}

/// One game under one key.
#[derive(Clone, Copy)]
struct Posting {
    key: Key,
    /// Within the segment.
    game: u32,
    /// Where the game first has the position; `None` under a structure.
    ply: Option<u8>,
}

/// The games of the segment that is being written.
#[derive(Default)]
pub(crate) struct PositionIndexer {
    /// The facts of every game, and where its line is in `lines`.
    games: Vec<(GameFacts, std::ops::Range<usize>)>,
    lines: Vec<u8>,
}

impl PositionIndexer {
    pub fn add(&mut self, facts: GameFacts, line: &[u8]) {
        self.games.push((facts, self.lines.len()..self.lines.len() + line.len()));
        self.lines.extend_from_slice(line);
    }

    /// How many bytes of moves it holds.
    pub fn weight(&self) -> usize {
        self.lines.len()
    }

    fn game(&self, game: u32) -> Option<(&GameFacts, StoredLine<'_>)> {
        let (facts, place) = self.games.get(game as usize).filter(|(facts, _)| facts.is_counted)?;
        Some((facts, StoredLine::read(&self.lines[place.clone()])?))
    }

    /// Writes the pages of the index, and lists them in `segment`.
    pub fn write(
        self,
        depth: u8,
        threads: usize,
        segment: &mut Segment,
        out: &mut Appender<impl Write>,
    ) -> io::Result<()> {
        let mut parts = vec![Vec::new(); PARTS];
        for game in 0..self.games.len() as u32 {
            if let Some((_, line)) = self.game(game) {
                each_key(&line, depth, |key, ply| {
                    parts[share_of(key, PARTS as u64) as usize].push(Posting { key, game, ply });
                });
            }
        }
        let postings: usize = parts.iter().map(Vec::len).sum();
        let pages_a_part = postings.div_ceil(POSTINGS_A_PAGE * PARTS).max(1);
        let written =
            map_in_order(threads, parts.into_iter().enumerate(), |(part, mut postings)| {
                postings.sort_unstable_by_key(|posting| (posting.key, posting.game));
                let pages = part * pages_a_part..(part + 1) * pages_a_part;
                let summaries = self.summaries(&postings, segment.games.start);
                (self.pages(&postings, pages, pages_a_part * PARTS), summaries)
            });
        let mut summaries = Vec::new();
        for (pages, more) in written {
            for page in pages {
                segment.postings.push(out.append(&page)?);
            }
            summaries.extend(more);
        }
        let mut pages = vec![Vec::new(); summaries.len() / SUMMARIES_A_PAGE + 1];
        for (key, summary) in summaries {
            let page = share_of(key, pages.len() as u64) as usize;
            pages[page].extend(key.0.to_le_bytes());
            push_string(&mut pages[page], &summary);
        }
        segment.summaries = pages.iter().map(|page| out.append(page)).collect::<Result<_, _>>()?;
        Ok(())
    }

    /// A page is a sorted list of numbers, each a slot times the segment's games plus a game, and
    /// holds their differences.
    fn pages(&self, sorted: &[Posting], pages: std::ops::Range<usize>, all: usize) -> Vec<Vec<u8>> {
        let slot = |posting: &Posting| share_of(posting.key, all as u64 * SLOTS_A_PAGE);
        let entry = |posting: &Posting| {
            slot(posting) % SLOTS_A_PAGE * self.games.len() as u64 + u64::from(posting.game)
        };
        let end_of = |page: usize| {
            sorted.partition_point(|posting| slot(posting) < page as u64 * SLOTS_A_PAGE)
        };
        let page = |page: usize| {
            let mut entries: Vec<u64> =
                sorted[end_of(page)..end_of(page + 1)].iter().map(entry).collect();
            entries.sort();
            let (mut bytes, mut last) = (Vec::new(), 0);
            for entry in entries {
                push_number(&mut bytes, entry - last);
                last = entry;
            }
            bytes
        };
        pages.map(page).collect()
    }

    fn summaries(&self, sorted: &[Posting], first_game: GameIndex) -> Vec<(Key, Vec<u8>)> {
        let summarise = |same: &[Posting]| {
            let mut summariser = Summariser::default();
            for posting in same {
                let (ply, (facts, line)) = (posting.ply?, self.game(posting.game)?);
                let next = line.packed.get(usize::from(ply)).map(|&mv| unpack(mv));
                let first_visit =
                    FirstVisit { ply: ply.into(), next: next.filter(|mv| !mv.is_null()) };
                summariser.count(
                    first_game + GameIndex::from(posting.game),
                    facts,
                    &line,
                    first_visit,
                );
            }
            Some((same[0].key, summariser.finish().to_bytes()))
        };
        let by_key = sorted.chunk_by(|a, b| a.key == b.key);
        by_key.filter(|same| same.len() >= COMMON).filter_map(summarise).collect()
    }
}

/// Visits each key that a game is filed under, once.
fn each_key(line: &StoredLine<'_>, depth: u8, mut visit: impl FnMut(Key, Option<u8>)) {
    let Some(mut position) = line.start else { return };
    let mut moves = line.real_moves();
    let mut since_progress = Vec::new();
    for ply in 0..=depth {
        if ply > 0 {
            let Some(mv) = moves.next() else { return };
            position.advance(mv);
        }
        if position.halfmove_clock() == 0 && position.variant().has_irreversible_captures() {
            since_progress.clear();
        }
        let key = position.key();
        if !since_progress.contains(&key) {
            since_progress.push(key);
            visit(key, Some(ply));
        }
    }
    for (later, mv) in moves.enumerate() {
        position.advance(mv);
        if later == 0 || mv.resets_clock() || mv.is_drop() {
            visit(structure_key(&position), None);
        }
    }
}

impl Database {
    /// The statistics that `segment` has ready: those of the games that reach `position` within
    /// the indexed depth, if they are many.
    pub(crate) fn ready_summary(
        &self,
        segment: &Segment,
        position: &Position,
    ) -> Result<Option<PositionSummary>, DatabaseError> {
        let key = position.key();
        let page = share_of(key, segment.summaries.len() as u64);
        let Some(&extent) = segment.summaries.get(page as usize) else { return Ok(None) };
        let page = self.read(extent, DatabasePart::Index)?;
        let mut reader = ByteReader(&page);
        while let Some((stored, summary)) = reader.array().zip(reader.string()) {
            if stored == key.0.to_le_bytes() {
                let summary = PositionSummary::read(summary);
                return summary.map(Some).ok_or_else(|| self.damaged(DatabasePart::Index));
            }
        }
        Ok(None)
    }

    /// In rising order, some games of `segment` among which are all that reach `position`; with
    /// `only_late`, all that first do so past the indexed depth.
    pub(crate) fn candidates(
        &self,
        segment: &Segment,
        position: &Position,
        only_late: bool,
    ) -> Result<Vec<GameIndex>, DatabaseError> {
        if segment.postings.is_empty() {
            return Ok(segment.games.clone().collect());
        }
        let mut games = self.filed_under(segment, structure_key(position))?;
        if !only_late {
            games.extend(self.filed_under(segment, position.key())?);
        }
        games.sort();
        games.dedup();
        Ok(games)
    }

    fn filed_under(&self, segment: &Segment, key: Key) -> Result<Vec<GameIndex>, DatabaseError> {
        let slot = share_of(key, segment.postings.len() as u64 * SLOTS_A_PAGE);
        let extent = segment.postings[(slot / SLOTS_A_PAGE) as usize];
        let page = self.read(extent, DatabasePart::Index)?;
        let games = segment.games.end - segment.games.start;
        let lowest = slot % SLOTS_A_PAGE * games;
        let (mut reader, mut entry, mut found) = (ByteReader(&page), 0u64, Vec::new());
        while let Some(step) = reader.number() {
            entry = entry.saturating_add(step);
            if entry >= lowest + games {
                break;
            }
            found.extend(entry.checked_sub(lowest).map(|game| segment.games.start + game));
        }
        Ok(found)
    }
}
