//! Adds games to a database: at the end of its file, or else in a new file that takes its name.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use plycheck_pgn::check::Status;
use plycheck_pgn::input::Content;

use crate::compaction::compact;
use crate::container::with_header;
use crate::copies::{Admission, GameRegister};
use crate::database::Database;
use crate::error::{DatabaseError, FORMAT, IndexError};
use crate::open::Purpose;
use crate::record::GameRecord;
use crate::writer::{DatabaseWriter, WriteError};
use plycheck_io::{Batch, FileLock, InputFindings, Monitor, OutputSet, Packing};
use plycheck_query::{ChunkSelector, SelectedItem, Selection};

const DEFAULT_PLIES: u8 = 40;

/// A run of `index`.
#[derive(Clone, Debug, Default)]
pub struct Indexing {
    /// The database, which is made if it is missing.
    pub path: PathBuf,
    /// To which ply positions are indexed, if not as before, or to 40 in a new database.
    pub plies: Option<u8>,
    /// Which games of the input are added.
    pub selection: Selection,
    /// Whether only the fullest copy of each game is kept, of those that were there before too.
    pub dedupe: bool,
}

/// What a run of `index` did.
#[derive(Clone, Debug, Default)]
pub struct IndexReport {
    /// To which ply positions are indexed.
    pub depth: u8,
    /// The valid games that were added.
    pub added: u64,
    /// Those that were there already, and were left out.
    pub known: u64,
    /// Those that were there with other annotations. They are stored, and not counted again.
    pub versions: u64,
    /// The games with errors, which are stored but not explored.
    pub invalid: u64,
    /// The games of unknown variants, of which the same holds.
    pub skipped: u64,
    /// The games past the limit of size, which were left out.
    pub oversized: u64,
    /// The games of the input that were left out for a fuller copy.
    pub copies: u64,
    /// The games that were there before, and were removed for a fuller copy.
    pub removed: u64,
    /// The format that the file had, if it was an earlier one, and how many games came from it.
    pub migrated: Option<(u32, u64)>,
    /// How many games the database holds now.
    pub games: u64,
    /// How many of them have all the moves of an earlier one, and are too long for chance.
    pub likely_copies: u64,
    /// Its size.
    pub bytes: u64,
    /// Whether a file had an error outside its games.
    pub has_file_errors: bool,
    /// Why the file could not be compacted afterwards. The games are in it all the same.
    pub compaction_error: Option<Arc<IndexError>>,
}

impl From<WriteError> for IndexError {
    fn from(kind: WriteError) -> IndexError {
        match kind {
            WriteError::Source(error) => error.into(),
            WriteError::Output(error) => error.into(),
        }
    }
}

impl IndexReport {
    /// Whether every game and file that was read is free of errors.
    pub fn is_sound(&self) -> bool {
        self.invalid + self.oversized == 0 && !self.has_file_errors
    }

    /// Whether the database seems to hold enough copies to skew its statistics.
    pub fn has_many_copies(&self) -> bool {
        self.likely_copies >= (self.games / 100).max(10)
    }

    /// How many games the database has gained.
    pub fn stored(&self) -> u64 {
        self.added + self.versions + self.invalid + self.skipped
    }

    fn count(&mut self, admission: Admission) {
        *match admission {
            Admission::Known => &mut self.known,
            Admission::New => &mut self.added,
            Admission::Version => &mut self.versions,
            Admission::Unplayable(Status::Skipped) => &mut self.skipped,
            Admission::Unplayable(_) => &mut self.invalid,
        } += 1;
    }
}

impl Indexing {
    /// Adds the games of `batch`, all at once. Until then readers see the database as it was, and
    /// so it stays if the run fails or is killed.
    pub fn run(&self, batch: &Batch, monitor: &mut dyn Monitor) -> Result<IndexReport, IndexError> {
        if Packing::of(&self.path).is_some() {
            return Err(IndexError::PackedName);
        }
        let _lock = FileLock::acquire(&self.path)?;
        let old = existing(&self.path, batch.threads)?;
        let old_depth = old.as_ref().map(|old| old.contents.depth);
        let depth = self.plies.or(old_depth).unwrap_or(DEFAULT_PLIES);
        let games = old.as_ref().map_or(0, Database::games);
        let migrated =
            old.as_ref().filter(|old| old.format < FORMAT).map(|old| (old.format, games));
        let mut report = IndexReport { depth, games, migrated, ..IndexReport::default() };
        match old {
            Some(old)
                if old.is_indexed_to(depth) && !self.dedupe && !old.container.has_other_names() =>
            {
                self.add_in_place(&old, batch, &mut report, monitor)?
            }
            old => self.write_anew(old.as_ref(), batch, &mut report, monitor)?,
        }
        report.compaction_error = compact(&self.path, batch.threads).err().map(Arc::new);
        report.bytes = self.path.metadata()?.len();
        Ok(report)
    }

    fn add_in_place(
        &self,
        old: &Database,
        batch: &Batch,
        report: &mut IndexReport,
        monitor: &mut dyn Monitor,
    ) -> Result<(), IndexError> {
        let outputs = OutputSet::new(batch);
        let mut writer = DatabaseWriter::adding_to(old, &self.path, &outputs, batch.threads)?;
        self.extend(Some(old), batch, &mut writer, report, monitor)?;
        if report.stored() > 0 {
            writer.commit(report.likely_copies)?;
        }
        Ok(())
    }

    fn write_anew(
        &self,
        old: Option<&Database>,
        batch: &Batch,
        report: &mut IndexReport,
        monitor: &mut dyn Monitor,
    ) -> Result<(), IndexError> {
        let outputs = OutputSet::new(batch);
        let output = outputs.create_database(&self.path)?;
        let mut writer = DatabaseWriter::new(output, report.depth, batch.threads)?;
        if self.dedupe {
            let folder = std::path::absolute(&self.path)?.parent().map(Path::to_owned);
            let mut all = DatabaseWriter::temporary(folder.as_deref(), 0, batch.threads)?;
            self.extend(old, batch, &mut all, report, monitor)?;
            let all = Database::of_file(all.into_file()?, Path::new(""))?;
            let duplicates = all.duplicates(folder.as_deref(), batch.threads)?;
            keep_fullest(&all, old.map_or(0, Database::games), &duplicates, &mut writer, report)?;
        } else {
            self.extend(old, batch, &mut writer, report, monitor)?;
        }
        if report.games == 0 && old.is_none() {
            return Err(IndexError::NoGames);
        }
        let is_indexed_alike = old.is_some_and(|old| old.is_indexed_to(report.depth));
        if report.stored() + report.removed > 0 || !is_indexed_alike {
            outputs.commit_with(with_header(writer.finish(report.likely_copies)?)?)?;
        }
        Ok(())
    }

    /// Writes the games of `old`, and then those of `batch` that are new.
    fn extend(
        &self,
        old: Option<&Database>,
        batch: &Batch,
        writer: &mut DatabaseWriter<impl Write>,
        report: &mut IndexReport,
        monitor: &mut dyn Monitor,
    ) -> Result<(), IndexError> {
        let mut register = old.map(|old| writer.take_over(old)).transpose()?.unwrap_or_default();
        self.selection.run(batch, monitor, records, |done, monitor| {
            let (records, findings) = done.output;
            report.has_file_errors |= !findings.report(monitor);
            report.oversized += u64::from(done.chunk.content == Content::Oversized);
            for mut record in records {
                let admission = register.admit(&mut record)?;
                report.count(admission);
                if admission != Admission::Known {
                    report.games += 1;
                    writer.add(record)?;
                }
            }
            Ok::<(), IndexError>(())
        })?;
        report.likely_copies = register.likely_copies;
        Ok(())
    }
}

/// Writes the games of `all` that are no `duplicates`, and counts again those after the `old` ones.
fn keep_fullest(
    all: &Database,
    old: u64,
    duplicates: &[bool],
    writer: &mut DatabaseWriter<impl Write>,
    report: &mut IndexReport,
) -> Result<(), IndexError> {
    *report =
        IndexReport { added: 0, versions: 0, invalid: 0, skipped: 0, games: 0, ..report.clone() };
    let mut register = GameRegister::default();
    for block in 0..all.contents.blocks.len() {
        let block = all.block(block)?;
        for (game, mut record) in block.games().zip(block.records()?) {
            let admission = match duplicates[game as usize] {
                true => Admission::Known,
                false => register.admit(&mut record)?,
            };
            match (admission, game < old) {
                (Admission::Known, true) => report.removed += 1,
                (Admission::Known, false) => report.copies += 1,
                (_, is_old) => {
                    if !is_old {
                        report.count(admission);
                    }
                    report.games += 1;
                    writer.add(record)?;
                }
            }
        }
    }
    // What is left has only its moves in common, and the advice to dedupe would not help.
    report.likely_copies = 0;
    Ok(())
}

/// The database at `path`, unless there is no file or an empty one.
fn existing(path: &Path, threads: usize) -> Result<Option<Database>, DatabaseError> {
    match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(metadata) if metadata.is_file() && metadata.len() == 0 => Ok(None),
        _ => Database::open(path, Purpose::Reading, threads).map(Some),
    }
}

fn records(selector: &mut ChunkSelector<'_, '_>) -> (Vec<GameRecord>, InputFindings) {
    let (mut records, mut findings) = (Vec::new(), InputFindings::default());
    while let Some(pick) = selector.next() {
        let walk = &mut *selector.walk;
        match pick {
            SelectedItem::Match(..) if walk.chunk.content == Content::Oversized => {
                walk.verifier.report.errors().for_each(|error| findings.add(walk.file, error));
            }
            SelectedItem::Match(game, _) => {
                records.push(GameRecord::of(&walk.decoder(&game), walk.verifier))
            }
            SelectedItem::Passed(_) => {}
            SelectedItem::Finding(finding) => findings.add(walk.file, &finding),
        }
    }
    (records, findings)
}

impl Database {
    /// The games of `batch` in a database that vanishes when it is dropped.
    pub fn temporary(
        batch: &Batch,
        selection: Selection,
        monitor: &mut dyn Monitor,
    ) -> Result<(Database, IndexReport), IndexError> {
        let failed = |error| WriteError::Output(error).of_temporary();
        let mut writer =
            DatabaseWriter::temporary(None, DEFAULT_PLIES, batch.threads).map_err(failed)?;
        let mut report = IndexReport { depth: DEFAULT_PLIES, ..IndexReport::default() };
        let indexing = Indexing { selection, ..Indexing::default() };
        indexing.extend(None, batch, &mut writer, &mut report, monitor)?;
        Ok((Database::of_file(writer.into_file().map_err(failed)?, Path::new(""))?, report))
    }
}
