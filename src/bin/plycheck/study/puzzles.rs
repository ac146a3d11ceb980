//! `puzzles`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use plycheck_chess::notation::{count, list};
use plycheck_export::{DrawnGame, Picture};
use plycheck_io::{Batch, shown};
use plycheck_query::matching::Range;
use plycheck_study::StudyError;
use plycheck_study::puzzles::{
    MINED_THEMES, MiningReport, ONLY_MOVE, Puzzle, PuzzleFilter, PuzzleMiner, copy_table, is_table,
    same_words, spread_by_difficulty,
};

use super::page::PageFile;
use super::{Searching, failure, spare_earlier_output, write_to};
use crate::args::BulkReading;
use crate::console::Console;
use crate::failure::{Failure, Verdict};
use crate::selecting::Selecting;

/// One full page.
const WORKSHEET_PUZZLES: u64 = 12;
/// A worksheet is chosen from the first so many rows of a table that fit.
const TABLE_CANDIDATES: u64 = 1000;

#[derive(Args)]
pub struct PuzzlesArgs {
    /// Files (also .zst, .gz, .bz2, .zip), folders, or - for standard input; or Lichess's puzzle CSV, to take some from
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The file to write: PGN, or a worksheet if it ends in .html [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only mates, in so many moves, such as 2..3
    #[arg(long, value_name = "RANGE")]
    mate_in: Option<Range<u8>>,
    /// Only puzzles with this theme, such as fork, pin or backRankMate
    #[arg(long = "theme", value_name = "NAME", value_delimiter = ',')]
    themes: Vec<String>,
    /// Only puzzles that are so hard, such as 1200..1400; outside Lichess's CSV that is an estimate
    #[arg(long, value_name = "RANGE")]
    rating: Option<Range<u16>>,
    /// Only what was missed in the game
    #[arg(long)]
    missed: bool,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    selecting: Selecting,
    #[command(flatten)]
    reading: BulkReading,
}

impl PuzzlesArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        if let Some(table) = self.paths.iter().find(|path| is_table(path)) {
            return self.take_from(table, out, console);
        }
        let is_known = |theme: &&String| MINED_THEMES.iter().any(|known| same_words(known, theme));
        if let Some(theme) = self.themes.iter().find(|theme| !is_known(theme)) {
            let known = MINED_THEMES.join(", ");
            return Err(Failure::usage(format_args!(
                "there is no theme `{theme}`; the themes are: {known}"
            )));
        }
        let batch = self.reading.batch_or_stdin(self.paths.clone())?;
        let mut selection = self.selecting.selection(batch.options.language)?;
        let diagrams = self.worksheet().and_then(|_| selection.limit.take());
        let needs_tables = self.themes.iter().any(|theme| same_words(theme, ONLY_MOVE));
        if needs_tables && selection.tablebases.is_empty() {
            return Err(Failure::usage("only-moves come from tablebases; add --syzygy DIR"));
        }
        let pool = self.searching.pool(batch.threads, Arc::default()).map_err(failure)?;
        let (mate_in, player) = (self.mate_in.clone(), self.selecting.players());
        let miner = PuzzleMiner { mate_in, missed: self.missed, player, filter: self.filter() };
        let (MiningReport { games, puzzles, mates, only_moves, missed, refuted }, sheet) = self
            .write(&batch, diagrams, out, |keep| {
                miner.run(&batch, &selection, &pool, keep, console)
            })?;
        let (found, games) = (count(puzzles, "puzzle"), count(games, "game"));
        let kinds = [count(mates, "mate"), count(puzzles - mates - only_moves, "combination")];
        let endings = (only_moves > 0).then(|| count(only_moves, "only-move"));
        let kinds = list(kinds.into_iter().chain(endings), "and");
        console.remark(&format!(
            "Found {found} in {games}: {kinds}, {} of them missed.",
            count(missed, "")
        ));
        if refuted > 0 {
            console.remark(&format!(
                "Left out {1} more, in which {0} sees no single winning move.",
                pool.description(),
                count(refuted, "")
            ));
        }
        sheet.iter().for_each(|sheet| console.remark(sheet));
        Ok(Verdict::passed_if(!console.had_error_finding()))
    }

    fn filter(&self) -> PuzzleFilter {
        PuzzleFilter { themes: self.themes.clone(), rating: self.rating.clone() }
    }

    fn worksheet(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| PageFile::is_wanted(path))
    }

    /// Writes the puzzles that `find` gives as PGN, or so many `diagrams` of them as a worksheet,
    /// which it then describes.
    fn write<T>(
        &self,
        batch: &Batch,
        diagrams: Option<u64>,
        out: &mut dyn Write,
        find: impl FnOnce(&mut dyn FnMut(Puzzle) -> io::Result<()>) -> Result<T, StudyError>,
    ) -> Result<(T, Option<String>), Failure> {
        let Some(path) = self.worksheet() else {
            return write_to(self.output.as_deref(), batch, out, |out| {
                let mut written = 0;
                let found = find(&mut |puzzle| {
                    written += 1;
                    writeln!(out, "{}", puzzle.game)
                });
                let report = found.map_err(failure)?;
                spare_earlier_output(self.output.as_deref(), written, "no puzzle fits")
                    .map(|()| (report, None))
            });
        };
        let (page, mut found) = (PageFile::create(path, batch)?, Vec::new());
        let report = find(&mut |puzzle| {
            found.push(puzzle);
            Ok(())
        });
        let report = report.map_err(failure)?;
        let chosen = spread_by_difficulty(found, diagrams.unwrap_or(WORKSHEET_PUZZLES) as usize);
        let (easiest, hardest) = chosen
            .first()
            .zip(chosen.last())
            .ok_or_else(|| Failure::usage("no puzzle fits, so there is no worksheet"))?;
        let (number, ratings) =
            (count(chosen.len(), "puzzle"), [easiest, hardest].map(Puzzle::rating));
        let drawn_games = chosen.into_iter().map(|it| DrawnGame::new(it.game, Vec::new()));
        page.write(drawn_games.collect(), |content| Picture::Worksheet(content))?;
        let [easiest, hardest] = ratings;
        Ok((
            report,
            Some(format!("{} has {number}, rated from {easiest} to {hardest}.", shown(path))),
        ))
    }

    fn take_from(
        &self,
        table: &Path,
        out: &mut dyn Write,
        console: &mut Console,
    ) -> Result<Verdict, Failure> {
        let selection = self.selecting.selection(self.reading.options().language)?;
        let is_about_games = self.mate_in.is_some() || self.missed;
        if self.paths.len() > 1 || is_about_games || !selection.query.is_empty() {
            return Err(Failure::usage(
                "a CSV file is read on its own, with --theme, --rating and --limit",
            ));
        }
        let most = match self.worksheet() {
            Some(_) => TABLE_CANDIDATES.max(selection.limit.unwrap_or(0)),
            None => selection.limit.unwrap_or(u64::MAX),
        };
        let batch = self.reading.batch(self.paths.clone());
        let (report, sheet) = self.write(&batch, selection.limit, out, |keep| {
            copy_table(table, &self.filter(), most, keep)
        })?;
        console
            .remark(&sheet.unwrap_or_else(|| format!("Took {}.", count(report.puzzles, "puzzle"))));
        if report.bad_rows > 0 {
            let (rows, line) = (count(report.bad_rows, "row"), report.first_bad_line);
            console.remark(&format!(
                "Left out {rows} with an illegal position or move or a damaged cell, the first on line {line}."
            ));
        }
        Ok(Verdict::passed_if(report.bad_rows == 0))
    }
}
