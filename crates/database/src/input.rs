//! A database as an input of the pipeline: its blocks become chunks of PGN.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use plycheck_io::{Batch, GameStore, ReadError, StoreHint, StoredBlock, StoredBlocks};
use plycheck_pgn::check::Options;
use plycheck_pgn::grammar::{Encoding, Place};
use plycheck_pgn::input::{Chunk, ListedGames};
use plycheck_query::Preselection;

use crate::database::Database;
use crate::error::{DatabaseError, DatabasePart};
use crate::open::Purpose;
use crate::preselection::each_match;
use crate::writer::lines_of;

/// Reads `paths` on every core, whether they are PGN files or databases.
pub fn batch(paths: Vec<PathBuf>, options: Options) -> Batch {
    Batch { store: Some(&DatabaseStore), ..Batch::new(paths, options) }
}

/// Opens databases for the pipeline.
#[derive(Debug)]
pub(crate) struct DatabaseStore;

/// A block that is still to be read, by whichever thread.
struct PendingBlock {
    database: Arc<Database>,
    index: usize,
    /// The encoding that the user has named.
    named: Option<Encoding>,
}

impl GameStore for DatabaseStore {
    fn open(
        &self,
        path: &Path,
        named: Option<Encoding>,
        threads: usize,
    ) -> Result<StoredBlocks, ReadError> {
        let database = Arc::new(Database::open(path, Purpose::Reading, threads)?);
        Ok(Box::new((0..database.contents.blocks.len()).map(move |index| {
            Box::new(PendingBlock { database: database.clone(), index, named })
                as Box<dyn StoredBlock>
        })))
    }
}

impl StoredBlock for PendingBlock {
    fn bytes(&self) -> u64 {
        self.database.container.length / self.database.contents.blocks.len() as u64
    }

    fn without_text(&self) -> Chunk {
        let count = self.database.contents.blocks[self.index].count();
        let games = ListedGames { bounds: vec![0..0; count], ..Default::default() };
        Chunk::of_listed(Vec::new(), games, Place::START, self.index == 0)
    }

    /// After a segment's last block, that includes the index.
    fn check_the_rest(&self) -> Result<(), ReadError> {
        let database = &self.database;
        database.block(self.index)?.notes()?;
        let mut segments = database.contents.segments.iter();
        let Some(segment) = segments.find(|segment| segment.blocks.end == self.index + 1) else {
            return Ok(());
        };
        Ok(segment
            .index()
            .try_for_each(|page| database.read(page, DatabasePart::Index).map(drop))?)
    }

    /// Its games, in one chunk for each run of one language. Of a game that `hint` rules
    /// out only the line breaks are left, so that the others keep their places.
    fn chunks(&self, hint: Option<&StoreHint>) -> Result<Vec<Chunk>, ReadError> {
        let preselection = hint.and_then(|hint| hint.downcast_ref::<Preselection>());
        let block = self.database.block(self.index)?;
        // Stored tags that were read in another encoding cannot rule a game out.
        let preselection = preselection.filter(|_| !block.entry.is_reread(self.named));
        let mut wanted = vec![preselection.is_none(); block.entry.count()];
        if let Some(preselection) = preselection {
            each_match(preselection, &block, |game| wanted[block.index(game.game)] = true)?;
            for game in block.games() {
                wanted[block.index(game)] |= block.is_unreplayed(game)?;
            }
        }
        let has_text = wanted.contains(&true);
        let languages = block.games().map(|game| Ok((game, block.facts(game)?.language)));
        let games = languages.collect::<Result<Vec<_>, DatabaseError>>()?;
        let (mut chunks, mut line) = (Vec::new(), block.entry.lines.start + 1);
        for run in games.chunk_by(|a, b| a.1 == b.1) {
            let (start, is_first) = (Place { line, column: 1 }, run[0].0 == 0);
            let (mut text, mut bounds) = (Vec::new(), Vec::with_capacity(run.len()));
            for &(game, _) in run {
                let begun = text.len();
                let mut breaks = if has_text { lines_of(block.skeleton(game)?) } else { 0 };
                line += breaks;
                if wanted[block.index(game)] {
                    block.push_text(game, &mut text)?;
                    breaks = 2;
                }
                bounds.push(begun..text.len());
                text.resize(text.len() + breaks as usize, b'\n');
            }
            let listed = ListedGames { bounds, language: run[0].1 };
            let mut chunk = Chunk::of_listed(text, listed, start, is_first);
            chunk.encoding = self.named.or(block.entry.encoding).or(chunk.encoding);
            chunks.push(chunk);
        }
        Ok(chunks)
    }
}
