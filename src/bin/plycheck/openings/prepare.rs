//! `prepare`: the report on one opponent.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use plycheck_chess::notation::count;
use plycheck_io::shown;
use plycheck_study::prepare::Preparation;

use super::show;
use super::source::PositionQuestion;
use crate::console::Console;
use crate::failure::Failure;
use crate::numbered_rows::NumberedRows;
use crate::output::PgnFile;
use crate::study::spare_earlier_output;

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
        let batch = self.question.batch();
        let file = self.output.as_deref().map(|path| PgnFile::create(path, &batch)).transpose()?;
        let (line, mut explorer) = self.question.open_on(&batch, console)?;
        let player = explorer.selection().query.player();
        let (player, _) = player.ok_or_else(|| Failure::usage("name one player with --player"))?;
        let report = Preparation::of(&explorer, player, &line)?;
        if let Some((mut file, path)) = file.zip(self.output.as_deref()) {
            let games = report.to_games(&mut explorer)?;
            spare_earlier_output(Some(path), games.len(), "no game fits")?;
            games.iter().try_for_each(|game| writeln!(file.output, "{game}"))?;
            file.commit()?;
            console.remark(&format!("Wrote {} to {}.", count(games.len(), "game"), shown(path)));
        }
        out.write_all(show::preparation(&report, console.theme).as_bytes())?;
        out.flush()?;
        NumberedRows(report.rows()).offer(console);
        Ok(())
    }
}
