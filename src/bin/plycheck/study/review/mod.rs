//! `review`.

mod json;
mod text;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use plycheck_chess::notation::count;
use plycheck_io::shown;
use plycheck_pgn::grammar::printable;
use plycheck_query::matching::Player;
use plycheck_study::review::{PlayerReport, PlayerReviewer};
use plycheck_study::training::KeptMistakes;

use super::{NO_PLAYER, PupilChoice, Searching, failure, spare_earlier_output, with_hint};
use crate::args::{AnswerFormat, BulkReading};
use crate::console::Console;
use crate::failure::{Failure, Verdict};
use crate::numbered_rows::NumberedRows;
use crate::openings::show::quoted_names;
use crate::openings::write_line;
use crate::output::PgnFile;
use crate::selecting::Selecting;
use crate::signals::catch_interrupt;

#[derive(Args)]
pub struct ReviewArgs {
    /// Files (also .zst, .gz, .bz2, .zip), folders, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the player's blunders to this file as puzzles
    #[arg(long, short = 'o', value_name = "FILE")]
    puzzles: Option<PathBuf>,
    /// Ask the engine even where the games have evaluations
    #[arg(long)]
    fresh: bool,
    /// How many rows of each list are shown
    #[arg(long, value_name = "N", default_value = "8")]
    rows: usize,
    /// How the answer is printed
    #[arg(long, default_value = "human")]
    format: AnswerFormat,
    #[command(flatten)]
    learner: PupilChoice,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    selecting: Selecting,
    #[command(flatten)]
    reading: BulkReading,
}

impl ReviewArgs {
    pub fn run(
        self,
        name: Option<&str>,
        out: &mut dyn Write,
        console: &mut Console,
    ) -> Result<Verdict, Failure> {
        let selecting = self.selecting.or_player(self.learner.pupil.as_deref().or(name));
        let batch = self.reading.batch_or_stdin(self.paths)?;
        let selection = selecting.selection(batch.options.language)?;
        if selecting.players().is_empty() {
            return Err(Failure::usage(NO_PLAYER));
        }
        let interrupt = catch_interrupt();
        let start_engine = || self.searching.pool(batch.threads, interrupt.clone());
        let reviewer = PlayerReviewer {
            player: selecting.players(),
            start_engine: &start_engine,
            reuses_evaluations: !self.fresh,
            makes_puzzles: self.puzzles.is_some(),
            interrupt: &interrupt,
        };
        // It is opened first, so that a wrong name does not cost the analysis.
        let file = self.puzzles.as_deref().map(|path| PgnFile::create(path, &batch)).transpose()?;
        let mut report = reviewer.run(&batch, &selection, console).map_err(failure)?;
        console.finish();
        // A file that cannot be written does not cost the report.
        let file = file.zip(self.puzzles.as_deref());
        let written =
            file.map_or(Ok(()), |(file, path)| write_puzzles(&report, file, path, console));
        if report.spellings.len() > 1 {
            console.remark(&format!("Counted as one player: {}", quoted_names(&report.spellings)));
        }
        if self.format == AnswerFormat::Json {
            // A script that asks for figures changes nobody's training.
            write_line(out, &json::report(&report))?;
        } else {
            if let Err(error) = report.review.find_better_moves(self.rows, start_engine) {
                let cause = with_hint(&error);
                console.remark(&printable(&format!("Some better moves are not named: {cause}.")));
            }
            let mut numbered = NumberedRows::default();
            write!(out, "{}", text::report(&report, self.rows, &mut numbered, console.theme))?;
            out.flush()?;
            numbered.offer(console);
            keep_mistakes(&report, &reviewer.player, &self.learner, name, console);
        }
        for (game, error) in &report.failures {
            console.remark(&printable(&format!("Game {game}: {}.", with_hint(error))));
        }
        written?;
        match report.failures.is_empty() {
            true => Ok(Verdict::passed_if(!console.had_error_finding())),
            false => Err(Failure::usage("the review is not whole")),
        }
    }
}

fn write_puzzles(
    PlayerReport { puzzles, .. }: &PlayerReport,
    mut file: PgnFile,
    path: &Path,
    console: &mut Console,
) -> Result<(), Failure> {
    spare_earlier_output(Some(path), puzzles.len(), "there is no blunder")?;
    puzzles.iter().try_for_each(|puzzle| writeln!(file.output, "{}", puzzle.game))?;
    file.commit()?;
    let (puzzles, path) = (count(puzzles.len(), "puzzle"), shown(path));
    console.remark(&format!("Wrote {puzzles}; `plycheck solve {path}` serves them."));
    Ok(())
}

fn keep_mistakes(
    report: &PlayerReport,
    player: &[Player],
    learner: &PupilChoice,
    name: Option<&str>,
    console: &mut Console,
) {
    if report.review.worst().is_empty() {
        return;
    }
    let remark = match learner.store().and_then(|store| store.keep_mistakes(report, player, name)) {
        Ok(KeptMistakes::Kept(0, _)) => return,
        Ok(KeptMistakes::Kept(new, None)) => {
            format!("Kept {} for your `drill`.", count(new, "mistake"))
        }
        Ok(KeptMistakes::Kept(new, Some(pupil))) => {
            format!("Kept {} for the `drill` of {pupil}.", count(new, "mistake"))
        }
        Ok(KeptMistakes::NotOwn(user)) => format!(
            "These mistakes are not kept, since your `drill` has those of {user}; the setting `name` says who you are, and --pupil keeps another's."
        ),
        Err(error) => format!("The mistakes are not kept for `drill`: {error}"),
    };
    console.remark(&printable(&remark));
}
