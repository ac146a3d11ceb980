//! The commands of the database and the explorer.

pub mod book;
mod explore;
mod index;
mod json;
mod novelty;
mod prepare;
pub mod show;
mod source;

use std::io::Write;

use clap::Subcommand;
use plycheck_query::openings;

use crate::console::Console;
use crate::failure::{Failure, Verdict};
pub use json::write_line;
pub use source::GameSource;

#[derive(Subcommand)]
pub enum OpeningCommand {
    /// Build a database of games, or add games to one
    Index(index::IndexArgs),
    /// Show what has been played in a position
    Explore(explore::ExploreArgs),
    /// List the games that reach a position
    Games(explore::GamesArgs),
    /// Print the main lines from a position
    Tree(explore::TreeArgs),
    /// Report on a player's openings: what they play, what has changed, and where they do worst
    Prepare(prepare::PrepareArgs),
    /// Find where games leave those of a database
    Novelty(novelty::NoveltyArgs),
    /// Find opening lines by name or ECO code
    Opening {
        /// Words of the name, or a code
        #[arg(required = true)]
        words: Vec<String>,
    },
}

impl OpeningCommand {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        match self {
            OpeningCommand::Index(args) => return args.run(out, console),
            OpeningCommand::Novelty(args) => args.run(out, console)?,
            OpeningCommand::Explore(args) => args.run(out, console)?,
            OpeningCommand::Games(args) => args.run(out, console)?,
            OpeningCommand::Tree(args) => args.run(out, console)?,
            OpeningCommand::Prepare(args) => args.run(out, console)?,
            OpeningCommand::Opening { words } => {
                out.write_all(opening_list(&words.join(" "), console)?.as_bytes())?
            }
        }
        Ok(Verdict::passed_if(!console.had_error_finding()))
    }
}

fn opening_list(words: &str, console: &Console) -> Result<String, Failure> {
    match &openings::search(words)[..] {
        [] => Err(Failure::usage(format!(
            "no opening is called `{words}`; try a part of its name, or an ECO code"
        ))),
        found => Ok(show::opening_list(found, usize::MAX, console.theme)),
    }
}
