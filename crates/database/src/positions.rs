//! A segment's index of positions.
//!
//! A game is filed under each of its pawn structures with their material, of which it has far fewer
//! than positions. Up to the indexed depth, a structure that many games share would say too little,
//! so there it is filed under each position instead. The games that reach a position at any ply are
//! thus among those filed under two keys. Only some bits of a key and of a game's number are stored:
//! every game that is found is replayed to see whether it belongs. A position with many games also
//! has its statistics ready, which keeps a query as quick for the start as for any other.

use std::io::{self, Write};

use plycheck_chess::{Color, Key, Move, Position, Role};
use xxhash_rust::xxh3::xxh3_64;

use crate::bytes::{ByteReader, push_string};
use crate::container::Appender;
use crate::contents::{GameIndex, Segment};
use crate::database::Database;
use crate::error::{DatabaseError, DatabasePart};
use crate::facts::GameFacts;
use crate::gaps;
use crate::keys::share_of;
use crate::line::{FirstVisit, StoredLine, unpack};
use crate::summary::{PositionSummary, Summariser};
use crate::threads::map_in_order;

/// A position with this many games in a segment has its statistics stored.
const COMMON: usize = 32;
/// The games of a structure that has this many in a segment are filed under their positions.
const COMMON_STRUCTURE: u8 = 16;
const SUMMARIES_A_PAGE: usize = 32;
const POSTINGS_A_PAGE: usize = 4096;
/// Postings are sorted in up to this many parts by the top bits of their keys, on all threads.
const MOST_PARTS: usize = 64;
const LEAST_GAMES_A_PART: usize = 256;

/// How exactly a posting names its key and its game.
struct Precision {
    /// Keys are scaled to slots. With half as many as postings, a key finds two postings in vain.
    slots_a_page: u64,
    /// It names a group of this many neighbours. Replaying them costs less than reading their block.
    group_games: u64,
}

const PRECISION: Precision = Precision { slots_a_page: 2048, group_games: 4 };
const FORMAT_2_PRECISION: Precision = Precision { slots_a_page: 8192, group_games: 1 };

fn changes_structure(mv: Move) -> bool {
    mv.resets_clock() || mv.is_drop()
}

/// The key of the pawns and the material.
fn structure_key(position: &Position) -> Key {
    let words = Color::ALL.map(|side| {
        let pieces = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];
        let counts = pieces.map(|role| position.pieces(side, role).len() as u8);
        [position.pieces(side, Role::Pawn).0, u32::from_le_bytes(counts).into()]
            .map(u64::to_le_bytes)
    });
    Key(xxh3_64(words.as_flattened().as_flattened()))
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
        let part_count = (self.games.len() / LEAST_GAMES_A_PART).clamp(1, MOST_PARTS);
        let parts = self.postings(depth, part_count);
        let postings: usize = parts.iter().map(Vec::len).sum();
        let pages_a_part = postings.div_ceil(POSTINGS_A_PAGE * part_count).max(1);
        let written =
            map_in_order(threads, parts.into_iter().enumerate(), |(part, mut postings)| {
                postings.sort_unstable_by_key(|posting| (posting.key, posting.game));
                let pages = part * pages_a_part..(part + 1) * pages_a_part;
                let summaries = self.summaries(&postings, segment.games.start);
                (self.pages(&postings, pages, pages_a_part * part_count), summaries)
            });
        let mut summaries = Vec::new();
        for (pages, more) in written {
            for page in pages? {
                segment.postings.push(out.append(&page)?);
            }
            summaries.extend(more);
        }
        let mut pages = vec![Vec::new(); summaries.len() / SUMMARIES_A_PAGE + 1];
        for (key, summary) in summaries {
            let page = share_of(key.0, pages.len() as u64) as usize;
            pages[page].extend(key.0.to_le_bytes());
            push_string(&mut pages[page], &summary);
        }
        segment.summaries =
            pages.iter().map(|page| out.append_packed(page)).collect::<Result<_, _>>()?;
        Ok(())
    }

    /// All the postings, in `part_count` shares of the keys.
    fn postings(&self, depth: u8, part_count: usize) -> Vec<Vec<Posting>> {
        let lines = || (0..self.games.len() as u32).filter_map(|at| Some((at, self.game(at)?.1)));
        // Structures that share a counter are only taken for common sooner.
        let counters = 16 * self.games.len();
        let counter = |structure: Key| share_of(structure.0, counters as u64) as usize;
        let mut counts = vec![0u8; counters];
        for (_, line) in lines() {
            each_early_structure(&line, depth, |structure| {
                counts[counter(structure)] = counts[counter(structure)].saturating_add(1);
            });
        }
        let is_common = |structure| counts[counter(structure)] >= COMMON_STRUCTURE;
        let mut parts = vec![Vec::new(); part_count];
        for (game, line) in lines() {
            each_key(&line, depth, is_common, |key, ply| {
                parts[share_of(key.0, part_count as u64) as usize].push(Posting { key, game, ply });
            });
        }
        parts
    }

    /// A page is a sorted list of numbers, each a slot times the segment's groups plus a group.
    fn pages(
        &self,
        sorted: &[Posting],
        pages: std::ops::Range<usize>,
        all: usize,
    ) -> io::Result<Vec<Vec<u8>>> {
        let Precision { slots_a_page, group_games } = PRECISION;
        let groups = (self.games.len() as u64).div_ceil(group_games);
        let slot = |posting: &Posting| share_of(posting.key.0, all as u64 * slots_a_page);
        let entry = |posting: &Posting| {
            (slot(posting) % slots_a_page * groups + u64::from(posting.game) / group_games) as u32
        };
        let end_of = |page: usize| {
            sorted.partition_point(|posting| slot(posting) < page as u64 * slots_a_page)
        };
        let page = |page: usize| {
            let mut entries: Vec<u32> =
                sorted[end_of(page)..end_of(page + 1)].iter().map(entry).collect();
            entries.sort();
            entries.dedup();
            gaps::pack(&entries)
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

/// Visits the structures that a game has up to `depth`.
fn each_early_structure(line: &StoredLine<'_>, depth: u8, mut visit: impl FnMut(Key)) {
    let Some(mut position) = line.start else { return };
    visit(structure_key(&position));
    for mv in line.real_moves().take(depth.into()) {
        position.advance(mv);
        if changes_structure(mv) {
            visit(structure_key(&position));
        }
    }
}

/// Visits each key that a game is filed under; that of a position once, with its first ply.
fn each_key(
    line: &StoredLine<'_>,
    depth: u8,
    is_common: impl Fn(Key) -> bool,
    mut visit: impl FnMut(Key, Option<u8>),
) {
    let Some(mut position) = line.start else { return };
    let (mut moves, mut since_progress) = (line.real_moves(), Vec::new());
    // The present structure, until the game is filed under it.
    let mut unfiled = Some(structure_key(&position));
    for ply in 0..=usize::MAX {
        if ply <= depth.into() && unfiled.is_some_and(&is_common) {
            if position.halfmove_clock() == 0 && position.variant().has_irreversible_captures() {
                since_progress.clear();
            }
            let key = position.key();
            if !since_progress.contains(&key) {
                since_progress.push(key);
                visit(key, Some(ply as u8));
            }
        } else if let Some(structure) = unfiled.take() {
            visit(structure, None);
        }
        let Some(mv) = moves.next() else { return };
        position.advance(mv);
        if changes_structure(mv) {
            unfiled = Some(structure_key(&position));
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
        let page = share_of(key.0, segment.summaries.len() as u64);
        let Some(&extent) = segment.summaries.get(page as usize) else { return Ok(None) };
        let page = match self.container.format {
            2 => self.read(extent, DatabasePart::Index)?,
            _ => self.unpack(extent, DatabasePart::Index)?,
        };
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
        let is_format_2 = self.container.format == 2;
        let Precision { slots_a_page, group_games } =
            if is_format_2 { FORMAT_2_PRECISION } else { PRECISION };
        let slot = share_of(key.0, segment.postings.len() as u64 * slots_a_page);
        let page =
            self.read(segment.postings[(slot / slots_a_page) as usize], DatabasePart::Index)?;
        let groups = (segment.games.end - segment.games.start).div_ceil(group_games);
        let wanted = slot % slots_a_page * groups..(slot % slots_a_page + 1) * groups;
        let found = if is_format_2 {
            let mut reader = ByteReader(&page);
            entries_within(std::iter::from_fn(|| reader.number()), wanted)
        } else {
            let gaps = gaps::unpack(&page).ok_or_else(|| self.damaged(DatabasePart::Index))?;
            entries_within(gaps, wanted)
        };
        let games = |group: u64| {
            let first = segment.games.start + group * group_games;
            first..segment.games.end.min(first + group_games)
        };
        Ok(found.into_iter().flat_map(games).collect())
    }
}

/// The entries of a page that are `wanted`, counted from the start of that range.
fn entries_within(gaps: impl Iterator<Item = u64>, wanted: std::ops::Range<u64>) -> Vec<u64> {
    let entries = gaps.scan(0u64, |entry, gap| {
        *entry = entry.saturating_add(gap);
        Some(*entry).filter(|&entry| entry < wanted.end)
    });
    entries.filter_map(|entry| entry.checked_sub(wanted.start)).collect()
}
