//! `novelty`: where games leave a database.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use plycheck::Game;
use plycheck_database::explorer::ExplorerError;
use plycheck_io::Notice;
use plycheck_pgn::grammar::printable;
use plycheck_query::matching::Range;
use plycheck_query::{Query, Selection};
use plycheck_study::StudyError;
use plycheck_study::novelty::Novelty;

use super::json::{NoveltyJson, write_line};
use super::show;
use super::source::{GameSource, with_hint};
use crate::args::AnswerFormat;
use crate::console::Console;
use crate::failure::Failure;

#[derive(Args)]
pub struct NoveltyArgs {
    /// The games to look at: files, folders, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the games with these numbers, such as 3 or 1..10,25
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',')]
    game: Vec<Range<u64>>,
    /// How the answer is printed; JSON has a line for each game
    #[arg(long, default_value = "human")]
    format: AnswerFormat,
    #[command(flatten)]
    source: GameSource,
}

impl NoveltyArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<(), Failure> {
        let batch = self.source.reading.batch_or_stdin(self.paths)?;
        let mut explorer = self.source.explorer(&self.source.batch(&[]), console)?;
        if !explorer.has_games() {
            return Err(with_hint(ExplorerError::NoGames));
        }
        let (theme, mut shown) = (console.theme, 0);
        let selection = Selection::from(Query::numbered(self.game));
        let counts = selection.each_record(&batch, console, |file, record, hit, monitor| {
            if let Some(error) = record.report().errors().next() {
                monitor.notice(Notice::finding(file, error));
            }
            let game = record.game();
            if game.is_playable(Game::START) {
                let novelty = Novelty::of(&mut explorer, &game)?;
                if self.format == AnswerFormat::Json {
                    write_line(out, &NoveltyJson::of(file, record.number(), &game, &novelty))?;
                } else {
                    let title = format!("Game {}: {}", hit.number, printable(&game.title()));
                    let gap = if shown > 0 { "\n" } else { "" };
                    write!(out, "{gap}{}\n{}", theme.bold(title), show::novelty(&novelty, theme))?;
                }
                shown += 1;
            }
            Ok::<_, Failure>(ControlFlow::Continue(()))
        })?;
        match counts.matched {
            0 => Err(Failure::no_input(StudyError::none_of(counts.read))),
            _ => Ok(()),
        }
    }
}
