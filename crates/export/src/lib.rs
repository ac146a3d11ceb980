//! `export`: selects, cleans and converts games.
//!
//! The workers [`convert`] each selected game to its text. In input order, the [`sink`] then passes
//! that text to its [`files`], holds it back until duplicates are known, or gathers the games for a
//! picture. Games that are left out can go to [`side`] files in the bytes that they had.

pub mod stats;
pub mod table;

mod book;
mod cleaning;
mod convert;
mod drawing;
mod edits;
mod error;
mod files;
mod held;
mod joining;
mod json;
mod labels;
mod pictures;
mod rows;
mod side;
mod sink;
mod tally;
mod target;
mod text;

use std::io::Write;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use plycheck_chess::Color;
use plycheck_pgn::write::Style;

pub use book::BookOptions;
pub use cleaning::{Cleaning, find_duplicates, walk_record};
pub use drawing::{
    DrawnGame, PageCell, PageContent, PagePlayer, PageRecord, PageTable, Painter, PainterError,
    Picture,
};
pub use edits::{Cut, CutPoint, CutPointError, Edits, FenComments, Strip, TagEditError, TagEdits};
pub use error::ExportError;
pub use pictures::render;
pub use tally::{ExportTally, SplitTally};
pub use target::{Target, UnknownTargetError};

use crate::table::{RowKind, TableLayout, TableOptions};
use plycheck_io::{Batch, ChunkResult, GameNumbers, Monitor, Packing};
use plycheck_query::{ChunkSelector, Selection};
use sink::Sink;

/// A run of `export`. By default it writes every game to the stream as PGN.
#[derive(Clone, Debug, Default)]
pub struct Export {
    /// The format.
    pub target: Target,
    /// The file to write in place of the stream.
    pub output: Option<PathBuf>,
    /// Whether the games go after those that the file has.
    pub append: bool,
    /// How the games are shared out among several files.
    pub split: Option<Split>,
    /// Which games are wanted.
    pub selection: Selection,
    /// Whether games with errors, and games of unknown variants, are left out.
    pub valid_only: bool,
    /// Whether only the fullest copy of each game is kept.
    pub dedupe: bool,
    /// Files whose games count as already written.
    pub masters: Vec<PathBuf>,
    /// Where the games go that are left out.
    pub side_files: SideFiles,
    /// What is done to each game.
    pub edits: Edits,
    /// How PGN is laid out.
    pub style: Style,
    /// The rows and columns of a table.
    pub table: TableOptions,
    /// The moves of a book.
    pub book: BookOptions,
    /// For a diagram, the position after this many half-moves instead of the last.
    pub ply: Option<u32>,
    /// Whether a picture has Black at the bottom.
    pub flip: bool,
}

/// How games are shared out among files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Split {
    /// This many to a file.
    Every(NonZeroU64),
    /// A file for each value of this tag.
    ByTag(String),
}

/// Files for the games that are left out, which keep the bytes that they had.
#[derive(Clone, Debug, Default)]
pub struct SideFiles {
    /// For games with errors and games of unknown variants. It implies [`Export::valid_only`].
    pub rejects: Option<PathBuf>,
    /// For games that are not selected.
    pub non_matches: Option<PathBuf>,
    /// For the lesser copies. It implies [`Export::dedupe`].
    pub duplicates: Option<PathBuf>,
}

impl SideFiles {
    /// The files that are asked for.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.rejects, &self.non_matches, &self.duplicates].into_iter().flatten()
    }
}

impl Export {
    /// About how many times as long as the input the output is.
    fn growth(&self) -> usize {
        if self.target == Target::Epd || self.table.rows == RowKind::Moves { 8 } else { 1 }
    }

    /// Converts the batch, and says where every game went. Without an output file it writes to
    /// `stream`.
    pub fn run(
        &self,
        batch: &Batch,
        painter: Painter,
        stream: &mut dyn Write,
        monitor: &mut dyn Monitor,
    ) -> Result<ExportTally, ExportError> {
        self.check()?;
        let layout = rows::layout(self.target, &self.table)?;
        let layout = layout.map(|it| it.probing(&self.selection.tablebases)).transpose()?;
        let layout = layout.as_ref();
        // Where no game's number is shown, a shard can be sought.
        let numbers = match layout.is_some_and(TableLayout::needs_numbers) {
            true => GameNumbers::OnWorkers,
            false if self.target.is_picture() => batch.numbers,
            false => GameNumbers::Unneeded,
        };
        // Several converted chunks wait at once.
        let chunk_bytes = batch.chunk_bytes.div_ceil(self.growth());
        let batch = &Batch { numbers, chunk_bytes, ..batch.clone() };
        let mut sink = Sink::new(self, layout, batch, stream)?;
        sink.read_masters(monitor)?;
        let work = |selector: &mut ChunkSelector<'_, '_>| convert::chunk(self, layout, selector);
        let take = |done: ChunkResult<'_, _>, monitor: &mut dyn Monitor| sink.take(done, monitor);
        // A tag that an edit adds or that the usual table has is no slip.
        let named = layout.filter(|_| !self.table.columns.is_empty() && !self.edits.need_tree());
        let selection = self.selection.showing(named.into_iter().flat_map(TableLayout::properties));
        let selected = match self.side_files.non_matches {
            Some(_) => selection.run_over_all(batch, monitor, work, take)?,
            None => selection.run(batch, monitor, work, take)?,
        };
        sink.finish(selected.read, painter)
    }

    /// Refuses what cannot be done together, before anything is read.
    fn check(&self) -> Result<(), ExportError> {
        self.edits.tags.check()?;
        if self.target.is_picture() && (self.split.is_some() || self.dedupes() || self.append) {
            return Err(ExportError::WholePicture);
        }
        if self.output.is_none() && (self.split.is_some() || self.append) {
            return Err(ExportError::NoFileName);
        }
        if self.append && matches!(self.split, Some(Split::Every(_))) {
            return Err(ExportError::AppendToNumbered);
        }
        if self.target.table_format().is_none() && !self.table.is_default() {
            return Err(ExportError::NoTable);
        }
        if self.target == Target::Parquet && self.append {
            return Err(ExportError::AppendToParquet);
        }
        let is_packed = self.output.as_deref().and_then(Packing::of).is_some();
        if self.target == Target::Parquet && is_packed {
            return Err(ExportError::PackedParquet);
        }
        if self.target != Target::Book && self.book != BookOptions::default() {
            return Err(ExportError::NoBook);
        }
        if self.target == Target::Book && (self.append || is_packed) {
            return Err(ExportError::WholeBook);
        }
        if self.ply.is_some() && self.target != Target::Svg {
            return Err(ExportError::PlyWithoutDiagram);
        }
        let paths = Vec::from_iter(self.output.iter().chain(self.side_files.paths()));
        for (index, &path) in paths.iter().enumerate() {
            if paths[..index].iter().any(|other| same_place(path, other)) {
                return Err(ExportError::SameFile(path.clone()));
            }
        }
        Ok(())
    }

    fn dedupes(&self) -> bool {
        self.dedupe || self.side_files.duplicates.is_some() || !self.masters.is_empty()
    }

    fn side(&self) -> Color {
        if self.flip { Color::Black } else { Color::White }
    }

    /// Where temporary files go: beside the output, unless that is a device or a pipe.
    fn folder(&self) -> Option<PathBuf> {
        let output = self.output.as_ref().filter(|path| path.is_file() || !path.exists())?;
        std::path::absolute(output).ok()?.parent().map(Path::to_owned)
    }
}

/// Whether two paths lead to one file, which need not exist.
fn same_place(first: &Path, second: &Path) -> bool {
    let place = |path: &Path| {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path)).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    first == second || place(first).is_some_and(|first| Some(first) == place(second))
}
