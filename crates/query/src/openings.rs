//! ECO codes and names by position, so that transpositions are recognised.

use std::fmt;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::matching::fold;
use plycheck_chess::notation::{Language, WrittenMove};
use plycheck_chess::{Bitboard, Key, Move, Position, Square};
use plycheck_pgn::finding::Span;
use plycheck_pgn::game::{Game, NodeId};
use plycheck_pgn::grammar::{Parser, Visitor};
use plycheck_pgn::replay::Line;

const VOLUMES: [&str; 5] = [
    include_str!("../data/openings/a.tsv"),
    include_str!("../data/openings/b.tsv"),
    include_str!("../data/openings/c.tsv"),
    include_str!("../data/openings/d.tsv"),
    include_str!("../data/openings/e.tsv"),
];

/// No line in the table is longer.
const LONGEST_LINE: usize = 40;

/// A named position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Opening {
    /// Its code, from A00 to E99.
    pub eco: &'static str,
    /// Its name in English.
    pub name: &'static str,
    /// One way to reach the position, as movetext.
    #[serde(skip)]
    pub line: &'static str,
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.eco, self.name)
    }
}

/// The key of each row's position, in hexadecimal.
const KEYS: &str = include_str!("../data/openings/keys.txt");

fn rows() -> impl Iterator<Item = &'static str> {
    VOLUMES.iter().flat_map(|volume| {
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', volume.as_bytes());
        ends.map(move |end| &volume[std::mem::replace(&mut start, end + 1)..end]).skip(1)
    })
}

fn parse(row: &'static str) -> Option<Opening> {
    let (eco, rest) = (row.get(..3)?, row.get(4..)?);
    let tab = memchr::memchr(b'\t', rest.as_bytes())?;
    Some(Opening { eco, name: &rest[..tab], line: &rest[tab + 1..] })
}

fn all() -> impl Iterator<Item = Opening> {
    rows().filter_map(parse)
}

/// Plays the moves of a line, and remembers them so that the next line can share their start.
struct LinePlayer {
    /// Each move, the position after it, and where its text ends.
    steps: Vec<(Move, Position, usize)>,
    skipped: usize,
}

impl LinePlayer {
    fn position(&self) -> Position {
        self.steps.last().map_or_else(Position::default, |&(_, position, _)| position)
    }

    fn follow(&mut self, parser: &mut Parser, previous: &str, line: &str) {
        let shared = previous.bytes().zip(line.bytes()).take_while(|(a, b)| a == b).count();
        let kept = self.steps.partition_point(|&(.., end)| end < shared);
        self.steps.truncate(kept);
        self.skipped = self.steps.last().map_or(0, |&(.., end)| end);
        // The memo only takes a move that has room and a blank after it.
        parser.game(&[&line.as_bytes()[self.skipped..], b" *       "].concat(), self);
    }
}

impl Visitor for LinePlayer {
    fn written(&mut self, written: &WrittenMove, span: Span) {
        if let Some((mv, after)) = written.resolve(&self.position()) {
            self.steps.push((mv, after, self.skipped + span.end as usize));
        }
    }
}

/// Visits every line with its moves played.
fn each_line(mut visit: impl FnMut(Opening, &LinePlayer)) {
    let (mut parser, mut previous) = (Parser::new(Language::English), "");
    let mut player = LinePlayer { steps: Vec::new(), skipped: 0 };
    for opening in all() {
        player.follow(&mut parser, std::mem::replace(&mut previous, opening.line), opening.line);
        visit(opening, &player);
    }
}

fn table() -> &'static FxHashMap<Key, &'static str> {
    static TABLE: OnceLock<FxHashMap<Key, &'static str>> = OnceLock::new();
    TABLE.get_or_init(|| {
        let keys = KEYS.split_ascii_whitespace().map_while(|key| u64::from_str_radix(key, 16).ok());
        let mut table = FxHashMap::with_capacity_and_hasher(KEYS.len() / 16, Default::default());
        table.extend(keys.map(Key).zip(rows()));
        table
    })
}

/// The moves that lead from `position` to a name, each with the nearest; those with most lines first.
pub fn continuations(position: &Position) -> Vec<(Move, Opening)> {
    // For each move: how many lines take it, and the distance to the nearest name.
    let mut found: Vec<(Move, usize, usize, Opening)> = Vec::new();
    for mv in position.legal_moves() {
        found.extend(of(&position.after(mv)).map(|opening| (mv, 0, 0, opening)));
    }
    each_line(|opening, line| {
        let before =
            std::iter::once(Position::default()).chain(line.steps.iter().map(|step| step.1));
        let is_here = |(before, _): &(Position, _)| before.repeats(position);
        let Some((_, (index, &(mv, ..)))) = before.zip(line.steps.iter().enumerate()).find(is_here)
        else {
            return;
        };
        let distance = line.steps.len() - index;
        match found.iter_mut().find(|known| known.0 == mv) {
            Some(known) if distance < known.2 => *known = (mv, known.1 + 1, distance, opening),
            Some(known) => known.1 += 1,
            None => found.push((mv, 1, distance, opening)),
        }
    });
    found.sort_by_key(|&(_, lines, ..)| std::cmp::Reverse(lines));
    found.into_iter().map(|(mv, .., opening)| (mv, opening)).collect()
}

/// The name of exactly this position.
pub fn of(position: &Position) -> Option<Opening> {
    parse(table().get(&position.key())?).filter(|_| !position.is_chess960())
}

/// The last name among a game's positions.
pub fn latest(positions: impl Iterator<Item = Position>) -> Option<Opening> {
    last_named(positions).map(|(_, opening)| opening)
}

/// The same, with the place of its position among them.
pub fn last_named(positions: impl Iterator<Item = Position>) -> Option<(usize, Opening)> {
    let table = table();
    let standard =
        positions.take(LONGEST_LINE + 1).take_while(|it| !it.is_chess960() && !it.is_variant());
    let rows = standard.enumerate().filter_map(|(ply, it)| Some((ply, *table.get(&it.key())?)));
    rows.last().and_then(|(ply, row)| Some((ply, parse(row)?)))
}

/// Changes whenever the set of named positions does.
pub fn edition() -> u64 {
    static EDITION: OnceLock<u64> = OnceLock::new();
    *EDITION.get_or_init(|| xxhash_rust::xxh3::xxh3_64(KEYS.as_bytes()))
}

/// The last name along a line.
pub fn along(line: &Line) -> Option<Opening> {
    latest(line.positions_from(0).map(|(_, position)| position))
}

/// Like [`along`], for callers with many games. It follows only which squares are occupied, and
/// replays no further than the last ply at which those are a named position's.
pub fn in_bulk(start: &Position, moves: impl Iterator<Item = Move> + Clone) -> Option<Opening> {
    static OCCUPANCIES: OnceLock<OccupancyFilter> = OnceLock::new();
    if start.is_chess960() || start.is_variant() {
        return None;
    }
    let named = OCCUPANCIES.get_or_init(OccupancyFilter::of_named_positions);
    // A bit for each ply that may have a name.
    let (mut occupied, mut likely) = (start.occupied(), 1_u64);
    for (ply, mv) in (1..=LONGEST_LINE).zip(moves.clone()) {
        occupied = occupied_after(occupied, mv);
        likely |= u64::from(named.may_hold(occupied)) << ply;
    }
    // The last of them is nearly always named.
    loop {
        let (ply, mut position) = (likely.checked_ilog2()?, *start);
        moves.clone().take(ply as usize).for_each(|mv| position.advance(mv));
        if let Some(row) = table().get(&position.key()) {
            return parse(row);
        }
        likely ^= 1 << ply;
    }
}

/// A Bloom filter of occupied squares. It needs no branch, and is small enough to stay in the cache.
struct OccupancyFilter(Box<[u64; OccupancyFilter::WORDS]>);

impl OccupancyFilter {
    const WORDS: usize = 1 << 10;

    fn of_named_positions() -> OccupancyFilter {
        let mut words = Box::new([0; OccupancyFilter::WORDS]);
        each_line(|_, line| {
            let (word, bits) = OccupancyFilter::place(line.position().occupied());
            words[word] |= bits;
        });
        OccupancyFilter(words)
    }

    fn place(occupied: Bitboard) -> (usize, u64) {
        let hash = (occupied.0 ^ occupied.0 >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let bit = |shift: u32| 1 << ((hash >> shift) % 64);
        ((hash >> 54) as usize, bit(48) | bit(42) | bit(36))
    }

    fn may_hold(&self, occupied: Bitboard) -> bool {
        let (word, bits) = OccupancyFilter::place(occupied);
        self.0[word] & bits == bits
    }
}

#[inline]
fn occupied_after(occupied: Bitboard, mv: Move) -> Bitboard {
    let (from, target) = (mv.from(), mv.target());
    let moved = occupied & !from.bit() | target.bit();
    if !mv.is_special() {
        return moved;
    }
    let on_own_rank = |file| Square::new(file, from.rank()).bit();
    match mv.wing() {
        Some(wing) => moved & !target.bit() | mv.to().bit() | on_own_rank(wing.rook_file()),
        None if mv.is_null() => occupied,
        None if mv.is_en_passant() => moved ^ on_own_rank(target.file()),
        None => moved,
    }
}

/// The last name on the way to `node`.
pub fn at(game: &Game, node: NodeId) -> Option<Opening> {
    let nodes = std::iter::once(Game::START).chain(game.path(node));
    latest(nodes.map(|node| *game.position(node)))
}

/// The lines whose code or name holds every word of `query`, shortest first.
pub fn search(query: &str) -> Vec<Opening> {
    let mut found: Vec<Opening> = all().filter(|opening| opening.matches(query)).collect();
    found.sort_by_key(|opening| opening.line.matches(' ').count());
    found
}

impl Opening {
    /// Whether the code or the name holds every word of `query`.
    pub fn matches(&self, query: &str) -> bool {
        let plain = |text: &str| fold(text).replace('\'', "").replace("defence", "defense");
        let text = plain(&self.to_string());
        plain(query).split([' ', ',', ':']).all(|word| text.contains(word))
    }

    /// The moves of [`Opening::line`].
    pub fn moves(&self) -> Vec<Move> {
        let mut player = LinePlayer { steps: Vec::new(), skipped: 0 };
        player.follow(&mut Parser::new(Language::English), "", self.line);
        player.steps.into_iter().map(|(mv, ..)| mv).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_replays_to_its_own_name() {
        assert!(all().count() > 3000);
        if std::env::var_os("PLYCHECK_REWRITE_KEYS").is_some() {
            let mut keys = String::new();
            each_line(|_, line| keys += &format!("{:016x}\n", line.position().key().0));
            return std::fs::write(
                concat!(env!("CARGO_MANIFEST_DIR"), "/data/openings/keys.txt"),
                keys,
            )
            .unwrap();
        }
        for opening in all() {
            let moves = opening.moves();
            let written = opening.line.split(' ').filter(|word| !word.ends_with('.')).count();
            assert!(moves.len() == written && written <= LONGEST_LINE, "{opening}");
            let end = moves.iter().fold(Position::default(), |position, &mv| position.after(mv));
            assert_eq!(of(&end), Some(opening));
            assert_eq!(in_bulk(&Position::default(), moves.iter().copied()), Some(opening));
        }
    }
}
