//! Writes a database: games into blocks, and after each segment of blocks its index.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use plycheck_chess::Color;
use plycheck_io::{Addition, OutputSet};
use plycheck_pgn::grammar::{Encoding, line_breaks};
use rustc_hash::FxHashMap;

use crate::bytes::push_string;
use crate::container::{Appender, Extent, with_header};
use crate::contents::{BLOCK_GAMES, Contents, Segment};
use crate::copies::{Admission, GAME_KEY_BYTES, GameRegister, LINE_KEY_BYTES};
use crate::database::Database;
use crate::error::{DatabaseError, DatabaseErrorKind, DatabasePart};
use crate::facts::PlayerId;
use crate::keys::write_keys;
use crate::positions::PositionIndexer;
use crate::record::GameRecord;
use crate::rows;
use plycheck_query::{CodeSet, openings};

/// A block ends early at this size.
const BLOCK_BYTES: usize = 1 << 20;
/// A segment ends at this many games or bytes of moves and names. Its postings are sorted in memory.
pub(crate) const SEGMENT_GAMES: u64 = if cfg!(test) { 512 } else { 1 << 18 };
pub(crate) const SEGMENT_BYTES: usize = 48 << 20;
const ADDITION_BUFFER_BYTES: usize = 256 << 10;

/// Why a database could not be written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum WriteError {
    /// The one that it continues cannot be read.
    #[error(transparent)]
    Source(#[from] DatabaseError),
    #[error(transparent)]
    Output(#[from] io::Error),
}

impl WriteError {
    pub fn of_temporary(self) -> DatabaseError {
        match self {
            WriteError::Source(error) => error,
            WriteError::Output(error) => DatabaseErrorKind::Io(error).of(Path::new("")),
        }
    }
}

#[derive(Default)]
struct OpenBlock {
    games: u64,
    lines: u64,
    /// In the order of [`BlockColumn`](crate::contents::BlockColumn).
    columns: [Vec<u8>; 5],
    finding_sets: Vec<CodeSet>,
    encoding: Option<Encoding>,
}

#[derive(Default)]
struct OpenSegment {
    games: u64,
    game_keys: Vec<u64>,
    line_keys: Vec<u64>,
    player_ids: FxHashMap<String, PlayerId>,
    /// Their names, in the order of their numbers.
    players: Vec<u8>,
    indexer: PositionIndexer,
}

pub(crate) struct DatabaseWriter<W> {
    out: Appender<W>,
    /// Whether it adds to the file of the database that it takes over.
    is_in_place: bool,
    contents: Contents,
    threads: usize,
    block: OpenBlock,
    segment: OpenSegment,
}

impl<W: Write> DatabaseWriter<W> {
    /// With a `depth` of 0, no positions are indexed.
    pub fn new(out: W, depth: u8, threads: usize) -> io::Result<DatabaseWriter<W>> {
        Ok(DatabaseWriter::with(Appender::new(out)?, false, depth, threads))
    }

    fn with(out: Appender<W>, is_in_place: bool, depth: u8, threads: usize) -> DatabaseWriter<W> {
        DatabaseWriter {
            out,
            is_in_place,
            contents: Contents { depth, ..Contents::default() },
            threads,
            block: OpenBlock::default(),
            segment: OpenSegment::default(),
        }
    }

    /// Starts with the games of `old`, and gives their register. They are indexed anew if the format
    /// or the depth differs. The games of variants that it has as text alone are replayed.
    pub fn take_over<'a>(&mut self, old: &'a Database) -> Result<GameRegister<'a>, WriteError> {
        if old.is_indexed_to(self.contents.depth) {
            old.contents.segments.iter().try_for_each(|it| self.keep_segment(old, it))?;
            return Ok(GameRegister::of(old));
        }
        let mut register = GameRegister::default();
        for block in 0..old.contents.blocks.len() {
            let block = old.block(block)?;
            for (game, mut record) in block.games().zip(block.records()?) {
                if block.is_unreplayed(game)? {
                    record = block.replayed(game)?;
                    record.facts.is_counted = register.admit(&mut record)? == Admission::New;
                } else {
                    register.enter(&record)?;
                }
                self.add(record)?;
            }
        }
        Ok(register)
    }

    /// Takes a segment as it is. Its records are copied, unless they are in this very file.
    pub fn keep_segment(&mut self, old: &Database, segment: &Segment) -> Result<(), WriteError> {
        let mut blocks = old.contents.blocks[segment.blocks.clone()].to_vec();
        let first_block = self.contents.blocks.len();
        let mut segment =
            Segment { blocks: first_block..first_block + blocks.len(), ..segment.clone() };
        if self.is_in_place {
            self.contents.blocks.extend(blocks);
            self.contents.segments.push(segment);
            return Ok(());
        }
        let mut copy = |extent: &mut Extent, part| -> Result<(), WriteError> {
            *extent = self.out.append(&old.read(*extent, part)?)?;
            Ok(())
        };
        for block in &mut blocks {
            let part = block.part();
            block.columns.iter_mut().try_for_each(|column| copy(column, part))?;
        }
        segment.index_mut().try_for_each(|page| copy(page, DatabasePart::Index))?;
        self.contents.blocks.extend(blocks);
        Ok(self.list(segment)?)
    }

    /// Writes the games of `segments` as one.
    pub fn merge_segments(
        &mut self,
        old: &Database,
        segments: &[Segment],
    ) -> Result<(), WriteError> {
        for block in segments.iter().flat_map(|segment| segment.blocks.clone()) {
            old.block(block)?.records()?.into_iter().try_for_each(|record| self.add(record))?;
        }
        self.close_block()?;
        Ok(self.close_segment()?)
    }

    pub fn add(&mut self, record: GameRecord) -> io::Result<()> {
        if self.block.encoding.zip(record.encoding).is_some_and(|(open, new)| open != new) {
            self.end_block()?;
        }
        self.block.encoding = self.block.encoding.or(record.encoding);
        let mut facts = record.facts;
        facts.players = Color::ALL.map(|side| self.segment.player_id(record.player(side)));
        let sets = &mut self.block.finding_sets;
        let known = sets.iter().position(|set| *set == record.findings);
        facts.findings = known.unwrap_or(sets.len()) as u8;
        sets.extend(known.is_none().then_some(record.findings));

        let [all_facts, moves, tags, skeletons, notes] = &mut self.block.columns;
        facts.push(all_facts);
        push_string(moves, &record.line);
        push_string(tags, &record.tags);
        push_string(skeletons, &record.skeleton);
        notes.extend(record.digest.notes.to_le_bytes());
        self.block.games += 1;
        self.block.lines += lines_of(&record.skeleton);

        self.segment.games += 1;
        self.segment.game_keys.extend(record.game_keys());
        self.segment.line_keys.extend(record.line_key());
        if self.contents.depth > 0 {
            self.segment.indexer.add(facts, &record.line);
        }
        let bytes: usize = self.block.columns.iter().map(Vec::len).sum();
        if self.block.games == BLOCK_GAMES || bytes >= BLOCK_BYTES {
            self.end_block()?;
        }
        Ok(())
    }

    /// Closes the block, and the segment too if that is full.
    fn end_block(&mut self) -> io::Result<()> {
        self.close_block()?;
        let bytes = self.segment.indexer.weight() + self.segment.players.len();
        if self.segment.games >= SEGMENT_GAMES || bytes >= SEGMENT_BYTES {
            self.close_segment()?;
        }
        Ok(())
    }

    fn close_block(&mut self) -> io::Result<()> {
        let OpenBlock { games, lines, columns, finding_sets, encoding } =
            std::mem::take(&mut self.block);
        if games == 0 {
            return Ok(());
        }
        let [facts, moves, tags, skeletons, notes] = &columns;
        let mut facts = rows::pack(facts.as_chunks().0);
        facts.extend(openings::edition().to_le_bytes());
        for set in finding_sets {
            let codes: Vec<&str> = set.codes().map(|code| code.name()).collect();
            push_string(&mut facts, codes.join(",").as_bytes());
        }
        let extents = [
            self.out.append(&facts)?,
            self.out.append(moves)?,
            self.out.append_packed(tags)?,
            self.out.append_packed(skeletons)?,
            self.out.append_packed(notes)?,
        ];
        self.contents.add_block(games, lines, extents, encoding);
        Ok(())
    }

    fn close_segment(&mut self) -> io::Result<()> {
        let OpenSegment { games, game_keys, line_keys, players, indexer, .. } =
            std::mem::take(&mut self.segment);
        if games == 0 {
            return Ok(());
        }
        let mut segment = Segment {
            players: self.out.append_packed(&players)?,
            game_keys: write_keys::<GAME_KEY_BYTES>(&game_keys, &mut self.out)?,
            line_keys: write_keys::<LINE_KEY_BYTES>(&line_keys, &mut self.out)?,
            ..self.contents.open_segment()
        };
        if self.contents.depth > 0 {
            indexer.write(self.contents.depth, self.threads, &mut segment, &mut self.out)?;
        }
        self.list(segment)
    }

    fn list(&mut self, mut segment: Segment) -> io::Result<()> {
        segment.listing = self.out.append(&self.contents.listing_of(&segment))?;
        self.contents.segments.push(segment);
        Ok(())
    }

    /// Also gives the header, without which nothing that was written counts.
    pub fn finish(mut self, likely_copies: u64) -> io::Result<(W, Vec<u8>)> {
        self.close_block()?;
        self.close_segment()?;
        self.contents.likely_copies = likely_copies;
        self.out.finish(&self.contents.to_bytes())
    }
}

impl DatabaseWriter<BufWriter<Addition>> {
    /// Writes at the end of `old`, which is at `path` and has the current format.
    pub fn adding_to(
        old: &Database,
        path: &Path,
        outputs: &OutputSet,
        threads: usize,
    ) -> io::Result<Self> {
        let end = old.container.end();
        let addition = outputs.add_to_database(path, &old.container.header(), end)?;
        let out = Appender::at(BufWriter::with_capacity(ADDITION_BUFFER_BYTES, addition), end)?;
        Ok(DatabaseWriter::with(out, true, old.contents.depth, threads))
    }

    pub fn commit(self, likely_copies: u64) -> io::Result<()> {
        let (out, header) = self.finish(likely_copies)?;
        out.into_inner()?.commit(&header)
    }
}

impl DatabaseWriter<BufWriter<File>> {
    /// Writes a file that vanishes when it is closed; in `folder` if that is named, since the
    /// system's temporary folder may be small.
    pub fn temporary(folder: Option<&Path>, depth: u8, threads: usize) -> io::Result<Self> {
        let file = folder.map_or_else(tempfile::tempfile, tempfile::tempfile_in)?;
        DatabaseWriter::new(BufWriter::new(file), depth, threads)
    }

    pub fn into_file(self) -> io::Result<File> {
        Ok(with_header(self.finish(0)?)?.into_inner()?)
    }
}

impl OpenSegment {
    fn player_id(&mut self, name: &str) -> PlayerId {
        if let Some(&id) = self.player_ids.get(name) {
            return id;
        }
        let id = self.player_ids.len() as PlayerId;
        self.player_ids.insert(name.to_owned(), id);
        push_string(&mut self.players, name.as_bytes());
        id
    }
}

/// How many lines a game takes in the PGN that a database stands for, the blank one after it
/// included.
pub(crate) fn lines_of(skeleton: &[u8]) -> u64 {
    line_breaks(skeleton) + 2
}
