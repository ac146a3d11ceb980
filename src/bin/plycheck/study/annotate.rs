//! `annotate`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use plycheck_export::{DrawnGame, Picture};
use plycheck_pgn::grammar::printable;
use plycheck_study::StudyError;
use plycheck_study::engine::EngineError::Interrupted;
use plycheck_study::review::{Annotated, Annotator};

use super::page::PageFile;
use super::{Searching, failure, show, with_hint, write_to};
use crate::args::BulkReading;
use crate::console::Console;
use crate::failure::{Failure, Verdict};
use crate::selecting::Selecting;
use crate::signals::catch_interrupt;

#[derive(Args)]
pub struct AnnotateArgs {
    /// Files (also .zst, .gz, .bz2, .zip), folders, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The file to write: PGN, or a page with a board if it ends in .html [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Judge the moves of the variations too
    #[arg(long)]
    variations: bool,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    selecting: Selecting,
    #[command(flatten)]
    reading: BulkReading,
}

impl AnnotateArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        let batch = self.reading.batch_or_stdin(self.paths)?;
        let selection = self.selecting.selection(batch.options.language)?;
        let pool = self.searching.pool(batch.threads, catch_interrupt()).map_err(failure)?;
        let annotator = Annotator {
            pool: &pool,
            variations: self.variations,
            tablebases: &selection.tablebases,
        };
        let (theme, mut reviewed, mut failed) = (console.error_theme(), 0_u64, 0_u64);
        let remark = console.remarker();
        let page = self.output.as_deref().filter(|path| PageFile::is_wanted(path));
        let page = page.map(|path| PageFile::create(path, &batch)).transpose()?;
        let (pgn, mut drawn_games) =
            (self.output.as_deref().filter(|_| page.is_none()), Vec::new());
        let games = write_to(pgn, &batch, out, |out| {
            let take = |Annotated { number, game, as_written, review }| {
                match review {
                    Some(Ok(review)) => {
                        reviewed += 1;
                        let heading = format!("Game {number}: {}, {}", game.title(), game.result());
                        let heading = theme.bold(printable(&heading));
                        let figures = show::game_review(&game, &review, theme);
                        remark(&format!("{heading} (by {})\n{figures}", pool.description()));
                    }
                    // With nothing to show for it, an earlier output is worth more.
                    Some(Err(Interrupted)) if reviewed == 0 => return Err(Interrupted.into()),
                    Some(Err(Interrupted)) | None => {}
                    Some(Err(error)) => {
                        failed += u64::from(!error.is_about_variant());
                        let cause = printable(&with_hint(&error)).into_owned();
                        remark(&format!("Game {number} is written as it was: {cause}."));
                    }
                }
                if page.is_some() {
                    let findings = game.check().findings;
                    drawn_games.push(DrawnGame { number, ..DrawnGame::new(game, findings) });
                    return Ok(());
                }
                let text = as_written.map_or_else(|| game.to_string(), |text| text + "\n");
                Ok(writeln!(out, "{text}").and_then(|()| out.flush())?)
            };
            let counts = annotator.run(&batch, &selection, console, take).map_err(failure)?;
            match counts.matched {
                0 => Err(failure(StudyError::none_of(counts.read))),
                games => Ok(games),
            }
        })?;
        page.map(|file| file.write(drawn_games, |content| Picture::Page(content))).transpose()?;
        let cause = match (pool.is_interrupted(), failed) {
            (true, _) => "the analysis was interrupted",
            (false, 1..) => "the engine failed",
            (false, 0) => return Ok(Verdict::passed_if(!console.had_error_finding())),
        };
        Err(Failure::usage(format_args!("{cause}; {reviewed} of {games} games are annotated")))
    }
}
