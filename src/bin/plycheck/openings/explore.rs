//! `explore`, `games` and `tree`: three views of one position.

use std::io::Write;

use clap::{Args, ValueEnum};
use plycheck_chess::notation::count;
use plycheck_database::explorer::{ExplorationJson, GameOrder};
use plycheck_query::openings;
use plycheck_study::opening_tree::OpeningTree;

use super::book::{self, BookJson};
use super::json::{GameListJson, write_line};
use super::show;
use super::source::PositionQuestion;
use crate::args::AnswerFormat;
use crate::console::Console;
use crate::failure::Failure;

#[derive(Args)]
pub struct ExploreArgs {
    /// How the answer is printed
    #[arg(long, default_value = "human")]
    format: AnswerFormat,
    #[command(flatten)]
    question: PositionQuestion,
}

impl ExploreArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<(), Failure> {
        if let Some(mut book) = self.question.book()? {
            let line = self.question.line()?;
            let (found, opening) = (book.moves(&line.end)?, openings::along(&line));
            return Ok(match self.format {
                AnswerFormat::Human => {
                    write!(out, "{}", book::text(&found, opening, console.theme))
                }
                AnswerFormat::Json => write_line(out, &BookJson::of(&found, opening)),
            }?);
        }
        let (line, mut explorer) = self.question.open(console)?;
        let found = explorer.explore(&line.end, openings::along(&line))?;
        Ok(match self.format {
            AnswerFormat::Human => write!(out, "{}", show::exploration(&found, console.theme)),
            AnswerFormat::Json => write_line(out, &ExplorationJson::of(&found)),
        }?)
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum SortFlag {
    /// The highest sum of both ratings first
    Rating,
    /// The newest first
    Date,
}

#[derive(Args)]
pub struct GamesArgs {
    /// The order of the list
    #[arg(long, value_name = "BY", default_value = "rating")]
    sort: SortFlag,
    /// List only the first N
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// How the answer is printed
    #[arg(long, default_value = "human")]
    format: AnswerFormat,
    #[command(flatten)]
    question: PositionQuestion,
}

impl GamesArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<(), Failure> {
        let (line, mut explorer) = self.question.open(console)?;
        let order = match self.sort {
            SortFlag::Rating => GameOrder::Rating,
            SortFlag::Date => GameOrder::Date,
        };
        let all = explorer.games(&line.end, order)?;
        let rows = all.len().min(self.limit.unwrap_or(usize::MAX));
        if self.format == AnswerFormat::Json {
            return Ok(write_line(out, &GameListJson::of(&line.end, &explorer, &all, rows))?);
        }
        let listed = explorer.page(&all, 0..rows)?;
        let name = openings::along(&line).map_or(String::new(), |opening| format!("{opening}: "));
        let title = console.theme.bold(format_args!("{name}{}", count(all.len(), "game")));
        Ok(write!(out, "{title}\n{}", show::games_by_number(&listed, console.theme))?)
    }
}

#[derive(Args)]
pub struct TreeArgs {
    /// How many half-moves deep, up to 12
    #[arg(long, value_name = "N", default_value = "4", value_parser = clap::value_parser!(u8).range(1..=12))]
    plies: u8,
    #[command(flatten)]
    question: PositionQuestion,
}

impl TreeArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<(), Failure> {
        let (line, mut explorer) = self.question.open(console)?;
        let side = explorer.side().unwrap_or(line.end.turn());
        let tree = OpeningTree::grow(&mut explorer, &line.end, self.plies, side)?;
        Ok(write!(out, "{}", show::tree(&tree, console.theme))?)
    }
}
