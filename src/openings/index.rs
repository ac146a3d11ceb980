//! Adds games to a database, all in one transaction.

use std::io;
use std::path::Path;

use rusqlite::params;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::database::{BLOCK_GAMES, Database, InDatabase, failure, rare_id};
use super::records::{Facts, GameId, MoveCode, PlayerId, Visit, push_line};
use super::summary::Summary;
use crate::batch::{Batch, Monitor, one_line};
use crate::check::Status;
use crate::chess::{Key, Position};
use crate::finding::Severity;
use crate::game::Game;
use crate::input::{GameText, Item, Walk};
use crate::notation::{Language, count};
use crate::pgn::{Date, Tag, TagName, rating_value};

pub(super) const DEFAULT_PLIES: u8 = 40;
/// How many visits are sorted in memory at a time: 160 MiB of them.
const SEGMENT_VISITS: usize = 10 << 20;
/// A position with this many games in a segment has its statistics stored.
const COMMON: usize = 32;

/// A valid game, as a worker prepares it.
struct Prepared {
    facts: Facts,
    names: [String; 2],
    /// Its first moves, if it starts from the standard position.
    line: Vec<MoveCode>,
    visits: Vec<Visit>,
    text: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Counts {
    pub added: u64,
    known: u64,
    pub invalid: u64,
    pub skipped: u64,
    pub faults: u64,
}

/// Which positions are indexed.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    Plies(u8),
    /// One position, however late it arises: all that a single query on a PGN file needs.
    Only(Key),
}

/// Indexes the batch into the database at `path`, which is made if it is missing. Returns the
/// closing report, and whether every file and game was sound.
pub fn index(
    batch: &Batch,
    path: &Path,
    plies: Option<u8>,
    monitor: &mut dyn Monitor,
) -> io::Result<(String, bool)> {
    let is_new = path.metadata().map_or(true, |metadata| metadata.is_file() && metadata.len() == 0);
    let database = if is_new {
        Database::create(path, plies.unwrap_or(DEFAULT_PLIES))?
    } else {
        Database::open(path)?
    };
    let (depth, ..) = database.settings()?;
    if plies.is_some_and(|plies| plies != depth) {
        return Err(failure(
            path,
            format!(
                "it is indexed to {depth} plies, and all its games must be; leave out --plies or name a new file"
            ),
        ));
    }
    let counts = add(&database, batch, Reach::Plies(depth), monitor)?;
    let (games, bytes) = (database.settings()?.1, path.metadata()?.len());
    let [known, invalid, skipped] =
        [counts.known, counts.invalid, counts.skipped].map(|games| count(games, ""));
    let report = format!(
        "Indexed {} to {depth} plies; left out {known} already there, {invalid} invalid and {skipped} of other variants.\n\
         {} holds {} in {:.1} MB, {} a game.\n",
        count(counts.added, "game"),
        crate::pgn::printable(&path.display().to_string()),
        count(games, "game"),
        bytes as f64 / 1e6,
        count(bytes / u64::from(games.max(1)), "byte"),
    );
    Ok((report, counts.invalid + counts.faults == 0))
}

pub(super) fn add(
    database: &Database,
    batch: &Batch,
    reach: Reach,
    monitor: &mut dyn Monitor,
) -> io::Result<Counts> {
    let transaction = rusqlite::Transaction::new_unchecked(
        &database.connection,
        rusqlite::TransactionBehavior::Immediate,
    )
    .within(&database.path)?;
    let mut writer = Writer::new(database)?;
    let (mut counts, mut copies) = (Counts::default(), FxHashMap::<u64, u64>::default());
    let work = |walk: &mut Walk<'_>| {
        let (mut games, mut faults) = (Vec::new(), Vec::new());
        while let Some(item) = walk.next(&mut ()) {
            match item {
                Item::Game(game) => games.push(prepare(walk, &game, reach)),
                Item::Finding(finding) if finding.severity == Severity::Error => {
                    faults.push(one_line(walk.file, &finding))
                }
                Item::Finding(_) => {}
            }
        }
        (games, faults)
    };
    batch.run(monitor, work, |done, monitor| {
        if done.chunk.is_first {
            copies.clear();
        }
        let (games, faults) = done.output;
        counts.faults += faults.len() as u64;
        faults.iter().for_each(|fault| monitor.remark(fault));
        for game in games {
            let mut game = match game {
                Ok(game) => game,
                Err(status) => {
                    *if status == Status::Invalid {
                        &mut counts.invalid
                    } else {
                        &mut counts.skipped
                    } += 1;
                    continue;
                }
            };
            // A file that holds a game twice counts it twice, but only the first time it is added.
            let copy =
                copies.entry(game.facts.digest).and_modify(|copies| *copies += 1).or_default();
            game.facts.digest = game.facts.digest.wrapping_add(*copy);
            if writer.digests.insert(game.facts.digest) {
                counts.added += 1;
                writer.add(game)?;
            } else {
                counts.known += 1;
            }
        }
        Ok(())
    })?;
    writer.finish_segment()?;
    transaction.commit().within(&database.path)?;
    Ok(counts)
}

fn prepare<'a>(walk: &mut Walk<'a>, game: &GameText<'a>, reach: Reach) -> Result<Prepared, Status> {
    let (decoder, report, line) = (walk.decoder(game), &walk.verifier.report, &walk.verifier.line);
    if report.status != Status::Valid {
        return Err(report.status);
    }
    let value = |name| Tag::find(&report.tags, name).map(|tag| tag.value.of(game.text));
    let year = |name| value(name).and_then(Date::parse).and_then(Date::year);
    let mut codes: Vec<MoveCode> =
        line.moves().take_while(|mv| !mv.is_null()).map(|mv| mv.code()).collect();
    // Tags and moves make the game, whatever its line ends, comments or order of tags.
    let tags = report
        .tags
        .iter()
        .map(|tag| xxh3_64_with_seed(tag.value.of(game.text), xxh3_64(tag.name.of(game.text))));
    let moves: Vec<u8> = codes.iter().flat_map(|code| code.to_le_bytes()).collect();
    let facts = Facts {
        digest: xxh3_64_with_seed(&moves, tags.fold(0, u64::wrapping_add)),
        players: [0; 2],
        ratings: [TagName::WhiteElo, TagName::BlackElo]
            .map(|name| value(name).and_then(rating_value).filter(|&rating| rating > 0)),
        year: year(TagName::Date).or_else(|| year(TagName::UtcDate)).filter(|&year| year > 0),
        result: report.result,
    };
    codes.truncate(if let Reach::Plies(plies) = reach { plies } else { u8::MAX }.into());
    let mut visits: Vec<Visit> = Vec::with_capacity(codes.len() + 1);
    for (ply, position) in line.positions_from(0).take(codes.len() + 1) {
        let (key, next) = (position.key(), codes.get(ply as usize).copied().unwrap_or(0));
        let repeated = visits
            .iter()
            .rev()
            .take(position.halfmove_clock() as usize)
            .any(|earlier| earlier.key == key);
        if !repeated && !matches!(reach, Reach::Only(wanted) if wanted != key) {
            visits.push(Visit { key, game: 0, next, ply: ply as u8 });
        }
    }
    if line.start != Position::default() || visits.is_empty() {
        codes.clear();
    }
    let names = [TagName::White, TagName::Black]
        .map(|name| decoder.find(&report.tags, name).unwrap_or("?".into()).into_owned());
    let text = match (reach, walk.verifier.options.language) {
        (Reach::Only(_), _) => String::new(),
        (_, Language::English) => decoder.decode(game.text).into_owned(),
        _ => Game::read(game.text, walk.verifier).to_string(),
    };
    Ok(Prepared { facts, names, line: codes, visits, text: text.into_bytes() })
}

/// Gathers one segment at a time.
struct Writer<'a> {
    database: &'a Database,
    digests: FxHashSet<u64>,
    players: FxHashMap<String, PlayerId>,
    /// The number of the segment's first game.
    first: GameId,
    facts: Vec<Facts>,
    lines: Vec<Vec<MoveCode>>,
    visits: Vec<Visit>,
    /// The text of the block being filled.
    text: Vec<u8>,
    packer: zstd::bulk::Compressor<'static>,
}

impl<'a> Writer<'a> {
    fn new(database: &'a Database) -> io::Result<Writer<'a>> {
        let (mut digests, mut players) = (FxHashSet::default(), FxHashMap::default());
        database.each_game(|facts| digests.extend([facts.digest]))?;
        database.each_player(|id, name| players.extend([(name.to_owned(), id)]))?;
        let blocks: u32 = database
            .connection
            .query_row("SELECT coalesce(max(id) + 1, 0) FROM blocks", [], |row| row.get(0))
            .within(&database.path)?;
        let packer = zstd::bulk::Compressor::new(1)?;
        Ok(Writer {
            database,
            digests,
            players,
            first: blocks * BLOCK_GAMES,
            facts: Vec::new(),
            lines: Vec::new(),
            visits: Vec::new(),
            text: Vec::new(),
            packer,
        })
    }

    fn execute(&self, sql: &str, values: impl rusqlite::Params) -> io::Result<()> {
        self.database
            .connection
            .prepare_cached(sql)
            .and_then(|mut statement| statement.execute(values))
            .map(drop)
            .within(&self.database.path)
    }

    fn add(&mut self, mut game: Prepared) -> io::Result<()> {
        for (id, name) in game.facts.players.iter_mut().zip(game.names) {
            *id = self.players.get(&name).copied().unwrap_or(self.players.len() as PlayerId);
            if *id as usize == self.players.len() {
                self.execute("INSERT INTO players VALUES (?1, ?2)", params![*id, name])?;
                self.players.insert(name, *id);
            }
        }
        let number = self.first + self.facts.len() as GameId;
        self.visits.extend(game.visits.iter().map(|&visit| Visit { game: number, ..visit }));
        self.facts.push(game.facts);
        self.lines.push(game.line);
        self.text.extend(game.text);
        self.text.push(0xFF);
        if (number + 1).is_multiple_of(BLOCK_GAMES) {
            self.finish_block()?;
            if self.visits.len() + 2 * self.facts.len() >= SEGMENT_VISITS {
                self.finish_segment()?;
            }
        }
        Ok(())
    }

    fn finish_block(&mut self) -> io::Result<()> {
        if self.text.is_empty() {
            return Ok(());
        }
        let start = (self.facts.len() - 1) / BLOCK_GAMES as usize * BLOCK_GAMES as usize;
        let (id, mut facts, mut lines) =
            ((self.first + start as GameId) / BLOCK_GAMES, Vec::new(), Vec::new());
        self.facts[start..].iter().for_each(|game| game.push(&mut facts));
        self.lines[start..].iter().for_each(|line| push_line(line, &mut lines));
        let packed = self.packer.compress(&self.text)?;
        self.text.clear();
        self.execute("INSERT INTO blocks VALUES (?1, ?2, ?3)", params![id, facts, lines])?;
        self.execute("INSERT INTO texts VALUES (?1, ?2)", params![id, packed])
    }

    fn finish_segment(&mut self) -> io::Result<()> {
        if self.facts.is_empty() {
            return Ok(());
        }
        self.finish_block()?;
        let (_, _, segment) = self.database.settings()?;
        self.visits.sort_unstable_by_key(|visit| visit.key);
        for bucket in self.visits.chunk_by(|a, b| Visit::bucket(a.key) == Visit::bucket(b.key)) {
            let mut rare = Vec::new();
            for position in bucket.chunk_by(|a, b| a.key == b.key) {
                match position.len() {
                    ..COMMON => position.iter().for_each(|visit| visit.push_keyed(&mut rare)),
                    _ => self.write_common(position)?,
                }
            }
            self.execute(
                "INSERT INTO rare VALUES (?1, ?2)",
                params![rare_id(Visit::bucket(bucket[0].key), segment), rare],
            )?;
        }
        self.execute(
            "UPDATE settings SET games = games + ?1, segments = segments + 1",
            [self.facts.len() as u32],
        )?;
        self.first += (self.facts.len() as GameId).next_multiple_of(BLOCK_GAMES);
        self.facts.clear();
        self.lines.clear();
        self.visits.clear();
        Ok(())
    }

    fn write_common(&self, visits: &[Visit]) -> io::Result<()> {
        let with_game = |&visit: &Visit| {
            let at = (visit.game - self.first) as usize;
            (visit, &self.facts[at], &self.lines[at][..])
        };
        let summary = serde_json::to_string(&Summary::of(visits.iter().map(with_game)))?;
        let mut blob = Vec::new();
        visits.iter().for_each(|visit| visit.push(&mut blob));
        self.execute(
            "INSERT INTO common VALUES (?1, ?2, ?3)",
            params![visits[0].key.0.cast_signed(), summary, blob],
        )
    }
}
