//! Writes a database: games into blocks, and after each segment of blocks its index.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use plycheck_chess::Color;
use plycheck_pgn::grammar::{Encoding, line_breaks};
use rustc_hash::FxHashMap;

use crate::bytes::push_string;
use crate::container::{Appender, Extent};
use crate::contents::{BLOCK_GAMES, BlockColumn, Contents, Segment};
use crate::copies::{Admission, GameRegister};
use crate::database::Database;
use crate::error::{DatabaseError, DatabaseErrorKind, DatabasePart, FORMAT};
use crate::facts::PlayerId;
use crate::positions::PositionIndexer;
use crate::record::GameRecord;
use plycheck_query::CodeSet;
use plycheck_query::openings;

/// A block ends early at this size.
const BLOCK_BYTES: usize = 1 << 20;
/// A segment ends at this many games or bytes of moves and names. Its postings are sorted in memory.
const SEGMENT_GAMES: u64 = if cfg!(test) { 512 } else { 1 << 18 };
const SEGMENT_BYTES: usize = 48 << 20;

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
    /// In the order of [`BlockColumn`].
    columns: [Vec<u8>; 5],
    finding_sets: Vec<CodeSet>,
    encoding: Option<Encoding>,
}

#[derive(Default)]
struct OpenSegment {
    games: u64,
    counted: u64,
    player_ids: FxHashMap<String, PlayerId>,
    /// Their names, in the order of their numbers.
    players: Vec<u8>,
    indexer: PositionIndexer,
}

pub(crate) struct DatabaseWriter<W> {
    out: Appender<W>,
    contents: Contents,
    threads: usize,
    block: OpenBlock,
    segment: OpenSegment,
}

impl<W: Write> DatabaseWriter<W> {
    /// With a `depth` of 0, no positions are indexed.
    pub fn new(out: W, depth: u8, threads: usize) -> io::Result<DatabaseWriter<W>> {
        Ok(DatabaseWriter {
            out: Appender::new(out)?,
            contents: Contents { depth, ..Contents::default() },
            threads,
            block: OpenBlock::default(),
            segment: OpenSegment::default(),
        })
    }

    /// Starts with the games of `old`. Its last segment is taken up again, so that the file does
    /// not depend on how many runs made it; the others are copied as they are. The games of
    /// variants that it has as text alone are replayed, and entered in `register`.
    pub fn take_over(
        &mut self,
        old: &Database,
        register: &mut GameRegister,
    ) -> Result<(), WriteError> {
        let Some((last, full)) = old.contents.segments.split_last() else { return Ok(()) };
        let is_indexed_alike = old.format == FORMAT && old.contents.depth == self.contents.depth;
        let mut blocks = 0..last.blocks.end;
        for segment in full.iter().filter(|_| is_indexed_alike) {
            self.copy_segment(old, segment)?;
            blocks.start = segment.blocks.end;
        }
        for block in blocks {
            let block = old.block(block)?;
            for (game, mut record) in block.games().zip(block.records()?) {
                if block.is_unreplayed(game)? {
                    record = block.replayed(game)?;
                    record.facts.is_counted = register.admit(&mut record) == Admission::New;
                }
                self.add(record)?;
            }
        }
        Ok(())
    }

    fn copy_segment(&mut self, old: &Database, segment: &Segment) -> Result<(), WriteError> {
        let mut copy = |extent: &mut Extent, part| -> Result<(), WriteError> {
            *extent = self.out.append(&old.read(*extent, part)?)?;
            Ok(())
        };
        for block in &old.contents.blocks[segment.blocks.clone()] {
            let mut copied = block.clone();
            copied.columns.iter_mut().try_for_each(|column| copy(column, block.part()))?;
            self.contents.blocks.push(copied);
        }
        let mut segment = segment.clone();
        copy(&mut segment.players, DatabasePart::Index)?;
        for page in segment.postings.iter_mut().chain(&mut segment.summaries) {
            copy(page, DatabasePart::Index)?;
        }
        self.contents.segments.push(segment);
        Ok(())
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

        let [all_facts, moves, tags, skeletons, digests] = &mut self.block.columns;
        facts.push(all_facts);
        push_string(moves, &record.line);
        push_string(tags, &record.tags);
        push_string(skeletons, &record.skeleton);
        record.digest.push(digests);
        self.block.games += 1;
        self.block.lines += lines_of(&record.skeleton);

        self.segment.games += 1;
        self.segment.counted += u64::from(facts.is_counted);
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
        let OpenBlock { games, lines, mut columns, finding_sets, encoding } =
            std::mem::take(&mut self.block);
        if games == 0 {
            return Ok(());
        }
        columns[BlockColumn::Facts as usize].extend(openings::edition().to_le_bytes());
        for set in finding_sets {
            let codes: Vec<&str> = set.codes().map(|code| code.name()).collect();
            push_string(&mut columns[BlockColumn::Facts as usize], codes.join(",").as_bytes());
        }
        let [facts, moves, tags, skeletons, digests] = &columns;
        let extents = [
            self.out.append(facts)?,
            self.out.append(moves)?,
            self.out.append_packed(tags)?,
            self.out.append_packed(skeletons)?,
            self.out.append(digests)?,
        ];
        self.contents.add_block(games, lines, extents, encoding);
        Ok(())
    }

    fn close_segment(&mut self) -> io::Result<()> {
        let OpenSegment { games, counted, players, indexer, .. } =
            std::mem::take(&mut self.segment);
        if games == 0 {
            return Ok(());
        }
        let players = self.out.append_packed(&players)?;
        let mut segment = Segment { counted, players, ..self.contents.open_segment() };
        if self.contents.depth > 0 {
            indexer.write(self.contents.depth, self.threads, &mut segment, &mut self.out)?;
        }
        self.contents.segments.push(segment);
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.close_block()?;
        self.close_segment()?;
        self.out.finish(&self.contents.to_bytes())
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
        Ok(self.finish()?.into_inner()?)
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
