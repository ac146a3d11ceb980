//! Which of the commands runs.

use std::io::Write;

use clap::Subcommand;

use super::{annotate, puzzles, repertoire, review};
use crate::console::Console;
use crate::failure::{Failure, Verdict};

#[derive(Subcommand)]
pub enum StudyCommand {
    /// Review games with an engine, and write its verdicts into the PGN
    Annotate(annotate::AnnotateArgs),
    /// Look across a player's games for where and when they go wrong
    #[command(mut_arg(crate::selecting::flag_id("player"), |player| player.required(true).help("Whose games are reviewed; give it again for another of their names").help_heading(None)))]
    Review(Box<review::ReviewArgs>),
    /// Merge a repertoire, and find its gaps, conflicts and unsound moves
    Repertoire(Box<repertoire::RepertoireArgs>),
    /// Find the mates and combinations in games, and write them as puzzles
    Puzzles(puzzles::PuzzlesArgs),
}

impl StudyCommand {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        match self {
            StudyCommand::Annotate(args) => args.run(out, console),
            StudyCommand::Review(args) => args.run(out, console),
            StudyCommand::Repertoire(args) => args.run(out, console),
            StudyCommand::Puzzles(args) => args.run(out, console),
        }
    }
}
