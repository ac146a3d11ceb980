//! Takes the workers' results in input order, and sends each game where it belongs.

use std::io::Write;
use std::path::PathBuf;

use plycheck_pgn::input::{Item, Walk};

use super::convert::{Converted, Disposal, Handled};
use super::files::Files;
use super::held::HeldGames;
use super::pictures::PictureGames;
use super::side::SideFile;
use super::{Export, ExportError, ExportTally, Painter, SideFiles, same_place};
use crate::table::TableLayout;
use plycheck_io::{Batch, ChunkResult, InputFindings, Monitor, Notice, OutputSet};
use plycheck_query::dedupe::Identity;

/// How many games with errors the monitor is told of.
const MOST_COMPLAINTS: u64 = 20;

pub(crate) struct Sink<'a> {
    export: &'a Export,
    batch: &'a Batch,
    files: Files<'a>,
    held: Option<HeldGames>,
    gathering: PictureGames,
    rejects: Option<SideFile>,
    non_matches: Option<SideFile>,
    duplicates: Option<SideFile>,
    tally: ExportTally,
    complaints: u64,
    has_input: bool,
}

impl<'a> Sink<'a> {
    pub fn new(
        export: &'a Export,
        layout: Option<&'a TableLayout>,
        batch: &'a Batch,
        stream: &'a mut dyn Write,
    ) -> Result<Sink<'a>, ExportError> {
        let outputs = OutputSet::new(batch).protecting(&export.masters);
        let side_file = |path: &Option<PathBuf>| SideFile::create(path.as_deref(), &outputs);
        let SideFiles { rejects, non_matches, duplicates } = &export.side_files;
        let (rejects, non_matches, duplicates) =
            (side_file(rejects)?, side_file(non_matches)?, side_file(duplicates)?);
        Ok(Sink {
            export,
            batch,
            files: Files::new(export, layout, batch.threads, outputs, stream)?,
            held: HeldGames::new(export, export.folder().as_deref())?,
            gathering: PictureGames::default(),
            rejects,
            non_matches,
            duplicates,
            tally: ExportTally::default(),
            complaints: 0,
            has_input: false,
        })
    }

    /// Files the games of the master files. The output is locked by now, in case it is one of them.
    pub fn read_masters(&mut self, monitor: &mut dyn Monitor) -> Result<(), ExportError> {
        let Export { masters, append, output, .. } = self.export;
        let is_yet_to_come = |path: &PathBuf| {
            *append && !path.exists() && output.iter().any(|output| same_place(output, path))
        };
        let paths: Vec<PathBuf> =
            masters.iter().filter(|path| !is_yet_to_come(path)).cloned().collect();
        let Some(held) = self.held.as_mut().filter(|_| !paths.is_empty()) else { return Ok(()) };
        Batch { paths, shard: None, ..self.batch.clone() }.run(
            monitor,
            identities,
            |done, monitor| {
                let (identities, faults) = done.output;
                faults.refuse(monitor);
                identities
                    .iter()
                    .try_for_each(|identity| held.add_master(identity))
                    .map_err(ExportError::from)
            },
        )?;
        if self.batch.loss.is_set() { Err(ExportError::UnreadMaster) } else { Ok(()) }
    }

    pub fn take(
        &mut self,
        done: ChunkResult<'_, Converted>,
        monitor: &mut dyn Monitor,
    ) -> Result<(), ExportError> {
        self.has_input = true;
        for side_file in [&mut self.rejects, &mut self.non_matches].into_iter().flatten() {
            side_file.follow(done.chunk)?;
        }
        for game in &done.output.games {
            self.place(game, &done)?;
            if let Some(complaint) = &game.complaint {
                self.tally.has_errors |= complaint.is_error();
                self.complaints += 1;
                if self.complaints <= MOST_COMPLAINTS {
                    monitor.notice(Notice::finding(done.file, complaint));
                }
            }
        }
        let faults = &done.output.faults;
        if self.export.target.is_picture() {
            self.gathering.add_faults(faults);
        }
        self.tally.has_match_at_move |= done.output.has_match_at_move;
        self.tally.has_usual_start |= done.output.has_usual_start;
        self.tally.strays += faults.strays;
        self.tally.has_errors |= !faults.report(monitor);
        Ok(())
    }

    fn place(
        &mut self,
        game: &Handled,
        done: &ChunkResult<'_, Converted>,
    ) -> Result<(), ExportError> {
        let source = &done.chunk.bytes()[game.source.clone()];
        let set_aside = |file: &mut Option<SideFile>| {
            file.iter_mut().try_for_each(|file| file.game_of(source, done.chunk))
        };
        match &game.fate {
            Disposal::Filtered => set_aside(&mut self.non_matches)?,
            Disposal::Rejected => {
                self.tally.rejected += 1;
                set_aside(&mut self.rejects)?;
            }
            Disposal::Shown(matched) => {
                self.tally.written += 1;
                let record = || done.record(game.index, game.source.clone(), self.batch.options);
                self.gathering.add(self.export, done.file, record, *matched)?;
            }
            Disposal::Written { text, label, identity } => {
                let (text, original) = (&done.output.text[text.clone()], (source, done.chunk.wide));
                match &mut self.held {
                    Some(held) => {
                        held.add(text, original, label.as_deref(), identity.as_deref())?
                    }
                    None => self.files.game(text)?,
                }
            }
        }
        Ok(())
    }

    /// Writes what was held back and puts the files in place, after `read` games.
    pub fn finish(mut self, read: u64, painter: Painter) -> Result<ExportTally, ExportError> {
        let mut tally = ExportTally { read, ..self.tally };
        // An earlier output is worth more than an empty one.
        if read == 0 && (!self.has_input || tally.has_errors) {
            return Ok(ExportTally { is_void: true, ..tally });
        }
        let lacks_tag = self.held.as_ref().is_some_and(HeldGames::lacks_tag);
        if let Some(held) = self.held {
            tally.duplicates = held.release(&mut self.files, self.duplicates.as_mut())?;
        }
        if self.export.target.is_picture() {
            let picture = self.gathering.draw(self.export, self.batch, painter)?;
            self.files.writer().write_all(&picture)?;
        }
        self.files.close()?;
        tally.book_entries = self.files.book_entries;
        tally.written += self.files.written;
        tally.filtered = read - tally.written - tally.duplicates - tally.rejected;
        tally.unlisted = self.complaints.saturating_sub(MOST_COMPLAINTS);

        let (mut outputs, split) = self.files.finish()?;
        for side_file in [self.rejects, self.non_matches, self.duplicates].into_iter().flatten() {
            outputs.close(side_file.finish())?;
        }
        outputs.commit()?;
        tally.split = split.map(|split| super::SplitTally { tag_is_absent: lacks_tag, ..split });
        Ok(tally)
    }
}

fn identities(walk: &mut Walk<'_>) -> (Vec<Identity>, InputFindings) {
    let (mut identities, mut faults) = (Vec::new(), InputFindings::default());
    while let Some(item) = walk.next(&mut ()) {
        match item {
            Item::Game(game) => identities.push(Identity::of(&walk.decoder(&game), walk.verifier)),
            Item::Finding(finding) => faults.add(walk.file, &finding),
        }
    }
    (identities, faults)
}
