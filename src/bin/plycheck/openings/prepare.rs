//! `prepare`: the report on one opponent.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use plycheck_chess::notation::count;
use plycheck_io::Batch;
use plycheck_pgn::grammar::printable;
use plycheck_study::prepare::Preparation;

use super::show;
use super::source::PositionQuestion;
use crate::console::Console;
use crate::failure::Failure;
use crate::numbered_rows::NumberedRows;
use crate::output::PgnFile;

#[derive(Args)]
pub struct PrepareArgs {
    /// Also write the report as PGN: the lines with their figures, and the recent games
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    question: PositionQuestion,
}

impl PrepareArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<(), Failure> {
        let inputs = self.question.inputs();
        let (line, mut explorer) = self.question.open(console)?;
        let player = explorer.selection().query.player();
        let (player, _) = player.ok_or_else(|| Failure::usage("name one player with --player"))?;
        let report = Preparation::of(&explorer, player, &line)?;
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
        out.write_all(show::preparation(&report, console.theme).as_bytes())?;
        out.flush()?;
        NumberedRows(report.rows()).offer(console);
        Ok(())
    }
}
