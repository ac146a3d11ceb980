//! `puzzles`.

use plycheck_io::shown;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use plycheck_chess::notation::count;
use plycheck_query::matching::{Player, Range};
use plycheck_study::puzzles::{
    MINED_THEMES, MiningReport, PuzzleFilter, PuzzleMiner, copy_table, is_table, same_theme,
};

use super::{Searching, failure, write_to};
use crate::args::BulkReading;
use crate::console::Console;
use crate::failure::{Failure, Verdict};
use crate::selecting::Selecting;

#[derive(Args)]
pub struct PuzzlesArgs {
    /// Files (also .zst, .gz, .bz2, .zip), folders, or - for standard input; or Lichess's puzzle CSV, to take some from
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only mates, in so many moves, such as 2..3
    #[arg(long, value_name = "RANGE")]
    mate_in: Option<Range<u8>>,
    /// Only puzzles with this theme, such as fork, pin or backRankMate
    #[arg(long = "theme", value_name = "NAME", value_delimiter = ',')]
    themes: Vec<String>,
    /// Only puzzles of Lichess's CSV that are rated so, such as 1200..1400
    #[arg(long, value_name = "RANGE")]
    rating: Option<Range<u16>>,
    /// Only what was missed in the game
    #[arg(long)]
    missed: bool,
    /// Only the chances that this player had
    #[arg(long, value_name = "NAME")]
    player: Option<Player>,
    /// Try every move in the search for mates: a few more are found, in many times as long
    #[arg(long)]
    thorough: bool,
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
        if self.rating.is_some() {
            return Err(Failure::usage(
                "--rating chooses from Lichess's puzzle CSV; choose games with --where",
            ));
        }
        let is_known = |theme: &&String| MINED_THEMES.iter().any(|known| same_theme(known, theme));
        if let Some(theme) = self.themes.iter().find(|theme| !is_known(theme)) {
            let known = MINED_THEMES.join(", ");
            return Err(Failure::usage(format_args!(
                "there is no theme `{theme}`; the themes are: {known}"
            )));
        }
        let batch = self.reading.batch_or_stdin(self.paths)?;
        let selection = self.selecting.selection(batch.options.language)?;
        let pool = self.searching.pool(batch.threads, Arc::default())?;
        let PuzzlesArgs { mate_in, missed, player, themes, thorough, .. } = self;
        let miner = PuzzleMiner { mate_in, missed, player, themes, thorough };
        let MiningReport { read, puzzles, mates, missed, refuted } =
            write_to(self.output.as_deref(), &batch, out, |out| {
                let report = miner.run(&batch, &selection, &pool, out, console).map_err(failure)?;
                spare_earlier_output(self.output.as_deref(), report.puzzles).map(|()| report)
            })?;
        let (found, games) = (count(puzzles, "puzzle"), count(read.games, "game"));
        let kinds =
            format!("{} and {}", count(mates, "mate"), count(puzzles - mates, "combination"));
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
        Ok(Verdict::passed_if(read.errors == 0))
    }

    fn take_from(
        &self,
        table: &Path,
        out: &mut dyn Write,
        console: &mut Console,
    ) -> Result<Verdict, Failure> {
        let selection = self.selecting.selection(self.reading.options().language)?;
        let is_about_games = self.mate_in.is_some() || self.missed || self.player.is_some();
        if self.paths.len() > 1 || is_about_games || !selection.query.is_empty() {
            return Err(Failure::usage(
                "a CSV file is read on its own, with --theme, --rating and --limit",
            ));
        }
        let filter = PuzzleFilter { themes: self.themes.clone(), rating: self.rating.clone() };
        let report = write_to(
            self.output.as_deref(),
            &self.reading.batch(self.paths.clone()),
            out,
            |out| {
                let most = selection.limit.unwrap_or(u64::MAX);
                let report = copy_table(table, &filter, most, out).map_err(failure)?;
                spare_earlier_output(self.output.as_deref(), report.puzzles).map(|()| report)
            },
        )?;
        console.remark(&format!("Took {}.", count(report.puzzles, "puzzle")));
        if report.bad_rows > 0 {
            let (rows, line) = (count(report.bad_rows, "row"), report.first_bad_line);
            console.remark(&format!(
                "Left out {rows} with an illegal position or move or a damaged cell, the first on line {line}."
            ));
        }
        Ok(Verdict::passed_if(report.bad_rows == 0))
    }
}

/// An earlier output is worth more than an empty one.
fn spare_earlier_output(output: Option<&Path>, puzzles: u64) -> Result<(), Failure> {
    let has_text = |path: &&Path| path.metadata().is_ok_and(|file| file.len() > 0);
    match output.filter(has_text).filter(|_| puzzles == 0) {
        Some(path) => Err(Failure::usage(format_args!(
            "no puzzle fits, so {} is left as it was",
            shown(path)
        ))),
        None => Ok(()),
    }
}
