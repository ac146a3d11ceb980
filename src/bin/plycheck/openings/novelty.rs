//! `novelty`: where games leave a database.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use plycheck::Game;
use plycheck_database::explorer::ExplorerError;
use plycheck_io::{NoSuchGameError, Notice};
use plycheck_pgn::grammar::printable;
use plycheck_query::matching::Range;
use plycheck_query::{Query, Selection};
use plycheck_study::novelty::Novelty;

use super::json::{NoveltyJson, write_line};
use super::show;
use super::source::{GameSource, with_hint};
use crate::args::{AnswerFormat, game_number};
use crate::console::Console;
use crate::failure::{Failure, Verdict};

#[derive(Args)]
pub struct NoveltyArgs {
    /// The games to look at: files, folders, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the game with this number
    #[arg(long, value_name = "N", value_parser = game_number)]
    game: Option<u64>,
    /// How the answer is printed; JSON has a line for each game
    #[arg(long, default_value = "human")]
    format: AnswerFormat,
    #[command(flatten)]
    source: GameSource,
}

impl NoveltyArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        let batch = self.source.reading.batch_or_stdin(self.paths)?;
        let mut explorer = self.source.explorer(Vec::new(), None, console)?;
        if !explorer.has_games() {
            return Err(with_hint(ExplorerError::NoGames));
        }
        let (theme, mut is_sound, mut shown) = (console.theme, true, 0);
        let selection = Selection::from(Query::numbered(self.game.map(Range::from)));
        let counts = selection.each_record(&batch, console, |file, record, hit, monitor| {
            if let Some(error) = record.report().errors().next() {
                monitor.notice(Notice::finding(file, error));
                is_sound = false;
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
        match self.game.filter(|_| counts.matched == 0) {
            Some(wanted) => Err(NoSuchGameError { wanted, games: counts.read }.into()),
            None => Ok(Verdict::passed_if(is_sound)),
        }
    }
}
