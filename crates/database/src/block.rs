//! Reads one block of games. Each of its columns is read when it is first needed.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use crate::bytes::{ByteReader, Strings};
use crate::contents::{BlockColumn, BlockEntry, GameIndex};
use crate::database::{BlockCore, Database};
use crate::error::{DatabaseError, DatabasePart};
use crate::facts::GameFacts;
use crate::line::StoredLine;
use crate::record::{GameDigest, GameRecord};
use crate::tags::StoredTags;
use crate::{rows, skeleton};
use plycheck_pgn::check::{Options, Status, Verifier};
use plycheck_pgn::grammar::{Decoder, Encoding};
use plycheck_query::{CodeSet, openings};

pub(crate) struct StoredBlock<'a> {
    database: &'a Database,
    pub(crate) entry: &'a BlockEntry,
    /// The number of its segment.
    pub(crate) segment: usize,
    core: Arc<BlockCore>,
    /// Whether [`GameFacts::named_ply`] goes by this program's names.
    pub(crate) knows_openings: bool,
    tags: OnceCell<Strings>,
    skeletons: OnceCell<Strings>,
}

impl BlockCore {
    /// The edition of the opening names, and then the sets of findings as names and commas.
    fn after_rows(&self, entry: &BlockEntry) -> ByteReader<'_> {
        ByteReader(self.facts.get(entry.count() * GameFacts::BYTES..).unwrap_or_default())
    }
}

impl Database {
    pub(crate) fn block(&self, index: usize) -> Result<StoredBlock<'_>, DatabaseError> {
        let entry = &self.contents.blocks[index];
        let kept = self.kept.get().and_then(|kept| kept.get(index));
        let core = match kept.and_then(|kept| kept.get()) {
            Some(core) => Arc::clone(core),
            None => {
                let facts = self.facts(entry)?;
                let core = Arc::new(BlockCore { facts, moves: std::sync::OnceLock::new() });
                kept.map_or(&core, |kept| kept.get_or_init(|| core.clone())).clone()
            }
        };
        Ok(StoredBlock {
            database: self,
            entry,
            segment: self.contents.segment_of(index),
            knows_openings: core.after_rows(entry).array()
                == Some(openings::edition().to_le_bytes()),
            core,
            tags: OnceCell::new(),
            skeletons: OnceCell::new(),
        })
    }

    /// A block's rows of facts and what follows them. Format 2 has the rows whole.
    fn facts(&self, entry: &BlockEntry) -> Result<Vec<u8>, DatabaseError> {
        let record = self.read(entry.columns[BlockColumn::Facts as usize], entry.part())?;
        match self.container.format {
            2 => Ok(record),
            _ => rows::unpack(&record, entry.count()).ok_or_else(|| self.damaged(entry.part())),
        }
    }

    /// The block that holds `game`, which the database must have.
    pub(crate) fn block_of(&self, game: GameIndex) -> Result<StoredBlock<'_>, DatabaseError> {
        let index = self.contents.blocks.partition_point(|block| block.games.end <= game);
        match index < self.contents.blocks.len() {
            true => self.block(index),
            false => Err(self.damaged(DatabasePart::Index)),
        }
    }

    /// Visits `games` with their blocks, each of which is read once if the games come in order.
    pub(crate) fn each_of(
        &self,
        games: impl IntoIterator<Item = GameIndex>,
        mut visit: impl FnMut(&StoredBlock<'_>, GameIndex) -> Result<(), DatabaseError>,
    ) -> Result<(), DatabaseError> {
        let mut games = games.into_iter().peekable();
        while let Some(&first) = games.peek() {
            let block = self.block_of(first)?;
            while let Some(game) = games.next_if(|game| block.entry.games.contains(game)) {
                visit(&block, game)?;
            }
        }
        Ok(())
    }
}

impl StoredBlock<'_> {
    pub(crate) fn games(&self) -> Range<GameIndex> {
        self.entry.games.clone()
    }

    pub(crate) fn index(&self, game: GameIndex) -> usize {
        (game - self.entry.games.start) as usize
    }

    #[cold]
    fn damaged(&self) -> DatabaseError {
        self.database.damaged(self.entry.part())
    }

    #[inline(always)]
    pub(crate) fn facts(&self, game: GameIndex) -> Result<GameFacts, DatabaseError> {
        let row = self.core.facts.as_chunks().0.get(self.index(game));
        GameFacts::read(row.ok_or_else(|| self.damaged())?).ok_or_else(|| self.damaged())
    }

    /// The sets that [`GameFacts::findings`] numbers.
    pub(crate) fn finding_sets(&self) -> Vec<CodeSet> {
        let mut sets = self.core.after_rows(self.entry);
        sets.array::<8>();
        let codes = |set: &[u8]| {
            String::from_utf8_lossy(set).split(',').filter_map(|name| name.parse().ok()).collect()
        };
        sets.strings().map(codes).collect()
    }

    #[cold]
    fn strings(&self, column: BlockColumn) -> Result<Strings, DatabaseError> {
        let (extent, part) = (self.entry.columns[column as usize], self.entry.part());
        let bytes = match column {
            BlockColumn::Moves => self.database.read(extent, part)?,
            _ => self.database.unpack(extent, part)?,
        };
        Strings::new(bytes, self.entry.count()).ok_or_else(|| self.damaged())
    }

    fn packed_string<'s>(
        &'s self,
        (cell, column): (&'s OnceCell<Strings>, BlockColumn),
        game: GameIndex,
    ) -> Result<&'s [u8], DatabaseError> {
        if cell.get().is_none() {
            let _ = cell.set(self.strings(column)?);
        }
        cell.get().and_then(|strings| strings.get(self.index(game))).ok_or_else(|| self.damaged())
    }

    #[inline]
    fn line_bytes(&self, game: GameIndex) -> Result<&[u8], DatabaseError> {
        if self.core.moves.get().is_none() {
            let _ = self.core.moves.set(self.strings(BlockColumn::Moves)?);
        }
        let moves = self.core.moves.get();
        moves.and_then(|moves| moves.get(self.index(game))).ok_or_else(|| self.damaged())
    }

    #[inline(always)]
    pub(crate) fn line(&self, game: GameIndex) -> Result<StoredLine<'_>, DatabaseError> {
        StoredLine::read(self.line_bytes(game)?).ok_or_else(|| self.damaged())
    }

    pub(crate) fn tags(&self, game: GameIndex) -> Result<StoredTags<'_>, DatabaseError> {
        self.packed_string((&self.tags, BlockColumn::Tags), game).map(StoredTags)
    }

    pub(crate) fn skeleton(&self, game: GameIndex) -> Result<&[u8], DatabaseError> {
        self.packed_string((&self.skeletons, BlockColumn::Skeletons), game)
    }

    /// Appends the game as it went in.
    pub(crate) fn push_text(
        &self,
        game: GameIndex,
        out: &mut Vec<u8>,
    ) -> Result<(), DatabaseError> {
        skeleton::restore(self.skeleton(game)?, self.tags(game)?, &self.line(game)?, out)
            .ok_or_else(|| self.damaged())
    }

    /// How a game's text is read, where the user has `named` an encoding or none.
    pub(crate) fn options(
        &self,
        game: GameIndex,
        named: Option<Encoding>,
    ) -> Result<Options, DatabaseError> {
        let mut options = Options::default().with_encoding(named.or(self.entry.encoding));
        options.language = self.facts(game)?.language;
        Ok(options)
    }

    /// [`GameDigest::notes`] for each game.
    pub(crate) fn notes(&self) -> Result<Vec<u32>, DatabaseError> {
        let (extent, part) = (self.entry.columns[BlockColumn::Notes as usize], self.entry.part());
        // Format 2 has the rest of the digest before each.
        let (bytes, row_bytes) = match self.database.container.format {
            2 => (self.database.read(extent, part)?, 12),
            _ => (self.database.unpack(extent, part)?, 4),
        };
        let mut rows = bytes.chunks_exact(row_bytes);
        let notes = self.games().map(|_| Some(u32::from_le_bytes(*rows.next()?.last_chunk()?)));
        notes.collect::<Option<_>>().ok_or_else(|| self.damaged())
    }

    /// Whether `game` was stored as text alone by a format that had no variants, so that its facts
    /// may say too little.
    pub(crate) fn is_unreplayed(&self, game: GameIndex) -> Result<bool, DatabaseError> {
        Ok(self.database.format == 2 && self.facts(game)?.status == Status::Skipped)
    }

    /// Such a game, checked afresh.
    pub(crate) fn replayed(&self, game: GameIndex) -> Result<GameRecord, DatabaseError> {
        let (mut text, options) = (Vec::new(), self.options(game, None)?);
        self.push_text(game, &mut text)?;
        let mut verifier = Verifier::new(options);
        verifier.game(&text, &mut ());
        Ok(GameRecord::of(&Decoder::new(&text, options.encoding), &mut verifier))
    }

    /// The games in the form in which they are added to a database.
    pub(crate) fn records(&self) -> Result<Vec<GameRecord>, DatabaseError> {
        let sets = self.finding_sets();
        let record = |(game, notes)| {
            let mut facts = self.facts(game)?;
            (facts.ratings, facts.has_exact_ratings) = self.tags(game)?.ratings();
            if !self.knows_openings {
                facts.named_ply = self.line(game)?.named_ply();
            }
            let mut text = Vec::new();
            if self.entry.encoding.is_some() {
                self.push_text(game, &mut text)?;
            }
            Ok(GameRecord {
                encoding: self.entry.encoding.filter(|_| str::from_utf8(&text).is_err()),
                facts,
                digest: GameDigest::new(self.tags(game)?, self.line_bytes(game)?, &facts, notes),
                findings: sets.get(usize::from(facts.findings)).copied().unwrap_or_default(),
                line: self.line_bytes(game)?.to_vec(),
                tags: self.tags(game)?.0.to_vec(),
                skeleton: self.skeleton(game)?.to_vec(),
            })
        };
        self.games().zip(self.notes()?).map(record).collect()
    }
}
