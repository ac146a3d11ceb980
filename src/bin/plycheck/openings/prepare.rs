//! `prepare`: the report on one opponent.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use plycheck_chess::notation::count;
use plycheck_database::explorer::Error;
use plycheck_io::Batch;
use plycheck_pgn::grammar::printable;
use plycheck_study::prepare::Preparation;

use super::{PositionQuestion, show};
use crate::console::Console;
use crate::failure::Failure;
use crate::output::PgnFile;
use crate::selecting::Portion;

#[derive(Args)]
pub struct PrepareArgs {
    /// Also write a dossier as PGN: the lines with their figures, and the recent games
    #[arg(long, short, visible_alias = "dossier", value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    question: PositionQuestion,
    #[command(flatten, next_help_heading = "Taking a part of those games")]
    portion: Portion,
}

impl PrepareArgs {
    pub fn run(self, console: &mut Console) -> Result<String, Failure> {
        let question = &self.question;
        let inputs: Vec<PathBuf> =
            question.paths.iter().chain(&question.source.db).cloned().collect();
        let (line, mut explorer) = self.question.open(&self.portion, console)?;
        let player = explorer.filter().player.clone().ok_or(Error::NoGames)?;
        let report = Preparation::of(&mut explorer, player, &line)?;
        if let Some(path) = &self.output {
            let games = report.to_games(&mut explorer)?;
            let mut file = PgnFile::create(path, &Batch::new(inputs, Default::default()))?;
            if console.had_unreadable() || console.had_error_finding() {
                file.files.mark_incomplete();
            }
            games.iter().try_for_each(|game| writeln!(file.output, "{game}"))?;
            file.commit()?;
            let name = path.to_string_lossy();
            console.remark(&format!(
                "Wrote {} to {}.",
                count(games.len(), "game"),
                printable(&name)
            ));
        }
        Ok(show::preparation(&report, console.theme))
    }
}
